import gzip
import io
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.datasets.loading import load_dataset
from ngram_engine.runtime.errors import NgramError

ROWS = [("1", "a fine film"), ("0", "dull, and long"), ("1", "see the café"), ("0", "no plot")]
RECORDS = [{"id": n + 7, "label": int(label), "text": text} for n, (label, text) in enumerate(ROWS)]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
COLUMNS = {name: [record[name] for record in RECORDS] for name in RECORDS[0]}
JSON = {
    "lines": LINES,
    "lines with gaps": "\ufeff\n" + LINES.replace("\n", "\r\n\r\n"),
    "key case": LINES.replace('"text"', '" Text"', 1),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "a record a line": "[\n" + LINES.replace("\n", ",\n") + "]",
    "indented objects": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped": json.dumps({"version": 12, "data": RECORDS}),
    "rows as arrays": json.dumps([["label", "text"], *ROWS]),
    "columns": json.dumps(COLUMNS),
    "pandas columns": json.dumps({name: dict(enumerate(v)) for name, v in COLUMNS.items()}),
    "pandas index": json.dumps(dict(enumerate(RECORDS))),
    "pandas split": json.dumps({"columns": ["label", "text"], "data": ROWS}),
}


@pytest.mark.parametrize("layout", JSON)
@pytest.mark.parametrize("name", ["a.json", "a.JSONL", "a"])
def test_json_layouts(rows, layout, name):
    assert rows(name, JSON[layout]) == ROWS


@given(
    st.lists(st.text(' \n"\\[]{},:é😀a').map("a{}z".format), min_size=1, max_size=40),
    st.sampled_from([None, 1]),
)
def test_a_json_array_streams_across_chunks(rows, tiny_blocks, texts, indent):
    records = [{"label": n % 2, "text": text} for n, text in enumerate(texts)]
    content = json.dumps({"count": 123456789012, "rows": records}, indent=indent)
    assert rows("a.json", content) == [(str(r["label"]), r["text"]) for r in records]


def test_nested_fields(load):
    posts = [{"body": f"post {n}", "user": {"id": n % 2, "gender": "mf"[n % 2]}} for n in range(4)]
    content = "\n".join(map(json.dumps, posts))
    for options in ({"label": "user.gender", "group": "user.id"}, {"group": "id"}):
        found = [document[:3] for document in load("a.jsonl", content, **options).train]
        assert found == [("0", "post 0\npost 2", "m"), ("1", "post 1\npost 3", "f")]


def test_a_list_of_objects_gives_the_field_of_each(rows):
    users = [{"label": y, "posts": [{"text": "one"}, {}, {"text": y}]} for y in ("x", "y")]
    assert rows("a.json", json.dumps(users)) == [("x", "one x"), ("y", "one y")]


def test_json_may_list_texts_under_their_labels(rows):
    content = json.dumps({"ham": ["see you", "call me"], "spam": ["win big", "buy now"]})
    assert rows("a.json", content)[1:3] == [("ham", "call me"), ("spam", "win big")]


def test_json_can_hold_both_sides(load):
    dataset = load("a.json", json.dumps({"train": RECORDS[:3], "test": RECORDS[3:]}))
    assert (len(dataset.train), [document.text for document in dataset.test]) == (3, ["no plot"])


def test_bad_json_lines_are_skipped_and_half_an_emoji_is_not(load):
    odd = [
        '{"label": 1, "te',
        "7",
        '{"label": [1, 2], "text": "x"}',
        '{"label": null, "text": "x"}',
    ]
    dataset = load("a.jsonl", LINES + "\n".join([*odd, r'{"label": [1], "text": "cut \ud83d"}']))
    assert dataset.train[-1][1:3] == ("cut \ufffd", "1")
    assert [skip[1:] for skip in dataset.skipped] == [
        (5, "not valid JSON"),
        (6, "not a JSON object"),
        (7, "has several labels"),
        (8, "no label"),
    ]


@pytest.mark.parametrize("cut", [1, 2, 30])
def test_a_cut_json_array_is_an_error(load, cut):
    with pytest.raises(NgramError, match=r"line \d+: this is not valid JSON"):
        load("a.json", json.dumps(RECORDS, indent=1)[:-cut])


def test_fasttext(load):
    dataset = load(
        "a.txt", "__label__a one, two\n\nthree __label__b\n__label__a __label__b x\nbare\n"
    )
    assert [document[1:3] for document in dataset.train] == [("one, two", "a"), ("three", "b")]
    assert [skip[1:] for skip in dataset.skipped] == [(4, "has several labels"), (5, "no label")]


def test_label_text_lines_may_all_hold_commas(rows):
    data = [(str(n % 2), f"film {n} is good , or is it {n} ?") for n in range(30)]
    assert rows("a.train", "".join(f"{label} {text}\n" for label, text in data)) == data


