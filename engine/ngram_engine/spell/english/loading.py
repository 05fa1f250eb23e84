"""The general English model, its word classes and the lexicon: built once, then mapped."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ngram_engine.models import load_model, save_model
from ngram_engine.runtime.array_file import Arrays, Format, read_arrays, write_arrays
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.english import word_lists
from ngram_engine.spell.english.cache import cached, package_file
from ngram_engine.spell.english.sphinx import read_sphinx
from ngram_engine.spell.lexicon.known_words import Lexicon, lexicon_arrays
from ngram_engine.spell.scoring.windows import Speller
from ngram_engine.spell.scoring.word_classes import ClassModel, Company, induce_classes
from ngram_engine.text.files import open_bytes

_FORMAT = Format("cache", b"\x89NGRAMEN", 1)
_SPELL = Path(__file__).parents[1]


class English(NamedTuple):
    speller: Speller
    classes: ClassModel
    company: Company
    lexicon: Lexicon


_loaded: list[English] = []
_loading = threading.Lock()


def load_english(progress: Progress) -> English:
    """Shared by every checker of the process."""
    while not _loading.acquire(timeout=0.1):
        progress(Step("Loading English"))
    try:
        if not _loaded:
            _loaded.append(_load(progress))
        return _loaded[0]
    finally:
        _loading.release()


def _load(progress: Progress) -> English:
    def once(step: Step) -> None:
        progress(step._replace(stage=f"Preparing English, only once: {step.stage.lower()}"))

    binary = package_file("pocketsphinx", "model", "en-us", "en-us.lm.bin")
    origin = [binary, _SPELL / "english" / "sphinx.py"]
    model = cached("model", origin, lambda: read_sphinx(binary, once), save_model, load_model)
    grouping = [*origin, _SPELL / "scoring" / "word_classes.py"]
    classes = _cached_arrays(
        "classes",
        grouping,
        lambda: ClassModel.of(model, induce_classes(model, once), once)._asdict(),
    )
    company = _cached_arrays(
        "company", grouping, lambda: Company.of(model, classes["classes"], once)._asdict()
    )
    code = sorted([*_SPELL.glob("english/*.py"), *_SPELL.glob("lexicon/*.py")])
    lexicon = _cached_arrays(
        "lexicon",
        [*origin, *word_lists.sources(), *code],
        lambda: lexicon_arrays(word_lists.english_entries(model, once), once),
    )
    speller = Speller(model, whole_contractions=True)
    return English(speller, ClassModel(**classes), Company(**company), Lexicon(lexicon))


def _cached_arrays(name: str, sources: list[Path], build: Callable[[], Arrays]) -> Arrays:
    def read(path: Path) -> Arrays:
        with open_bytes(path) as file, read_arrays(file, path, _FORMAT) as contents:
            return contents.arrays

    return cached(
        name, sources, build, lambda arrays, path: write_arrays(path, _FORMAT, {}, arrays), read
    )
