"""What each part of a note is for: an example, an exercise, a proof, a derivation, or links to other notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.notes.language import Language, Words, any_language
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.plain import plain

_A_PART_OF_A_TASK = re.compile(r"\d+ ?\(?[a-h]\)")
_END_OF_A_LABEL = re.compile(r"[:.：(]|\*\* ")
_LABELS = (Words.EXAMPLE, Words.PROOF, Words.DEFINITION, Words.THEOREM)
_LONGEST_LABEL = 60  # characters


class Role(Enum):
    """What a section is for. Most sections have no role."""

    EXAMPLE = auto()
    EXERCISE = auto()
    PROOF = auto()
    DERIVATION = auto()
    NAVIGATION = auto()


WORKED = frozenset((Role.EXAMPLE, Role.EXERCISE))  # the roles in which numbers are particular ones


class Section(NamedTuple):
    """The rows under a heading, in a callout, or from a label such as "Proof." on, with the role that they have."""

    role: Role
    title: str
    rows: range


class CalloutMeaning(NamedTuple):
    """A callout's type, and which of `card_kinds.MEANINGS` it has."""

    name: str
    meaning: str


def worked_role(language: Language, title: str) -> Role | None:
    """Whether a title announces an example or an exercise.

    "Example 2" and "Worked examples" do; "Problem statement" and "Scoring examples by loss" do not.
    """
    everywhere = any_language()
    if found := everywhere.find(Words.EXAMPLE, title):
        before, after = title[: found.start()], title[found.end() :]
        is_a_subject = language.telling_words(before) and re.match(" [a-z]", after) and found[0].endswith("s")
        return None if is_a_subject else Role.EXAMPLE
    opening = title.partition(":")[0]
    if not everywhere.has(Words.EXERCISE, opening) or language.has(Words.NO_EXERCISE, opening):
        return None
    return None if language.telling_words(everywhere.without(Words.EXERCISE, opening)) else Role.EXERCISE


class Sections:
    """The sections of one note that have a role. `callouts` is the setting that gives types of callout a meaning."""

    def __init__(
        self, document: Document, language: Language, callouts: Mapping[str, str], flashcard_rows: Set[int]
    ) -> None:
        self._document, self._language = document, language
        self._callouts, self._flashcard_rows = callouts, flashcard_rows

    @cached_property
    def all(self) -> list[Section]:
        """In the order in which they begin. They may lie inside each other."""
        return sorted((*self._titled(), *self._labelled()), key=lambda section: section.rows.start)

    def roles_at(self, row: int) -> Set[Role]:
        """The roles of all the sections that hold a row. A heading or a callout's title is outside its own."""
        return self._roles_by_row.get(row, frozenset())

    def is_worked(self, row: int) -> bool:
        """Whether a row stands in an example or an exercise."""
        return not WORKED.isdisjoint(self.roles_at(row))

    def meaning_of(self, callout: Block) -> CalloutMeaning:
        """What a callout is, by the settings, its type or its title. `[!note] Definition` is a definition."""
        if chosen := self._callouts.get(callout.info):
            return CalloutMeaning(callout.info, chosen)
        meaning = DEFAULT_MEANINGS.get(callout.info, "none")
        if meaning in ("note", "none"):
            title = plain(self._document.masked, callout.text)
            first_word = title.partition(" ")[0].strip(":.").lower()
            if meaning == "note" and DEFAULT_MEANINGS.get(first_word) in ("definition", "theorem", "example"):
                return CalloutMeaning(first_word, DEFAULT_MEANINGS[first_word])
            stated = (Words.DEFINITION, Words.THEOREM)
            for words in stated if meaning == "note" else (*stated, Words.EXAMPLE):
                if self._language.opens(words, title) or any_language().is_only(words, callout.info):
                    return CalloutMeaning(words.value, words.value)
        return CalloutMeaning(callout.info, meaning)

    @cached_property
    def _roles_by_row(self) -> dict[int, set[Role]]:
        by_row = defaultdict(set)
        for section in self.all:
            for row in section.rows:
                by_row[row].add(section.role)
        return by_row

    def _titled(self) -> Iterator[Section]:
        document = self._document
        for block in document.blocks:
            if block.kind == "heading":
                title = plain(document.masked, block.text)
                for role in self._roles_of(title):
                    yield Section(role, title, range(block.start + 1, document.section_end(block)))
            elif block.kind == "callout":
                (name, meaning), title = self.meaning_of(block), plain(document.masked, block.text)
                roles = set(self._roles_of(f"{name} {title} "))
                for role in roles - WORKED | {Role.EXAMPLE} if meaning == "example" else roles:
                    yield Section(role, title, range(block.start + 1, block.end))

    def _roles_of(self, title: str) -> Iterator[Role]:
        language = self._language
        if role := worked_role(language, title):
            yield role
        elif _A_PART_OF_A_TASK.match(title):
            yield Role.EXERCISE
        if language.has(Words.PROOF, title):
            yield Role.PROOF
        # A note may be named "Derivation of X" and state X on the way; a section that opens so only argues.
        if language.opens(Words.DERIVATION, title.lstrip("0123456789. ")):
            yield Role.DERIVATION
        if language.is_only(Words.NAVIGATION, title):
            yield Role.NAVIGATION

    def _labelled(self) -> Iterator[Section]:
        """A label holds up to the next label, statement, heading or edge of a callout."""
        marks = [*self._marks(self._document.root), (len(self._document.lines), "", None)]
        for (start, label, role), (end, _, _) in zip(marks, marks[1:], strict=False):
            if role:
                yield Section(role, label, range(start, end))

    def _marks(self, parent: Block, is_listed: bool = False) -> Iterator[tuple[int, str, Role | None]]:
        """The rows at which a labelled section ends, each with the label and the role of the one that begins there."""
        for block in parent.children:
            if block.kind == "paragraph" and not is_listed:
                yield from self._labels(block)
            elif block.kind == "heading":
                yield block.start, "", None
            elif block.kind == "callout":
                yield from ((block.start, "", None), *self._marks(block, is_listed), (block.end, "", None))
            elif block.children:
                yield from self._marks(block, is_listed or block.kind == "list")

    def _labels(self, paragraph: Block) -> Iterator[tuple[int, str, Role | None]]:
        language, may_be_labelled = self._language, self._language.pattern(_LABELS, r"[\W_\d]*+{}").match
        for row, line in enumerate(paragraph.text.split("\n"), paragraph.start):
            is_wrapped = row > paragraph.start and line[:1].islower()
            if is_wrapped or row in self._flashcard_rows or not may_be_labelled(line):
                continue
            label = _END_OF_A_LABEL.split(line.strip()[:_LONGEST_LABEL].lstrip("*_"), maxsplit=1)[0]
            if language.is_only(Words.EXAMPLE, label):
                yield row, label, Role.EXAMPLE
            elif language.is_only(Words.PROOF, label):
                yield row, label, Role.PROOF
            elif language.opens((Words.DEFINITION, Words.THEOREM), label):
                yield row, label, None
