"""Every row and value comes out as it went in, whatever the two formats are."""

import codecs
import csv
import datetime
import decimal
import io
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import NgramError, TableOptions, load_dataset
from ngram_engine.datasets import is_table, write_corrected
from ngram_engine.models import score_table
from ngram_engine.text.files import read_text

RESULTS = ["perplexity", "log_prob", "tokens", "oov"]
FORMATS = ["csv", "tsv", "jsonl", "parquet", "xlsx"]


@pytest.fixture
def through(model, tmp_path, read):
    """through(path, "csv") -> the rows that are written, less their results."""

    def through(path, format, **options):
        score_table(model, path, tmp_path / f"out.{format}", force=True, **options)
        rows = read(tmp_path / f"out.{format}")
        return [{name: row[name] for name in row if name not in RESULTS} for row in rows]

    return through


@pytest.mark.parametrize("format", FORMATS)
def test_a_csv_cell_stays_the_text_that_it_was(through, write, format):
    path = write("a.csv", 'id,Text,note\n007," café, ""au"" lait ",1.50\n1e3,@pal hi,- item\n')
    assert through(path, format) == [
        {"id": "007", "Text": ' café, "au" lait ', "note": "1.50"},
        {"id": "1e3", "Text": "@pal hi", "note": "- item"},
    ]


CELLS = st.text(" ,;\t\"\n\r'aé", max_size=12)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=20), st.sampled_from(["\n", "\r\n"]))
def test_whatever_the_csv_module_writes_passes_through(through, write, tiny_batches, rows, ending):
    rows = [{"id": str(n), "text": text, "more": more} for n, (text, more) in enumerate(rows)]
    writer = csv.DictWriter(content := io.StringIO(), rows[0], lineterminator=ending, quoting=1)
    writer.writeheader()
    writer.writerows(rows)
    assert through(write("a.csv", content.getvalue()), "csv") == rows


def test_a_json_line_is_copied_letter_for_letter(model, write, tmp_path):
    lines = [
        '{"text":"a\\u00e9 \\ud83d","n":1.10,"big":123456789012345678901234567890,"m":{"k":[]}}',
        "{}",
    ]
    score_table(model, write("a.jsonl", "\n".join(lines)), tmp_path / "out.jsonl.zst")
    first, second = read_text(tmp_path / "out.jsonl.zst").splitlines()
    assert first.startswith(lines[0][:-1] + ', "perplexity": ')
    assert json.loads(second) == {"perplexity": None, "log_prob": None, "tokens": 0, "oov": 0}


TEXTS = st.text('ab }"\\\r\n\0é😀', max_size=8) | st.sampled_from(["\ud83d", None, 7, ["a", "b"]])


@given(
    st.lists(st.dictionaries(st.sampled_from(["text", "more"]), TEXTS), max_size=40), st.booleans()
)
def test_json_lines_give_what_a_json_array_gives(
    model, write, read, tmp_path, tiny_batches, records, spaced
):
    """The first is read in blocks of bytes, and the second a value at a time."""
    records = [{"text": "one fish"}, {"text": "two fish"}, *records]
    lines = write("a.jsonl", (" \r\n" if spaced else "\n").join(map(json.dumps, records)))
    score_table(model, lines, tmp_path / "lines.jsonl")
    score_table(model, write("a.json", json.dumps(records)), tmp_path / "array.jsonl")
    rows = read(tmp_path / "lines.jsonl")
    assert rows == read(tmp_path / "array.jsonl")
    assert [{name: row[name] for name in row if name not in RESULTS} for row in rows] == records


def test_nested_and_late_values_reach_every_format(through, jsonl, tiny_batches):
    records = [{"text": f"post {n}", "meta": {"tags": ["a"], "n": n}, "id": n} for n in range(60)]
    records[-1] |= {"late": True, "id": "x", "meta": {"tags": [], "n": 0.5}}
    path = jsonl("a.jsonl", records)
    assert through(path, "jsonl") == records
    first, *_, last = through(path, "csv")
    assert (json.loads(first["meta"]), first["late"], last["late"]) == (
        records[0]["meta"],
        "",
        "true",
    )
    first, *_, last = through(path, "parquet")
    assert first == records[0] | {"id": "0", "late": None} and last == records[-1]


