"""Proposing the text, label and author columns, from their names and their values."""

from ngram_engine.datasets.infer.headings import WEAK, Meaning, meaning, words
from ngram_engine.datasets.infer.profiles import Profile
from ngram_engine.datasets.tables.table import Roles, Table


def propose(table: Table, given: Roles, *, find_author: bool = False) -> Roles:
    """Fill in the roles not given. One that is not clear stays empty.

    Unless `find_author`, an author is known only by its heading, and is not looked for when both
    text and label were given.
    """
    if table.roles:
        label = table.roles.label if given.label is None else given.label
        return given._replace(text=given.text or table.roles.text, label=label)
    chooser = _Chooser(table, given)
    split = chooser.split() if given.split is None else given.split
    text = given.text or chooser.text()
    label = chooser.label() if given.label is None else given.label
    author = given.author
    if author is None and (find_author or not given.text or given.label is None):
        author = chooser.author(label, by_values=find_author)
    return Roles(text, label, author, split)


class _Chooser:
    """Each method takes one of the columns that are still free."""

    def __init__(self, table: Table, given: Roles) -> None:
        self.table = table
        self.header = table.header or [""] * table.width
        self.meanings = [meaning(name) for name in self.header]
        self.profiles = [Profile([row[c] for row in table.sample]) for c in range(table.width)]
        taken = given.columns()
        self.still_needed = [bool(given.text), given.label is not None].count(False)
        self.free = [c for c in range(table.width) if c not in taken and self.profiles[c].filled]

    def _take(self, candidates: list[int]) -> int | None:
        if len(candidates) != 1:
            return None
        self.free.remove(candidates[0])
        return candidates[0]

    def _named(self, role: str, among: list[int]) -> list[int]:
        """The columns with the surest heading for a role."""
        columns = [c for c in among if self.meanings[c].role == role]
        best = min((self.meanings[c].rank for c in columns), default=0)
        return [c for c in columns if self.meanings[c].rank == best]

    def _is_empty(self, role: str) -> bool:
        """Whether a role's own column has no values. No other should then stand in for it."""
        own = [c for c, found in enumerate(self.meanings) if found == Meaning(role)]
        return bool(own) and not any(self.profiles[column].filled for column in own)

    def _say_the_same(self, columns: list[int]) -> bool:
        """Whether these say one thing in different ways, as a label's number and its name do."""
        first, *rest = (self.profiles[column] for column in columns)
        return all(p.distinct == first.distinct and first.determines(p) for p in rest)

    def _varied(self, columns: list[int]) -> list[int]:
        return [c for c in columns if self.profiles[c].distinct > 1]

    def split(self) -> int | None:
        named = [c for c in self._named("split", self.free) if self.profiles[c].is_split]
        can_spare_one = len(self.free) > self.still_needed
        unclaimed = [c for c in self.free if can_spare_one and self.meanings[c] != Meaning("label")]
        if found := named or [c for c in unclaimed if self.profiles[c].is_only_split]:
            return self._take(found)
        # Where only the test rows are marked, the first rows may have no value.
        blank = [c for c, profile in enumerate(self.profiles) if not profile.filled]
        return None if self.table.complete else next(iter(self._named("split", blank)), None)

    def text(self) -> tuple[int, ...]:
        if self._is_empty("text"):
            return ()
        ranked = sorted(self._possible_texts(), key=self._prose, reverse=True)
        if len(ranked) == 1 or (ranked and self._is_far_wordier(*ranked[:2])):
            column = self._take(ranked[:1])
        else:
            column = self._take(self._named("text", ranked))
        return () if column is None else (column,)

    def _possible_texts(self) -> list[int]:
        wordy = [
            c for c in self.free if self.profiles[c].words and self.meanings[c].role != "author"
        ]
        sure = [c for c in self.free if self.meanings[c] == Meaning("text")]  # even without words
        named = self._named("text", wordy) or sure
        if named and self.meanings[named[0]].rank < WEAK:  # `subject` may hold categories
            return named
        unclaimed = [c for c in wordy if self.meanings[c].role in ("", "text")]
        return unclaimed or [c for c in wordy if self.profiles[c].words >= 3]

    def _is_far_wordier(self, column: int, rival: int) -> bool:
        """Two columns of running text are two candidates, however their lengths compare."""
        other = self.profiles[rival]
        is_text_too = other.is_running_text and not other.is_categorical
        return not is_text_too and self._prose(column) >= 1.5 * self._prose(rival)

    def _prose(self, column: int) -> float:
        """Words a cell, marked down for what seem to be categories or people's names."""
        profile = self.profiles[column]
        return profile.words * (0.6 if profile.is_categorical else 1) / (1 + profile.is_names)

    def label(self) -> int | None:
        if self._is_empty("label"):
            return None
        named = self._named("label", self.free)
        named = self._varied(named) or named
        if named and self.meanings[named[0]].rank < WEAK:
            return self._take(named[:1] if self._say_the_same(named) else named)
        return self._take(self._labels_by_values() or named)

    def _labels_by_values(self) -> list[int]:
        others = [c for c in self.free if not self._is_another_text(c)]
        if usual := [c for c in others if self.profiles[c].has_usual_labels]:
            return usual
        found = [c for c in others if self.profiles[c].is_categorical]
        if len(others) == 1 and (found or self._could_be_label(others[0])):
            return others
        if self.table.complete:  # or else it may be sorted, with a single label in the sample
            found = self._varied(found)
        found = [c for c in found if self.meanings[c].role != "author"] or found
        found.sort(key=lambda column: self.profiles[column].distinct)
        is_clear = found and (self._say_the_same(found) or self._others_are_its_authors(found))
        return found[:1] if is_clear else found

    def _is_another_text(self, column: int) -> bool:
        return self.meanings[column].role == "text" and self.profiles[column].is_running_text

    def _others_are_its_authors(self, columns: list[int]) -> bool:
        """Whether every column but the first is much finer than it, and tells its value."""
        first, *rest = (self.profiles[column] for column in columns)
        finer = (p.distinct >= 2 * first.distinct and p.determines(first) for p in rest)
        return first.distinct > 1 and all(finer)

    def _could_be_label(self, column: int) -> bool:
        """A small table has no room for its labels to repeat. Ids are still not labels."""
        profile = self.profiles[column]
        if profile.is_date or words(self.header[column])[-1:] == ["id"]:
            return False
        counting = profile.is_number and profile.distinct == profile.filled > 5
        return not counting and (profile.filled <= 20 or profile.novelty <= 0.5)

    def author(self, label: int | None, *, by_values: bool) -> int | None:
        candidates = [c for c in self.free if self.meanings[c].role == "author"]
        if not candidates and by_values and label is not None:
            candidates = [c for c in self.free if self._may_be_author(c, self.profiles[label])]
            # An id for each post tells the label too, but never repeats.
            repeating = [c for c in candidates if self.profiles[c].novelty < 0.99]
            candidates = repeating or candidates
        if not candidates:
            return None
        # Two people can share a name but not an id, so the finer column is the safer one.
        candidates.sort(
            key=lambda c: (-self.profiles[c].distinct, "id" not in words(self.header[c]))
        )
        finest = self.profiles[candidates[0]]
        clear = all(finest.determines(self.profiles[column]) for column in candidates)
        return self._take(candidates[:1] if clear else candidates)

    def _may_be_author(self, column: int, label: Profile) -> bool:
        profile = self.profiles[column]
        varied = profile.distinct >= max(label.distinct, 2)
        return (
            varied
            and not profile.is_date
            and not profile.is_running_text
            and profile.determines(label)
        )
