"""`predict`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ngram_tui.commands.options import Encoding, Json, Scheduler
from ngram_tui.commands.output import progress_line, show_json, show_lines
from ngram_tui.views.plain import printable

if TYPE_CHECKING:
    from ngram_engine.classify import Labelled


def predict(
    classifier: Annotated[str, Argument(help="A file that `classify --save` wrote.")],
    files: Annotated[list[str], Argument(help="Text files or folders; - is standard input.")],
    per_line: Annotated[bool, Option("--per-line", help="Label each line, not each file.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Name the n-grams that decided each label.")
    ] = False,
    encoding: Encoding = "utf-8",
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Label new text. Prints the label, the confidence and the file or line, between tabs.

    \b
    Examples:
      ngram-tui predict reviews.classifier inbox/
      ngram-tui predict reviews.classifier posts.txt.gz --per-line > labelled.tsv
      echo "A waste of money" | ngram-tui predict reviews.classifier - --explain
    """
    from ngram_engine.classify import load_classifier, predict_files
    from ngram_engine.runtime.cluster import cluster

    with progress_line(streaming=True) as progress, cluster(scheduler) as workers:
        found = predict_files(
            load_classifier(classifier, progress=progress),
            files,
            per_line=per_line,
            explain=explain,
            encoding=encoding,
            workers=workers,
            progress=progress,
        )
        if json:
            show_json({"predictions": (_fields(item, explain) for item in found)})
        else:
            on_screen = sys.stdout.isatty()
            show_lines(_row(item, explain, on_screen) for item in found)


def _fields(item: "Labelled", explain: bool) -> dict[str, Any]:
    answer: Any = item.answer
    fields = {"label": answer.label, "confidence": answer.confidence, "file": item.file}
    if item.line:
        fields["line"] = item.line
    if explain:
        fields |= {"rival": answer.rival, "evidence": [e._asdict() for e in answer.evidence]}
    return fields


def _row(item: "Labelled", explain: bool, on_screen: bool) -> str:
    answer: Any = item.answer
    # A line is passed on untouched; only a screen needs protecting from it.
    text = printable(item.file) if item.text is None else item.text
    text = printable(text) if on_screen else text
    if answer.label is None:
        return f"\t\t{text}"
    row = f"{printable(answer.label)}\t{answer.confidence:.4f}\t{text}"
    if explain:
        from ngram_tui.views.classification import evidence_words

        row += f"\n  {evidence_words(answer)}"
    return row
