"""A worked example as one text, in which every formula has its place."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.markdown.spans import BOOKKEEPING, MASK

TOO_LONG = "The example is too long to work in one review."
_CALLOUT = re.compile(r"[>\s]*\[!([^\]]*)\][-+]? *")
_LABEL = r"[#*_\s-]*(?:[^\W\d_]+\.? ?){1,2}[0-9.]* ?(?:\([^()]{1,30}\))?[*_]*[:.)][*_]*\s*"
_COMPUTES = re.compile(r"(?:=|\\approx).*[0-9]", re.DOTALL)
_MATRIX = re.compile(r"\\begin\{.matrix\}.*?\\end\{", re.DOTALL)
_LOST_ROW_BREAK = re.compile(r"(?<=[0-9}] )\\ (?=-?[0-9])")
_LONGEST, _LONGEST_TITLE, _LONGEST_BARE_TITLE = 5000, 60, 40  # characters


class PlacedFormula(NamedTuple):
    """A formula of an example, on one line and with any lost row breaks put back."""

    formula: Formula
    offset: int  # of its TeX in the example's text


class WorkedExample(NamedTuple):
    """An example or an exercise that computes something."""

    rows: range
    title: str
    text: str  # Markdown, with macros expanded
    formulas: list[PlacedFormula]
    obstacle: str  # why it cannot be redrawn, if that is plain already

    @property
    def has_matrices(self) -> bool:
        """Then its numbers are entries, and neither shares nor counts."""
        return "matrix}" in self.text

    def offset_of(self, formula: Formula) -> int:
        """Where the TeX of one of its formulas begins in its text."""
        return next(each.offset for each in self.formulas if each.formula.id == formula.id)


def examples_of(page: Page, formulas: Mapping[FormulaId, Formula]) -> Iterator[WorkedExample]:
    """Each ends where a card that the user wrote begins."""
    for rows in page.analysis.worked_examples:
        end = next((row for row in rows if row in page.written_rows), rows.stop)
        example = _example(page, formulas, range(rows.start, end))
        if any(_COMPUTES.search(each.formula.tex) for each in example.formulas):
            yield example


def _example(page: Page, formulas: Mapping[FormulaId, Formula], rows: range) -> WorkedExample:
    title, opening = _title_and_opening(page.document.lines[rows.start])
    lines = (
        _CALLOUT.sub("", line).lstrip("> ") for line in (opening, *page.document.lines[rows.start + 1 : rows.stop])
    )
    masked = re.sub(r"\n\s*\n", "\n\n", re.sub(r"(?m)^#+ (.*)", r"**\1**", "\n".join(lines))).strip("\n -")
    text, placed, leans = "", [], False
    for at, piece in enumerate(MASK.split(masked)):
        if at % 2 == 0:
            text += piece
        elif formula := formulas.get(int(piece)):
            tex = _MATRIX.sub(lambda found: _LOST_ROW_BREAK.sub(r"\\\\ ", found[0]), " ".join(formula.tex.split()))
            dollars = "$$" if formula.span.kind == "display" else "$"
            placed.append(PlacedFormula(formula._replace(tex=tex), len(text) + len(dollars)))
            text += dollars + tex + dollars
        elif (span := page.masked.spans[int(piece)]).kind not in (*BOOKKEEPING, "tag"):
            leans |= span.kind in ("embed", "fence")
            text += span.markdown
    obstacle = TOO_LONG if len(text) > _LONGEST else ""
    if leans or "![" in text:
        obstacle = "The example leans on a picture, another note or code."
    return WorkedExample(rows, page.plain(title).strip("#*_:. ") or "Example", text, placed, obstacle)


def _title_and_opening(line: str) -> tuple[str, str]:
    """Of an example's first line. A title that holds mathematics or is long sets the task, and so is its opening."""
    if callout := _CALLOUT.match(line):
        title, opening = line[callout.end() :], ""
    elif bold := re.fullmatch(r"\*\*([^*]+)\*\*:? *", line) or re.match(r"\*\*([^*]{1,60}[.:])\*\* +", line):
        title, opening = bold[1], line[bold.end() :]
    elif label := None if line.startswith("#") else re.match(_LABEL, line):
        title, opening = label[0], line[label.end() :]
    else:
        title, opening = (line, "") if line.startswith("#") or len(line) < _LONGEST_BARE_TITLE else ("", line)
    return ("", title.lstrip("# ")) if MASK.search(title) or len(title) > _LONGEST_TITLE else (title, opening)
