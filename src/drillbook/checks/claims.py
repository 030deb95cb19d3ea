"""Whether a link whose sides have different values was claimed as we read it."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from drillbook.checks.link import ChainLink
from drillbook.checks.other_cuts import may_cut_a_number, may_hold_two_things
from drillbook.checks.rounding import is_literal
from drillbook.checks.words import CheckWords, stands_in_last_sentence
from drillbook.maths.syntax.parser import name_of
from drillbook.maths.syntax.tree import Node, Number, Symbol, free_symbols
from drillbook.notes.analysis.definitions import Definitions, is_array
from drillbook.notes.analysis.rows import DEFINED_AS

_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "H", "T", r"\phi", r"\varphi", r"\psi", r"\sigma")


def is_claimed(link: ChainLink) -> bool:
    """Whether the note says that just these two sides have the same value."""
    return not any(reason(link) for reason in REASONS_FOR_NO_CLAIM)


def joins_inequalities(link: ChainLink) -> bool:
    """1 < 2! = 1 < 2 says that one inequality is the other."""
    return len(link.chain.relations) == 1 and len(link.chain.statement.relations) > 2


def may_go_on_from_another_line(link: ChainLink) -> bool:
    """A formula that opens with "=" may pass over words, an aside that has reached its result, or an item of a list."""
    left, right = link.left, link.right
    if link.chain.follows_words[link.at]:
        return True
    if left.formula is right.formula or not link.at:
        return False
    opens_an_item = re.search(r"\n[>\t ]*[-+*] $", left.formula.before)
    leaves_a_list = bool(opens_an_item) and right.formula.before.endswith(("\n", "\n> "))
    return leaves_a_list or (isinstance(left.node, Number) and not (right.node and is_literal(right.node)))


def is_a_definition(link: ChainLink) -> bool:
    """:= claims nothing."""
    return link.relation == DEFINED_AS


def gives_a_value(link: ChainLink) -> bool:
    """A lone letter is given a value, whatever it had before. Even π may be a profit or a share."""
    return isinstance(link.left.node, Symbol) or isinstance(link.right.node, Symbol)


REASONS_FOR_NO_CLAIM: list[Callable[[ChainLink], bool]] = [
    joins_inequalities,
    may_hold_two_things,
    may_cut_a_number,
    may_go_on_from_another_line,
    is_a_definition,
    gives_a_value,
]


class Substitution(NamedTuple):
    """A link that fails when its letters are given the values that the note has defined."""

    link: ChainLink
    left: Node
    right: Node
    used: Mapping[Node, Node]  # each name that was needed, with what it stands for
    definitions: Definitions

    @property
    def has_matrices(self) -> bool:
        return any(map(is_array, self.used.values()))


def values_still_hold(substitution: Substitution) -> bool:
    """Whether the writer of the link meant its letters to have those values."""
    return not (substitution.used and any(reason(substitution) for reason in SIGNS_OF_A_STALE_VALUE))


def is_not_sure(case: Substitution) -> bool:
    """A value is old, or was only supposed."""
    return not case.used.keys() <= case.definitions.sure


def is_another_case(case: Substitution) -> bool:
    """A side is itself one of the names, or the left side has just been given another value."""
    return case.left in case.used or case.right in case.used or case.left in case.definitions.worked_out


def puts_in_other_numbers(case: Substitution) -> bool:
    """Where numbers are put in for the names, a slip gets one of them wrong, and not all."""
    if is_literal(case.right) or len(case.used) < 2:
        return False
    given = {part for body in case.used.values() for part in body.walk() if isinstance(part, Number)}
    return given.isdisjoint(case.right.walk())


def has_a_long_name(case: Substitution) -> bool:
    """We read a name such as NR as a product."""
    link = case.link
    names = () if case.has_matrices else link.maths.mentions.long_names
    return any(name in link.left.text or name in link.right.text for name in names)


def may_apply_a_function(case: Substitution) -> bool:
    """A letter such as g, which had a value, stands just once, and before a bracket."""
    link, written = case.link, free_symbols(case.left) + free_symbols(case.right)
    return not case.has_matrices and any(
        name.base in _FUNCTION_LETTERS
        and written.count(name) == 1
        and name_of(name) in link.left.maybe_applied | link.right.maybe_applied
        for name in case.used
        if isinstance(name, Symbol)
    )


def may_be_a_rule(case: Substitution) -> bool:
    """A letter on the right makes a general rule, or is a unit."""
    return not case.has_matrices and bool(free_symbols(case.right))


def may_be_an_equation(case: Substitution) -> bool:
    """With one letter, with 0 or 1 on the right, or after words such as "solve", its letters are unknowns again."""
    if case.has_matrices:
        return False
    has_the_form = len(set(free_symbols(case.left))) == 1 or case.right in (Number("0"), Number("1"))
    return has_the_form or stands_in_last_sentence(CheckWords.OPENS_ANOTHER_CASE, case.link.left.formula.before)


SIGNS_OF_A_STALE_VALUE: list[Callable[[Substitution], bool]] = [
    is_not_sure,
    is_another_case,
    puts_in_other_numbers,
    has_a_long_name,
    may_apply_a_function,
    may_be_a_rule,
    may_be_an_equation,
]
