"""Other spell checkers' first suggestions. Run as a module, it is SymSpell as a whole process."""

import json
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

ASPELL = ("aspell", "-a", "--lang=en", "--encoding=utf-8")  # `en` has American and British words
_WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)?")


def for_aspell(text):
    """A caret keeps a line from being read as a command."""
    return "".join(f"^{line}\n" for line in text.split("\n"))


def aspell(text):
    """(line, column) -> first suggestion, for each word that it rejects."""
    done = subprocess.run(ASPELL, input=for_aspell(text), capture_output=True, encoding="utf-8")
    found, line = {}, 1
    for answer in done.stdout.split("\n")[1:]:
        place, _, suggestions = answer.partition(": ")
        if answer.startswith(("&", "#")):
            found[line, int(place.split()[-1])] = suggestions.split(", ")[0]
        line += not answer
    return found


def symspell(text):
    """As `aspell`, with SymSpell's own word list, at its usual two edits."""
    from symspellpy import SymSpell, Verbosity

    checker = SymSpell()
    checker.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    found = {}
    for number, line in enumerate(text.split("\n"), 1):
        for word in _WORD.finditer(line):
            best = checker.lookup(word[0].lower(), Verbosity.TOP, 2)
            if not best or best[0].distance:
                found[number, word.start() + 1] = best[0].term if best else ""
    return found


def _run(*command):
    program = Path(sys.executable).with_name(command[0])
    return subprocess.run([program, *command[1:]], capture_output=True, encoding="utf-8").stdout


def codespell(folder):
    """(path, line, column, word, first suggestion). It gives no column: that is looked for."""
    for path, line, word, right in re.findall(
        r"(?m)^(.+):(\d+): (\S+) ==> ([^,|\n]+)", _run("codespell", folder)
    ):
        text = Path(path).read_text("utf-8").split("\n")[int(line) - 1]
        for found in re.finditer(rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])", text):
            yield path, int(line), found.start() + 1, word, right.strip()


def typos(folder):
    """As `codespell`."""
    for row in map(
        json.loads,
        _run("typos", "--isolated", "--no-ignore", "--format", "json", folder).splitlines(),
    ):
        if row["type"] == "typo" and "line_num" in row:
            text = Path(row["path"]).read_bytes().split(b"\n")[row["line_num"] - 1]
            column = len(text[: row["byte_offset"]].decode()) + 1
            yield row["path"], row["line_num"], column, row["typo"], (row["corrections"] or [""])[0]


if __name__ == "__main__":
    for (line, column), suggestion in symspell(sys.stdin.read()).items():
        print(f"{line}:{column}: {suggestion}")
