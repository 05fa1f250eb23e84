"""Finding the columns that a user names, and listing them all when one is missing."""

from ngram_engine.datasets.infer.headings import key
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
