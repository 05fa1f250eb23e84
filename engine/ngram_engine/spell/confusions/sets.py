"""Confusion sets: words that get written for one another."""

import re
from dataclasses import dataclass, replace

from ngram_data import FOLDER
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text.files import StrPath, read_lines
from ngram_engine.text.tokenizer import Tokenizer

MOST_MEMBERS = 50
LONGEST_PHRASE = 5  # words
LONGEST_MEMBER = 200  # characters

# Prior odds, in log10, that a member was written on purpose. Whoever lists a few sets does
# confuse them; a long list is a net cast wide.
_CHOSEN, _LONG_LIST, _FEW_SETS = 1.55, 2.6, 100
_BUILT_IN = {"notorious.txt": 1.3, "frequent.txt": 1.85, "occasional.txt": 2.7}

_COMMENT = re.compile(r"(?:^|(?<=[\s;,\"\d]))#.*")
_SEPARATOR = re.compile(r"[:,;\t]|<?->")
_DESCRIPTION = re.compile(r"\|(?:(?!->)[^;])*")  # LanguageTool may describe a member after a bar
_FACTOR = re.compile(r"[\d.]+(e\+?\d+)?")
_HEADING = re.compile(
    r"(word|member|alternative|column|wrong|right|(in)?correct(ion)?|error|confused with|factor)"
    r"[ _]?(\d+|[a-d]|word)?"
)
_MOST_TITLES = 3


@dataclass(frozen=True)
class ConfusionSet:
    members: tuple[str, ...]  # in lower case; a phrase has single spaces
    one_way: bool = False  # only the first member is ever doubted
    prior: float = _CHOSEN

    @property
    def name(self) -> str:
        return (" -> " if self.one_way else ":").join(self.members)

    @property
    def doubted(self) -> tuple[str, ...]:
        return self.members[:1] if self.one_way else self.members

    def reversed(self) -> list["ConfusionSet"]:
        """Sets that lead from each right word to what gets written for it."""
        first, *others = self.members
        return [ConfusionSet((word, first), True) for word in others] if self.one_way else [self]


def built_in_confusions() -> list[ConfusionSet]:
    return [
        replace(each, prior=prior)
        for name, prior in _BUILT_IN.items()
        for each in read_confusions(FOLDER / "confusions" / name)
    ]


def read_confusions(path: StrPath, encoding: str = "utf-8") -> list[ConfusionSet]:
    """A set a line, its members between colons, commas, semicolons or tabs.

    LanguageTool's `a -> b; 1000 # comment` is read too. Its factor is meant for another model.
    """
    sets: list[ConfusionSet] = []
    titles: list[int] = []
    normalise = Tokenizer().normalise
    for number, line in enumerate(read_lines(path, encoding), 1):
        line = _COMMENT.sub("", normalise(line))
        members = _members(line)
        if not members or (not sets and all(map(_HEADING.fullmatch, members))):
            continue
        if len(members) > MOST_MEMBERS:
            cause = f"a set may have up to {MOST_MEMBERS} members."
            raise NgramError(cause, "Put each set on its own line.", path=path, line=number)
        if len(members) > 1 and all(map(_is_short, members)):
            sets.append(ConfusionSet(members, "->" in line and "<->" not in line))
        elif sets or len(titles) == _MOST_TITLES:
            raise _not_a_set(path, number)
        else:
            titles.append(number)
    if not sets:
        raise _not_a_set(path, titles[0] if titles else None)
    sets = list(dict.fromkeys(sets))
    return [replace(each, prior=_LONG_LIST) for each in sets] if len(sets) > _FEW_SETS else sets


def _members(line: str) -> tuple[str, ...]:
    line = _DESCRIPTION.sub("", line)
    fields = (" ".join(field.replace('"', " ").split()) for field in _SEPARATOR.split(line))
    return tuple(dict.fromkeys(f for f in fields if f and not _FACTOR.fullmatch(f)))


def _is_short(member: str) -> bool:
    return len(member) <= LONGEST_MEMBER and member.count(" ") < LONGEST_PHRASE


def _not_a_set(path: StrPath, line: int | None) -> NgramError:
    return NgramError(
        "expected a confusion set.",
        "Write two or more words or short phrases, between colons, commas, semicolons or tabs, "
        "as in advice:advise.",
        path=path,
        line=line,
    )
