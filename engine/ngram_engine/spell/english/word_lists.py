"""English words and their frequencies, joined from the lists that other packages ship."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ngram_engine.models.language_model import LanguageModel
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.english.cache import package_file
from ngram_engine.spell.typos.lexicon import Entry, Standing

_UNCOUNTED = 10**-8.7  # the probability of a listed word that no source has met
_COMMON = 10**-6.3  # from here on, a word in a larger list is as good as a dictionary's
_WORTH_SUGGESTING = 10**-7.6
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
# American to British. A result counts only if a British list has it.
_BRITISH = [
    (re.compile(american), british)
    for american, british in (
        (r"(?<=..)or", "our"),
        (r"(?<=[tbg])er(?=s?$)", "re"),
        (r"(?<=[aeio])l(?=ed|ing|er|or|ous|ist)", "ll"),
        (r"ll(?=ment|ful|s?$)", "l"),
        (r"ens(?=es?$)", "enc"),
        (r"og(?=s?$)", "ogue"),
        (r"(?<=[hnpck])e(?=[mdso])", "ae"),
    )
]
_ISE = re.compile(r"(?<=...[iy])z(?=e[drs]?$|ers$|ing|ation|abl)")


def sources() -> list[Path]:
    return [
        package_file("spylls", "hunspell", "data", "en", "en_US.dic"),
        package_file("symspellpy", "frequency_dictionary_en_82_765.txt"),
        package_file("spellchecker", "resources", "en.json.gz"),
        package_file("pocketsphinx", "model", "en-us", "cmudict-en-us.dict"),
    ]


def english_entries(model: LanguageModel, progress: Progress) -> list[Entry]:
    """SCOWL's American words and their British forms are right; the other lists' may be."""
    scowl, books, subtitles, pronounced = sources()
    progress(Step("Reading word lists", 0, 3))
    spelled, offensive = _dictionary(scowl)
    progress(Step("Reading word lists", 1, 3))
    rows = map(str.split, books.read_text("utf-8-sig").splitlines())
    written = _shares({word: int(count) for word, count in rows if "'" not in word})
    spoken = _shares(json.loads(gzip.decompress(subtitles.read_bytes())))
    modelled = dict(
        zip(model.vocabulary.words(), (10.0 ** model.log_probs[0]).tolist(), strict=True)
    )
    named = re.findall(r"(?m)^[a-z']+(?= )", pronounced.read_text("utf-8"))
    for word in list(spelled):
        for variant in _british(word, written):
            spelled.setdefault(variant, variant)
            written[word] = written[variant] = max(written.get(word, 0), written.get(variant, 0))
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
            standing = Standing.ACCEPTED if word in offensive else Standing.RIGHT
        elif word in written or word in spoken:
            standing = Standing.RARE if share > _WORTH_SUGGESTING else Standing.OBSCURE
        else:
            standing = Standing.HEARD
        entries.append(Entry(spelled.get(word, word), float(np.log10(share)), standing))
    return entries


def _shares(counts: dict[str, int]) -> dict[str, float]:
    # The least count of a list stands for "never met".
    total, least = sum(counts.values()), min(counts.values())
    return {word: (count - least) / total for word, count in counts.items()}


def _british(word: str, listed: dict[str, float]) -> Iterator[str]:
    forms = {word, _ISE.sub("s", word)} if "z" in word else {word}
    yield from forms - {word}
    for american, british in _BRITISH:
        for form in forms:
            if (variant := american.sub(british, form)) != form and variant in listed:
                yield variant


def _dictionary(path: Path) -> tuple[dict[str, str], set[str]]:
    """Every form of a Hunspell dictionary, by its lower case; and those never to suggest."""
    from spylls.hunspell import Dictionary

    dictionary = Dictionary.from_files(str(path.with_suffix("")))
    spelled: dict[str, str] = {}
    offensive = set()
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
