"""What `spell` prints and writes, as the findings come."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from functools import cache, partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from ngram_engine.runtime.progress import Progress
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.correcting.fixing import Correction, corrections, patch_folder
from ngram_engine.spell.evaluation.locations import (
    Evaluation,
    Location,
    evaluate_locations,
    write_locations,
)
from ngram_engine.spell.evaluation.measuring import measure_checker
from ngram_engine.spell.findings import Finding
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.commands.spell.evaluation import EVALUATION_FIELDS, evaluation_field
from ngram_tui.views.plain import printable
from ngram_tui.views.spelling import evaluation_facts, finding_line, measurement_grid

_FIELDS = (
    *("file", "line", "column", "sentence", "token"),
    *("word", "suggestion", "kind", "confidence", "sure"),
)


class Report:
    def __init__(self, truth: set[Location] | None, predictions: str | None, json: bool) -> None:
        self._truth, self._predictions, self._json = truth, predictions, json
        self._locations: set[Location] = set()
        self.found = self._sure = 0

    def show(self, findings: Iterable[Finding], *, fixed: bool = False) -> None:
        findings = self._counted(findings)
        # Read ahead, so that a bad file is refused before half of a JSON object is out.
        findings = chain(list(islice(findings, 1)), findings)
        evaluation = cache(self._evaluation)
        if self._json:
            values = attrgetter(*_FIELDS)
            result: dict[str, Any] = {
                "findings": (dict(zip(_FIELDS, values(f), strict=True)) for f in findings)
            }
            for name in EVALUATION_FIELDS if self._truth is not None else ():
                result[name] = partial(lambda name: evaluation_field(evaluation(), name), name)
            show_json(result | ({"fixed": lambda: self._sure} if fixed else {}))
        else:
            show_lines(finding_line(f) + " (fixed)" * (fixed and f.sure) for f in findings)
            if self._truth is not None:
                show(evaluation_facts(evaluation()))

    def correct(
        self, checker: Checker, files: list[str], encoding: str, progress: Progress, *, apply: bool
    ) -> None:
        """`--fix`, or else `--diff`."""
        out, folder = sys.stdout, os.getcwd() if apply else patch_folder(files)

        def findings() -> Iterator[Finding]:
            for correction in corrections(checker, files, encoding=encoding, progress=progress):
                with redirect_stdout(out):
                    if apply:
                        correction.apply()
                    else:
                        _show_diff(correction, folder)
                yield from correction.findings()

        if apply:
            # A pipe's corrected text takes standard output.
            piped = any(file == "-" or not os.path.isfile(file) for file in files)
            with redirect_stdout(sys.stderr) if piped else nullcontext():
                self.show(findings(), fixed=True)
        else:
            for _ in self._counted(findings()):
                pass
        if self.found and not self._json:
            verb = "Fixed" if apply else "--fix would apply"
            note(f"{verb} {self._sure:,} of {self.found:,} findings: those that are sure.")
        if self._sure and folder != os.getcwd():
            note(f"Apply this diff in {folder}")

    def _counted(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            self.found += 1
            self._sure += finding.sure
            if self._predictions or self._truth is not None:
                self._locations.add(finding.location)
            yield finding
        if self._predictions:
            write_locations(self._predictions, self._locations)

    def _evaluation(self) -> Evaluation:
        return evaluate_locations(self._truth or set(), self._locations)


def _show_diff(correction: Correction, folder: str) -> None:
    if sys.stdout.isatty():
        show_lines(printable(line.rstrip("\r\n")) for line in correction.diff(folder))
    else:
        correction.write_diff("-", folder)


def show_measurement(checker: Checker, files: list[str], encoding: str, json: bool) -> None:
    with progress_line() as progress:
        result = measure_checker(checker, files, encoding=encoding, progress=progress)
    if json:
        sets = [{"set": name, **rates._asdict()} for name, rates in result.sets.items()]
        show_json({**result.overall._asdict(), "sets": sets})
    else:
        show(measurement_grid(result))
