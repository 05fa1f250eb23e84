import gzip
import io
import json
import os
import struct
import sys
import zipfile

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
    "pandas columns, named rows": json.dumps(
        {name: {f"doc{n}": cell for n, cell in enumerate(v)} for name, v in COLUMNS.items()}
    ),
    "pandas index, named rows": json.dumps(dict(zip("abcd", RECORDS, strict=True))),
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


@pytest.mark.parametrize(
    "layout",
    [
        list,
        lambda records: [[record["text"], record["label"]] for record in records],
        lambda records: {name: [record[name] for record in records] for name in records[0]},
    ],
)
def test_json_can_hold_both_sides(load, layout):
    dataset = load(
        "a.json", json.dumps({"train": layout(RECORDS[:3]), "test": layout(RECORDS[3:])})
    )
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


@pytest.mark.parametrize("depth", [900, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}"), ('[{"a":', "}]")])
def test_deep_json_is_read_or_reported(load, depth, opening, closing):
    deep = f'{{"label": 1, "text": "deep", "more": {opening * depth}1{closing * depth}}}'
    dataset = load("a.jsonl", LINES + deep)
    assert len(dataset.train) + len(dataset.skipped) == 5
    with pytest.raises(NgramError):
        load("a.json", f"{opening * depth}1{closing * depth}")


@pytest.mark.parametrize("gap", [", ", " , "])
def test_a_fasttext_label_may_be_followed_by_a_comma(rows, gap):
    assert rows("a.txt", "".join(f"__label__{label}{gap}{text}\n" for label, text in ROWS)) == ROWS


@pytest.mark.parametrize("mark", "@#~")
@pytest.mark.parametrize("template", ["{text}{mark}{label}", "{label}{mark}{text}"])
def test_an_unusual_separator_is_named(load, rows, mark, template):
    data = [(("good", "bad")[n % 2], f"w{n} firm {n} .") for n in range(30)]
    content = "\n".join(template.format(label=label, text=text, mark=mark) for label, text in data)
    with pytest.raises(NgramError, match=f"separator='{mark}'"):
        load("a.txt", content)
    assert rows("a.txt", content, separator=mark) == data


def test_lines_that_begin_alike_may_still_end_in_their_label(load):
    with pytest.raises(NgramError, match="separator='@'"):
        load("a.txt", "".join(f"The firm {n} .@{'pn'[n % 2]}\n" for n in range(30)))


@pytest.mark.parametrize("names", [("de.txt", "en.txt"), ("news.de", "news.en")])
def test_a_file_per_label(write, tmp_path, names):
    for side in ("train", "test"):
        write(f"in/{side}/{names[0]}", "guten Tag\n\nbis bald\n")
        write(f"in/{side}/{names[1]}", "good day")
    expected = [("guten Tag", "de"), ("bis bald", "de"), ("good day", "en")]
    dataset = load_dataset(tmp_path / "in")
    assert [d[1:3] for d in dataset.train] == [d[1:3] for d in dataset.test] == expected
    assert dataset.train[1].name == f"{names[0]}:3"
    write("new/letter.txt", "one\ntwo")
    write("new/memo.txt", "three")
    unlabelled = load_dataset(tmp_path / "in/train", tmp_path / "new").test
    assert [d[1:3] for d in unlabelled] == [("one\ntwo", None), ("three", None)]


def test_a_pipe_among_the_label_folders_is_passed_over(write, tmp_path):
    write("in/a/1", "one")
    write("in/b/1", "two")
    os.mkfifo(tmp_path / "in/pipe")
    os.mkfifo(tmp_path / "in/a/pipe")
    assert len(load_dataset(tmp_path / "in").train) == 2


def test_a_workbook_is_known_by_its_content(rows):
    assert rows("a.xls", workbook({"S": [("label", "text"), *ROWS]})) == ROWS


@pytest.mark.parametrize("corner", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_costs_no_memory(load, corner):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [("label", "text"), ("x", "a"), (None, "b"), ("y", "c")]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active[corner] = "stray"
    book.save(content := io.BytesIO())
    dataset = load("a.xlsx", content.getvalue())
    assert [d[1:3] for d in dataset.train] == [("a", "x"), ("b", "x"), ("c", "y")]
    assert [skip.line for skip in dataset.skipped] == [1048576]


def open_document(*rows):
    def cell(text):
        if text.startswith("<"):
            return text
        text, _, span = text.partition("/")
        return (
            f'<table:table-cell office:value-type="string" table:number-rows-spanned="{span or 1}">'
            f"<text:p>{text}</text:p></table:table-cell>"
        )

    body = "".join(
        row
        if isinstance(row, str)
        else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:body><table:table table:name="S">{body}</table:table></office:body>',
        )
    return content.getvalue()


def test_merged_cells_of_an_open_document_sheet(load, rows):
    def gap(times):
        return f'<table:table-row table:number-rows-repeated="{times}">{empty}</table:table-row>'

    empty, covered = "<table:table-cell/>", "<table:covered-table-cell/>"
    cells = [
        gap(2),
        [empty, "label", "text"],
        [empty, "x/2", "a"],
        [empty, covered, "b"],
        [empty, "y", "c"],
    ]
    assert rows("a.ods", open_document(*cells)) == [("x", "a"), ("x", "b"), ("y", "c")]
    with pytest.raises(NgramError, match="stray cell"):
        load("a.ods", open_document(*cells, gap(1_000_000), [empty] * 25 + ["stray"]))


def test_parquet_types_that_python_would_change(rows):
    arrow = pytest.importorskip("pyarrow")
    classes = {"_type": "ClassLabel", "names": ["neg", "pos"]}
    features = {"tags": {"_type": "Sequence", "feature": classes}, "meta": {"y": classes}}
    columns = {
        "text": ["one", "two"],
        "share": arrow.array([0.1, 1], arrow.float32()),
        "tags": [[1], [0]],
        "meta": [{"y": 1}, {"y": 0}],
        "took": arrow.array([1, 2], arrow.duration("ns")),
        "laps": arrow.array([[1], [2]], arrow.list_(arrow.time64("ns"))),
    }
    table = arrow.table(
        columns, metadata={"huggingface": json.dumps({"info": {"features": features}})}
    )
    pytest.importorskip("pyarrow.parquet").write_table(table, content := io.BytesIO())
    for label, expected in {
        "share": ["0.1", "1"],
        "tags": ["pos", "neg"],
        "meta.y": ["pos", "neg"],
    }.items():
        assert [
            found for found, _ in rows("a.parquet", content.getvalue(), label=label)
        ] == expected


@pytest.mark.parametrize(
    ("start", "name"), [(b"%PDF-1.7\n\0", "a PDF"), (b"mmap lm http:\0", "KenLM")]
)
def test_a_foreign_file_is_named(load, start, name):
    with pytest.raises(NgramError, match=name):
        load("a.csv", start)


def test_a_binary_sheet_with_a_far_corner_is_refused(load):
    old = b"\xd0\xcf\x11\xe0" + struct.pack("<HHIIHHH", 0x200, 14, 0, 65536, 0, 256, 0)
    with zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        extent = b"\x81\x01\x00\x94\x01\x10" + struct.pack("<4I", 0, 1048575, 0, 25)
        archive.writestr("xl/worksheets/sheet1.bin", extent)
    for name, content in [("a.xls", old), ("a.xlsb", new.getvalue())]:
        with pytest.raises(NgramError, match="stray cell"):
            load(name, content)
