"""How an unlisted word differs from the known word that it is near."""

import re

_SHORT = 5  # letters
_SILENT = re.compile(r"(.)(?=\1)|e(?=(?:ing|ly|ment)$)")  # a doubled letter, or a kept e
_MEANINGFUL_DOUBLE = re.compile(r"^(.)\1|ees?$|(?:ll|ss|tt)(?:ed|ing|ers?)$")  # pprint, biassed
_LITTLE_WORD = re.compile(r"^(\w\w?) ")


def spells_same_word(written: str, meant: str) -> bool:
    """`occured`, `truely`, `dont` and `alot` can be read as no word but the one meant."""
    if written in (meant.replace("'", ""), _LITTLE_WORD.sub(r"\1", meant)):
        return True
    long_enough = len(written) > _SHORT and not _MEANINGFUL_DOUBLE.search(written)
    return long_enough and _SILENT.sub("", written) == _SILENT.sub("", meant)


def has_same_letters(written: str, meant: str) -> bool:
    return sorted(_SILENT.sub("", written)) == sorted(_SILENT.sub("", meant))


def may_be_variant(written: str, meant: str) -> bool:
    """Dialect, old spellings and other languages elide letters, join words or end otherwise."""
    ours, theirs = written.removesuffix("s"), meant.removesuffix("s")
    other_ending = theirs.startswith(ours[:-1]) or ours.startswith(theirs)
    return other_ending or " " in meant or ("'" in written and "'" not in meant)
