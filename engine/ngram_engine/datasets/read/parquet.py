"""Parquet files, read by pyarrow a batch at a time, and only the columns in use."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import BATCH_ROWS, Batch, Roles, Table, batch_of
from ngram_engine.runtime.errors import blaming

_SAMPLE_ROWS = 2000


def read(source: OpenedInput) -> Table:
    try:
        from pyarrow import parquet
    except ImportError:
        raise source.error(
            "reading Parquet needs pyarrow.", "Install it with: pip install pyarrow"
        ) from None
    content, position = source.seekable(), source.position

    def opened() -> Any:
        # Without a buffer, pyarrow holds a whole column of a row group at once.
        return parquet.ParquetFile(content, buffer_size=1 << 20, pre_buffer=False)

    with _translating(source), opened() as file:
        position.total, position.unit = file.metadata.num_rows, "rows"
        classes = _class_names(file.schema_arrow.metadata)
        first = next(file.iter_batches(_SAMPLE_ROWS), None)
        fields = dict(_flattened(first)) if first else {}
        columns = [_values(array, classes.get(name)) for name, array in fields.items()]
    names = list(fields)

    def batches(roles: Roles) -> Iterator[Batch]:
        wanted = {column: names[column] for column in roles.columns()}
        with _translating(source), opened() as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=list(wanted.values())):
                arrays = dict(_flattened(batch))
                cells = {c: _values(arrays[name], classes.get(name)) for c, name in wanted.items()}
                lines = range(position.done + 1, position.done + batch.num_rows + 1)
                position.done += batch.num_rows
                yield batch_of(lines, cells, roles)

    rows = list(enumerate(zip(*columns, strict=True), 1))
    return Table("Parquet", names, rows, batches, complete=len(rows) == position.total)


@contextmanager
def _translating(source: OpenedInput) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        with blaming(source.path):
            yield
    except (ArrowException, UnicodeError, OverflowError) as error:
        raise source.error(f"this cannot be read as Parquet ({error}).", "Copy it again.") from None


def _flattened(batch: Any) -> Iterator[tuple[str, Any]]:
    for name, array in zip(batch.schema.names, batch.columns, strict=True):
        yield from _leaves(name, array)


def _leaves(name: str, array: Any) -> Iterator[tuple[str, Any]]:
    from pyarrow import types

    if types.is_struct(array.type):
        for field, inner in zip(array.type, array.flatten(), strict=True):
            yield from _leaves(f"{name}.{field.name}", inner)
    else:
        yield name, array


def _values(array: Any, classes: list[str] | None) -> list[Any]:
    values: list[Any] = array.cast(_as_typed(array.type)).to_pylist()
    if classes is None:
        return values
    by_number = dict(enumerate(classes)) | {-1: ""}

    def named(value: Any) -> Any:
        return list(map(named, value)) if isinstance(value, list) else by_number.get(value, value)

    return list(map(named, values))


def _as_typed(kind: Any) -> Any:
    """The type with text for what Python would change: it widens floats and has no nanoseconds."""
    import pyarrow
    from pyarrow import types

    if types.is_temporal(kind) or types.is_float32(kind) or types.is_float16(kind):
        return pyarrow.string()
    if types.is_struct(kind):
        return pyarrow.struct([field.with_type(_as_typed(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return pyarrow.large_list(_as_typed(kind.value_type))
    if types.is_map(kind):
        return pyarrow.map_(_as_typed(kind.key_type), _as_typed(kind.item_type))
    return kind


def _class_names(metadata: dict[bytes, bytes] | None) -> dict[str, list[str]]:
    """Hugging Face stores labels as numbers, with their names in the schema."""
    try:
        return dict(_classes_in(json.loads((metadata or {})[b"huggingface"])["info"]["features"]))
    except (KeyError, ValueError, TypeError, RecursionError):
        return {}


def _classes_in(feature: Any, *path: str) -> Iterator[tuple[str, list[str]]]:
    if isinstance(feature, list) and feature:
        yield from _classes_in(feature[0], *path)
    elif isinstance(feature, dict) and isinstance(feature.get("names"), list):
        yield ".".join(path), feature["names"]
    elif isinstance(feature, dict) and "_type" in feature:  # a sequence, or a plain value
        yield from _classes_in(feature.get("feature"), *path)
    elif isinstance(feature, dict):
        for name, inner in feature.items():
            yield from _classes_in(inner, *path, name)
