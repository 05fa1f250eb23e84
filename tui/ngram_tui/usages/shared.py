"""Options that only commands have, and that several of them share."""

from ngram_engine.runtime import FilePath, Option, Switch

JSON = Option("json", Switch(), False, "JSON", "Print one JSON object instead of tables")
OUTPUT: Option[str | None] = Option(
    "output",
    FilePath(output=True),
    None,
    "Output",
    "Where to write; - is standard output",
    aliases=("o",),
)
