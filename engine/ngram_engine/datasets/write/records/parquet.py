"""Records as a Parquet file. Importing this needs pyarrow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import pyarrow
from pyarrow import parquet, types

from ngram_engine.datasets.tables.arrow import ArrowRows, python_values
from ngram_engine.datasets.tables.records import field_name
from ngram_engine.datasets.write.records.judged import (
    Judged,
    Part,
    RecordTarget,
    as_cell,
    free_names,
    waiting,
)
from ngram_engine.runtime.wording import some

_GROUP_BYTES = 1 << 24
_RESULT_TYPES = {float: pyarrow.float64(), int: pyarrow.int64(), str: pyarrow.string()}
_UNFIT = (pyarrow.ArrowException, OverflowError, UnicodeError, TypeError)


def write_parquet(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    seen: dict[str, set[Any]] = defaultdict(set)  # each column's types; None where none fits
    metadata: dict[bytes, bytes] = {}

    def as_arrays(judged: Judged) -> Part:
        content = judged.records.content
        if isinstance(content, ArrowRows):
            metadata.update(content.batch.schema.metadata or {})
            own = content.arrays()
        else:
            own = {key: _array(values) for key, values in content.columns().items()}
        for key, array in own.items():
            seen[key].add(getattr(array, "type", None))
        return own, judged.results

    with waiting(map(as_arrays, batches), target) as (keys, parts):
        kinds = {key: _common_type(seen[key]) for key in keys}
        if mixed := [key for key in keys if kinds[key] is None]:
            target.note(f"Values of no one Parquet type are written as text: {some(mixed)}.")
        fields = [(field_name(key), kinds[key] or pyarrow.string()) for key in keys]
        names = free_names(target, keys)
        fields += [(names[name], _RESULT_TYPES[kind]) for name, kind in target.result_types.items()]
        schema = pyarrow.schema(fields, metadata)
        with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            for group in _groups(_table(part, kinds, schema) for part in parts):
                writer.write_table(group)


def _array(values: list[Any]) -> Any:
    """Values as an array, or as they are if no type holds them all."""
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1 and kinds != {int, float}:
        return values
    try:
        return pyarrow.array(values)
    except _UNFIT:
        return values


def _common_type(kinds: set[Any]) -> Any:
    if None in kinds:
        return None
    try:
        schemas = [pyarrow.schema([("column", kind)]) for kind in kinds]
        kind = pyarrow.unify_schemas(schemas, promote_options="permissive").field(0).type
    except _UNFIT:
        return None
    return None if _has_empty_struct(kind) else kind


def _has_empty_struct(kind: Any) -> bool:
    """Parquet cannot hold `{}`."""
    inner = [kind.field(at).type for at in range(kind.num_fields)]
    return (types.is_struct(kind) and not inner) or any(map(_has_empty_struct, inner))


def _table(part: Part, kinds: dict[str, Any], schema: Any) -> Any:
    own, results = part
    height = len(next(iter([*own.values(), *results.values()]), ()))
    arrays = [_as_type(own.get(key, pyarrow.nulls(height)), kind) for key, kind in kinds.items()]
    return pyarrow.table([*arrays, *results.values()], schema=schema)


def _as_type(array: Any, kind: Any) -> Any:
    if kind is not None:
        return array if array.type == kind else pyarrow.array(array.to_pylist(), kind)
    values = array if isinstance(array, list) else python_values(array)
    return [None if v is None else as_cell(v).encode(errors="backslashreplace") for v in values]


def _groups(tables: Iterable[Any]) -> Iterator[Any]:
    """Small row groups compress badly and read slowly."""
    held: list[Any] = []
    size = 0
    for table in tables:
        held.append(table)
        if (size := size + table.nbytes) >= _GROUP_BYTES:
            yield pyarrow.concat_tables(held)
            held, size = [], 0
    if held:
        yield pyarrow.concat_tables(held)
