"""What sort of note this is, and in what sort of section each row stands."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from drillbook.cards.derived.passages import Passage, Sort
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.notes.language import Language, Words, any_language
from drillbook.notes.markdown.document import Block

_A_DAY = re.compile(r"\W*(?:\d{4}\W\d\d?\W\d\d?|\d\d?\W\d\d?\W\d{2,4}|\d{4}-W\d+)\W*(?:\w+day)?\W*")
_A_NUMBERED_TASK = re.compile(r"\W*(?:Q?\d+[a-z]?|\d*\W?[a-h])[.)]?\W*")
_A_PART_OF_A_TASK = re.compile(r"\d+ ?\(?[a-h]\)")
_NAME_OF_A_TASK = 3  # telling words beside "exam" or "lab" that make the name a subject
_LONG_NOTE, _BETWEEN_REMARKS = 20_000, 2500  # characters
_FAR = 8  # passages


def meaning_of(page: Page, block: Block) -> tuple[str, str]:
    """The callout's type and what it means. `[!note] Definition` is a definition."""
    if chosen := page.settings.callouts.get(block.info):
        return block.info, chosen
    meaning = DEFAULT_MEANINGS.get(block.info, "none")
    title = page.plain(block.text)
    first_word = title.partition(" ")[0].strip(":.").lower()
    if meaning in ("note", "none"):
        if DEFAULT_MEANINGS.get(first_word) in ("definition", "theorem", "example") and meaning == "note":
            return first_word, DEFAULT_MEANINGS[first_word]
        for words in (Words.DEFINITION, Words.THEOREM, *[Words.EXAMPLE] * (meaning == "none")):
            if page.language.opens(words, title) or any_language().is_only(words, block.info):
                return words.value, words.value
    return block.info, meaning


def is_worked(language: Language, title: str) -> bool:
    """ "Example 2" and "Worked examples" are; "Problem statement" and "Scoring examples by loss" are not."""
    if found := language.find(Words.EXAMPLE, title):
        before, after = title[: found.start()], title[found.end() :]
        return not (language.telling_words(before) and re.match(" [a-z]", after) and found[0].endswith("s"))
    opening = title.partition(":")[0]
    has_no_subject = (
        not language.telling_words(language.without(Words.EXERCISE, opening)) and "statement" not in opening.lower()
    )
    return language.has(Words.EXERCISE, opening) and has_no_subject


