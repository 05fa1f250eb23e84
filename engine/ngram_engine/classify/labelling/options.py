"""The options of labelling records."""

from collections.abc import Sequence

from ngram_engine.runtime.options import Option
from ngram_engine.runtime.value_types import Number, Repeated, Switch, Text, Whole

TOP = Option("top", Whole(1), 1, "Top labels", "Give this many labels for each row, best first")
PROBABILITIES = Option(
    "probabilities", Switch(), False, "Every label", "Add each label's probability, as p_LABEL"
)
MIN_CONFIDENCE = Option(
    "min_confidence", Number(0, 1), 0.0, "Confidence", "Leave the label empty below this confidence"
)
KEEP: Option[Sequence[str]] = Option(
    "keep", Repeated(Text("label")), (), "Keep", "Keep only the rows given this label. Repeatable"
)
