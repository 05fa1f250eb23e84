"""The five public classification sets, as tables of `label,text` that every tool reads alike."""

import csv
import tarfile

from tests.benchmarks.measure import SCRATCH
from tests.shared_data import CORPORA

FOLDER = SCRATCH / "classify"


def _lines(name, encoding="utf-8"):
    return (CORPORA / name).read_text(encoding).removesuffix("\n").split("\n")


def _newsgroups(side):
    with tarfile.open(CORPORA / "20news-bydate.tar.xz") as archive:
        found = sorted(
            (member.name.split("/")[-2:], archive.extractfile(member).read().decode("latin-1"))
            for member in archive
            if member.isfile() and f"-{side}/" in member.name
        )
    return [(label, text) for (label, _), text in found]


def _banking(side):
    with open(CORPORA / "banking77" / f"{side}.csv", encoding="utf-8", newline="") as file:
        return [(label, text) for text, label in list(csv.reader(file))[1:]]


def _sst(side):
    return [line.split(" ", 1) for line in _lines(f"sst2/stsa.binary.{side}")]


def _trec(side):
    name = {"train": "train_5500", "test": "TREC_10"}[side]
    lines = _lines(f"trec/{name}.label", "latin-1")
    return [(line.split(":")[0], line.split(" ", 1)[1]) for line in lines]


def _thucnews(side):
    name = {"train": "dev", "test": "test"}[side]
    return [line.split("\t")[::-1] for line in _lines(f"thucnews/{name}.txt")]


SETS = {
    "20 Newsgroups": _newsgroups,
    "Banking77": _banking,
    "SST-2": _sst,
    "TREC": _trec,
    "THUCNews": _thucnews,
}


def tables(name):
    """The paths of a set's training and test tables."""
    paths = [FOLDER / f"{name.replace(' ', '-')}-{side}.csv" for side in ("train", "test")]
    for path, side in zip(paths, ("train", "test"), strict=True):
        if not path.exists():
            FOLDER.mkdir(parents=True, exist_ok=True)
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("label", "text"), *SETS[name](side)])
    return paths


def newsgroups_folder():
    """20 Newsgroups as a dataset folder."""
    folder = FOLDER / "20-Newsgroups"
    if not (folder / "goldtest.csv").exists():
        gold = []
        for side in ("train", "test"):
            for number, (label, text) in enumerate(_newsgroups(side)):
                path = folder / side / (label if side == "train" else "") / f"{number:05}"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
                gold += [f"{path.name},{label}\n"] * (side == "test")
        (folder / "goldtest.csv").write_text("".join(gold))
    return folder
