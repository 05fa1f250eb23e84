"""Regenerate docs/benchmarks.md: every section, or those named on the command line.

The figures between `<!-- NAME -->` and `<!-- end -->` are what `bench_NAME.run()` returns.
"""

import re
import sys
from importlib import import_module

from tests.benchmarks.measure import SCRATCH
from tests.shared_data import ROOT

PAGE = ROOT / "docs" / "benchmarks.md"

SCRATCH.mkdir(parents=True, exist_ok=True)
for name in sys.argv[1:] or re.findall(r"<!-- (?!end)(\w+) -->", PAGE.read_text()):
    figures = import_module(f"tests.benchmarks.bench_{name}").run()
    print(figures, end="\n\n", flush=True)
    before, opening, rest = PAGE.read_text().partition(f"<!-- {name} -->\n")
    if opening:
        PAGE.write_text(f"{before}{opening}{figures}\n{rest[rest.index('<!-- end -->') :]}")
