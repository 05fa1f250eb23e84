import csv
import errno
import json
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.datasets.conversion import convert, default_output
from ngram_engine.datasets.loading import load_dataset
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.gold import with_gold
from ngram_engine.runtime.errors import NgramError

GROUPED = TableOptions(group="author")
AWKWARD = ["sci fi", "AC/DC", "AC_DC", "AC%2FDC", "a,b", "..", "CON", "Pos", "pos", "=1+1", "-1"]
AWKWARD += ["../../up", "/etc", ".git", "end.", "猫" * 200, "猫" * 201, "'=x"]


@pytest.fixture
def posts(tmp_path):
    """posts(rows of author, label, text) -> the path of a new table."""

    def posts(rows, name="posts.csv"):
        with open(tmp_path / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("author", "label", "text"), *rows])
        return tmp_path / name

    return posts


@pytest.fixture
def table(posts):
    return posts([(f"u{n % 10}", "xy"[n % 2], f"post number {n}") for n in range(50)])


def contents(path):
    dataset = with_gold(load_dataset(path))
    return [
        sorted((d.label, d.text.strip()) for d in side) for side in (dataset.train, dataset.test)
    ]


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["", *"abcdef"]),
        st.sampled_from(["", *"xxy"]),
        st.sampled_from(["", "hi", "two\nlines", "café"]),
    ),
    max_size=40,
)


@given(ROWS)
def test_grouping_agrees_with_a_plain_reference(posts, tmp_path, tiny_blocks, rows):
    rows = [("z", "x", "first"), *filter(any, rows)]
    by_author = defaultdict(lambda: defaultdict(list))
    for author, label, text in filter(all, rows):
        by_author[author][label].append(text.replace("\n", " "))
    kept = [max(own.items(), key=lambda item: len(item[1])) for own in by_author.values()]

    result = convert(posts(rows), None, tmp_path / "out", GROUPED, replace=True)
    train, test = contents(tmp_path / "out")
    assert sorted(train + test) == sorted((label, "\n".join(texts)) for label, texts in kept)
    assert result.rows_written == sum(len(texts) for _, texts in kept)
    assert result.rows_read == len(rows) == result.rows_written + len(result.skipped)
    assert result.conflicts.keys() == {author for author, own in by_author.items() if len(own) > 1}
    seen = {line for _, text in train for line in text.split("\n")}
    assert result.overlap == sum(line in seen for _, text in test for line in text.split("\n"))


def test_conflicts_and_authors_on_both_sides(posts, tmp_path):
    train = posts([("a", "y", "odd"), ("a", "x", "one"), ("a", "x", "two"), ("b", "y", "same")])
    test = posts([("b", "y", "leak"), ("c", "new", "same")], "test.csv")
    result = convert(train, test, tmp_path / "out", GROUPED)
    assert contents(tmp_path / "out") == [[("x", "one\ntwo"), ("y", "same")], [("new", "same")]]
    assert result.skipped == [
        (str(train), 2, "author 'a' is otherwise labelled 'x'"),
        (str(test), 2, "author 'b' is also in training"),
    ]
    assert result.conflicts == {"a": {"x": 2, "y": 1}}
    assert result.shared_texts == [(str(test), 3, "same")]
    assert "not in training (1 document): 'new'" in " ".join(result.warnings)
    keep = TableOptions(group="1", keep_conflicts=True)
    assert convert(train, test, tmp_path / "all", keep).train == {"x": 1, "y": 2}


def test_a_made_split_leaks_neither_texts_nor_authors(posts, table, tmp_path):
    repeats = posts([("", "xy"[n % 2], f"text {n % 20}") for n in range(100)], "repeats.csv")
    result = convert(repeats, None, tmp_path / "a")
    assert (result.test, result.overlap) == ({"x": 10, "y": 10}, 0)
    convert(table, None, tmp_path / "b")
    train, test = ({text[-1] for _, text in side} for side in contents(tmp_path / "b"))
    assert len(test) == 2 and not train & test


def test_a_split_column_is_kept(write, tmp_path):
    path = write("a.csv", "text,label,Split\none,x,train\ntwo,y,dev\nthree,x,TEST\nfour,y,later\n")
    result = convert(path, None, tmp_path / "out", test_fraction=0.5)
    assert "`test_fraction` is not used" in result.warnings[0]
    assert contents(tmp_path / "out") == [[("x", "one"), ("y", "two")], [("x", "three")]]
    assert [skip.line for skip in result.skipped] == [5]


