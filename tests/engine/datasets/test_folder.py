import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.datasets.loading import load_dataset
from ngram_engine.datasets.names import UNSAFE_IN_FILE, Namer, escape, unescape
from ngram_engine.datasets.read.gold import with_gold
from ngram_engine.datasets.tables.spreadsheet_safe import protect, unprotect, write_csv
from ngram_engine.runtime.errors import NgramError


@pytest.fixture
def folder(write, tmp_path):
    for name in ("train/100%/a", "train/sci fi/a", "train/sci fi/.DS_Store", "test/é 1.txt"):
        write(f"d/{name}", "  some text\n")
    write("d/test/2.txt", "")
    return tmp_path / "d"


def test_a_folder_made_by_hand_needs_no_gold_file(folder):
    dataset = with_gold(load_dataset(folder))
    assert [document.label for document in dataset.train] == ["100%", "sci fi"]
    assert [d[:3] for d in dataset.test] == [
        ("2.txt", "", None),
        ("é 1.txt", "  some text\n", None),
    ]


def test_loading_does_not_open_the_gold_file(folder, write):
    write("d/goldtest.csv", b"\xff")
    dataset = load_dataset(folder)
    with pytest.raises(NgramError, match="goldtest"):
        with_gold(dataset)


@pytest.mark.parametrize(
    "gold",
    [
        "2.txt,100%\né 1.txt,sci fi",
        "\ufefffilename,label\r\n2.txt,100%\r\n\r\n,\r\ne\u0301 1.txt,sci fi\r\n",
        "sep=;\nAnswers\n\nFile;Class;\n 2.TXT ; 100% ;\né 1.txt;Sci Fi;\n",
        "100%\ttest/2.txt\rsci fi\ttest/é 1.txt\r",
        '"2.txt" , "100%"\n"é 1.txt" , "sci fi"\n',
    ],
)
def test_gold_files_as_people_save_them(folder, write, gold):
    write("d/goldtest.csv", gold)
    assert [d.label for d in with_gold(load_dataset(folder)).test] == ["100%", "sci fi"]


def test_gold_rows_that_do_not_match_are_named(folder, write):
    write("d/goldtest.csv", "2.txt,100%\ngone.txt,x\n")
    notes = " ".join(with_gold(load_dataset(folder)).notes)
    assert "'gone.txt'" in notes and "'é 1.txt'" in notes
    for gold, cause in [
        ("2.txt,a\n2.txt,b", "line 2.*both"),
        ("x,y", "no row"),
        ("2.txt,a,b", "3 fields"),
    ]:
        write("d/goldtest.csv", gold)
        with pytest.raises(NgramError, match=cause):
            with_gold(load_dataset(folder))


NAMES = st.text("aA%2F. /\\:~\0é\n", min_size=1) | st.sampled_from(["CON", "nul.txt", "Thumbs.db"])


@given(st.lists(NAMES))
def test_names_are_safe_distinct_and_reversible(names):
    assert [unescape(escape(name)) for name in names] == names
    files = list(map(Namer(UNSAFE_IN_FILE), names))
    assert len({file.lower() for file in files}) == len(names)
    for file in files:
        assert not set(file) & set("/\\:\0\n ") and file == file.strip(".")
        assert file.lower() not in ("con", "nul.txt", "thumbs.db")


def test_a_report_holds_no_formula(tmp_path):
    write_csv(tmp_path / "r.csv", [["=1+1", "@x", "-2+3", "a;=b"], ["-1", "+", -0.5, None]])
    assert (tmp_path / "r.csv").read_text() == "'=1+1,'@x,'-2+3,\"a;=b\"\n-1,+,-0.5,\n"


@given(st.lists(st.text("'=+-@1a,\"\n\t "), min_size=2, max_size=4))
def test_a_report_reads_back(tmp_path, cells):
    write_csv(tmp_path / "r.csv", [cells])
    with open(tmp_path / "r.csv", newline="") as file:
        assert [list(map(unprotect, row)) for row in csv.reader(file)] == [cells]
    assert not any(protect(cell).startswith(("=", "@")) for cell in cells)
