from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.models import corpus_statistics
from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.evaluation.locations import evaluate_locations

RULES = pytest.mark.parametrize("rule", ["laplace", "good-turing"])
sentences = st.lists(st.lists(st.sampled_from("abcxy"), min_size=1, max_size=9), min_size=1)


def text_of(lines):
    return "".join(" ".join(line) + "\n" for line in lines)


def reference(rule, corpus, text):
    counts = Counter(pair for line in corpus for pair in pairwise(["<s>", *line, "</s>"]))
    n = Counter(counts.values())
    n[0] = len({word for pair in counts for word in pair}) ** 2 - len(counts)

    def adjusted(pair):
        c = counts[pair]
        if rule == "laplace":
            return c + 1
        return (c + 1) * n[c + 1] / n[c] if c < 5 and n[c] and n[c + 1] else c

    return [
        (sentence, token)
        for sentence, line in enumerate(text)
        for token, (before, word) in enumerate(pairwise(["<s>", *line]), 1)
        if word in "xy"
        and adjusted((before, "y" if word == "x" else "x")) > adjusted((before, word))
    ]


@RULES
@given(sentences, sentences)
def test_corpus_and_tables_agree_with_a_dictionary_of_counts(write, tmp_path, rule, corpus, text):
    train = write("train.txt", text_of(corpus))
    corpus_statistics(train, out=tmp_path / "tables", tokenizer="whitespace")
    options = {"rule": rule, "confusions": write("sets.txt", "x:y"), "tokenizer": "whitespace"}
    for source in ({"train": train}, {"tables": tmp_path / "tables"}):
        findings = build_checker(**source, **options).check(text_of(text))
        assert [finding.location for finding in findings] == reference(rule, corpus, text)


@RULES
def test_a_contraction_is_weighed_whole_and_typos_are_not_reported(write, found, rule):
    train = write("train.txt", "So it's late.\nSo it's cold.\nOn its side.\n" * 9)
    checker = build_checker(rule=rule, train=train)
    assert found("So its late. On it's side. I recieve.", checker) == [
        ("its", "it's"),
        ("it's", "its"),
    ]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("bigrams.txt", lambda text: text.partition("\n")[2]),
        ("bigrams.txt", lambda text: text + "one two three 4\n"),
        ("bigrams.txt", lambda text: text + "one two many\n"),
        ("bigrams.txt", lambda text: ""),
        ("ff.txt", lambda text: text + "7\t1\n"),
        ("GTTable.txt", lambda text: text.partition("\n")[2]),
        ("GTTable.txt", lambda text: text + "9\tnan\n"),
    ],
)
def test_damaged_tables_are_refused(write, tmp_path, name, change):
    corpus_statistics(write("train.txt", "a b a b c\n"), out=tmp_path / "tables")
    write(f"tables/{name}", change((tmp_path / "tables" / name).read_text()))
    with pytest.raises(NgramError, match="Write the count tables again"):
        build_checker(rule="good-turing", tables=tmp_path / "tables")


@RULES
def test_the_assignments_results(corpora, tmp_path, rule):
    folder = corpora / "reviews"
    corpus_statistics(folder / "train_tokens.txt", out=tmp_path)

    def scores(**source):
        checker = build_checker(rule=rule, confusions=folder / "all_confusingWords.txt", **source)
        findings = checker.check_files(folder / "test_tokens_fake.txt")
        return evaluate_locations(folder / "test_ground_truth.txt", {f.location for f in findings})

    result = scores(train=folder / "train_tokens.txt")
    assert (len(result.hits), result.precision, round(result.f1, 4)) == (56, 1, 0.6871)
    assert scores(tables=tmp_path) == result
    assert abs(len(scores(train=folder / "train_reviews.txt").hits) - 56) <= 3
