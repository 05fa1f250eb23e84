import pytest

from ngram_data import SAMPLES
from ngram_engine import Sentences
from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.evaluation.comparison import compare_rules, judge
from ngram_engine.spell.evaluation.locations import read_locations
from ngram_engine.spell.evaluation.measuring import measure_checker
from ngram_engine.spell.evaluation.pollution import pollute


def test_rates_are_counted_by_occurrence_and_a_tie_is_a_miss(write):
    sets = write("sets.txt", "x:y\np:q\n")
    checker = build_checker(rule="laplace", train=Sentences(["a x", "b y", "a p"]), confusions=sets)
    result = measure_checker(checker, write("clean.txt", "a x b x c x a x a p"))
    assert result.sets == {"x:y": (4, 0.5, 0.5, 0.25), "p:q": (1, 1, 1, 0)}
    assert result.overall == (5, 0.6, 0.6, 0.2)
    with pytest.raises(NgramError, match="no word of the confusion sets"):
        measure_checker(checker, write("other.txt", "a b c"))


def test_pollution_records_each_swap_where_spell_reports_it(write, tmp_path):
    clean = write("clean.txt", "I think it's a good day. It may be the best. We need your advice.")
    sets = write("sets.txt", "its:it's\nmaybe:may be\nadvise -> advice\n")
    stream, truth = tmp_path / "stream.txt", tmp_path / "truth.txt"
    assert pollute(clean, stream, truth, confusions=sets, rate=1) == (3, 3, 3)
    assert " ".join(stream.read_text().split()) == (
        "<s> i think its a good day . </s> <s> it maybe the best . </s> "
        "<s> we need your advise . </s>"
    )
    findings = build_checker(confusions=sets).check_files(stream)
    assert {f.location for f in findings} == read_locations(truth) == {(0, 3), (1, 2), (2, 4)}


def test_pollution_keeps_to_its_rate_and_seed(write, tmp_path):
    clean, sets = write("clean.txt", "Good advice. " * 2000), write("sets.txt", "advice:advise")

    def errors(seed):
        pollute(clean, tmp_path / "out.txt", tmp_path / "truth.txt", confusions=sets, seed=seed)
        return read_locations(tmp_path / "truth.txt")

    assert errors(1) == errors(1) != errors(2)
    assert 160 < len(errors(1)) < 240


def test_outcomes_are_placed_in_the_text(english):
    text = "I need your advise.\nIt is there big boat. We recieve it."
    judgement = judge(text, english.check(text), {(0, 4), (1, 5), (7, 1)})
    assert [(o.verdict, o.line, o.column, o.word) for o in judgement.outcomes] == [
        ("hit", 1, 13, "advise"),
        ("false alarm", 2, 7, "there"),
        ("miss", 2, 17, "boat"),
    ]
    assert judgement.evaluation.misses == [(1, 5), (7, 1)]
    assert judgement.unscored == 1 and judgement.outcomes[-1].location == (1, 5)


def test_rules_are_compared_where_they_have_a_model():
    sample = (SAMPLES / "essay.md").read_text("utf-8"), SAMPLES / "essay-truth.txt"
    assert compare_rules(*sample)["laplace"] is None
    results = compare_rules(*sample, train=SAMPLES / "corpus.txt")
    assert results["context"].f1 > max(results["laplace"].f1, results["good-turing"].f1)


def test_text_in_memory_is_measured_as_a_file_is(english, write):
    lines = ["I need your advice", "It is better than that"]
    path = write("clean.txt", "\n\n".join(lines))
    assert measure_checker(english, Sentences(lines)) == measure_checker(english, path)
