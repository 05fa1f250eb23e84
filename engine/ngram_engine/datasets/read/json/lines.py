"""JSON Lines as records, quickly: only the text is decoded, and each line stays as its bytes."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.records import JsonLines, Records
from ngram_engine.datasets.tables.table import as_text

_MOST_KEYS = 1000


def line_records(
    source: OpenedInput, text: str, keys: set[str], slowly: Callable[[bytes, int], Records]
) -> Iterator[Records]:
    """`text` is the text's key, and `keys` are all those of the first records.

    A block with a new key, or anything unusual, is read `slowly`, given its first line's number.
    """
    decoder, first = _decoder(text, keys), 1
    for block in source.byte_blocks():
        lines = block.split(b"\n")
        if not lines[-1]:
            lines.pop()
        try:
            texts = [(line.text or "").strip() for line in map(decoder.decode, lines)]
        except (ValueError, RecursionError):
            yield (records := slowly(block, first))
            if len(keys) < _MOST_KEYS and (new := records.content.columns().keys() - keys):
                decoder = _decoder(text, keys := keys | new)
        else:
            if b"\\" in block and any("\r" in own or "\0" in own for own in texts):
                texts = list(map(as_text, texts))
            yield Records(range(first, first + len(lines)), texts, JsonLines(lines, keys))
        first += len(lines)


def _decoder(text: str, keys: set[str]) -> Any:
    """For objects that have the text, and no other keys than these."""
    plain = (key for key in keys - {text} if key.isprintable() and not {'"', "\\"} & set(key))
    others = {f"other{number}": key for number, key in enumerate(plain)}
    fields: list[Any] = [("text", str | None), *((name, msgspec.Raw, None) for name in others)]
    rename = others | {"text": text}
    shape = msgspec.defstruct("Line", fields, rename=rename, forbid_unknown_fields=True, gc=False)
    return msgspec.json.Decoder(shape)
