"""Parquet files, read by pyarrow a batch at a time, and only the columns in use."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.records import Records
from ngram_engine.datasets.tables.table import BATCH_ROWS, Batch, Roles, Table, batch_of, records_of
from ngram_engine.runtime.errors import blaming

_SAMPLE_ROWS = 2000
_BATCH_BYTES = 1 << 20


def read(source: OpenedInput) -> Table:
    try:
        import pyarrow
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
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        row_bytes = sum(group.total_byte_size for group in groups) // max(position.total or 0, 1)
        batch_rows = min(max(_BATCH_BYTES // max(row_bytes, 1), 1), BATCH_ROWS)
        empty = pyarrow.RecordBatch.from_pylist([], file.schema_arrow)
        fields = dict(_flattened(next(file.iter_batches(min(_SAMPLE_ROWS, 4 * batch_rows)), empty)))
        columns = [_values(array, classes.get(name)) for name, array in fields.items()]
    names = list(fields)

    def blocks(roles: Roles, *, whole: bool) -> Iterator[tuple[range, dict[int, list[Any]], Any]]:
        wanted = {column: names[column] for column in roles.columns()}
        with _translating(source), opened() as file:
            for batch in file.iter_batches(
                batch_rows, columns=None if whole else [*wanted.values()]
            ):
                arrays = dict(_flattened(batch))
                cells = {c: _values(arrays[name], classes.get(name)) for c, name in wanted.items()}
                lines = range(position.done + 1, position.done + batch.num_rows + 1)
                position.done += batch.num_rows
                yield lines, cells, batch

    def batches(roles: Roles) -> Iterator[Batch]:
        return (batch_of(lines, cells, roles) for lines, cells, _ in blocks(roles, whole=False))

    def records(roles: Roles) -> Iterator[Records]:
        from ngram_engine.datasets.tables.arrow import ArrowRows

        if not position.total:  # its columns still have types
            yield Records([], [], ArrowRows(empty))
        for lines, cells, batch in blocks(roles, whole=True):
            yield records_of(lines, cells, ArrowRows(batch), roles)

    rows = list(enumerate(zip(*columns, strict=True), 1))
    return Table("Parquet", names, rows, batches, len(rows) == position.total, records=records)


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
    from ngram_engine.datasets.tables.arrow import python_values

    values = python_values(array)
    if classes is None:
        return values
    by_number = dict(enumerate(classes)) | {-1: ""}

    def named(value: Any) -> Any:
        return list(map(named, value)) if isinstance(value, list) else by_number.get(value, value)

    return list(map(named, values))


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
