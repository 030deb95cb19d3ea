"""The lines of a formula that is set as aligned rows, and whether each follows from the one before."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import Token, split, word_of
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.rows import (
    ARROWS,
    EQUALS,
    GAPS,
    IFF,
    RELATIONS,
    ROW_BREAK,
    ROW_OPENERS,
    closers_of,
    joined_rows,
)
from drillbook.notes.analysis.statements import SplitFormula
from drillbook.notes.analysis.symbols import is_lone_symbol
from drillbook.notes.language import any_language

_CONTINUING = frozenset((*RELATIONS, *ARROWS, r"\overset", r"\stackrel"))
_TRAILING_TAG = re.compile(r"\\tag\{[^{}]*\}\Z")


class AlignedLine(NamedTuple):
    """One row, or several where a side is wrapped. It stands from `start` up to `end` in its formula."""

    start: int
    end: int
    tex: str  # as it is written, less its comments
    claim: Sequence[Token]  # up to its reason
    left: str  # the TeX before its first equals sign, or all of it
    reason: str  # the TeX of the words at its end


def aligned_lines(formula: SplitFormula) -> list[AlignedLine]:
    """The lines of a formula that is one environment of rows. Any other has none."""
    tokens = formula.tokens
    if not (edges := _edges_of_rows(tokens)):
        return []
    # A break is inside a line if it stands between the first and the last token of one joined row.
    wrapped = [(row[0].start, row[-1].start) for row in joined_rows(formula.rows) if row]
    lines, first = [], 0
    for last, edge in enumerate(edges[1:], 1):
        above = bisect_left(wrapped, (tokens[edge].start, 0))
        if edge == edges[-1] or not (above and tokens[edge].start < wrapped[above - 1][1]):
            lines.append(_line(formula, edges[first : last + 1]))
            first = last
    return [line for line in lines if line.tex]


def _edges_of_rows(tokens: Sequence[Token]) -> list[int]:
    """The places of the environment's opener, of each break between its rows, and of its closer."""
    closers, first, last = closers_of(tokens), 0, len(tokens) - 1
    while last > 0 and tokens[last].text in (".", ","):
        last -= 1
    while first < last and tokens[first].text in ROW_OPENERS and closers.get(first) == last:
        first, last = first + 1, last - 1
    if all(token.text.startswith(r"\begin{equation") for token in tokens[:first]):
        return []
    edges, at = [first - 1], first
    while at <= last:
        if tokens[at].text == ROW_BREAK:
            edges.append(at)
        at = closers.get(at, at) + 1
    return [*edges, last + 1]


def _line(formula: SplitFormula, edges: list[int]) -> AlignedLine:
    tokens, written = formula.tokens, formula.tex

    def between(start: int, end: int) -> str:
        return tex.without_comments(written[start:end]).strip()

    rows = (between(tokens[before].end, tokens[after].start) for before, after in zip(edges, edges[1:], strict=False))
    start, end, inside = tokens[edges[0]].end, tokens[edges[-1]].start, tokens[edges[0] + 1 : edges[-1]]
    claim = inside[: _place_of_reason(inside, written)]
    reason = _TRAILING_TAG.sub("", between(inside[len(claim)].start, end)).strip() if len(claim) < len(inside) else ""
    left = between(start, next((token.start for token in inside if token.text == EQUALS), end))
    return AlignedLine(start, end, r" \\ ".join(row for row in rows if row.strip("& \n\t")), claim, left, reason)


def _place_of_reason(tokens: Sequence[Token], written: str) -> int:
    """A reason is set as text after a wide gap, perhaps in brackets. "for x > 0" is none."""
    gaps = {gap.start for gap in split(tokens, GAPS)[1]}
    for at, gap in enumerate(tokens[:-1]):
        if gap.start in gaps and (gap.text == r"\quad" or (at and tokens[at - 1].text == "&")):
            words = tokens[at + 2] if tokens[at + 1].text == "(" and at + 2 < len(tokens) else tokens[at + 1]
            qualifies = any_language().pattern(FormulaWords.QUALIFIES_ROW, " *{}").match(word_of(words.text))
            if written.startswith(r"\text", words.start) and not qualifies:
                return at + 1
    return len(tokens)


def follow_each_other(lines: Sequence[AlignedLine], is_announced: bool) -> bool:
    """Whether the lines are a derivation, and no list of separate equations.

    `is_announced`: the words around them say that something is being derived or solved.
    """
    if len(lines) < 2:
        return False
    continuing = sum(map(_continues, lines[1:]))
    is_chain = 2 * continuing >= len(lines) and not any(map(_leaves_rows_out, lines))
    has_one_subject = len({tex.fingerprint(line.left) for line in lines}) == 1
    if is_chain or (has_one_subject and not all(_holds(line, IFF) for line in lines)):
        return True
    # An equation may be transformed as a whole, each row with a left side of its own; then it is numbered.
    is_numbered = continuing > 0 and all(tex.tag_of(line.tex).isdigit() for line in lines)
    # A list may name each of its rules, but only a derivation has a reason on every row except the first.
    is_reasoned = not lines[0].reason and 2 * sum(bool(line.reason) for line in lines) >= len(lines)
    are_equations = is_announced and all(_holds(line, EQUALS) for line in lines)
    is_rearranged = are_equations and not all(is_lone_symbol(line.left) for line in lines)
    return len(lines) > 2 and (is_numbered or is_reasoned or is_rearranged)


def _holds(line: AlignedLine, text: str) -> bool:
    return any(token.text == text for token in line.claim)


def _continues(line: AlignedLine) -> bool:
    return next((token.text for token in line.claim if token.text not in GAPS), "") in _CONTINUING


def _leaves_rows_out(line: AlignedLine) -> bool:
    return bool(split(line.claim, (r"\vdots",))[1])
