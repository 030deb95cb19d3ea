"""The cards that the user wrote. Like the plugins whose syntax it reads, it goes line by line."""

import re
from typing import Any

from drillbook.cards.card import Tier
from drillbook.cards.clozes import add_cloze, add_curly_cloze, add_front_as_cloze
from drillbook.cards.flashcard_rows import Rows
from drillbook.cards.page import Page
from drillbook.cards.reverse import wants_reverse
from drillbook.cards.separators import ITEM, line_content
from drillbook.syntax.callout import HEADER
from drillbook.syntax.spans import dedent, quote_depth, unquote

_RULE = re.compile(r"(?:[-*_] *){3,}")
_UNSPACED_HEADING = re.compile(r"^#{2,6}")  # which the Flashcards plugin takes for one
_HEADING = re.compile(r"#{1,6} ")


def add_flashcards(page: Page) -> None:
    _Scanner(page).run()


class _Scanner:
    def __init__(self, page: Page) -> None:
        self.page, self.lines, self.rows = page, page.document.lines, Rows(page)
        self.start = 0  # of the run of lines that no card has taken
        self.taken = 0  # no card may reach above this row

    def run(self) -> None:
        row = 0
        while row < len(self.lines):
            if row in self.page.written_rows or self.rows.is_blank(row) or self.rows.is_end_marker(row):
                end = row + 1
                self.flush_cloze(row)
            elif self.rows.is_bookkeeping(row):
                end = self.rows.after_bookkeeping(row)
                self.flush_cloze(end)
            elif (taken := self.multi_line_card(row) or self.tagged_card(row) or self.one_line_card(row)) is not None:
                end = self.taken = taken
            else:
                row += 1
                continue
            row = self.start = end
        self.flush_cloze(row)

    def flush_cloze(self, end: int) -> None:
        if self.start >= end:
            return
        if add_cloze(self.page, self.start, end, self.rows.code_rows):
            self.taken = end
        for row in range(self.start, end):
            if "{" in self.lines[row] and row not in self.rows.code_rows:
                add_curly_cloze(self.page, row, self.rows.after_bookkeeping(row + 1))

    def one_line_card(self, row: int) -> int | None:
        split = self.rows.split(row)
        if split is None or (not split.spaced and row + 1 < len(self.lines) and self.rows.is_separator(row + 1)):
            return None
        self.flush_cloze(row)
        stop = row + 1 if split.back or not split.front else self.rows.end_of_block_below(row)
        back = self.page.markdown(split.back) if split.back else self.side(row + 1, stop, quote_depth(self.lines[row]))
        end = self.rows.after_bookkeeping(stop)
        front = self.page.markdown(split.front)
        self.add(row, end, front, back, split.reverse, front_is_inline=True, back_is_inline=bool(split.back))
        return end

    def multi_line_card(self, row: int) -> int | None:
        if not self.rows.is_separator(row):
            return None
        depth = quote_depth(self.lines[row])
        start = self.start_of_front(row, depth)
        stop = self.rows.end_of_answer(row + 1, depth)
        end = self.rows.after_bookkeeping(stop)
        reverse = self.rows.bare[row].lstrip("> \t") in self.rows.separators.multi_line_reversed
        front, back = self.side(start, row, depth), self.side(row + 1, stop, depth)
        self.add(start, end, front, back, reverse, highlights_ask=not reverse)
        return end

    def tagged_card(self, row: int) -> int | None:
        """The Flashcards plugin's `Question #card`, with the answer below."""
        tag = self.rows.tag_on(row)
        if tag is None or self.rows.split(row) or (row + 1 < len(self.lines) and self.rows.is_separator(row + 1)):
            return None
        own = _UNSPACED_HEADING.sub("", line_content(tag.text)).strip()
        whole_line = own != tag.text.strip()
        start = row if own and whole_line else self.start
        while start < row and _HEADING.match(self.lines[start]) and (own or start + 1 < row):
            start += 1
        first = next((r for r in range(row + 1, len(self.lines)) if not self.rows.is_blank(r)), len(self.lines))
        stop = self.rows.end_of_answer(first, 0) if self.may_open_answer(first, row) else first
        if ITEM.match(self.lines[row]) and (end_of_item := self.rows.end_of_item(row)) > first:
            stop = min(stop, end_of_item)  # as in Logseq, where the answer is the bullet's children
        end = self.rows.after_bookkeeping(stop)
        front = "\n".join(filter(None, [self.side(start, row, 0), self.page.markdown(own)]))
        back = self.side(first, stop, 0)
        if not (front or back):
            message = "This tag marks a card, but no question stands before it and no answer below."
            self.page.warn_of_lost_card(self.page.document.number(row), message, "Put it at the end of the question.")
        self.add(start, end, front, back, tag.reverse)
        return end

    def may_open_answer(self, row: int, question: int) -> bool:
        """Not the next card, nor the next section. A heading directly below a plain question is no new section."""
        if row == len(self.lines) or self.rows.tag_on(row):
            return False
        return not _HEADING.match(self.lines[row]) or (row == question + 1 and not _HEADING.match(self.lines[question]))

    def start_of_front(self, row: int, depth: int) -> int:
        start = self.start
        if depth:
            start = row
            while (
                start > self.start
                and quote_depth(self.lines[start - 1]) >= depth
                and self.rows.bare[start - 1].strip("> ")
            ):
                start -= 1
            self.flush_cloze(start)
        elif start == row:  # a blank line above the separator
            while start > self.taken and self.rows.is_blank(start - 1):
                start -= 1
            while start > self.taken and not self.rows.is_blank(start - 1) and start - 1 not in self.page.written_rows:
                start -= 1
        return start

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

    def add(
        self, start: int, end: int, front: str, back: str, reverse: bool, highlights_ask: bool = False, **details: Any
    ) -> None:
        self.page.written_rows.update(range(start, end))
        if front.strip() and back.strip():
            reverse = reverse and wants_reverse(self.page.settings.reverse, front, back)
            may_be_cloze = "cloze" in self.page.settings.kinds
            if may_be_cloze and add_front_as_cloze(self.page, start, end, front, back, highlights_ask, **details):
                # It is still offered with two sides, and stays in the deck of anyone who has studied it so.
                doubt = "its front is asked as a cloze"
                self.page.add(
                    "basic",
                    start,
                    end,
                    front,
                    back,
                    reverse=reverse,
                    tier=Tier.SKIPPED,
                    doubt=doubt,
                    anki_ids=(),
                    **details,
                )
            else:
                self.page.add_written("basic", start, end, front, back, reverse=reverse, **details)
        elif (front + back).strip(":"):
            missing = "answer" if front.strip() else "question"
            self.page.skip("basic", start, front + back, f"it has no {missing}")
            fix = "Write one, with no blank line beside the separator."
            self.page.warn(start, "empty-side", f"This card has no {missing}, so it was left out.", fix, front + back)
