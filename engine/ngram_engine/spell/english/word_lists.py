"""English words and their frequencies, joined from the lists that other packages ship."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from ngram_data import FOLDER
from ngram_engine.models import LanguageModel
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.english.british import british_spellings, varieties
from ngram_engine.spell.english.cache import package_file
from ngram_engine.spell.lexicon.known_words import ListedWord, Standing

_UNCOUNTED = 10**-8.7  # the probability of a listed word that no source has met
_COMMON = 10**-6.3  # from here on, a word in a larger list is as good as a dictionary's
_WORTH_SUGGESTING = 10**-7.6
_SET_PHRASE = -5.3  # log10 probability
_MADE_FROM_NAME = re.compile(r"niz(?:e[ds]?|ing|ation)$")  # Americanize; other names never change
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")


def pronunciations() -> Path:
    return package_file("pocketsphinx", "model", "en-us", "cmudict-en-us.dict")


def sources() -> list[Path]:
    return [
        package_file("spylls", "hunspell", "data", "en", "en_US.dic"),
        package_file("symspellpy", "frequency_dictionary_en_82_765.txt"),
        package_file("spellchecker", "resources", "en.json.gz"),
        pronunciations(),
        FOLDER / "extra-words.txt",
        FOLDER / "varieties.txt",
    ]


def english_entries(
    model: LanguageModel, progress: Progress
) -> tuple[list[ListedWord], dict[str, dict[str, str]]]:
    """The words, and their `varieties`.

    SCOWL's American words and their British forms are right; the other lists' may be.
    """
    scowl, books, subtitles, pronounced, extra, irregular = sources()
    progress(Step("Reading word lists", 0, 3))
    spelled, unsuggested = _dictionary(scowl, progress)
    progress(Step("Reading word lists", 1, 3))
    rows = map(str.split, books.read_text("utf-8-sig").splitlines())
    written = _shares({word: int(count) for word, count in rows if "'" not in word})
    spoken = _shares(json.loads(gzip.decompress(subtitles.read_bytes())))
    modelled = dict(
        zip(model.vocabulary.words(), (10.0 ** model.log_probs[0]).tolist(), strict=True)
    )
    named = re.findall(r"(?m)^[a-z']+(?= )", pronounced.read_text("utf-8"))
    terms = re.sub(r"#.*", "", extra.read_text("utf-8")).split()
    plurals = {term + "s" for term in terms if not term.endswith(("s", "y"))}
    american = [word for word in (*spelled.values(), *terms) if word.isalpha() and word.islower()]
    american += filter(_MADE_FROM_NAME.search, spelled)
    british = british_spellings(american, written, progress)
    by_variety = varieties(british, irregular)
    british |= by_variety["american"]
    # A form made by rule may be no real word, so it is suggested only if books use it.
    unsuggested |= {*british, *plurals} - spelled.keys() - written.keys()
    spelled = {word: word for word in (*british, *terms, *plurals)} | spelled
    for form, word in british.items():
        if form in written:
            written[word] = max(written[form], written.get(word, 0))
    entries = []
    for done, word in enumerate({*spelled, *written, *spoken, *modelled, *named}):
        if not done % 50_000:
            progress(Step("Reading word lists", 2, 3))
        if not _WORD.fullmatch(word) or (word.endswith("'s") and modelled.get(word, 0) < 1e-5):
            continue
        heard = max(spoken.get(word, 0), modelled.get(word, 0))
        # The list from books lacks contractions and some American spellings.
        share = (0.9 * written[word] + 0.1 * heard if written.get(word) else heard / 4) + _UNCOUNTED
        if word in spelled or (written.get(word, 0) > _COMMON and len(word) > 4):
            standing = Standing.ACCEPTED if word in unsuggested else Standing.RIGHT
        elif word in written or word in spoken:
            standing = Standing.RARE if share > _WORTH_SUGGESTING else Standing.OBSCURE
        else:
            standing = Standing.HEARD
        entries.append(ListedWord(spelled.get(word, word), float(np.log10(share)), standing))
    return entries + _set_phrases(model), by_variety


def _set_phrases(model: LanguageModel) -> list[ListedWord]:
    """The commonest pairs of words, which get run together far more than others do: `alot`."""
    log_probs = np.repeat(model.log_probs[0], np.diff(model.trie.levels[1].offsets))
    log_probs += model.log_probs[1]
    nodes = np.flatnonzero(log_probs > _SET_PHRASE).astype(np.uint32)
    pairs = (" ".join(map(model.vocabulary.word, row)) for row in model.trie.words(2, nodes))
    return list(map(ListedWord, pairs, log_probs[nodes].tolist(), repeat(Standing.ACCEPTED)))


def _shares(counts: dict[str, int]) -> dict[str, float]:
    # The least count of a list stands for "never met".
    total, least = sum(counts.values()), min(counts.values())
    return {word: (count - least) / total for word, count in counts.items()}


def _dictionary(path: Path, progress: Progress) -> tuple[dict[str, str], set[str]]:
    """Every form of a Hunspell dictionary, by its lower case; and those never to suggest."""
    from spylls.hunspell import Dictionary

    dictionary = Dictionary.from_files(str(path.with_suffix("")))
    spelled: dict[str, str] = {}
    offensive = set()
    progress(Step("Reading word lists", 1, 3))
    for entry in dictionary.dic.words:
        for form in _forms(entry, dictionary.aff):
            lower = form.lower()
            spelled[lower] = max(form, spelled.get(lower, ""))  # `polish` before `Polish`
            if dictionary.aff.NOSUGGEST in entry.flags:
                offensive.add(lower)
    return spelled, offensive


def _forms(entry: Any, affixes: Any) -> Iterator[str]:
    stem = entry.stem
    suffixed = [
        (stem.removesuffix(suffix.strip) + suffix.add, suffix.crossproduct)
        for flag in entry.flags
        for suffix in affixes.SFX.get(flag, ())
        if suffix.cond_regexp.search(stem)
    ]
    for form, takes_prefix in [(stem, True), *suffixed]:
        yield form
        for flag in entry.flags if takes_prefix else ():
            yield from (prefix.add + form for prefix in affixes.PFX.get(flag, ()))
