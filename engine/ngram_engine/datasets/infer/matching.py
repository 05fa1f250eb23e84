"""Finding the training table's columns in the test table."""

from dataclasses import replace

from ngram_engine.datasets.infer.headings import key
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import check_roles, given_roles
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.tables.table import Roles, Table
from ngram_engine.runtime.errors import NgramError


def matching_roles(
    test: Table, train: Table, roles: Roles, options: TableOptions, grouped: bool
) -> Roles:
    """The test table's columns: the training table's, even if they are in another order."""
    if test.roles:
        check_roles(test, test.roles, label=False, author=grouped)
        return test.roles
    # Any lines of text can be read as labelled lines, whose labels are their first words.
    if test.is_guess and not train.is_guess and not _with_labels(test, train, roles):
        raise NgramError(
            "these lines do not begin with the training data's labels.",
            "Give test data without labels as a table with a header.",
            path=test.path,
        )
    places = _matching_columns(test, train, roles)
    if all(column in places for column in roles.text):
        label, author = (None if c is None else places.get(c) for c in (roles.label, roles.author))
        found = Roles(tuple(places[column] for column in roles.text), label, author)
        if label is None and test.width > len(places):  # perhaps under another name
            rest = propose(test, found).label
            found = found._replace(label=None if rest in places.values() else rest)
    else:
        given = given_roles(test, replace(options, split=None))
        found = propose(test, given, find_author=grouped)._replace(split=None)
    check_roles(test, found, label=not places and test.width > 1, author=grouped)
    return found


def _with_labels(test: Table, train: Table, roles: Roles) -> list[int]:
    """The test columns in which a training label is seen."""
    labels = {row[roles.label].strip() for row in train.sample if roles.label is not None}
    return [c for c in range(test.width) if any(row[c].strip() in labels for row in test.sample)]


def _matching_columns(test: Table, train: Table, roles: Roles) -> dict[int, int]:
    """Training column -> test column, by heading, or without headings by position."""
    if test.header and train.header:
        places = {key(name): column for column, name in enumerate(test.names)}
        names = enumerate(map(key, train.names))
        return {column: places[name] for column, name in names if name in places}
    if test.width != train.width or train.roles:
        return {}
    # The same position, unless the label or the longest column has moved.
    if (labelled := _with_labels(test, train, roles)) and roles.label not in labelled:
        return {}
    longest = [
        max(range(table.width), key=lambda c: sum(len(row[c]) for row in table.sample))
        for table in (train, test)
    ]
    same = longest[0] == longest[1] or len(test.sample) < 10
    return {column: column for column in range(train.width)} if same else {}