def test_parquet_keeps_its_types(model, through, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    table = arrow.table(
        {
            "text": ["one fish", None],
            "share": arrow.array([0.1, None], arrow.float32()),
            "took": arrow.array([1, 2], arrow.duration("ns")),
            "day": [datetime.date(2020, 1, 2), None],
            "price": [decimal.Decimal("1.50"), None],
            "kind": arrow.array(["a", "b"]).dictionary_encode(),
            "meta": [{"k": [1]}, None],
        }
    )
    parquet.write_table(table, tmp_path / "a.parquet")
    score_table(model, tmp_path / "a.parquet", tmp_path / "b.parquet")
    assert (
        parquet.read_table(tmp_path / "b.parquet")
        .drop_columns(RESULTS)
        .equals(parquet.read_table(tmp_path / "a.parquet"))
    )
    row = through(tmp_path / "a.parquet", "jsonl")[0]
    assert [row[n] for n in ("share", "day", "price", "meta")] == [
        0.1,
        "2020-01-02",
        "1.50",
        {"k": [1]},
    ]
    assert through(tmp_path / "a.parquet", "xlsx")[0]["price"] == 1.5


def test_a_workbook_keeps_its_types(through, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    row = {
        "text": "one fish",
        "n": 7,
        "code": "007",
        "when": datetime.datetime(2020, 1, 2, 3),
        "ok": True,
        "x": None,
    }
    for cells in (["Export"], [], list(row), list(row.values())):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    assert through(tmp_path / "a.xlsx", "xlsx") == [row]


FORMULAS = ["=1+1", "-2+3", "+1+1", "@A1", "@SUM(A1)", "-cmd|' /c calc'!A0", " =A1"]


def test_no_cell_becomes_a_formula(through, jsonl, tmp_path):
    path = jsonl("a.jsonl", [{"text": text, "=n": -1} for text in [*FORMULAS, "<r>x</r>"]])
    assert through(path, "csv")[:-1] == [{"text": f"'{text}", "'=n": "-1"} for text in FORMULAS]
    assert [row["text"] for row in through(path, "xlsx")] == [*FORMULAS, "<r>x</r>"]
    sheet = pytest.importorskip("openpyxl").load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


def test_a_sheet_loses_no_digit_and_cuts_no_text(through, jsonl):
    assert through(jsonl("a.jsonl", [{"text": "a", "id": 10**18 + 1}]), "xlsx")[0]["id"] == str(
        10**18 + 1
    )
    with pytest.raises(NgramError, match=r"line 2: 'text' has more than"):
        through(jsonl("b.jsonl", [{"text": "a"}, {"text": "a " * 20_000}]), "xlsx")


@pytest.mark.parametrize(("text", "has_mark"), [("café", True), ("cafe", False)])
def test_excel_is_told_of_utf8_where_it_matters(through, jsonl, tmp_path, text, has_mark):
    through(jsonl("a.jsonl", [{"text": text}]), "csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8) == has_mark


@pytest.mark.parametrize("format", FORMATS)
def test_a_name_that_is_taken_is_not_overwritten(through, jsonl, format):
    (row,) = through(jsonl("a.jsonl", [{"text": "one", "Tokens": "a", "Tokens_new": "b"}]), format)
    assert (row["Tokens"], row["Tokens_new"], int(row["tokens_new2"])) == ("a", "b", 2)


def test_nor_is_one_that_is_taken_late(model, jsonl, read, tmp_path, tiny_batches):
    path = jsonl("a.jsonl", [{"text": "one"}] * 60 + [{"text": "one", "tokens": "mine"}])
    account = score_table(model, path, tmp_path / "out.jsonl")
    first, *_, last = read(tmp_path / "out.jsonl")
    assert (first["tokens"], last["tokens"], last["tokens_new"]) == (2, "mine", 2)
    assert "tokens_new" in account.notes[-1]


def test_an_empty_row_is_no_row_but_one_without_text_is(through, write):
    rows = through(write("a.csv", "id,text\n1,one fish\n\n,\n2,\n,\n"), "csv")
    assert rows == [{"id": "1", "text": "one fish"}, {"id": "2", "text": ""}]


def test_headings_may_repeat_or_be_empty(model, write, tmp_path):
    score_table(model, write("a.csv", ",x,x,text\n0,a,b,one fish\n"), tmp_path / "out.csv")
    header, row = (tmp_path / "out.csv").read_text().splitlines()
    assert header.startswith(",x,x,text,perplexity") and row.startswith("0,a,b,one fish,")


@pytest.mark.parametrize("heading", ["text", "review", "Complaint"])
def test_a_table_may_have_one_column(through, write, heading):
    texts = ["it was late, again", "", "no parcel came at all", "the box was crushed"]
    path = write("a.csv", "\n".join([heading, *(f'"{text}"' for text in texts)]) + "\n")
    assert through(path, "jsonl") == [{heading: text} for text in texts]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "id,text\n"), ("a.csv", ""), ("a.jsonl", "")]
)
def test_a_table_may_have_no_rows(through, write, format, name, content):
    assert through(write(name, content), format) == []


