"""Which files hold prose, going by their names."""

import os

from ngram_engine.runtime.atomic import COMPRESSIONS
from ngram_engine.text.files import Paths, list_files

MARKDOWN = {".md", ".markdown", ".mdx", ".mkd", ".qmd", ".rmd"}
_PROSE = {*MARKDOWN, ".txt", ".text", ".rst", ".adoc", ".org", ".tex"}


def list_documents(paths: Paths) -> list[str]:
    """Any file that is named, and the prose in folders: their code and pictures are left alone."""
    return list_files(paths, _is_prose)


def _is_prose(name: str) -> bool:
    stem, ending = os.path.splitext(name.lower())
    if ending in COMPRESSIONS:
        return _is_prose(stem)
    return ending in _PROSE or not ending.strip(".0123456789")
