"""Notes that the user's own regular expressions find, under CUSTOM_REGEXPS in the plugin's settings."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from msgspec.structs import replace

from drillbook.cards.page import CardInRows, Page
from drillbook.cards.written.to_anki.fields import ID, Fields, Place, add_card, split_id
from drillbook.cards.written.to_anki.note_types import FieldRole, NoteType
from drillbook.model.card import Tier
from drillbook.model.problems import Refused
from drillbook.notes.markdown.line_content import line_content
from drillbook.notes.markdown.spans import dedent, unquote
from drillbook.notes.vault.user_regex import BadRegex, mark_of, matches_of
from drillbook.notes.vault.vault import matches, within

# The plugin tries each expression with both of these after it, then with each, then alone.
_TAGS, _ID = r"(Tags: .*)", r"\n?(?:<!--)?(?:ID: (\d+).*)"
_HEADINGS = re.compile(r"(?:#{1,6} (?:(?!==|\{).)*+\n)*+")
_ONLY_TAGS = re.compile(r"(?:\s*+#[^\s#]++)++\s*+")


def add_regex_cards(page: Page, plugin_rows: set[int]) -> None:
    """Runs last, since it weighs its cards against those that the page has. `plugin_rows` hold its other marks."""
    syntax = page.syntax.to_anki
    path = syntax.our_folder + page.note.source
    if not syntax.regexes or not within(path, syntax.scanned) or matches(path, syntax.ignored_paths):
        return
    search, earlier = _Search(page, plugin_rows), len(page.cards)
    for name, regex in syntax.regexes:
        try:
            search.add_cards(NoteType(name, syntax), regex)
        except BadRegex:
            continue  # the vault reports it, once
        except TimeoutError:
            _report_time_out(page, name)
    _warn_of_unused_marks(page, earlier)
    _give_way(page, earlier)


def _warn_of_unused_marks(page: Page, earlier: int) -> None:
    """A regex's own mark is in no card, or a second time in one: an answer has then swallowed the next question."""
    marks = {mark for _, regex in page.syntax.to_anki.regexes if (mark := mark_of(regex))}
    card_of = {row: start for start, end, _ in page.cards[earlier:] for row in range(start, end)}
    warned, used = {problem.line for problem in page.problems}, set()
    for row, line in enumerate(page.document.lines if marks else ()):
        prose = page.masked.markdown(page.masked.without(line, "code", "fence", "maths", "display", "link", "embed"))
        for mark in (mark for mark in marks if mark.search(prose)):
            if (card_of.get(row), mark) in used:
                message = "This question was read as a part of the answer above it."
                page.warn_of_lost_card(page.document.number(row), message, "Put a blank line between the two cards.")
            elif row in card_of:
                used.add((card_of[row], mark))
            elif row not in page.written_rows and page.document.number(row) not in warned:
                message = "This line has the mark of your Obsidian_to_Anki regex, but the regex finds no card here."
                page.warn_of_lost_card(page.document.number(row), message, "Compare it with a card that works.")
            break


def _report_time_out(page: Page, name: str) -> None:
    message = f'Obsidian_to_Anki\'s regex for "{name}" took too long on this note'
    fix = "Simplify the regex, or split the note."
    if ID.search(page.note.body):  # going on without its cards would retire them
        raise Refused("other-plugin", f"{message}, so the note was skipped and its cards were left as they are.", fix)
    page.warn(0, "other-plugin", f"{message}, so any cards that it would find were left out.", fix)


