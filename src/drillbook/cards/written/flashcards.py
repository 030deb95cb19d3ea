"""The cards that the user wrote. Like the plugins whose syntax it reads, it goes line by line."""

import re
from functools import cached_property

from msgspec.structs import replace

from drillbook.cards.page import Page, Spot
from drillbook.cards.written.clozes import (
    add_cloze,
    add_curly_cloze,
    add_front_as_cloze,
    add_tagged_cloze,
    is_one_numbered_cloze,
)
from drillbook.cards.written.flashcard_fences import add_fenced_card
from drillbook.cards.written.flashcard_rows import RULE, Rows
from drillbook.cards.written.longer_sides import (
    end_of_longer_answer,
    end_of_one_line_answer,
    end_of_section_answer,
    start_of_question,
)
from drillbook.cards.written.parent_bullets import Parents
from drillbook.cards.written.reverse import wants_reverse
from drillbook.cards.written.separators import ITEM
from drillbook.model.card import Tier
from drillbook.model.card_content import Flashcard
from drillbook.notes.markdown.callout import HEADER
from drillbook.notes.markdown.line_content import HEADING_MARKS, line_content
from drillbook.notes.markdown.spans import dedent, quote_depth, unquote

_UNSPACED_HEADING = re.compile(r"^#{2,6}")  # which the Flashcards plugin takes for one
_HEADING = re.compile(r"#{1,6} ")
_HIDES = re.compile(r"\{\{c(?:\d+::|loze )|\{\d:")


