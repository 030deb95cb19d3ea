"""Cuts a formula into the side that asks and the side that answers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from drillbook.cards.derived.signals import Signal
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.tree import NotUnderstood, TooLarge
from drillbook.model.card import CannotMakeCard

_EQUIVALENCES = (r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")
_DEFINING = (r"\coloneqq", r"\triangleq", r"\doteq")
_EQUALS = ("=", r"\equiv", r"\approx", r"\propto")
_INEQUALITIES = (r"\le", r"\leq", r"\ge", r"\geq", r"\leqslant", r"\geqslant")
_IMPLICATIONS = (r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\therefore", r"\Updownarrow", r"\Downarrow")
_GAPS = (",", ";", r"\quad", r"\qquad", r"\land", r"\wedge", r"\\", r"\hspace")
_SYMBOL = re.compile(r"\\(?:[dt]?frac|sqrt|cdot|times|left|right|text\w*\{[^}]*\}|(?:begin|end)\{\w+\})|(\\?[A-Za-z]+)")
_SCRIPT = re.compile(r"[\^_](?:\{[^{}]*\}|\\?\w)")
_LONE_SYMBOL = re.compile(r"-?(?:\\(?:vec|hat|bar|mathbf|mathcal|mathrm))?(?:\\[A-Za-z]+|[A-Za-z])(?:\(\w(?:,\w)*\))?")
_CONJUNCTION = re.compile(r"\\text\w*\{ *(?:and|or|where|with|og|eller|hvor|und|et) *\}")
_COLUMN_GAP = re.compile(r"(?<!\\iff)&&(?! *\\iff)|(?<=[^\s=])(?:\s*+\\[;, ]){3,}+(?!\s*(?:=|\\iff|\\triangleq))")
_FRAME = re.compile(r"\\(?:begin|end)\{\w+\}(?:\{[lcr|]+\})?|\\(?:left|right)\W")
_UPDATES = (r"\leftarrow", r"\gets", ":=")
_OBJECTIVE = re.compile(
    r"\s*(?:\\arg\s*(?:\\[,!] *)?)?\\(?:arg)?m(?:in|ax)(?:\\limits)?_(?:\{(?:[^{}]|\{[^{}]*\})*+\}|\\?\w+)"
)
_QUANTITY = re.compile(r"\\text\w*\{ *[^\W\d][^{}]+\}")
_LONGEST_QUESTION, _LONGEST_ANSWER, _LONGEST_PART = 120, 320, 90  # characters
_SMALL, _LARGE = 4, 28  # nodes
_MOST_SIDE_BY_SIDE = 3


class Equation(NamedTuple):
    left: str
    relation: str
    right: str


class NotOneEquation(CannotMakeCard):
    """It cannot be asked by its left side, though it may be worth stating whole."""


class TooLong(NotOneEquation):
    def __init__(self, equation: Equation) -> None:
        super().__init__("it is too long to recall as one answer")
        self.equation = equation


def has_symbols(formula: str) -> bool:
    return any(_SYMBOL.findall(formula))


def is_particular(formula: str) -> bool:
    return len(re.findall(r"\d\d|\d[.,]\d|[3-9]", _SCRIPT.sub("", tex.without_layout(formula)))) > 3


def size_signals(formula: str) -> set[Signal]:
    """By the tree of its last side."""
    sides = tex.split_at(tex.unbox(tex.without_layout(formula)), ("=",))[::2]
    signals = {Signal.IS_A_CHAIN} if sides[1:] else set()
    try:
        size = len(parse_text(tex.split_at(sides[-1], _GAPS)[0].rstrip(". \n")).walk())
    except (NotUnderstood, TooLarge):
        return signals | {Signal.UNREADABLE_MATHS}
    return signals | ({Signal.SMALL_FORMULA} if size < _SMALL else {Signal.LARGE_FORMULA} if size > _LARGE else set())


def with_a_part_hidden(equation: Equation) -> tuple[str, str]:
    """The formula with a box in place of its largest term that can be recalled, and that term."""
    pieces = tex.split_at(equation.right, ("+", "-", "="))
    sizes = {at: len(tex.fingerprint(pieces[at])) for at in range(0, len(pieces), 2) if pieces[1:]}
    fitting = [at for at, size in sizes.items() if 4 < size <= _LONGEST_PART and pieces.count(pieces[at]) == 1]
    if not fitting:
        raise CannotMakeCard("it is too long to recall as one answer")
    at = max(fitting, key=sizes.__getitem__)
    right = "".join([*pieces[:at], r" \boxed{\;?\;} ", *pieces[at + 1 :]])
    return f"{equation.left} {equation.relation} {right}", pieces[at].strip()


def equations_side_by_side(formula: str) -> list[Equation]:
    """Two or three that share a display, as rows or between gaps; else none."""
    rows = tex.rows_of(tex.unwrap(tex.without_layout(tex.without_comments(formula)))[1])
    parts = (part for row in rows for part in tex.split_at(_CONJUNCTION.sub(",", row), _GAPS)[::2])
    try:
        equations = [equation_of(part, part) for part in parts if tex.fingerprint(part)]
    except CannotMakeCard:
        return []
    return equations if 1 < len({each.left for each in equations}) == len(equations) <= _MOST_SIDE_BY_SIDE else []


def equation_of(written: str, expanded: str) -> Equation:
    if is_particular(written):
        raise CannotMakeCard("it is a calculation with particular numbers")
    if "cancel" in expanded:
        raise CannotMakeCard("it is a line of a derivation")
    if len(tex.fingerprint(written)) > 3 * _LONGEST_ANSWER:
        raise CannotMakeCard("it is too long to recall as one answer")
    plain = _split(expanded)  # a macro may hide a second statement, or a matrix
    equation = _split(written)
    left, right = tex.fingerprint(equation.left), tex.fingerprint(equation.right)
    is_in_words = len(_QUANTITY.findall(equation.right)) > 1
    if not is_in_words and (not has_symbols(written) or (not has_symbols(equation.right) and len(left) <= 12)):
        raise CannotMakeCard("its right side is only numbers")
    if is_lone_symbol(equation.left) and _only_names_entries(plain.right):
        raise CannotMakeCard("it only names the entries of a vector or a matrix")
    if (
        equation.relation not in _UPDATES
        and len(left) > 4
        and left in right
        and len(right) < 3 * len(left)
        and "(" + left not in right
    ):
        raise CannotMakeCard("its right side repeats its left")
    if right == "0" or (
        len(left) > len(right) and _LONE_SYMBOL.fullmatch(tex.fingerprint(_SCRIPT.sub("", equation.right)))
    ):
        raise NotOneEquation("its right side holds nothing to recall")
    if len(left) > _LONGEST_QUESTION or len(right) > _LONGEST_ANSWER:
        raise TooLong(equation)
    return equation


def is_lone_symbol(side: str) -> bool:
    """Such as `P`, `E_{kin}` or `f(x)`, which only words can tie to a quantity."""
    return _LONE_SYMBOL.fullmatch(tex.fingerprint(_SCRIPT.sub("", side))) is not None


def _only_names_entries(side: str) -> bool:
    if side[0] + side[-1] in ("()", "[]") and "," in side:
        side = side[1:-1]
    elif not re.search(r"matrix\}|\{array\}", side):
        return False
    cells = re.split(r"&|,(?![^()]*\))|\\\\", _FRAME.sub("&", side))
    names = [tex.fingerprint(cell) for cell in cells if tex.fingerprint(cell)]
    return all(map(is_lone_symbol, filter(tex.fingerprint, cells))) and not any(name[0] == "-" for name in names)


def _split(formula: str) -> Equation:
    body = tex.unwrap(tex.unbox(tex.without_layout(tex.without_comments(formula))))[1]
    if len(tex.rows_of(body)) > 1:
        raise NotOneEquation("it has several rows")
    body = "".join(tex.split_at(_COLUMN_GAP.sub(r" \\quad ", body), ("&", r"\\"), brackets=False)[::2])
    if (objective := _OBJECTIVE.match(body)) and not tex.split_at(body, (*_EQUALS, *_INEQUALITIES))[1:]:
        return Equation(objective[0].strip(), "", body[objective.end() :].strip() or "0")
    for relations in (_UPDATES[:2], _DEFINING, _EQUIVALENCES, _EQUALS, _INEQUALITIES):
        left, *rest = tex.split_at(body, relations)
        if rest:
            break
    else:
        raise NotOneEquation("it is not an equation")
    relation, right = rest[0], "".join(rest[1:]).strip()
    if left.rstrip().endswith(":"):
        left, relation = left.rstrip().rstrip(":"), ":" + relation
    if "begin{align" in left or right.startswith(r"\cdot "):
        raise CannotMakeCard("it continues another formula")
    if not tex.fingerprint(left) or not tex.fingerprint(right) or left.lstrip().startswith(("+", r"\cdot")):
        raise CannotMakeCard("it continues another formula")
    if relations in (_DEFINING, _EQUIVALENCES):
        several = len(rest) > 2
    else:
        side_by_side = any(len(tex.split_at(tex.unbox(part), (*_GAPS, ":", "<"))) > 1 for part in (left, *rest[1:-1:2]))
        side_by_side = side_by_side or any(map(_CONJUNCTION.search, rest[1:-1:2]))
        several = side_by_side or len(rest) > 6 or len(tex.split_at(body, _IMPLICATIONS)) > 1 or right.startswith("_")
    # With an equation on its left, an equivalence is usually a rearrangement, which has many right answers.
    if several or (relation in _EQUIVALENCES and formula.count("=") == 2 and "=" in left and "=" in right):
        raise NotOneEquation("it holds several statements")
    return Equation(re.sub(r"(?:\s|\\[ ,;]|\\$)+$", "", left).strip(), relation, right)


def asked_by_left_sides(equations: Iterable[Equation]) -> str:
    return r", \qquad ".join(f"{each.left} {each.relation} \\;?" for each in equations)
