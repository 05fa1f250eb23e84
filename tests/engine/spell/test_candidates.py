from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ngram_engine.spell.lexicon.known_words import Lexicon, ListedWord, Standing, lexicon_arrays
from ngram_engine.spell.lexicon.letters import code_points
from ngram_engine.spell.lexicon.typing_model import TypingCosts, TypingModel

words = st.text("abcéж", min_size=2, max_size=10)


@given(st.sets(words, max_size=20), st.lists(words, min_size=1, max_size=5))
def test_every_word_one_edit_away_is_found(known, strings):
    lexicon = Lexicon(lexicon_arrays(ListedWord(word, -5, Standing.RIGHT) for word in known))
    strings += [word[1:] + "a" for word in known] + [word[:2] + word[3:] + "b" for word in known]
    near = lexicon.near(strings)
    found = set(zip(near.asked.tolist(), near.words, strict=True))
    pairs = {(at, w): OSA.distance(s, w) for at, s in enumerate(strings) for w in known}
    assert {pair for pair, edits in pairs.items() if edits == 1} <= found
    assert all(0 < pairs[pair] <= 5 for pair in found)


def reference_cost(typed, meant, costs):
    @cache
    def cost(i, j):
        ways = [0] if i == j == 0 else []
        if i:
            double = i > 1 and meant[i - 1] == meant[i - 2]
            ways.append(cost(i - 1, j) + (costs.omitted_double if double else costs.omitted))
        if j:
            double = j > 1 and typed[j - 1] == typed[j - 2]
            ways.append(cost(i, j - 1) + (costs.added_double if double else costs.added))
        if i and j:
            ways.append(cost(i - 1, j - 1) + costs.replaced * (meant[i - 1] != typed[j - 1]))
        if i > 1 and j > 1 and meant[i - 2 : i] == typed[j - 2 : j][::-1]:
            ways.append(cost(i - 2, j - 2) + costs.swapped)
        return min(ways)

    return cost(len(meant), len(typed))


@given(st.lists(st.tuples(*[st.text("qlnж", min_size=1, max_size=8)] * 2), min_size=1))
def test_typing_costs_match_a_recursive_alignment(pairs):
    costs, (typed, meant) = TypingCosts(first_letter=0, last_letter=0), zip(*pairs, strict=True)
    asked = np.arange(len(pairs))
    found = TypingModel(costs).cost(list(typed), asked, code_points(meant), 0 * asked)
    assert found == pytest.approx([reference_cost(*pair, costs) for pair in pairs], abs=1e-4)