def test_lines_may_have_a_title_and_a_header(rows):
    content = "Film reviews\n\nText Label\n" + "".join(f"{text} {y}\n" for y, text in ROWS)
    assert rows("a.txt", content) == ROWS


def test_coarse_labels(rows):
    content = "LOC:city Where is it ?\nHUM:ind Who is it ?\nLOC:other Where else ?\n"
    assert [label for label, _ in rows("a.label", content, coarse=":")] == ["LOC", "HUM", "LOC"]


def test_plain_text_is_not_taken_for_labelled_lines(load):
    words = "the a cat dog sat ran on under mat rug and then it was gone".split()  # noqa: SIM905
    with pytest.raises(NgramError, match="plain text"):
        load("a.txt", "\n".join(" ".join(words[n:] + words[:n]) for n in range(len(words))))


def workbook(sheets, merged=()):
    book = pytest.importorskip("openpyxl").Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_workbook(load, rows):
    cells = [
        [],
        [None, "Reviews"],
        [None, "Label", "Text"],
        *([None, float(a), b] for a, b in ROWS),
    ]
    content = workbook({"Notes": [["x", "a b"], ["y", "c d"]], "Data": [*cells, [], [None, 1]]})
    dataset = load("a.XLSX", content)
    assert [(document.label, document.text) for document in dataset.train] == ROWS
    assert [skip[1:] for skip in dataset.skipped] == [(9, "no text")]
    assert any("not 'Notes'" in note for note in dataset.notes)
    assert rows("a.xlsx.gz", gzip.compress(content), sheet="notes") == [("x", "a b"), ("y", "c d")]
    with pytest.raises(NgramError, match="'Notes', 'Data'"):
        load("a.xlsx", content, sheet="Nope")
    with pytest.raises(NgramError, match="cannot be read as a workbook"):
        load("a.xlsx", content[:300])


def test_a_merged_label_belongs_to_each_of_its_rows(rows):
    cells = [[], [None, "label", "text"], [None, "x", "a"], [None, None, "b"], [None, "y", "c"]]
    assert rows("a.xlsx", workbook({"S": cells}, ["B3:B4"])) == [("x", "a"), ("x", "b"), ("y", "c")]


def parquet(records, metadata=None):
    arrow = pytest.importorskip("pyarrow")
    table = arrow.Table.from_pylist(records, metadata=metadata)
    pytest.importorskip("pyarrow.parquet").write_table(table, content := io.BytesIO(), 3)
    return content.getvalue()


def test_parquet(load, rows):
    assert rows("a.parquet", parquet(RECORDS)) == ROWS
    nested = [{"text": r["text"], "meta": {"id": r["id"], "y": r["label"]}} for r in RECORDS]
    assert rows("a", parquet(nested), label="meta.y") == ROWS
    names = json.dumps({"info": {"features": {"label": {"names": ["neg", "pos"]}}}})
    assert rows("a.parquet", parquet(RECORDS, {"huggingface": names}))[0] == ("pos", "a fine film")
    with pytest.raises(NgramError, match="cannot be read as Parquet"):
        load("a.parquet", parquet(RECORDS)[:-10])


def test_parquet_without_pyarrow_gives_the_install_command(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(NgramError, match="pip install pyarrow"):
        load("a.parquet", b"PAR1")


def test_a_folder_per_label(write, tmp_path):
    for name in ("bus/1", "train/deep.txt", "train/.DS_Store", "bus/Thumbs.db", "README"):
        write(f"in/{name}", f" the {name}\n")
    write("in/bus/empty", " \n")
    write("in/bus/2.gz", gzip.compress(b"packed"))
    dataset = load_dataset(tmp_path / "in")
    found = [document[1:3] for document in dataset.train]
    assert found == [(" the bus/1", "bus"), ("packed", "bus"), (" the train/deep.txt", "train")]
    assert [skip.reason for skip in dataset.skipped] == ["not in a label's folder", "no text"]
    write("in/bus/3", b"ok\ncaf\xe9")
    with pytest.raises(NgramError, match=r"3, line 2: .*`encoding`"):
        load_dataset(tmp_path / "in")


def test_the_folder_that_an_archive_adds_is_not_a_label(write, tmp_path):
    for name in ("news-train/a/1", "news-train/b/2", "news-test/a/3"):
        write(f"in/news/{name}", name)
    dataset = load_dataset(tmp_path / "in")
    assert [[d.label for d in side] for side in (dataset.train, dataset.test)] == [
        ["a", "b"],
        ["a"],
    ]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINES.encode())))
    assert [(document.label, document.text) for document in load_dataset("-").train] == ROWS
