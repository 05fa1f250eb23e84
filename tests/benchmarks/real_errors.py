"""Two projects' documents, with errors that their authors made and later fixed."""

import json
import tarfile
from typing import NamedTuple

from tests.benchmarks.measure import SCRATCH
from tests.shared_data import CORPORA

PROJECTS = {"peps": "Python's PEPs", "rust-rfcs": "Rust's RFCs"}


class Scores(NamedTuple):
    fixed: float  # the share of the known errors whose first suggestion is right
    real_words: float  # the same, of those that are real words
    other: float  # findings elsewhere per 1,000 words, a word once a line

    def cells(self):
        return f"{self.fixed:.1%}", f"{self.real_words:.1%}", f"{self.other:.2f}"


def project_folder(name, scratch=SCRATCH):
    folder = scratch / "real-errors"
    if not (folder / name).exists():
        with tarfile.open(CORPORA / "real-errors" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folder / name / "project"


def known_errors(folder):
    """(path, line, column) -> {"word", "right", "kind"}"""
    rows = map(json.loads, (folder.parent / "truth.jsonl").read_text("utf-8").splitlines())
    return {(str(folder / row["file"]), row["line"], row["column"]): row for row in rows}


def described(finding):
    return finding.file, finding.line, finding.column, finding.word, finding.suggestion


def score(folder, findings):
    """`findings` are (path, line, column, word, first suggestion)."""
    errors, fixed, others = known_errors(folder), set(), set()
    for path, line, column, word, suggestion in findings:
        if (path, line, column) not in errors:
            others.add((path, line, word))
        elif suggestion.lower().replace("’", "'") == errors[path, line, column]["right"].lower():
            fixed.add((path, line, column))
    real = {place for place, error in errors.items() if error["kind"] == "real word"}
    words = sum(len(path.read_bytes().split()) for path in folder.rglob("*") if path.is_file())
    return Scores(
        len(fixed) / len(errors), len(fixed & real) / len(real), 1000 * len(others) / words
    )
