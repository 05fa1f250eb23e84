"""What people call their columns."""

import re
import unicodedata
from typing import NamedTuple

# For each role, from the surest names to the weakest.
_NAMES = {
    "text": (
        "text texts fulltext tweettext 文本 texte texto testo tekst текст",
        "tweet tweets review body content contents sentence message msg comment post document doc "
        "utterance sms article passage 内容 评论 正文",
        "question query headline title subject description abstract summary phrase input status "
        "email quote lyrics feedback 标题",
    ),
    "label": (
        "label labels class target y gold 标签 classe clase klasse etiqueta метка",
        "category categories gender sex sentiment polarity topic intent emotion genre tag spam "
        "stance newsgroup 类别 分类 性别 catégorie categoría categoria kategorie категория",
        "language lang rating stars score type kind",
    ),
    "author": ("author user username userid authorid screenname handle speaker writer reviewer "
        "poster sender uid account 作者 用户 auteur autor автор",),
    "split": ("split partition subset set fold dataset",),
}  # fmt: skip
_RANKS = {
    name: (role, rank)
    for role, ranks in _NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}
WEAK = 4  # the rank from which a name may as well mean something else
_QUALIFIERS = {"id", "ids", "str", "name", "screen", "code", "no", "number", "index", "idx"}
_OTHER_HEADINGS = _QUALIFIERS | {"date", "time", "timestamp", "url", "file", "filename"}


def words(heading: str) -> list[str]:
    """`user.screenName` as user, screen, name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading[:200]))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def key(heading: str) -> str:
    """What stays the same when a heading is retyped in another case or with other spacing."""
    return "".join(words(heading)) or heading.strip()


class Meaning(NamedTuple):
    """The role that a heading suggests, if any. Rank 0 is surest."""

    role: str = ""
    rank: int = 0


def meaning(heading: str) -> Meaning:
    parts = [word for word in words(re.sub(r"\(.*\)", "", heading[:200])) if not word.isdigit()]
    if len(parts) > 4:
        return Meaning()
    core = ["screenname"] if parts[-2:] == ["screen", "name"] else list(parts)
    while core and core[-1] in _QUALIFIERS:
        core.pop()
    role, rank = _RANKS.get(core[-1], ("", 0)) if core else ("", 0)
    if role == "text" and core != parts:  # tweet_id
        return Meaning()
    if role == "text" and _RANKS.get(parts[0], ("",))[0] == "label":  # label_text
        return Meaning("label", 2)
    return Meaning(role, 2 * rank + (len(parts) > 1))


def is_heading(cell: str) -> bool:
    """Whether a cell reads as one of the usual column names."""
    parts = words(cell)
    if not 0 < len(parts) <= 3 or len(cell) > 40 or any(part.isdigit() for part in parts[:-1]):
        return False
    return bool(meaning(cell).role) or parts[-1] in _OTHER_HEADINGS
