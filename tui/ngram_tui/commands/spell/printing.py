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
from ngram_engine.runtime import count
from ngram_engine.spell import Correction, Finding
from ngram_tui.commands.output import note, show, show_json, show_lines
from ngram_tui.commands.spell.evaluation import AGREEMENT_FIELDS, agreement_field
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import BY_WORD, FIX, PREDICTIONS, TRUTH
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable
from ngram_tui.views.spelling import (
    agreement_facts,
    finding_line,
    left_out_line,
    unscored_line,
    word_line,
)

_FIELDS = (
    *("file", "line", "column", "sentence", "token"),
    *("word", "suggestion", "kind", "confidence", "sure"),
)


class Printer:
    def __init__(self, values: Values, files: "spell.DocumentList", encoding: str) -> None:
        self._values, self._files = values, files
        self._truth = spell.read_locations(path, encoding) if (path := values[TRUTH]) else None
        self._kinds: dict[spell.Location, str] = {}
        self._files_with_findings: set[str] = set()
        self.found = self._sure = 0

    def show(self, findings: Iterable[Finding]) -> None:
        findings = self._counted(findings)
        # Read ahead, so that a bad file is refused before half of a JSON object is out.
        findings = chain(list(islice(findings, 1)), findings)
        if self._values[JSON]:
            show_json(self._as_json(findings))
            return
        if self._values[BY_WORD]:
            held = list(findings)
            show_lines(word_line(group, held) for group in spell.group_by_word(held))
        else:
            fixing = self._values[FIX]
            show_lines(finding_line(finding, fixing and finding.sure) for finding in findings)
        if self._truth is not None:
            show(agreement_facts(self._agreement))

    def fix(self, corrections: Iterable[Correction]) -> None:
        out = sys.stdout

        def applied() -> Iterator[Finding]:
            for correction in corrections:
                with redirect_stdout(out):
                    correction.apply()
                yield from correction.findings()

        # A pipe's corrected text takes standard output.
        piped = any(file == "-" or not os.path.isfile(file) for file in self._files)
        with redirect_stdout(sys.stderr) if piped else nullcontext():
            self.show(applied())

    def diff(self, corrections: Iterable[Correction]) -> None:
        folder = spell.patch_folder(self._files)

        def shown() -> Iterator[Finding]:
            for correction in corrections:
                if sys.stdout.isatty():
                    show_lines(printable(line.rstrip("\r\n")) for line in correction.diff(folder))
                else:
                    correction.write_diff("-", folder)
                yield from correction.findings()

        for _ in self._counted(shown()):
            pass
        if self._sure and folder != os.getcwd():
            note(f"Apply this diff in {folder}")

    def close(self) -> None:
        """The closing count."""
        sys.stdout.flush()
        checked = count(len(self._files), "file")
        if not self.found:
            note(f"No findings in {checked}.")
        else:
            some = f"{len(self._files_with_findings):,} of " if len(self._files) > 1 else ""
            verb = "Fixed" if self._values[FIX] else "--fix would apply"
            sure = (
                f" {verb} {self._sure:,}: those that are sure."
                if self._sure
                else " None is sure enough to fix."
            )
            note(f"{count(self.found, 'finding')} in {some}{checked}.{sure}")
        if left_out := left_out_line(self._files):
            note(f"{left_out}.")
        if self._truth is not None and (unscored := len(self._kinds) - len(self._scored)):
            note(f"{unscored_line(unscored)}.")

    def _as_json(self, findings: Iterator[Finding]) -> dict[str, Any]:
        """The totals are functions, which are called once the findings have been printed."""
        row, result = attrgetter(*_FIELDS), dict[str, Any]()
        if self._values[BY_WORD]:
            findings = iter(held := list(findings))
            result["words"] = list(map(_group_fields, spell.group_by_word(held)))
        rows = (dict(zip(_FIELDS, row(finding), strict=True)) for finding in findings)
        result["findings"] = rows
        if self._truth is not None:
            result |= {name: partial(self._score, name) for name in AGREEMENT_FIELDS}
        if self._values[FIX]:
            result["fixed"] = lambda: self._sure
        return result

    def _counted(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        predictions = self._values[PREDICTIONS]
        for finding in findings:
            self.found += 1
            self._sure += finding.sure
            self._files_with_findings.add(finding.file)
            if predictions or self._truth is not None:
                self._kinds[finding.location] = finding.kind
            yield finding
        if predictions:
            spell.write_locations(predictions, self._kinds)

    def _score(self, name: str) -> float:
        return agreement_field(self._agreement, name)

    @cached_property
    def _agreement(self) -> "spell.Agreement":
        return spell.evaluate_locations(self._truth or set(), self._scored)

    @cached_property
    def _scored(self) -> set["spell.Location"]:
        return spell.comparable(self._kinds, self._truth or set())


def _group_fields(group: "spell.WordGroup") -> dict[str, Any]:
    names = "word", "suggestion", "kind", "files"
    return {name: getattr(group, name) for name in names} | {"count": len(group.indices)}
