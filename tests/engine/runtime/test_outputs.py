import errno
import os

import pytest

from ngram_engine import NgramError
from ngram_engine.runtime import replacing
from ngram_engine.runtime.outputs import check_output, output_file, write_text
from ngram_engine.text.files import read_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


def test_a_full_disk_keeps_the_old_file(write, tmp_path):
    path = write("file", "old")
    with pytest.raises(NgramError, match="file: No space"), output_file(path) as file:
        file.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_two_writers_never_mix(tmp_path):
    path = tmp_path / "new" / "file"
    with output_file(path) as slow:
        slow.write(b"slow ")
        write_text(path, "quick")
        assert path.read_text() == "quick"
        slow.write(b"writer")
    assert path.read_text() == "slow writer"


@posix
def test_links_and_permissions_survive(write, tmp_path):
    path, link = write("file", "old"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    write_text(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_hopeless_outputs_are_refused_early(write, tmp_path):
    path = write("file", "text")
    for output, cause in ((path, "also an input"), (tmp_path, "a folder"), (path / "x", "a file")):
        with pytest.raises(NgramError, match=cause):
            check_output(output, [path])


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".ZST"])
def test_an_output_is_compressed_as_its_name_says(tmp_path, ending):
    write_text(path := tmp_path / f"text{ending}", "café " * 500)
    assert path.stat().st_size < 200
    assert read_text(path) == "café " * 500


def edit(path, content):
    with output_file(path, editing=True) as file:
        file.write(content)


@posix
@pytest.mark.parametrize("content", [b"new", b"new, and much longer"])
def test_an_edit_reaches_every_hard_link(write, tmp_path, content):
    path, other = write("file", "the old"), tmp_path / "other"
    os.link(path, other)
    edit(path, content)
    assert (other.read_bytes(), path.stat().st_nlink) == (content, 2)
    assert set(tmp_path.iterdir()) == {path, other}


@posix
def test_a_full_disk_leaves_a_linked_file_as_it_was(write, tmp_path, monkeypatch):
    def fill_up(source, file):
        file.write(source.read(2))
        raise OSError(errno.ENOSPC, "No space left on device")

    os.link(path := write("file", "old"), tmp_path / "other")
    monkeypatch.setattr(replacing, "_copy", fill_up)
    with pytest.raises(NgramError, match="No space"):
        edit(path, b"new and longer")
    assert path.read_text() == "old"


@pytest.mark.skipif(not hasattr(os, "setxattr") or os.geteuid(), reason="needs root on Linux")
def test_an_edit_keeps_the_owner_and_attributes(write):
    path = write("file", "old")
    os.chown(path, 1234, 5678)
    path.chmod(0o640)
    try:
        os.setxattr(path, "user.tag", b"draft")
    except OSError:
        pytest.skip("this disk has no extended attributes")
    edit(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 5678, 0o640)
    assert (os.getxattr(path, "user.tag"), path.read_text()) == (b"draft", "new")


@posix
def test_a_descriptor_is_appended_to(write):
    log = write("log", "first\n")
    with log.open("a") as file:
        write_text(f"/dev/fd/{file.fileno()}", "second\n")
    assert log.read_text() == "first\nsecond\n"


@posix
def test_a_loop_of_links_is_an_error(tmp_path):
    (loop := tmp_path / "loop").symlink_to(loop)
    for attempt in (check_output, lambda path: write_text(path, "text")):
        for path in (loop, loop / "inside"):
            with pytest.raises(NgramError, match="circle"):
                attempt(path)


def test_an_output_stays_out_of_a_folder_that_is_read(write, tmp_path):
    folder = write("texts/a.txt", "text").parent
    with pytest.raises(NgramError, match="read as an input next time"):
        check_output(folder / "new" / "tokens.txt", [folder])
    assert check_output(tmp_path / "texts-2" / "tokens.txt", [folder]) == tmp_path


@pytest.mark.parametrize(
    ("writes", "own"),
    [("model", b"\x89NGRAMLM"), ("classifier", b"\x89NGRAMCL"), ("tokens", b"<s>\na\n</s>\n")],
)
def test_only_its_own_kind_is_replaced_unasked(write, writes, own):
    check_output(write("out", own), writes=writes)
    check_output(write("out", ""), writes=writes)
    check_output(text := write("out", "my novel"), writes=writes, force=True)
    with pytest.raises(NgramError, match=r"a text file.*force=True"):
        check_output(text, writes=writes)


@pytest.mark.parametrize(
    ("name", "writes"),
    [
        ("m.klm", "arpa"),
        ("m.bin", "arpa"),
        ("m.ngram.gz", "arpa"),
        ("m.lm.bin", "model"),
        ("c.ngram", "classifier"),
        ("c.pkl", "classifier"),
        ("report.xlsx", "csv"),
        ("tokens.zip", "tokens"),
    ],
)
def test_a_name_may_not_promise_another_format(tmp_path, name, writes):
    with pytest.raises(NgramError, match="this name promises"):
        check_output(tmp_path / name, writes=writes)
