from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ngram_engine.runtime.progress import silent
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import cut
from ngram_engine.spell.english.loading import load_english
from ngram_engine.spell.lexicon.slips import SLIPS
from ngram_engine.spell.scoring.patterns import PATTERNS, PatternCounts
from ngram_engine.text.tokenizer import Tokenizer

WORDS = ["the", "a", "boat", "car", "boats", "zzyxed"]
sentences = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1)


@given(sentences, st.sampled_from(WORDS))
def test_counts_elsewhere_match_a_counter(lines, candidate):
    marker, tokenizer = load_english(silent).marker, Tokenizer("whitespace")
    text = "".join(" ".join(line) + "\n" for line in lines)
    batch = TextBatch(list(cut("", [text], tokenizer)), tokenizer)
    symbols = [*WORDS, "<s>", "</s>"]
    classes = dict(zip(symbols, marker.marks(symbols)[:, 1].tolist(), strict=True))

    def key(pattern, line, at, word):
        padded = ["</s>", "<s>", *line[:at], word, *line[at + 1 :], "</s>", "<s>"]
        start = at + 2 - next(place for place, symbol in enumerate(pattern) if symbol.isupper())
        pairs = zip(pattern.lower(), padded[start:], strict=False)
        return pattern, *(each if symbol == "w" else classes[each] for symbol, each in pairs)

    distinct = set(map(tuple, lines))
    counted = Counter(
        key(p, s, at, s[at]) for s in distinct for at in range(len(s)) for p in PATTERNS
    )
    expected = [
        [
            counted[key(p, s, at, candidate)] - (key(p, s, at, candidate) == key(p, s, at, s[at]))
            for p in PATTERNS
        ]
        for s in lines
        for at in range(len(s))
    ]
    sites = np.flatnonzero(batch.words.places_of(*WORDS))
    marks = marker.marks([candidate] * len(sites))
    assert PatternCounts([batch], marker).elsewhere(batch, sites, marks).tolist() == expected


def test_slips_are_one_letter_or_one_ending_apart():
    english = load_english(silent)
    slips, lexicon = english.slips, english.lexicon

    def meant(word):
        rows, _ = slips.rows_of(lexicon.ids([word]))
        return dict(
            zip(lexicon.words(slips.meant[rows]), np.array(SLIPS)[slips.kinds[rows]], strict=True)
        )

    assert meant("copy").items() >= {"copies": "lost s", "copied": "lost ed"}.items()
    assert meant("complied")["compiled"] == "swap" and meant("than")["that"] == "wrong last"
    assert "colour" not in meant("color") and "towards" not in meant("toward")
    assert all(OSA.distance("it", word) == 1 for word in meant("it"))
