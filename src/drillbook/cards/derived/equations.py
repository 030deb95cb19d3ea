"""Finds the side of a formula that asks and the side that answers."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.tokens import TOKEN, Token, nesting, split, tokenize, word_of
from drillbook.maths.syntax.tree import NotUnderstood, TooLarge
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.rows import DEFINED_AS, EQUALS, IFF, IMPLIES, ROUGHLY, ROW_BREAK, closers_of
from drillbook.notes.analysis.statements import SplitFormula, split_formula
from drillbook.notes.analysis.symbols import has_symbols, is_lone_symbol, is_particular
from drillbook.notes.language import any_language

_UPDATES = (r"\leftarrow", r"\gets")
_EQUALITIES = (EQUALS, DEFINED_AS, ROUGHLY, r"\propto")
_SIGNS = (*_UPDATES, IFF, *_EQUALITIES, r"\le", r"\ge")  # at which a formula may be asked
_DEFINING = (r"\coloneqq", r"\triangleq", r"\doteq", "≔")  # as they are written
_FOLLOWS = (IMPLIES, r"\Updownarrow", r"\Downarrow")
_OPTIMA = (r"\min", r"\max", r"\argmin", r"\argmax")
_LEADS_TO = (r"\to", r"\rightarrow", r"\longrightarrow", "→")  # as they are written: of a limit or a map
# The tokenizer passes over all spaces but \quad. These are as wide, and part two statements as it does.
_WIDE_GAP = re.compile(
    r"\\hspace\{[\d.]+(?:cm|em|in|(?<=\d\d)(?:mm|pt))\}|(?<=[^\s=])(?:\s*+\\[;, ]){3,}+(?!\s*(?:=|\\iff|\\triangleq))"
)
_TRAILING_SPACE = re.compile(r"(?:\s|\\[ ,;]|\\q?quad|\\$)+$")
_LONGEST_QUESTION, _LONGEST_ANSWER, _LONGEST_PART = 120, 320, 90  # characters
_MOST_SIDE_BY_SIDE, _MOST_SIGNS = 3, 3

_TOO_LONG = "It is too long to recall as one answer."


class _Rank(IntEnum):
    """How tightly a sign binds its sides."""

    UPDATE, DEFINITION, EQUIVALENCE, EQUALITY, INEQUALITY = range(5)


class AskedEquation(NamedTuple):
    """A formula cut at the sign where its answer begins. Each part is the user's own TeX."""

    left: str
    relation: str
    right: str
    right_tokens: Sequence[Token]


class NotOneEquation(CannotMakeCard):
    """The formula cannot be asked by its left side, though it may be worth stating whole."""


class TooLong(NotOneEquation):
    """The formula is one equation, of which only a part can be asked."""

    def __init__(self, equation: AskedEquation) -> None:
        super().__init__(_TOO_LONG)
        self.equation = equation


def equation_of(written: str, expanded: str) -> AskedEquation:
    """The formula as one equation that is worth recalling. `expanded` is the same with its macros expanded."""
    if is_particular(written):
        raise CannotMakeCard("It is a calculation with particular numbers.")
    if "cancel" in expanded:
        raise CannotMakeCard("It is a line of a derivation.")
    if len(tex.fingerprint(written)) > 3 * _LONGEST_ANSWER:
        raise CannotMakeCard(_TOO_LONG)
    formula = _split(written)
    plain = _cut(formula if expanded == written else _split(expanded))  # a macro may hide a statement, or a matrix
    equation = plain if expanded == written else _cut(formula)
    left, right = tex.fingerprint(equation.left), tex.fingerprint(equation.right)
    is_a_number = not (has_symbols(formula.tex, equation.right_tokens) or _is_in_words(equation.right_tokens))
    if is_a_number and (len(left) <= 12 or not has_symbols(written)):
        raise CannotMakeCard("Its right side is only numbers.")
    if is_lone_symbol(equation.left) and _only_names_entries(plain):
        raise CannotMakeCard("It only names the entries of a vector or a matrix.")
    repeats = len(left) > 4 and left in right and len(right) < 3 * len(left) and "(" + left not in right
    if repeats and equation.relation not in (*_UPDATES, ":="):
        raise CannotMakeCard("Its right side repeats its left side.")
    if right == "0" or (len(left) > len(right) and is_lone_symbol(equation.right)):
        raise NotOneEquation("Its right side holds nothing to recall.")
    if len(left) > _LONGEST_QUESTION or len(right) > _LONGEST_ANSWER:
        raise TooLong(equation)
    return equation


