"""Errors that no list of confusions or misspellings has."""

import numpy as np
import pytest

from ngram_engine.spell.building import build_checker
from ngram_engine.spell.word_list import WordList
from tests.benchmarks import real_errors


@pytest.mark.parametrize(
    ("text", "wrong", "right", "kind"),
    [
        ("This it the last time.", "it", "is", "confusion"),
        ("He said that he would came later.", "came", "come", "confusion"),
        ("It can be use to open the door.", "use", "used", "confusion"),
        ("She is a excellent teacher.", "a", "an", "confusion"),
        ("It took a hour.", "a", "an", "confusion"),
        ("An unique chance has come.", "An", "A", "confusion"),
        ("Send a HTTP request.", "a", "an", "confusion"),
        ("It is a 8-bit value.", "a", "an", "confusion"),
        ("It returns a `integer` value.", "a", "an", "confusion"),
        ("We went to the the store.", "the the", "the", "doubled"),
        ("The the store is shut.", "The the", "The", "doubled"),
        ("The docu ment is on the table.", "docu ment", "document", "typo"),
        ("We meet on Wendesday at noon.", "Wendesday", "Wednesday", "typo"),
        ("It was a cold day in Febuary.", "Febuary", "February", "typo"),
        ("# Getting Strated With Boats", "Strated", "Started", "typo"),
    ],
)
def test_an_error_is_found_and_its_correction_is_not(english, found, text, wrong, right, kind):
    (finding,) = english.check(text, file="a.md")
    assert (finding.word, finding.suggestion, finding.kind) == (wrong, right, kind)
    assert found(text[: finding.start] + right + text[finding.end :]) == []


@pytest.mark.parametrize(
    "text",
    [
        "He had had enough, and said that that was all.",
        "It was an honest mistake by a European with a university degree and an MBA.",
        "It is a SQL query, or an SQL query, in a historic or an historic URL.",
        "Plan A is an old one, if a is zero.",
        "They're numbers. You're family.",
        "| the | the |\n|---|---|\n| of | of |",
        "Il a une maison et il a aussi un petit jardin dans le sud.",
    ],
)
def test_sound_text_has_no_real_word_finding(english, text):
    assert [f.word for f in english.check(text, file="a.md") if f.kind != "typo"] == []


def test_a_doubled_word_across_a_line_end_is_not_sure(english):
    assert [f.sure for f in english.check("We saw the the boat and the\nthe car.")] == [True, False]


def test_a_users_own_sets_are_the_only_real_words_doubted(write, found):
    checker = build_checker(confusions=write("sets.txt", "advice:advise"))
    assert found("This it a excellent the the advise.", checker) == [("advise", "advice")]


VERBS = "list", "check", "record", "drop", "sort", "merge", "print", "count", "find", "keep"
PROJECT = " ".join(
    f"The {agent} will {verb} the conformances of a type."
    for agent in ("compiler", "editor", "tool", "server", "reader")
    for verb in VERBS
)


def test_a_word_used_again_and_again_is_a_term_and_is_suggested(found):
    assert found(PROJECT + " We read the confromances.") == [("confromances", "conformances")]


def test_a_typo_in_five_sentences_is_five_findings(found):
    text = " ".join(f"We will recieve the parcel and {verb} it." for verb in VERBS[:5])
    assert found(PROJECT + text) == found(text) == [("recieve", "receive")] * 5


def test_one_file_is_judged_by_its_projects_counts(english, write, tmp_path):
    write("old.md", PROJECT.replace("conformances", "scrypt") + " We recieve it.")
    (tmp_path / "broken.md").write_bytes(b"caf\xe9 au lait")
    page = write("new.md", "We keep the scrypt of a seperate type.")
    assert [f.word for f in english.check_files(page)] == ["scrypt", "seperate"]
    assert [f.word for f in english.check_files(page, project=tmp_path)] == ["seperate"]
    assert [f.word for f in english.check(page.read_text(), project=tmp_path)] == ["seperate"]


@pytest.mark.parametrize(
    ("variety", "changes"),
    [
        ("american", [("colour", "color"), ("programme", "program"), ("centre", "center")]),
        ("british", [("gray", "grey"), ("analyzed", "analysed"), ("aluminum", "aluminium")]),
    ],
)
def test_one_variety_on_request(found, variety, changes):
    text = (
        "The colour of the programme is gray. We analyzed the off-centre aluminum at Pearl Harbor."
    )
    assert found(text) == []
    assert found(text, build_checker(variety=variety)) == changes


def test_a_suggestion_is_in_the_variety_asked_for(found):
    checker = build_checker(variety="british")
    assert found("She is my next-door neigbor.", checker) == [("neigbor", "neighbour")]


def test_quality_and_smoothness_on_real_errors(corpora, tmp_path):
    folder = real_errors.project_folder("rust-rfcs", tmp_path)
    findings = list(build_checker(words=WordList(tmp_path / "none")).check_files(folder))
    scores = real_errors.score(folder, map(real_errors.described, findings))
    assert scores.fixed >= 0.83 and scores.real_words >= 0.3 and scores.other <= 0.7
    # Sensitivity 0.49 would drop only those whose odds are within 4% of the threshold.
    right = np.array([next(c.probability for c in f.candidates if c.written) for f in findings])
    assert np.mean((1 - right) / right < 0.25 * 0.51 / 0.49) < 0.03
