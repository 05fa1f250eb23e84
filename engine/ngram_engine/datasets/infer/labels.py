"""Which labels are one label, which are none, and which are really several."""

import re
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from unicodedata import category, normalize

from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting, some

_WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9][0-9]*))(?:\.0+|,00?)?")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+|,[0-9]{1,2})?")
# What stands in a test table's label column when the answers are withheld.
_WITHHELD = {"", "-1", "?", "-", "na", "n/a", "nan", "none", "null", "unknown", "unlabeled"}
_LIST_MARK = re.compile(r"[;,|#\n]")
_MAYBE_LIST_MARK = re.compile(r"[/+&\s]")  # also found within one label, such as `pop rock`
_LIST_ITEM = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([^\s,:\[\]{}"']+))(\s*:)?""")


def clean_label(written: str, options: TableOptions) -> str:
    label = nfc(written)
    if options.coarse:
        label = label.partition(options.coarse)[0].strip() or label
    return label.lower() if options.lower_labels else label


def plain_number(label: str) -> str:
    """`1` for `1.0` or `+1`. Any other label stays as it is: `3.10` need not be `3.1`."""
    whole = _WHOLE_NUMBER.fullmatch(label)
    return whole[1] if whole else label


def label_value(label: str) -> Decimal | str:
    """What is left of a label when a spreadsheet has saved it again: `0.50`, `007`, `TRUE`."""
    if _NUMBER.fullmatch(label):
        return Decimal(label.replace(",", "."))
    return label.lower() if label.lower() in ("true", "false") else label


def are_withheld(test: Collection[str], train: Collection[str]) -> bool:
    """Whether test labels only hold the place of answers that are not given."""
    written = set(map(plain_number, test))
    known = set(map(plain_number, train))
    return written.isdisjoint(known) and {label.lower() for label in written} <= _WITHHELD


def respellings(train: set[str], test: set[str]) -> dict[str, str]:
    """Label -> the label to use in its place, for one value that is written in several ways."""
    spellings: dict[str, set[str]] = defaultdict(set)
    by_value = defaultdict(set)
    for label in train:
        spellings[plain_number(label)].add(label)
        by_value[label_value(label)].add(plain_number(label))
    for label in test - train:
        equals = by_value[label_value(label)]
        spellings[min(equals) if len(equals) == 1 else plain_number(label)].add(label)
    changes: dict[str, str] = {}
    for usual, written in spellings.items():
        if len(written) > 1:
            changes |= dict.fromkeys(written - {usual}, usual)
    return changes


def respelling_notes(changes: dict[str, str]) -> list[str]:
    shown = [f"{written}' as '{label}" for written, label in sorted(changes.items())]
    return [f"Labels of equal value are one label: read {some(shown)}."] if shown else []


def refuse_combinations(labels: set[str], path: str) -> None:
    """Stop if some labels are lists of other labels."""
    lists = {label: _listed(label) for label in labels}
    single = labels | {parts[0] for parts in lists.values() if len(parts) == 1}

    def is_combination(parts: list[str]) -> bool:
        return len(set(parts)) > 1 and single.issuperset(parts)

    sure = [label for label, parts in lists.items() if is_combination(parts)]
    likely = [label for label in labels if is_combination(_parts(label, _MAYBE_LIST_MARK))]
    if sure or len(likely) > 1:
        raise NgramError(
            f"some rows have several labels, such as {some(sorted(sure or likely), 3)}, and a "
            "document can have only one.",
            Phrase(
                "Keep one label a row ({} keeps what comes before a mark), or give {} to make "
                "each combination a label.",
                Setting("coarse"),
                Setting("keep_combinations", True),
            ),
            path=path,
            setting="keep_combinations",
        )


def _listed(label: str) -> list[str]:
    """The items of `a;b`, `['a', 'b']` or `{"choices": ["a", "b"]}`."""
    if not label.startswith(("[", "{")):
        return _parts(label, _LIST_MARK)
    return ["".join(item) for *item, is_key in _LIST_ITEM.findall(label) if not is_key]


def _parts(label: str, mark: re.Pattern[str]) -> list[str]:
    return [part.strip() for part in mark.split(label) if part.strip()]


def case_warnings(labels: set[str]) -> list[str]:
    """Labels that a person may have meant as one."""
    spellings = defaultdict(list)
    for label in sorted(labels):
        visible = "".join(c for c in normalize("NFKC", label) if category(c) != "Cf")
        spellings[" ".join(visible.casefold().rstrip(".").split()) or label].append(label)
    twins = [label for group in spellings.values() if len(group) > 1 for label in group]
    if not twins:
        return []
    template = (
        "Labels that differ only in case or typing are kept apart: {}. "
        "{} merges those that differ in case."
    )
    return [Phrase(template, some(twins, 8), Setting("lower_labels", True))]
