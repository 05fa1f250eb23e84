import os
import signal
import subprocess
import sys
import time

import pytest


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_file_and_no_draft(name, write, tmp_path):
    output, ending = write("tokens.txt", "old"), signal.Signals[name]
    with subprocess.Popen(
        [sys.executable, "-m", "ngram_tui", "tokenize", "-", "-o", output],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(tmp_path.glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(ending)
        assert process.wait(60) == 130
    assert (os.listdir(tmp_path), output.read_text()) == (["tokens.txt"], "old")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_keeps_the_old_model(name, cli, write, tmp_path):
    model, ending = tmp_path / "old.ngram", signal.Signals[name]
    assert cli("train", write("corpus.txt", "red fish\n"), "-o", model).status == 0
    old, files = model.read_bytes(), set(tmp_path.iterdir())
    with subprocess.Popen(
        [sys.executable, "-m", "ngram_tui", "train", "-", "-o", model],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"more than a pipe holds\n" * 20_000)
        process.stdin.flush()
        process.send_signal(ending)
        process.stdin.close()
        assert (process.wait(60), process.stderr.read().strip()) == (130, b"")
    assert (model.read_bytes(), set(tmp_path.iterdir())) == (old, files)


IN_A_FINALISER = """
import signal, sys, time
from ngram_tui.commands.signals import interrupt_on_ending

ending = signal.Signals[sys.argv[1]]
signal.signal(ending, signal.SIG_DFL)
interrupt_on_ending()

class Litter:
    def __del__(self):
        signal.raise_signal(ending)

try:
    Litter()
    time.sleep(30)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_is_not_lost_where_python_drops_exceptions(name):
    command = [sys.executable, "-c", IN_A_FINALISER, name]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("interrupted\n", "")
