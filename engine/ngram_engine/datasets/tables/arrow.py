"""Arrow's columns as Python values, and as the content of records. Importing this needs pyarrow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow
from pyarrow import types

from ngram_engine.datasets.tables.records import column_keys


@dataclass(frozen=True)
class ArrowRows:
    batch: Any

    def arrays(self) -> dict[str, Any]:
        return dict(zip(column_keys(self.batch.schema.names, 0), self.batch.columns, strict=True))

    def columns(self) -> dict[str, list[Any]]:
        return {name: python_values(array) for name, array in self.arrays().items()}

    def take(self, rows: Sequence[int]) -> "ArrowRows":
        return ArrowRows(self.batch.take(pyarrow.array(rows, pyarrow.int64())))

    def with_cells(self, name: str, cells: dict[int, Any]) -> "ArrowRows":
        column = self.batch.schema.get_field_index(name)
        values = [cells.get(row, old) for row, old in enumerate(self.batch[column].to_pylist())]
        try:
            array = pyarrow.array(values, self.batch[column].type)
        except (pyarrow.ArrowException, TypeError):  # a new word among numbers
            array = pyarrow.array([None if value is None else str(value) for value in values])
        return ArrowRows(self.batch.set_column(column, name, array))


def python_values(array: Any) -> list[Any]:
    """Python would widen 0.1 to 0.10000000149, and has no nanoseconds, so both go through text."""
    through, final = (_plain(array.type, kind) for kind in (pyarrow.string(), pyarrow.float64()))
    values: list[Any] = array.cast(through).cast(final).to_pylist()
    return values


def _plain(kind: Any, floats: Any) -> Any:
    """A type with text for its times, and `floats` for its narrow floats."""
    if types.is_float32(kind) or types.is_float16(kind):
        return floats
    if types.is_duration(kind):
        return pyarrow.int64()
    if types.is_temporal(kind) and getattr(kind, "unit", "") == "ns":
        return pyarrow.string()
    if types.is_struct(kind):
        return pyarrow.struct([field.with_type(_plain(field.type, floats)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return pyarrow.large_list(_plain(kind.value_type, floats))
    if types.is_map(kind):
        return pyarrow.map_(_plain(kind.key_type, floats), _plain(kind.item_type, floats))
    return kind
