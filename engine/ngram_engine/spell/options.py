"""The options of checking spelling, and of making a test set for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, TypedDict

from ngram_engine.models import CUTOFF
from ngram_engine.runtime import Choice, FilePath, Number, Option, Repeated, Switch, Text
from ngram_engine.text import ENCODING, TOKENIZER

if TYPE_CHECKING:
    from ngram_engine.models import LanguageModel
    from ngram_engine.spell.word_list import WordList
    from ngram_engine.text.files import StrPath
    from ngram_engine.text.passages import Source
else:  # the annotations are read for their options, which must not wait for NumPy
    LanguageModel = WordList = StrPath = Source = object

RULES = ("context", "laplace", "good-turing")

RULE = Option(
    "rule",
    Choice(RULES),
    "context",
    "Rule",
    "context weighs both sides of a word; the textbook rules use the word before",
)
TRAIN: Option[Sequence[str] | None] = Option(
    "train", Repeated(FilePath("corpus")), None, "Learn from", "Learn from this text of yours too"
)
MODEL: Option[str | None] = Option(
    "model", FilePath("model"), None, "Model", "Use this model of yours too"
)
TABLES: Option[str | None] = Option(
    "tables", FilePath("folder"), None, "Tables", "Saved count tables, for a textbook rule"
)
CONFUSIONS: Option[str | None] = Option(
    "confusions",
    FilePath(),
    None,
    "Confusions",
    "Sets of words that get confused, such as advice:advise",
    unset="built-in",
)
TYPOS = Option("typos", Switch(), True, "Typos", "Report words that are in no dictionary")
ENGLISH = Option("english", Switch(), True, "English", "Use the general English model")
SENSITIVITY = Option(
    "sensitivity",
    Number(0, 1),
    0.5,
    "Sensitivity",
    "From 0 to 1. Higher finds more errors, and raises more false alarms",
)
WORDS: Option[str | None] = Option(
    "words", FilePath(), None, "Word list", "A file of words to accept", unset="personal"
)
VARIETY: Option[str | None] = Option(
    "variety",
    Choice(("american", "british")),
    None,
    "Variety",
    "Accept only American or only British spellings",
    unset="both",
)
EXCLUDE: Option[Sequence[str]] = Option(
    "exclude",
    Repeated(Text("glob"), between=","),
    (),
    "Exclude",
    "Leave out the files and folders that match, such as vendor/ or *.tex",
)
PROJECT: Option[str | None] = Option(
    "project",
    FilePath("folder"),
    None,
    "Project",
    "Learn this folder's terms and phrases too, without checking it",
)
RATE = Option("rate", Number(0, 1), 0.1, "Rate", "The share of confusable words to swap")


class CheckerOptions(TypedDict, total=False):
    train: Annotated[Source | None, TRAIN]
    model: Annotated[StrPath | LanguageModel | None, MODEL]
    tables: Annotated[StrPath | None, TABLES]
    confusions: Annotated[StrPath | None, CONFUSIONS]
    typos: Annotated[bool, TYPOS]
    english: Annotated[bool, ENGLISH]
    sensitivity: Annotated[float, SENSITIVITY]
    variety: Annotated[str | None, VARIETY]
    words: Annotated[StrPath | WordList | None, WORDS]
    cutoff: Annotated[int, CUTOFF]
    tokenizer: Annotated[str, TOKENIZER]
    encoding: Annotated[str, ENCODING]