def equations_side_by_side(written: str) -> list[AskedEquation]:
    """The two or three equations that share a display, as rows or between gaps; else none."""
    formula = _split(written)
    conjunctions = _conjunctions(formula.tokens)
    parts = (part for row in formula.rows for part in split(row, {",", ";", r"\quad", *conjunctions})[0] if part)
    texts = [text for part in parts if tex.fingerprint(text := formula.tex[slice(*formula.span_of(part))])]
    if not 1 < len(texts) <= _MOST_SIDE_BY_SIDE:
        return []
    try:
        equations = [equation_of(text, text) for text in texts]
    except CannotMakeCard:
        return []
    return equations if len({each.left for each in equations}) == len(equations) else []


def asked_by_left_sides(equations: Iterable[AskedEquation]) -> str:
    """The TeX that asks for the right sides."""
    return r", \qquad ".join(f"{each.left} {each.relation} \\;?" for each in equations)


def up_to_its_remark(right: str) -> str:
    """A right side, less a condition or a remark that follows it after a comma or a gap."""
    marks = split(tokenize(right), (",", r"\quad"))[1] if "," in right or "quad" in right else []
    return right[: marks[0].start] if marks else right


def is_readable(equation: AskedEquation) -> bool:
    """Whether the last side of the equation can be parsed."""
    last = split(equation.right_tokens, (EQUALS,))[0][-1]
    try:
        parse(split(last, (",", ";", ".", r"\quad"))[0][0], Notation(frozenset("f")))
    except (NotUnderstood, TooLarge):
        return False
    return True


def with_a_part_hidden(equation: AskedEquation) -> tuple[str, str]:
    """The formula with a box in place of its largest term that can be recalled, and that term."""
    right = equation.right
    signs = split(tokenize(right), ("+", "-", EQUALS))[1]
    places = zip([0, *(sign.end for sign in signs)], [*(sign.start for sign in signs), len(right)], strict=True)
    terms = {(start, end): right[start:end] for start, end in places if signs}
    sizes = {place: len(tex.fingerprint(term)) for place, term in terms.items() if [*terms.values()].count(term) == 1}
    fitting = [place for place, size in sizes.items() if 4 < size <= _LONGEST_PART]
    if not fitting:
        raise CannotMakeCard(_TOO_LONG)
    start, end = max(fitting, key=sizes.__getitem__)
    shown = rf"{equation.left} {equation.relation} {right[:start]} \boxed{{\;?\;}} {right[end:]}"
    return shown, right[start:end].strip()


def _split(formula: str) -> SplitFormula:
    return split_formula(_WIDE_GAP.sub(r" \\quad ", formula))


def _cut(formula: SplitFormula) -> AskedEquation:
    row = _only_row(formula)
    sign = _asking_sign(formula, row)
    if sign is None:
        return _objective(formula, row)
    at = row.index(sign)
    left, right = _as_asked(formula, row[:at]), _as_asked(formula, row[at + 1 :])
    is_a_piece = left.startswith(("+", r"\cdot")) or right.startswith(r"\cdot ")
    if is_a_piece or not (tex.fingerprint(left) and tex.fingerprint(right)):
        raise CannotMakeCard("It continues another formula.")
    if _has_several_statements(formula, row, sign) or not _is_balanced(left):
        raise NotOneEquation("It holds several statements, and nothing names them.")
    return AskedEquation(_TRAILING_SPACE.sub("", left), formula.tex[sign.start : sign.end], right, row[at + 1 :])


def _only_row(formula: SplitFormula) -> list[Token]:
    """Cases or other rows that follow an equation, as its legend or as its right side, are a part of its row."""
    if len(formula.rows) <= 1:
        return formula.rows[0] if formula.rows else []
    row = list(formula.tokens)
    if split(row, (ROW_BREAK,))[1] or not _asking_sign(formula, row):
        raise NotOneEquation("It has several rows, and nothing names them.")
    return row


