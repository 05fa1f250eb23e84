import errno
import os

import pytest

from ngram_engine import NgramError
from ngram_engine.runtime.atomic import atomic_file, check_output, write_text


def test_a_full_disk_keeps_the_old_file(write, tmp_path):
    path = write("file", "old")
    with pytest.raises(NgramError, match="file: No space"), atomic_file(path) as file:
        file.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_two_writers_never_mix(tmp_path):
    path = tmp_path / "new" / "file"
    with atomic_file(path) as slow:
        slow.write(b"slow ")
        write_text(path, "quick")
        assert path.read_text() == "quick"
        slow.write(b"writer")
    assert path.read_text() == "slow writer"


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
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
