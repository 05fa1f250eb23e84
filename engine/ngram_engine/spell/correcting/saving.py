"""Writing a corrected document over its file, in the bytes that the file used."""

import codecs
from collections.abc import Iterable
from itertools import chain

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import output_file
from ngram_engine.text.files import StrPath, open_bytes

# Reading drops these codecs' byte order mark, and with it which order the file had.
_MARKED = {
    "utf-8": ["utf-8"],
    "utf-8-sig": ["utf-8"],
    "utf-16": ["utf-16-le", "utf-16-be"],
    "utf-32": ["utf-32-le", "utf-32-be"],
}


def changed_on_disk(path: StrPath) -> NgramError:
    cause = "this file has changed since it was checked, so it was left alone."
    return NgramError(cause, "Check it again.", path=path)


def exact_encoding(path: StrPath, encoding: str) -> tuple[str, str]:
    """The codec that gives the file's bytes back, and its byte order mark, if it has one."""
    orders = _MARKED.get(codecs.lookup(encoding).name, [])
    with open_bytes(path) as file:
        start = file.read(4)
    for codec in orders:
        if start.startswith("\ufeff".encode(codec)):
            return codec, "\ufeff"
    return (orders or [encoding])[0], ""


def write_document(path: StrPath, chunks: Iterable[str], codec: str, mark: str = "") -> None:
    encoder = codecs.getincrementalencoder(codec)()
    with output_file(path, editing=True) as file:
        try:
            file.writelines(map(encoder.encode, chain([mark], chunks)))
            file.write(encoder.encode("", final=True))
        except UnicodeEncodeError as error:
            cause = f"{codec} cannot hold {error.object[error.start]!r}."
            raise NgramError(cause, "Save the file as UTF-8.", path=path) from None
