"""A note as a flat run of headings, lines of thought, list items and tables. All text here is masked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.notes.language import Words
from drillbook.notes.markdown.document import Block
from drillbook.notes.markdown.spans import BOOKKEEPING, CLOSE, MASK, OPEN
from drillbook.notes.markdown.task import CHECKBOX

# It opens with the marks, which the search skips to.
_SENTENCE_END = re.compile(r"[.!?。！？\n](?:(?<=[.!?]) +(?=\S)|(?<=[。！？])(?=[^*])|(?<=\n))")
_ABBREVIATED = re.compile(r"\b(?:[a-z]\.[a-z]|[A-Z]|vs|cf|[DMSJ]r|Mr?s|St|Mt|Prof|Fig|Eq|Thm|No|approx|resp|bzw)\.\Z")
_CLOSED = re.compile(r"[.!?:;。！？：；][*_\"”)]*$")
_LABELLED = re.compile(r"[*_]*([^:*_]{1,30})[*_]*::?[*_]*(.*)")
_MARK_AFTER_A_COLON = re.compile(r": +[#!%@^~]+$")  # as other plugins leave between a question and its answer
_LONGEST_RUN = 12  # passages that complete one thought


class Sort(Enum):
    HEADING = auto()
    TEXT = auto()
    ITEM = auto()  # the first line of one
    TABLE = auto()
    BREAK = auto()  # code, a rule, a flashcard, metadata, or the edge of a callout


class Passage(NamedTuple):
    sort: Sort
    start: int
    end: int
    text: str = ""
    depth: int = 0  # in how many lists it stands
    number: int = 0  # of an item of a numbered list
    opens_paragraph: bool = True


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for stop in _SENTENCE_END.finditer(text):
        end, following = stop.start() + (stop[0] != "\n"), text[stop.end() : stop.end() + 1]
        may_open = following.isupper() or following in ("*", OPEN)
        if stop[0].endswith(" ") and (not may_open or _ABBREVIATED.search(text, max(0, end - 8), end)):
            continue
        found.append(text[start:end])
        start = stop.end()
    return list(filter(None, [*found, text[start:]]))


def is_metadata(page: Page, line: str) -> bool:
    """Such as `Subjects: [[Algebra]]`, which is about the note and not about its subject."""
    labelled = ":" in line and _LABELLED.match(line)
    if not labelled or not labelled[2].strip():
        return False
    has_words = re.search(r"[^\W\d]", re.sub(r"https?://\S+|\[[^\]]*\]\([^)]*\)", "", MASK.sub("", labelled[2])))
    is_known = page.language.is_only(Words.METADATA, labelled[1])
    return (is_known and (not has_words or len(labelled[2]) < 40)) or line[labelled.end(1) :].startswith("::")


def passages_of(page: Page) -> list[Passage]:
    return list(_within(page, page.document.root, 0))


def _within(page: Page, parent: Block, depth: int, number: int = 0) -> Iterator[Passage]:
    for place, block in enumerate(parent.children):
        if block.kind == "paragraph":
            for passage in _lines_of_thought(page, block, depth):
                is_item = parent.kind == "item" and not place and passage[:2] == (Sort.TEXT, block.start)
                yield passage._replace(sort=Sort.ITEM, number=number) if is_item else passage
        elif block.kind == "list":
            for count, item in enumerate(block.children, 1):
                is_numbered = page.document.lines[item.start].lstrip("> \t")[:1].isdigit()
                yield from _within(page, item, depth + 1, count * is_numbered)
        elif block.kind in ("quote", "callout"):
            edge = [Passage(Sort.BREAK, block.start, block.start, depth=depth)] * (block.kind == "callout")
            yield from (*edge, *_within(page, block, depth), *edge)
        elif block.kind in ("heading", "table") and page.written_rows.isdisjoint(range(block.start, block.end)):
            sort = Sort.HEADING if block.kind == "heading" else Sort.TABLE
            yield Passage(sort, block.start, block.end, block.text, depth)
        else:
            yield Passage(Sort.BREAK, block.start, block.end, depth=depth)


def _lines_of_thought(page: Page, paragraph: Block, depth: int) -> Iterator[Passage]:
    """People put separate thoughts on adjacent lines, so lines are joined only where one was plainly wrapped."""
    lines: list[str] = []
    start = paragraph.start
    for row, written in enumerate([*paragraph.text.split("\n"), ""], paragraph.start):
        line = _bare(page, written) if written else ""
        is_taken = line and (row in page.written_rows or CHECKBOX.match(line))
        is_barred = is_taken or (not depth and is_metadata(page, line))
        if lines and (is_barred or not (line[:1].islower() and not _CLOSED.search(lines[-1]))):
            yield Passage(Sort.TEXT, start, row, " ".join(lines), depth, opens_paragraph=start == paragraph.start)
            lines = []
        if is_barred:
            yield Passage(Sort.BREAK, row, row + 1, depth=depth)
        elif line:
            start = start if lines else row
            lines.append(line)


def _bare(page: Page, line: str) -> str:
    """Less what was left there for a plugin, and less the tags at its ends. One inside a sentence is a word of it."""
    line = (page.masked.without(line, *BOOKKEEPING) if page.document.has_bookkeeping else line).strip()
    if line.startswith(OPEN) or line.endswith(CLOSE):
        words = deque(line.split(" "))
        while words and not page.masked.without(words[0], "tag"):
            words.popleft()
        while words and not page.masked.without(words[-1], "tag"):
            words.pop()
        line = " ".join(words)
    return _MARK_AFTER_A_COLON.sub(":", line)


def is_cut_short(passages: Sequence[Passage], at: int, end: int) -> bool:
    """Whether the list below this passage holds something that is no text, or goes on after `end`."""
    depth = passages[at].depth
    has_a_gap = any(each.sort not in (Sort.TEXT, Sort.ITEM) for each in passages[at + 1 : end])
    return has_a_gap or (at + 1 < end < len(passages) and min(passages[end - 1].depth, passages[end].depth) > depth)


def opens_with_a_display(page: Page, passage: Passage) -> bool:
    if passage.sort is not Sort.TEXT or not (first := MASK.match(passage.text)):
        return False
    kind = page.masked.spans[int(first[1])].kind
    return kind == "display" or (kind == "maths" and first[0] == passage.text)


def leads_on(page: Page, text: str) -> bool:
    """Whether it ends as no sentence does."""
    ending, words = text.rstrip("*_ \n"), (Words.HINGE, Words.THEN, Words.IS, Words.LEGEND, Words.ARTICLES)
    is_open = ending[-1:].isalpha() and ending[-1] < "\u3000"
    return ending.endswith((":", "：", ",", "...", "…")) or (
        is_open and any(page.language.ends(w, ending) for w in words)
    )


def end_of_thought(page: Page, passages: Sequence[Passage], at: int) -> int:
    """The index after the passage and all that it leads into: formulas, their legend, a list."""
    end = at + 1
    while end < min(len(passages), at + _LONGEST_RUN) and passages[end].sort in (Sort.TEXT, Sort.ITEM):
        last, following = passages[end - 1], passages[end]
        ending = last.text.rstrip("*_ ")
        is_open = not ending.endswith((".", "!", "?", "。"))
        if following.sort is Sort.ITEM:
            is_inside = following.depth > passages[at].depth
            goes_on = is_inside and (leads_on(page, ending) or last.depth > passages[at].depth)
        elif opens_with_a_display(page, following):
            goes_on = is_open
        else:
            is_a_tail = following.text[:1].islower() or page.language.opens(Words.LEGEND, following.text)
            goes_on = (is_open and is_a_tail) or leads_on(page, ending) or following.depth > passages[at].depth > 0
        if not goes_on:
            break
        end += 1
    return end


def joined(passages: Sequence[Passage], base: int) -> str:
    """As masked Markdown, with lists measured from the depth `base`."""
    text = ""
    for passage in passages:
        indent = "    " * max(0, passage.depth - base - 1)
        if passage.sort is Sort.ITEM and passage.depth > base:
            text += f"\n{indent}{f'{passage.number}.' if passage.number else '-'} {passage.text}"
        elif passage.depth > base:
            text += f"\n{indent}    {passage.text}"
        else:
            text += f"\n\n{passage.text}"
    return text.strip("\n")
