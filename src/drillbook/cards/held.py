"""Keeps a derived card that the deck holds, where its text is still in the note but no rule forms it any more."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.anchor import Anchor, likeness, sides_alike
from drillbook.cards.card import Tier
from drillbook.cards.note_text import JoinedRows, NoteText, squeezed
from drillbook.cards.page import Page
from drillbook.cards.prompts import Ask, Prompt
from drillbook.maths import tex
from drillbook.syntax.lexer import mask
from drillbook.syntax.spans import quote_depth

KEPT = "Drillbook would not make this card today, and keeps it because your deck has it"
_ONE_ROW = re.compile(r"\$\$\\begin\{align\} (.*) \\end\{align\}\$\$")
_ASKS = re.compile(r"\\;\?|\\(?:begin|end)\{align\}|&\\;\\;\\vdots")
_NUMBER_OR_WORD = re.compile(r"\w+")
_EDITED, _SLIGHTLY_EDITED = 0.6, 0.9  # how alike two texts are
_SHORTEST_EDITED = 30  # characters; a shorter text is as near to another by chance
_LONGEST_SEARCHED = 1_000_000  # characters of a note, for an edited answer
_MOST_PLACES = 50


class HeldCard(NamedTuple):
    """As the ledger has it: each side on one line, and in two parts if its middle was left out."""

    kind: str
    question: tuple[str, ...]
    answer: tuple[str, ...]
    anchor: Anchor | None

    @property
    def sought(self) -> list[str]:
        """The parts of the answer as the note has them. A step's row stands there among others."""
        row = _ONE_ROW.fullmatch(self.answer[0]) if self.kind == "step" else None
        return [squeezed(part) for part in ([row[1]] if row else self.answer)]

    def may_have_answer(self, markdown: str) -> bool:
        """Give or take an edit. The ledger then decides whether the two are one card."""
        ours = squeezed(self.answer[0])
        theirs = squeezed(markdown)[: len(ours) if self.answer[1:] else None]
        return likeness(ours, theirs) >= _EDITED


class _Place(NamedTuple):
    start_row: int
    end_row: int
    answer: str
    is_edited: bool = False


def add_held_card(page: Page, note: NoteText, held: HeldCard) -> None:
    """Where its answer stands, if its question or its surroundings are there too."""
    is_asked = _holds_question(page, note.squeezed, held)
    for place in _places(page, note.squeezed, held):
        anchor = note.anchor(place.start_row, place.end_row)
        is_in_place = held.anchor is None or sides_alike(held.anchor, anchor) > 0
        # An old question with a new answer may be a wrong card.
        if not (is_asked or (is_in_place and not place.is_edited)) or _is_left_out(page, held, place):
            continue
        question = held.question[0].partition("$")[0] + " …" if held.question[1:] else held.question[0]
        page.add(
            held.kind,
            place.start_row,
            place.end_row,
            question,
            place.answer,
            prompts=() if "?" in question else (Prompt(Ask.NEXT_LINE if held.kind == "step" else Ask.EXPLAIN),),
            tier=Tier.SKIPPED,
            doubt=KEPT,
        )
        return


def _places(page: Page, note: JoinedRows, held: HeldCard) -> Iterator[_Place]:
    head, *tail = held.sought
    start = note.text.find(head) if head else -1
    if start < 0 and not tail:
        yield from _edited_place(page, note, held)
    for _ in range(_MOST_PLACES):
        last = note.text.find(tail[0], start + len(head)) if tail else start
        if start < 0 or last < 0:
            return
        first_row, end_row = note.rows(start, last + len(held.sought[-1]))
        is_as_stored = not tail and end_row == first_row + 1
        rows = _markdown(page, first_row, end_row, start - note.start_of(first_row))
        yield _Place(first_row, end_row, held.answer[0] if is_as_stored and "%" not in rows else rows)
        start = note.text.find(head, start + 1)


def _edited_place(page: Page, note: JoinedRows, held: HeldCard) -> Iterator[_Place]:
    from rapidfuzz import fuzz

    [sought] = held.sought
    if not _SHORTEST_EDITED <= len(sought) <= len(note.text) <= _LONGEST_SEARCHED:
        return
    if not (found := fuzz.partial_ratio_alignment(sought, note.text, score_cutoff=100 * _SLIGHTLY_EDITED)):
        return
    margin = len(sought) // 20 + 1  # the ends of a near match are not exact
    first_row, end_row = note.rows(found.dest_start + margin, found.dest_end - margin)
    pieces = [_markdown(page, first_row, end_row, 0)]
    for span in page.masked.spans_in(page.document.lines[first_row], "display"):
        rows = tex.rows_of(tex.unwrap(span.text)[1]) if held.kind == "step" else []
        pieces += [span.markdown, *(f"$$\\begin{{align}}\n{row}\n\\end{{align}}$$" for row in rows)]
    answer = max(pieces, key=lambda piece: fuzz.ratio(squeezed(piece), squeezed(held.answer[0])))
    yield _Place(first_row, end_row, answer, is_edited=True)


def _markdown(page: Page, start_row: int, end_row: int, skipped: int) -> str:
    """The rows, less so many characters at their start as are in the squeezed text."""
    quotes = min(quote_depth(line) for line in page.document.lines[start_row:end_row])
    markdown = page.markdown(page.document.text_of(start_row, end_row, quotes))
    opening = re.match(rf"(?:[\s>]*+[^\s>]){{{skipped}}}", markdown)
    return markdown[opening.end() if opening else 0 :].strip()


def _holds_question(page: Page, note: JoinedRows, held: HeldCard) -> bool:
    """All its formulas and numbers, and most of its words. We may have put it together from several places."""
    masked = mask(" ".join(held.question))
    formulas = (_ASKS.split(span.text) for span in masked.spans if span.kind in ("maths", "display"))
    rows = {squeezed(row).rstrip("=") for parts in formulas for part in parts for row in part.split(r"\\")}
    words = _NUMBER_OR_WORD.findall(masked.without(" ".join(masked.lines), *{span.kind for span in masked.spans}))
    text = note.text + squeezed(page.note.name)
    missing = [word for word in words if word not in text]
    has_its_words = 5 * len(missing) <= len(words) and not any(map(str.isdigit, missing))
    return has_its_words and all(row in text for row in rows)


def _is_left_out(page: Page, held: HeldCard, place: _Place) -> bool:
    """By the learner's setting for a type of callout; or this is a copy of its text, which has a card of its own."""
    callouts = (b for b in page.document.blocks if b.kind == "callout" and b.start <= place.start_row < b.end)
    if held.kind == "callout" and any(page.settings.callouts.get(block.info) == "none" for block in callouts):
        return True
    others = (card for start, end, card in page.cards if start < place.end_row and place.start_row < end)
    return held.anchor is not None and any(squeezed(card.back) == squeezed(place.answer) for card in others)
