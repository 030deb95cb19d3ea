"""A note's display formulas, each with the text that leads into it and the legend that follows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.cards import cues
from drillbook.cards.callouts import meaning_of
from drillbook.cards.page import Page
from drillbook.cards.separators import line_content
from drillbook.syntax.spans import CLOSE, MASK, OPEN, Span

_LEGEND = re.compile(rf"(?:{OPEN}\d+{CLOSE},? *)+(?:[:=–—-]|is |are |er )|(?i:where|with|hvor|wobei|où)\b")
_REMARK = re.compile(r"\(\w{1,4}\)|\d{1,2}[.)] ")


class Display(NamedTuple):
    """All text is masked."""

    span: Span
    row: int
    lead_in: str
    following: tuple[str, ...]  # the lines of text up to the next formula or heading
    opens_section: bool  # no formula stands between it and its heading
    worked: bool  # in an example or an exercise
    argued: bool  # in a proof

    @property
    def legend(self) -> str:
        lines: list[str] = []
        for line in self.following:
            if _LEGEND.match(line_content(line)) or (lines and lines[-1].endswith(":") and line.startswith(("-", "*"))):
                lines.append(line)
            elif line or lines:
                break
        legend = "\n".join(lines)
        return "" if _LEGEND.fullmatch(legend.rstrip(":, ")) else legend  # a "where" that leads to another formula

    def remark(self, label: str) -> str:
        for line in self.following:
            text = line.lstrip("-* ").replace("**", "", 2 * line.lstrip("- ").startswith("**"))
            if (found := _REMARK.match(text)) and found[0].strip("(). ") == label:
                return text[found.end() :].lstrip(":.–— ")
        return ""


def displays(page: Page) -> list[Display]:
    pieces = list(_pieces(page))
    worked, argued = _rows_of_examples_and_proofs(page)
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
            found.append(Display(piece, row, lead_in, tuple(after), opens_section, row in worked, row in argued))
        text_start, opens_section = index + 1, piece is None
    return found


def _pieces(page: Page) -> Iterator[tuple[int, Span | str | None]]:
    """Lines of text and formulas in order, with None for a heading."""
    document, masked = page.document, page.masked
    headings = {row for block in document.blocks if block.kind == "heading" for row in range(block.start, block.end)}
    apart = ("table", "code", "html", "footnote", "rule", "fence")
    blank = {row for block in document.blocks if block.kind in apart for row in range(block.start, block.end)}
    for row, line in enumerate(document.lines):
        line = masked.without(line, "block_id", "schedule", "embed", "tag").lstrip("> \t").rstrip()
        sole = masked.sole_span(line.rstrip(".,"))
        if row in headings:
            yield row, None
        elif row in blank or row in page.written_rows or line.startswith("[!"):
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
        if not line or (_LEGEND.match(line) and line.startswith(OPEN)):
            break
        paragraph.append(line_content(line))
        if paragraph[-1] != line:  # a list item stands alone
            break
    return "\n".join(reversed(paragraph))


def _rows_of_examples_and_proofs(page: Page) -> tuple[set[int], set[int]]:
    worked: set[int] = set()
    argued: set[int] = set()
    for block in page.document.blocks:
        if block.kind == "callout":
            name, meaning = meaning_of(page, block)
            title, end = f"{name} {page.plain(block.text)} {'example' * (meaning == 'example')}", block.end
        elif block.kind == "heading" and (cues.WORKED.search(block.text) or cues.ARGUED.search(block.text)):
            title, end = page.plain(block.text), page.document.section_end(block)
        else:
            continue
        if cues.is_worked(title):
            worked.update(range(block.start, end))
        if cues.is_argued(title):
            argued.update(range(block.start, end))
    return worked, argued
