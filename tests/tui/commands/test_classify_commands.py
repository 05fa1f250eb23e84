import csv
import subprocess
import sys

import pytest

from ngram_data import SAMPLES

MESSAGES = SAMPLES / "messages.csv"


@pytest.fixture
def folder(write):
    for number in range(20):
        write(f"data/train/pets/{number}", "the cat sat on the mat\n")
    write("data/train/pets/.DS_Store", b"\0\1")
    write("data/train/ads/Thumbs.db", b"\0\1")
    write("data/train/ads/0", "buy now\n")
    write("data/test/pets", "buy now\n")
    write("data/test/rug", "the cat sat on a red rug\n")
    write("data/test/z", "\nthe cat sat on the mat\n\n")
    return write("data/goldtest.csv", "pets,ads\nrug,pets\nz,pets\n").parent


@pytest.fixture
def saved(cli, tmp_path):
    assert cli("classify", MESSAGES, "--save", tmp_path / "saved").status == 0
    return tmp_path / "saved"


def test_the_textbook_rule_prints_only_its_accuracy(cli, folder):
    status, out, err = cli("classify", folder, 2, "word", 0.8)
    assert (status, out) == (0, "0.666666666667\n")
    assert "Majority baseline: 66.7%" in err
    assert (folder / "hypothesis-2-word-0.8.csv").read_text() == "pets,ads\nrug,ads\nz,pets\n"


def test_hypotheses_need_no_gold_file(cli, folder):
    (folder / "goldtest.csv").unlink()
    assert cli("classify", folder, 2, "word", 0.8)[:2] == (0, "")
    assert (folder / "hypothesis-2-word-0.8.csv").read_text() == "pets,ads\nrug,ads\nz,pets\n"


def test_the_hypothesis_file_spells_lam_as_it_was_typed(cli, folder):
    cli("classify", folder, 2, "character", "1")
    assert (folder / "hypothesis-2-character-1.csv").exists()


def test_the_default_on_a_dataset_folder(cli, folder):
    found = cli("classify", folder, "--json").json
    assert (found["accuracy"], found["macro_f1"]) == (1, 1)
    assert (found["labels"], found["confusion"]) == (["ads", "pets"], [[1, 0], [0, 2]])
    assert not list(folder.glob("hypothesis*"))


def test_a_folder_per_label_and_a_separate_test_set(cli, folder, write):
    test = write("test.csv", "text,label\nthe cat is red,pets\nbuy it now,ads\n")
    assert cli("classify", folder / "train", "--test", test, "--json").json["accuracy"] == 1


def test_the_report(cli):
    out = cli("classify", MESSAGES, "--explain").out
    for part in ("95% interval", "Majority baseline", "Macro F1", "Recall", "Confusion matrix"):
        assert part in out
    assert "Deciding n-grams" in out


def test_many_labels_get_a_list_of_confusions(cli, write):
    rows = [f"label{at % 77},word{at % 77 // 2} number {at}\n" for at in range(77 * 5)]
    out = cli("classify", write("many.csv", "label,text\n" + "".join(rows))).out
    assert "Commonest confusions" in out
    assert "Confusion matrix" not in out


def test_the_cross_entropy_method(cli):
    found = cli("classify", MESSAGES, "--unit", "character", "--smoothing", "laplace", "--json")
    assert found.json["method"] == "cross-entropy (laplace, character 5-grams)"


def test_odd_labels_come_back_unchanged_and_stay_text(cli, write, tmp_path):
    labels = ["sci fi", "AC/DC", "a,b", "..", "=1+1", "[red]", "Pos", "pos"]
    rows = [f'"{label}",word{at} and {n}\n' for at, label in enumerate(labels) for n in range(5)]
    table, report = write("odd.csv", "label,text\n" + "".join(rows)), tmp_path / "report.csv"
    found = cli("classify", table, "--predictions", report, "--json").json
    assert found["labels"] == sorted(labels)
    assert any("Pos" in note for note in found["notes"])
    assert "'=1+1" in {row["true"] for row in csv.DictReader(report.read_text().splitlines())}
    assert "[red]" in cli("classify", table).out


