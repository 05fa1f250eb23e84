"""Two large real corpora that share no document: one to train on, one to score.

Needs Debian's `dict-gcide` and `linux-doc`, and NLTK's data (conda-forge's `nltk_data`) at
`NLTK_DATA`. Both are lower-cased, with punctuation split off, so that every tool reads the same
tokens. No text is repeated to make them large.
"""

import gzip
import os
import re
import tarfile
from pathlib import Path

import numpy as np

from tests.benchmarks.measure import SCRATCH
from tests.shared_data import CORPORA

_TOKEN = re.compile(r"\w+(?:['-]\w+)*|[^\w\s\x00-\x1f]")
_NLTK_TEXTS = (
    "abc/*.txt gutenberg/*.txt inaugural/*.txt state_union/*.txt webtext/*.txt reuters/*/* "
    "movie_reviews/*/* europarl_raw/*/* machado/*/*.txt wordnet/data.* comtrans/*.txt "
    "subjectivity/*.5000 pros_cons/*.txt genesis/*.txt udhr2/*.txt"
)


def _documents():
    gcide = gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes())
    yield from re.findall(rb"(?:[^\n]*\n){1,200}", gcide)
    for path in sorted(Path("/usr/share/doc").glob("linux-doc-*/Documentation/**/*.gz")):
        if path.suffixes[-2:-1] in ([".rst"], [".txt"], [".yaml"]):
            yield gzip.decompress(path.read_bytes())
    with tarfile.open(CORPORA / "20news-bydate.tar.xz") as archive:
        yield from (archive.extractfile(member).read() for member in archive if member.isfile())
    for pattern in _NLTK_TEXTS.split():
        for path in sorted(Path(os.environ["NLTK_DATA"], "corpora").glob(pattern)):
            if path.is_file():
                yield from re.findall(rb"(?:[^\n]*\n){1,200}", path.read_bytes())


def large_corpora():
    """(training text, unseen text): alternate documents, with repeated lines left out."""
    paths = SCRATCH / "train.txt", SCRATCH / "unseen.txt"
    if not all(path.exists() for path in paths):
        halves, seen = ([], []), set()
        for number, document in enumerate(_documents()):
            for line in document.decode(errors="replace").lower().split("\n"):
                if (line := " ".join(_TOKEN.findall(line))) and line not in seen:
                    seen.add(line)
                    halves[number % 2].append(line + "\n")
        for path, lines in zip(paths, halves, strict=True):
            path.write_text("".join(lines), "utf-8")
    return paths


def zipfian_corpus(tokens):
    """Generated text: independent draws from a Zipfian law over a million words, 20 to a line."""
    path = SCRATCH / f"zipf-{tokens}.txt"
    if not path.exists():
        random = np.random.default_rng(0)
        words = np.array([f"{rank:x} " for rank in range(1_000_000)], object)
        bounds = np.cumsum(np.arange(1, len(words) + 1) ** -1.2)
        with path.with_suffix(".part").open("w") as file:
            for _ in range(tokens // 1_000_000):
                draws = np.searchsorted(bounds, random.random(1_000_000) * bounds[-1])
                drawn = words[draws]
                drawn[19::20] += "\n"
                file.write("".join(drawn.tolist()))
        path.with_suffix(".part").replace(path)
    return path
