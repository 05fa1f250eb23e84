import os
import signal
import subprocess
import sys
import time

import pytest

OLD = "<s>\nold\n</s>\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_file_and_no_draft(name, write, tmp_path):
    output, ending = write("tokens.txt", OLD), signal.Signals[name]
    with subprocess.Popen(
        [sys.executable, "-m", "ngram_tui", "tokenize", "-", "-o", output],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(tmp_path.glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(ending)
        assert process.wait(60) == 130
    assert (os.listdir(tmp_path), output.read_text()) == (["tokens.txt"], OLD)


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


SIGNALLED = """
import signal, threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ngram_tui.commands.signals import run_interruptibly

signal.signal(signal.SIGTERM, signal.SIG_DFL)
kill = partial(signal.raise_signal, signal.SIGTERM)
def command():
{}
    return 0
raise SystemExit(run_interruptibly(command))
"""
MOMENTS = {
    "in a finaliser": """
    class Litter:
        def __del__(self):
            kill()
    Litter()
    """,
    "while a pool starts a thread": """
    start = threading.Thread.start
    threading.Thread.start = lambda thread: (start(thread), kill())
    global pool  # it lasts as long as the process, like the engine's
    pool = ThreadPoolExecutor(1)
    pool.submit(int)
    """,
    "where a library swallows it": """
    from contextlib import suppress
    from ngram_engine import Step
    from ngram_tui.commands.output import progress_line
    with progress_line() as progress:
        with suppress(BaseException):
            kill()
        progress(Step("Counting"))
    """,
    "while a class is made": """
    class Field:
        def __set_name__(self, owner, name):
            kill()
    class Record:
        field = Field()
    """,
    "while a compiled module loads": """
    import _imp
    load = _imp.exec_dynamic
    def disguising(module):
        _imp.exec_dynamic = load
        try:
            kill()
        except KeyboardInterrupt:
            raise ImportError("failed to import") from None
        return load(module)
    _imp.exec_dynamic = disguising
    try:
        import numpy
    except ImportError:
        pass
    """,
    "while the compiler frees an object": """
    import atexit
    from llvmlite import binding
    module = binding.parse_assembly("")
    forget = module.detach
    module.detach = lambda: (kill(), forget())
    atexit.register(lambda: module.closed or print("still open"))
    module.close()
    """,
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_signal_at_an_awkward_moment_interrupts_cleanly(moment):
    command = [sys.executable, "-c", SIGNALLED.format(MOMENTS[moment])]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_an_error_without_a_signal_is_not_hidden():
    command = [sys.executable, "-c", SIGNALLED.format("    1 / 0")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "ZeroDivisionError" in done.stderr