def test_a_file_in_another_encoding_is_named(cli, folder, write):
    write("data/train/ads/latin", b"caf\xe9")
    status, _, err = cli("classify", folder)
    assert status == 2
    assert "latin, line 1" in err
    assert "--encoding" in err
    assert cli("classify", folder, "--encoding", "latin-1").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([2, "word"], "expected N UNIT LAM"),
        ([0, "word", 0.8], "takes a whole number from 1 to 32"),
        ([2, "word", 1.5], "takes a number from 0 to 1"),
        ([2, "words", 0.8], "takes one of word, character"),
        ([2, "word", 0.8, "--save", "x"], "cannot be saved"),
        (["--method", "default", "-n", 3], "cross-entropy"),
        (["--lam", 0.5], "--method textbook"),
        ([2, "word", 0.8, "--unit", "word"], "does not go with --unit"),
        (["--smoothing", "none"], "--smoothing takes one of"),
        (["--save", "x", "--predictions", "x"], "Give each its own"),
    ],
)
def test_bad_settings(cli, folder, arguments, message):
    status, out, err = cli("classify", folder, *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("name", ["goldtest.csv", "train/ads/0", "test/rug"])
@pytest.mark.parametrize("command", [("classify", "--predictions"), ("sweep", "-o")])
def test_an_output_never_replaces_the_data(cli, folder, name, command):
    before = (folder / name).read_bytes()
    status, _, err = cli(command[0], folder, command[1], folder / name)
    assert (status, (folder / name).read_bytes()) == (2, before)
    assert "an input" in err


@pytest.mark.parametrize("option", ["--save", "--predictions"])
@pytest.mark.parametrize(
    ("data", "name", "status"),
    [
        (".", "train/ads/new", 2),
        (".", "test/new", 2),
        ("train", "train/ads/new", 2),
        (".", "reports/new", 0),
        (".", "new", 0),
    ],
)
def test_an_output_never_joins_the_data(cli, folder, option, data, name, status):
    (folder / "reports").mkdir()
    outcome = cli("classify", folder / data, option, folder / name)
    assert (outcome.status, (folder / name).exists()) == (status, not status)
    assert ("read as an input" in outcome.err) == bool(status)


def test_one_label_is_not_enough(cli, write):
    table = write("one.csv", "label,text\nx,some words\nx,more words\n")
    status, _, err = cli("classify", table, "--label", "label", "--text", "text")
    assert status == 2
    assert "only one label, 'x'" in err


def test_predict_keeps_blank_lines(cli, saved, write):
    lines = write("lines.txt", "good\n\n   \nbad\n")
    found = cli("predict", saved, lines, "--per-line", "--json").json["predictions"]
    assert [row["label"] is None for row in found] == [False, True, True, False]
    rows = cli("predict", saved, lines, "--per-line").out.splitlines()
    assert [row.split("\t")[2] for row in rows] == ["good", "", "   ", "bad"]


def test_predict_explains(cli, saved, write):
    text = write("dinner.txt", "Fry the onions.")
    (found,) = cli("predict", saved, text, "--explain", "--json").json["predictions"]
    assert found["label"] == "cooking"
    assert "onions" in [item["ngram"] for item in found["evidence"]]
    assert '"onions" +' in cli("predict", saved, text, "--explain").out


def test_predict_reads_standard_input_without_scikit_learn(saved):
    command = [sys.executable, "-X", "importtime", "-m", "ngram_tui", "predict", saved, "-"]
    done = subprocess.run(command, input="Fry the onions.", capture_output=True, text=True)
    assert done.stdout.startswith("cooking\t")
    assert "numba" in done.stderr
    assert "sklearn" not in done.stderr


def test_sweep(cli, tmp_path):
    options = ["--orders", "1,2", "--lams", "0.5,0.9", "-o", tmp_path / "sweep.csv"]
    found = cli("sweep", MESSAGES, *options, "--json").json
    accuracies = [row["accuracy"] for row in found["results"]]
    assert accuracies == sorted(accuracies, reverse=True)
    rows = list(csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines()))
    assert [float(row["accuracy"]) for row in rows] == accuracies
    best = [found["best"][key] for key in ("n", "unit", "lam")]
    alone = cli("classify", MESSAGES, *best, "--json").json
    assert found["best"]["test_accuracy"] == alone["accuracy"]
    assert "Test baseline" in cli("sweep", MESSAGES, *options).out


