"""Commands whose standard streams are full, closed or redirected, as a shell leaves them."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")


@pytest.fixture
def shell(write, tmp_path):
    write("text", "one fish\n")

    def shell(line, **variables):
        command = f'"{sys.executable}" -m ngram_tui {line}'
        environment = os.environ | variables
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, capture_output=True, text=True, env=environment
        )
        return done.returncode, done.stderr

    return shell


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("line", ["--version", "tokenize text", "tokenize text -o out --json"])
def test_a_full_disk_is_an_error(shell, line, unbuffered):
    status, complaint = shell(f"{line} > /dev/full", PYTHONUNBUFFERED=unbuffered)
    assert status == 2
    assert complaint.startswith("ngram-tui: standard output: No space left")
    assert complaint.count("\n") == 1


@pytest.mark.parametrize(
    ("line", "stream"), [("tokenize - <&-", "input"), ("tokenize text >&-", "output")]
)
def test_a_closed_stream_is_an_error(shell, line, stream):
    status, complaint = shell(line)
    assert status == 2
    assert complaint.startswith(f"ngram-tui: standard {stream}: this is closed.")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_broken_standard_error_changes_no_status(shell, redirection):
    assert shell(f"tokenize text {redirection}")[0] == 0
    assert shell(f"tokenize missing {redirection}")[0] == 2


def test_standard_output_may_not_be_an_input(shell, tmp_path):
    status, complaint = shell("tokenize text >> text")
    assert (status, (tmp_path / "text").read_text()) == (2, "one fish\n")
    assert "also an input" in complaint
