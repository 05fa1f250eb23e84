import os
import signal
import sys
from contextlib import contextmanager

import psutil
import pytest
from textual import events

from tests.app_driver import using
from tests.terminal import CTRL_R, F4, Terminal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

# Set here, because a process inherits the signals that its parent ignores.
START = """
import signal
from ngram_tui.commands.main import main
for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(ending, signal.SIG_DFL)
{}
main()
"""
HANG_UP_IGNORED = "signal.signal(signal.SIGHUP, signal.SIG_IGN)"
STUCK_SHUTDOWN = """
import time
from textual.drivers.linux_driver import LinuxDriver
LinuxDriver.close = lambda _: time.sleep(600)
"""


@contextmanager
def app_with_a_scratch_folder(folder, set_up=""):
    with Terminal(sys.executable, "-c", START.format(set_up), TMPDIR=str(folder)) as terminal:
        terminal.wait_for("trains on the corpus")
        terminal.send(F4 + CTRL_R)
        terminal.wait_for("rows written")
        assert os.listdir(folder)
        yield terminal


@pytest.mark.parametrize(
    "set_up", ["", HANG_UP_IGNORED, STUCK_SHUTDOWN], ids=["plain", "nohup", "stuck"]
)
def test_the_app_ends_when_its_terminal_closes(set_up, tmp_path):
    with app_with_a_scratch_folder(tmp_path, set_up) as terminal:
        terminal.child.ptyproc.fileobj.close()
        assert psutil.Process(terminal.child.pid).wait(60) == 130
        terminal.child.ptyproc.terminated = True  # it has been waited for
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_app_and_gives_the_screen_back(name, tmp_path):
    with app_with_a_scratch_folder(tmp_path) as terminal:
        terminal.child.kill(signal.Signals[name])
        terminal.wait_for_exit()
        assert terminal.child.exitstatus == 130
        assert b"\x1b[?1049l" in terminal.output
        assert b"Traceback" not in terminal.output
    assert not os.listdir(tmp_path)


async def test_a_key_on_its_way_when_the_app_leaves_does_nothing():
    async with using() as user:
        user.app.call_later(user.app.leave, 130)
        user.app.post_message(events.Key("f4", None))
        await user.until(lambda: user.app.return_code is not None)
    assert (user.app.return_code, list(user.app.main.tabs)) == (130, ["Train"])
