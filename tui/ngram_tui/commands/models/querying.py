"""`prob`, `next` and `generate`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ngram_tui.commands.models import options as opt
from ngram_tui.commands.options import Json
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.views.plain import plain, printable

if TYPE_CHECKING:
    from ngram_engine import LanguageModel

Context = Annotated[
    str, Option(metavar="TEXT", help="What precedes. Begin with <s> for the start of a sentence.")
]


def prob(
    model: opt.Model,
    word: Annotated[str, Argument(help="One token, or </s> for the end of the sentence.")],
    context: Context = "",
    tokenizer: opt.ArpaTokenizer = None,
    unit: opt.ArpaUnit = None,
    json: Json = False,
) -> None:
    """Show one probability, and each order's share of it.

    \b
    Example:
      ngram-tui prob my.ngram advice --context "I need your"
    """
    from ngram_engine import probability
    from ngram_tui.views.models import probability_grid

    result = probability(open_model(model, tokenizer, unit), word, context)
    if json:
        orders = [order._asdict() for order in result.orders]
        show_json({"probability": result.probability, "orders": orders})
    else:
        *before, last = result.orders[-1].ngram
        given = f" | {' '.join(before)}" if before else ""
        show(
            plain(f"P({last}{given}) = {result.probability:.6g}", "bold"), probability_grid(result)
        )


def next_words(
    model: opt.Model,
    context: Context = "<s>",
    count: Annotated[int, Option(min=1, help="How many words.")] = 10,
    tokenizer: opt.ArpaTokenizer = None,
    unit: opt.ArpaUnit = None,
    json: Json = False,
) -> None:
    """List the likeliest next words.

    \b
    Example:
      ngram-tui next my.ngram --context "I need your"
    """
    from ngram_engine import next_words
    from ngram_tui.views.models import next_words_grid

    words = next_words(open_model(model, tokenizer, unit), context, count)
    if json:
        show_json({"next": [{"word": word, "probability": value} for word, value in words]})
    else:
        show(next_words_grid(words))


def generate(
    model: opt.Model,
    prompt: Annotated[str, Option(metavar="TEXT", help="How each sentence begins.")] = "",
    count: Annotated[int, Option(help="How many sentences.")] = 1,
    seed: Annotated[int | None, Option(min=0, help="Gives the same sentences each time.")] = None,
    max_tokens: Annotated[int, Option(help="Cut a sentence off after this many.")] = 500,
    tokenizer: opt.ArpaTokenizer = None,
    unit: opt.ArpaUnit = None,
    json: Json = False,
) -> None:
    """Sample sentences from a model.

    \b
    Example:
      ngram-tui generate my.ngram --prompt "the" --count 5 --seed 1
    """
    from ngram_engine import generate

    loaded = open_model(model, tokenizer, unit)
    with progress_line() as progress:
        found = generate(loaded, prompt, count, seed=seed, max_tokens=max_tokens, progress=progress)
    if json:
        show_json({"sentences": found})
    else:
        show_lines(map(printable, found))


def open_model(
    path: str, tokenizer: str | None, unit: str | None, encoding: str = "utf-8"
) -> "LanguageModel":
    """Load a model, and pass on what was odd about an ARPA file."""
    from ngram_engine import load_model

    with progress_line() as progress:
        model = load_model(
            path, tokenizer=tokenizer, unit=unit, encoding=encoding, progress=progress
        )
    if not model.training:
        for text in model.notes:
            note(f"{path}: {text}")
    return model
