"""Settling the columns: those that a user names, and in a test table those of training."""

from dataclasses import replace

from ngram_engine.datasets.infer.headings import key
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.tables.table import Roles, Table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting, joined, some

_LISTED = 40


def find_column(table: Table, wanted: str, setting: str) -> int:
    """The column with this heading or 1-based number."""
    wanted = nfc(wanted.strip())
    if wanted.isascii() and wanted.isdigit() and 1 <= int(wanted[:9]) <= table.width:
        return int(wanted) - 1
    headings = list(enumerate(table.header or []))
    for matches in (
        [column for column, name in headings if name == wanted],
        [column for column, name in headings if key(name) == key(wanted)],
        [column for column, name in headings if key(name.rpartition(".")[2]) == key(wanted)],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise unclear(table, f"several columns are called '{wanted}'", setting)
    raise unclear(table, f"there is no column '{wanted}'", setting)


def given_roles(table: Table, options: TableOptions) -> Roles:
    """The columns that the options name."""
    text = (find_column(table, name, "text") for name in options.text)
    others = {"label": options.label, "group": options.group, "split": options.split}
    found = (find_column(table, name, role) if name else None for role, name in others.items())
    roles = Roles(tuple(dict.fromkeys(text)), *found)
    if roles.label in roles.text:
        raise unclear(table, "the label cannot also be the text", "label")
    return roles


def check_roles(table: Table, roles: Roles, *, label: bool = True, author: bool = False) -> None:
    """Stop if the text, or a label or author that is needed, has no column."""
    if not roles.text:
        raise unclear(table, "it is not clear which column holds the text", "text")
    if label and roles.label is None:
        if table.roles:
            raise NgramError(
                "this folder has no labels.",
                Phrase(
                    "Put each label's files in a folder of its name, give {} if each file holds "
                    "one label's lines, or give the path of a table, not of its folder.",
                    Setting("format", "files"),
                ),
                path=table.path,
            )
        raise unclear(table, "it is not clear which column holds the label", "label")
    if author and roles.author is None:
        raise unclear(table, "it is not clear which column holds the author", "group")


def unclear(table: Table, cause: str, setting: str) -> NgramError:
    """An error that lists each column's number, name and first values."""
    lines: list[str] = [
        Phrase("Give {} the name or number of one of these ({}):", Setting(setting), table.format)
    ]
    for column in range(min(table.width, _LISTED)):
        values = dict.fromkeys(filter(None, (row[column].strip() for row in table.sample[:50])))
        name = f" {table.header[column]}" if table.header else ""
        lines.append(f"  {column + 1}{name}: {some(list(values)[:3]) or '(empty)'}")
    if table.width > _LISTED:
        lines.append(f"  and {table.width - _LISTED:,} more")
    if table.is_guess:
        lines.append(
            Phrase("If another mark sets the fields off, give it as {}.", Setting("separator"))
        )
    return NgramError(f"{cause}.", joined(*lines, between="\n"), path=table.path, setting=setting)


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


def describe(table: Table, roles: Roles) -> str:
    """The format, and the columns chosen."""
    if table.roles == roles:
        return table.format

    def called(column: int) -> str:
        name = table.header[column] if table.header else ""
        return f"'{name}'" if name else f"column {column + 1}"

    others = {"label": roles.label, "author": roles.author, "split": roles.split}
    chosen = [f"{role} = {called(c)}" for role, c in others.items() if c is not None]
    text = " + ".join(map(called, roles.text))
    return ", ".join([f"{table.format}; text = {text}", *chosen])
