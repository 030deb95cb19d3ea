"""The notes that the page shows beside their cards, and the text that is selected in them."""

import hashlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

from msgspec import Struct, json

from drillbook.apps.preview.anki_template import with_players
from drillbook.apps.preview.note_html import NoteBlock, NoteRendering
from drillbook.apps.preview.snapshot import Snapshot
from drillbook.build.corrected_notes import CorrectedLibrary
from drillbook.build.plan import Plan
from drillbook.build.questions import quotable
from drillbook.cards.quotes.answer import answer_of
from drillbook.cards.quotes.asked import cards_asking
from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.quote_cards import anchored_to, where_it_stands
from drillbook.cards.quotes.words import Wording
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.question import question_html
from drillbook.model import limits
from drillbook.model.card import Card
from drillbook.model.problems import DrillbookError, Refused
from drillbook.model.rendered_card import Media
from drillbook.model.schema import Question
from drillbook.notes.analysis.pieces import PieceSort
from drillbook.notes.vault.library import Lookup
from drillbook.notes.vault.vault import Vault

Words = tuple[int, int, int]  # a piece's number, and its words from the first of these up to the second

_VERSIONS_KEPT = 8
_CHANGED = "The note has changed where you selected. Select the answer again."


class NoteRequest(Struct):
    """The page has the HTML with this `digest` already."""

    source: str
    digest: str = ""


class Selected(Struct):
    """Text of one version of a note, which need not be today's."""

    source: str
    version: str
    places: list[Words]


class Draft(Struct):
    """A card that is not saved yet."""

    selected: Selected
    question: str = ""


class _Rendered(NamedTuple):
    inputs: tuple[object, ...]
    blocks: list[NoteBlock]
    media: dict[str, Media]
    lookups: set[Lookup]


class OpenNotes:
    """Keeps the last versions that the page was shown, to know what was selected in a note that has changed since."""

    def __init__(self) -> None:
        self._versions: dict[tuple[str, str], Quotable] = {}
        self._latest: dict[str, str] = {}
        self._rendered: _Rendered | None = None
        self._lock = threading.Lock()

    def _read(self, plan: Plan, source: str) -> tuple[Quotable, str]:
        note = quotable(plan, source)
        version = _digest([(piece.markdown, piece.frame, piece.depth, piece.number) for piece in note.pieces])
        with self._lock:
            self._versions.pop((source, version), None)
            self._versions[source, version], self._latest[source] = note, version
            if len(self._versions) > _VERSIONS_KEPT:
                del self._versions[next(iter(self._versions))]
        return note, version

    def show(self, snapshot: Snapshot, request: NoteRequest) -> dict[str, object]:
        """The note as it is on disk now, and what its cards ask. Raises a DrillbookError."""
        note, version = self._read(snapshot.plan, request.source)
        if len(note.page.note.text) > limits.SHOWN_NOTE_CHARACTERS:
            raise DrillbookError(f"A note of over {limits.SHOWN_NOTE_CHARACTERS:,} characters is not shown here.")
        cards = {guid: each.card for guid, each in snapshot.notes.items() if each.card.source == request.source}
        written = {guid: card for guid, card in cards.items() if card.kind in ("basic", "cloze")}
        rendered = self._render(snapshot.plan.vault, note, dict(_rows_of_flashcards(note, written)))
        snapshot.media.update(rendered.media)
        digest = _digest([version, rendered.blocks])
        return {
            "version": version,
            "digest": digest,
            "blocks": None if digest == request.digest else rendered.blocks,
            "css": snapshot.plan.looks["basic"].css,
            "direction": note.page.direction,
            "lengths": [len(wording.words) for wording in note.wordings],
            "headings": [number for number, piece in enumerate(note.pieces) if piece.sort is PieceSort.HEADING],
            "asked": [*_asked(note, cards, snapshot.plan.after.questions), *((guid, (guid, 0, 1)) for guid in written)],
        }

    def _render(self, vault: Vault, note: Quotable, flashcards: Mapping[int, str]) -> _Rendered:
        """Each new card brings a new plan, and leaves the note as it was."""
        library, last = CorrectedLibrary(vault), self._rendered
        inputs = note.page.note.source, note.page.note.text, vault.preamble, vault.syntax, flashcards
        if last and last.inputs == inputs and all(map(library.still_holds, last.lookups)):
            return last
        rendering = NoteRendering(note, library)
        self._rendered = rendered = _Rendered(inputs, rendering.blocks(flashcards), rendering.media, library.lookups)
        return rendered

    def answer(self, snapshot: Snapshot, draft: Draft) -> dict[str, object]:
        """The back that the card would have, and where its text stands in the version that was last shown."""
        source = draft.selected.source
        version = self._latest.get(source, "")
        latest = self._versions.get((source, version))
        note, version = (latest, version) if latest else self._read(snapshot.plan, source)
        excerpts = self._found_in(note, version, draft.selected)
        rendering = RenderContext(note.page, CorrectedLibrary(snapshot.plan.vault))
        try:
            html = with_players(rendering.html(answer_of(note, excerpts)) + rendering.footnotes_html())
        except Refused as refusal:
            html = escape(refusal.message)
        if "$" in draft.question:  # so that its formulas can be checked
            html = f"{question_html(draft.question, rendering.macros.expand)}<hr>{html}"
        snapshot.media.update(rendering.media)
        return {
            "selected": Selected(source, version, [_words_of(note, excerpt) for excerpt in excerpts]),
            "html": f'<div class="db"><div class="side" dir="auto">{html}</div></div>',
            "css": snapshot.plan.looks["basic"].css,
        }

    def on_disk(self, plan: Plan, selected: Selected) -> tuple[Quotable, list[Excerpt]]:
        """Today's note, and the selected text in it. Raises a DrillbookError unless that reads as it did."""
        note, version = self._read(plan, selected.source)
        return note, self._found_in(note, version, selected)

    def _found_in(self, note: Quotable, version: str, selected: Selected) -> list[Excerpt]:
        if selected.version == version:
            return _excerpts(note, selected.places)
        if not (old := self._versions.get((selected.source, selected.version))):
            raise DrillbookError(_CHANGED)
        excerpts = _excerpts(old, selected.places)
        found, _ = where_it_stands(note, anchored_to(old, excerpts, Question(0, 0, "")))
        if not found or answer_of(note, found) != answer_of(old, excerpts):
            raise DrillbookError(_CHANGED)
        return found


