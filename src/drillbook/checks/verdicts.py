"""Whether one link holds: as an identity, in numbers, or by what the note has defined."""

import re
from enum import Enum
from fractions import Fraction
from itertools import islice

from drillbook.checks import arithmetic
from drillbook.checks.arithmetic import Mismatched
from drillbook.checks.excuses import Difference
from drillbook.checks.fault import Fault
from drillbook.checks.other_readings import may_be_cut_elsewhere, may_cut_a_number, may_hold_two_things
from drillbook.checks.other_systems import OtherSystems, as_a_residue
from drillbook.checks.quantities import compared_with_units
from drillbook.checks.rounding import is_literal
from drillbook.checks.shapes import is_only_arranged
from drillbook.checks.suspects import letters
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.identity import Equation
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import Application, Binder, Node, Number, Symbol, TooLarge, free_symbols
from drillbook.model import limits
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.definitions import Definitions, is_array, is_closed, is_name
from drillbook.notes.analysis.reading import NoteMaths
from drillbook.notes.analysis.statements import DEFINED_AS, ROUGHLY

_READINGS_WITH_DEFINITIONS = 3
_OPENS_AN_ITEM = re.compile(r"\n[>\t ]*[-+*] $")
_MAY_HAVE_A_UNIT = re.compile(r"\d.*(?:\\(?:text|mathrm|Omega)|(?:\\[,;: ]|~) *[A-Za-z])", re.DOTALL)


class Verdict(Enum):
    IDENTITY = "it holds in letters, whatever they stand for"
    TRUE = "it holds in numbers, or by the note's definitions"
    NOT_SHOWN = "it is in letters, and we have not found that it holds"
    UNREAD = "it cannot be judged"

    @property
    def is_confirmed(self) -> bool:
        return self in (Verdict.IDENTITY, Verdict.TRUE)


def is_identity(left: Node, right: Node, maths: NoteMaths) -> bool:
    if is_name(left) or is_name(right):
        name, other = (left, right) if is_name(left) else (right, left)
        if isinstance(name, Symbol | Application) and not letters(name) <= letters(other):
            return False
    equation = Equation(left, right)
    return equation.may_hold() and any(map(equation.holds, equation.readings(maths.hints)))


def verdict_on(
    chain: Chain, at: int, definitions: Definitions, maths: NoteMaths, systems: OtherSystems
) -> Verdict | Mismatched | Fault:
    """Of the link after side `at`. A fault says that it is too large to be checked."""
    left, right = chain.sides[at : at + 2]
    if not (left.formula.is_asserted and right.formula.is_asserted):
        return Verdict.UNREAD
    if with_units := _verdict_with_units(chain, at):
        return with_units
    if not (left.node and right.node):
        return Verdict.UNREAD
    if is_only_arranged(left) or is_only_arranged(right):
        return Verdict.UNREAD
    is_an_added_term = right.tokens[0].text == "+" and not is_literal(right.node)
    if is_an_added_term or (not at and left.tokens[0].text == "+"):  # of a sum that began elsewhere
        return Verdict.UNREAD
    is_numeric = is_closed(left.node) and is_closed(right.node)
    if not is_numeric and is_identity(left.node, right.node, maths):
        return Verdict.IDENTITY
    otherwise = Verdict.UNREAD if is_numeric else Verdict.NOT_SHOWN
    if definitions.is_repeated(left.node, right.node):
        return otherwise
    # A unit is taken for 1. That may confirm a line, but not refute it.
    symbols = (symbol for side in (left.node, right.node) if not is_name(side) for symbol in free_symbols(side))
    units: dict[Node, Fraction] = {s: Fraction(1) for s in symbols if word_of(s.base) and s not in definitions.latest}
    try:
        compared = arithmetic.compare(left.node, right.node, {} if is_numeric else definitions.latest, units)
    except TooLarge as error:
        if not is_numeric or left.node.holds(Binder) or right.node.holds(Binder):
            return otherwise
        message, text = f"This equation was not checked: {error}.", shorten(f"{left.text} = {right.text}")
        return Fault("too-large", message, "", text, "warning")
    except FAILURES:
        follows = not is_numeric and _follows_from_definitions(left.node, right.node, definitions, maths)
        return Verdict.TRUE if follows else otherwise
    if compared.agree:
        return Verdict.TRUE
    if units or not _is_claimed(chain, at) or not _may_be_held_against(chain, at, compared.used, definitions, maths):
        return otherwise
    nodes = left.node, right.node
    difference = Difference((left, right), nodes, compared.values, chain.relations[at] == ROUGHLY)
    if difference.is_excused() or systems.explain_numbers(*nodes) or _is_shown_to_fail(compared.values, chain, maths):
        return otherwise
    may_be_meant = systems.recurs(*nodes) or as_a_residue(*nodes) or may_be_cut_elsewhere(chain, at)
    is_certain = is_numeric and difference.is_beyond_doubt() and not may_be_meant
    return Mismatched((left, right), nodes, compared.values, definitions.latest, is_certain, has_units=False)


