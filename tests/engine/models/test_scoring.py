import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import (
    NgramError,
    Sentences,
    generate,
    next_words,
    probability,
    score,
    score_lines,
    score_sentences,
    surprisal,
    train,
)
from ngram_engine.models import SMOOTHERS, score_documents
from tests.engine.models import reference


@pytest.fixture(scope="module")
def model():
    return train(Sentences(["the cat sat", "the cat ran", "a dog sat"]))


def test_every_way_of_scoring_agrees(model, write, tiny_parts):
    lines = ["The cat sat. A dog ran.", "", "  ", "the emu"]
    by_token = [sum(token.log_prob for token in surprisal(model, line)) for line in lines]
    assert score_sentences(model, lines) == pytest.approx(by_token)
    path = write("text", "\n".join(lines))
    batches = list(score_lines(model, path))
    assert [line for batch in batches for line in batch.lines] == lines
    assert [log for batch in batches for log in batch.log_probs] == pytest.approx(by_token)
    assert [n for batch in batches for n in batch.tokens] == [10, 0, 0, 3]
    total = score(model, path)
    assert (total.tokens, total.oov) == (13, 3)
    assert total.perplexity == pytest.approx(10 ** (-(by_token[0] + by_token[3]) / 13))
    assert total.cross_entropy == pytest.approx(math.log2(total.perplexity))


def test_documents_are_scored_as_files_are(model, monkeypatch):
    monkeypatch.setattr("ngram_engine.models.querying.scoring._PART_CHARACTERS", 9)
    texts = ["The cat sat.\n\nAn emu ran.", " ", "a dog", "<s> a dog </s>"]
    found = score_documents(model, iter(texts))
    each = [score(model, Sentences(text)) for text in texts if text.strip()]
    assert found.perplexities[[0, 2, 3]] == pytest.approx([one.perplexity for one in each])
    assert math.isnan(found.perplexities[1])
    assert (found.tokens.tolist(), found.oov.tolist()) == ([10, 0, 3, 3], [4, 0, 0, 0])
    assert found.total.perplexity == pytest.approx(score(model, Sentences(texts)).perplexity)
    assert score_documents(model, []).tokens.tolist() == []


@pytest.mark.parametrize("texts", [[""], [" \t"], ["<s> </s>"], ["", "the cat"]])
def test_the_empty_sentence_has_a_probability(model, texts):
    expected = probability(model, "</s>", "<s>").probability
    assert 10 ** score_sentences(model, texts)[0] == pytest.approx(expected)


@pytest.mark.parametrize("missing", [None, math.nan, 7, b"bytes"])
def test_a_missing_text_is_named(model, missing):
    texts = ["the cat", missing]
    for call in (
        lambda: score_sentences(model, texts),
        lambda: score(model, Sentences(texts)),
        lambda: train(Sentences([["the"], ["cat", missing]])),
    ):
        with pytest.raises(NgramError, match=r"index 1 is .*not a string"):
            call()
    for ask in (surprisal, probability, next_words):
        with pytest.raises(NgramError, match="not a string"):
            ask(model, missing)


@pytest.mark.parametrize(
    ("corpus", "text", "cause"),
    [
        ("THE CAT SAT", "the cat sat", "in capitals"),
        ("the cat sat", "THE CAT SAT", "in lower case"),
        ("t h e c a t", "the cat sat", "single characters"),
        ("The cat Sat", "le chat dort", "another language"),
    ],
)
def test_mostly_unknown_text_is_explained(corpus, text, cause):
    model = train(Sentences(corpus), tokenizer="whitespace")
    (note,) = score(model, Sentences(text)).notes
    assert "not comparable" in note and cause in note
    assert not score(model, Sentences(f"{corpus} emu")).notes


@given(reference.corpora, st.integers(1, 5), st.sampled_from(sorted(SMOOTHERS)), st.data())
def test_one_sentence_scores_as_it_does_among_many(lines, order, name, data):
    model = train(Sentences(lines), order, name)
    text = data.draw(st.text("abcz  \n!", max_size=30))
    assert score_sentences(model, [text]) == pytest.approx(score_documents(model, [text]).log_probs)


def test_a_string_may_hold_line_ends(model):
    apart = score_sentences(model, ["the cat", "a dog", "sat"])
    together = score_sentences(model, ["the cat\na dog\n", "sat"])
    assert together == pytest.approx([apart[0] + apart[1], apart[2]])


def test_a_token_stream_scores_by_sentence(model, write):
    (batch,) = score_lines(model, write("stream", "<s>\nthe\ncat\n</s>\n<s>\nsat\n</s>\n"))
    assert batch.lines == ["the cat", "sat"]
    assert batch.log_probs == pytest.approx(score_sentences(model, batch.lines))


def test_matched_orders(model):
    found = [(t.token, t.order, t.known) for t in surprisal(model, "the cat emu sat")]
    assert found == [
        ("the", 2, True), ("cat", 3, True), ("emu", 1, False), ("sat", 1, True), ("</s>", 2, True)
    ]  # fmt: skip


@given(
    reference.corpora, st.integers(1, 4), st.sampled_from(sorted(SMOOTHERS)), reference.sentences
)
def test_prob_and_next_words_agree_with_the_scorer(lines, order, name, context):
    model = train(Sentences(lines), order, name)
    expected = {
        word: 10 ** surprisal(model, f"{context} {word}")[-2].log_prob
        for word in model.vocabulary.words()[3:]
    }
    expected["</s>"] = 10 ** surprisal(model, context)[-1].log_prob
    for word, value in expected.items():
        result = probability(model, word, f"<s> {context}")
        assert result.probability == pytest.approx(value, rel=1e-5)
        assert sum(order.share for order in result.orders) == pytest.approx(value, rel=1e-5)
    ranked = next_words(model, f"<s> {context}", 99)
    assert dict(ranked) == pytest.approx({w: p for w, p in expected.items() if p}, rel=1e-5)
    assert next_words(model, f"<s> {context}", 2) == sorted(ranked, key=lambda row: -row[1])[:2]


def test_character_contexts_keep_their_last_space():
    model = train(Sentences(["ab cd"]), 2, "mle", unit="character")
    assert next_words(model, "ab") == [("<space>", 1)]
    assert next_words(model, "ab ") == [("c", 1)]
    assert probability(model, " ", "b").probability == 1
    assert generate(model, "a") == ["ab cd"]


def test_generation_is_seeded_and_follows_the_model(model):
    sentences = generate(model, "the", 2000, seed=1, max_tokens=1)
    assert sentences[:20] == generate(model, "the", 20, seed=1, max_tokens=1)
    expected = dict(next_words(model, "<s> the", 99))
    drawn = Counter(f"{sentence} </s>".split()[1] for sentence in sentences)
    for word, value in expected.items():
        assert drawn[word] / 2000 == pytest.approx(value / sum(expected.values()), abs=0.03)