def add_flashcards(page: Page) -> None:
    """Adds to the page the flashcards and clozes that the user wrote."""
    earlier = len(page.cards)
    _Scanner(page).run()
    # Only now is it known which of the headings above those cards are inside a flashcard.
    page.cards[:earlier] = map(page.with_headings_anew, page.cards[:earlier])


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
            elif taken := self.card_at(row):
                end, self.taken = taken, max(self.taken, taken)
            else:
                row += 1
                continue
            row = self.start = end
        self.flush_cloze(row)

    def card_at(self, row: int) -> int | None:
        """Adds the card whose separator or tag is there, and returns the row at which to read on."""
        return self.multi_line_card(row) or self.tagged_card(row) or self.one_line_card(row) or self.fenced_card(row)

    def flush_cloze(self, end: int) -> None:
        start, page = self.start, self.page
        if start >= end:
            return
        if add_cloze(page, start, end, self.rows.code_rows, self.parents_of(start)):
            self.taken = max(self.taken, end)
            if is_one_numbered_cloze(page, start, end):
                return
        for row in range(start, end):
            if "{" in self.lines[row] and row not in self.rows.code_rows:
                add_curly_cloze(page, Spot(row, self.rows.after_bookkeeping(row + 1), parents=self.parents_of(row)))

    @cached_property
    def parents(self) -> Parents:
        return Parents(self.rows)

    def parents_of(self, row: int) -> tuple[str, ...]:
        return self.parents.titles(row) if self.lines[row].startswith((" ", "\t", ">")) else ()

    def fenced_card(self, row: int) -> int | None:
        end = add_fenced_card(self.rows, row)
        if end is not None:
            self.flush_cloze(row)
        return end

    def one_line_card(self, row: int) -> int | None:
        split = self.rows.split(row)
        if split is None or (not split.spaced and row + 1 < len(self.lines) and self.rows.is_separator(row + 1)):
            return None
        self.flush_cloze(row)
        stop = row + 1 if split.back or not split.front else self.rows.end_of_block_below(row)
        last = end_of_one_line_answer(self.rows, row, split.back) if split.back else stop
        below = self.side(row + 1, last, quote_depth(self.lines[row]))
        joint = "\n\n" if self.rows.is_blank(row + 1) else "\n"
        front, back = self.page.markdown(split.front), joint.join(filter(None, [self.page.markdown(split.back), below]))
        own, shown = range(row, self.rows.after_bookkeeping(stop)), range(row, self.rows.after_its_id(last))
        self.add(
            own, shown, Flashcard(front, back, split.reverse, front_is_inline=True, back_is_inline=bool(split.back))
        )
        self.page.headings.one_line_card_rows.add(row)
        return own.stop

    def multi_line_card(self, row: int) -> int | None:
        if not self.rows.is_separator(row):
            return None
        depth = quote_depth(self.lines[row])
        start = self.start_of_front(row, depth)
        first = start_of_question(self.rows, start, row, self.taken)
        stop, last = self.end_of_answer(row + 1, depth)
        own, shown = range(start, self.rows.after_bookkeeping(stop)), range(first, self.rows.after_bookkeeping(last))
        reverse = self.rows.bare[row].lstrip("> \t") in self.rows.separators.multi_line_reversed
        front, back = self.side(first, row, depth), self.side(row + 1, last, depth)
        self.page.headings.outline.hide(row, last)
        self.add(own, shown, Flashcard(front, back, reverse), highlights_ask=not reverse)
        return own.stop

    def end_of_answer(self, first: int, depth: int) -> tuple[int, int]:
        """As Spaced Repetition ends it, and with what plainly goes on from there."""
        stop = self.rows.end_of_answer(first, depth)
        if not self.page.masked.spans_in("".join(self.lines[stop : stop + 1]), "schedule"):
            stop = self.rows.without_closing_headings(first + 1, stop)
        return stop, end_of_longer_answer(self.rows, stop, depth) if stop > first else stop

    def tagged_card(self, row: int) -> int | None:
        """The Flashcards plugin's `Question #card`, with the answer below."""
        tag = self.rows.tag_on(row)
        if tag is None or self.rows.split(row) or (row + 1 < len(self.lines) and self.rows.is_separator(row + 1)):
            return None
        page, line = self.page, _UNSPACED_HEADING.sub("", line_content(tag.text)).strip()
        whole_line = line != tag.text.strip()
        start = row if line and whole_line else self.start
        while start < row and _HEADING.match(self.lines[start]) and (line or start + 1 < row):
            start += 1
        self.flush_cloze(start)
        front = "\n".join(filter(None, [self.side(start, row, 0), page.markdown(line)]))
        first, stop, last = self.answer_to_tag(row, start, is_complete=bool(tag.answer or _HIDES.search(front)))
        own, shown = range(start, self.rows.after_bookkeeping(stop)), range(start, self.rows.after_its_id(last))
        back = "\n".join(filter(None, [page.markdown(tag.answer), self.side(first, last, 0)]))
        page.headings.outline.hide(row + 1, last)
        if not (front or back):
            message = "This tag marks a card, but no question stands before it and no answer below."
            page.warn_of_lost_card(page.document.number(row), message, "Put it at the end of the question.")
        is_a_cloze = not back or "{{cloze " in front
        spot = Spot(start, shown.stop, parents=self.parents_of(start))
        if is_a_cloze and add_tagged_cloze(page, spot, Flashcard(front, back)):
            page.written_rows.update(own)
        else:
            sides = Flashcard(front, back, tag.reverse, front_is_inline=start == row, back_is_inline=bool(tag.answer))
            self.add(own, shown, sides)
        return own.stop

    def answer_to_tag(self, row: int, start: int, is_complete: bool) -> tuple[int, int, int]:
        """Its first row, and its ends as in `end_of_answer`. A card that `is_complete` reaches over no blank line."""
        first = row + 1 if is_complete else self.rows.next_with_text(row + 1, 0)
        has_answer = self.may_open_answer(first, row) and not self.rows.is_blank(first)
        stop, last = self.end_of_answer(first, 0) if has_answer else (first, first)
        if ITEM.match(self.lines[row]) and ((end_of_item := self.rows.end_of_item(row)) > first or is_complete):
            end_of_item = self.rows.after_bookkeeping(end_of_item)
            stop, last = min(stop, end_of_item), min(last, end_of_item)  # as in Logseq: the bullet's children
        return first, stop, max(last, end_of_section_answer(self.rows, start, stop))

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
        while lines and (not lines[-1].strip() or RULE.fullmatch(lines[-1])):
            lines.pop()
        text = self.page.markdown("\n".join(dedent(lines)))
        first, _, rest = text.partition("\n")
        if RULE.fullmatch(first):
            text = rest
        elif depth and (header := HEADER.match(text)):
            text = text[header.end() :].lstrip()
        return _HEADING.sub("", text, count=1) if "\n" not in text and HEADING_MARKS.match(text) else text

    def add(self, own: range, shown: range, sides: Flashcard, highlights_ask: bool = False) -> None:
        """`shown` are all its rows. Only from those that are its `own` can no other card be made."""
        page, start, end = self.page, shown.start, max(own.stop, shown.stop)
        front, back = sides.question, sides.back
        page.written_rows.update(own)
        if front.strip() and back.strip():
            # An id further down may be how the ledger knows another card of those rows.
            ids = page.masked.spans_in("".join(self.lines[own.start : own.stop]), "block_id")
            spot = Spot(start, end, parents=self.parents_of(start), block_id=ids[-1].text if ids else "")
            if sides.is_two_way and not wants_reverse(page.settings.reverse, front, back):
                sides = replace(sides, is_two_way=False)
            if "cloze" in page.settings.kinds and add_front_as_cloze(page, spot, sides, highlights_ask):
                # It is still offered with two sides, and stays in the deck of anyone who has studied it so.
                without_ids = spot._replace(block_id="", anki_ids=())
                page.add_card(without_ids, sides, Tier.SKIPPED, "its front is asked as a cloze")
            else:
                page.add_written(spot, sides)
            page.borrowed_rows.update(row for row in shown if row not in own)
            self.taken = max(self.taken, end)
        elif (front + back).strip(":") and start not in page.borrowed_rows:
            missing = "answer" if front.strip() else "question"
            page.skip("basic", start, front + back, f"it has no {missing}")
            fix = "Write one, with no blank line beside the separator."
            page.warn(start, "empty-side", f"This card has no {missing}, so it was left out.", fix, front + back)
