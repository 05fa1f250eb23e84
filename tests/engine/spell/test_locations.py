from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.evaluation.locations import (
    evaluate_locations,
    read_locations,
    write_locations,
)

CLEAN = "4:7,\n12:1,30,\n"
locations = st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff4:7,\r\n\r\n12:1,30",
        " 4 : 7 ,\r12: 1, 30 # two\r",
        "sep=;\nErrors found\nSentence;Token\n4;7\n;;\n12;1\n12;30\n",
        "token,sentence\n7,4.0\n1,12\n30,12\n",
        "2024 errors\n" + CLEAN,
        '"4:7",""\n"12:1","30"\n',
        "4\t7\n12\t30\t1\n5:\n",
    ],
)
def test_a_file_as_people_save_it(write, text):
    assert read_locations(write("TRUTH.TXT", text)) == {(4, 7), (12, 1), (12, 30)}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("4:7,\n5:x,\n", 2),
        ("4\n", 1),
        ("4:-7\n5:1\n", 1),
        ("sentence,token\nNaN,7\n5,1\n", 2),
        ("prose\n", 1),
        ("1:" + "9" * 5000, 1),
    ],
    ids=["letter", "no token", "negative", "bad first row", "prose", "huge"],
)
def test_what_is_no_location_is_refused_with_its_line(write, text, line):
    with pytest.raises(NgramError, match="not a location") as refusal:
        read_locations(write("truth.txt", text))
    assert refusal.value.line == line


@given(st.text('019:,; \t\n\r#"-.x²٣'))
def test_any_text_gives_locations_or_an_error(write, text):
    with suppress(NgramError):
        for location in read_locations(write("truth.txt", text)):
            assert all(str(number) in text for number in location)


@given(locations)
def test_what_is_written_is_read_back(tmp_path, given):
    write_locations(tmp_path / "out.txt", sorted(given))
    assert read_locations(tmp_path / "out.txt") == given


@given(locations, locations)
def test_scores_follow_their_definitions(truth, predictions):
    result, hits = evaluate_locations(truth, predictions), len(truth & predictions)
    assert result.precision == (hits and hits / len(predictions))
    assert result.recall == (hits and hits / len(truth))
    assert result.f1 == pytest.approx(hits and 2 * hits / (len(truth) + len(predictions)))
    assert result.f1_course == pytest.approx(result.f1 / 2)
