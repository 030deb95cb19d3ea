"""The cards that the user wrote. Like the plugins whose syntax it reads, it goes line by line."""

import re

from drillbook.cards.card import Tier
from drillbook.cards.card_tags import Tagged
from drillbook.cards.clozes import add_cloze, add_curly_cloze, add_front_as_cloze, makes_cloze
from drillbook.cards.page import ANKI_ID, Page
from drillbook.cards.reverse import wants_reverse
from drillbook.cards.schedule import METADATA_CALLOUT
from drillbook.cards.separators import ITEM, Split, line_content, separators_of, split_line
from drillbook.syntax.callout import HEADER
from drillbook.syntax.spans import OPEN, dedent, quote_depth, unquote

_RULE = re.compile(r"(?:[-*_] *){3,}")
_HEADING = re.compile(r"#{1,6} ")
_LEADS_IN = re.compile(r"[:：][*_]*$")


def add_flashcards(page: Page) -> None:
    _Scanner(page).run()


class _Scanner:
    def __init__(self, page: Page) -> None:
        self.page, self.lines, self.syntax = page, page.document.lines, page.syntax
        self.bare = [page.document.visible(line).strip() for line in self.lines]
        self.code_rows = {row for b in page.document.blocks if b.kind == "code" for row in range(b.start, b.end)}
        self.table_rows = {block.start for block in page.document.blocks if block.kind == "table"}
        self.separators = separators_of(self.syntax)
        self.splits: dict[int, Split | None] = {}
        self.start = 0  # of the run of lines that no card has taken
        self.taken = 0  # no card may reach above this row

    def run(self) -> None:
        row = 0
        while row < len(self.lines):
            if row in self.page.written_rows or self.is_blank(row) or self.is_end_marker(row):
                end = row + 1
                self.flush_cloze(row)
            elif self.is_bookkeeping(row):
                end = self.after_bookkeeping(row)
                self.flush_cloze(end)
            elif (taken := self.multi_line_card(row) or self.tagged_card(row) or self.one_line_card(row)) is not None:
                end = self.taken = taken
            else:
                row += 1
                continue
            row = self.start = end
        self.flush_cloze(row)

    def is_blank(self, row: int) -> bool:
        return not self.lines[row].strip()

    def is_end_marker(self, row: int) -> bool:
        return bool(self.syntax.end_marker) and self.bare[row] == self.syntax.end_marker

    def is_bookkeeping(self, row: int) -> bool:
        return METADATA_CALLOUT in self.lines[row] or (OPEN in self.lines[row] and not self.bare[row].strip("> "))

    def after_bookkeeping(self, row: int) -> int:
        while row < len(self.lines) and self.is_bookkeeping(row):
            row += 1
        return row

    def is_separator(self, row: int) -> bool:
        return self.bare[row].lstrip("> \t") in self.separators.multi_line and (
            row not in self.code_rows or self.page.marked
        )

    def split(self, row: int) -> Split | None:
        if not self.separators.any.search(self.lines[row]):
            return None
        if row not in self.splits:
            scheduled = self.page.document.has_bookkeeping and self.is_scheduled(row)
            split = split_line(self.page, self.separators, row, scheduled)
            in_code = row in self.code_rows and not scheduled and not (split and split.spaced and self.page.marked)
            self.splits[row] = None if in_code else split
        return self.splits[row]

    def is_scheduled(self, row: int) -> bool:
        beside = self.lines[row : self.after_bookkeeping(row + 1)] if self.lines[row].strip("> ") else []
        marks = self.page.masked.spans_in("".join(beside), "schedule", "block_id")
        return any(mark.kind == "schedule" or ANKI_ID.fullmatch(mark.text) for mark in marks)

    def tag_on(self, row: int) -> Tagged | None:
        return self.page.card_tags.on(self.page.masked, self.lines[row]) if self.page.has_card_tags else None

    def flush_cloze(self, end: int) -> None:
        if self.start >= end:
            return
        if add_cloze(self.page, self.start, end, self.code_rows):
            self.taken = end
        for row in range(self.start, end):
            if "{" in self.lines[row] and row not in self.code_rows:
                add_curly_cloze(self.page, row, self.after_bookkeeping(row + 1))

    def one_line_card(self, row: int) -> int | None:
        split = self.split(row)
        if split is None or (not split.spaced and row + 1 < len(self.lines) and self.is_separator(row + 1)):
            return None
        self.flush_cloze(row)
        stop = row + 1 if split.back or not split.front else self.end_of_block_below(row)
        back = self.page.markdown(split.back) if split.back else self.side(row + 1, stop, quote_depth(self.lines[row]))
        end = self.after_bookkeeping(stop)
        self.add(row, end, self.page.markdown(split.front), back, split.reverse)
        return end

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
        depth = quote_depth(self.lines[row])

        def indent(line: str) -> int:
            text = unquote(line, depth).expandtabs(4)
            return len(text) - len(text.lstrip()) if text.strip() else 0

        own, later = indent(self.lines[row]), range(row + 1, len(self.lines))
        return next((below for below in later if indent(self.lines[below]) <= own), len(self.lines))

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

    def multi_line_card(self, row: int) -> int | None:
        if not self.is_separator(row):
            return None
        depth = quote_depth(self.lines[row])
        start = self.start_of_front(row, depth)
        stop = self.end_of_answer(row + 1, depth)
        end = self.after_bookkeeping(stop)
        reverse = self.bare[row].lstrip("> \t") in self.separators.multi_line_reversed
        front, back = self.side(start, row, depth), self.side(row + 1, stop, depth)
        self.add(start, end, front, back, reverse, highlights_ask=not reverse)
        return end

    def tagged_card(self, row: int) -> int | None:
        """The Flashcards plugin's `Question #card`, with the answer below."""
        tag = self.tag_on(row)
        if tag is None or self.split(row) or (row + 1 < len(self.lines) and self.is_separator(row + 1)):
            return None
        own = line_content(tag.text).strip()
        whole_line = own != tag.text.strip()
        start = row if own and whole_line else self.start
        while start < row and _HEADING.match(self.lines[start]) and (own or start + 1 < row):
            start += 1
        first = next((r for r in range(row + 1, len(self.lines)) if not self.is_blank(r)), len(self.lines))
        stop = first if first < len(self.lines) and _HEADING.match(self.lines[first]) else self.end_of_answer(first, 0)
        if ITEM.match(self.lines[row]) and (end_of_item := self.end_of_item(row)) > first:
            stop = min(stop, end_of_item)  # as in Logseq, where the answer is the bullet's children
        end = self.after_bookkeeping(stop)
        front = "\n".join(filter(None, [self.side(start, row, 0), self.page.markdown(own)]))
        back = self.side(first, stop, 0)
        if not (front or back):
            message = "This tag marks a card, but no question stands before it and no answer below."
            self.page.warn_of_lost_card(self.page.document.number(row), message, "Put it at the end of the question.")
        self.add(start, end, front, back, tag.reverse)
        return end

    def start_of_front(self, row: int, depth: int) -> int:
        start = self.start
        if depth:
            start = row
            while (
                start > self.start and quote_depth(self.lines[start - 1]) >= depth and self.bare[start - 1].strip("> ")
            ):
                start -= 1
            self.flush_cloze(start)
        elif start == row:  # a blank line above the separator
            while start > self.taken and self.is_blank(start - 1):
                start -= 1
            while start > self.taken and not self.is_blank(start - 1) and start - 1 not in self.page.written_rows:
                start -= 1
        return start

    def end_of_answer(self, first: int, depth: int) -> int:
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
        leads_in = blank == first or _LEADS_IN.search(self.bare[blank - 1]) is not None
        is_closed_by_a_plugin = self.is_scheduled(end - 1)
        return (leads_in or is_closed_by_a_plugin) and not self.has_cards(below, end)

    def starts_another_card(self, row: int, opens_paragraph: bool) -> bool:
        split = self.split(row)
        return bool(self.tag_on(row) or (split and (split.spaced or opens_paragraph)))

    def side(self, start: int, end: int, depth: int) -> str:
        lines = [unquote(line, depth) for line in self.lines[start:end]]
        while lines and (not lines[-1].strip() or _RULE.fullmatch(lines[-1])):
            lines.pop()
        text = self.page.markdown("\n".join(dedent(lines)))
        first, _, rest = text.partition("\n")
        if _RULE.fullmatch(first):
            text = rest
        elif depth and (header := HEADER.match(text)):
            text = text[header.end() :].lstrip()
        return _HEADING.sub("", text, count=1) if "\n" not in text and _HEADING.match(text) else text

    def add(self, start: int, end: int, front: str, back: str, reverse: bool, highlights_ask: bool = False) -> None:
        self.page.written_rows.update(range(start, end))
        if front.strip() and back.strip():
            reverse = reverse and wants_reverse(self.page.settings.reverse, front, back)
            may_be_cloze = "cloze" in self.page.settings.kinds
            if may_be_cloze and add_front_as_cloze(self.page, start, end, front, back, highlights_ask):
                # It is still offered with two sides, and stays in the deck of anyone who has studied it so.
                doubt = "its front is asked as a cloze"
                self.page.add(
                    "basic", start, end, front, back, reverse=reverse, tier=Tier.SKIPPED, doubt=doubt, anki_ids=()
                )
            else:
                self.page.add_written("basic", start, end, front, back, reverse=reverse)
        elif (front + back).strip(":"):
            missing = "answer" if front.strip() else "question"
            self.page.skip("basic", start, front + back, f"it has no {missing}")
            fix = "Write one, with no blank line beside the separator."
            self.page.warn(start, "empty-side", f"This card has no {missing}, so it was left out.", fix, front + back)