def test_a_test_table_may_have_other_columns_or_no_labels(table, write, tmp_path):
    convert(table, write("t.tsv", "Label\tTEXT\ny\thello there\n"), tmp_path / "a")
    assert contents(tmp_path / "a")[1] == [("y", "hello there")]
    convert(table, write("t.csv", "id,text\n1,hello there\n"), tmp_path / "b")
    assert contents(tmp_path / "b")[1] == [(None, "hello there")]
    convert(table, write("u.csv", "text\nhello, there\n"), tmp_path / "c")
    assert contents(tmp_path / "c")[1] == [(None, "hello, there")]
    with pytest.raises(NgramError, match="do not begin with the training data's labels"):
        convert(table, write("t.txt", "hello there\ngood day\n"), tmp_path / "d")


def test_test_columns_are_found_without_a_header(write, tmp_path):
    train = write("a.tsv", "x\tone of them\ny\tthe other\n")
    convert(train, write("t.tsv", "hello there\tx\n"), tmp_path / "out")
    assert contents(tmp_path / "out")[1] == [("x", "hello there")]


def test_odd_labels_are_named(posts, tmp_path):
    path = posts([("", label, f"text {n}") for n, label in enumerate([*"xxxxx", "x\u200b"])])
    twins, lone = convert(path, None, tmp_path / "out").warnings
    assert "'x', 'x\u200b'" in twins and "single document" in lone


@pytest.mark.parametrize("options", [TableOptions(text=("3",), label="2"), GROUPED])
def test_awkward_labels_and_authors_come_back(posts, tmp_path, options):
    rows = [
        (f"{name}{n or ''}", name, f"text {i} {n}")
        for i, name in enumerate(AWKWARD)
        for n in range(2)
    ]
    out = tmp_path / "deep/er/out"
    result = convert(posts(rows), None, out, options)
    train, test = contents(out)
    assert sorted(train + test) == sorted(row[1:] for row in rows)
    assert {label for label, _ in test} == set(AWKWARD) == result.train.keys()
    assert all(
        out in path.parents or path.name == "posts.csv"
        for path in tmp_path.rglob("*")
        if path.is_file()
    )
    assert len({str(path).lower() for path in tree(out)}) == len(tree(out))
    assert ",=" not in (out / "goldtest.csv").read_text("utf-8")
    assert "'Pos', 'pos'" in " ".join(result.warnings)
    if options.group:
        convert(out, None, tmp_path / "back.jsonl")
        lines = (tmp_path / "back.jsonl").read_text("utf-8").splitlines()
        assert sorted(json.loads(line)["document"] for line in lines) == sorted(
            row[0] for row in rows
        )


def test_labels_can_be_lowered(posts, tmp_path):
    path = posts([("a", "Pos", "one"), ("b", "pos", "two"), ("c", "NEG", "three")])
    result = convert(path, None, tmp_path / "out", TableOptions(lower_labels=True), test_fraction=0)
    assert (result.train, result.warnings) == ({"neg": 1, "pos": 2}, [])


def test_test_file_names_tell_nothing(posts, tmp_path):
    rows = [(f"{label}{n}", label, f"post {label}{n}") for label in "xy" for n in range(100)]
    convert(posts(rows), None, tmp_path / "out", GROUPED)
    test = with_gold(load_dataset(tmp_path / "out")).test
    assert [document.name for document in test] == [f"{n:02}.txt" for n in range(1, 41)]
    assert 5 <= sum(document.label == "x" for document in test[:20]) <= 15


def test_only_a_dataset_is_replaced_and_only_on_request(table, tmp_path, write, monkeypatch):
    out = tmp_path / "out"
    out.mkdir()
    convert(table, None, out)
    write("out/hypothesis-2-word-0.8.csv", "")
    with pytest.raises(NgramError, match="replace=True"):
        convert(table, None, out)
    convert(table, None, out, GROUPED, replace=True)
    assert len(contents(out)[0]) == 8 and (out / "hypothesis-2-word-0.8.csv").exists()

    write("out/.git/HEAD", "mine")
    write("photos/train/engine.jpg", "mine")
    write("pets/train/cat/1.png", b"\x89PNG\0")
    write("code/train/models/net.py", "import torch")
    write("code/test/test_net.py", "assert True")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    before = tree(tmp_path)
    for source, target in [
        (table, out),
        (table, tmp_path / "photos"),
        (table, tmp_path / "pets"),
        (table, tmp_path / "code"),
        (table, tmp_path),
        (table, "."),
        (table, table),
        (out, out),
        (out, out / "train/new"),
    ]:
        with pytest.raises(NgramError, match="Choose another"):
            convert(source, None, target, replace=True)
    assert tree(tmp_path) == before


