"""Going through findings, in one text or many: accept, skip, add a word, undo and save."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, groupby
from typing import TYPE_CHECKING, NamedTuple

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.correcting.drafts import Draft
from ngram_engine.spell.correcting.grouping import WordGroup, group_by_word
from ngram_engine.spell.correcting.replacements import replacement_in
from ngram_engine.spell.documents.links import Links
from ngram_engine.spell.findings import Finding, in_style_of
from ngram_engine.spell.project.listing import list_documents
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import Paths

if TYPE_CHECKING:
    from ngram_engine.spell.checker import Checker


class _Step(NamedTuple):
    before: list[tuple[int, str, str | None]]  # index, state and replacement of what it changed
    added: Sequence[str]  # to the word list


class Review:
    """A finding is "open", "accepted", "skipped" or "added". Each decision is one step to undo."""

    def __init__(
        self, findings: list[Finding], drafts: Mapping[str, Draft], word_list: WordList
    ) -> None:
        self.findings, self.drafts, self.word_list = findings, drafts, word_list
        self.states = ["open"] * len(findings)
        self._history: list[_Step] = []
        self._links = Links(drafts)

    @classmethod
    def of_text(cls, text: str, checker: "Checker", progress: Progress = silent) -> "Review":
        return cls(checker.check(text, progress), {"": Draft(None, text=text)}, checker.word_list)

    @classmethod
    def open(
        cls,
        paths: Paths,
        checker: "Checker",
        encoding: str = "utf-8",
        project: Paths = (),
        progress: Progress = silent,
    ) -> "Review":
        files = list_documents(paths, encoding=encoding).without_repeats()
        drafts = {file: Draft(file, encoding) for file in files}
        found = checker.check_files(files, encoding=encoding, project=project, progress=progress)
        return cls(list(found), drafts, checker.word_list)

    @cached_property
    def groups(self) -> list[WordGroup]:
        return group_by_word(self.findings)

    @cached_property
    def by_file(self) -> dict[str, range]:
        """The findings of each file that has any."""
        spans, start = {}, 0
        for file, found in groupby(finding.file for finding in self.findings):
            spans[file] = range(start, start := start + sum(1 for _ in found))
        return spans

    @property
    def remaining(self) -> int:
        return self.states.count("open")

    @property
    def unsaved(self) -> list[Draft]:
        return [self.drafts[file] for file in self.by_file if self.drafts[file].changed]

    def still_open(self, indices: Iterable[int]) -> list[int]:
        return [index for index in indices if self.states[index] == "open"]

    def group_of(self, index: int) -> WordGroup:
        return self._groups_by_index[index]

    @cached_property
    def _groups_by_index(self) -> dict[int, WordGroup]:
        return {index: group for group in self.groups for index in group.indices}

    def replacement(self, index: int) -> str | None:
        finding = self.findings[index]
        return self.drafts[finding.file].edits.get((finding.start, finding.end))

    def accept(self, index: int, replacement: str | None = None) -> None:
        """Put `replacement`, or else the suggestion, in the finding's place."""
        self._accept({index: _chosen_for(self.findings[index], replacement)})

    def accept_all(self, indices: Iterable[int], replacement: str | None = None) -> int:
        """Accept the open ones among these, in the capitals of each. Gives how many stay open.

        Those stay whose markup forbids an edit unseen, such as a heading that a link leads to.
        """
        wanted = self.still_open(indices)
        allowed: dict[int, str] = {}
        for file, group in groupby(wanted, lambda index: self.findings[index].file):
            edits = {index: self._in_its_style(index, replacement) for index in group}
            pairs = [(self.findings[index], chosen) for index, chosen in edits.items()]
            allowed.update(
                compress(edits.items(), self.drafts[file].replaceable(pairs, self._links))
            )
        self._accept(allowed)
        return len(wanted) - len(allowed)

    def _in_its_style(self, index: int, replacement: str | None) -> str:
        finding = self.findings[index]
        return _chosen_for(finding, replacement and in_style_of(finding.word, replacement))

    def accept_sure(self) -> int:
        """Accept every open finding that is sure. Gives how many."""
        still_open = self.still_open(range(len(self.findings)))
        sure = {i: self.findings[i].suggestion for i in still_open if self.findings[i].sure}
        self._accept(sure)
        return len(sure)

    def _accept(self, chosen: Mapping[int, str]) -> None:
        edits = {}
        for index, word in chosen.items():  # any of them may be refused, so nothing changes yet
            finding = self.findings[index]
            edits[index] = replacement_in(self.drafts[finding.file].original, finding, word)
        self._settle(list(edits), "accepted")
        for index, replacement in edits.items():
            self._edit(index, replacement)

    def skip(self, *indices: int) -> None:
        self._settle(indices, "skipped")

    def add_words(self, *indices: int) -> None:
        """Add these typos' words to the word list, which settles their other findings too."""
        for finding in (self.findings[index] for index in indices):
            if finding.kind != "typo":
                cause = f"{finding.word!r} is a known word, doubted for its context."
                raise NgramError(cause, "Skip it instead.")
        groups = [self.group_of(index) for index in indices]
        new = [group.word for group in groups if group.word not in self.word_list]
        self.word_list.add(*new)
        others = self.still_open(index for group in groups for index in group.indices)
        self._settle(list(dict.fromkeys([*indices, *others])), "added", new)

    def _settle(self, indices: Sequence[int], state: str, added: Sequence[str] = ()) -> None:
        if indices:
            before = [(index, self.states[index], self.replacement(index)) for index in indices]
            self._history.append(_Step(before, added))
        for index in indices:
            self.states[index] = state
            self._edit(index, None)

    def _edit(self, index: int, replacement: str | None) -> None:
        finding = self.findings[index]
        edits = self.drafts[finding.file].edits
        if replacement is None:
            edits.pop((finding.start, finding.end), None)
        else:
            edits[finding.start, finding.end] = replacement

    def undo(self) -> int | None:
        """Take back the last step, and give its first finding; None if there was none."""
        if not self._history:
            return None
        before, added = self._history[-1]
        if added:
            self.word_list.remove(*added)
        self._history.pop()
        for index, state, replacement in before:
            self.states[index] = state
            self._edit(index, replacement)
        return before[0][0]

    def save(self) -> None:
        """Write every text that has unsaved edits. One that cannot be does not stop the others."""
        refusals = []
        for draft in self.unsaved:
            try:
                draft.save()
            except NgramError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]


def _chosen_for(finding: Finding, replacement: str | None) -> str:
    if replacement is None and not finding.suggestion:
        raise NgramError(f"there is no suggestion for {finding.word!r}.", "Type one, or skip it.")
    return finding.suggestion if replacement is None else replacement
