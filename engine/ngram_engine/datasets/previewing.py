"""A first look at a table of any size: its first rows and the role of each column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ngram_engine.datasets.collect.collecting import find_data
from ngram_engine.datasets.infer.labels import clean_label
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import check_roles, given_roles
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.formats import open_table
from ngram_engine.datasets.tables.table import Roles, Row
from ngram_engine.runtime.errors import NgramError

_CELL = 500  # characters


@dataclass(frozen=True)
class Preview:
    """`labels` counts the `sampled` first rows. `problem` says why the roles will not do."""

    path: str
    format: str
    names: list[str]
    rows: list[Row]
    lines: Sequence[int]
    roles: Roles
    labels: Counter[str]
    sampled: int
    problem: str | None
    is_grouped: bool  # whether the author's rows are joined, or the author is only known

    def role_of(self, column: int) -> str:
        """`text`, `label`, `author`, `split` or an empty string."""
        return self.roles.of(column)

    def with_role(self, column: int, role: str, options: TableOptions = DEFAULTS) -> TableOptions:
        """Options that give a column a role, or none. Only `text` can be several columns."""
        text, *others = self.roles
        kept = (c for c in text if c != column or role == "text")
        joined = tuple(dict.fromkeys([*kept, *([column] if role == "text" else [])]))
        singles = (
            column if role == name else None if old == column else old
            for name, old in zip(Roles._fields[1:], others, strict=True)
        )
        label, group, split = (None if c is None else str(c + 1) for c in singles)
        numbers = tuple(str(c + 1) for c in joined)
        return replace(options, text=numbers, label=label, group=group, split=split)


def preview(
    path: str | Path, options: TableOptions = DEFAULTS, rows: int = 50, *, by_author: bool = False
) -> Preview:
    """Reads only the start of the input. Columns that are unclear are a `problem`, not an error.

    `by_author` looks for an author even without a heading, as `convert` does when given no input.
    """
    with open_table(find_data(path).train, options) as table:
        roles, problem = Roles(), None
        try:
            roles = propose(table, given_roles(table, options), find_author=by_author)
            check_roles(table, roles)
        except NgramError as error:
            problem = error.cause.removesuffix(".")
    written = [] if roles.label is None else [row[roles.label].strip() for row in table.sample]
    return Preview(
        table.path,
        table.format,
        table.names,
        [[cell[:_CELL].strip() for cell in row] for row in table.sample[:rows]],
        [line for line, _ in table.first_rows[:rows]],
        roles,
        Counter(clean_label(label, options) for label in written if label),
        len(table.sample),
        problem,
        is_grouped=by_author or bool(options.group),
    )