@pytest.mark.parametrize("stage", ["Reading", "Splitting", "Writing", "renaming"])
def test_an_interrupted_run_changes_nothing(table, tmp_path, monkeypatch, stage):
    convert(table, None, tmp_path / "out")
    before, rename = tree(tmp_path), Path.rename

    def cancel(step):
        if step.stage == stage:
            raise KeyboardInterrupt

    def fail(path, target):
        if path.name == "dataset":
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail if stage == "renaming" else rename)
    with pytest.raises(KeyboardInterrupt):
        convert(table, None, tmp_path / "out", GROUPED, replace=True, progress=cancel)
    assert tree(tmp_path) == before


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl.gz", "a.ft"])
def test_a_dataset_survives_export(posts, tmp_path, name):
    texts = ["=SUM(A1)", '@pal hi, "you"', "'=quoted\ttab", "- a list"]
    rows = [("", label, f"{text} {i}") for i, label in enumerate(AWKWARD) for text in texts]
    convert(posts(rows), None, tmp_path / "out")
    convert(tmp_path / "out", None, tmp_path / name)
    test = tmp_path / "a.test.ft" if name == "a.ft" else None
    convert(tmp_path / name, test, tmp_path / "back")
    assert contents(tmp_path / "back") == contents(tmp_path / "out")
    with pytest.raises(NgramError, match="replace=True"):
        convert(tmp_path / "out", None, tmp_path / name)
    with pytest.raises(NgramError, match="would be read as an input"):
        convert(tmp_path / "out", None, tmp_path / "out/goldtest.csv", replace=True)


def test_exports_keep_text_as_text(posts, tmp_path):
    path = posts([("", "=x", "=1+1"), ("", "sci fi", "@pal hi\n__label__z")])
    convert(path, None, tmp_path / "a.csv")
    convert(path, None, tmp_path / "a.txt", to="fasttext")
    assert (tmp_path / "a.csv").read_text() == (
        "split,document,label,text\ntrain,1,'=x,'=1+1\ntrain,2,sci fi,\"'@pal hi\n__label__z\"\n"
    )
    assert (tmp_path / "a.txt").read_text() == (
        "__label__=x =1+1\n__label__sci%20fi @pal hi ___label__z\n"
    )


def test_replaced_fasttext_lines_leave_no_stale_test_file(table, tmp_path):
    convert(table, None, tmp_path / "a.ft", test_fraction=0.2)
    assert (tmp_path / "a.test.ft").exists()
    convert(table, None, tmp_path / "a.ft", replace=True)
    assert not (tmp_path / "a.test.ft").exists()


def test_large_documents_are_written_whole(posts, tmp_path, tiny_blocks, monkeypatch):
    monkeypatch.setattr("ngram_engine.datasets.collect.spool._WORTH_A_WRITE", 20)
    rows = [(f"u{n % 2}", "xy"[n % 2], f"post number {n}") for n in range(60)]
    convert(posts(rows), None, tmp_path / "out", GROUPED, test_fraction=0)
    assert (tmp_path / "out/train/x/u0.txt").read_text() == "".join(f"{r[2]}\n" for r in rows[::2])