class Setting:
    """Nothing is worked out for a note that gives no draft."""

    def __init__(self, page: Page, passages: list[Passage]) -> None:
        self.page, self.language, self._passages = page, page.language, passages

    @cached_property
    def _of_the_note(self) -> set[Signal]:
        return set(self._signals_of_the_note())

    @cached_property
    def _by_row(self) -> dict[int, set[Signal]]:
        by_row = defaultdict(set)
        for signal, start, end in self._regions(self._passages):
            for row in range(start, end):
                by_row[row].add(signal)
        return by_row

    @cached_property
    def _starts(self) -> list[int]:
        return [passage.start for passage in self._passages if passage.sort is not Sort.BREAK]

    def at(self, row: int) -> set[Signal]:
        """Of the section alone."""
        return self._by_row.get(row, set())

    def signals_at(self, row: int) -> set[Signal]:
        headings = self.page.document.headings_above(row)
        before = bisect_left(self._starts, row) - bisect_left(self._starts, headings[-1].end if headings else 0)
        found = {
            Signal.OPENS_SECTION: before <= 1,
            Signal.DEEP_IN_SECTION: before > _FAR,
            Signal.VAGUE_HEADING: not self.language.telling_words(self.page.context(row)[-1]),
        }
        return that_hold(found) | self.at(row) | self._of_the_note

    def _signals_of_the_note(self) -> Iterator[Signal]:
        page, language = self.page, self.language
        *folders, _ = page.note.source.split("/")
        names = [re.sub(r"(?<=[a-zA-Z])(?=\d)|[_-]", " ", name) for name in (*folders, page.note.name)]
        for words, signal in ((Words.COURSEWORK, Signal.COURSEWORK), (Words.JOURNAL, Signal.JOURNAL)):
            if any(self._is_named_as(words, name, is_a_folder=name is not names[-1]) for name in names):
                yield signal
        titles = {heading.start: page.plain(heading.text) for heading in page.document.headings}
        tasks = [
            row for row, t in titles.items() if _A_NUMBERED_TASK.fullmatch(t) or language.is_only(Words.EXERCISE, t)
        ]
        if len(tasks) > 2 and 2 * len(tasks) > len(titles) and 8 * tasks[0] < len(page.document.lines) + 40:
            yield Signal.COURSEWORK
        if _A_DAY.fullmatch(page.note.name):
            yield Signal.JOURNAL
        listings = (span for span in page.masked.spans if span.kind in ("fence", "code") and span.language != "drill")
        code = sum(len(span.text) for span in listings)
        if 5 * code > len(page.note.text):
            yield Signal.NOTE_HAS_CODE
        if page.document.formulas:
            yield Signal.NOTE_HAS_MATHS
        personal = sum(language.has(Words.PERSONAL, line) for line in page.document.lines if len(line) > 30)
        if personal > 1 and personal * _BETWEEN_REMARKS > len(page.note.text):
            yield Signal.NOTE_IS_PERSONAL
        if len(page.note.text) > _LONG_NOTE:
            yield Signal.NOTE_IS_LONG

    def _is_named_as(self, words: Words, name: str, is_a_folder: bool) -> bool:
        """ "Homework 3" is; "Exam revision", "Buffer solutions" and "Template metaprogramming" are not."""
        if not (found := self.language.find(words, name) or any_language().is_only(words, name)):
            return False
        others = self.language.telling_words(self.language.without(words, name))
        is_numbered = found is not True and re.match(r"\W*\d", name[found.end() :]) is not None
        return found is True or not others or (is_numbered and (is_a_folder or len(others) <= _NAME_OF_A_TASK))

    def _regions(self, passages: list[Passage]) -> Iterator[tuple[Signal, int, int]]:
        page, language = self.page, self.language
        for block in page.document.blocks:
            if block.kind == "callout":
                name, meaning = meaning_of(page, block)
                title = f"{name} {page.plain(block.text)} {'example' * (meaning == 'example')}"
            elif block.kind == "heading":
                title = page.plain(block.text)
            else:
                continue
            for signal in self._signals_of_title(title):
                end = block.end if block.kind == "callout" else page.document.section_end(block)
                yield signal, block.start + 1, end
        # A label such as "Proof." or "Example 2:" holds up to the next heading or statement.
        opened: tuple[Signal, int] | None = None
        for passage in (*passages, Passage(Sort.HEADING, len(page.document.lines), 0)):
            label = re.split(r"[:.：(]|\*\* |\n", passage.text[:60].lstrip("*_"))[0] if not passage.depth else ""
            kinds = ((Words.EXAMPLE, Signal.IN_AN_EXAMPLE), (Words.PROOF, Signal.IN_A_PROOF))
            labelled = next((signal for words, signal in kinds if label and language.is_only(words, label)), None)
            states = label and (language.opens(Words.DEFINITION, label) or language.opens(Words.THEOREM, label))
            if opened and (labelled or states or passage.sort is Sort.HEADING or passage.start == passage.end):
                yield *opened, passage.start
                opened = None
            if labelled and passage.sort is Sort.TEXT:
                opened = labelled, passage.start

    def _signals_of_title(self, title: str) -> Iterator[Signal]:
        if is_worked(self.language, title) or _A_PART_OF_A_TASK.match(title):
            yield Signal.IN_AN_EXAMPLE
        if self.language.has(Words.PROOF, title):
            yield Signal.IN_A_PROOF
        # A note may be named "Derivation of X" and state X on the way; a section that opens so only argues.
        if self.language.opens(Words.DERIVATION, title.lstrip("0123456789. ")):
            yield Signal.IN_A_DERIVATION
        if self.language.is_only(Words.NAVIGATION, title):
            yield Signal.IN_NAVIGATION
