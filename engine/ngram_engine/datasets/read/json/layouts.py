"""The records in one JSON object, which pandas and others lay out in several ways."""

from typing import Any

from ngram_engine.datasets.infer.headings import is_heading, meaning
from ngram_engine.datasets.infer.profiles import SIDES


def unpacked(fields: dict[str, Any]) -> list[Any]:
    """An object's records. One that has no known layout is itself a record."""
    values = list(fields.values())
    if isinstance(fields.get("columns"), list) and isinstance(fields.get("data"), list):
        names = fields["columns"]
        return [_named(names, row) for row in fields["data"]]
    if tables := {name: rows for name, value in fields.items() if (rows := _rows(name, value))}:
        return [on_side(row, name) for name, rows in tables.items() for row in rows]
    if _is_by_label(fields):
        return [{"label": label, "text": text} for label, own in fields.items() for text in own]
    if len(values) > 1 and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if _is_by_column(fields):
            return [_row_at(key, fields) for key in values[0]]
        return values if len(values) > 1 else [fields]
    return [fields]


def on_side(record: Any, name: str) -> Any:
    """A record that was listed under `train` or `test`, with that as one more field."""
    if name.lower() in SIDES and isinstance(record, dict):
        record.setdefault("split", name)
    elif name.lower() in SIDES and isinstance(record, list):
        record.append(name)
    return record


def _row_at(key: str, columns: dict[str, Any]) -> dict[str, Any]:
    """An index of names, unlike one of row numbers, is a column too."""
    row = {name: cells.get(key) for name, cells in columns.items()}
    return row if key.isdigit() else {"index": key} | row


def _named(names: list[Any], row: Any) -> Any:
    if not isinstance(row, list):
        return row
    return {
        name if isinstance(name, str) else str(at): cell
        for at, (name, cell) in enumerate(zip(names, row, strict=False))
    }


def _rows(name: str, value: Any) -> list[Any]:
    """The records under a name such as `train` or `data`, if it holds a table."""
    if name.lower() not in (*SIDES, "data", "rows"):
        return []
    if isinstance(value, dict) and not value.keys() & SIDES.keys() and name.lower() in SIDES:
        return unpacked(value)
    return value if isinstance(value, list) and all(type(row) is list for row in value) else []


def _is_by_label(fields: dict[str, Any]) -> bool:
    """Whether each key is a label with its texts. A column of labels would not be running text."""

    def is_running_text(cells: Any) -> bool:
        if not isinstance(cells, list):
            return False
        sentences = {cell for cell in cells if isinstance(cell, str) and " " in cell}
        return 2 * len(sentences) > len(cells)

    names_a_text_column = any(meaning(name).role == "text" for name in fields)
    return (
        len(fields) > 1 and not names_a_text_column and all(map(is_running_text, fields.values()))
    )


def _is_by_column(fields: dict[str, Any]) -> bool:
    """Whether the outer keys of an object of objects are the headings, and the inner the index."""
    outer, inner = list(fields), list(next(iter(fields.values())))
    if all(map(str.isdigit, inner)):
        return True
    outer_headings, inner_headings = _share_of_headings(outer), _share_of_headings(inner)
    if outer_headings != inner_headings:
        return outer_headings > inner_headings
    return len(inner) > len(outer) > 1  # a table has more rows than columns


def _share_of_headings(keys: list[str]) -> float:
    """`doc1` and `review_7` are names of rows."""
    first = keys[:100]
    return sum(is_heading(key) and not key[-1].isdigit() for key in first) / len(first)
