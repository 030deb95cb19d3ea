"""Where a side plainly goes on past the line, or the blank line, at which Spaced Repetition would end it."""

import re

from drillbook.cards.page import has_tag
from drillbook.cards.written.flashcard_rows import LEADS_IN, Rows
from drillbook.cards.written.reverse import is_question
from drillbook.cards.written.separators import ITEM
from drillbook.notes.markdown.spans import quote_depth, unquote

_HEADING = re.compile(r"(#{1,6}) ")
_CHOICE = re.compile(r"[ \t>]*+\(?[A-Ha-h][.)] ")
_UNFINISHED = re.compile(r"(?:[,=]|\b(?:is|are|by|as|and|or|that|the|of|to|then|gives|equals))[*_]*$")
_GOES_ON = re.compile(r"(?:where|with|which|for|so|since|because|and|or|if|whenever) ")
_WRAPPED_AT = 70  # characters, at the least


def start_of_question(rows: Rows, start: int, separator: int, top: int) -> int:
    """A front that opens with a table, a list or the like takes in the question above its blank line, down to `top`."""
    depth = quote_depth(rows.lines[separator])
    needs_a_question = (
        start in rows.table_rows and rows.next_with_text(rows.end_of_paragraph(start, depth), depth) >= separator
    )
    first = start
    while rows.opens_block(first) or _CHOICE.match(rows.lines[first]):
        end = first
        while end > top and rows.is_blank(end - 1, depth):
            end -= 1
        first = end
        while first > top and not rows.is_blank(first - 1, depth) and not _ends_a_question(rows, first - 1, depth):
            first -= 1
        if first == end or rows.has_cards(first, end):
            break
        text = rows.page.plain("\n".join(rows.lines[first:end]))
        asks = "?" in text or is_question(text) or LEADS_IN.search(text)
        if asks or (needs_a_question and text and not rows.opens_block(first)):
            return first
    return start


def _ends_a_question(rows: Rows, row: int, depth: int) -> bool:
    line = rows.lines[row]
    return bool(quote_depth(line) != depth or _HEADING.match(line) or not rows.page.plain(line, maths=True)) and (
        not rows.opens_block(row)
    )


def end_of_longer_answer(rows: Rows, stop: int, depth: int) -> int:
    """Of an answer that a blank line, at `stop`, would end."""
    while stop < len(rows.lines) and rows.is_blank(stop, depth):
        first = rows.next_with_text(stop, depth)
        end = rows.end_of_paragraph(first, depth)
        if first == end or not _continues(rows, stop - 1, first, depth) or not _is_free(rows, first, end, depth):
            break
        stop = end
    return stop


def _continues(rows: Rows, last: int, first: int, depth: int) -> bool:
    """Whether the paragraph that opens at `first` belongs to the answer whose last row is `last`."""
    above, below = unquote(rows.lines[last], depth), unquote(rows.lines[first], depth)
    if _HEADING.match(below) or rows.is_rule(first) or rows.is_bookkeeping(last):
        return False
    if LEADS_IN.search(above) or (_UNFINISHED.search(above) and above.count(" ") > 1 and rows.opens_block(first)):
        return True
    if ITEM.match(above) or above[:1].isspace():  # a list with blank lines between its items
        return bool(ITEM.match(below)) or below[:1].isspace()
    return rows.opens_block(last) and _GOES_ON.match(below) is not None


def _is_free(rows: Rows, first: int, end: int, depth: int) -> bool:
    """Whether these rows are no card, and no part of the next card's question."""
    following = rows.next_with_text(end, depth)
    if rows.has_cards(first, end) or (following < len(rows.lines) and rows.is_separator(following)):
        return False
    after_that = rows.end_of_paragraph(following, depth)
    asks_about_a_block = rows.opens_block(following) and is_question(rows.bare[end - 1])
    return not (
        asks_about_a_block and any(map(rows.is_separator, range(following, min(after_that + 2, len(rows.lines)))))
    )


def end_of_one_line_answer(rows: Rows, row: int, answer: str) -> int:
    """Below the line may stand what its colon announces, the bullet's children, or the rest of a wrapped sentence."""
    page, depth, below = rows.page, quote_depth(rows.lines[row]), row + 1
    version = page.plugin_ids.flashcards_version
    if ITEM.match(rows.lines[row]):
        end = rows.end_of_children(row)
        if version == 2 and end > below:
            return end
        is_for_another_plugin = version == 1 or has_tag(page.all_tags, page.syntax.tags) or rows.is_scheduled(row)
        if end > below and (LEADS_IN.search(answer) or not is_for_another_plugin):
            return end if _is_free(rows, below, end, depth) else below
    if LEADS_IN.search(answer) and not ITEM.match(rows.lines[row]):
        return end_of_longer_answer(rows, below, depth) if rows.is_blank(below, depth) else _rest(rows, below, depth)
    is_open = answer.endswith(",") or (len(rows.lines[row]) >= _WRAPPED_AT and answer[-1].isalpha())
    following = unquote(rows.lines[below], depth).lstrip() if below < len(rows.lines) else ""
    is_wrapped = is_open and following[:1].islower() and not re.search("[:;]", following)
    is_one_paragraph = version == 2 and not ITEM.match(rows.lines[row]) and not rows.is_scheduled(row)
    return _rest(rows, below, depth) if is_wrapped or is_one_paragraph else below


def _rest(rows: Rows, first: int, depth: int) -> int:
    """Of the paragraph, up to any card or heading."""
    paragraph = range(first, rows.end_of_paragraph(first, depth))
    end = next((r for r in paragraph if rows.has_cards(r, r + 1) or _HEADING.match(rows.lines[r])), paragraph.stop)
    return first if end in paragraph and rows.is_separator(end) else end


def end_of_section_answer(rows: Rows, heading: int, stop: int) -> int:
    """From version 2 of Flashcards, a heading with its tag is answered by its whole section, lower headings too."""
    page, marks = rows.page, _HEADING.match(rows.lines[heading])
    version = page.plugin_ids.flashcards_version
    if marks is None or version == 1:
        return stop
    end = stop
    while (first := rows.next_with_text(end, 0)) < len(rows.lines):
        paragraph = range(first, rows.end_of_paragraph(first, 0))
        last = next((row for row in paragraph if _ends_section(rows, row, len(marks[1]))), paragraph.stop)
        # Where nothing says that the note is for version 2, other cards in the section stay cards.
        if last == first or (version != 2 and not _is_free(rows, first, last, 0)):
            break
        end = last
    return rows.without_closing_headings(stop, end)


def _ends_section(rows: Rows, row: int, level: int) -> bool:
    marks = _HEADING.match(rows.lines[row])
    return bool(row in rows.page.written_rows or rows.tag_on(row) or (marks and len(marks[1]) <= level))
