"""`convert` beside the time that Python's own parsers need merely to read the same file."""

import csv
import json
import random
import shutil
import sys
from pydoc_data.topics import topics

from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table

FOLDER = SCRATCH / "convert"
AUTHORS = 10_000
READ = {
    "csv": "import csv, sys\nfor _ in csv.reader(open(sys.argv[1], encoding='utf-8')): pass",
    "jsonl": "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)",
}
PREVIEW = """import sys, time
from ngram_engine.datasets.preview import preview
began = time.perf_counter()
assert preview(sys.argv[1]).problem is None
print(time.perf_counter() - began)"""
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")


def posts(name, rows, words=15, change=str):
    """A table of runs of real English, commas and quotation marks included, by random authors."""
    path = FOLDER / name
    if path.exists():
        return path
    text = change(" ".join(topics.values())).split()
    text = [word for word in text if any(map(str.isalpha, word))]
    chance = random.Random(0)
    draft = path.with_suffix(".part")
    with draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        if name.endswith(".csv"):
            writer.writerow(["author", "label", "text"])
        for number in range(rows):
            author, start = chance.randrange(AUTHORS), chance.randrange(len(text) - words)
            post = f"{' '.join(text[start : start + words])} {number}"
            row = {"author": f"user{author}", "label": ("female", "male")[author % 2], "text": post}
            if name.endswith(".csv"):
                writer.writerow(row.values())
            else:
                file.write(json.dumps(row) + "\n")
    return draft.rename(path)


def compare(title, path, repeat=3):
    out = FOLDER / "out"
    ours, peer = [], []
    for _ in range(repeat):
        shutil.rmtree(out, ignore_errors=True)
        command = (NGRAM_TUI, "convert", path, "-o", out, "--group", "author", "--json")
        ours.append(measure(*command, repeat=1))
        peer.append(measure(sys.executable, "-c", READ[path.suffix[1:]], path, repeat=1))
    shutil.rmtree(out)
    ours, peer = sorted(ours)[repeat // 2], sorted(peer)[repeat // 2]
    result = json.loads(ours.out)
    assert result["rows_written"] == result["rows_read"]
    return [
        title,
        f"{result['rows_written']:,}",
        f"{path.stat().st_size / 1e6:,.0f} MB",
        f"{ours.seconds:.2f} s",
        f"{peer.seconds:.2f} s",
        f"{ours.seconds / peer.seconds:.1f}",
        f"{ours.peak_bytes / 1e6:.0f} MB",
    ]


def run():
    FOLDER.mkdir(parents=True, exist_ok=True)
    large = posts("long.csv", 1_000_000, words=160)
    rows = [
        compare("CSV", posts("posts.csv", 1_000_000)),
        compare("CSV, very short posts", posts("short.csv", 1_000_000, words=5)),
        compare(
            "CSV, Cyrillic", posts("ru.csv", 1_000_000, change=lambda t: t.translate(CYRILLIC))
        ),
        compare("CSV, long posts", large, repeat=1),
        compare("CSV, more posts", posts("more.csv", 4_000_000), repeat=1),
        compare("JSON Lines", posts("posts.jsonl", 1_000_000), repeat=1),
    ]
    preview = float(measure(sys.executable, "-c", PREVIEW, large).out)
    headings = ["Input", "Rows", "Size", "`convert`", "Only reading", "Ratio", "Peak memory"]
    return (
        f"{table(headings, rows)}\n\n"
        f"`ngram-tui convert FILE -o OUT --group author`, with {AUTHORS:,} authors in random "
        "order, beside a loop over `csv.reader` or `json.loads` that keeps nothing. Whole "
        "processes; the median of three runs for the first three rows, one run for the others. "
        "The posts are runs of words from Python's documentation. "
        f"The `preview` call takes {preview:.2f} s on the {large.stat().st_size / 1e9:.1f} GB file."
    )