def test_a_full_disk_is_an_error_that_leaves_nothing(table, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("ngram_engine.datasets.collect.spool.Spool._file_rows", fail)
    with pytest.raises(NgramError, match="out: No space"):
        convert(table, None, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [table]


def test_default_output():
    assert default_output("in/reviews.csv.gz") == Path("data/reviews")
    assert default_output("banking/train.csv") == Path("data/banking")
    assert default_output("data/banking/train.csv") == Path("data/banking-dataset")


@pytest.mark.parametrize(
    ("path", "train", "test"),
    [
        ("sms-spam/SMSSpamCollection", 5574, 0),
        ("banking77", 10_003, 3080),
        ("thucnews/dev.txt", 10_000, 0),
        ("thucnews/test.txt", 10_000, 0),
        ("sst2", 6920, 1821),
        ("trec/train_5500.label", 5452, 0),
    ],
)
def test_public_sets_lose_no_row(corpora, path, train, test):
    options = TableOptions(encoding="latin-1" if "trec" in path else "utf-8")
    dataset = load_dataset(corpora / path, None, options)
    assert (len(dataset.train), len(dataset.test), dataset.skipped) == (train, test, [])


def test_text_messages_keep_their_quotation_marks(corpora):
    path = corpora / "sms-spam/SMSSpamCollection"
    expected = [
        line.partition("\t")[2].strip() for line in path.read_text("utf-8").strip().split("\n")
    ]
    assert [document.text for document in load_dataset(path).train] == expected


def test_one_text_column_may_be_a_bare_name(write):
    table = write("posts.csv", "title,body,label\nHi,one two,a\nHo,three four,b\n")
    dataset = load_dataset(table, options=TableOptions(text="title"))
    assert [document.text for document in dataset.train] == ["Hi", "Ho"]


def converted(table, out, options, *, by_first_release):
    convert(table, None, out, options)
    if by_first_release:
        (out / ".written").unlink()
    return out


@pytest.mark.parametrize("by_first_release", [False, True])
@pytest.mark.parametrize("options", [TableOptions(), GROUPED])
@pytest.mark.parametrize(
    "mine",
    ["train/x/photo.png", "train/x/notes.txt", "train/x/99.txt", "train/z/a.txt", "train/x/.keep",
     "train/x/more/1.txt", "test/scan.pdf", "test/11.txt", "README", "train/empty/"],
)  # fmt: skip
def test_replacing_removes_nothing_that_was_added(table, tmp_path, options, by_first_release, mine):
    out = converted(table, tmp_path / "out", options, by_first_release=by_first_release)
    (out / mine).parent.mkdir(exist_ok=True)
    (out / mine).mkdir() if mine.endswith("/") else (out / mine).write_text("mine")
    before = tree(out)
    with pytest.raises(NgramError, match=mine.removesuffix("1.txt")):
        convert(table, None, out, replace=True)
    assert tree(out) == before


def test_a_document_added_under_the_next_number_is_not_removed(table, tmp_path, write):
    convert(table, None, tmp_path / "out")
    write("out/train/x/41.txt", "mine")
    with pytest.raises(NgramError, match=r"41\.txt"):
        convert(table, None, tmp_path / "out", replace=True)


@pytest.mark.parametrize("options", [TableOptions(), GROUPED])
def test_a_dataset_without_a_manifest_is_replaced(posts, table, tmp_path, options):
    rows = [(f"{name}{n}", name, f"text {name} {n}") for name in AWKWARD for n in range(3)]
    out = converted(posts(rows, "old.csv"), tmp_path / "out", options, by_first_release=True)
    assert convert(table, None, out, replace=True).train.keys() == {"x", "y"}


def test_lines_that_were_not_exported_with_the_file_are_left(table, tmp_path, write):
    mine = write("a.test.ft", "__label__x mine\n")
    convert(table, None, tmp_path / "a.ft", replace=True)
    assert mine.exists()


@pytest.mark.parametrize("text", ["-2+3", "+1+1", "@A1", "- a list", "=A1"])
def test_no_exported_text_is_a_formula(posts, tmp_path, text):
    convert(posts([("", "x", text), ("", "y", "-1")]), None, tmp_path / "a.csv")
    assert f",'{text}\n" in (tmp_path / "a.csv").read_text()
    assert [d.text for d in load_dataset(tmp_path / "a.csv").train] == [text, "-1"]


@pytest.mark.parametrize("with_authors", [False, True])
def test_copies_in_another_case_or_spacing_stay_on_one_side(posts, tmp_path, with_authors):
    forms = [str, str.upper, lambda text: text.replace(" ", "  "), lambda t: t.replace(",", " ,")]
    rows = [
        (f"u{n}-{k}" if with_authors else "", "xy"[n % 2], form(f"Post, number {n}"))
        for k, form in enumerate(forms)
        for n in range(40)
    ]
    assert convert(posts(rows), None, tmp_path / "out").test == {"x": 16, "y": 16}
    train, test = ({text.split()[-1] for _, text in side} for side in contents(tmp_path / "out"))
    assert not train & test


@pytest.mark.parametrize("heading", ["usage", "split"])
@pytest.mark.parametrize("first", [10, 6000])
def test_a_split_column_is_known_by_its_values(load, heading, first):
    lines = [
        f"post {n},{'xy'[n % 2]},{'test' if n >= first else 'train'}" for n in range(first + 4)
    ]
    dataset = load("a.csv", "\n".join([f"text,label,{heading}", *lines]))
    assert (len(dataset.train), len(dataset.test)) == (first, 4)


def test_a_column_that_only_began_like_a_split_loses_no_row(load):
    lines = [f"post {n},{'xy'[n % 2]},{'bus' if n > 6000 else 'train'}" for n in range(6010)]
    assert len(load("a.csv", "\n".join(["text,label,by", *lines])).train) == 6010


@pytest.mark.parametrize("late", [{"split": "test"}, {"meta": {"use": "Test"}}])
@pytest.mark.parametrize("early", [{}, {"split": None}])
def test_a_split_that_appears_late_is_kept(load, early, late):
    early = early if "split" in late else {}
    records = [
        {"text": f"post {n}", "label": n % 2, **(late if n >= 7000 else early)} for n in range(7010)
    ]
    dataset = load("a.jsonl", "\n".join(map(json.dumps, records)))
    assert (len(dataset.train), len(dataset.test)) == (7000, 10)
