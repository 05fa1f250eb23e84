"""Other spell checkers' first suggestions. Run as a module, it is SymSpell as a whole process."""

import re
import subprocess
import sys
from importlib.resources import files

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


if __name__ == "__main__":
    for (line, column), suggestion in symspell(sys.stdin.read()).items():
        print(f"{line}:{column}: {suggestion}")
