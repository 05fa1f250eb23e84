"""Where the public corpora are. They are not part of the project."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORPORA = Path(os.environ.get("NGRAM_CORPORA", ROOT.parent / "shared" / "corpora")).resolve()
