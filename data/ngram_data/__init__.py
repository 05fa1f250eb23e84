"""Bundled data: model-written samples for each tab, and the English confusion sets."""

from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLES = FOLDER / "samples"
