"""What the writers of records take, and what they share."""

import json
import math
import pickle
from base64 import b64encode
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from ngram_engine.datasets.tables.records import Records, heading_of


class Judged(NamedTuple):
    """Rows, and a job's results for them by column. None is a missing result."""

    records: Records
    results: dict[str, list[Any]]


class RecordTarget(NamedTuple):
    """What a writer needs to know besides the rows."""

    path: str
    result_types: dict[str, type]
    scratch: Path | None  # a folder for temporary files
    note: Callable[[str], None]


def free_names(target: RecordTarget, taken: Collection[str]) -> dict[str, str]:
    """Each result's heading: its name or, if the table has that already, `NAME_new`."""
    used = {heading_of(key).strip().casefold() for key in taken}
    names = {}
    for name in target.result_types:
        names[name], tries = name, 0
        while names[name].casefold() in used or (tries and names[name] in target.result_types):
            tries += 1
            names[name] = f"{name}_new{tries if tries > 1 else ''}"
        if tries:
            target.note(f"The table has its own '{name}', so the result is in '{names[name]}'.")
    return names


Part = tuple[dict[str, Any], dict[str, list[Any]]]  # some rows' own columns, and their results


@contextmanager
def waiting(
    parts: Iterable[Part], target: RecordTarget
) -> Iterator[tuple[list[str], Iterator[Part]]]:
    """All the own columns, and the parts again from a temporary file.

    A header comes first, but the last record or file may bring a column that no other has.
    """
    with TemporaryFile(dir=target.scratch) as file:
        keys: dict[str, None] = {}
        total = 0
        for part in parts:
            keys |= dict.fromkeys(part[0])
            pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
            pickler.fast = True  # or it remembers every cell, in case one comes again
            pickler.dump(part)
            total += 1
        file.seek(0)
        yield list(keys), (pickle.load(file) for _ in range(total))


def as_json(value: Any) -> str:
    """JSON has no NaN or infinity, so they become null."""
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_finite(value))


def as_cell(value: Any) -> str:
    """A value for a format that has only text. A nested one is JSON."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool | dict | list | tuple):
        return as_json(value)
    return _unusual(value)


def _unusual(value: Any) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return b64encode(value).decode()
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_unusual)
