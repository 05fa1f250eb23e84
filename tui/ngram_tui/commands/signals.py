"""Makes Ctrl+C, a polite kill or a closed terminal unwind a command, so half-written files go."""

import signal
import sys
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType
from typing import NoReturn

from ngram_engine.runtime import Step

INTERRUPTED = 130  # the exit status

# Code that an exception leaves broken: a thread that nobody stops, a module half set up, or a
# compiler object freed twice.
_FRAGILE_FUNCTIONS = ("ThreadPoolExecutor.submit", "ExtensionFileLoader.")
_FRAGILE_PACKAGE = "llvmlite.binding"
_received: list[int] = []


def on_ending(handle: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    """Handle each signal that asks the process to end, unless it is ignored, as under `nohup`."""
    for ending in signal.Signals:
        ends = ending.name in ("SIGINT", "SIGTERM", "SIGHUP")
        if ends and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, handle)


def run_interruptibly(command: Callable[[], int]) -> int:
    """The exit status of `command`, which a signal ends by `KeyboardInterrupt`."""
    on_ending(_handle)
    sys.unraisablehook = _recover
    try:
        return command()
    except (Exception, KeyboardInterrupt):
        if not _received:
            raise
        return INTERRUPTED  # whatever error a library has turned the interrupt into
    finally:
        on_ending(signal.SIG_DFL)  # nothing is left to clean up


def stop_if_signalled(_: Step) -> None:
    """A progress callback, for an interrupt that some library has swallowed."""
    if _received:
        _interrupt()


def _handle(ending: int, frame: FrameType | None) -> None:
    _received.append(ending)
    if ending != signal.SIGINT:
        signal.signal(ending, signal.SIG_IGN)  # a shell repeats the hang-up, during the clean-up
    if frame and (caller := _caller_of_fragile(frame)):
        _interrupt_on_resuming(caller)
    else:
        _interrupt()


def _recover(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops what is raised in a finaliser or a callback from C."""
    if isinstance(dropped.exc_value, KeyboardInterrupt):
        frame = sys._getframe(1)
        _interrupt_on_resuming(_caller_of_fragile(frame) or frame)
    else:
        sys.__unraisablehook__(dropped)


def _caller_of_fragile(innermost: FrameType) -> FrameType | None:
    callers = [frame.f_back for frame, _ in walk_stack(innermost) if _is_fragile(frame)]
    return callers[-1] if callers else None


def _is_fragile(frame: FrameType) -> bool:
    function, module = frame.f_code.co_qualname, str(frame.f_globals.get("__name__"))
    return module.startswith(_FRAGILE_PACKAGE) or function.startswith(_FRAGILE_FUNCTIONS)


def _interrupt_on_resuming(frame: FrameType) -> None:
    # As a debugger stops a program. Raising from a trace function also ends the tracing.
    frame.f_trace, frame.f_trace_opcodes = _interrupt, True
    sys.settrace(lambda *_: None)


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt
