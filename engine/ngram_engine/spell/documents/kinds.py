"""Which files hold prose."""

import os
import re

from ngram_engine.runtime.compression import COMPRESSIONS
from ngram_engine.text.files import Paths, list_files, open_bytes

MARKDOWN = {".md", ".markdown", ".mdx", ".mkd", ".qmd", ".rmd"}
_PROSE = {*MARKDOWN, ".txt", ".text", ".rst", ".adoc", ".org", ".tex"}
# Most files with no ending are for programs to read, so those for people are listed.
_BARE_PROSE = re.compile(r"readme|changelog|changes|contributing|faq|install|news|notes|todo|\d+")
_FOR_PROGRAMS = re.compile(
    r"(?:^|[/\\_.-])(?:requirements(?:[/\\_.-][\w.-]+)?|constraints|cmake\w+|robots)\.txt$"
)


def list_documents(paths: Paths) -> list[str]:
    """Any file that is named, and the prose in folders: their code and pictures are left alone."""
    return list_files(paths, _is_prose)


def _is_prose(path: str) -> bool:
    stem, ending = os.path.splitext(path.lower())
    if ending in COMPRESSIONS:
        stem, ending = os.path.splitext(stem)
    if ending:
        return ending in _PROSE and not _FOR_PROGRAMS.search(stem + ending)
    if not _BARE_PROSE.fullmatch(os.path.basename(stem)) or not os.path.isfile(path):
        return False
    with open_bytes(path) as file:
        start = file.read(1024)
    return b"\0" not in start and not start.startswith(b"#!")
