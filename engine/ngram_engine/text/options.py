"""How text is read and cut into tokens."""

from ngram_engine.runtime.options import Option
from ngram_engine.runtime.value_types import Choice, Text

ENCODING = Option(
    "encoding",
    Text("name"),
    "utf-8",
    "Encoding",
    "How the files are encoded, such as latin-1, cp1252 or utf-16",
)
TOKENIZER = Option(
    "tokenizer",
    Choice(("prose", "whitespace")),
    "prose",
    "Tokens",
    "prose lower-cases and splits off punctuation; whitespace keeps words as is",
)
UNIT = Option(
    "unit",
    Choice(("word", "character")),
    "word",
    "Unit",
    "Whether a token is a word or a character",
)
