"""A note as a flat run of headings, lines of thought, list items and tables. All text here is masked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence, Set
from enum import Enum, auto
from typing import NamedTuple

from drillbook.notes.language import Language, Words, any_language
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import BOOKKEEPING, CLOSE, MASK, OPEN
from drillbook.notes.markdown.task import CHECKBOX

# It opens with the marks, which the search skips to.
_SENTENCE_END = re.compile(r"[.!?。！？\n](?:(?<=[.!?]) +(?=\S)|(?<=[。！？])(?=[^*])|(?<=\n))")
_ABBREVIATED = r"(?:\b(?:[a-z]\.[a-z]|[A-Z]|No)|{}(?<![A-Z]{2})(?<!ms))\.\Z"  # "MS" and "ms" may end a sentence
_CLOSED = re.compile(r"[.!?:;。！？：；][*_\"”)]*$")
_LABELLED = re.compile(r"[*_]*([^:*_]{1,30})[*_]*::?[*_]*(.*)")
_LINK = re.compile(r"https?://\S+|\[[^\]]*\]\([^)]*\)")
_MARK_AFTER_A_COLON = re.compile(r": +[#!%@^~]+$")  # as other plugins leave between a question and its answer
_PLUGIN_MARKS = tuple("#!%@^~")
_LEADING_ON = (Words.HINGE, Words.THEN, Words.IS, Words.LEGEND, Words.ARTICLES)


class Sort(Enum):
    """What sort of passage one is."""

    HEADING = auto()
    TEXT = auto()
    ITEM = auto()  # the first line of one
    TABLE = auto()
    BREAK = auto()  # code, a rule, a flashcard, metadata, or the edge of a callout


class Passage(NamedTuple):
    """One piece of a note's prose, from the row `start` up to `end`."""

    sort: Sort
    start: int
    end: int
    text: str = ""
    depth: int = 0  # in how many lists it stands
    number: int = 0  # of an item of a numbered list
    opens_paragraph: bool = True


class PassageReader:
    """Finds a note's passages. The `written_rows` hold the user's own cards, and are no prose."""

    def __init__(self, document: Document, language: Language, written_rows: Set[int]) -> None:
        self._document, self._language, self._written_rows = document, language, written_rows

    def within(self, parent: Block, depth: int = 0, number: int = 0) -> Iterator[Passage]:
        """The passages of a block that stands in `depth` lists, and may be the item of that `number`."""
        for place, block in enumerate(parent.children):
            if block.kind == "paragraph":
                passages = self._lines_of_thought(block, depth)
                if parent.kind == "item" and not place and passages and passages[0][:2] == (Sort.TEXT, block.start):
                    passages[0] = passages[0]._replace(sort=Sort.ITEM, number=number)
                yield from passages
            elif block.kind == "list":
                for count, item in enumerate(block.children, 1):
                    is_numbered = self._document.lines[item.start].lstrip("> \t")[:1].isdigit()
                    yield from self.within(item, depth + 1, count if is_numbered else 0)
            elif block.kind == "quote":
                yield from self.within(block, depth)
            elif block.kind == "callout":
                edge = Passage(Sort.BREAK, block.start, block.start, depth=depth)
                yield from (edge, *self.within(block, depth), edge)
            elif block.kind in ("heading", "table") and self._written_rows.isdisjoint(range(block.start, block.end)):
                sort = Sort.HEADING if block.kind == "heading" else Sort.TABLE
                yield Passage(sort, block.start, block.end, block.text, depth)
            else:
                yield Passage(Sort.BREAK, block.start, block.end, depth=depth)

    def _lines_of_thought(self, paragraph: Block, depth: int) -> list[Passage]:
        """People put separate thoughts on adjacent lines, so lines are joined only where one was plainly wrapped."""
        passages: list[Passage] = []
        lines: list[str] = []
        start = row = paragraph.start
        for row, written in enumerate(paragraph.text.split("\n"), paragraph.start):
            is_written = row in self._written_rows
            line = "" if is_written else self._bare(written)
            is_barred = is_written or CHECKBOX.match(line) or (not depth and is_metadata(self._language, line))
            if lines and (is_barred or not line[:1].islower() or _CLOSED.search(lines[-1])):
                passages.append(Passage(Sort.TEXT, start, row, " ".join(lines), depth, 0, start == paragraph.start))
                lines = []
            if is_barred:
                passages.append(Passage(Sort.BREAK, row, row + 1, "", depth))
            elif line:
                start = start if lines else row
                lines.append(line)
        if lines:
            passages.append(Passage(Sort.TEXT, start, row + 1, " ".join(lines), depth, 0, start == paragraph.start))
        return passages

    def _bare(self, line: str) -> str:
        """Less what was left there for a plugin, and the tags at its ends. One inside a sentence is a word of it."""
        masked = self._document.masked
        line = (masked.without(line, *BOOKKEEPING) if self._document.has_bookkeeping else line).strip()
        if line.startswith(OPEN) or line.endswith(CLOSE):
            words = deque(line.split(" "))
            while words and not masked.without(words[0], "tag"):
                words.popleft()
            while words and not masked.without(words[-1], "tag"):
                words.pop()
            line = " ".join(words)
        return _MARK_AFTER_A_COLON.sub(":", line) if line.endswith(_PLUGIN_MARKS) else line


def sentences(text: str) -> list[str]:
    """The sentences of a text. A line break ends one too."""
    found, start = [], 0
    for stop in _SENTENCE_END.finditer(text):
        end, following = stop.start() + (stop[0] != "\n"), text[stop.end() : stop.end() + 1]
        may_open = following.isupper() or following in ("*", OPEN)
        if stop[0].endswith(" ") and (not may_open or _ends_in_an_abbreviation(text, end)):
            continue
        found.append(text[start:end])
        start = stop.end()
    return list(filter(None, [*found, text[start:]]))


def _ends_in_an_abbreviation(text: str, end: int) -> bool:
    return any_language().pattern(Words.ABBREVIATION, _ABBREVIATED).search(text, max(0, end - 8), end) is not None


def is_metadata(language: Language, line: str) -> bool:
    """Whether a line, such as `Subjects: [[Algebra]]`, is about the note and not about its subject."""
    labelled = ":" in line and _LABELLED.match(line)
    if not labelled or not (value := labelled[2]).strip():
        return False
    if line.startswith("::", labelled.end(1)):
        return True
    is_known = language.is_only(Words.METADATA, labelled[1])
    return is_known and (len(value) < 40 or not re.search(r"[^\W\d]", _LINK.sub("", MASK.sub("", value))))


def leads_on(language: Language, text: str) -> bool:
    """Whether a text ends as no sentence does."""
    ending = text.rstrip("*_ \n")
    if ending[-1:].isalpha() and ending[-1] < "\u3000":
        return language.ends(_LEADING_ON, ending)
    return ending.endswith((":", "：", ",", "...", "…"))


def is_cut_short(passages: Sequence[Passage], at: int, end: int) -> bool:
    """Whether the list below this passage holds something that is no text, or goes on after `end`."""
    depth = passages[at].depth
    has_a_gap = any(each.sort not in (Sort.TEXT, Sort.ITEM) for each in passages[at + 1 : end])
    return has_a_gap or (at + 1 < end < len(passages) and min(passages[end - 1].depth, passages[end].depth) > depth)


def joined(passages: Sequence[Passage], base: int) -> str:
    """Passages as masked Markdown, with lists measured from the depth `base`."""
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