def test_a_classifier_replaces_only_a_classifier_unless_forced(cli, saved, write):
    assert cli("classify", MESSAGES, "--save", saved).status == 0
    notes = write("notes.txt", "my only copy")
    status, _, err = cli("classify", MESSAGES, "--save", notes)
    assert (status, notes.read_text()) == (2, "my only copy")
    assert "--force" in err
    assert cli("classify", MESSAGES, "--save", notes, "--force").status == 0


@pytest.mark.parametrize(("option", "name"), [("--save", "x.arpa"), ("--predictions", "x.xlsx")])
def test_an_ending_that_promises_another_format_is_refused(cli, tmp_path, option, name):
    assert "promises" in cli("classify", MESSAGES, option, tmp_path / name).err


@pytest.mark.parametrize("command", [("classify", "--predictions"), ("sweep", "-o")])
def test_a_report_on_standard_output_is_not_mixed_with_the_summary(cli, command):
    status, out, err = cli(command[0], MESSAGES, command[1], "-")
    assert status == 0
    assert len({len(row) for row in csv.reader(out.splitlines())}) == 1
    assert "baseline" in err


def test_folds_and_suspects(cli, write, tmp_path):
    lines = MESSAGES.read_text("utf-8").splitlines()
    header = lines[0].split(",")
    row = {"label": "football", "text": "Fry the onions and garlic in butter and add salt"}
    table = write("t.csv", "\n".join([*lines, ",".join(row.get(name, "") for name in header)]))
    found = cli("classify", table, "--folds", 4, "--suspects", tmp_path / "s.csv", "--json").json
    assert (found["folds"], found["test_documents"]) == (4, 141)
    assert found["coverage"][0]["accuracy"] == found["accuracy"]
    assert len(found["telling"]["cooking"]) == 10
    first, *rest = csv.DictReader((tmp_path / "s.csv").read_text("utf-8").splitlines())
    assert list(first) == ["document", "label", "predicted", "confidence", "text"]
    assert (first["document"], first["predicted"], len(rest)) == ("t.csv:142", "cooking", 140)
    out = cli("classify", table, "--suspects", tmp_path / "s.csv").out
    assert all(part in out for part in ("in 5 folds", "Accuracy against coverage", "Most telling"))


def test_the_accuracy_is_that_of_the_small_file(cli, write, tmp_path):
    header, *rows = MESSAGES.read_text("utf-8").splitlines()
    train, test = (write(f"{k}.csv", "\n".join([header, *rows[k::2]])) for k in (0, 1))
    options = ["--test", test, "--save", tmp_path / "small", "--max-size", "4K", "--json"]
    accuracy = cli("classify", train, *options).json["accuracy"]
    assert (tmp_path / "small").stat().st_size <= 4096
    assert cli("predict", tmp_path / "small", test, "-o", tmp_path / "out.csv").status == 0
    labelled = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert sum(row["label"] == row["predicted"] for row in labelled) / len(labelled) == accuracy


def test_training_imports_neither_scikit_learn_nor_an_encoder():
    command = [sys.executable, "-X", "importtime", "-m", "ngram_tui", "classify", MESSAGES]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not any(name in imports for name in ("sklearn", "onnxruntime", "huggingface_hub"))
