"""The usual block of delimited text, cut into columns with no work in Python for each row.

Separators outside quotation marks become NULs, which no text holds, and one `split` does the rest.
"""

_ROW_END = "\0\n\0"


def even_columns(block: str, separator: str, quotes: bool) -> list[list[str]] | None:
    """The columns, if each line is one well-formed record and all are equally wide."""
    if not block.endswith("\n"):
        block += "\n"
    if quotes and '"' in block:
        if (marked := _unquoted(block, separator)) is None:
            return None
    else:
        marked = _marked(block, separator)
    cells = marked.split("\0")
    rows, step = block.count("\n"), cells.index("\n") + 1
    if len(cells) != rows * step + 1 or cells[step - 1 :: step].count("\n") != rows:
        return None
    return [cells[column:-1:step] for column in range(step - 1)]


def _marked(text: str, separator: str) -> str:
    return text.replace(separator, "\0").replace("\n", _ROW_END)


def _unquoted(block: str, separator: str) -> str | None:
    parts = block.split('"')  # outside and inside by turns
    if len(parts) % 2 == 0:
        return None
    outside = '"'.join(parts[::2])
    if outside.count("\n") != block.count("\n"):
        return None
    outside = _marked(outside, separator)
    between = outside.split('"')
    # Nothing between two insides is a doubled mark. Any other mark must touch a separator.
    fields = len(between) - 1 - between[1:].count("")
    if outside.count('\0"') + outside.startswith('"') != fields or outside.count('"\0') != fields:
        return None
    parts[::2] = [between[0], *[part or '"' for part in between[1:]]]
    return "".join(parts)
