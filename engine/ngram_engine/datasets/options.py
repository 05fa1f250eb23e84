"""How to read a table. Whatever is left unset is worked out from the file."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class TableOptions:
    """A column is a header name, a path such as `user.gender`, or a 1-based number."""

    text: Sequence[str] = ()  # several are joined
    label: str | None = None
    group: str | None = None  # the author: all their posts make one document
    split: str | None = None  # says `train` or `test`
    coarse: str | None = None  # keep only what comes before this in a label
    lower_labels: bool = False
    keep_conflicts: bool = False  # an author with several labels gets a document for each
    keep_combinations: bool = False  # `a;b` is one label, even if `a` and `b` are labels too
    format: str | None = None
    separator: str | None = None
    header: bool | None = None
    quotes: bool | None = None  # whether quotation marks enclose fields, or are only text
    sheet: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if isinstance(self.text, str):  # or each of its letters would be a column
            object.__setattr__(self, "text", (self.text,))


DEFAULTS = TableOptions()
