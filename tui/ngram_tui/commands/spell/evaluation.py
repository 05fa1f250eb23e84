"""`pollute`, `evaluate` and `spell --measure`."""

from ngram_engine import spell
from ngram_engine.text import ENCODING
from ngram_tui.commands.output import progress_line, show, show_json
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import CLEAN_TEXT
from ngram_tui.usages.values import Values

AGREEMENT_FIELDS = ("precision", "recall", "f1", "f1_course", "hits", "false_alarms", "misses")


def pollute(values: Values) -> None:
    """Make a test set: swap some confusable words, and record where.

    \b
    Example:
      ngram-tui pollute novel.txt -o polluted.txt --truth truth.txt
    """
    from ngram_tui.views.tables import facts

    outputs = values["output"], values["truth"]
    names = "confusions", "rate", "seed", "tokenizer", "encoding", "force"
    options = {name: values[name] for name in names}
    with progress_line() as progress:
        totals = spell.pollute(values[CLEAN_TEXT], *outputs, progress=progress, **options)._asdict()
    if "-" in outputs:
        return
    if values[JSON]:
        show_json(totals)
    else:
        show(facts(*((name.title(), f"{total:,}") for name, total in totals.items())))


def evaluate(values: Values) -> None:
    """Compare two location files: precision, recall and F1.

    \b
    Example:
      ngram-tui evaluate truth.txt predictions.txt
    """
    from ngram_tui.views.spelling import agreement_facts

    result = spell.evaluate_locations(values["truth"], values["predictions"], values[ENCODING])
    if values[JSON]:
        show_json({name: agreement_field(result, name) for name in AGREEMENT_FIELDS})
    else:
        show(agreement_facts(result))


def agreement_field(agreement: "spell.Agreement", name: str) -> float:
    value: float | list[object] = getattr(agreement, name)
    return len(value) if isinstance(value, list) else value


def measure(checker: "spell.Checker", files: list[str], encoding: str, json: bool) -> None:
    from ngram_tui.views.spelling import measurement_grid

    with progress_line() as progress:
        result = spell.measure_checker(checker, files, encoding=encoding, progress=progress)
    if json:
        sets = [{"set": name, **rates._asdict()} for name, rates in result.sets.items()]
        show_json({**result.overall._asdict(), "sets": sets})
    else:
        show(measurement_grid(result))