def test_bad_rows_are_reported_with_their_lines(model, write, read, tmp_path):
    path = write("a.jsonl", '{"text": "one"}\n{"text": "cu\n\n7\n{"text": null}\n')
    account = score_table(model, path, tmp_path / "out.jsonl")
    assert account.left_out == [
        (str(path), 2, "not valid JSON"),
        (str(path), 4, "not a JSON object"),
    ]
    assert [row["tokens"] for row in read(tmp_path / "out.jsonl")] == [2, 0]
    path = write("a.csv", "id,text,n\n1,one fish,5\n2,red, blue fish,6\n3\n4,two fish,7\n")
    assert [row.line for row in score_table(model, path, tmp_path / "out.csv").mended] == [3, 4]
    assert [row["text"] for row in read(tmp_path / "out.csv")][1:3] == ["red, blue fish", ""]


def test_a_failure_leaves_the_earlier_output(model, write, jsonl, tmp_path, tiny_batches):
    good = jsonl("a.jsonl", [{"text": "one"}] * 60)
    score_table(model, good, tmp_path / "out.jsonl")
    bad = write("b.jsonl", good.read_bytes() + b"\xff")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(NgramError, match="line 61"):
        score_table(model, bad, tmp_path / "out.jsonl")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_only_earlier_results_are_replaced_unasked(model, jsonl, tmp_path):
    first, second = (
        jsonl(name, [{"text": "one"}, {"text": "two"}]) for name in ("a.jsonl", "b.jsonl")
    )
    for _ in range(2):
        score_table(model, first, tmp_path / "out.csv")
    with pytest.raises(NgramError, match="holds data"):
        score_table(model, first, second)
    with pytest.raises(NgramError, match="also an input"):
        score_table(model, first, first, force=True)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"text": "one"}\n', True),
        ("id,text\n1,one\n", True),
        ("ham\tsee you\n" * 6, True),
        ("__label__a one\n", True),
        ("Hello, text\nand, more\n", False),
        ("one, two\n" * 9, False),
        ('["Go," he said.]\nShe went.\n', False),
        ("\tAn indented line.\n" * 9, False),
        ("le chat\tthe cat\n" * 9, False),
    ],
)
def test_a_table_is_known_by_its_content_and_prose_is_not_one(write, content, expected):
    assert is_table(write("a.txt", content), TableOptions()) == expected
    assert not is_table(write("a.csv", content), TableOptions(format="text"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_corrected_copy_keeps_the_other_columns(model, jsonl, read, tmp_path, format):
    records = [{"id": f"0{n}", "text": f"post {n} here", "label": n % 2} for n in range(4)]
    source = tmp_path / f"a.{format}"
    write_corrected(jsonl("first.jsonl", records), source, {})
    places = [document.place for document in load_dataset(source).train]
    write_corrected(source, tmp_path / f"b.{format}", {places[0]: "1", places[2]: None})
    first, second, _, fourth = read(source)
    assert read(tmp_path / f"b.{format}") == [first | {"label": second["label"]}, second, fourth]


def test_a_nested_label_is_corrected_in_place(jsonl, read, tmp_path):
    path = jsonl("a.jsonl", [{"text": "a b", "user": {"id": n, "gender": "mf"[n]}} for n in (0, 1)])
    write_corrected(path, tmp_path / "b.jsonl", {load_dataset(path).train[0].place: "x"})
    assert [row["user"] for row in read(tmp_path / "b.jsonl")] == [
        {"id": 0, "gender": "x"},
        {"id": 1, "gender": "f"},
    ]


def test_a_lone_record_may_hold_a_list_of_objects(through, jsonl):
    records = [{"text": "one fish", "spans": [{"at": 1}, {"at": 2}]}]
    assert through(jsonl("a.jsonl", records), "jsonl") == records


@pytest.mark.parametrize("rows", [0, 60])
def test_a_json_ending_gives_an_array(model, jsonl, tmp_path, tiny_batches, rows):
    score_table(model, jsonl("a.jsonl", [{"text": "one\ntwo"}] * rows), tmp_path / "out.json")
    assert [row["text"] for row in json.loads((tmp_path / "out.json").read_text())] == [
        "one\ntwo"
    ] * rows


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("best", [None, 1.0])
def test_a_pipe_is_known_by_its_content(through, jsonl, tmp_path, format, best):
    records = [{"id": "007", "text": "one fish"}, {"id": "008", "text": "two fish"}]
    write_corrected(
        jsonl("a.jsonl", [r | {"label": "x"} for r in records]), tmp_path / f"b.{format}", {}
    )
    reading, writing = os.pipe()
    os.write(writing, (tmp_path / f"b.{format}").read_bytes())
    os.close(writing)
    rows = through(f"/dev/fd/{reading}", "jsonl", best=best)
    os.close(reading)
    assert rows == [record | {"label": "x"} for record in records]


@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", '"one"\n"two"\n'), ("a.json", '["one", "two"]')]
)
def test_bare_json_strings_are_texts(through, write, name, content):
    assert through(write(name, content), "jsonl") == [{"text": "one"}, {"text": "two"}]