class _Search:
    def __init__(self, page: Page, plugin_rows: set[int]) -> None:
        self.page, self.text = page, page.note.body
        self.line_starts = [0, *accumulate(len(line) + 1 for line in page.file_lines)]
        self.taken = bytearray(len(self.text))  # 1 for each character that is in a card
        self.flashcard_ends = {start: end for start, end, card in page.cards if card.kind == "basic"}
        self.plugin_rows = plugin_rows

    def add_cards(self, note_type: NoteType, regex: str) -> None:
        syntax = self.page.syntax.to_anki
        for start, end, fields in self._candidates(note_type, regex):
            place = Place(bisect_right(self.line_starts, start), bisect_right(self.line_starts, end - 1))
            if self.taken.find(1, start, end) >= 0 or not self._is_free(place, fields):
                continue
            if add_card(self.page, fields, place, syntax.curly_clozes, syntax.highlights_are_clozes):
                self.taken[start:end] = b"\1" * (end - start)
                self._hide_headings(place, fields)
            elif not note_type.is_cloze and fields.text(FieldRole.FRONT):
                message = (
                    f'Obsidian_to_Anki\'s regex for "{note_type.name}" finds no answer here, so this was left out.'
                )
                self.page.warn_of_lost_card(place.first, message, "Write one.")

    def _hide_headings(self, place: Place, fields: Fields) -> None:
        """A regex may run on into the next section, so only lower headings count as a part of the answer."""
        outline, first = self.page.headings.outline, place.first + fields.text(FieldRole.FRONT).count("\n") + 1
        if fields.back and (rows := self.page.document.rows_of(first, place.last)):
            outline.hide(
                rows.start, rows.stop, max((heading.level for heading in outline.above(rows.start)), default=0)
            )

    def _candidates(self, note_type: NoteType, regex: str) -> Iterator[tuple[int, int, Fields]]:
        for id_suffix in (_ID, "") if "ID: " in self.text else ("",):
            for tags_suffix in (_TAGS, "") if "Tags: " in self.text else ("",):
                for found in matches_of(regex, tags_suffix + id_suffix, self.text):
                    groups = [group or "" for group in found.groups()]
                    anki_id = groups.pop() if id_suffix else ""
                    fields = Fields(note_type, anki_id or split_id(found[0])[1])
                    fields.add(FieldRole.TAGS, groups.pop().removeprefix("Tags: ") if tags_suffix else "")
                    start, text = found.end() - len(found[0].lstrip()), found[0].strip()
                    # A cloze's context shows the headings above it, less any that would give an answer away.
                    if note_type.is_cloze and groups and (headings := _HEADINGS.match(text)):
                        groups[0], start = groups[0].lstrip().removeprefix(headings[0]), start + headings.end()
                    for place, group in enumerate(groups):
                        name = note_type.fields[place] if place < len(note_type.fields) else ""
                        is_question = place == 0 and not note_type.is_cloze
                        fields.add(note_type.role_at(place), self._markdown(group, is_question, text), name)
                    if text:
                        yield start, found.start() + len(found[0].rstrip()), fields

    def _markdown(self, group: str, is_question: bool, whole: str) -> str:
        lines = split_id(group)[0].strip("\n").split("\n")
        if whole.startswith(">"):  # the card is a callout or a quote
            lines = [unquote(line, 1) for line in lines]
        while is_question and lines[1:] and _ONLY_TAGS.fullmatch(lines[0]):
            del lines[0]
        text = "\n".join(dedent(lines)).strip()
        return self.page.markdown_of(line_content(text) if is_question and "\n" not in text else text)

    def _is_free(self, place: Place, fields: Fields) -> bool:
        page, rows = self.page, self.page.document.rows_of(*place)
        if page.verbatim_lines.get(place.first, -1) == page.verbatim_lines.get(place.last):
            return False
        if not rows:  # in a comment
            return bool(fields.anki_id)
        is_read_already = not fields.note_type.is_cloze and self.flashcard_ends.get(rows.start, 0) >= rows.stop
        return not is_read_already and not (rows.start in self.plugin_rows and rows[-1] in self.plugin_rows)


def _give_way(page: Page, earlier: int) -> None:
    """What we made of the same rows gives way. It is skipped rather than dropped, so that a studied card stays."""
    ours = page.cards[:earlier]
    theirs = list(_without_joined_clozes(ours, page.cards[earlier:]))
    rows = {row for start, end, _ in theirs for row in range(start, end)}
    cloze_rows = {row for start, end, card in theirs if card.kind == "cloze" for row in range(start, end)}
    doubt = "your card for Obsidian_to_Anki asks it"
    page.cards = []
    for start, end, card in ours:
        if card.kind in ("basic", "drill") or rows.isdisjoint(range(start, end)):
            page.cards.append(CardInRows(start, end, card))
        elif card.kind != "cloze" or cloze_rows.isdisjoint(range(start, end)):
            without_ids = replace(card, plugin_history=replace(card.plugin_history, anki_ids=()))
            page.cards.append(CardInRows(start, end, without_ids.with_tier(Tier.SKIPPED, doubt)))
    page.cards += theirs


def _without_joined_clozes(ours: list[CardInRows], theirs: list[CardInRows]) -> Iterator[CardInRows]:
    """The plugin reads past a line of spaces. Where we ask the same in several clozes, those keep their Anki notes."""
    clozes = {row: card for start, end, card in ours if card.kind == "cloze" for row in range(start, end)}
    for start, end, card in theirs:
        parts = {clozes[row].line: clozes[row].back for row in range(start, end) if row in clozes}
        if not (card.kind == "cloze" and len(parts) > 1 and "; ".join(parts.values()) == card.back):
            yield CardInRows(start, end, card)
