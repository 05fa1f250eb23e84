"""`convert` beside the time that Python's own parsers need merely to read the same file."""

import csv
import json
import random
import sys
from pydoc_data.topics import topics
from tempfile import TemporaryDirectory, mkdtemp

from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table

FOLDER = SCRATCH / "convert"
AUTHORS = 10_000
MILLION = 1_000_000
COLUMNS = ("author", "label", "text")
_LINES = "open(sys.argv[1], encoding='utf-8', newline='')"
READERS = {
    ".csv": f"import csv, sys\nfor _ in csv.reader({_LINES}): pass",
    ".tsv": f"import csv, sys\nfor _ in csv.reader({_LINES}, delimiter='\\t'): pass",
    ".jsonl": f"import json, sys\nfor line in {_LINES}: json.loads(line)",
}
FILE_LOOP = """
import csv, os, sys
for label in ("female", "male"):
    os.mkdir(f"{sys.argv[2]}/{label}")
with open(sys.argv[1], encoding="utf-8", newline="") as rows:
    for number, row in enumerate(csv.DictReader(rows)):
        with open(f"{sys.argv[2]}/{row['label']}/{number}.txt", "w", encoding="utf-8") as file:
            file.write(row["text"] + "\\n")
"""
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")


def plain(text):
    return "".join(c for c in text if c.isascii() and c not in ',"')


def cyrillic(text):
    return text.translate(CYRILLIC)


def random_rows(rows, length, change):
    """Runs of real English, commas and quotation marks included, by authors in random order."""
    text = change(" ".join(topics.values()))
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    chance = random.Random(0)
    for number in range(rows):
        author, start = chance.randrange(AUTHORS), chance.randrange(len(words) - length)
        post = f"{' '.join(words[start : start + length])} {number}"
        yield f"user{author}", ("female", "male")[author % 2], post


def posts(name, rows=MILLION, length=15, change=str):
    path = FOLDER / name
    if path.exists():
        return path
    draft, content = path.with_suffix(".part"), random_rows(rows, length, change)
    with draft.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".jsonl":
            records = (dict(zip(COLUMNS, row, strict=True)) for row in content)
            file.writelines(json.dumps(record) + "\n" for record in records)
        else:
            writer = csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",")
            writer.writerow(COLUMNS)
            writer.writerows(content)
    return draft.rename(path)


def compare(title, path, repeat, outputs):
    ours, peer = [], []
    for _ in range(repeat):
        peer.append(measure(sys.executable, "-c", READERS[path.suffix], path, repeat=1))
        command = (NGRAM_TUI, "convert", path, "-o", mkdtemp(dir=outputs), "--group", "author")
        ours.append(measure(*command, "--json", repeat=1))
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


def a_file_for_each_row(outputs, rows=200_000):
    path = posts("few.csv", rows=rows)
    ours = measure(NGRAM_TUI, "convert", path, "-o", mkdtemp(dir=outputs), repeat=1)
    peer = measure(sys.executable, "-c", FILE_LOOP, path, mkdtemp(dir=outputs), repeat=1)
    return (
        f"Without `--group`, each row is a file, and the file system sets the pace: {rows:,} rows "
        f"take {ours.seconds:.1f} s, and a bare loop that writes a file for each row, with no "
        f"split or checks, takes {peer.seconds:.1f} s."
    )


def run():
    FOLDER.mkdir(parents=True, exist_ok=True)
    large = posts("long.csv", length=160)
    inputs = [
        ("CSV, 15 words a post", posts("posts.csv"), 3),
        ("TSV, nothing quoted", posts("unquoted.tsv", change=plain), 3),
        ("CSV, 5 words a post", posts("short.csv", length=5), 3),
        ("CSV, 2 words a post, nothing quoted", posts("least.csv", length=2, change=plain), 3),
        ("CSV, Cyrillic", posts("ru.csv", change=cyrillic), 3),
        ("CSV, 160 words a post", large, 1),
        ("CSV, four times the posts", posts("more.csv", rows=4 * MILLION), 1),
        ("JSON Lines", posts("posts.jsonl"), 1),
    ]
    # Outputs go only at the end: making files is slower just after many were deleted.
    with TemporaryDirectory(dir=FOLDER) as outputs:
        rows = [compare(*case, outputs) for case in inputs]
        ungrouped = a_file_for_each_row(outputs)
    preview = measure(NGRAM_TUI, "convert", large, "--preview")
    headings = ["Input", "Rows", "Size", "`convert`", "Only reading", "Ratio", "Peak memory"]
    return (
        f"{table(headings, rows)}\n\n"
        f"`ngram-tui convert FILE -o OUT --group author`, with {AUTHORS:,} authors in random "
        "order, beside a loop over `csv.reader` or `json.loads` that keeps nothing. Whole "
        "processes; the median of three runs, or one run for the last three rows. The posts are "
        "runs of words from Python's documentation. `convert --preview` takes "
        f"{preview.seconds:.2f} s on the {large.stat().st_size / 1e9:.1f} GB file.\n\n{ungrouped}"
    )
