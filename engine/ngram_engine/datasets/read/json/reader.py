"""JSON Lines and JSON arrays. A nested field is a column with a dotted name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.header import find_layout
from ngram_engine.datasets.infer.headings import key
from ngram_engine.datasets.infer.profiles import Profile
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.read.json.stream import (
    BROKEN,
    Record,
    document_records,
    has_a_record_a_line,
    parsed_lines,
)
from ngram_engine.datasets.read.opened import OpenedInput, filled_lines
from ngram_engine.datasets.tables.records import (
    ColumnValues,
    Content,
    JsonObjects,
    Records,
    column_keys,
)
from ngram_engine.datasets.tables.table import (
    BATCH_ROWS,
    LATE_SPLIT,
    SAMPLE_ROWS,
    Batch,
    Roles,
    Table,
    as_text,
    batch_of,
    records_of,
)
from ngram_engine.runtime.wording import Phrase, Setting

FieldPath = tuple[str | int | None, ...]  # None stands for each item of a list
_DEEPEST = 8
_WIDEST = 1000
_BATCH_CHARACTERS = 1 << 20


def read(source: OpenedInput) -> Table:
    by_line = has_a_record_a_line(source)
    start = _start_of_lines(source) if by_line else _start_of_document(source)
    if start.first and all(isinstance(value, str) for _, value, _ in start.first):
        by_line = False
        start = start._replace(first=_as_texts(start.first), blocks=map(_as_texts, start.blocks))
    found = [(line, value) for line, value, _ in start.first if isinstance(value, dict | list)]
    if start.first and not found:
        raise source.error("this holds no JSON objects.", "Check its format.", start.first[0][0])
    values = [value for _, value in found]
    columns = _columns(values)
    cells = zip(*(_column(values, paths) for paths in columns), strict=True)
    rows = list(zip([line for line, _ in found], cells, strict=False))
    header: list[str] | None = [_name(paths[0]) for paths in columns]
    header_line = 0
    if are_arrays := bool(found) and isinstance(values[0], list):  # the first may be a header
        texts = [(line, list(map(as_text, row))) for line, row in rows]
        header, above, _ = find_layout(texts, source.options)
        header_line, rows = rows[above - 1][0] if above else 0, rows[above:]

    def sifted(block: list[Record], kinds: tuple[type, ...]) -> tuple[list[Record], list[Skip]]:
        block = [record for record in block if record[0] > header_line] if header_line else block
        skips = [
            Skip("", line, "not valid JSON" if value is BROKEN else "not a JSON object")
            for line, value, _ in block
            if type(value) not in kinds
        ]
        return [record for record in block if type(record[1]) in kinds] if skips else block, skips

    def batches(roles: Roles) -> Iterator[Batch]:
        late_split = _LateSplit(values)
        for good, skips in (sifted(block, (dict, list)) for block in start.blocks):
            lines, objects = [line for line, _, _ in good], [value for _, value, _ in good]
            cells = {column: _column(objects, columns[column]) for column in roles.columns()}
            if roles.split is None and (sides := late_split.of(objects)):
                cells[LATE_SPLIT] = sides
            yield batch_of(lines, cells, roles, skips)

    def as_records(block: list[Record], roles: Roles) -> Records:
        good, skips = sifted(block, (list,) if are_arrays else (dict,))
        lines, objects = [line for line, _, _ in good], [value for _, value, _ in good]
        content: Content = JsonObjects(objects, [written for _, _, written in good])
        if are_arrays:
            width = max([len(header or ()), *map(len, objects)])
            keys = [*column_keys(header, 0), *column_keys(None, width)[len(header or ()) :]]
            content = ColumnValues({k: _follow(objects, (at,)) for at, k in enumerate(keys)})
        cells = {column: _column(objects, columns[column]) for column in roles.columns()}
        return replace(records_of(lines, cells, content, roles), left_out=skips)

    def records(roles: Roles) -> Iterator[Records]:
        if not columns:
            return iter(())

        def slowly(block: bytes, first: int) -> Records:
            text = _decoded(block, first, source)
            return as_records(parsed_lines(next(filled_lines([text], first))), roles)

        field, *others = (step for c in roles.columns() for path in columns[c] for step in path)
        if by_line and not others and isinstance(field, str) and field.isidentifier():
            from ngram_engine.datasets.read.json.lines import line_records

            return line_records(source, field, _keys(values), slowly)
        return (as_records(block, roles) for block in start.blocks)

    return Table(start.format, header, rows, batches, start.is_all, records=records)


class _Start(NamedTuple):
    """The first records, and then all of them in blocks."""

    first: list[Record]
    blocks: Iterator[list[Record]]
    is_all: bool
    format: str = "JSON"


def _start_of_lines(source: OpenedInput) -> _Start:
    first = parsed_lines(next(filled_lines(source.blocks()))[:SAMPLE_ROWS])
    return _Start(first, map(parsed_lines, filled_lines(source.blocks())), source.is_short)


def _start_of_document(source: OpenedInput) -> _Start:
    stream = document_records(source)
    first, format = _take(stream, source, SAMPLE_ROWS), "JSON"
    if len({line for line, _, _ in first}) < len(first):  # a line would not tell them apart
        stream = ((n, value, "") for n, (_, value, _) in enumerate(chain(first, stream), 1))
        first = list(islice(stream, len(first)))
        format = "JSON, with records numbered in place of lines"
    more = list(islice(stream, 1))
    rest = iter(lambda: _take(stream, source, BATCH_ROWS), [])
    return _Start(first, chain([first + more], rest), not more, format)


def _as_texts(block: list[Record]) -> list[Record]:
    """Bare strings as records."""
    return [(n, {"text": v}, "") if isinstance(v, str) else (n, v, line) for n, v, line in block]


def _decoded(block: bytes, first: int, source: OpenedInput) -> str:
    try:
        return block.decode()
    except UnicodeDecodeError as error:
        remedy = Phrase("Give its {}, such as latin-1 or cp1252.", Setting("encoding"))
        line = first + block.count(b"\n", 0, error.start)
        raise source.error("this is not utf-8 text.", remedy, line) from None


def _columns(records: list[Any]) -> list[list[FieldPath]]:
    """The ways to each column. Keys that differ only in case or padding are one column."""
    spellings: dict[str, list[FieldPath]] = {}
    for path in islice(dict.fromkeys(chain.from_iterable(map(_paths, records))), _WIDEST):
        spellings.setdefault(key(_name(path)), []).append(path)
    return list(spellings.values())


class _LateSplit:
    """Watches for a key that the first records lack, and that says `train` or `test`."""

    def __init__(self, first: list[Any]) -> None:
        self._seen = _keys(first)
        self._found: list[FieldPath] = []

    def of(self, records: list[Any]) -> list[Any] | None:
        new = _keys(records) - self._seen
        self._seen |= new
        for name in sorted(new)[:_WIDEST] if not self._found else ():
            holder = next(r for r in records if isinstance(r, dict) and name in r)
            for path in _paths(holder[name], (name,)):
                if Profile(list(map(as_text, _follow(records, path)))).is_only_split:
                    self._found = [path]
        return _column(records, self._found) if self._found else None


def _keys(records: list[Any]) -> set[str]:
    return set().union(*(record for record in records if type(record) is dict))


def _take(records: Iterator[Record], source: OpenedInput, limit: int) -> list[Record]:
    """The next records, fewer if they are long."""
    taken: list[Record] = []
    stop = source.position.done + _BATCH_CHARACTERS
    while len(taken) < limit and (source.position.done <= stop or not taken):
        if not (some := list(islice(records, 16))):
            break
        taken += some
    return taken


def _paths(value: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    """The way to every plain value. A list of objects has the fields of its first."""
    if isinstance(value, dict) and len(path) < _DEEPEST:
        for name, inner in value.items():
            yield from _paths(inner, (*path, name))
    elif isinstance(value, list) and not path:
        for index, inner in enumerate(value):
            yield from _paths(inner, (index,))
    elif isinstance(value, list) and value and isinstance(value[0], dict) and len(path) < _DEEPEST:
        yield from _paths(value[0], (*path, None))
    else:
        yield path


def _name(path: FieldPath) -> str:
    return nfc(".".join(as_text(step).strip() for step in path if step is not None))


def _column(records: list[Any], spellings: list[FieldPath]) -> list[Any]:
    cells = _follow(records, spellings[0])
    if len(spellings) > 1:
        others = _column(records, spellings[1:])
        return [other if cell is None else cell for cell, other in zip(cells, others, strict=True)]
    return cells


def _follow(values: list[Any], path: FieldPath) -> list[Any]:
    """What each value holds at a path, or None."""
    for done, step in enumerate(path, 1):
        if step is None:
            return [_follow(v, path[done:]) if type(v) is list else None for v in values]
        if isinstance(step, str):
            values = [v.get(step) if type(v) is dict else None for v in values]
        else:
            values = [v[step] if type(v) is list and step < len(v) else None for v in values]
    return values
