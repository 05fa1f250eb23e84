"""A program on a real pseudo-terminal, with its screen read back."""

import os
import sys
import time
from pathlib import Path

import pexpect
import pyte

NGRAM_TUI = Path(sys.executable).with_name("ngram-tui")
F2, F3, F4, F5 = "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~"
ESC, CTRL_Q, CTRL_R = "\x1b", "\x11", "\x12"


class Terminal:
    def __init__(self, *command, size=(80, 24), cwd=None, **variables):
        self.screen = pyte.Screen(*size)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        dropped = ("NO_COLOR", "COLORTERM", "COLUMNS", "LINES", "PYTHONDONTWRITEBYTECODE")
        environment = {k: v for k, v in os.environ.items() if k not in dropped}
        environment |= {"TERM": "xterm-256color", "PYTHONUTF8": "1", **variables}
        program, *arguments = map(str, command)
        self.child = pexpect.spawn(
            program, arguments, cwd=cwd, env=environment, dimensions=size[::-1]
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    def send(self, keys):
        self.child.send(keys)

    def _read(self, patience=0.05):
        try:
            data = self.child.read_nonblocking(1 << 16, patience)
        except pexpect.TIMEOUT:
            return
        self.output += data
        # pyte takes the kitty keyboard protocol's requests for text.
        self._stream.feed(data.replace(b"\x1b[>", b"\x1b[?").replace(b"\x1b[<", b"\x1b[?"))

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def watch(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def wait_for(self, *texts, seconds=120):
        """The seconds until one of `texts` is on the screen."""
        began = time.perf_counter()
        while not any(map(self.text.__contains__, texts)):
            assert time.perf_counter() - began < seconds, self.text
            self._read()
        return time.perf_counter() - began

    def wait_for_exit(self):
        """The seconds until the program lets go of the terminal."""
        began = time.perf_counter()
        try:
            while True:
                assert time.perf_counter() - began < 60, self.text
                self._read()
        except pexpect.EOF:
            seconds = time.perf_counter() - began
        self.child.wait()
        return seconds
