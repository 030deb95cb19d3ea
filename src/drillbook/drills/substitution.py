"""An expression with numbers in place of its letters, as a person would write it."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from drillbook.drills import values
from drillbook.drills.values import Known, as_fraction, computed, is_rational, significant_digits
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.values import Value
from drillbook.maths.printing import latex
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.tree import Function, Group, Matrix, Negative, Node, Number, Power, Product, Quotient, Sum

_SUFFIXES = (Function.FACTORIAL, Function.PERCENT, Function.DEGREES)
_LONGEST_DECIMAL = 9  # digits
_WORKING_DIGITS = 4


def literal(value: Value, in_decimals: bool = True) -> Node:
    """A rational number, or an array of them, as an expression."""
    if is_matrix(value):
        return Matrix(tuple(tree.Row(tuple(literal(cell, in_decimals) for cell in row)) for row in value))
    # Each place gets a node of its own, since a part is known by its identity.
    return _copied(_written(*as_fraction(value).as_integer_ratio(), in_decimals))


@lru_cache(maxsize=2048)  # givens come from short lists
def _written(top: int, bottom: int, in_decimals: bool) -> Node:
    size = Fraction(abs(top), bottom)
    if in_decimals and (parts := values.scientific(size)):
        power = Power(Number("10"), literal(Fraction(parts[1])))
        node: Node = Group(Product((Number(latex.decimal(parts[0])), power), (tree.Sign.CROSS,)))
    elif bottom == 1 or (in_decimals and significant_digits(size) <= _LONGEST_DECIMAL):
        node = Number(latex.decimal(size))
    else:
        node = Quotient(Number(str(abs(top))), Number(str(bottom)))
    return Negative(node) if top < 0 else node


def _copied(node: Node) -> Node:
    return Number(node.text) if isinstance(node, Number) else node.with_parts(_copied)


def put_in(node: Node, known: Known, parent: Node | None = None) -> Node:
    """The expression with values for its letters. Nothing is simplified, so that each number can be found again."""
    if isinstance(node, tree.Symbol) and (value := known.get(node)) is not None:
        return _placed(value, node, parent)
    if isinstance(node, Number):
        return node
    return _with_signs(node.with_parts(lambda part: put_in(part, known, node)))


def _placed(value: Value, node: Node, parent: Node | None) -> Node:
    """In brackets, if it needs them where that node stands."""
    new = literal(value)
    if not isinstance(new, (Negative, Quotient)):
        return new
    is_a_base = (isinstance(parent, Power | tree.Transpose) and parent.parts()[0] is node) or (
        parent is not None and tree.is_call(parent, *_SUFFIXES)
    )
    is_first_term = isinstance(parent, Sum) and parent.terms[0] is node
    follows_a_sign = isinstance(parent, Product | Sum | Negative) and not is_first_term
    is_loose = isinstance(new, Negative) and follows_a_sign
    return Group(new) if is_loose or is_a_base else new


def _with_signs(node: Node) -> Node:
    if not isinstance(node, Product):
        return node
    return Product(node.factors, tuple(map(_sign_between, node.factors, node.signs, node.factors[1:])))


def _sign_between(before: Node, sign: tree.Sign, after: Node) -> tree.Sign:
    """Side by side, two numbers would be one, and 3½ would be a sum."""
    if sign is not tree.Sign.NONE or (isinstance(after, Group | tree.Call) and not tree.is_call(after, *_SUFFIXES)):
        return sign
    return sign if before.holds(Matrix) or after.holds(Matrix) else tree.Sign.DOT


def partly_worked(node: Node, answer: Value) -> tuple[str, Node] | None:
    """An expression in numbers with only its last step left to do, after "=" or "≈". None if that is all of it."""
    whole, working = tree.ungrouped(node), _Working()
    if is_matrix(answer) or not isinstance(whole, Sum | Product | Quotient | Negative | tree.Call | Power):
        return None
    try:
        simpler = working.last_step(whole)
        if len(simpler.walk()) >= len(whole.walk()):
            return None
        [value], _ = computed([simpler], {})
    except (*FAILURES, TypeError):
        return None
    is_faithful = abs(as_fraction(value) - as_fraction(answer)) * 2000 <= abs(as_fraction(answer))
    return (r"\approx" if working.is_rounded else "=", simpler) if is_faithful else None


class _Working:
    is_rounded = False

    def worked(self, part: Node, parent: Node) -> Node:
        if isinstance(part, Negative) and isinstance(parent, Sum):
            return Negative(self.worked(part.inner, part))
        [value], _ = computed([part], {})
        if not is_matrix(value) and not (
            values.is_fraction(value) and significant_digits(value) <= _WORKING_DIGITS + 1
        ):
            exact, self.is_rounded = as_fraction(value), True
            value = round(exact, values.places_for(exact, _WORKING_DIGITS))
        return _placed(value, part, parent)

    def last_step(self, whole: Node) -> Node:
        """Where that is a mean or a root, the sum in it is worked out term by term."""
        parts = [part for part in whole.parts() if len(part.walk()) > 3]
        inner = tree.ungrouped(parts[0]) if len(parts) == 1 else whole
        is_long = inner is not whole and any(len(part.walk()) > 3 for part in inner.parts())

        def simpler(part: Node) -> Node:
            if not (is_long and part is parts[0] and isinstance(inner, Sum | Product | Quotient)):
                return self.worked(part, whole)
            return Group(self.last_step(inner)) if isinstance(part, Group) else self.last_step(inner)

        return _with_signs(whole.with_parts(simpler))


def folded(node: Node, value_of: Callable[[Node], Value | None], in_decimals: bool) -> Node:
    """The expression with its constant parts worked out, as in 6(3x + 1). `value_of` is None for any other part."""
    if (value := value_of(node)) is not None and is_rational(value):
        return literal(value, in_decimals)
    if isinstance(node, Product) and tree.Sign.SLASH not in node.signs:
        coefficient, rest = Fraction(1), []
        for factor, value in zip(node.factors, map(value_of, node.factors), strict=True):
            if value is not None and values.is_fraction(value):
                coefficient *= value
            else:
                rest.append(folded(factor, value_of, in_decimals))
        return _multiple(coefficient, rest, in_decimals)
    for part in node.parts():
        node = node.with_part(part, folded(part, value_of, in_decimals))
    return _tidied(node)


def _multiple(coefficient: Fraction, factors: list[Node], in_decimals: bool) -> Node:
    if not coefficient:
        return Number("0")
    shown = [literal(abs(coefficient), in_decimals)] if abs(coefficient) != 1 else []
    product = tree.product_of(shown + factors)
    return _tidied(Negative(product)) if coefficient < 0 else product


def _tidied(node: Node) -> Node:
    match node:
        case Negative(Negative(inner)) | Negative(Number("0") as inner):
            return inner
        case Sum(terms):
            kept = [term for term in terms if term != Number("0")] or [Number("0")]
            return Sum(tuple(kept)) if kept[1:] else kept[0]
        case Power(base, Number("1")):
            return base
        case Power(Quotient() as base, exponent):
            return Power(Group(base), exponent)
        case Group(inner) if isinstance(tree.ungrouped(inner), Number):
            return inner
    return node
