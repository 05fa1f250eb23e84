"""Proposing the text, label and author columns, from their names and their values."""

from ngram_engine.datasets.infer.headings import meaning, words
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

    def _named(self, role: str, among: list[int] | None = None) -> list[int]:
        """The free columns with the surest heading for a role."""
        columns = [
            c for c in (self.free if among is None else among) if self.meanings[c][0] == role
        ]
        best = min((self.meanings[c][1] for c in columns), default=0)
        return [c for c in columns if self.meanings[c][1] == best]

    def _is_empty(self, role: str) -> bool:
        """Whether a role's own column has no values. No other should then stand in for it."""
        own = [c for c, found in enumerate(self.meanings) if found == (role, 0)]
        return bool(own) and not any(self.profiles[column].filled for column in own)

    def _same(self, columns: list[int]) -> bool:
        """Whether these say one thing in different ways, as a label's number and its name do."""
        first, *rest = (self.profiles[column] for column in columns)
        return all(p.distinct == first.distinct and first.determines(p) for p in rest)

    def split(self) -> int | None:
        named = [c for c in self._named("split") if self.profiles[c].is_split]
        unclaimed = [c for c in self.free if self.meanings[c] != ("label", 0)]
        by_values = [c for c in unclaimed if self.profiles[c].is_only_split]
        if found := named or (by_values if len(self.free) > self.still_needed else []):
            return self._take(found)
        # Where only the test rows are marked, the first rows may have no value.
        blank = [c for c, profile in enumerate(self.profiles) if not profile.filled]
        return next(iter(self._named("split", blank)), None) if not self.table.complete else None

    def text(self) -> tuple[int, ...]:
        if self._is_empty("text"):
            return ()
        wordy = [c for c in self.free if self.profiles[c].words and self.meanings[c][0] != "author"]
        unclaimed = [c for c in wordy if self.meanings[c][0] in ("", "text")]
        unclaimed = unclaimed or [c for c in wordy if self.profiles[c].words >= 3]
        sure = [c for c in self.free if self.meanings[c] == ("text", 0)]  # even if it has no words
        named = self._named("text", wordy) or sure
        # `subject` or `status` may as well hold categories.
        if named and self.meanings[named[0]][1] >= 4:
            named = []
        ranked = sorted(named or unclaimed, key=self._prose, reverse=True)
        if len(ranked) > 1 and self._prose(ranked[0]) >= 1.5 * self._prose(ranked[1]):
            # Two columns of running text are two candidates, however their lengths compare.
            rival = self.profiles[ranked[1]]
            if rival.words < 4 or rival.is_categorical:
                ranked = ranked[:1]
        column = self._take(ranked if len(ranked) == 1 else self._named("text", ranked))
        return () if column is None else (column,)

    def _prose(self, column: int) -> float:
        profile = self.profiles[column]
        return profile.words * (0.6 if profile.is_categorical else 1) / (1 + profile.is_names)

    def label(self) -> int | None:
        if self._is_empty("label"):
            return None
        if named := self._named("label"):
            weak = self.meanings[named[0]][1] >= 4
            if len(named) > 1 or weak:
                named = [c for c in named if self.profiles[c].distinct > 1] or named
            if not weak:
                return self._take(named[:1] if self._same(named) else named)
        others = [
            c for c in self.free if self.meanings[c][0] != "text" or self.profiles[c].words < 4
        ]
        categorical = [c for c in others if self.profiles[c].is_categorical]
        if usual := [c for c in others if self.profiles[c].has_usual_labels]:
            return self._take(usual)
        if len(others) == 1 and (categorical or self._could_be_label(others[0])):
            return self._take(others)
        # In a file sorted by label, the sample may hold a single one.
        if self.table.complete:
            categorical = [c for c in categorical if self.profiles[c].distinct > 1]
        categorical = [c for c in categorical if self.meanings[c][0] != "author"] or categorical
        if not categorical:
            return self._take(named)
        categorical.sort(key=lambda column: self.profiles[column].distinct)
        coarsest, *rest = (self.profiles[column] for column in categorical)
        authors = coarsest.distinct > 1 and all(
            p.distinct >= 2 * coarsest.distinct and p.determines(coarsest) for p in rest
        )
        return self._take(categorical[:1] if authors or self._same(categorical) else categorical)

    def _could_be_label(self, column: int) -> bool:
        """A small table has no room for its labels to repeat. Ids are still not labels."""
        profile = self.profiles[column]
        if profile.is_date or words(self.header[column])[-1:] == ["id"]:
            return False
        counting = profile.is_number and profile.distinct == profile.filled > 5
        return not counting and (profile.filled <= 20 or profile.novelty <= 0.5)

    def author(self, label: int | None, *, by_values: bool) -> int | None:
        candidates = [c for c in self.free if self.meanings[c][0] == "author"]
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
        return varied and not profile.is_date and profile.words < 4 and profile.determines(label)
