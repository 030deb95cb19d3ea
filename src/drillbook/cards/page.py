"""A note while its cards are being taken: what every extractor needs, and where its results go."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from drillbook.cards.headings import Headings
from drillbook.cards.plugin_marks.card_tags import card_tags
from drillbook.cards.plugin_marks.plugin_ids import PluginIds
from drillbook.cards.plugin_marks.schedule import parse_schedules
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card import Card, Location, Placement, PluginHistory, Schedule, Skipped, Tier
from drillbook.model.card_content import Cloze, Content, Derived, Flashcard, front_of
from drillbook.model.problems import Problem, shorten
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.prose import Prose
from drillbook.notes.language import Language
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.plain import plain
from drillbook.notes.markdown.spans import CLOSE, OPEN, Masked
from drillbook.notes.vault.note import Note
from drillbook.notes.vault.obsidian import CardSyntax
from drillbook.notes.vault.settings import Settings
from drillbook.notes.words import fair_context, fair_parents

_MASK = re.compile(f"{OPEN}[0-9]+{CLOSE}")
_OF_OTHER_PLUGINS = ("basic", "cloze", "callout", "formula", "drill")  # kinds whose id may be of the same card


class Spot(NamedTuple):
    """The rows of a note from which a card is made, `start` up to `end`. The other fields overrule what they say."""

    start: int
    end: int
    line: int = 0  # in the file
    last_line: int = 0
    headings: tuple[str, ...] = ()  # to show on the front
    parents: tuple[str, ...] = ()  # the bullets and callouts that it stands in, shown after the headings
    block_id: str | None = None
    anki_ids: tuple[int, ...] | None = None
    tags: tuple[str, ...] = ()
    whole_text: str = ""  # as `Location` has it


class CardInRows(NamedTuple):
    """A card with the rows that it was made from."""

    start: int
    end: int
    card: Card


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


def _fair_contexts(
    content: Content, headings: tuple[str, ...], parents: tuple[str, ...]
) -> tuple[tuple[str, ...], Content]:
    """The headings and parents that give no answer away, and the content with those for its reverse side."""

    def fair(prompt: str, answers: list[str]) -> tuple[str, ...]:
        shown = fair_context(headings, prompt, answers)
        return shown + fair_parents(parents, prompt, answers) if parents else shown

    if isinstance(content, Cloze):
        return fair("", [sibling.answer for sibling in content.siblings]), content
    if isinstance(content, Flashcard) and content.is_two_way:
        content = replace(content, reverse_context=fair(content.back, [content.question]))
    front = front_of(content.question, content.prompts) if isinstance(content, Derived) else content.question
    return fair(front, [content.back]), content


class Page:
    """All the rules for cards read the note from here, and record here what they find."""

    def __init__(
        self, note: Note, settings: Settings, syntax: CardSyntax, has_file: Callable[[str], bool], macros: Macros
    ) -> None:
        """`macros` are the vault's."""
        self.analysis = NoteAnalysis(note, macros, settings.callouts)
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
        self.target_deck, self.file_tags = "", list[str]()  # as the lines TARGET DECK and FILE TAGS say
        self.card_tags = card_tags(syntax)
        self.has_card_tags = self.card_tags.may_occur_in(note.body)
        self.has_native_clozes = "{{c" in note.text
        self.cards: list[CardInRows] = []
        self.seeks_held_cards = False  # then cards are also formed where a new one is not wanted
        self.written_rows: set[int] = set()
        # Rows beyond those, which a flashcard shows too. Other cards are still made of them, for whoever holds one.
        self.borrowed_rows: set[int] = set()
        self.block_rows: set[int] = set()  # those of the written rows that are in a block of Obsidian_to_Anki
        self.plugin_ids = PluginIds(note, syntax.flashcards)
        self.headings = Headings(self.analysis, self.card_tags, self._deck_tags)
        self.skipped: list[Skipped] = []
        self.skipped_rows: set[tuple[str, int]] = set()  # the kind and the row of each; rows may share a line
        self.problems: list[Problem] = []

    @property
    def language(self) -> Language:
        return self.analysis.language

    @cached_property
    def prose(self) -> Prose:
        """What the user's own cards have left of the note. Ask for it only once those are taken."""
        return self.analysis.prose(self.written_rows)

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
        """Masked text as the words that a reader sees."""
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
        return self.headings.at(row)[1]

    def add_card(
        self,
        spot: Spot,
        content: Content,
        tier: Tier = Tier.SURE,
        doubt: str = "",
        schedules: tuple[Schedule | None, ...] = (),
    ) -> None:
        """Records a card. `doubt` says why it is not sure."""
        start, end, anki_ids = spot.start, spot.end, spot.anki_ids
        if start in self.borrowed_rows and content.kind != "drill":
            tier, doubt, anki_ids = Tier.SKIPPED, "it is a part of a flashcard", ()
        if anki_ids is None and self.document.has_bookkeeping and content.kind in _OF_OTHER_PLUGINS:
            ids = self.masked.spans_in("\n".join(self.document.lines[start:end]), "block_id")
            anki_ids = self.plugin_ids.in_anki(ids)
        heading, context = self.headings.at(start)
        context, content = _fair_contexts(content, spot.headings or context, spot.parents)
        line, last_line = spot.line or self.document.number(start), spot.last_line or self.last_line(end)
        location = Location(
            self.note.source, line, last_line, heading, context, spot.block_id or "", whole_text=spot.whole_text
        )
        card = Card(location, content, Placement(tier, doubt, tags=spot.tags), PluginHistory(schedules, anki_ids or ()))
        self.cards.append(CardInRows(start, end, card))

    def with_headings_anew(self, placed: CardInRows) -> CardInRows:
        """For a card that was recorded before all the headings above it were known."""
        card, (heading, context) = placed.card, self.headings.at(placed.start)
        context, content = _fair_contexts(card.content, context, ())
        location = replace(card.location, heading=heading, context=context)
        return placed._replace(card=replace(card, location=location, content=content))

    def add_written(self, spot: Spot, content: Flashcard | Cloze, schedule_places: Sequence[int] = ()) -> None:
        """Records a card that the user wrote, with the block id and the schedules that stand beside it.

        `schedule_places` say which of those schedules belongs to each sibling of a cloze.
        """
        self.headings.outline.hide_underlined(spot.start, spot.end)
        if not self.document.has_bookkeeping:
            self.add_card(spot, content)
            return
        text = "\n".join(self.document.lines[spot.start : spot.end])
        schedules: tuple[Schedule | None, ...] = ()
        for span in self.masked.spans_in(text, "schedule"):
            try:
                schedules += parse_schedules(span.text)
            except ValueError:
                message = "This schedule comment cannot be read, so the card starts as new."
                self.problems.append(Problem(self.note.source, span.line, "warning", "schedule", message))
        if schedule_places:
            schedules = tuple(schedules[place] if place < len(schedules) else None for place in schedule_places)
        if spot.block_id is None and (ids := self.masked.spans_in(text, "block_id")):
            spot = spot._replace(block_id=ids[-1].text)
        self.add_card(spot, content, schedules=schedules if any(schedules) else ())

    def last_line(self, end: int) -> int:
        """The last line of the file that the rows up to `end` cover."""
        numbers = self.masked.numbers
        return max(numbers[end - 1], numbers[end] - 1) if end < len(numbers) else self.note.text.count("\n") + 1

    def skip(self, kind: str, row: int, text: str, reason: str) -> None:
        """Records that something at this row made no card, and why."""
        self.skipped_rows.add((kind, row))
        self.skipped.append(Skipped(self.note.source, self.document.number(row), kind, shorten(text), reason))

    def warn(self, row: int, code: str, message: str, fix: str = "", text: str = "") -> None:
        """Records a warning about this row."""
        line = self.document.number(row)
        self.problems.append(Problem(self.note.source, line, "warning", code, message, fix, shorten(text)))

    def warn_of_lost_card(self, line: int, message: str, fix: str, quoted_line: int = 0) -> None:
        """These are lines of the file."""
        text = shorten(self.file_lines[(quoted_line or line) - 1])
        self.problems.append(Problem(self.note.source, line, "warning", "other-plugin", message, fix, text))
