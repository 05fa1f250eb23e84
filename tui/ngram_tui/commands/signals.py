"""Makes a polite kill or a closed terminal unwind like Ctrl+C, so half-written files go."""

import os
import signal
import sys
import threading
from collections.abc import Callable

INTERRUPTED = 130  # the exit status


def on_ending(handle: Callable[[int, object], object]) -> None:
    """Handle each signal that asks the process to end, unless it is ignored, as under `nohup`."""
    for ending in signal.Signals:
        ends = ending.name in ("SIGINT", "SIGTERM", "SIGHUP")
        if ends and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, handle)


def interrupt_on_ending() -> None:
    on_ending(_interrupt)
    if os.name == "posix":
        sys.unraisablehook = _interrupt_again


def _interrupt(ending: int, _: object) -> None:
    if ending != signal.SIGINT:
        signal.signal(ending, signal.SIG_IGN)  # a shell repeats the hang-up, during the clean-up
    raise KeyboardInterrupt(ending)


def _interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops what is raised in a finaliser or a callback from C, and Numba runs many."""
    if not isinstance(dropped.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(dropped)
        return
    (ending,) = dropped.exc_value.args
    signal.signal(ending, _interrupt)
    later = threading.Timer(0.05, os.kill, (os.getpid(), ending))  # once this hook has returned
    later.daemon = True
    later.start()
