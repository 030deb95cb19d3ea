"""Which text is a cloze: a paragraph with deletions, a line with curly brackets, or the front of a flashcard."""

import re
from collections.abc import Collection

from drillbook.cards.page import Page, Spot
from drillbook.cards.plugin_marks.plugin_ids import ANCHOR, is_a_plugins_id
from drillbook.cards.written.cloze_card import add_deletions, add_native_cloze
from drillbook.cards.written.cloze_patterns import (
    Deletion,
    curly_deletions,
    logseq_deletions,
    numbered_deletions,
    pattern_deletions,
)
from drillbook.cards.written.reverse import is_question
from drillbook.model.card_content import Flashcard
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.line_content import line_content
from drillbook.notes.markdown.spans import dedent

_FRAME = re.compile(r"#{1,6} .*|(?:[-*_] *){3,}|>? *\[!sr\|.*")
_NUMBERED_CURLY = re.compile(r"(?<!\{)\{[0-9]:[^\s{}]")
_HIGHLIGHT = re.compile(r"==[^=\n]++==")
_ENDS_A_STATEMENT = re.compile(r"[.。!！][*_=)\"”]*$")


def add_cloze(page: Page, start: int, end: int, code_rows: Collection[int], parents: tuple[str, ...]) -> bool:
    """False if the paragraph in these rows is no cloze."""
    lines, patterns = page.document.lines, page.syntax.cloze_patterns
    whole = "\n".join(lines[start:end])
    native = page.has_native_clozes and "{{c" in page.masked.markdown(whole)
    is_numbered = is_one_numbered_cloze(page, start, end)
    if not (native or is_numbered or any(pattern[0] in whole for pattern in patterns)):
        return False
    rows = [row for row in range(start, end) if not _FRAME.fullmatch(lines[row]) or _holds_deletions(page, lines[row])]
    if not rows or (not native and all(row in code_rows for row in rows)):
        return False
    text = "\n".join(dedent([lines[row] for row in rows]))
    deletions = numbered_deletions(text) if is_numbered else _deletions_by_pattern(text, patterns)
    is_meant = page.marked or page.masked.spans_in(whole, "schedule") or has_flashcards_id(page, whole)
    # Beside highlights, `{{c1::…}}` in code is taken for code.
    if native and deletions and is_meant:
        native = "{{c" in page.masked.markdown(_without_code(page, text))
    spot = Spot(rows[0], end, parents=parents)
    if native and add_native_cloze(page, spot, Flashcard(page.markdown(text), "")):
        return True
    if deletions and not is_meant:
        page.skip("cloze", rows[0], page.plain(text), "highlights make clozes only in notes tagged #flashcards")
        return False
    return add_deletions(page, spot, text, deletions, page.markdown)


def is_one_numbered_cloze(page: Page, start: int, end: int) -> bool:
    """Version 2 of Flashcards takes a whole paragraph, with its id at the end, and version 1 each line."""
    lines = page.document.lines[start:end]
    numbered = list(filter(_NUMBERED_CURLY.search, lines)) if page.plugin_ids.flashcards_version == 2 else []
    # Where the note or the settings name the plugin, each line is a card without an id, and must stay one with it.
    is_read_by_line = "cards-deck" in page.note.frontmatter.properties or page.syntax.flashcards.is_set_up
    if not numbered or (numbered[1:] and is_read_by_line):
        return False
    anchors = [span for span in page.masked.spans_in("".join(lines), "block_id") if ANCHOR.fullmatch(span.text)]
    return len(anchors) == 1


def add_tagged_cloze(page: Page, spot: Spot, sides: Flashcard) -> bool:
    """A text with `#card` and no answer, whose deletions may be written in any plugin's way."""
    masked = mask(sides.question)
    text = "\n".join(masked.lines)
    patterns = page.syntax.cloze_patterns
    deletions = logseq_deletions(text) or _deletions_by_pattern(text, patterns) or curly_deletions(text, together=True)
    return add_native_cloze(page, spot, sides) or add_deletions(page, spot, text, deletions, masked.markdown, sides)


def _without_code(page: Page, text: str) -> str:
    return page.masked.without(text, "code", "fence")


def _holds_deletions(page: Page, line: str) -> bool:
    return bool(pattern_deletions(line, page.syntax.cloze_patterns)) or "{{c" in _without_code(page, line)


def makes_cloze(page: Page, line: str) -> bool:
    """Whether the line has a deletion that counts in this note."""
    is_native = page.has_native_clozes and "{{c" in page.masked.markdown(line)
    return is_native or (page.marked and _holds_deletions(page, line))


def _deletions_by_pattern(text: str, patterns: tuple[str, ...]) -> list[Deletion]:
    deletions, offset = [], 0
    for line in text.split("\n"):
        found = pattern_deletions(line, patterns)
        deletions += [d._replace(start=d.start + offset, end=d.end + offset) for d in found]
        offset += len(line) + 1
    return deletions


def has_flashcards_id(page: Page, text: str) -> bool:
    """Whether the Flashcards plugin has written `^1700000000000` or `^q-k3m6` in it."""
    ids = page.masked.spans_in(text, "block_id")
    return any(span.markdown.startswith("^") and is_a_plugins_id(span.text) for span in ids)


def add_curly_cloze(page: Page, spot: Spot) -> None:
    """The Flashcards plugin's: one line, with its id below. Without that id, braces need more to show what they are."""
    line = page.document.lines[spot.start]
    text = line_content(page.document.visible(line)).strip()
    deletions = [] if makes_cloze(page, line) else curly_deletions(text, together=True)
    is_numbered = _NUMBERED_CURLY.search(text) is not None
    has_the_plugin = page.syntax.flashcards.is_set_up or page.plugin_ids.flashcards_version == 2
    is_expected = "cards-deck" in page.note.frontmatter.properties, has_the_plugin, is_numbered
    if sum(is_expected) > 1 or has_flashcards_id(page, "\n".join(page.document.lines[spot.start : spot.end])):
        add_deletions(page, spot, text, deletions, page.markdown)


def add_front_as_cloze(page: Page, spot: Spot, sides: Flashcard, highlights: bool) -> bool:
    """A front with deletions would show its own answers.

    `highlights` count only in a statement, and not where a schedule shows that the user studies it as it is.
    """
    front, back = sides.question, sides.back
    if "{{c" in front:
        masked = mask(front)
        outside_code = masked.markdown(masked.without("\n".join(masked.lines), "code", "fence"))
        return "{{c" in outside_code and add_native_cloze(page, spot, sides)
    if not highlights or "==" not in front or is_question(front) or not _ENDS_A_STATEMENT.search(front):
        return False
    masked = mask(front)
    text = "\n".join(masked.lines)
    deletions = _deletions_by_pattern(text, tuple(form for form in page.syntax.cloze_patterns if form.startswith("==")))
    is_explained = any(back.lstrip("*_=").casefold().startswith(each.answer.casefold()) for each in deletions)
    has_other_words = len(re.findall(r"\w", _HIGHLIGHT.sub("", text))) > 1
    if (
        is_explained
        or not has_other_words
        or page.masked.spans_in(page.document.text_of(spot.start, spot.end), "schedule")
    ):
        return False
    return add_deletions(page, spot, text, deletions, masked.markdown, sides)
