"""The cards that the user wrote. Like the plugins whose syntax it reads, it goes line by line."""

import re

from drillbook.cards import other_plugins
from drillbook.cards.clozes import add_cloze
from drillbook.cards.page import Page
from drillbook.cards.reverse import wants_reverse
from drillbook.cards.separators import Split, line_content, split_line
from drillbook.syntax.callout import HEADER
from drillbook.syntax.spans import OPEN, dedent, quote_depth, unquote

_METADATA = "[!sr|card-metadata]"
_RULE = re.compile(r"(?:[-*_] *){3,}")
_HEADING = re.compile(r"#{1,6} ")


def add_flashcards(page: Page) -> None:
    other_plugins.add_start_end_blocks(page)
    _Scanner(page).run()


class _Scanner:
    def __init__(self, page: Page) -> None:
        self.page, self.lines, self.syntax = page, page.document.lines, page.syntax
        self.bare = [page.document.visible(line).strip() for line in self.lines]
        self.code_rows = {row for b in page.document.blocks if b.kind == "code" for row in range(b.start, b.end)}
        self.multi_line = {self.syntax.multi_line, self.syntax.multi_line_reversed} - {""}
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
        return _METADATA in self.lines[row] or (OPEN in self.lines[row] and not self.bare[row].strip("> "))

    def after_bookkeeping(self, row: int) -> int:
        while row < len(self.lines) and self.is_bookkeeping(row):
            row += 1
        return row

    def is_separator(self, row: int) -> bool:
        return self.bare[row].lstrip("> \t") in self.multi_line and (row not in self.code_rows or self.page.marked)

    def split(self, row: int) -> Split | None:
        if row not in self.splits:
            scheduled = self.page.document.has_bookkeeping and self.is_scheduled(row)
            split = split_line(self.page, row, scheduled)
            in_code = row in self.code_rows and not scheduled and not (split and split.spaced and self.page.marked)
            self.splits[row] = None if in_code else split
        return self.splits[row]

    def is_scheduled(self, row: int) -> bool:
        beside = self.lines[row : self.after_bookkeeping(row + 1)] if self.lines[row].strip("> ") else []
        return any(self.page.masked.spans_in(line, "schedule") for line in beside if OPEN in line)

    def flush_cloze(self, end: int) -> None:
        if self.start < end and add_cloze(self.page, self.start, end, self.code_rows):
            self.taken = end

    def one_line_card(self, row: int) -> int | None:
        split = self.split(row)
        if split is None or (not split.spaced and row + 1 < len(self.lines) and self.is_separator(row + 1)):
            return None
        self.flush_cloze(row)
        end = self.after_bookkeeping(row + 1)
        self.add(row, end, self.page.markdown(split.front), self.page.markdown(split.back), split.reverse)
        return end

    def multi_line_card(self, row: int) -> int | None:
        if not self.is_separator(row):
            return None
        depth = quote_depth(self.lines[row])
        start = self.start_of_front(row, depth)
        stop = self.end_of_answer(row + 1, depth)
        end = self.after_bookkeeping(stop)
        reverse = self.bare[row].lstrip("> \t") == self.syntax.multi_line_reversed
        self.add(start, end, self.side(start, row, depth), self.side(row + 1, stop, depth), reverse)
        return end

    def tagged_card(self, row: int) -> int | None:
        """The Flashcards plugin's `Question #card`, with the answer below."""
        tag = other_plugins.card_tag(self.page, self.lines[row])
        if tag is None or self.split(row) or (row + 1 < len(self.lines) and self.is_separator(row + 1)):
            return None
        own = line_content(self.page.masked.without(self.lines[row], "tag")).strip()
        whole_line = own != self.page.masked.without(self.lines[row], "tag").strip()
        start = row if own and whole_line else self.start
        while start < row and _HEADING.match(self.lines[start]) and (own or start + 1 < row):
            start += 1
        first = next((r for r in range(row + 1, len(self.lines)) if not self.is_blank(r)), len(self.lines))
        stop = first if first < len(self.lines) and _HEADING.match(self.lines[first]) else self.end_of_answer(first, 0)
        end = self.after_bookkeeping(stop)
        front = "\n".join(filter(None, [self.side(start, row, 0), self.page.markdown(own)]))
        self.add(start, end, front, self.side(first, stop, 0), tag != "card")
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
                if _METADATA in self.lines[row] or self.page.masked.spans_in(self.lines[row], "schedule"):
                    return row
            elif not unquote(self.lines[row], depth).strip():
                if not self.syntax.end_marker:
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

    def starts_another_card(self, row: int, opens_paragraph: bool) -> bool:
        split = self.split(row)
        return bool(other_plugins.card_tag(self.page, self.lines[row]) or (split and (split.spaced or opens_paragraph)))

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

    def add(self, start: int, end: int, front: str, back: str, reverse: bool) -> None:
        self.page.written_rows.update(range(start, end))
        if front.strip() and back.strip():
            reverse = reverse and wants_reverse(self.page.settings.reverse, front, back)
            self.page.add_written("basic", start, end, front, back, reverse=reverse)
        elif (front + back).strip(":"):
            missing = "answer" if front.strip() else "question"
            self.page.skip("basic", start, front + back, f"it has no {missing}")
            fix = "Write one, with no blank line beside the separator."
            self.page.warn(start, "empty-side", f"This card has no {missing}, so it was left out.", fix, front + back)
