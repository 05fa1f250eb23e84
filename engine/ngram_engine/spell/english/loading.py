"""The general English model, its word classes and the lexicon: built once, then mapped."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_engine.models import load_model, save_model
from ngram_engine.runtime.array_file import Arrays, Format, read_arrays, write_arrays
from ngram_engine.runtime.arrays import U8, U32
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.english import word_lists
from ngram_engine.spell.english.cache import cached, package_file
from ngram_engine.spell.english.openings import read_openings
from ngram_engine.spell.english.sphinx import read_sphinx
from ngram_engine.spell.lexicon.known_words import Lexicon, lexicon_arrays
from ngram_engine.spell.lexicon.slips import Slips
from ngram_engine.spell.scoring.marks import Marker
from ngram_engine.spell.scoring.windows import Speller
from ngram_engine.spell.scoring.word_classes import ClassModel, Company, induce_classes
from ngram_engine.text.files import open_bytes

_FORMAT = Format("cache", b"\x89NGRAMEN", 1)
_SPELL = Path(__file__).parents[1]


class English(NamedTuple):
    speller: Speller
    classes: ClassModel
    company: Company
    marker: Marker
    lexicon: Lexicon
    slips: Slips
    # By lexicon id:
    marks: U32
    model_ids: U32
    openings: U8  # whether it opens with the sound of a vowel
    american: U32  # the id of its spelling in that variety, or 0 if it is right there
    british: U32

    def respellings(self, variety: str) -> dict[str, str]:
        """The words that are wrong in `american` or `british` English, with what is right there."""
        right = self.american if variety == "american" else self.british
        wrong = np.flatnonzero(right).astype(np.uint32)
        return dict(zip(*map(self.lexicon.words, (wrong, right[wrong])), strict=True))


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
    speller = Speller(model, whole_contractions=True)
    marker = Marker(speller, classes["classes"])
    code = sorted([*_SPELL.glob("english/*.py"), *_SPELL.glob("lexicon/*.py")])
    sources = [*grouping, *word_lists.sources(), *code, _SPELL / "scoring" / "marks.py"]
    words = _cached_arrays("lexicon", sources, lambda: _word_arrays(marker, once))
    return English(
        speller,
        ClassModel(**classes),
        Company(**company),
        marker,
        Lexicon(words),
        Slips(*(words[f"slip_{name}"] for name in Slips._fields)),
        *(words[name] for name in ("marks", "model_ids", "openings", "american", "british")),
    )


def _word_arrays(marker: Marker, progress: Progress) -> Arrays:
    entries, varieties = word_lists.english_entries(marker.speller.model, progress)
    arrays = lexicon_arrays(entries, progress)
    lexicon = Lexicon(arrays)
    progress(Step("Pairing words"))
    slips = Slips.of(lexicon, varieties["american"])
    arrays |= {f"slip_{name}": array for name, array in slips._asdict().items()}
    for variety, spellings in varieties.items():
        arrays[variety] = np.zeros(len(lexicon.log_probs), np.uint32)
        arrays[variety][lexicon.ids(spellings)] = lexicon.ids(spellings.values())
        arrays[variety][0] = 0
    progress(Step("Marking words"))
    # Only right words have slips, and they come first.
    words = lexicon.all_words()
    paired = words[: int(np.flatnonzero(np.diff(slips.bounds))[-1]) + 1]
    rest = len(words) - len(paired)
    return arrays | {
        "marks": np.pad(marker.marks(paired), ((0, rest), (0, 0))),
        "model_ids": np.pad(marker.speller.last_ids(paired), (0, rest)),
        "openings": read_openings(word_lists.pronunciations(), lexicon),
    }


def _cached_arrays(name: str, sources: list[Path], build: Callable[[], Arrays]) -> Arrays:
    def read(path: Path) -> Arrays:
        with open_bytes(path) as file, read_arrays(file, path, _FORMAT) as contents:
            return contents.arrays

    return cached(
        name, sources, build, lambda arrays, path: write_arrays(path, _FORMAT, {}, arrays), read
    )