def _verdict_with_units(chain: Chain, at: int) -> Verdict | Mismatched | None:
    left, right = chain.sides[at : at + 2]
    if not (_MAY_HAVE_A_UNIT.search(right.text) and left.tokens):
        return None
    try:
        found = compared_with_units(left, right)
    except FAILURES:
        return None
    if found is None:
        return None
    if found.compared.agree:
        return Verdict.TRUE
    nodes, values = (found.left, found.right), found.compared.values
    if (
        not _is_claimed(chain, at)
        or Difference((left, right), nodes, values, chain.relations[at] == ROUGHLY).is_excused()
    ):
        return Verdict.UNREAD
    return Mismatched((left, right), nodes, values, {}, is_certain=False, has_units=True)


def _is_shown_to_fail(values: list[Value], chain: Chain, maths: NoteMaths) -> bool:
    """A value is tried in an equation, and the note goes on to 5 ≠ 7, or to 5 = 7."""
    if not all(isinstance(value, Fraction) for value in values):
        return False
    return (chain.formula.scope, frozenset(map(str, values))) in maths.mentions.opposed_numbers


def _is_claimed(chain: Chain, at: int) -> bool:
    is_cut_off = at + 1 == len(chain.relations) and chain.statement.may_have_unit
    gives_a_value = any(isinstance(side.node, Symbol) for side in chain.sides[at : at + 2])
    # As in 1 < 2! = 1 < 2, which says that one inequality is the other.
    joins_inequalities = len(chain.relations) == 1 and len(chain.statement.relations) > 2
    return not (
        is_cut_off
        or joins_inequalities
        or may_hold_two_things(chain, at)
        or may_cut_a_number(*chain.sides[at : at + 2])
        or _may_go_on_from_another_line(chain, at)
        or gives_a_value
        or chain.relations[at] == DEFINED_AS
        or chain.follows_words[at]
    )


def _may_go_on_from_another_line(chain: Chain, at: int) -> bool:
    """A formula that opens with "=" may pass over an aside: one that has reached its result, or an item of a list."""
    left, right = chain.sides[at : at + 2]
    if left.formula is right.formula or not at:
        return False
    leaves_a_list = _OPENS_AN_ITEM.search(left.formula.before) and right.formula.before.endswith(("\n", "\n> "))
    return bool(leaves_a_list) or (isinstance(left.node, Number) and not (right.node and is_literal(right.node)))


def _may_be_held_against(chain: Chain, at: int, used: set[Node], definitions: Definitions, maths: NoteMaths) -> bool:
    left, right = chain.sides[at : at + 2]
    if not used:
        return True
    if left.node in used or right.node in used or not used <= definitions.sure:
        return False
    if left.node in definitions.worked_out or not _puts_in_a_given_number(right, used, definitions):
        return False  # it is another case
    has_matrices = any(is_array(definitions.latest[key].body) for key in used)
    if not has_matrices and any(name in side.text for side in (left, right) for name in maths.mentions.long_names):
        return False  # which we read as a product
    return not arithmetic.may_be_stale(left, right, used, has_matrices)


def _puts_in_a_given_number(side: Side, used: set[Node], definitions: Definitions) -> bool:
    """Where numbers are put in for the names, a slip gets one of them wrong, and not all."""
    if side.node is None or is_literal(side.node) or len(used) < 2:
        return True
    given = {part for key in used for part in definitions.latest[key].body.walk() if isinstance(part, Number)}
    return not given.isdisjoint(side.node.walk())


def _follows_from_definitions(left: Node, right: Node, definitions: Definitions, maths: NoteMaths) -> bool:
    if not definitions.may_link(left, right):
        return False
    equation = Equation(left, right, definitions.general, limits.STEPS_IN_A_SEARCH)
    return equation.may_hold() and any(
        map(equation.holds, islice(equation.readings(maths.hints), _READINGS_WITH_DEFINITIONS))
    )
