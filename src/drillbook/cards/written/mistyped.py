"""Finds the cards whose separator was mistyped or forgotten. Only the cards around them show that they are cards."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise

from drillbook.cards.page import Page, has_tag
from drillbook.cards.written.separators import COMMON_FIELDS, ITEM, separators_of
from drillbook.cards.written.to_anki.note_types import NoteType
from drillbook.model.card import Tier
from drillbook.notes.markdown.line_content import line_content

# A line with nothing but such marks, the key beside ? or : held or not.
_LIKE_A_LINE_SEPARATOR = re.compile(r"[-*_\\ .:;]*+[?？¿؟][?？¿؟*_ .:;!/>]*+|/{1,2}|[:;：]{2,3}")
_LIKE_A_SEPARATOR = re.compile(r"[^\s:;] ?(?:;;+|:+;|;:+|: :+|:：|：:|；；|∷|[?？] ?[:;：]) ?[^\s:;]")
_MAY_BE_A_SEPARATOR = re.compile(r"\S(?: ?[:;：]| [-–—=>.\"]{1,2} |[?？]+ | [?？]+) ?\S")
_LIKE_A_CARD_TAG = ("cards", "flashcard", "crad", "card-reversed", "card/reversed", "card_reverse", "cardreverse")
_OPENS_A_HIGHLIGHT = re.compile(r"(?<!\S)==[^\s=>]")
_NO_TEXT = re.compile(r"[\s>]*+(?:#{1,6} .*|\[!.*|[-*_+=\s]*+)")
_MISTYPED = "This looks like a card, but its separator is missing or mistyped, so it was left out."
_CUT_OFF = "This text stands between cards and is on none, since a blank line ends an answer."
_JOIN = "If it belongs to the answer above, delete the blank line. If it is a card, give it a separator."
_CARDS_TO_A_STRAY = 3  # where there is more other text than this allows, the note is one of prose and cards

Loss = tuple[int, str, str]  # a line of the file, a message and a fix


def mistyped_cards(page: Page, read: Set[int], asked: Set[int]) -> Iterator[Loss]:
    """`read` are the rows of written cards, and `asked` also those of derived ones."""
    yield from _mistyped_marks(page, asked)
    cards = [(s, e) for s, e, card in page.cards if card.kind == "basic" and card.tier is Tier.SURE]
    if not (cards or page.tagged):
        return
    finder = _Finder(page, read, cards)
    fix = f"Write {page.syntax.one_line} between its sides, or {page.syntax.multi_line} alone on a line between them."
    for row in finder.rows_with_slips():
        yield page.document.number(row), _MISTYPED, fix
    strays = finder.strays()
    for stray in strays:
        rows = [row for row in finder.rows_like_their_neighbours(stray) if row not in asked]
        yield from ((page.document.number(row), _MISTYPED, fix) for row in rows)
        is_rare = len(strays) <= max(1, len(cards) // _CARDS_TO_A_STRAY)
        if is_rare and not rows and stray[0] not in asked and finder.interrupts_cards(stray):
            yield page.document.number(stray[0]), _CUT_OFF, _JOIN


def _mistyped_marks(page: Page, asked: Set[int]) -> Iterator[Loss]:
    document, syntax = page.document, page.syntax
    for row, tag in page.tags_by_row:
        is_near = tag.lower() in _LIKE_A_CARD_TAG and not has_tag([tag], syntax.tags)
        if is_near and row not in asked and page.plain(document.lines[row]).endswith(("?", "？")):
            yield document.number(row), f"#{tag} marks no card.", f"Write #{syntax.flashcards.tag}."
    has_highlights = page.tagged and any(pattern.startswith("==") for pattern in syntax.cloze_patterns)
    for row, (line, below) in enumerate(pairwise([*document.lines, ""])):
        if row in asked:
            continue
        if line.strip() in ("Start", "start") and NoteType(below.strip(), syntax.to_anki).is_known:
            yield document.number(row), "This card's first line is not in capitals.", "Write START and END."
        elif has_highlights and line.count("==") == 1 and _OPENS_A_HIGHLIGHT.search(line):
            yield document.number(row), "This highlight is not closed on its line, so it made no cloze.", "Add ==."


class _Finder:
    def __init__(self, page: Page, read: Set[int], cards: list[tuple[int, int]]) -> None:
        self.page, self.read, self.lines = page, read, page.document.lines
        self.separators = separators_of(page.syntax)
        self.card_at = {row: range(start, end) for start, end in cards for row in range(start, end)}
        self.is_for_cards = page.tagged or len(cards) > 1
        blocks = (block for block in page.document.blocks if block.kind in ("table", "html", "footnote"))
        self.no_prose = {row for block in blocks for row in range(block.start, block.end)}

    def text(self, row: int) -> str:
        """Without its bullet, tags and ids. Nothing for a heading or a rule."""
        if not 0 <= row < len(self.lines) or row in self.no_prose or _NO_TEXT.fullmatch(self.lines[row]):
            return ""
        return self.page.masked.without(line_content(self.lines[row]), "tag", "block_id", "schedule").strip()

    def rows_with_slips(self) -> Iterator[int]:
        """Those with marks that are nothing but a mistyped separator."""
        for row, line in enumerate(self.lines):
            bare, is_read = line.strip("> \t"), row in self.read
            if bare in self.separators.multi_line or (is_read and row not in self.card_at and bare.strip(":")):
                continue
            if _LIKE_A_LINE_SEPARATOR.fullmatch(bare) and bare != self.page.syntax.end_marker:
                beside = [self.lines[near].strip("> \t") for near in (row - 1, row + 1) if 0 <= near < len(self.lines)]
                if len(beside) == 2 and all(beside) and self.separators.multi_line.isdisjoint(beside):
                    yield row
            elif not is_read and _LIKE_A_SEPARATOR.search(self.text(row)) and "==" not in line:
                is_among_cards = self.is_for_cards or any(self.neighbours(range(row, row + 1)))
                if is_among_cards:
                    yield row

    def strays(self) -> list[range]:
        """The runs of text that no card and no heading interrupts."""
        runs: list[range] = []
        is_open = False
        for row, line in enumerate(self.lines):
            if row not in self.read and (self.text(row) or row in self.no_prose):
                runs.append(range(runs.pop().start if is_open else row, row + 1))
                is_open = True
            elif line.strip("> \t"):
                is_open = False
        return runs

    def neighbours(self, rows: range) -> list[range | None]:
        """The card above these rows and the card below, where only blank lines come between."""
        found = []
        for near in (range(rows.start - 1, -1, -1), range(rows.stop, len(self.lines))):
            found.append(self.card_at.get(next((row for row in near if self.lines[row].strip("> \t")), -1)))
        return found

    def is_one_line(self, card: range | None) -> bool:
        return card is not None and self.separators.any.search(self.lines[card.start]) is not None

    def rows_like_their_neighbours(self, stray: range) -> Iterator[int]:
        """A question with its answer, or a pair on a line, that is laid out like the cards beside it."""
        rows, cards = [row for row in stray if self.text(row)], list(filter(None, self.neighbours(stray)))
        if not (cards and rows):
            return
        first = self.text(rows[0])
        asks = first.rstrip("*_").endswith(("?", "？"))
        if asks and rows[1:2] == [rows[0] + 1] and len(rows) == len(stray) and not all(map(self.is_one_line, cards)):
            yield rows[0]
        alike = [card for card in cards if self.is_one_line(card) and self.opening(card.start) == self.opening(rows[0])]
        touches = any(stray.start == card.stop or stray.stop == card.start for card in alike)
        for row in rows if alike and len(rows) <= 2 else ():
            text = self.text(row)
            is_a_pair = _MAY_BE_A_SEPARATOR.search(text)
            is_among_them = len(alike) == 2 or (touches and len(self.card_at) > 1) or re.search(r"[?？] ?\w", text)
            is_a_parent = row + 1 < len(self.lines) and len(self.opening(row + 1)) > len(self.opening(row))
            if is_a_pair and is_among_them and not (is_a_parent or self.is_a_field(row) or text.endswith(":")):
                yield row

    def opening(self, row: int) -> str:
        """Its indentation, and whether it has a bullet."""
        line = self.lines[row]
        return line[: len(line) - len(line.lstrip("> \t"))] + ("-" if ITEM.match(line) else "")

    def is_a_field(self, row: int) -> bool:
        key, colon, _ = self.text(row).partition(":")
        return bool(colon) and (
            key.strip("*_ ").lower() in COMMON_FIELDS or re.search(r"[\[(][\w -]*$", key) is not None
        )

    def interrupts_cards(self, stray: range) -> bool:
        """It follows an answer of several lines that nothing has closed, and the next card follows it."""
        above, below = self.neighbours(stray)
        if above is None or below is None or self.is_one_line(above) or stray.start == above.stop:
            return False
        return not self.page.masked.spans_in(self.lines[above.stop - 1], "schedule", "block_id")