def _digest(content: object) -> str:
    return hashlib.sha256(json.encode(content)).hexdigest()[:16]


def _excerpts(note: Quotable, places: Sequence[Words]) -> list[Excerpt]:
    """A card quotes one stretch of a piece, so two in one sentence take in what is between them."""
    stretches: dict[int, tuple[int, int]] = {}
    for number, first, end in places:
        if not (0 <= number < len(note.pieces) and 0 <= first < end <= len(note.wordings[number].words)):
            raise DrillbookError(_CHANGED)
        earlier = stretches.get(number, (first, end))
        stretches[number] = min(first, earlier[0]), max(end, earlier[1])
    if not 0 < len(stretches) <= limits.QUOTED_PIECES:
        raise DrillbookError(f"An answer has from 1 to {limits.QUOTED_PIECES} sentences, items or formulas.")
    return [note.excerpt(number, *stretches[number]) for number in sorted(stretches)]


def _words_of(note: Quotable, excerpt: Excerpt) -> Words:
    first, end = excerpt.part or (0, len(note.wordings[excerpt.number].words))
    return excerpt.number, first, end


def _asked(note: Quotable, cards: Mapping[str, Card], questions: Mapping[str, Question]) -> Iterator[tuple[str, Words]]:
    """Each card's guid, with each place that it asks for. A quote card's are known to the word."""
    quotes = {guid: questions[guid] for guid, card in cards.items() if card.kind == "quote" and guid in questions}
    for guid, question in quotes.items():
        yield from ((guid, _words_of(note, excerpt)) for excerpt in where_it_stands(note, question)[0])
    for number, guids in cards_asking(note, {guid: cards[guid] for guid in cards if guid not in quotes}).items():
        yield from ((guid, _words_of(note, Excerpt(number))) for guid in guids)


def _rows_of_flashcards(note: Quotable, cards: Mapping[str, Card]) -> Iterator[tuple[int, str]]:
    """Each row that is in no piece, with its card's guid. Where line breaks were lost, a line has many of both."""
    document, in_pieces = note.page.document, {row for piece in note.pieces for row in range(piece.start, piece.end)}
    words_in = cache(lambda row: {*Wording(document.masked.markdown(document.lines[row])).texts})
    for guid, card in cards.items():
        rows = [row for row in document.rows_of(card.line, card.location.last_line) if row not in in_pieces]
        words = {*Wording(f"{card.question}\n{card.back}").texts} if rows else set()
        yield from ((row, guid) for row in rows if words_in(row) and words_in(row) <= words)
