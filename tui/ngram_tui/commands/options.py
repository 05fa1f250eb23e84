"""Options that several commands share."""

from typing import Annotated, Literal

from typer import Option

Json = Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")]
Encoding = Annotated[str, Option(help="Encoding of the input text, such as latin-1.")]
Seed = Annotated[int, Option(min=0, help="Seed of the random choices.")]
TokenizerName = Annotated[
    Literal["prose", "whitespace"],
    Option(help="prose: lower-cases, finds sentences, splits off punctuation. whitespace: as is."),
]
Unit = Annotated[Literal["word", "character"], Option(help="What a token is.")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run the parts on this Dask cluster instead of local threads."),
]
