"""The files that a note's cards draw on. Each look-up is recorded, so a cache can tell when to forget the note."""

import hashlib
from typing import TYPE_CHECKING

from drillbook.model import limits
from drillbook.model.problems import Refused
from drillbook.notes.vault import icloud
from drillbook.notes.vault.index import FileIndex
from drillbook.notes.vault.text import read_text

if TYPE_CHECKING:
    from drillbook.notes.vault.note import Note

# A link, the note it is written in, the file that it resolved to, and that file's digest; "" where there is none.
Lookup = tuple[str, str, str, str]
_NOTES_KEPT = 64
_UNREAD = "unread"  # for the digest of a file that only had to exist


class Library:
    """Finds, reads and remembers the files that notes link to. An `origin` is the note that holds the link."""

    def __init__(self, index: FileIndex) -> None:
        self.index = index
        self.lookups: set[Lookup] = set()
        self._digests: dict[str, str] = {}
        self._notes: dict[str, Note] = {}

    def find(self, link: str, origin: str) -> str | None:
        """The file that a link names, for a card that shows its content."""
        lookup = self._look_up(link, origin)
        self.lookups.add(lookup)
        return lookup[2] or None

    def exists(self, link: str, origin: str) -> bool:
        """Whether a link names a file, where its content does not matter."""
        source = self.index.resolve(link, origin) or ""
        self.lookups.add((link, origin, source, _UNREAD))
        return bool(source)

    def require_downloaded(self) -> None:
        """Cards made without a file that iCloud holds would replace whole ones in Anki."""
        for _, _, source, digest in sorted(self.lookups):
            if source and not digest and icloud.is_evicted(self.index.path(source)):
                message = f"{source} {icloud.EVICTED}, so this note was skipped and its cards were left as they are."
                raise Refused("unreadable", message, icloud.DOWNLOAD)

    def still_holds(self, lookup: Lookup) -> bool:
        """Whether a look-up of an earlier build gives the same now."""
        link, origin, source, digest = lookup
        if digest == _UNREAD:
            return (self.index.resolve(link, origin) or "") == source
        return self._look_up(link, origin) == lookup

    def _look_up(self, link: str, origin: str) -> Lookup:
        source = self.index.resolve(link, origin) or ""
        return link, origin, source, source and self.digest(source)

    def digest(self, source: str) -> str:
        """Empty for a file that cannot be read, or is too large to package."""
        if source not in self._digests:
            path, digest = self.index.path(source), ""
            try:
                if path.stat().st_size <= limits.MEDIA_BYTES:
                    with path.open("rb") as file:
                        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
            except OSError:
                pass  # reported where the file is embedded
            self._digests[source] = digest
        return self._digests[source]

    def note(self, source: str) -> "Note | None":
        """A note that another embeds. None if it cannot be read."""
        if source not in self._notes:
            if len(self._notes) >= _NOTES_KEPT:
                del self._notes[next(iter(self._notes))]
            try:
                self._notes[source] = self.parse(source, read_text(self.index.path(source)))
            except Refused:
                return None
        return self._notes[source]

    def parse(self, source: str, text: str) -> "Note":
        """A note as its cards are to show it. Raises Refused."""
        from drillbook.notes.vault.note import parse_note

        return parse_note(source, text)
