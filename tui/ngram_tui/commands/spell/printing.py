"""What `spell` prints and writes, as the findings come."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from functools import cached_property, partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from ngram_engine import spell
from ngram_engine.spell import Correction, Finding
from ngram_engine.text import ENCODING
from ngram_tui.commands.output import note, show, show_json, show_lines
from ngram_tui.commands.spell.evaluation import AGREEMENT_FIELDS, agreement_field
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import FIX, PREDICTIONS, TRUTH
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable
from ngram_tui.views.spelling import agreement_facts, finding_line

_FIELDS = (
    *("file", "line", "column", "sentence", "token"),
    *("word", "suggestion", "kind", "confidence", "sure"),
)


class Printer:
    def __init__(self, values: Values) -> None:
        self._predictions, self._json, self._fixing = values[PREDICTIONS], values[JSON], values[FIX]
        truth = values[TRUTH]
        self._truth = spell.read_locations(truth, values[ENCODING]) if truth else None
        self._locations: set[spell.Location] = set()
        self.found = self._sure = 0

    def show(self, findings: Iterable[Finding]) -> None:
        findings = self._counted(findings)
        # Read ahead, so that a bad file is refused before half of a JSON object is out.
        findings = chain(list(islice(findings, 1)), findings)
        if self._json:
            show_json(self._as_json(findings))
            return
        show_lines(finding_line(f, fixed=self._fixing and f.sure) for f in findings)
        if self._truth is not None:
            show(agreement_facts(self._agreement))

    def fix(self, corrections: Iterable[Correction], files: list[str]) -> None:
        out = sys.stdout

        def applied() -> Iterator[Finding]:
            for correction in corrections:
                with redirect_stdout(out):
                    correction.apply()
                yield from correction.findings()

        # A pipe's corrected text takes standard output.
        piped = any(file == "-" or not os.path.isfile(file) for file in files)
        with redirect_stdout(sys.stderr) if piped else nullcontext():
            self.show(applied())
        self._note_sure("Fixed")

    def diff(self, corrections: Iterable[Correction], files: list[str]) -> None:
        folder = spell.patch_folder(files)

        def shown() -> Iterator[Finding]:
            for correction in corrections:
                if sys.stdout.isatty():
                    show_lines(printable(line.rstrip("\r\n")) for line in correction.diff(folder))
                else:
                    correction.write_diff("-", folder)
                yield from correction.findings()

        for _ in self._counted(shown()):
            pass
        self._note_sure("--fix would apply")
        if self._sure and folder != os.getcwd():
            note(f"Apply this diff in {folder}")

    def _note_sure(self, verb: str) -> None:
        if self.found and not self._json:
            note(f"{verb} {self._sure:,} of {self.found:,} findings: those that are sure.")

    def _as_json(self, findings: Iterator[Finding]) -> dict[str, Any]:
        """The totals are functions, which are called once the findings have been printed."""
        row = attrgetter(*_FIELDS)
        rows = (dict(zip(_FIELDS, row(finding), strict=True)) for finding in findings)
        result: dict[str, Any] = {"findings": rows}
        if self._truth is not None:
            result |= {name: partial(self._score, name) for name in AGREEMENT_FIELDS}
        if self._fixing:
            result["fixed"] = lambda: self._sure
        return result

    def _counted(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            self.found += 1
            self._sure += finding.sure
            if self._predictions or self._truth is not None:
                self._locations.add(finding.location)
            yield finding
        if self._predictions:
            spell.write_locations(self._predictions, self._locations)

    def _score(self, name: str) -> float:
        return agreement_field(self._agreement, name)

    @cached_property
    def _agreement(self) -> "spell.Agreement":
        return spell.evaluate_locations(self._truth or set(), self._locations)
