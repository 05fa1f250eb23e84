"""The files to check, and those that were left out."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.spell.project.sorting import Sort, seems_corpus, sort_of
from ngram_engine.spell.project.walking import walk
from ngram_engine.text.files import Paths, list_files

_GLANCE = 2000  # files that show what a folder is like


class DocumentList(list[str]):
    """Files that were just found, so that a job's layers need not each look for them again."""

    def __init__(self, files: Iterable[str] = ()) -> None:
        super().__init__(files)
        self.data: list[str] = []  # files that were left out as data
        self.excluded: list[str] = []  # files and folders that a pattern left out

    def without_repeats(self) -> "DocumentList":
        """Each file under its first name only, so that it is not edited twice."""
        firsts: dict[object, str] = {}
        for file in self:
            with blaming(file):
                status = None if file == "-" else os.stat(file)
            firsts.setdefault((status.st_dev, status.st_ino) if status else file, file)
        return DocumentList(firsts.values())


def list_documents(
    paths: Paths,
    is_excluded: Callable[[str], bool] | None = None,
    *,
    skip_data: bool = False,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> DocumentList:
    """The prose in folders, and the files that are named: with `skip_data`, their prose too."""
    if isinstance(paths, DocumentList):
        return paths
    documents = DocumentList()

    def excludes(path: str) -> bool:
        if verdict := bool(is_excluded and path != "-" and is_excluded(path)):
            documents.excluded.append(path)
        return verdict

    for path in map(str, [paths] if isinstance(paths, str | Path) else paths):
        if os.path.isdir(path):
            sorts = {}
            for file in walk(path, excludes if is_excluded else None):
                sorts[file] = sort_of(file, path, encoding)
                progress(Step("Listing", len(sorts), None, "files"))
            _take(documents, sorts, encoding, is_folder=True)
        elif excludes(*list_files(path)):
            continue
        elif skip_data and os.path.isfile(path):
            inside = os.path.relpath(path)  # the folders above this one say nothing of the file
            _take(documents, {path: sort_of(inside, "", encoding)}, encoding, is_folder=False)
        else:
            documents.append(path)
    return documents


def _take(documents: DocumentList, sorts: dict[str, Sort], encoding: str, is_folder: bool) -> None:
    """A folder that is little but a corpus was named to have that checked."""
    only_texts = is_folder and not {Sort.MARKUP, Sort.SOURCE} & set(sorts.values())
    if not (only_texts and len(sorts) > _GLANCE):
        for file, sort in sorts.items():
            if sort is Sort.TEXT and seems_corpus(file, encoding):
                sorts[file] = Sort.CORPUS
    counts = Counter(sorts.values())
    is_corpus = only_texts and counts[Sort.CORPUS] > counts[Sort.TEXT]
    for file, sort in sorts.items():
        if sort is Sort.DATA or (sort is Sort.CORPUS and not is_corpus):
            documents.data.append(file)
        elif sort is not Sort.OTHER:
            documents.append(file)


def is_mostly_markup(folder: str | Path) -> bool:
    """Whether more of a folder's files are marked-up documents than are texts or tables."""
    try:
        kinds = Counter(map(_kind_of_writing, islice(walk(str(folder)), _GLANCE)))
    except NgramError:
        return False
    return kinds[Kind.MARKUP] > kinds[Kind.TEXT] + kinds[Kind.TABLE]


def _kind_of_writing(path: str) -> Kind:
    kind = type_by_name(path).kind
    has_unknown_ending = kind is Kind.TEXT and os.path.splitext(path)[1] not in ("", ".txt", ".gz")
    return Kind.FOREIGN if has_unknown_ending else kind
