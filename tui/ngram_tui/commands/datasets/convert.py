"""`convert`: labelled data in any format to a dataset folder, and back."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import is_standard_output
from ngram_engine.runtime.wording import joined
from ngram_tui.commands.datasets.table_options import with_table_options
from ngram_tui.commands.options import Json, Seed
from ngram_tui.commands.output import note, progress_line, show, show_json

if TYPE_CHECKING:
    from ngram_engine.datasets.conversion import Conversion

_SKIPS_SHOWN = 20
_LABELS_SHOWN = 100
_ROWS_SHOWN = 10


@with_table_options
def convert(
    train: Annotated[
        str | None, Argument(metavar="TRAIN", help="A table, a folder per label or a dataset.")
    ] = None,
    test: Annotated[
        str | None, Argument(metavar="TEST", help="The test data, if it is already split.")
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="PATH", help="A folder, or a .csv, .tsv, .jsonl or .ft file."
        ),
    ] = None,
    table: TableOptions = DEFAULTS,
    test_fraction: Annotated[
        float | None, Option(help="Share held out, if no split is given.  [default: 0.2]")
    ] = None,
    seed: Seed = 0,
    to: Annotated[
        str | None,
        Option(metavar="FORMAT", help="Write csv, tsv, jsonl or fasttext, not a folder."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing dataset.")] = False,
    preview: Annotated[
        bool, Option("--preview", help="Show the first rows and their roles; write nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Turn a table into a dataset folder, or a dataset into a table.

    \b
    Examples:
      ngram-tui convert reviews.csv -o data/reviews
      ngram-tui convert train.tsv test.tsv --text 3 --label 2 --group 1
      ngram-tui convert data/reviews -o reviews.jsonl
      ngram-tui convert        (data/rawtwitter to data/twitter)
    """
    from ngram_engine.datasets.conversion import RAW_TWITTER
    from ngram_engine.datasets.conversion import convert as run

    if preview:
        _show_preview(train or str(RAW_TWITTER), table, as_json)
        return
    streaming = is_standard_output(output)
    if streaming and as_json:
        raise NgramError("--json and -o - both need standard output.", "Give -o a file name.")
    with progress_line(streaming=streaming) as progress:
        result = run(
            train, test, output, table,
            test_fraction=test_fraction, seed=seed, replace=force, to=to, progress=progress,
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


def _show_json(result: "Conversion") -> None:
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
    from ngram_engine.datasets.previewing import preview
    from ngram_tui.views.conversion import preview_grid

    seen = preview(path, options, _ROWS_SHOWN)
    if as_json:
        columns = [{"name": name, "role": seen.role_of(c)} for c, name in enumerate(seen.names)]
        show_json(
            {"format": seen.format, "columns": columns, "rows": seen.rows, "problem": seen.problem}
        )
        return
    show(preview_grid(seen))
    if seen.problem:
        note(f"Not ready to convert: {seen.problem}.")
