"""Seeded, stratified train/test splits."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from unicodedata import normalize

from ngram_engine.datasets.options import TEST_FRACTION
from ngram_engine.runtime.progress import Progress, Step, silent

Split = tuple[list[int], list[int]]
_ASCII_SPACES = bytes(code for code in range(128) if chr(code).isspace())
_STRIDE = 1 << 16  # items between chances to cancel


def stratified_split(
    labels: Sequence[Hashable],
    fraction: float = 0.2,
    seed: int = 0,
    groups: Sequence[Hashable] | None = None,
    progress: Progress = silent,
) -> Split:
    """The training and test positions, with `fraction` of each label's items held out.

    A group stays on one side, and every label keeps an item for training.
    """
    TEST_FRACTION.check(fraction)
    members: dict[Hashable, list[int]] = defaultdict(list)
    for item, group in enumerate(range(len(labels)) if groups is None else groups):
        if item % _STRIDE == 0:
            progress(Step("Splitting"))
        members[group].append(item)
    units = list(members.values())
    random.Random(seed).shuffle(units)

    totals = Counter(labels)
    quota = {
        label: min(max(round(total * fraction), 1), total - 1) if fraction else 0
        for label, total in totals.items()
    }
    taken: Counter[Hashable] = Counter()
    test: list[int] = []
    too_large = []
    for done, unit in enumerate(units):
        if done % _STRIDE == 0:
            progress(Step("Splitting"))
        if len(unit) == 1:  # the usual case, worth doing without a Counter
            label = labels[unit[0]]
            if taken[label] < quota[label]:
                taken[label] += 1
                test += unit
            continue
        sizes = Counter(labels[item] for item in unit)
        if all(taken[label] + size <= quota[label] for label, size in sizes.items()):
            taken.update(sizes)
            test += unit
        else:
            too_large.append((unit, sizes))

    # Overshoot a quota where that comes nearer to it, or where a label would go untested.
    for unit, sizes in sorted(too_large, key=lambda pair: len(pair[0])):
        gaps = [(quota[label] - taken[label], size) for label, size in sizes.items()]
        nearer = sum(abs(gap - size) - abs(gap) for gap, size in gaps) < 0
        untested = any(quota[label] and not taken[label] for label in sizes)
        if (nearer or untested) and all(taken[k] + n < totals[k] for k, n in sizes.items()):
            taken.update(sizes)
            test += unit
    held = set(test)
    return [item for item in range(len(labels)) if item not in held], sorted(test)


def copy_key(text: str) -> str:
    """What the copies of a text share, whatever their case and spacing."""
    if text.isascii():  # the same, three times sooner
        return text.encode().translate(None, _ASCII_SPACES).lower().decode()
    return "".join(normalize("NFKC", text).casefold().split())


def leak_groups(texts: Sequence[Hashable], authors: Sequence[Hashable] | None = None) -> list[int]:
    """A number for each document, which it shares with its copies and its author's others."""
    leaders = list(range(len(texts)))

    def leader_of(item: int) -> int:
        while leaders[item] != item:
            leaders[item] = leaders[leaders[item]]
            item = leaders[item]
        return item

    # Only a hash of each key is held: the keys are as long as the texts.
    copies = (hash(copy_key(text)) if isinstance(text, str) else text for text in texts)
    for keys in (copies, authors or ()):
        firsts: dict[Hashable, int] = {}
        for item, key in enumerate(keys):
            if key is not None and (first := firsts.setdefault(key, item)) != item:
                leaders[leader_of(item)] = leader_of(first)
    return list(map(leader_of, range(len(texts))))


def hold_out(
    labels: Sequence[Hashable],
    texts: Sequence[Hashable],
    authors: Sequence[Hashable] | None = None,
    fraction: float = 0.2,
    seed: int = 0,
    progress: Progress = silent,
) -> Split:
    """The split that leaks least and still tests something. `texts` may be fingerprints.

    Copies of a text stay on one side, and so do each author's documents. Where the two tie
    too much together, the authors are split, and their copies of training texts join training.
    Where even that leaves a label untested, only the copies are kept together.
    """
    copies = leak_groups(texts)
    if authors is not None and any(author is not None for author in authors):
        wanted = len(labels) * fraction
        testable = {label for label, total in Counter(labels).items() if total * fraction >= 2}

        def tests_every_label(test: list[int]) -> bool:
            return bool(test) and testable <= {labels[item] for item in test}

        # Where everyone writes "thanks", the copies tie the authors into a few huge groups.
        groups = leak_groups(copies, authors)
        train, test = stratified_split(labels, fraction, seed, groups, progress)
        if tests_every_label(test) and wanted / 2 <= len(test) <= wanted * 2:
            return train, test
        groups = leak_groups(range(len(texts)), authors)
        train, test = stratified_split(labels, fraction, seed, groups, progress)
        trained = {copies[item] for item in train}
        test = [item for item in test if copies[item] not in trained]
        if tests_every_label(test):
            return sorted(set(range(len(labels))).difference(test)), test
    train, test = stratified_split(labels, fraction, seed, copies, progress)
    return (train, test) if test else stratified_split(labels, fraction, seed, None, progress)
