"""One text under review: as it was checked, and with the corrections accepted so far."""

from collections.abc import Iterable
from pathlib import Path

from ngram_data import FOLDER
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import stamp_of
from ngram_engine.spell.correcting.saving import changed_on_disk, exact_encoding, write_document
from ngram_engine.spell.documents.links import Links
from ngram_engine.spell.documents.pieces import Piece, cut
from ngram_engine.spell.findings import Finding
from ngram_engine.text.files import StrPath, read_text
from ngram_engine.text.tokenizer import Tokenizer


class Draft:
    """The original never changes, so the findings' places stay as they were."""

    def __init__(
        self, path: StrPath | None, encoding: str = "utf-8", text: str | None = None
    ) -> None:
        """Without `text`, the file is read when it is first needed."""
        self.path, self._encoding, self._text = path, encoding, text
        self._stamp = stamp_of(path) if path else None
        self._codec = encoding, ""
        self.edits: dict[tuple[int, int], str] = {}  # by span of the original
        self._saved: dict[tuple[int, int], str] = {}

    @property
    def original(self) -> str:
        if self._text is None:
            assert self.path
            text = read_text(self.path, self._encoding, translate=False)
            self._codec = exact_encoding(self.path, self._encoding)
            if stamp_of(self.path) != self._stamp:
                raise changed_on_disk(self.path)
            self._text = text
        return self._text

    @property
    def text(self) -> str:
        parts, done = [], 0
        for (start, end), replacement in sorted(self.edits.items()):
            parts += [self.original[done:start], replacement]
            done = end
        return "".join([*parts, self.original[done:]])

    @property
    def changed(self) -> bool:
        """Whether there are edits that are not saved."""
        return self.edits != self._saved

    def replaceable(self, edits: Iterable[tuple[Finding, str]], links: Links) -> list[bool]:
        """Whether the markup allows each of these edits unseen."""
        pieces = list(cut(str(self.path or ""), [self.original], Tokenizer(), links))
        return [_allows(pieces, finding, chosen) for finding, chosen in edits]

    def save(self, path: StrPath | None = None) -> None:
        """Write the text to its own file, or to `path`, which is then its own."""
        target, text = path or self.path, self.text
        if not target or Path(target).resolve().is_relative_to(FOLDER.resolve()):
            raise NgramError("this has no file of your own.", "Give it a path.", setting="path")
        own = self.path and Path(target).resolve() == Path(self.path).resolve()
        if own and Path(target).exists() and stamp_of(target) != self._stamp:
            raise changed_on_disk(target)
        write_document(target, [text], *self._codec)
        self.path, self._stamp, self._saved = target, stamp_of(target), dict(self.edits)


def _allows(pieces: list[Piece], finding: Finding, chosen: str) -> bool:
    piece = next(piece for piece in reversed(pieces) if piece.offset <= finding.start)
    return piece.may_replace(finding.start - piece.offset, finding.end - piece.offset, chosen)
