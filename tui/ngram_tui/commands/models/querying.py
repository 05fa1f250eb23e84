"""`prob`, `next` and `generate`."""

import ngram_engine as engine
from ngram_engine.models import (
    MAX_TOKENS,
    NEXT_WORDS,
    PROMPT,
    SAMPLING_SEED,
    SENTENCES,
    ArpaOptions,
)
from ngram_engine.text import ENCODING
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.usages.models import CONTEXT, MODEL, NEXT_CONTEXT, WORD
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import plain, printable


def prob(values: Values) -> None:
    """Show one probability, and each order's share of it.

    \b
    Example:
      ngram-tui prob my.ngram advice --context "I need your"
    """
    from ngram_tui.views.models import probability_grid

    result = engine.probability(open_model(values), values[WORD], values[CONTEXT])
    if values[JSON]:
        orders = [order._asdict() for order in result.orders]
        show_json({"probability": result.probability, "orders": orders})
    else:
        *before, last = result.orders[-1].ngram
        given = f" | {' '.join(before)}" if before else ""
        show(
            plain(f"P({last}{given}) = {result.probability:.6g}", "bold"), probability_grid(result)
        )


def next_words(values: Values) -> None:
    """List the likeliest next words.

    \b
    Example:
      ngram-tui next my.ngram --context "I need your"
    """
    from ngram_tui.views.models import next_words_grid

    words = engine.next_words(open_model(values), values[NEXT_CONTEXT], values[NEXT_WORDS])
    if values[JSON]:
        show_json({"next": [{"word": word, "probability": value} for word, value in words]})
    else:
        show(next_words_grid(words))


def generate(values: Values) -> None:
    """Sample sentences from a model.

    \b
    Example:
      ngram-tui generate my.ngram --prompt "the" --count 5 --seed 1
    """
    loaded = open_model(values)
    with progress_line() as progress:
        found = engine.generate(
            loaded,
            values[PROMPT],
            values[SENTENCES],
            seed=values[SAMPLING_SEED],
            max_tokens=values[MAX_TOKENS],
            progress=progress,
        )
    if values[JSON]:
        show_json({"sentences": found})
    else:
        show_lines(map(printable, found))


def open_model(
    values: Values, encoding: str = ENCODING.default, path: str | None = None
) -> "engine.LanguageModel":
    """Load the model, and pass on what was odd about an ARPA file."""
    path, options = path or values[MODEL], values.of(ArpaOptions)
    with progress_line() as progress:
        model = engine.load_model(path, encoding=encoding, progress=progress, **options)
    if not model.training:
        for text in model.notes:
            note(f"{path}: {text}")
    return model