def _as_asked(formula: SplitFormula, tokens: Sequence[Token]) -> str:
    return tex.without_layout(formula.as_written(tokens))


def _asking_sign(formula: SplitFormula, row: list[Token]) -> Token | None:
    """The first of the signs that bind most loosely."""
    return min(split(row, _SIGNS)[1], key=lambda sign: _rank(formula, sign), default=None)


def _rank(formula: SplitFormula, sign: Token) -> _Rank:
    if sign.text in _UPDATES:
        return _Rank.UPDATE
    if formula.tex[sign.start : sign.end] in _DEFINING:
        return _Rank.DEFINITION
    return _Rank.EQUIVALENCE if sign.text == IFF else _Rank.EQUALITY if sign.text in _EQUALITIES else _Rank.INEQUALITY


def _has_several_statements(formula: SplitFormula, row: list[Token], sign: Token) -> bool:
    rank = _rank(formula, sign)
    alike = [each for each in split(row, _SIGNS)[1] if _rank(formula, each) == rank]
    if sign.text == IFF:
        # With an equation on each side, it is usually a rearrangement, which has many right answers.
        equals = [token for token in row if token.text == EQUALS]
        return len(alike) > 1 or (len(equals) == 2 and equals[0].start < sign.start < equals[1].start)
    if rank is _Rank.DEFINITION:
        return len(alike) > 1
    before = row[: row.index(alike[-1])]
    is_parted = split(before, (":", "<"))[1] or _conjunctions(before)
    implies = any(formula.tex[mark.start : mark.end] not in _LEADS_TO for mark in split(row, _FOLLOWS)[1])
    is_a_chain = len(alike) <= _MOST_SIGNS and alike[-1] in formula.statements[0].signs
    return bool(is_parted) or implies or not is_a_chain


def _is_balanced(side: str) -> bool:
    """Whether it can be typeset without the rest of its formula."""
    written = TOKEN.findall(side)
    return written.count(r"\left") == written.count(r"\right") and written.count("{") == written.count("}")


def _objective(formula: SplitFormula, row: list[Token]) -> AskedEquation:
    """A formula with no sign, such as `\\min_w f(w)`, is asked by what is sought."""
    at = 1 if row and row[0].text == r"\arg" else 0
    if len(row) < at + 3 or row[at].text not in _OPTIMA or row[at + 1].text != "_":
        raise NotOneEquation("It is not an equation, and nothing names it.")
    end = closers_of(row).get(at + 2, at + 2) + 1
    left = _as_asked(formula, row[:end])
    return AskedEquation(_TRAILING_SPACE.sub("", left), "", _as_asked(formula, row[end:]) or "0", row[end:])


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens if token.text[-1] == "}" and word_of(token.text)]


def _conjunctions(tokens: Sequence[Token]) -> set[str]:
    return {text for text in _words(tokens) if any_language().is_only(FormulaWords.CONJUNCTION, word_of(text))}


def _is_in_words(side: Sequence[Token]) -> bool:
    """Such as distance over time."""
    words = (word_of(text).strip() for text in _words(side))
    return sum(len(word) > 1 and word[0].isalpha() for word in words) > 1


def _only_names_entries(equation: AskedEquation) -> bool:
    side = equation.right
    tokens = list(tokenize(side)) if any(nesting(token.text) for token in equation.right_tokens[:1]) else []
    while tokens and tokens[-1].text in (".", ","):
        tokens.pop()
    while len(tokens) > 1 and closers_of(tokens).get(0) == len(tokens) - 1:
        opener, tokens = tokens[0].text, tokens[1:-1]
        if opener == r"\begin{array}":  # which names its columns first
            tokens = tokens[closers_of(tokens).get(0, 0) + 1 :]
        cells = [side[cell[0].start : cell[-1].end] for cell in split(tokens, ("&", ",", ROW_BREAK))[0] if cell]
        if cells[1:] and opener.endswith(("(", "[", "matrix}", "{array}")):
            return all(is_lone_symbol(cell) and not cell.startswith("-") for cell in cells)
    return False
