"""Finds the worked examples of a note, each as one text in which every number has its place."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.notes.analysis.examples import opens_an_example, scope_starts
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.markdown.spans import BOOKKEEPING, MASK

_CALLOUT = re.compile(r"[>\s]*\[!([^\]]*)\][-+]? *")
_EXAMPLE = re.compile(
    r"\b(?:ex[ae]mpl\w*|exercis\w+|problem|eks\w*|opgave|beispiel|aufgabe|ejemplo|esempio|esercizio|пример|задача)\b|例",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[#*_\s-]*(?:[^\W\d_]+\.? ?){1,2}[0-9.]* ?(?:\([^()]{1,30}\))?[*_]*[:.)][*_]*\s*")
_MATRIX = re.compile(r"\\begin\{.matrix\}.*?\\end\{", re.DOTALL)
_LOST_ROW_BREAK = re.compile(r"(?<=[0-9}] )\\ (?=-?[0-9])")
_OUT_OF_REACH = ("embed", "fence")
_LONGEST = 5000  # characters


class Placed(NamedTuple):
    formula: Formula
    offset: int  # of its TeX in the example's text
    original: Formula  # before a lost row break was put back


class Example(NamedTuple):
    start: int  # rows
    end: int
    title: str
    text: str  # Markdown, with macros expanded
    formulas: list[Placed]
    obstacle: str  # why it cannot be redrawn, if that is plain already


def examples_of(page: Page, formulas: Sequence[Formula]) -> Iterator[Example]:
    """Those that compute something."""
    lines, by_span = page.document.lines, {id(formula.span): formula for formula in formulas}
    starts = scope_starts(page.document, set())
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=True):
        first = page.plain(lines[start]) if "[!" not in lines[start] else lines[start]
        is_a_heading = lines[start].startswith("#")
        if not (_EXAMPLE.search(first[:60]) and (is_a_heading or "[!" in first or opens_an_example(lines[start]))):
            continue
        end = next((row for row in range(start, following) if row in page.written_rows), following)
        example = _example(page, by_span, start, end)
        if any(re.search(r"(?:=|\\approx).*[0-9]", each.formula.tex, re.DOTALL) for each in example.formulas):
            yield example


def _example(page: Page, by_span: dict[int, Formula], start: int, end: int) -> Example:
    first, *rest = page.document.lines[start : max(end, start + 1)]
    if callout := _CALLOUT.match(first):
        title, opening = first[callout.end() :], ""
    elif bold := re.fullmatch(r"\*\*([^*]+)\*\*:? *", first):
        title, opening = bold[1], ""
    elif bold := re.match(r"\*\*([^*]{1,60}[.:])\*\* +", first):
        title, opening = bold[1], first[bold.end() :]
    elif label := None if first.startswith("#") else _LABEL.match(first):
        title, opening = label[0], first[label.end() :]
    else:
        title, opening = (first, "") if first.startswith("#") or len(first) < 40 else ("", first)
    if MASK.search(title) or len(title) > 60:  # it sets the task
        title, opening = "", title.lstrip("# ")
    lines = (re.sub(r"^#+ (.*)", r"**\1**", _CALLOUT.sub("", line).lstrip("> ")) for line in (opening, *rest))
    text, placed, obstacle = "", [], ""
    for at, piece in enumerate(MASK.split(re.sub(r"\n\s*\n", "\n\n", "\n".join(lines)).strip("\n -"))):
        span = page.masked.spans[int(piece)] if at % 2 else None
        if span is None:
            text += piece
        elif formula := by_span.get(id(span)):
            tex = _MATRIX.sub(lambda found: _LOST_ROW_BREAK.sub(r"\\\\ ", found[0]), " ".join(formula.tex.split()))
            dollars = "$$" if span.kind == "display" else "$"
            placed.append(Placed(formula._replace(tex=tex), len(text) + len(dollars), formula))
            text += dollars + tex + dollars
        elif span.kind not in (*BOOKKEEPING, "tag"):
            obstacle = obstacle or "it leans on a picture, another note or code" * (span.kind in _OUT_OF_REACH)
            text += span.markdown
    obstacle = obstacle or "it is too long to work in one review" * (len(text) > _LONGEST)
    obstacle = obstacle or "it leans on a picture, another note or code" * ("![" in text)
    return Example(start, end, page.plain(title).strip("#*_:. ") or "Example", text, placed, obstacle)
