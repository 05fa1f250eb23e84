"""Answers and explanations, for texts in memory and for streamed files."""

import gzip
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ngram_engine import NgramError
from ngram_engine.classify.labelling.files import predict_files

TEXT = "😀 Fry the Onions,\r\nthen fry more onions on the train."


def test_blank_texts_have_no_label(classifier):
    assert classifier.predict(["", "   ", "\n\t"]) == [(None, None)] * 3
    assert classifier.explain(" ").evidence == []


def test_an_answer_does_not_depend_on_its_neighbours(classifier, messages):
    texts = [*messages[0][:9], "", TEXT]
    assert classifier.predict(texts) == [classifier.predict([text])[0] for text in texts]


def test_evidence_points_at_its_words(classifier):
    found = classifier.explain(TEXT)
    assert found[:2] == approx(classifier.predict([TEXT])[0])
    assert found.label == "cooking"
    assert {"fry", "onions"} & {item.ngram for item in found.evidence[:2]}
    for ngram, _, spans in found.evidence:
        words = ngram.replace("<s>", "").replace("</s>", "").replace(" ", "")
        assert {TEXT[a:b].lower().replace(" ", "") for a, b in spans} == {words}


def test_evidence_adds_up_to_the_lead_over_the_rival(classifier):
    found = classifier.explain(TEXT, against="travel", top=999)
    shares, bias = dict(found.ranking), dict(zip(classifier.labels, classifier.bias, strict=True))
    lead = np.log(shares["cooking"] / shares["travel"]) - (bias["cooking"] - bias["travel"])
    assert found.rival == "travel"
    # Sentence markers alone are not listed.
    assert sum(item.weight for item in found.evidence) == approx(lead, abs=0.3)


def test_a_long_text_is_scored_in_pieces_as_it_is_whole(classifier, messages, monkeypatch, write):
    text = "\n".join(messages[0][:30])
    (whole,) = classifier.predict([text])
    monkeypatch.setattr("ngram_engine.classify.model.classifier.PIECE", 300)
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 100)
    assert classifier.predict(["a", text, "b"])[1] == approx(whole)
    for explain in (False, True):
        (found,) = predict_files(classifier, write("long.txt", text), explain=explain)
        assert found.answer[:2] == approx(whole)


def test_lines_keep_their_file_and_number(classifier, write):
    write("in/a.txt", "\ufeffboil the rice\r\n\r\n   \r\nreboot the laptop")
    write("in/.DS_Store", b"\0\1")
    folder = write("in/b.txt.gz", gzip.compress(b"<s>\nboil\nrice\n</s>\n")).parent
    found = predict_files(classifier, folder, per_line=True)
    assert [(item.line, item.text, item.answer.label) for item in found] == [
        (1, "boil the rice", "cooking"),
        (2, "", None),
        (3, "   ", None),
        (4, "reboot the laptop", "computers"),
        (1, "boil rice", "cooking"),
    ]


def test_an_empty_file_is_blank_and_an_empty_folder_an_error(classifier, write, tmp_path):
    with pytest.raises(NgramError, match="no text"):
        predict_files(classifier, tmp_path)
    assert [item.answer for item in predict_files(classifier, write("a", ""))] == [(None, None)]


def test_endless_input_is_answered_as_it_comes(classifier):
    assert next(classifier.answers(itertools.repeat("boil the rice")))[0].label == "cooking"


def test_missing_values_are_blank_and_other_types_are_refused(classifier):
    texts = [None, float("nan"), np.float32("nan"), "boil the rice"]
    assert [label for label, _ in classifier.predict(texts)] == [None, None, None, "cooking"]
    assert classifier.probabilities(texts)[:3] == approx(0.25)
    assert classifier.explain(None).label is None
    for wrong in (7, b"rice", ["rice"]):
        with pytest.raises(NgramError, match="texts must be strings"):
            classifier.predict(["rice", wrong])


def test_probabilities_agree_with_the_answers(classifier, messages):
    found = classifier.probabilities(messages[0])
    assert found.sum(axis=1) == approx(1)
    answers = [(classifier.labels[row.argmax()], row.max()) for row in found]
    assert answers == classifier.predict(messages[0])
    assert classifier.probabilities([]).shape == (0, 4)


@given(st.text("ab é猫😀’Σ.\n\t\xa0\u200b\u0301<s>/\ud800", max_size=30))
def test_one_short_text_gets_the_answer_that_it_gets_in_a_batch(classifier, text):
    for said in (text, f"<s> Fry {text} the onions </s>"):
        assert classifier.predict([said]) == classifier.predict([said, ""])[:1]


def test_telling_ngrams_are_the_greatest_leads_over_any_other_label(classifier):
    words, found = classifier.units[0], classifier.telling_ngrams(5)
    weights = words.each_time.plus(words.once)
    dense = np.zeros((words.features.size, 4))
    dense[np.arange(len(dense)).repeat(np.diff(weights.bounds)), weights.labels] = weights.values
    for column, label in enumerate(classifier.labels):
        leads = (dense[:, column] - np.delete(dense, column, 1).max(axis=1))[3:]
        assert [lead for _, lead in found[label]] == approx(sorted(leads)[:-6:-1], rel=1e-5)
        assert classifier.predict([" ".join(ngram for ngram, _ in found[label])])[0].label == label
