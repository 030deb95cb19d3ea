"""Symbols that custom ties to each other, though the note may not say so. Other forms may then be equal as well."""

import re
from collections.abc import Callable

from drillbook.drills.typed_formulas.names import is_compound, names_in, symbols_in
from drillbook.maths.syntax.tree import Binder, Function, Node, Power, Transpose

# Each set of letters follows a well-known law, as q = 1 - p or ω = 2πf.
_FAMILIAR = ("p q", "ω f", "ω T", "f T", "h ħ", "h ℏ", "γ v c", "β T", "c μ_{0} ε_{0}", "r x y", "r d", "c λ f")


def mean_or_weights_in_a_sum(node: Node) -> bool:
    """Σ(xᵢ - x̄)² is Σxᵢ² - n x̄², and chances add up to 1."""
    return node.holds(Binder) and any(re.match("[μpPqπ]|.\u0304|[ȳāēūḡ]", name) for name in names_in(node))


def sum_with_no_limits(node: Node) -> bool:
    """Any of its other symbols may be the number of its terms."""
    return any(isinstance(part, Binder) and not part.limits for part in node.walk())


def laws_of_chance(node: Node) -> bool:
    """P(¬A) is 1 - P(A). With few chances and no such event, no law relates them."""
    compounds = [key for key in symbols_in(node) if is_compound(key)]
    return (
        len(compounds) > 3
        or node.calls(Function.NOT, Function.OR)
        or (node.calls(Function.AND) and compounds[2:] != [])
    )


def conjugate(node: Node) -> bool:
    """z z* is |z|²."""
    names = names_in(node)
    return any(f"{name}^{{*}}" in names or f"{name}\u0304" in names for name in names)


def arbitrary_constant(node: Node) -> bool:
    """In the solution of a differential equation, the constants may be named the other way round."""
    names = names_in(node)
    return {"c_{1}", "c_{2}"} <= {name.lower() for name in names}


def dimension_as_a_power(node: Node) -> bool:
    """det(2A) is 2ⁿ det A."""
    has_a_power = any(isinstance(part, Power) and names_in(part.exponent) & set("dDkmnNp") for part in node.walk())
    return has_a_power and (node.calls(Function.DET) or (node.calls(Function.ABS) and node.holds(Transpose)))


def familiar_letters(node: Node) -> bool:
    """npq is np(1 - p)."""
    names = names_in(node)
    return any(names.issuperset(letters.split()) for letters in _FAMILIAR)


CONVENTIONAL_TIES: list[Callable[[Node], bool]] = [
    mean_or_weights_in_a_sum,
    sum_with_no_limits,
    laws_of_chance,
    conjugate,
    arbitrary_constant,
    dimension_as_a_power,
    familiar_letters,
]
