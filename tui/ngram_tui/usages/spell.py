"""The commands behind the Spell tab."""

from collections.abc import Sequence
from dataclasses import replace

from ngram_engine.runtime import FORCE, SEED, FilePath, Option, Repeated, Switch, Text, Whole
from ngram_engine.spell import CONFUSIONS, EXCLUDE, PROJECT, RATE, RULE, WORDS, CheckerOptions
from ngram_engine.text import ENCODING, TOKENIZER
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage

TEXT: Option[Sequence[str]] = Option(
    "text", Repeated(FilePath()), (), "Document", "Files or folders; - is standard input"
)
TRUTH: Option[str | None] = Option(
    "truth",
    FilePath(),
    None,
    "Truth file",
    "The locations of the real errors, to count hits, false alarms and misses",
)
PREDICTIONS: Option[str | None] = Option(
    "predictions", FilePath(output=True), None, "Found", "Write the findings as a location file"
)
FIX = Option("fix", Switch(), False, "Fix", "Apply the findings that are sure")
DIFF = Option("diff", Switch(), False, "Diff", "Show what --fix would change")
MEASURE = Option(
    "measure", Switch(), False, "Measure", "Try each confusable word as written and swapped"
)
BY_WORD = Option(
    "by_word", Switch(), False, "By word", "Group the findings by word, the commonest first"
)
ACCEPT: Option[int | None] = Option(
    "accept",
    Whole(1),
    None,
    "Accept",
    "Add unknown words found N times or more to the word list, but no plain slip",
)
SKIP_DATA = Option(
    "skip_data", Switch(), False, "Skip data", "Leave out named files as in a folder, for hooks"
)
OF_PROJECT = Option(
    "project", Switch(), False, "Project", "Use this project's list, in its settings file"
)
ADD: Option[Sequence[str]] = Option("add", Repeated(Text("word")), (), "Add", "Add a word")
REMOVE = replace(ADD, name="remove", label="Remove", help="Remove a word")
CLEAN_TEXT = replace(TEXT, name="clean_text", help="Files or folders of text without errors")
NEW_TRUTH = replace(TRUTH, type=FilePath(output=True), help="Where to write the errors' locations")
FOUND = replace(TRUTH, name="predictions", help="The locations of the errors that were found")

SPELL = Usage(
    "spell",
    [TEXT],
    [RULE, CheckerOptions, EXCLUDE, PROJECT, TRUTH],
    [FIX, DIFF, BY_WORD, ACCEPT, SKIP_DATA, PREDICTIONS, MEASURE, JSON],
)
WORD_LIST = Usage("words", [], [ADD, REMOVE, WORDS, OF_PROJECT], [JSON])
POLLUTE = Usage(
    "pollute",
    [CLEAN_TEXT],
    [CONFUSIONS, EXCLUDE, PROJECT, RATE, SEED, TOKENIZER, ENCODING],
    [OUTPUT, NEW_TRUTH, FORCE, JSON],
    required=[OUTPUT, NEW_TRUTH],
)
EVALUATE = Usage("evaluate", [TRUTH, FOUND], [ENCODING], [JSON])
