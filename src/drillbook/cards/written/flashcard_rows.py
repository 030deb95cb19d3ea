"""What each row of a note is to a flashcard, and where an answer ends."""

import re

from drillbook.cards.page import Page
from drillbook.cards.plugin_marks.card_tags import Tagged
from drillbook.cards.plugin_marks.plugin_ids import ANCHOR, is_a_plugins_id
from drillbook.cards.plugin_marks.schedule import METADATA_CALLOUT
from drillbook.cards.written.clozes import makes_cloze
from drillbook.cards.written.separators import ITEM, Split, separators_of, split_line
from drillbook.notes.markdown.spans import OPEN, quote_depth, unquote

LEADS_IN = re.compile(r"[:：][*_]*$")
RULE = re.compile(r"(?:[-*_] *){3,}")
_NO_WIDTH = "\u200b\u200e\u200f\u2060"  # which come with pasted or right-to-left text
_HEADING = re.compile(r"#{1,6} ")


class Rows:
    """The rows of a note, as the scanner for flashcards asks about them. A `depth` is a number of quote marks."""

    def __init__(self, page: Page) -> None:
        self.page, self.lines, self.syntax = page, page.document.lines, page.syntax
        self.bare = [page.document.visible(line).strip().strip(_NO_WIDTH).strip() for line in self.lines]
        self.code_rows = {row for b in page.document.blocks if b.kind == "code" for row in range(b.start, b.end)}
        self.table_rows = {block.start for block in page.document.blocks if block.kind == "table"}
        self.separators = separators_of(self.syntax)
        self.splits: dict[int, Split | None] = {}
        self._last_paragraph: dict[int, range] = {}  # by quote depth. One paragraph may hold thousands of cards.

    def is_blank(self, row: int, depth: int = 0) -> bool:
        """`depth`: in how many quotes."""
        return (
            row < len(self.lines)
            and not unquote(self.lines[row], depth).strip()
            and quote_depth(self.lines[row]) >= depth
        )

    def is_rule(self, row: int) -> bool:
        return RULE.fullmatch(self.bare[row]) is not None

    def next_with_text(self, row: int, depth: int) -> int:
        """The first row from this one on that is not blank."""
        while self.is_blank(row, depth):
            row += 1
        return row

    def end_of_paragraph(self, row: int, depth: int) -> int:
        """The row after the last of the paragraph that this row is in."""
        if row not in self._last_paragraph.get(depth, ()):
            end = row
            while end < len(self.lines) and quote_depth(self.lines[end]) >= depth and not self.is_blank(end, depth):
                if self.is_end_marker(end):
                    break
                end += 1
            self._last_paragraph[depth] = range(row, end)
        return self._last_paragraph[depth].stop

    def without_closing_headings(self, first: int, end: int) -> int:
        """A heading with nothing below it in these rows opens the next section."""
        while end > first and (self.is_blank(end - 1) or _HEADING.match(self.lines[end - 1])):
            end -= 1
        return end

    def is_end_marker(self, row: int) -> bool:
        return bool(self.syntax.end_marker) and self.bare[row] == self.syntax.end_marker

    def is_bookkeeping(self, row: int) -> bool:
        """Whether the row holds only what a plugin wrote: ids and schedules."""
        return METADATA_CALLOUT in self.lines[row] or (OPEN in self.lines[row] and not self.bare[row].strip("> "))

    def after_bookkeeping(self, row: int) -> int:
        """The first row from this one on that is no bookkeeping."""
        while row < len(self.lines) and self.is_bookkeeping(row):
            row += 1
        return row

    def after_its_id(self, row: int) -> int:
        """Below a list, a table or code, Flashcards may write its id after a blank line."""
        below = self.next_with_text(row, 0)
        mark = self.page.masked.sole_span(self.lines[below]) if below < len(self.lines) else None
        return self.after_bookkeeping(
            below if mark and mark.kind == "block_id" and ANCHOR.fullmatch(mark.text) else row
        )

    def is_separator(self, row: int) -> bool:
        """Whether the row is the `?` or `??` of a card of several lines."""
        return self.bare[row].lstrip("> \t") in self.separators.multi_line and (
            row not in self.code_rows or self.page.marked
        )

    def split(self, row: int) -> Split | None:
        """The two sides of the one-line card in this row, if it is one."""
        if not self.separators.any.search(self.lines[row]):
            return None
        if row not in self.splits:
            scheduled = self.page.document.has_bookkeeping and self.is_scheduled(row)
            split = split_line(self.page, self.separators, row, scheduled)
            in_code = row in self.code_rows and not scheduled and not (split and split.spaced and self.page.marked)
            self.splits[row] = None if in_code else split
        return self.splits[row]

    def is_scheduled(self, row: int) -> bool:
        """Whether a plugin has put a schedule or its id beside the row."""
        beside = self.lines[row : self.after_bookkeeping(row + 1)] if self.lines[row].strip("> ") else []
        marks = self.page.masked.spans_in("".join(beside), "schedule", "block_id")
        return any(mark.kind == "schedule" or is_a_plugins_id(mark.text) for mark in marks)

    def tag_on(self, row: int) -> Tagged | None:
        """What a tag such as `#card` makes of this row, if it has one."""
        return self.page.card_tags.on(self.page.masked, self.lines[row]) if self.page.has_card_tags else None

    def opens_block(self, row: int) -> bool:
        if row >= len(self.lines):
            return False
        span = self.page.masked.sole_span(self.bare[row].lstrip("> "))
        is_shown_apart = span is not None and span.kind in ("display", "fence", "embed")
        return is_shown_apart or row in self.table_rows or ITEM.match(self.lines[row]) is not None

    def has_cards(self, start: int, end: int) -> bool:
        """Whether these rows make cards of their own, and so are no part of another's answer."""
        return any(
            row in self.page.written_rows
            or self.is_separator(row)
            or self.split(row)
            or self.tag_on(row)
            or makes_cloze(self.page, self.lines[row])
            for row in range(start, end)
        )

    def end_of_answer(self, first: int, depth: int) -> int:
        """The row after the answer that begins at `first`, as Spaced Repetition ends it."""
        paragraph, has_text = first, False
        for row in range(first, len(self.lines)):
            if self.is_end_marker(row) or row in self.page.written_rows or quote_depth(self.lines[row]) < depth:
                return row
            if self.is_bookkeeping(row):
                # A block id may stand in the middle of an answer; a schedule closes it.
                if METADATA_CALLOUT in self.lines[row] or self.page.masked.spans_in(self.lines[row], "schedule"):
                    return row
            elif not unquote(self.lines[row], depth).strip():
                if not self.syntax.end_marker and not self.goes_on_after(first, row, depth):
                    return row
                paragraph = row + 1
            elif has_text and self.is_separator(row):
                # The next card has begun, with no blank line or end marker before it.
                return paragraph if paragraph > first else max(first + 1, row - 1)
            elif has_text and self.starts_another_card(row, row == paragraph):
                return row
            else:
                has_text = True
        return len(self.lines)

    def goes_on_after(self, first: int, blank: int, depth: int) -> bool:
        """Whether the answer takes in the block below a blank line, as it must to hold a table at all."""
        below = blank + 1
        if not self.opens_block(below):
            return False
        later = range(below, len(self.lines))
        end = next((row for row in later if not unquote(self.lines[row], depth).strip()), len(self.lines))
        leads_in = blank == first or LEADS_IN.search(self.bare[blank - 1]) is not None
        has_its_schedule = bool(self.page.masked.spans_in(self.lines[end - 1], "schedule"))
        return (leads_in or has_its_schedule) and not self.has_cards(below, end)

    def starts_another_card(self, row: int, opens_paragraph: bool) -> bool:
        split = self.split(row)
        return bool(self.tag_on(row) or (split and (split.spaced or opens_paragraph)))

    def end_of_block_below(self, row: int) -> int:
        """Of the list, table, formula, code or picture that answers a line which ends in its separator."""
        first, depth = row + 1, quote_depth(self.lines[row])
        if ITEM.match(self.lines[row]):
            stop = self.end_of_item(row)
        else:
            first += first + 1 in self.table_rows and self.is_blank(first)
            stop = self.end_of_answer(first, depth) if self.opens_block(first) else first
        return row + 1 if self.has_cards(first, stop) else stop

    def end_of_item(self, row: int) -> int:
        """Up to any blank line."""
        later = range(row + 1, len(self.lines))
        return next((below for below in later if not self.is_indented(below, row)), len(self.lines))

    def end_of_children(self, row: int) -> int:
        """Of the item at `row`, across blank lines and a plugin's ids."""
        depth, end = quote_depth(self.lines[row]), row + 1
        while (below := self.next_with_text(self.after_bookkeeping(end), depth)) < len(self.lines):
            if not self.is_indented(below, row):
                break
            end = below + 1
        return end

    def is_indented(self, row: int, under: int) -> bool:
        """Whether the row is indented more than the row `under`."""
        depth = quote_depth(self.lines[under])
        text, above = (unquote(self.lines[each], depth).expandtabs(4) for each in (row, under))
        return bool(text.strip()) and len(text) - len(text.lstrip()) > len(above) - len(above.lstrip())
