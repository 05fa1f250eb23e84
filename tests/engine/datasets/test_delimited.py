import bz2
import csv
import gzip
import io
import lzma
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ngram_engine.datasets.read.delimited.dialect import Dialect
from ngram_engine.datasets.read.delimited.fields import cut_fields
from ngram_engine.runtime.errors import NgramError

ROWS = [
    ("pos", "a fine film, and a warm one"),
    ("négatif", "dull; far too long at the café"),
    ("pos", 'she said "bravo" twice'),
    ("négatif", "the plot went nowhere at all"),
    ("pos", "I would see it again"),
    ("négatif", "not worth the ticket"),
]


def table(rows=ROWS, header=("label", "text"), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(
        [header, *rows] if header else rows
    )
    return out.getvalue()


CLEAN = table()
SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": table(lineterminator="\r\n"),
    "cr": table(lineterminator="\r"),
    "no last line end": CLEAN.rstrip(),
    "header case and padding": table(header=(" LABEL ", "Text  ")),
    "unfamiliar header": table(header=("verdict", "remark")),
    "unfamiliar header of two words": table(header=("Routing Queue", "Customer Remark")),
    "pandas header": table(header=("0", "1")),
    "padded values": table([(f" {label}  ", f"  {text} ") for label, text in ROWS]),
    "padding around quotes": table(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "space after separator": CLEAN.replace("pos,", "pos, ").replace("tif,", "tif, "),
    "empty rows": "\n" + CLEAN.replace("\npos", "\n\n,\n  \npos") + ",\n\n",
    "title": "Film reviews\n\n" + CLEAN,
    "title with separators": "Film reviews,\nExported,2024\n" + CLEAN,
    "title above an unfamiliar header": "Spring export\n" + table(header=("verdict", "remark")),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "sep line without a header": "sep=|\r\n" + table(header=None, delimiter="|"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows only": "label,text\n" + table(header=None, lineterminator=",\n"),
    "trailing separator, no header": table(header=None, lineterminator=",\n"),
    "nfd": unicodedata.normalize("NFD", CLEAN),
    "backslash escapes": table(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "row names as R writes them": "label,text\n"
    + table([(n, *row) for n, row in enumerate(ROWS, 1)], None),
    "index as pandas writes it": table(
        [(n, *row) for n, row in enumerate(ROWS)], ("", "label", "text")
    ),
    "never quoted": "".join(f"{label},{text}\n" for label, text in ROWS),
    "never quoted, label last": "text,label\n"
    + "".join(f"{text},{label}\n" for label, text in ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(rows, how):
    assert rows("reviews.csv", SAVED[how]) == ROWS


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [("text", "label"), None])
@pytest.mark.parametrize("name", ["a.CSV", "a.txt", "a.xls"])
def test_any_separator_with_or_without_a_header(rows, separator, header, name):
    assert rows(name, table([row[::-1] for row in ROWS], header, delimiter=separator)) == ROWS


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed(rows, ending, module):
    assert rows(f"a.csv.{ending}", module.compress(CLEAN.encode())) == ROWS


def test_options_override_what_is_found(rows):
    assert rows("a.txt", "x§a§b\ny§c d\nx§e\n", separator="§")[:2] == [("x", "a§b"), ("y", "c d")]
    assert rows("a.csv", CLEAN, header=False)[0] == ("label", "text")
    assert rows("a.csv", table(header=None), header=True) == ROWS[1:]
    assert rows("a.tsv", 'x\t"a b"\ny\tc d\n', quotes=False)[0] == ("x", '"a b"')


@pytest.mark.parametrize(
    "first", [("question", "what is this"), ("ads", "buy now"), ("user1", "hello"), ("text", "hi")]
)
def test_a_first_row_of_data_is_not_taken_for_a_header(rows, first):
    data = [first, *[("user2", "the cat sat on the mat")] * 5]
    data += [(first[0], "once more")] * (first[0] in ("question", "text"))
    assert rows("a.csv", table(data, None)) == data


def test_a_huge_field(rows):
    long = ("pos", 'word, "more"\n' * 100_000 + "end")
    assert rows("a.csv", table([long, *ROWS])) == [long, *ROWS]


@pytest.mark.parametrize("padding", [0, 40])
def test_bare_quotation_marks_never_merge_rows(rows, tiny_blocks, padding):
    data = [("spam", f"plain {n}") for n in range(padding)] + [
        ("ham", '"opens and never closes'),
        ("spam", "in between"),
        ("ham", 'closes here"'),
        ("ham", '"Hello" she said'),
        ("spam", '"open to the end of the file'),
        ("ham", "last"),
    ]
    assert rows("sms", "".join(f"{label}\t{text}\n" for label, text in data)) == data


def test_marks_that_could_be_either_are_named(load, rows):
    content = 'label,text\npos,"one\nneg,two\npos,three"\nneg,four\n'
    with pytest.raises(NgramError, match=r"line 2: .*line 4.*quotes=False"):
        load("a.csv", content)
    assert len(rows("a.csv", content, quotes=False)) == 4
    assert rows("a.csv", content, quotes=True)[0] == ("pos", "one\nneg,two\npos,three")


def test_a_line_that_ends_every_text_is_no_row(rows):
    data = [("pn"[n % 2], f"Hi team, order {n} is late.\nThanks, Anna") for n in range(20)]
    assert rows("a.csv", table(data)) == data


def test_a_table_inside_a_tab_separated_text_is_not_silently_rows(load, rows):
    data = [("pn"[n % 2], f"note {n}") for n in range(20)] + [("p", "Late.\nItem\tQty\nbolt\t5")]
    with pytest.raises(NgramError, match="quotes=True"):
        load("a.tsv", table(data, delimiter="\t"))
    assert rows("a.tsv", table(data, delimiter="\t"), quotes=True) == data


TEXTS = st.text(" ,;|\t\"\n\\'abé", min_size=1, max_size=20).map(lambda text: f"a {text} b")


@given(
    st.lists(st.tuples(st.sampled_from(["pos", "neg"]), TEXTS), min_size=1, max_size=30),
    st.sampled_from(",;|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_whatever_the_csv_module_writes_comes_back(load, tiny_blocks, data, separator, quoting):
    dataset = load("a.csv", table(data, delimiter=separator, quoting=quoting))
    assert [(document.label, document.text) for document in dataset.train] == data
    lines = [2 + sum(text.count("\n") + 1 for _, text in data[:i]) for i in range(len(data))]
    assert [document.name for document in dataset.train] == [f"a.csv:{line}" for line in lines]


@given(
    st.lists(
        st.text(' ,"ab', max_size=8).map(lambda text: text.strip() or "x"), min_size=2, max_size=30
    )
)
def test_a_tab_separated_line_is_always_one_row(load, tiny_blocks, texts):
    content = "".join(f"{'xy'[n % 2]}\t{text}\n" for n, text in enumerate(texts))
    dataset = load("a.tsv", content, label="1", text=("2",), header=False)
    assert len(dataset.train) + len(dataset.skipped) == len(texts)


@given(st.lists(st.sampled_from([*',,\n"é', '""', '"a"', '"a,\n"']), min_size=1).map("".join))
@example('"a""",\n"b\nc"\n"open\n')
def test_cutting_a_block_at_once_agrees_with_the_csv_module(block):
    block += "\n"
    if (cut := cut_fields(block, 1, Dialect(","))) is None:
        assert '"' in block
        return
    fields, next_line, rest = cut
    reader = csv.reader(io.StringIO(block.removesuffix(rest)), strict=True)
    expected = [(row or [""], reader.line_num + 1) for row in reader]
    cells = list(fields.cells)
    rows = [cells[first:][:width] for first, width in zip(fields.first, fields.widths, strict=True)]
    assert list(zip(rows, [*fields.lines[1:], next_line], strict=True)) == expected


def test_a_surplus_field_never_becomes_the_label(load):
    content = "text,label\n" + "one,pos\ntwo,neg,checked\nthree, or so,neg\nfour,neg\n" * 2
    dataset = load("a.csv", content)
    assert {document.label for document in dataset.train} == {"pos", "neg"}
    assert [skip.line for skip in dataset.skipped] == [3, 7]


def test_joined_files_may_each_have_a_bom(load):
    dataset = load("a.csv", ("\ufeff" + CLEAN) * 2)
    assert (len(dataset.train), dataset.skipped[0][1:]) == (12, (8, "repeats the header"))


@pytest.mark.parametrize("piece", ["word ", 'say "so", ', '"'])
def test_a_line_too_long_to_look_at_is_still_read_whole(rows, monkeypatch, piece):
    monkeypatch.setattr("ngram_engine.datasets.read.opened.LONG_LINE", 100)
    data = [("pos", f"a {piece * 300}z"), *ROWS]
    assert rows("a.csv", table(data)) == data


def test_each_skip_has_its_line_and_reason(load):
    content = (
        'text,label\n"two\nlines",pos\n,neg\nno label,\nalone\ntext,label\none,pos,odd\nfine,neg\n'
    )
    dataset = load("a.csv", content)
    assert [document.text for document in dataset.train] == ["two\nlines", "fine"]
    assert [skip[1:] for skip in dataset.skipped] == [
        (4, "no text"),
        (5, "no label"),
        (6, "has 1 field, not 2"),
        (7, "repeats the header"),
        (8, "has 3 fields, not 2"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "label,text\n", "no rows"),
        ("a.csv", b"label,text\npos,caf\xe9\n", "line 2.*encoding"),
        ("a.csv", "label,text\npos,\n", "it is not clear"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-20], "damaged"),
        ("a.csv", "author,label,text\nann,x,\nbo,y,\n", "holds the text"),
        pytest.param("a.csv", "a," * 30_000, "limit of 20,000 columns", id="wide"),
        ("a.zip", b"PK\x03\x04", "Unpack"),
    ],
)
def test_bad_files_name_the_cause(load, name, content, cause):
    with pytest.raises(NgramError, match=cause):
        load(name, content)


PIECES = [*',;\t|"\n []{}:\\', "label", "text", "pos", "1", "sep=", "__label__", "male", "é"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=60), st.sampled_from(["a.csv", "a.txt", "a.json"])
)
def test_any_text_gives_documents_or_an_error_of_ours(load, pieces, name):
    try:
        dataset = load(name, "".join(pieces))
    except NgramError as error:
        assert name in str(error)
    else:
        assert all(document.text and document.label for document in dataset.train)
