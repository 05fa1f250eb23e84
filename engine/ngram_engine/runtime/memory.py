"""Sizes as people write them, and how much memory this process may take."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ngram_engine.runtime.errors import NgramError

_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}
_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def parse_size(size: int | str, setting: str, whole: int | None = None) -> int:
    """Bytes in a size such as `400M` or `1.5GB`, or in a share of `whole` such as `25%`."""
    match = re.fullmatch(r"(\d+\.?\d*)\s*(%|[KMGT]?)I?B?", str(size).strip().upper())
    units = _UNITS | {"%": whole / 100} if whole else _UNITS
    if not match or match[2] not in units or not float(match[1]):
        examples = "400M, 2G or 25%" if whole else "500K, 5M or 1G"
        raise NgramError(f"{size!r} is not a size.", f"Write {examples}.", setting=setting)
    return int(float(match[1]) * units[match[2]])


def available_memory() -> int:
    """What this process may still take, within the limits of a container or a batch job too."""
    import psutil

    available: int = psutil.virtual_memory().available
    for file in _limit_files():
        with suppress(OSError, ValueError):  # no such file, or `max`
            available = min(available, int(file.read_text()))
    return available


def _limit_files() -> Iterator[Path]:
    """Where Linux keeps the limit of this process's control group, and of each one above it."""
    with suppress(OSError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers:
                root, name = _CGROUPS, "memory.max"
            elif "memory" in controllers.split(","):  # version 1
                root, name = _CGROUPS / "memory", "memory.limit_in_bytes"
            else:
                continue
            below = Path(group.lstrip("/"))
            yield from (root / folder / name for folder in [below, *below.parents])
