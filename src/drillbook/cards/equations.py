"""Cuts a formula into the side that asks and the side that answers."""

import re
from typing import NamedTuple

from drillbook.cards.card import Unfair
from drillbook.maths import tex

_EQUIVALENCES = (r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")
_DEFINING = (r"\coloneqq", r"\triangleq", r"\doteq")
_EQUALS = ("=", r"\equiv", r"\approx", r"\propto")
_INEQUALITIES = (r"\le", r"\leq", r"\ge", r"\geq", r"\leqslant", r"\geqslant")
_IMPLICATIONS = (r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\therefore", r"\Updownarrow", r"\Downarrow")
_GAPS = (",", ";", r"\quad", r"\qquad", r"\land", r"\wedge", r"\\")
_SYMBOL = re.compile(r"\\(?:[dt]?frac|sqrt|cdot|times|left|right|text\w*\{[^}]*\}|(?:begin|end)\{\w+\})|(\\?[A-Za-z]+)")
_SCRIPT = re.compile(r"[\^_](?:\{[^{}]*\}|\\?\w)")
_LONE_SYMBOL = re.compile(r"-?(?:\\(?:vec|hat|bar|mathbf|mathcal|mathrm))?(?:\\[A-Za-z]+|[A-Za-z])(?:\(\w\))?")
_LONGEST_QUESTION, _LONGEST_ANSWER = 120, 320


class Equation(NamedTuple):
    left: str
    relation: str
    right: str


class NotOneEquation(Unfair):
    """It cannot be asked by its left side, though it may be worth stating whole."""


def has_symbols(formula: str) -> bool:
    return any(_SYMBOL.findall(formula))


def equation_of(written: str, expanded: str) -> Equation:
    if len(re.findall(r"\d\d|\d[.,]\d|[3-9]", _SCRIPT.sub("", tex.without_layout(written)))) > 3:
        raise Unfair("it is a calculation with particular numbers")
    if "cancel" in expanded:
        raise Unfair("it is a line of a derivation")
    if len(tex.fingerprint(written)) > _LONGEST_QUESTION + _LONGEST_ANSWER:
        raise Unfair("it is too long to recall as one answer")
    _split(expanded)  # a macro may hide a second statement
    equation = _split(written)
    left, right = tex.fingerprint(equation.left), tex.fingerprint(equation.right)
    if not has_symbols(written) or (not has_symbols(equation.right) and len(left) <= 12):
        raise Unfair("its right side is only numbers")
    if right == "0" or (
        len(left) > len(right) and _LONE_SYMBOL.fullmatch(tex.fingerprint(_SCRIPT.sub("", equation.right)))
    ):
        raise NotOneEquation("its right side holds nothing to recall")
    if len(left) > _LONGEST_QUESTION or len(right) > _LONGEST_ANSWER:
        raise NotOneEquation("it is too long to recall as one answer")
    return equation


def _split(formula: str) -> Equation:
    body = tex.unwrap(tex.unbox(tex.without_layout(tex.without_comments(formula))))[1]
    if len(tex.rows_of(body)) > 1:
        raise NotOneEquation("it has several rows")
    body = "".join(tex.split_at(body, ("&", r"\\"), brackets=False)[::2])
    for relations in (_DEFINING, _EQUIVALENCES, _EQUALS, _INEQUALITIES):
        left, *rest = tex.split_at(body, relations)
        if rest:
            break
    else:
        raise NotOneEquation("it is not an equation")
    relation, right = rest[0], "".join(rest[1:]).strip()
    if left.rstrip().endswith(":"):
        left, relation = left.rstrip().rstrip(":"), ":" + relation
    if not tex.fingerprint(left) or not tex.fingerprint(right) or left.lstrip().startswith(("+", r"\cdot")):
        raise Unfair("it continues another formula")
    if relations in (_DEFINING, _EQUIVALENCES):
        several = len(rest) > 2
    else:
        side_by_side = any(len(tex.split_at(part, (*_GAPS, ":", "<"))) > 1 for part in (left, *rest[1:-1:2]))
        several = side_by_side or len(rest) > 6 or len(tex.split_at(body, _IMPLICATIONS)) > 1 or right.startswith("_")
    # With an equation on its left, an equivalence is usually a rearrangement, which has many right answers.
    if several or (relation in _EQUIVALENCES and formula.count("=") == 2 and "=" in left and "=" in right):
        raise NotOneEquation("it holds several statements")
    return Equation(re.sub(r"(?:\s|\\[ ,;]|\\$)+$", "", left).strip(), relation, right)
