"""Whether one link holds: as an identity, in numbers, or by what the note has defined."""

import re
from enum import Enum
from fractions import Fraction
from itertools import islice

from drillbook.checks import arithmetic
from drillbook.checks.allowed_differences import is_allowed
from drillbook.checks.arithmetic import Mismatched
from drillbook.checks.claims import Substitution, is_claimed, values_still_hold
from drillbook.checks.difference import ValueDifference
from drillbook.checks.fault import Fault
from drillbook.checks.letters import letters
from drillbook.checks.link import ChainLink
from drillbook.checks.other_systems import OtherSystems
from drillbook.checks.quantities import compared_with_units
from drillbook.checks.rounding import is_literal
from drillbook.checks.severity import is_certainly_false
from drillbook.checks.shapes import is_only_arranged
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.identity import Equation, may_be_identity
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import Application, Binder, Cases, Node, Symbol, TooLarge, free_symbols
from drillbook.model import limits
from drillbook.model.problems import shorten
from drillbook.notes.analysis.definitions import Definitions, is_closed, is_name
from drillbook.notes.analysis.note_maths import NoteMaths

_READINGS_WITH_DEFINITIONS = 3
_MAY_HAVE_A_UNIT = re.compile(r"\d.*(?:\\(?:text|mathrm|Omega)|(?:\\[,;: ]|~) *[A-Za-z])", re.DOTALL)


class LinkVerdict(Enum):
    """What is known of a link that is not false in numbers."""

    IDENTITY = "it holds in letters, whatever they stand for"
    TRUE = "it holds in numbers, or by the note's definitions"
    NOT_SHOWN = "it is in letters, and we have not found that it holds"
    UNREAD = "it cannot be judged"


CONFIRMED = (LinkVerdict.IDENTITY, LinkVerdict.TRUE)


def is_identity(left: Node, right: Node, maths: NoteMaths) -> bool:
    """Whether two sides are equal whatever their letters stand for, in some reading."""
    if not may_be_identity(left, right):
        return False
    name, other = (left, right) if is_name(left) else (right, left)
    if isinstance(name, Symbol | Application) and is_name(name) and not letters(name) <= letters(other):
        return False
    equation = Equation(left, right)
    return any(map(equation.holds, equation.readings(maths.hints)))


def verdict_on(link: ChainLink, definitions: Definitions, systems: OtherSystems) -> LinkVerdict | Mismatched | Fault:
    """The verdict on a link, or its false arithmetic. A fault says that it is too large to be checked."""
    if not (link.left.formula.is_asserted and link.right.formula.is_asserted):
        return LinkVerdict.UNREAD
    if _MAY_HAVE_A_UNIT.search(link.right.text) and (with_units := _verdict_with_units(link)):
        return with_units
    left, right = link.left.node, link.right.node
    if left is None or right is None or is_only_arranged(link.left) or is_only_arranged(link.right):
        return LinkVerdict.UNREAD
    is_an_added_term = link.right.tokens[0].text == "+" and not is_literal(right)
    if is_an_added_term or (not link.at and link.left.tokens[0].text == "+"):  # of a sum that began elsewhere
        return LinkVerdict.UNREAD
    is_numeric = is_closed(left) and is_closed(right)
    if not is_numeric:
        if is_identity(left, right, link.maths):
            return LinkVerdict.IDENTITY
        if _has_no_value(left, right, definitions):
            return LinkVerdict.NOT_SHOWN
    return _verdict_in_numbers(link, left, right, is_numeric, definitions, systems)


def _verdict_in_numbers(
    link: ChainLink, left: Node, right: Node, is_numeric: bool, definitions: Definitions, systems: OtherSystems
) -> LinkVerdict | Mismatched | Fault:
    """`is_numeric`: the sides have values of their own, without the note's definitions."""
    otherwise = LinkVerdict.UNREAD if is_numeric else LinkVerdict.NOT_SHOWN
    if definitions.is_repeated(left, right):
        return otherwise
    # A unit is taken for 1. That may confirm a line, but not refute it.
    symbols = (symbol for side in (left, right) if not is_name(side) for symbol in free_symbols(side))
    units: dict[Node, Fraction] = {s: Fraction(1) for s in symbols if word_of(s.base) and s not in definitions.latest}
    try:
        compared = arithmetic.compare(left, right, {} if is_numeric else definitions.latest, units)
    except TooLarge as error:
        if not is_numeric or left.holds(Binder) or right.holds(Binder):
            return otherwise
        message, text = f"This equation was not checked: {error}.", shorten(f"{link.left.text} = {link.right.text}")
        return Fault("too-large", message, "", text, "warning", doubted=(link.right,))
    except FAILURES:
        follows = not is_numeric and _follows_from_definitions(left, right, definitions, link.maths)
        return LinkVerdict.TRUE if follows else otherwise
    if compared.agree:
        return LinkVerdict.TRUE
    used = {name: definitions.latest[name].body for name in compared.used}
    if units or not is_claimed(link) or not values_still_hold(Substitution(link, left, right, used, definitions)):
        return otherwise
    difference = ValueDifference(link, left, right, compared.values)
    if is_allowed(difference) or systems.explain_numbers(left, right):
        return otherwise
    return Mismatched(
        difference,
        definitions.latest,
        is_numeric and is_certainly_false(difference) and not systems.recurs(left, right),
        has_units=False,
    )


def _has_no_value(left: Node, right: Node, definitions: Definitions) -> bool:
    """Whether a link has a plain letter and no part that the note defines, so that it is idle to evaluate it."""
    if left.holds(Application, Binder, Cases) or right.holds(Application, Binder, Cases):
        return False
    if definitions.latest and not definitions.latest.keys().isdisjoint(left.walk() + right.walk()):
        return False
    return any(isinstance(name, Symbol) and not word_of(name.base) for name in letters(left) | letters(right))


def _verdict_with_units(link: ChainLink) -> LinkVerdict | Mismatched | None:
    try:
        found = compared_with_units(link.left, link.right) if link.left.tokens else None
    except FAILURES:
        return None
    if found is None:
        return None
    if found.compared.agree:
        return LinkVerdict.TRUE
    difference = ValueDifference(link, found.left, found.right, found.compared.values)
    if not is_claimed(link) or is_allowed(difference):
        return LinkVerdict.UNREAD
    return Mismatched(difference, {}, is_certain=False, has_units=True)


def _follows_from_definitions(left: Node, right: Node, definitions: Definitions, maths: NoteMaths) -> bool:
    if not definitions.may_link(left, right):
        return False
    equation = Equation(left, right, definitions.general, limits.STEPS_IN_A_SEARCH)
    if not equation.may_hold():
        return False
    return any(map(equation.holds, islice(equation.readings(maths.hints), _READINGS_WITH_DEFINITIONS)))
