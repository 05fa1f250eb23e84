"""`pollute` and `evaluate`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ngram_tui.commands.options import Encoding, Json, Seed, TokenizerName
from ngram_tui.commands.output import progress_line, show, show_json
from ngram_tui.commands.spell.options import Confusions

if TYPE_CHECKING:
    from ngram_engine.spell.evaluation.locations import Evaluation


def pollute(
    clean_text: Annotated[list[str], Argument(help="Files or folders of text without errors.")],
    output: Annotated[str, Option("--output", "-o", metavar="STREAM", help="The token stream.")],
    truth: Annotated[str, Option(metavar="FILE", help="Where to write the errors' locations.")],
    confusions: Confusions = None,
    rate: Annotated[float, Option(help="The share of confusable words to swap.")] = 0.1,
    seed: Seed = 0,
    tokenizer: TokenizerName = "prose",
    encoding: Encoding = "utf-8",
    json: Json = False,
) -> None:
    """Make a test set: swap some confusable words, and record where.

    \b
    Example:
      ngram-tui pollute novel.txt -o polluted.txt --truth truth.txt
    """
    from ngram_engine.spell.evaluation.pollution import pollute

    with progress_line() as progress:
        done = pollute(
            clean_text,
            output,
            truth,
            confusions=confusions,
            rate=rate,
            seed=seed,
            tokenizer=tokenizer,
            encoding=encoding,
            progress=progress,
        )
    if "-" in (output, truth):
        return None
    if json:
        return show_json(done._asdict())
    from ngram_tui.views.tables import facts

    return show(facts(*((name.title(), f"{n:,}") for name, n in done._asdict().items())))


def evaluate(
    truth: Annotated[str, Argument(help="A location file of the real errors.")],
    predictions: Annotated[str, Argument(help="A location file of the errors found.")],
    encoding: Encoding = "utf-8",
    json: Json = False,
) -> None:
    """Compare two location files: precision, recall and F1.

    \b
    Example:
      ngram-tui evaluate truth.txt predictions.txt
    """
    from ngram_engine.spell.evaluation.locations import evaluate_locations
    from ngram_tui.views.spelling import evaluation_facts

    result = evaluate_locations(truth, predictions, encoding)
    if json:
        show_json({name: evaluation_field(result, name) for name in EVALUATION_FIELDS})
    else:
        show(evaluation_facts(result))


EVALUATION_FIELDS = ("precision", "recall", "f1", "f1_course", "hits", "false_alarms", "misses")


def evaluation_field(evaluation: "Evaluation", name: str) -> float:
    value: float | list[object] = getattr(evaluation, name)
    return len(value) if isinstance(value, list) else value
