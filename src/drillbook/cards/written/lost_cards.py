"""Warns wherever the author plainly meant a card, and none was made."""

import re
from collections import Counter
from collections.abc import Iterator, Set

from drillbook.cards.page import Page, has_tag
from drillbook.cards.plugin_marks.plugin_ids import ANCHOR, ANKI_ID
from drillbook.cards.plugin_marks.schedule import METADATA_CALLOUT
from drillbook.cards.skipped_callouts import account_for_callouts
from drillbook.cards.written.mistyped import Loss, mistyped_cards
from drillbook.cards.written.separators import CELL_EDGE, ITEM, LIKE_A_FIELD, separators_of
from drillbook.cards.written.to_anki.fields import ID
from drillbook.model.card import Tier
from drillbook.model.card_content import Cloze
from drillbook.model.card_kinds import MEANT_AS_CARDS, WRITTEN_KINDS
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import OPEN

_MAY_HOLD_A_MARK = re.compile(r"<!--|1[0-9]{12}|\^q-")
_MARK = re.compile(
    rf"`[^`]*+`|(?P<schedule><!--SR:)|(?P<id>{ID.pattern}|(?<!#)\^(?:1\d{{12}}|{ANCHOR.pattern})(?=\s*+$)|"
    r"(?:<!--|%%)[\w -]{0,20}?(?i:id|anki)\W{1,3}1\d{12}\b)"
)
_NATIVE_CLOZE = re.compile(r"\{\{c\d++::")
_LIKE_A_CLOZE = re.compile(r"\{\{ ?[cC]\d++ ?[:;]|\{[cC]\d++::")
_QUESTION = re.compile(r"[\s>*_-]*+(?:Q|Question)[*_]*+ ?[:：]")
_ANSWER = re.compile(r"[\s>*_-]*+(?:A|Answer)[*_]*+ ?[:：]")
_LONGEST_QUESTION = 5  # rows
_FENCES = ("anki", "flashcard", "flashcards")
_ID_PROPERTIES = ("noteid", "nid", "anki-id", "anki_id", "ankiid", "anki-note-id")
_REWRITE = "Write it as Question :: Answer, or with ? alone on a line between its sides."
_OWNED = "A plugin made a card here, and none could be read."
_FENCED = "This is another plugin's card, and it was left out."
_KEEP_SETTINGS = f"Keep that plugin's settings in the vault's .obsidian folder. Or: {_REWRITE[0].lower()}{_REWRITE[1:]}"


def warn_of_lost_cards(page: Page, excluded_rows: Set[int]) -> None:
    """A paragraph that has a warning already gets no second one. A callout with no card is only listed."""
    account_for_callouts(page)
    sure = [entry for entry in page.cards if entry[2].tier is Tier.SURE]
    written = (range(start, end) for start, end, card in sure if card.kind in ("basic", "cloze", "callout"))
    read = page.written_rows.union(*written, excluded_rows)
    asked = read.union(*(range(start, end) for start, end, _ in sure))
    # A prompt with no answer gets a warning of its own, so its id needs none.
    prompts = {
        row + below for row, tag in page.tags_by_row if tag.lower() in page.card_tags.of_prompts for below in (0, 1)
    }
    losses = [*_ids_and_schedules(page, read | prompts), *_card_marks(page, read), *_labelled_questions(page, asked)]
    losses += (*_crowded_separators(page, read), *_fields_among_cards(page, read), *_unread_clozes(page, read))
    losses += (*_whole_note_cards(page, read), *mistyped_cards(page, read, asked), *_hidden_text(page))
    losses += _whole_note(page) if not (sure or losses or page.problems or excluded_rows) else ()
    if not losses:
        return
    paragraphs = _paragraph_starts(page.file_lines)
    warned = {paragraphs.get(problem.line) for problem in page.problems}
    for line, message, fix in losses:
        start = line if message == _FENCED else paragraphs.get(line, line)
        if start not in warned or message == _OWNED:
            page.warn_of_lost_card(line, message, fix, start)
        warned.add(start)


