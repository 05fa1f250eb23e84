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
