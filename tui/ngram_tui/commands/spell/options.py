"""Options that the spelling commands share."""

from typing import Annotated

from typer import Option

Confusions = Annotated[
    str | None,
    Option(metavar="FILE", help="Confusion sets, as advice:advise, instead of the built-in ones."),
]
WordFile = Annotated[
    str | None, Option("--words", metavar="FILE", help="A word list instead of your personal one.")
]