def _paragraph_starts(lines: list[str]) -> dict[int, int]:
    """For each line, where the text above it begins. An id or a schedule ends that text."""
    starts, start, has_ended = {}, 1, True
    for number, line in enumerate(lines, 1):
        is_mark = _MARK.match(line.lstrip("> \t")) is not None and not line.lstrip("> \t").startswith("`")
        if has_ended and line.strip() and not is_mark:
            start = number
        starts[number], has_ended = start, is_mark or not line.strip()
    return starts


def _ids_and_schedules(page: Page, read: Set[int]) -> Iterator[Loss]:
    """They are sought in the file as it is, since a stray `$` or `%%` can hide a card from us and not from a plugin."""
    if not _MAY_HOLD_A_MARK.search(page.note.body):
        return
    written = (card for _, _, card in page.cards if card.kind in WRITTEN_KINDS)
    ids = {str(anki_id) for card in written for anki_id in card.plugin_history.anki_ids}
    syntax, lines = page.syntax, page.file_lines
    code_counts = page.marked or syntax.to_anki.is_set_up or syntax.flashcards.is_set_up
    for number, line in enumerate(lines, 1):
        opening = page.verbatim_lines.get(number, number)
        is_example = not code_counts and opening < number and re.search("```|~~~", lines[opening - 1])
        if is_example or (number > 1 and lines[number - 2].strip() == syntax.to_anki.delete_line):
            continue
        marks = (mark for mark in _MARK.finditer(line) if mark["schedule"] or mark["id"])
        is_lost = any(ids.isdisjoint(ANKI_ID.findall(mark[0])) for mark in marks)
        if is_lost and read.isdisjoint(page.document.rows_of(opening, number)):
            yield number, _OWNED, _KEEP_SETTINGS


def _card_marks(page: Page, read: Set[int]) -> Iterator[Loss]:
    document, tags = page.document, page.card_tags
    for row, tag in page.tags_by_row:
        if tag.lower() in tags.of_prompts and (row not in read or row in page.borrowed_rows):
            yield document.number(row), f"A #{tag} card has no answer to ask for, so it was left out.", _REWRITE
    with_ids = (card for _, _, card in page.cards if card.plugin_history.anki_ids)
    cards_in_fence = Counter(page.verbatim_lines.get(card.line) for card in with_ids)
    for block in document.blocks:
        if block.kind == "fence" and (fence := page.masked.spans_in(block.text)[0]).language in _FENCES:
            meant = fence.text.split().count(page.syntax.to_anki.begin) or 1
            if block.start not in read and cards_in_fence[fence.line] < meant:
                yield document.number(block.start), _FENCED, _REWRITE
        elif block.kind == "callout" and _is_meant_as_a_card(page, block.info) and block.start not in read:
            has_cards = not read.isdisjoint(range(block.start, block.end))
            if not has_cards and METADATA_CALLOUT not in document.lines[block.start]:
                fix = "Put the question in its title, and the answer below that."
                yield document.number(block.start), "No card could be made of this callout.", fix


def _unread_clozes(page: Page, read: Set[int]) -> Iterator[Loss]:
    if not _LIKE_A_CLOZE.search(page.note.body):
        return
    fix = "Write it as {{c1::the answer}}, in the question and not inside another cloze."
    for row, line in enumerate(page.document.lines):
        if row not in read and (_NATIVE_CLOZE.search(page.masked.markdown(line)) or _LIKE_A_CLOZE.search(line)):
            yield page.document.number(row), "This cloze could not be read.", fix
    for card in (card for _, _, card in page.cards if card.kind in WRITTEN_KINDS and card.tier is Tier.SURE):
        content = card.content
        shown = (content.marked, content.extra) if isinstance(content, Cloze) else (card.question, card.back)
        if any(_LIKE_A_CLOZE.search("\n".join(mask(side).lines)) for side in shown):
            yield card.line, "A cloze on this card could not be read, so it is shown as it was typed.", fix


