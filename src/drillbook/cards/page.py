"""A note while its cards are being taken: what every extractor needs, and where its results go."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from drillbook.cards.written.card_tags import card_tags
from drillbook.cards.written.plugin_ids import PluginIds
from drillbook.cards.written.schedule import parse_schedules
from drillbook.model.card import Card, Schedule, Skipped, Tier
from drillbook.model.problems import Problem, shorten
from drillbook.notes.language import Language, Words, language_of
from drillbook.notes.markdown.document import Block
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.outline import Outline
from drillbook.notes.markdown.plain import plain
from drillbook.notes.markdown.spans import CLOSE, OPEN, Masked
from drillbook.notes.vault.note import Note
from drillbook.notes.vault.obsidian import CardSyntax
from drillbook.notes.vault.settings import Settings
from drillbook.notes.words import content_words, fair_context, fair_parents

_MASK = re.compile(f"{OPEN}[0-9]+{CLOSE}")
_OF_OTHER_PLUGINS = ("basic", "cloze", "callout", "formula", "drill")  # kinds whose id may be of the same card
_SEARCHED = 100_000  # characters


def has_tag(tags: Iterable[str], wanted: Iterable[str]) -> bool:
    """Nested tags count: `a/b` is an `a`."""
    return any(tag.lower() == name or tag.lower().startswith(name + "/") for tag in tags for name in wanted)


def _deck_tags(masked: Masked, syntax: CardSyntax) -> set[str]:
    """Their masks."""
    tags = ((index, span.text) for index, span in enumerate(masked.spans) if span.kind == "tag")
    return {f"{OPEN}{index}{CLOSE}" for index, tag in tags if has_tag([tag], syntax.tags)}


def _side(masked: Masked, text: str, deck_tags: set[str]) -> str:
    if deck_tags and not deck_tags.isdisjoint(_MASK.findall(text)):
        text = _MASK.sub(lambda found: OPEN + OPEN if found[0] in deck_tags else found[0], text)
        text = "\n".join(line for line in text.split("\n") if line.replace(OPEN, "").strip() or OPEN not in line)
        text = text.replace(OPEN + OPEN + " ", "").replace(OPEN + OPEN, "")
    return masked.markdown(text)


class Page:
    def __init__(self, note: Note, settings: Settings, syntax: CardSyntax, has_file: Callable[[str], bool]) -> None:
        self.note, self.settings, self.syntax, self.has_file = note, settings, syntax, has_file
        self.document, self.masked = note.document, note.document.masked
        tags = {
            f"{OPEN}{index}{CLOSE}": span.text for index, span in enumerate(self.masked.spans) if span.kind == "tag"
        }
        self.tags_by_row = [
            (row, tags[found])
            for row, line in enumerate(self.document.lines if tags else ())
            for found in _MASK.findall(line)
            if found in tags
        ]
        self._deck_tags = _deck_tags(self.masked, syntax) if tags else set()
        self.all_tags = [*note.frontmatter.tags, *(tag for _, tag in self.tags_by_row)]
        self.tagged = has_tag(self.all_tags, syntax.tags) or "cards-deck" in note.frontmatter.properties
        self.marked = self.tagged or syntax.folders_are_decks
        self.card_tags = card_tags(syntax)
        self.has_card_tags = self.card_tags.may_occur_in(note.body)
        self.has_native_clozes = "{{c" in note.text
        self.cards: list[tuple[int, int, Card]] = []
        self.seeks_held_cards = False  # then cards are also formed where a new one is not wanted
        self.one_line_card_rows: set[int] = set()
        self.written_rows: set[int] = set()
        # Rows beyond those, which a flashcard shows too. Other cards are still made of them, for whoever holds one.
        self.borrowed_rows: set[int] = set()
        self.plugin_ids = PluginIds(note, syntax.flashcards)
        self.outline = Outline(self.document.headings)
        self.skipped: list[Skipped] = []
        self.problems: list[Problem] = []
        self._headings: dict[str, str] = {}
        self._contexts: dict[tuple[int, ...], tuple[str, ...]] = {}

    @cached_property
    def language(self) -> Language:
        return language_of("\n".join(self.document.lines))

    @cached_property
    def lowered(self) -> str:
        """The note's opening, which is searched once for each derived card."""
        return self.note.text[:_SEARCHED].lower()

    @cached_property
    def direction(self) -> str:
        """What the property `direction` says: rtl, ltr or nothing."""
        given = str(self.note.frontmatter.properties.get("direction", "")).strip().lower()
        return given if given in ("rtl", "ltr") else ""

    @cached_property
    def file_lines(self) -> list[str]:
        """As they are in the file, but with blank ones for the frontmatter."""
        return self.note.body.split("\n")

    @cached_property
    def verbatim_lines(self) -> dict[int, int]:
        """For each line of a fence or a formula that takes several, the line on which that opens."""
        spans = (span for span in self.masked.spans if "\n" in span.markdown and not self.note.repaired)
        return {span.line + below: span.line for span in spans for below in range(span.markdown.count("\n") + 1)}

    def plain(self, text: str, maths: bool = True) -> str:
        return plain(self.masked, text, maths)

    def markdown(self, text: str) -> str:
        """Masked text as one side of a card, less the tags that only say where the card goes."""
        return _side(self.masked, text, self._deck_tags)

    def markdown_of(self, written: str) -> str:
        """The same for text as it stands in the file."""
        masked = mask(written)
        return _side(masked, "\n".join(masked.lines), _deck_tags(masked, self.syntax))

    def context(self, row: int) -> tuple[str, ...]:
        """The note's name and the headings above `row`, none repeating the one before it."""
        closed = self._closed_at(row)
        headings = [heading for heading in self._headings_above(row) if heading.start > closed or heading.level == 1]
        key = tuple(heading.start for heading in headings)
        if key not in self._contexts:
            parts = [self.note.name]
            for heading in headings:
                title = shorten(self.plain(self.card_tags.without_unspaced(heading.text)[0]), 200)
                words, before = content_words(title), content_words(parts[-1])
                # Properties in the middle of a note are a heading to Markdown, by the rule below them.
                if self.language.is_only(Words.NAVIGATION, title) or "cards-deck:" in title:
                    continue
                if before and before <= words and len(parts) == 1:
                    parts[0] = title
                elif not words <= before or 0 < 2 * len(words) <= len(before):  # a part of a name narrows it
                    parts.append(title)
            self._contexts[key] = tuple(parts)
        return self._contexts[key]

    def _headings_above(self, row: int) -> list[Block]:
        """Not one that is a whole card, whose answer no other card may show."""
        return [heading for heading in self.outline.above(row) if heading.start not in self.one_line_card_rows]

    def _closed_at(self, row: int) -> int:
        """A rule with a deck's tag below it closes the sections above. The last such rule above `row`, or -1."""
        count = bisect_right(self._closing_rows, row)
        return self._closing_rows[count - 1] if count else -1

    @cached_property
    def _closing_rows(self) -> list[int]:
        if not self._deck_tags:
            return []
        blocks = self.document.root.children
        pairs = zip(blocks, blocks[1:], strict=False)
        return [
            rule.start for rule, below in pairs if rule.kind == "rule" and below.text.startswith(tuple(self._deck_tags))
        ]

    def _heading(self, row: int) -> str:
        headings = self._headings_above(row)
        text = headings[-1].text if headings and headings[-1].start > self._closed_at(row) else ""
        if text not in self._headings:
            self._headings[text] = self.plain(text)
        return self._headings[text]

    def add(self, kind: str, start: int, end: int, question: str, back: str, **details: Any) -> None:
        """Records a card from the rows `start` up to `end`. `question` and `back` are Markdown."""
        context, parents = details.pop("context", None), details.pop("parents", ())
        if start in self.borrowed_rows and kind != "drill":
            details |= {"tier": Tier.SKIPPED, "doubt": "it is a part of a flashcard", "anki_ids": ()}
        if self.document.has_bookkeeping and "anki_ids" not in details and kind in _OF_OTHER_PLUGINS:
            ids = self.masked.spans_in("\n".join(self.document.lines[start:end]), "block_id")
            details["anki_ids"] = self.plugin_ids.in_anki(ids)
        card = Card(
            kind,
            self.note.source,
            details.pop("line", None) or self.document.number(start),
            details.pop("last_line", None) or self.last_line(end),
            question,
            back,
            **details,
        )
        self.cards.append((start, end, self.with_context(card, start, context, parents)))

    def with_context(
        self, card: Card, row: int, context: tuple[str, ...] | None = None, parents: tuple[str, ...] = ()
    ) -> Card:
        """With the headings above `row`, or this `context`, and then its `parents`, less what gives an answer away."""
        headings = context or self.context(row)

        def fair(prompt: str, answers: list[str]) -> tuple[str, ...]:
            return fair_context(headings, prompt, answers) + fair_parents(parents, prompt, answers)

        hidden = [sibling.answer for sibling in card.siblings]
        return card._replace(
            context=fair("", hidden) if hidden else fair(card.front, [card.back]),
            reverse_context=fair(card.back, [card.front]) if card.reverse else (),
            heading=self._heading(row),
        )

    def add_written(self, kind: str, start: int, end: int, front: str, back: str, **details: Any) -> None:
        """Records a card that the user wrote, with the block id and the schedules that stand beside it."""
        self.outline.hide_underlined(start, end)
        if not self.document.has_bookkeeping:
            details.pop("schedule_places", None)
            self.add(kind, start, end, front, back, **details)
            return
        text = "\n".join(self.document.lines[start:end])
        bookkeeping = self.masked.spans_in(text, "block_id", "schedule")
        ids = [span.text for span in bookkeeping if span.kind == "block_id"]
        schedules: tuple[Schedule | None, ...] = ()
        for span in bookkeeping:
            try:
                schedules += parse_schedules(span.text) if span.kind == "schedule" else ()
            except ValueError:
                message = "This schedule comment cannot be read, so the card starts as new."
                self.problems.append(Problem(self.note.source, span.line, "warning", "schedule", message))
        if places := details.pop("schedule_places", None):
            schedules = tuple(schedules[place] if place < len(schedules) else None for place in places)
        schedules = schedules if any(schedules) else ()
        details.setdefault("block_id", ids[-1] if ids else "")
        self.add(kind, start, end, front, back, schedules=schedules, **details)

    def last_line(self, end: int) -> int:
        numbers = self.masked.numbers
        return max(numbers[end - 1], numbers[end] - 1) if end < len(numbers) else self.note.text.count("\n") + 1

    def skip(self, kind: str, row: int, text: str, reason: str) -> None:
        self.skipped.append(Skipped(self.note.source, self.document.number(row), kind, shorten(text), reason))

    def warn(self, row: int, code: str, message: str, fix: str = "", text: str = "") -> None:
        line = self.document.number(row)
        self.problems.append(Problem(self.note.source, line, "warning", code, message, fix, shorten(text)))

    def warn_of_lost_card(self, line: int, message: str, fix: str, quoted_line: int = 0) -> None:
        """These are lines of the file."""
        text = shorten(self.file_lines[(quoted_line or line) - 1])
        self.problems.append(Problem(self.note.source, line, "warning", "other-plugin", message, fix, text))
