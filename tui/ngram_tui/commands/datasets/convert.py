"""`convert`: labelled data in any format to a dataset folder, and back."""

from ngram_engine import datasets
from ngram_engine.datasets import SPLIT_SEED, TEST_FRACTION, TO, TableOptions
from ngram_engine.runtime import NgramError, joined
from ngram_tui.commands.output import note, progress_line, show, show_json
from ngram_tui.usages.datasets import DESTINATION, PREVIEW, REPLACE, TABLE, TEST_TABLE
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values

_SKIPS_SHOWN = 20
_LABELS_SHOWN = 100
_ROWS_SHOWN = 10


def convert(values: Values) -> None:
    """Turn a table into a dataset folder, or a dataset into a table.

    \b
    Examples:
      ngram-tui convert reviews.csv -o data/reviews
      ngram-tui convert train.tsv test.tsv --text 3 --label 2 --group 1
      ngram-tui convert data/reviews -o reviews.jsonl
      ngram-tui convert        (data/rawtwitter to data/twitter)
    """
    table, as_json = values.of(TableOptions), values[JSON]
    if values[PREVIEW]:
        _show_preview(values[TABLE] or str(datasets.RAW_TWITTER), table, as_json)
        return
    streaming = values[DESTINATION] == "-"
    if streaming and as_json:
        raise NgramError("--json and -o - both need standard output.", "Give -o a file name.")
    with progress_line(streaming=streaming) as progress:
        result = datasets.convert(
            values[TABLE], values[TEST_TABLE], values[DESTINATION], table,
            test_fraction=values[TEST_FRACTION], seed=values[SPLIT_SEED],
            replace=values[REPLACE], to=values[TO], progress=progress,
        )  # fmt: skip
    if as_json or streaming:
        for warning in result.warnings:
            note(joined("Warning:", warning))
    if as_json:
        _show_json(result)
    elif streaming:
        for file, line, reason in result.skipped:
            note(f"Skipped {file}, line {line}: {reason}")
    else:
        from ngram_tui.views.conversion import label_bars, skipped_grid, summary

        skips = [skipped_grid(result, _SKIPS_SHOWN)] if result.skipped else []
        cut = len(result.skipped) > _SKIPS_SHOWN or len(result.train | result.test) > _LABELS_SHOWN
        more = ["--json lists them all."] if cut else []
        show(label_bars(result, _LABELS_SHOWN), *skips, *more, summary(result))


def _show_json(result: "datasets.Conversion") -> None:
    show_json(
        {
            "output": str(result.output),
            "train": result.train,
            "test": result.test,
            "rows_read": result.rows_read,
            "rows_written": result.rows_written,
            "skipped": len(result.skipped),
            "skipped_rows": (skip._asdict() for skip in result.skipped),
            "overlap": result.overlap,
            "shared_texts": [shared._asdict() for shared in result.shared_texts],
            "conflicts": result.conflicts,
            "notes": result.notes,
            "warnings": result.warnings,
        }
    )


def _show_preview(path: str, options: TableOptions, as_json: bool) -> None:
    from ngram_tui.views.conversion import preview_grid

    seen = datasets.preview(path, options, _ROWS_SHOWN)
    if as_json:
        columns = [{"name": name, "role": seen.role_of(c)} for c, name in enumerate(seen.names)]
        show_json(
            {"format": seen.format, "columns": columns, "rows": seen.rows, "problem": seen.problem}
        )
        return
    show(preview_grid(seen))
    if seen.problem:
        note(f"Not ready to convert: {seen.problem}.")