def _hidden_text(page: Page) -> Iterator[Loss]:
    """What a table has no column for, or a comment swallows, would be missing from a card without a sign."""
    document, has_separator = page.document, separators_of(page.syntax).any.search
    rows = {row: start for start, end, card in page.cards if card.kind == "basic" for row in range(start, end)}
    for table in (block for block in document.blocks if block.kind == "table"):
        width = len(_cells(document.lines[table.start]))
        for row in filter(rows.__contains__, range(table.start, table.end)):
            cells = _cells(document.lines[row])
            if rows[row] == row and len(list(filter(has_separator, cells))) > 1:
                yield document.number(row), "Only the first card of this row was read.", "Give each card a row."
            elif any(map(str.strip, cells[width:])):
                message = "This row has more cells than its table, so its end is not on the card."
                yield document.number(row), message, r"Write \| for a | inside a cell."
    for line, comment in page.masked.comments:
        opens_in_a_card = document.row_at(line) in rows and page.file_lines[line - 1].count("%%") == 1
        if opens_in_a_card and has_separator(page.file_lines[line - 1]) and has_separator(comment):
            yield line, "This %% opens a comment that hides the cards after it.", "Put it in backticks."


def _cells(row: str) -> list[str]:
    return CELL_EDGE.split(row.lstrip("> \t").rstrip().strip("|"))


def _whole_note_cards(page: Page, read: Set[int]) -> Iterator[Loss]:
    properties = page.note.frontmatter.properties
    has_an_id = any(ANKI_ID.fullmatch(str(properties.get(key))) for key in _ID_PROPERTIES)
    # With the property `test`, version 2 of Flashcards asks for the note's first paragraph.
    if (has_an_id and not read) or (properties.get("test") and page.plugin_ids.flashcards_version == 2):
        yield 1, "A plugin made a card of this whole note, and none could be read.", _REWRITE


def _is_meant_as_a_card(page: Page, callout_type: str) -> bool:
    settings = page.settings
    return (
        callout_type in MEANT_AS_CARDS and "callout" in settings.kinds and settings.callouts.get(callout_type) != "none"
    )


def _labelled_questions(page: Page, asked: Set[int]) -> Iterator[Loss]:
    """`Q:` and `A:` are also how an interview is written, so they count only in a note that is marked for cards."""
    lines = page.document.lines
    for row, line in enumerate(lines if page.marked and ("A:" in page.note.body or "Answer" in page.note.body) else ()):
        below = lines[row + 1 : row + 1 + _LONGEST_QUESTION]
        if row not in asked and _QUESTION.match(line) and any(map(_ANSWER.match, below)):
            yield page.document.number(row), "This question and its answer made no card.", _REWRITE


def _crowded_separators(page: Page, read: Set[int]) -> Iterator[Loss]:
    """A `?` that is in bold, or has the answer on its own line."""
    lines = page.document.lines
    marks = tuple(mark for mark in separators_of(page.syntax).multi_line if set(mark) <= set("?？"))
    for row in range(1, len(lines)) if page.tagged or page.written_rows else ():
        if (
            lines[row].lstrip("*_").startswith(marks)
            and lines[row].strip("?？ ")
            and lines[row - 1].strip()
            and row not in read
        ):
            message = "This separator is not alone on its line, so it made no card."
            yield page.document.number(row), message, "Write it with nothing beside it."


def _fields_among_cards(page: Page, read: Set[int]) -> Iterator[Loss]:
    """In a list of `big dog:: Hund` and `cat:: Katze`, only the second looks like a Dataview field."""
    lines = page.document.lines
    for skipped in (skipped for skipped in page.skipped if skipped.reason == LIKE_A_FIELD):
        row = page.document.row_at(skipped.line)
        beside = (lines[near] for near in (row - 1, row + 1) if near in read and near in page.written_rows)
        if row not in read and ITEM.match(lines[row]) and any(ITEM.match(line) and "::" in line for line in beside):
            message = "This item stands among cards, but looks like a Dataview field, so it made none."
            yield skipped.line, message, "Put a space before :: to make it a card, or the field in [brackets]."


def _whole_note(page: Page) -> Iterator[Loss]:
    """A note that is tagged for flashcards, holds some text of its own, and gave none."""
    if not has_tag(page.all_tags, page.syntax.tags):
        return
    texts = (block.text for block in page.document.blocks if block.kind == "paragraph")
    unlinked = (page.masked.without(text, "link", "tag", "embed") for text in texts)
    if any(re.search(rf"\w|{OPEN}", line) and "::" not in line for text in unlinked for line in text.split("\n")):
        row = next((row for row, tag in page.tags_by_row if has_tag([tag], page.syntax.tags)), None)
        message = "This note is tagged for flashcards, and none was found in it."
        yield 1 if row is None else page.document.number(row), message, _KEEP_SETTINGS
