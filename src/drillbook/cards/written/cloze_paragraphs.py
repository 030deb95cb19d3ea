"""A cloze in a long callout shows the callout's title and its own paragraph, and not all the rest.

The callout stays one Anki note, so that its clozes keep their numbers and their reviews. The note holds the paragraphs
that have a cloze, and the cards' style hides those that another card asks about.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from drillbook.cards.page import Page, Spot
from drillbook.model.card_content import BLANK_END, BLANK_START, Cloze
from drillbook.notes.analysis.passages import leads_on
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.callout import HEADER
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK, Masked, leading, unquote

_LONGEST_SHOWN_WHOLE = 40  # words and formulas
_LABEL = re.compile(r"\*\*[^*\n]{1,40}(?::\*\*|\*\*:)")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]+\*\*")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")
_OPENING, _CLOSING = '> <div class="cloze-paragraph">\n>', ">\n> </div>"


def without_other_paragraphs(page: Page, spot: Spot, cloze: Cloze) -> Cloze | None:
    """None unless the cloze is a long callout of several paragraphs."""
    if "\n>" not in cloze.marked or not any(HEADER.search(line) for line in page.document.lines[spot.start : spot.end]):
        return None
    marked, written = mask(cloze.marked), mask(cloze.question)
    body = _body(marked.lines)
    text = "\n".join(marked.lines[body.start : body.stop])
    if len(marked.lines) != len(written.lines) or word_count(text) + len(MASK.findall(text)) <= _LONGEST_SHOWN_WHOLE:
        return None
    paragraphs = list(_paragraphs(page, marked, body))
    asked = [rows for rows in paragraphs if BLANK_START in _markdown(marked, rows)]
    # A cloze in the title, or beside the callout, may be asked by all of it.
    is_all_inside = sum(_markdown(marked, rows).count(BLANK_START) for rows in asked) == cloze.marked.count(BLANK_START)
    if len(paragraphs) < 2 or not is_all_inside:
        return None

    def shown(masked: Masked, parts: list[str]) -> str:
        above, below = _markdown(masked, range(body.start)), _markdown(masked, range(body.stop, len(masked.lines)))
        return "\n".join(filter(None, [above, "\n>\n".join(parts), below and f"\n{below}"]))

    parts = [_markdown(marked, rows) for rows in asked]
    if asked[1:]:
        parts = [
            f"{_OPENING}\n{part}\n{_CLOSING}" if _shows_when_it_is_asked(marked, rows) else part
            for part, rows in zip(parts, asked, strict=True)
        ]
    question = shown(written, [_markdown(written, rows) for rows in asked])
    return replace(cloze, question=question, marked=shown(marked, parts))


def _markdown(masked: Masked, rows: range) -> str:
    return masked.markdown("\n".join(masked.lines[rows.start : rows.stop]))


def _body(lines: list[str]) -> range:
    """The rows below the title of the first callout, to its end."""
    titles = (row for row, line in enumerate(lines) if line.startswith(">") and HEADER.match(unquote(line, 1).lstrip()))
    start = next(titles, len(lines) - 1) + 1
    ends = (row for row in range(start, len(lines)) if not lines[row].startswith(">"))
    end = next(ends, len(lines))
    # A line with no quote mark may go on with the paragraph above it.
    is_continued = end < len(lines) and unquote(lines[end - 1], 1).strip()
    return range(start, len(lines) if is_continued else end)


def _paragraphs(page: Page, masked: Masked, body: range) -> Iterator[range]:
    """Each ends at a blank line or before a bold label, unless what follows belongs to it."""
    rows = [row for row in body if unquote(masked.lines[row], 1).strip()]
    start, open_blanks = rows[0] if rows else 0, 0
    for last, row in zip(rows, rows[1:], strict=False):
        above, line = unquote(masked.lines[last], 1), unquote(masked.lines[row], 1)
        open_blanks += masked.markdown(above).count(BLANK_START) - masked.markdown(above).count(BLANK_END)
        is_apart = row > last + 1 or _LABEL.match(line)
        if is_apart and not open_blanks and not _goes_on(page, masked, above, line):
            yield range(start, last + 1)
            start = row
    if rows:
        yield range(start, rows[-1] + 1)


def _goes_on(page: Page, masked: Masked, above: str, line: str) -> bool:
    """A list, a table or a formula needs what leads into it, and "This is…" needs what it speaks of."""
    language, text = page.language, line.lstrip("*_")
    opens_with_a_block = masked.spans_in(leading(MASK, line), "display", "fence")
    is_set_off = line[0] in " \t|" or _ITEM.match(line) or opens_with_a_block
    leans_back = text[:1].islower() or (not _LABEL.match(line) and language.opens(Words.MID_THOUGHT, text))
    is_led_into = leads_on(language, above) or _HEADING.fullmatch(above.rstrip())
    return bool(is_set_off or leans_back or is_led_into)


def _shows_when_it_is_asked(masked: Masked, rows: range) -> bool:
    """The style sees no cloze that is inside a formula, so such a paragraph is never hidden."""
    spans = masked.spans_in("\n".join(masked.lines[rows.start : rows.stop]))
    return not any(BLANK_START in span.markdown for span in spans)
