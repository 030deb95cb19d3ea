"""The ids that other plugins write beside their cards, and what they show about how a note is meant to be read."""

import re

from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.anki_plugins import FlashcardsSyntax
from drillbook.notes.vault.note import Note

ANKI_ID = re.compile("1[0-9]{12}")  # a time in milliseconds
ANCHOR = re.compile("q-[a-km-np-z2-9]{4}")  # the block id that version 2 of Flashcards writes


def is_a_plugins_id(block_id: str) -> bool:
    """Whether a block id has the form that a flashcard plugin gives."""
    return bool(ANKI_ID.fullmatch(block_id) or ANCHOR.fullmatch(block_id))


class PluginIds:
    """The ids that other plugins have written into one note."""

    def __init__(self, note: Note, syntax: FlashcardsSyntax) -> None:
        # Version 2 lists its cards in this property, as `q-k3m6: { nid: 1700000000022, hash: … }`.
        listed = note.frontmatter.properties.get("flashcards")
        entries = listed.items() if isinstance(listed, dict) else ()
        nids = {key: str(entry.get("nid") if isinstance(entry, dict) else entry) for key, entry in entries}
        self.listed = {key: int(nid) for key, nid in nids.items() if ANKI_ID.fullmatch(nid)}
        ids = [span.text for span in note.document.masked.spans if span.kind == "block_id"]
        self.flashcards_version = syntax.version  # 0 if nothing tells
        if any(map(ANCHOR.fullmatch, ids)) or any(map(is_a_plugins_id, nids)):
            self.flashcards_version = 2
        elif not syntax.version and any(map(ANKI_ID.fullmatch, ids)):
            self.flashcards_version = 1

    def in_anki(self, block_ids: list[Span]) -> tuple[int, ...]:
        """The ids of the Anki notes that these stand for."""
        known = (span.text for span in block_ids if span.text in self.listed or ANKI_ID.fullmatch(span.text))
        return tuple(self.listed.get(block_id) or int(block_id) for block_id in known)
