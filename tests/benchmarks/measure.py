"""Timing whole processes, and writing the results as Markdown."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

# Corpora, peers and outputs: large, and kept between runs.
SCRATCH = Path(os.environ.get("NGRAM_BENCH", user_cache_path("ngram-tui-bench")))
NGRAM_TUI = Path(sys.executable).with_name("ngram-tui")


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    out: str


def measure(*command, stdin=os.devnull, repeat=3, keep_output=True):
    """Run a command `repeat` times and give the run with the median time."""
    runs = sorted(_run(command, stdin, keep_output) for _ in range(repeat))
    return runs[(len(runs) - 1) // 2]


def _run(command, stdin, keep_output):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with (
        open(stdin, "rb") as source,
        tempfile.TemporaryFile() as errors,
        tempfile.NamedTemporaryFile("r") as peak,
    ):
        began = time.perf_counter()
        # GNU time, because a direct child would inherit this process's own peak.
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)],
            stdin=source,
            stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
            stderr=errors,
            env=environment,
        )
        seconds = time.perf_counter() - began
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
        # Status 1 is how `spell` says that it found something.
        if done.returncode > 1 or "Traceback" in complaint:
            raise RuntimeError(f"{command} failed:\n{complaint[-2000:]}")
        peak_bytes = int(peak.read().split()[-1]) * 1024
    return Run(seconds, peak_bytes, (done.stdout or b"").decode(errors="replace"))


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
