"""Records as JSON. One that had a line of its own is copied as far as its last brace."""

from collections.abc import Collection, Iterable, Iterator
from itertools import repeat
from typing import Any, BinaryIO

import msgspec

from ngram_engine.datasets.tables.records import Content, JsonLines, JsonObjects, field_name
from ngram_engine.datasets.write.records.judged import Judged, RecordTarget, as_json, free_names
from ngram_engine.datasets.write.records.lines import write_to


def write_json_lines(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    for block in _blocks(batches, target):
        _write(file, block)


def write_json_array(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    file.write(b"[")
    for number, block in enumerate(_blocks(batches, target)):
        _write(file, (b",\n" if number else b"\n") + block[:-1].replace(b"\n", b",\n"))
    file.write(b"\n]\n")


def _write(file: BinaryIO, block: bytes) -> None:
    if file.isatty():
        write_to(file, block.decode(errors="replace"))
    else:
        file.write(block)


def _blocks(batches: Iterable[Judged], target: RecordTarget) -> Iterator[bytes]:
    names: dict[str, str] | None = None
    for records, results in batches:
        if not records.texts:
            continue
        content, columns = records.content, list(map(_encoded, results.values()))
        names = free_names(target, _keys(content)) if names is None else names
        if isinstance(content, JsonLines) and content.keys.isdisjoint(names.values()):
            starts = [line.rstrip()[:-1] for line in content.lines]
            yield b"".join(map(_template(names).__mod__, zip(starts, *columns, strict=True)))
        else:
            yield b"".join(_one_by_one(_as_objects(content), columns, names, target))


def _as_objects(content: Content) -> JsonObjects:
    if isinstance(content, JsonLines):
        return content.parsed()
    if isinstance(content, JsonObjects):
        return content
    columns = content.columns()
    names = list(map(field_name, columns))
    objects = [dict(zip(names, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return JsonObjects(objects, [""] * len(objects))


def _keys(content: Content) -> Collection[str]:
    return content.keys if isinstance(content, JsonLines) else content.columns().keys()


def _one_by_one(
    content: JsonObjects, columns: list[list[bytes]], names: dict[str, str], target: RecordTarget
) -> Iterator[bytes]:
    usual, headings = _template(names), set(names.values())
    rows = zip(*columns, strict=True) if columns else repeat(())
    for own, source, values in zip(content.objects, content.sources, rows, strict=False):
        start = source.strip().rstrip(",").encode() or _json(own)
        template = usual if headings.isdisjoint(own) else _template(_beside(own, names, target))
        yield (template if own else template.replace(b", ", b"", 1)) % (start[:-1], *values)


def _beside(own: dict[str, Any], names: dict[str, str], target: RecordTarget) -> dict[str, str]:
    """For a record that has a result's name, though the first ones, long written, did not."""
    other = free_names(target._replace(note=lambda note: None), [*own, *names.values()])
    taken = {name: other[name] for name in names if names[name] in own}
    for name, heading in taken.items():
        target.note(f"Where a record has its own '{names[name]}', the result is in '{heading}'.")
    return names | taken


def _template(names: dict[str, str]) -> bytes:
    """For the start of a record and its results."""
    fields = (b", " + _json(name).replace(b"%", b"%%") + b": %b" for name in names.values())
    return b"%b" + b"".join(fields) + b"}\n"


def _encoded(column: list[Any]) -> list[bytes]:
    """Each value's JSON. Numbers are encoded all at once, and each distinct text only once."""
    if str not in set(map(type, column)):
        return msgspec.json.encode(column)[1:-1].split(b",")
    written = {value: _json(value) for value in set(column)}
    return list(map(written.__getitem__, column))


def _json(value: Any) -> bytes:
    return as_json(value).encode(errors="backslashreplace")  # half an emoji stays an escape
