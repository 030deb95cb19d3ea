"""Laws that look right and are not, such as (a + b)² = a² + b². No edit of one token mends them."""

from collections.abc import Mapping
from typing import NamedTuple

from drillbook.checks.algebra import FalseStep
from drillbook.checks.misreadings import may_be_misread
from drillbook.checks.step import OpenStep
from drillbook.checks.verdicts import is_identity
from drillbook.checks.words import CheckWords, stands_in
from drillbook.maths.evaluation.evaluate import Evaluator
from drillbook.maths.evaluation.identity import Equation
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.tree import (
    Call,
    Group,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    has_a_slash,
    product_of,
    ungrouped,
)
from drillbook.notes.analysis.formulas import Formula


class FalseLaw(NamedTuple):
    """A left side, what it is mistaken for, and what it is, where that can be written in another way."""

    left: str
    mistaken: str
    true: str = ""

    @property
    def name(self) -> str:
        return f"{self.left} = {self.mistaken}"


FALSE_LAWS = [
    FalseLaw("(a + b)^2", "a^2 + b^2", "a^2 + 2ab + b^2"),
    FalseLaw("(a - b)^2", "a^2 - b^2", "a^2 - 2ab + b^2"),
    FalseLaw("(a - b)^2", "a^2 + b^2", "a^2 - 2ab + b^2"),
    FalseLaw("(a + b)^3", "a^3 + b^3", "a^3 + 3a^2b + 3ab^2 + b^3"),
    FalseLaw("(a - b)^3", "a^3 - b^3", "a^3 - 3a^2b + 3ab^2 - b^3"),
    FalseLaw(r"\sqrt{a + b}", r"\sqrt{a} + \sqrt{b}"),
    FalseLaw(r"\sqrt{a - b}", r"\sqrt{a} - \sqrt{b}"),
    FalseLaw(r"\frac{c}{a + b}", r"\frac{c}{a} + \frac{c}{b}"),
    FalseLaw(r"\frac{a}{b} + \frac{c}{d}", r"\frac{a + c}{b + d}", r"\frac{ad + cb}{bd}"),
    FalseLaw("c^{a + b}", "c^a + c^b", "c^a c^b"),
    FalseLaw("c^a c^b", "c^{ab}", "c^{a + b}"),
    FalseLaw("(c^a)^b", "c^{a + b}", "c^{ab}"),
    FalseLaw(r"\exp(a + b)", r"\exp(a) + \exp(b)", r"\exp(a) \exp(b)"),
    FalseLaw(r"\sin(a + b)", r"\sin(a) + \sin(b)", r"\sin(a) \cos(b) + \cos(a) \sin(b)"),
    FalseLaw(r"\cos(a + b)", r"\cos(a) + \cos(b)", r"\cos(a) \cos(b) - \sin(a) \sin(b)"),
    *(
        law
        for log in (r"\ln", r"\log")
        for law in (
            FalseLaw(f"{log}(a + b)", f"{log}(a) + {log}(b)"),
            FalseLaw(f"{log}(a + b)", f"{log}(a) {log}(b)"),
            FalseLaw(f"{log}(a - b)", f"{log}(a) - {log}(b)"),
            FalseLaw(f"{log}(ab)", f"{log}(a) {log}(b)", f"{log}(a) + {log}(b)"),
            FalseLaw(rf"{log}(\frac{{a}}{{b}})", rf"\frac{{{log}(a)}}{{{log}(b)}}", f"{log}(a) - {log}(b)"),
            FalseLaw(f"{log}(a/b)", rf"\frac{{{log}(a)}}{{{log}(b)}}", f"{log}(a) - {log}(b)"),
        )
    ),
]


def applied_in(step: OpenStep, formula: Formula) -> tuple[FalseStep, Node | None] | None:
    """If the step asserts a false law of ordinary numbers: the step, and its right side by the true law, if any."""
    if step.unshared_letters or step.may_be_an_equation:
        return None
    if any(isinstance(name, Symbol) and not name.base.islower() for name in step.left_letters):
        return None  # capitals may be matrices that anticommute
    for law in FALSE_LAWS:
        parts: dict[Node, Node] = {}
        if not _matches(parse_text(law.left), step.left, parts):
            continue
        if is_identity(_filled(parse_text(law.mistaken), parts), step.right, step.maths):
            found = None if _is_qualified(formula) else _as_a_slip(step)
            return found and (found, _with_numbers_worked(_filled(parse_text(law.true), parts)) if law.true else None)
    return None


def _is_qualified(formula: Formula) -> bool:
    """Such a law is mostly written down to warn of it, or to say when it does hold."""
    return r"\ne" in formula.tex or stands_in(CheckWords.QUALIFIES_A_LAW, f"{formula.before} {formula.after}")


def _as_a_slip(step: OpenStep) -> FalseStep | None:
    equation, assumed = Equation(step.left, step.right), step.readings[0]
    if step.maths.hints.is_abstract or assumed.roles or may_be_misread(step) or not equation.surely_fails(assumed):
        return None
    return FalseStep(equation, assumed, [])


def _matches(pattern: Node, node: Node, parts: dict[Node, Node]) -> bool:
    """Each letter of the pattern stands for a part, which is put into `parts`."""
    pattern, node = ungrouped(pattern), ungrouped(node)
    if isinstance(pattern, Symbol):
        return not isinstance(node, Negative) and parts.setdefault(pattern, node) == node
    if type(pattern) is not type(node) or len(pattern.parts()) != len(node.parts()):
        return False
    if isinstance(pattern, Number):
        return pattern == node
    if isinstance(pattern, Call) and isinstance(node, Call) and pattern.function is not node.function:
        return False
    if isinstance(pattern, Product) and isinstance(node, Product) and has_a_slash(pattern) != has_a_slash(node):
        return False
    return all(_matches(one, other, parts) for one, other in zip(pattern.parts(), node.parts(), strict=True))


def _with_numbers_worked(node: Node) -> Node:
    """2 · x · 3 + 3² becomes 6x + 9."""
    node = node.with_parts(_with_numbers_worked)
    if isinstance(node, Power) and _is_small(node.base) and node.exponent in (Number("2"), Number("3")):
        return Number(str(Evaluator().value(node)))
    if not isinstance(node, Product) or has_a_slash(node):
        return node
    factors = [part for each in node.factors for part in (each.parts() if _is_a_monomial(each) else (each,))]
    if not (numbers := list(filter(_is_small, factors))):
        return node
    coefficient = Number(str(Evaluator().value(product_of(numbers))))
    return product_of([coefficient, *(factor for factor in factors if not _is_small(factor))])


def _is_small(node: Node) -> bool:
    return isinstance(node, Number) and node.text.isdigit() and len(node.text) < 6


def _is_a_monomial(node: Node) -> bool:
    return isinstance(node, Product) and not has_a_slash(node)


def _filled(pattern: Node, parts: Mapping[Node, Node]) -> Node:
    if isinstance(pattern, Power) and isinstance(parts.get(pattern.base), Quotient):
        return Power(Group(parts[pattern.base]), _filled(pattern.exponent, parts))
    if isinstance(pattern, Negative) and isinstance(parts.get(pattern.inner), Sum):
        return Negative(Group(parts[pattern.inner]))
    return parts.get(pattern) or pattern.with_parts(lambda part: _filled(part, parts))
