import csv
import json

import pytest

from ngram_engine import NgramError, TableOptions, convert, load_dataset, with_gold


@pytest.fixture
def table(tmp_path):
    def table(name, labels):
        with open(tmp_path / name, "w", newline="") as file:
            rows = [(f"{name} post {n}", label) for n, label in enumerate(labels)]
            csv.writer(file).writerows([("text", "label"), *rows])
        return tmp_path / name

    return table


def labels_of(dataset):
    return [[document.label for document in side] for side in (dataset.train, dataset.test)]


@pytest.mark.parametrize(
    ("train", "test", "expected"),
    [
        (["1.0", "0.0"], ["1", "0"], [["1", "0"], ["1", "0"]]),
        (["+1", "-1", "1.00"], ["1,0", "-1.0"], [["1", "-1", "1"], ["1", "-1"]]),
        (["0.50", "007"], ["0.5", "7"], [["0.50", "007"], ["0.50", "007"]]),
        (["True", "False"], ["TRUE"], [["True", "False"], ["True"]]),
        (["3.1", "3.10", "2.0"], ["3.10"], [["3.1", "3.10", "2.0"], ["3.10"]]),
        (["0", "1"], ["-1", "-1"], [["0", "1"], [None, None]]),
        (["a", "b"], ["", "?"], [["a", "b"], [None, None]]),
        (["-1", "1"], ["-1", "-1"], [["-1", "1"], ["-1", "-1"]]),
        (["a", "b"], ["", "a"], [["a", "b"], ["a"]]),
    ],
)
def test_a_value_is_one_label_and_a_placeholder_is_none(table, train, test, expected):
    assert labels_of(load_dataset(table("a.csv", train), table("b.csv", test))) == expected


def test_an_authors_rows_join_however_the_number_is_written(load):
    dataset = load("a.csv", "user,label,text\nu,1,a\nu,1.0,b\nv,0,c\n", group="user")
    assert [document.text for document in dataset.train] == ["a\nb", "c"]


@pytest.mark.parametrize(("gold", "expected"), [("1", "1.0"), ("-1", None)])
def test_gold_labels_follow_the_same_rules(write, tmp_path, gold, expected):
    for name in ("train/1.0/a", "train/0.0/b", "test/c"):
        write(f"d/{name}", "text")
    write("d/goldtest.csv", f"c,{gold}\n")
    assert with_gold(load_dataset(tmp_path / "d")).test[0].label == expected


def test_withheld_labels_leave_no_gold_file(table, tmp_path):
    convert(table("a.csv", "01"), table("b.csv", ["-1"]), tmp_path / "out")
    assert not (tmp_path / "out/goldtest.csv").exists()


@pytest.mark.parametrize(
    "labels",
    [
        ["acq", "cocoa", "acq;cocoa"],
        ["cooking", "tips", "cooking#tips"],
        ["a", "b", "a, b"],
        ["joy", "fear", '{"choices": ["joy", "fear"]}'],
        ["['a']", "['b']", "['a', 'b']"],
        ["1", "2", "3", "1 2", "2 3"],
    ],
)
def test_several_labels_in_a_cell_stop_the_job(table, labels):
    with pytest.raises(NgramError, match="several labels"):
        load_dataset(table("a.csv", labels))
    kept = load_dataset(table("a.csv", labels), options=TableOptions(keep_combinations=True))
    assert labels_of(kept)[0] == labels


def test_a_label_may_hold_a_mark(table):
    labels = ["C", "C#", "C++", "a,b", "pop", "rock", "pop rock", "AC/DC"]
    assert labels_of(load_dataset(table("a.csv", labels)))[0] == labels


def test_choices_among_the_labels_of_json_stop_the_job_too(load):
    labels = ["joy", "fear", {"choices": ["joy"]}, {"choices": ["joy", "fear"]}]
    records = [{"text": f"post {n}", "label": label} for n, label in enumerate(labels)]
    assert labels_of(load("a.json", json.dumps(records[:3])))[0] == ["joy", "fear", "joy"]
    with pytest.raises(NgramError, match="several labels"):
        load("a.json", json.dumps(records))
