import csv
import random
from collections import defaultdict
from itertools import permutations

import pytest

from ngram_engine.datasets.conversion import convert
from ngram_engine.datasets.loading import load_dataset
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.previewing import preview
from ngram_engine.datasets.read.gold import with_gold
from ngram_engine.runtime.errors import NgramError

WORDS = 'so good, we ran; to the sea lol @pal #sun it\'s "fine" a|b at 10:30 again'.split()  # noqa: SIM905


def sentence(chance):
    return " ".join(["oh", *chance.choices(WORDS, k=chance.randint(3, 9))])


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("tweet_id,screen_name,gender,lang,tweet", ["", "author", "label", "", "text"]),
        ("Id,UserID,Sentiment (0/1),Source,ReviewText", ["", "author", "label", "", "text"]),
        ("n,who,verdict,origin,remark", ["", "", "label", "", "text"]),
        ("id,category,label,kind,body", ["", "", "label", "", "text"]),
    ],
)
def test_roles_from_names_and_values(write, header, roles):
    chance = random.Random(0)
    lines = [f"{n}\tu{n % 8}\t{'xy'[n % 2]}\ten\t{sentence(chance)}" for n in range(40)]
    seen = preview(write("a.tsv", "\n".join([header.replace(",", "\t"), *lines])))
    assert list(map(seen.role_of, range(5))) == roles
    assert (seen.problem, seen.labels, seen.lines[0]) == (None, {"x": 20, "y": 20}, 2)


@pytest.mark.parametrize(
    ("header", "setting"),
    [("topic,sentiment,text,other", "label"), ("a,b,text,c", "label"), ("label,b,one,two", "text")],
)
def test_an_unclear_choice_lists_the_columns(load, header, setting):
    lines = [
        f"{'xy'[n % 2]},{'pqr'[n % 3]},this is text {n} here,and so is this one {n}"
        for n in range(30)
    ]
    with pytest.raises(NgramError) as raised:
        load("a.csv", "\n".join([header, *lines]))
    assert raised.value.setting == setting
    assert f"  1 {header.partition(',')[0]}: 'x', 'y'" in str(raised.value)


@pytest.mark.parametrize(
    "content", ["id,text\n1,one thing\n2,another\n", "label,kind,text\n,x,one\n,x,two\n"]
)
def test_nothing_stands_in_for_missing_labels(load, content):
    with pytest.raises(NgramError, match="holds the label"):
        load("a.csv", content)


def test_the_author_can_be_the_label_but_a_label_is_no_text(rows, load):
    content = "id,text,author\n" + "".join(f"{n},line {n} here,{'AB'[n % 2]}\n" for n in range(30))
    assert rows("a.csv", content)[1] == ("B", "line 1 here")
    with pytest.raises(NgramError, match="holds the text"):
        load("a.csv", "author,topic\nann,cats\nbo,dogs\nann,cats\n")


def test_names_are_not_taken_for_short_texts(write):
    lines = [
        f"Ann Lee{n % 4}\t{['oh dear', 'good day all', 'so so'][n % 3]}\t{'mf'[n % 2]}\n"
        for n in range(24)
    ]
    assert preview(write("a.tsv", "".join(lines))).roles[:2] == ((1,), 2)


def test_columns_by_name_or_number_and_joined(rows, load):
    content = "Title,Class Index,Body\nBig news,1,it rained\n,2,it snowed\n"
    expected = [("1", "Big news it rained"), ("2", "it snowed")]
    assert rows("a.csv", content, text=("title", "BODY"), label="class_index") == expected
    assert rows("a.csv", content, text=("1", "3"), label="2") == expected
    for wrong in ("4", "0", "nope"):
        with pytest.raises(NgramError, match=f"no column '{wrong}'"):
            load("a.csv", content, label=wrong)


def test_a_preview_changes_roles_and_reads_only_the_start(write):
    path = write("a.csv", b"a,label,text\n" + b"p,x,some words\n" * 300_000 + b"\xff")
    seen = preview(path)
    assert seen.with_role(0, "text") == TableOptions(text=("3", "1"), label="2")
    assert seen.with_role(0, "author") == TableOptions(text=("3",), label="2", group="1")
    assert preview(path, seen.with_role(0, "label")).labels.keys() == {"p"}
    assert preview(path, TableOptions(label="z")).problem == "there is no column 'z'"


LAYOUTS = [
    (order, separator, header, quoted)
    for order in [*permutations("agt"), "iagt", "tgai", "angt", "adtg"]
    for separator, quoted in [("\t", False), (",", True), (",", False), (";", True), ("|", False)]
    for header in (False, True)
] + [(order, " ", header, False) for order in permutations("agt") for header in (False, True)]
HEADINGS = {"a": "userid", "g": "gender", "t": "tweet", "i": "id", "n": "name", "d": "date"}


@pytest.mark.parametrize(("order", "separator", "header", "quoted"), LAYOUTS)
def test_raw_twitter_in_any_layout(tmp_path, monkeypatch, order, separator, header, quoted):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/rawtwitter").mkdir(parents=True)
    chance = random.Random(f"{order}{separator}")
    expected = {}
    for side, authors in (("train", range(6)), ("test", range(6, 9))):
        lines, posts = [[HEADINGS[column] for column in order]] * header, defaultdict(list)
        for n in range(40):
            author = chance.choice(authors)
            cells = {
                "a": str(1000 + author),
                "n": f"Ann Lee{author // 4}{author % 2}",
                "g": ("female", "male")[author % 2],
                "t": sentence(chance),
                "i": str(7_000_000 + n),
                "d": f"2016-02-{n % 20 + 1:02} 10:{n:02}",
            }
            lines.append([cells[column] for column in order])
            posts[author, cells["g"]].append(cells["t"])
        expected[side] = {(label, "\n".join(own) + "\n") for (_, label), own in posts.items()}
        with open(f"data/rawtwitter/{side}.txt", "w", newline="") as file:
            if quoted:
                csv.writer(file, delimiter=separator).writerows(lines)
            else:
                file.writelines(separator.join(line) + "\n" for line in lines)
    assert convert().rows_written == 80
    dataset = with_gold(load_dataset("data/twitter"))
    for side in expected:
        assert {(d.label, d.text) for d in getattr(dataset, side)} == expected[side]
