"""Finds the one equation that a card asks for, and the expressions that its front shows."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from drillbook.maths.syntax.tokens import Token
from drillbook.model.card import Card
from drillbook.model.card_content import Derived, Flashcard
from drillbook.model.problems import Refused
from drillbook.notes.analysis.chains import Side, chains_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.rows import EQUALS, LINKS
from drillbook.notes.analysis.statements import Statement, split_formula

_KINDS = ("formula", "step", "callout")
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$\n]+)\$", re.DOTALL)
_ASSIGNMENTS = (r"\leftarrow", r"\gets")
_LONGEST_EQUATION, _LONGEST_LEGEND = 600, 250  # characters
_MOST_ALIKE = 10
_HAS_A_FORMULA_ON_THE_RIGHT = re.compile(r"(?:=|\\leftarrow|\\gets)[^=A-Za-z]*[A-Za-z]")
FormulasByText = Callable[[], Mapping[str, list[Formula]]]


class AskedFormula(NamedTuple):
    """The equation on a card's back."""

    formula: Formula
    left: Side | None  # None for a line of a derivation that opens with its equals sign
    rights: list[Side]
    on_front: list[Side]
    is_left_shown: bool
    is_exact: bool  # not an approximation
    formula_ids: frozenset[int]  # of all that the card shows


class _Answer(NamedTuple):
    written: str
    formula: Formula
    formula_ids: frozenset[int]


def asked_formula(card: Card, analysis: NoteAnalysis, maths: NoteMaths, by_text: FormulasByText) -> AskedFormula | None:
    """None unless the answer is one equation."""
    content = card.content
    if isinstance(content, Derived):
        answer = _of_a_derived_card(content, analysis)
    else:
        answer = _of_a_flashcard(card, by_text) if isinstance(content, Flashcard) else None
    if not answer or len(answer.written) > _LONGEST_EQUATION:
        return None
    written, formula, ids = answer
    try:
        tex = analysis.macros.expand(written)
        fronts = [analysis.macros.expand(found[1] or found[2]) for found in _FORMULA.finditer(card.front)]
    except Refused:
        return None
    questions = sum(front.count("?") for front in fronts)
    if not (statement := _statement_asked(split_formula(tex).statements, questions)):
        return None
    if not (chains := maths.chains or chains_of([formula], wants_all=True)):
        return None
    reader = chains[0].sides[0]  # which knows the note's functions
    left, *rights = (_side(reader, tex, tokens) for tokens in map(list, statement.sides))
    on_front = list(_sides_of(fronts, reader))
    is_left_shown = not left.tokens or bool(questions) or any(left.node and s.node == left.node for s in on_front)
    is_exact = r"\approx" not in statement.relations
    return AskedFormula(formula, left if left.tokens else None, rights, on_front, is_left_shown, is_exact, ids)


def _of_a_derived_card(content: Derived, analysis: NoteAnalysis) -> _Answer | None:
    """A callout's answer must be little more than its equation. Other cards have words around theirs to explain it."""
    if content.kind not in _KINDS or not content.formulas:
        return None
    found = list(_FORMULA.finditer(content.back))
    displays = [each for each in found if each[1]] or [each for each in found if each[0] == content.back.strip()]
    if len(displays) != 1 or (content.kind == "callout" and not _is_the_gist(displays[0])):
        return None
    on_back = (analysis.formulas.get(shown.id) for shown in content.formulas if not shown.is_on_front)
    formula = max(filter(None, on_back), key=lambda each: len(each.tex), default=None)
    return formula and _Answer(displays[0][1] or displays[0][2], formula, frozenset(f.id for f in content.formulas))


def _of_a_flashcard(card: Card, by_text: FormulasByText) -> _Answer | None:
    """The user's own card, if its answer opens with its only equation. It takes the place of ours for that formula."""
    opening = _FORMULA.match(card.back)
    written = (opening[1] or opening[2]).strip() if opening else ""
    if not (opening and _HAS_A_FORMULA_ON_THE_RIGHT.search(written) and _is_the_gist(opening)):
        return None
    same = by_text().get(written, [])
    at = bisect_left(same, card.line, key=lambda each: each.span.line)
    if "=" in card.back[opening.end() :] or at == len(same):
        return None
    # A note that has lost its line breaks has many formulas on the card's line.
    formula = next((each for each in same[at : at + _MOST_ALIKE] if each.is_in_flashcard), same[at])
    return _Answer(written, formula, frozenset((formula.id,)))


def _is_the_gist(equation: re.Match[str]) -> bool:
    text = equation.string
    return not text[: equation.start()].strip() and len(text) - equation.end() <= _LONGEST_LEGEND


def _statement_asked(statements: list[Statement], questions: int) -> Statement | None:
    """The first, if the others are only conditions, or the front asks for it alone."""
    if not statements or questions > 1 or any(each.has_arrow for each in statements):
        return None
    first, *others = statements
    if not first.relations or first.relations[0] not in (*LINKS, *_ASSIGNMENTS) or not all(first.sides[1:]):
        return None
    is_one_of_several = not questions and any(EQUALS in each.relations for each in others)
    goes_on = any(not each.relations or not each.sides[0] for each in others)  # with a unit, or over a row's end
    return None if is_one_of_several or goes_on or not set(first.relations[1:]) <= set(LINKS) else first


def _side(reader: Side, tex: str, tokens: list[Token]) -> Side:
    return reader.rewritten(split_formula(tex).as_written(tokens))


def _sides_of(formulas: list[str], reader: Side) -> Iterator[Side]:
    for tex in (tex for tex in formulas if len(tex) <= 3 * _LONGEST_EQUATION):
        sides = (_side(reader, tex, list(tokens)) for tokens in split_formula(tex).sides)
        yield from (side for side in sides if side.node)
