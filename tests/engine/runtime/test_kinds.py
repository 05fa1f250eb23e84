import gzip
import io
import zipfile

import pytest

from ngram_engine.runtime.kinds import Kind, type_of

ARPA = "\\data\\\nngram 1=3\n\n\\1-grams:\n-1\ta\n"


def zipped(*members, content="x"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for member in members:
            archive.writestr(member, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "kind", "format"),
    [
        ("notes", "Some words.", Kind.TEXT, "text"),
        ("notes.ngram", "Some words.", Kind.TEXT, "text"),
        ("notes.txt", "The format begins so:\n" + ARPA, Kind.TEXT, "text"),
        ("notes.txt", "", Kind.EMPTY, "empty"),
        ("notes.MD.gz", gzip.compress(b"# Title"), Kind.MARKUP, "markdown"),
        ("page", "<!DOCTYPE html><p>Hello", Kind.MARKUP, "html"),
        ("tool.py", "x = 1", Kind.SOURCE, "python"),
        ("plot.R", "x <- 1", Kind.SOURCE, "splus"),
        ("tool", "#!/usr/bin/env python3\n", Kind.SOURCE, "python"),
        ("CMakeLists.txt", "project(x)", Kind.SOURCE, "cmake"),
        ("tokens.txt", "<s>\r\na\r\n</s>\r\n", Kind.TOKEN_STREAM, "tokens"),
        ("model.txt", "\ufeff# a comment\n" + ARPA, Kind.ARPA, "arpa"),
        ("model", "Made by a tool.\n" + ARPA, Kind.ARPA, "arpa"),
        ("model.txt", b"\x89NGRAMLM\x01", Kind.MODEL, "model"),
        ("saved", b"\x89NGRAMCL\x01", Kind.CLASSIFIER, "classifier"),
        ("shard", '{"text": "a"}\n', Kind.TABLE, "json"),
        ("old.xls", "label\ttext\n", Kind.TABLE, "delimited"),
        ("new.xls", zipped("docProps/a", "xl/workbook.xml"), Kind.TABLE, "xlsx"),
        ("sheet", zipped("mimetype", content="opendocument.spreadsheet"), Kind.TABLE, "ods"),
        ("letter", zipped("word/document.xml"), Kind.FOREIGN, "word"),
        ("letter.doc", b"\xd0\xcf\x11\xe0", Kind.FOREIGN, "word"),
        ("texts", zipped("a.txt"), Kind.FOREIGN, "zip"),
        ("model.bin", b"mmap lm http://", Kind.FOREIGN, "kenlm"),
        ("model.bin", b"Trie Language Model\x03", Kind.FOREIGN, "sphinx"),
    ],
    ids=lambda value: value[:14] if isinstance(value, str) else "",
)
def test_a_file_is_known_by_its_start_and_its_name(write, name, content, kind, format):
    assert type_of(write(name, content))[:2] == (kind, format)
