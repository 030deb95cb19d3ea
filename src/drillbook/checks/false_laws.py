"""Laws that look right and are not, such as (a + b)² = a² + b². No edit of one token mends them."""

import re
from collections.abc import Mapping

from drillbook.checks.verdicts import is_identity
from drillbook.maths.evaluation.evaluate import Evaluator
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
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.reading import NoteMaths

# A left side, what it is mistaken for, and what it is, where that can be written in another way.
_LAWS = (
    ("(a + b)^2", "a^2 + b^2", "a^2 + 2ab + b^2"),
    ("(a - b)^2", "a^2 - b^2", "a^2 - 2ab + b^2"),
    ("(a - b)^2", "a^2 + b^2", "a^2 - 2ab + b^2"),
    ("(a + b)^3", "a^3 + b^3", "a^3 + 3a^2b + 3ab^2 + b^3"),
    ("(a - b)^3", "a^3 - b^3", "a^3 - 3a^2b + 3ab^2 - b^3"),
    (r"\sqrt{a + b}", r"\sqrt{a} + \sqrt{b}", ""),
    (r"\sqrt{a - b}", r"\sqrt{a} - \sqrt{b}", ""),
    (r"\frac{c}{a + b}", r"\frac{c}{a} + \frac{c}{b}", ""),
    (r"\frac{a}{b} + \frac{c}{d}", r"\frac{a + c}{b + d}", r"\frac{ad + cb}{bd}"),
    ("c^{a + b}", "c^a + c^b", "c^a c^b"),
    ("c^a c^b", "c^{ab}", "c^{a + b}"),
    ("(c^a)^b", "c^{a + b}", "c^{ab}"),
    (r"\exp(a + b)", r"\exp(a) + \exp(b)", r"\exp(a) \exp(b)"),
    (r"\sin(a + b)", r"\sin(a) + \sin(b)", r"\sin(a) \cos(b) + \cos(a) \sin(b)"),
    (r"\cos(a + b)", r"\cos(a) + \cos(b)", r"\cos(a) \cos(b) - \sin(a) \sin(b)"),
    *(
        (left.replace("LOG", log), wrong.replace("LOG", log), right.replace("LOG", log))
        for log in (r"\ln", r"\log")
        for left, wrong, right in (
            ("LOG(a + b)", "LOG(a) + LOG(b)", ""),
            ("LOG(a + b)", "LOG(a) LOG(b)", ""),
            ("LOG(a - b)", "LOG(a) - LOG(b)", ""),
            ("LOG(ab)", "LOG(a) LOG(b)", "LOG(a) + LOG(b)"),
            (r"LOG(\frac{a}{b})", r"\frac{LOG(a)}{LOG(b)}", "LOG(a) - LOG(b)"),
            ("LOG(a/b)", r"\frac{LOG(a)}{LOG(b)}", "LOG(a) - LOG(b)"),
        )
    ),
)
# Such a law is mostly written down to warn of it, or to say when it does hold.
_IS_QUALIFIED = re.compile(
    r"n['’]t\b|\b(?:not|never|only|unless|when\w*|tempt\w+|dream|trap|beware|careful|think\w*|believ\w+|claim\w*|"
    r"counter\w+|characteristic|fields?|orthogonal|perpendicular|nicht|nie|pas|non|no|não|ikke|не)\b|不",
    re.IGNORECASE,
)


def right_side_by_the_true_law(left: Node, right: Node, maths: NoteMaths) -> Node | None:
    """None unless `right` follows from `left` by a false law. It is `left` itself where no true law rewrites that."""
    for pattern, mistaken, true in _LAWS:
        parts: dict[Node, Node] = {}
        if _matches(parse_text(pattern), left, parts) and is_identity(
            _filled(parse_text(mistaken), parts), right, maths
        ):
            return _with_numbers_worked(_filled(parse_text(true), parts)) if true else left
    return None


def is_qualified(side: Side) -> bool:
    formula = side.formula
    return bool(_IS_QUALIFIED.search(f"{formula.before} {formula.after}")) or r"\ne" in formula.tex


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
