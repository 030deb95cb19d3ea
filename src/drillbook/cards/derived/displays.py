"""A note's display formulas, each with the text that leads into it and the legend that follows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from drillbook.cards.derived.passages import is_metadata, leads_on
from drillbook.cards.page import Page
from drillbook.cards.written.separators import line_content
from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Refused
from drillbook.notes.language import Words
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN, Span

_EXPLAINED_SYMBOLS = re.compile(rf"(?:{OPEN}\d+{CLOSE},? *)+(?:[:=–—-]|is |are |er )")
_NO_WORDS = re.compile(rf"[\s>.,]*+(?:{OPEN}\d+{CLOSE}[\s>.,]*+)++")  # as a line with one inline formula
_REMARK = re.compile(r"\(\w{1,4}\)|\d{1,2}[.)] ")


class Display(NamedTuple):
    """All text is masked."""

    span: Span
    expanded: str  # its TeX, with macros expanded
    row: int
    lead_in: str
    following: tuple[str, ...]  # the lines of text up to the next formula or heading
    opens_section: bool  # no formula stands between it and its heading
    legend: str

    def remark(self, label: str) -> str:
        for line in self.following:
            text = line.lstrip("-* ").replace("**", "", 2 * line.lstrip("- ").startswith("**"))
            if (found := _REMARK.match(text)) and found[0].strip("(). ") == label:
                return text[found.end() :].lstrip(":.–— ")
        return ""


def displays(page: Page, macros: Macros) -> list[Display]:
    pieces = list(_pieces(page)) if _may_have_displays(page) else []
    found, text_start, opens_section = [], 0, True
    for index, (row, piece) in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece is not None:
            before = [text for _, text in pieces[text_start:index] if isinstance(text, str)]
            after = []
            for _, text in pieces[index + 1 : index + 41]:
                if not isinstance(text, str):
                    break
                after.append(text)
            lead_in = _last_paragraph(before)
            with suppress(Refused):  # which is reported where the note's maths is checked
                expanded, legend = macros.expand(piece.text), _legend(page, after)
                found.append(Display(piece, expanded, row, lead_in, tuple(after), opens_section, legend))
        text_start, opens_section = index + 1, piece is None
    return found


def _may_have_displays(page: Page) -> bool:
    wordless = "".join(filter(_NO_WORDS.fullmatch, page.document.lines))
    return any(span.kind == "display" for span in page.masked.spans) or bool(page.masked.spans_in(wordless, "maths"))


def _legend(page: Page, following: list[str]) -> str:
    """One that leads into another formula, or breaks off in mid-sentence, is left out."""
    lines: list[str] = []
    for line in following:
        content = line_content(line)
        is_listed = lines and (lines[-1].endswith(":") or lines[-1].startswith("- ")) and line.startswith(("- ", "* "))
        is_wrapped = lines and content[:1].islower() and not lines[-1].endswith((".", ":"))
        if _EXPLAINED_SYMBOLS.match(content) or page.language.opens(Words.LEGEND, content) or is_listed or is_wrapped:
            lines.append(line)
        elif line or (lines and not lines[-1].endswith(":")):
            break
    return "" if lines and leads_on(page, lines[-1].removesuffix(",")) else "\n".join(lines)


def _pieces(page: Page) -> Iterator[tuple[int, Span | str | None]]:
    """Lines of text and formulas in order, with None for a heading."""
    document, masked = page.document, page.masked
    headings = {row for block in document.blocks if block.kind == "heading" for row in range(block.start, block.end)}
    apart = ("table", "code", "html", "footnote", "rule", "fence")
    blank = {row for block in document.blocks if block.kind in apart for row in range(block.start, block.end)}
    for row, line in enumerate(document.lines):
        if not line and row not in headings:
            yield row, ""
            continue
        line = masked.without(line, "block_id", "schedule", "embed", "tag").lstrip("> \t").rstrip()
        sole = masked.sole_span(line.rstrip(".,"))
        if row in headings:
            yield row, None
        elif row in blank or row in page.written_rows or line.startswith("[!") or is_metadata(page, line):
            yield row, ""
        elif sole and sole.kind == "maths" and row and not document.lines[row - 1].strip():
            yield row, sole  # alone in its paragraph, it is displayed in all but name
        else:
            start = 0
            for mask in MASK.finditer(line):
                if (span := masked.spans[int(mask[1])]).kind == "display":
                    yield from [
                        (row, text) for text in [line[start : mask.start()].strip()] if line_content(text + " ").strip()
                    ]
                    yield row, span
                    start = mask.end()
            if start == 0 or line[start:].strip(" .,"):
                yield row, line[start:].strip()


def _last_paragraph(lines: list[str]) -> str:
    while lines and not lines[-1]:
        lines.pop()
    paragraph: list[str] = []
    for line in reversed(lines):
        if not line or _EXPLAINED_SYMBOLS.match(line):
            break
        paragraph.append(line_content(line))
        if paragraph[-1] != line:  # a list item stands alone
            break
    return "\n".join(reversed(paragraph))
