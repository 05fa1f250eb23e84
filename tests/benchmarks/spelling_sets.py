"""Texts whose misspellings are known, and edited prose, for judging a spell checker."""

import os
import random
import re
import string
from pathlib import Path
from pydoc_data.topics import topics
from typing import NamedTuple

from ngram_engine.spell.confusions.sets import read_confusions
from ngram_engine.spell.evaluation.locations import read_locations
from tests.shared_data import CORPORA

_ERROR = re.compile(r"<ERR targ=([^>]*)> *(.*?) *</ERR>")
_ONE_WORD = re.compile(r"[A-Za-z']+")


class Mistake(NamedTuple):
    line: int
    column: int
    wrong: str
    right: str


def holbrook():
    """(the children's text without its tags, its errors of one word for one word)."""
    lines, mistakes = [], []
    tagged = (CORPORA / "holbrook" / "holbrook-tagged.dat").read_text("utf-8")
    for number, source in enumerate(tagged.split("\n"), 1):
        line, *rest = _ERROR.split(source)
        for right, wrong, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if _ONE_WORD.fullmatch(right) and _ONE_WORD.fullmatch(wrong):
                mistakes.append(Mistake(number, len(line) + 1, wrong, right))
            line += wrong + after
        lines.append(line)
    return "\n".join(lines), mistakes


def wikipedia():
    """(Wikipedia's common misspellings, each a paragraph by itself; the same as mistakes)."""
    mistakes, right = [], ""
    listing = (CORPORA / "holbrook" / "wikipedia-misspellings.dat").read_text("utf-8")
    for word in listing.split():
        if word.startswith("$"):
            right = word[1:].replace("_", " ")
        elif "_" not in word:
            mistakes.append(Mistake(2 * len(mistakes) + 1, 1, word, right))
    return "".join(f"{mistake.wrong}\n\n" for mistake in mistakes), mistakes


def nltk_text(pattern, encoding="latin-1"):
    paths = sorted(Path(os.environ["NLTK_DATA"], "corpora").glob(pattern))
    return "\n\n".join(path.read_text(encoding) for path in paths)


def tuning_prose():
    """Name -> text, to fit weights and screen confusion sets on. Nothing is reported on these."""
    by_line = {
        "Brown": (CORPORA / "brown" / "train.txt").read_text("utf-8"),
        "Product reviews": (CORPORA / "reviews" / "train_reviews.txt").read_text("utf-8"),
        "Film reviews": nltk_text("movie_reviews/pos/cv[0-4]*"),
        "ABC rural news": nltk_text("abc/rural.txt"),
    }
    return {name: text.replace("\n", "\n\n") for name, text in by_line.items()} | {
        "MASC": re.sub(r"_\S+", "", nltk_text("masc_tagged/written/*.txt")),
        "Austen and inaugurals": nltk_text("gutenberg/austen-p*") + nltk_text("inaugural/*.txt"),
    }


def edited_prose():
    """Name -> text. All but Python's manual are from NLTK's data, at `NLTK_DATA`."""
    return {
        "State of the Union addresses": nltk_text("state_union/*.txt"),
        "European Parliament debates": nltk_text("europarl_raw/english/*.en", "utf-8"),
        "ABC science news": nltk_text("abc/science.txt"),
        "Chesterton's novels": nltk_text("gutenberg/chesterton-*.txt"),
        "Python's language reference": "\n\n".join(topics.values()),
    }


def repaired_reviews():
    """The polluted token stream with each of its errors put right."""
    folder = CORPORA / "reviews"
    pairs = [each.members for each in read_confusions(folder / "all_confusingWords.txt")]
    other = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    tokens = (folder / "test_tokens_fake.txt").read_text("utf-8").split("\n")
    opens = [at for at, token in enumerate(tokens) if token == "<s>"]
    for sentence, token in read_locations(folder / "test_ground_truth.txt"):
        at = opens[sentence] + token
        tokens[at] = other[tokens[at].lower()]
    return "\n".join(tokens)


def mistyped(text, rate):
    """`text` with one random slip in this share of its longer words."""
    chance = random.Random(0)

    def slip(found):
        word = found[0]
        if chance.random() >= rate:
            return word
        at, letter = chance.randrange(1, len(word) - 1), chance.choice(string.ascii_lowercase)
        a, b = word[at : at + 2]
        return word[:at] + chance.choice([b, b + a, letter + b, letter + a + b]) + word[at + 2 :]

    return re.sub(r"\b[a-z]{4,}\b", slip, text)


def timed_texts():
    prose = "\n\n".join(edited_prose().values())
    ends = [word.end() for word in re.finditer(r"\S+", prose)]
    return {
        "Edited prose": prose[: ends[1_000_000 - 1]],
        "Holbrook": holbrook()[0],
        "Wikipedia's misspellings": wikipedia()[0],
        "A slip in 1 longer word of 5": mistyped(prose[: ends[100_000 - 1]], 0.2),
        "Ten times as much": mistyped(prose[: ends[1_000_000 - 1]], 0.2),
    }


def awkward_shapes(folder):
    """Name -> a file or folder. Repeating a text is fair here: no finding is remembered."""
    prose = " ".join(" ".join(edited_prose().values()).split())[:5_000_000]
    russian = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопярстувшжыз")
    texts = {
        "One line of 5 MB": prose,
        "One line of 50 MB": prose * 10,
        "5 million Cyrillic letters": prose.lower().translate(russian),
        "5 MB without a space": prose.replace(" ", ""),
    }
    paths = {}
    for number, (title, text) in enumerate(texts.items()):
        paths[title] = folder / f"shape-{number}.txt"
        paths[title].write_text(text, "utf-8")
    paths["100,000 files of 50 characters"] = tiny = folder / "tiny"
    tiny.mkdir(exist_ok=True)
    for number in range(len(os.listdir(tiny)), 100_000):
        (tiny / f"{number}.txt").write_text(prose[50 * number : 50 * number + 50], "utf-8")
    return paths
