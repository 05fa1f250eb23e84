"""The hardware and the versions that the other figures come from."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

import psutil

from ngram_engine.runtime.parallel import CORES

PACKAGES = ("numba", "numpy", "scikit-learn", "textual", "kenlm", "fasttext", "symspellpy")


def run():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {CORES} cores ({processor[1] if processor else platform.machine()}) and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, under {platform.system()}, with Python "
        f"{platform.python_version()}, {', '.join(f'{p} {version(p)}' for p in PACKAGES)}."
    )
