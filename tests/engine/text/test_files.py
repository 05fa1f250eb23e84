import bz2
import gzip
import lzma
import os

import pytest

from ngram_engine import NgramError, write_token_stream
from ngram_engine.text.corpus import encode_corpus
from ngram_engine.text.files import list_files, read_text
from ngram_engine.text.passages import read_passages
from ngram_engine.text.tokenizer import Tokenizer

TEXT = "the café is open\nit closes at <s> ten\n"


def tokens(source, name="whitespace", **options):
    corpus = encode_corpus(read_passages(source, **options), Tokenizer(name))
    return [corpus.vocabulary.word(word) for word in corpus.ids]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom", "\ufeff" + TEXT),
        ("crlf", TEXT.replace("\n", "\r\n")),
        ("cr", TEXT.replace("\n", "\r")),
        ("unended", TEXT.rstrip()),
        ("blanks", "\n" + TEXT.replace("\n", " \n\t\n")),
        ("a.gz", gzip.compress(TEXT.encode())),
        ("a.BZ2", bz2.compress(TEXT.encode())),
        ("a.xz", lzma.compress(TEXT.encode())),
    ],
)
def test_as_people_save_it(write, tiny_parts, name, content):
    assert tokens(write(name, content)) == tokens(write("clean", TEXT))


@pytest.mark.parametrize("name", ["prose", "whitespace"])
def test_a_token_stream_is_its_text(write, tmp_path, tiny_parts, name):
    text = write("text", TEXT * 3)
    expected = tokens(text, name)
    totals = write_token_stream(text, tmp_path / "stream.gz", tokenizer=name)
    assert totals == (len(expected) - 12, 6)
    assert tokens([tmp_path / "stream.gz", text], name) == expected * 2


def test_folders_are_sorted_and_tidy(write, tmp_path):
    for name in ("b", "a/z", ".DS_Store", "a/Thumbs.db", ".git/config"):
        write(name, name)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert list_files(tmp_path) == [str(tmp_path / "a/z"), str(tmp_path / "b")]
    assert tokens(tmp_path) == ["<s>", "a/z", "</s>", "<s>", "b", "</s>"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("latin", b"fine\n" * 9 + b"caf\xe9\n", "latin, line 10: .*`encoding`"),
        ("binary", b"a\n\x00\x01", "binary, line 2: .*not text"),
        ("cut.gz", gzip.compress(TEXT.encode())[:-9], "damaged"),
        ("fake.xz", b"plain text, not packed", "damaged"),
        ("fake.gz", b"plain text, not packed", "gzip"),
        ("wide", "text".encode("utf-16"), "encoding='utf-16'"),
        ("paper.txt", b"%PDF-1.7\nplain enough", "a PDF document, not text"),
        ("packed.txt", gzip.compress(b"text"), "gzip data.*End its name"),
        ("fake.zst", b"plain text, not packed", "damaged"),
        ("long", b"x" * 200, "limit of 99"),
    ],
)
def test_bad_files_are_named(write, tiny_parts, monkeypatch, name, content, cause):
    monkeypatch.setattr("ngram_engine.text.files.MAX_LINE", 99)
    with pytest.raises(NgramError, match=cause):
        read_text(write(name, content))


def test_other_encodings(write):
    for encoding in ("latin-1", "utf-16"):
        assert read_text(write("text", TEXT.encode(encoding)), encoding) == TEXT
    with pytest.raises(NgramError, match="unknown encoding"):
        read_text(write("text", TEXT), "base64")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_in_a_folder_is_passed_over(write, tmp_path):
    text = write("text", TEXT)
    os.mkfifo(tmp_path / "pipe")
    assert list_files(tmp_path) == [str(text)]
