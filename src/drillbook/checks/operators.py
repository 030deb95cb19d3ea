"""Whether a letter that we read as a factor may be an operator or a function, whose laws we do not know."""

from drillbook.checks.step import OpenStep
from drillbook.maths.evaluation.evaluate import CONSTANTS, IMAGINARY_UNITS
from drillbook.maths.syntax.tree import Symbol, free_symbols
from drillbook.notes.analysis.operators import Uses

_DIFFERENTIALS = ("d", r"\delta")


def may_hold_an_operator(step: OpenStep) -> bool:
    """An operator always stands just before its argument, and somewhere that argument is in brackets."""
    in_step, in_note = Uses((step.left, step.right)), step.maths.mentions.uses
    letters = {*free_symbols(step.left), *free_symbols(step.right)} - {*CONSTANTS, *IMAGINARY_UNITS}
    for letter in letters:
        if in_step.is_a_value(letter) or letter not in in_step.before_a_bracket | in_step.before_no_bracket:
            continue
        if letter in in_step.before_no_bracket and not _may_go_without_brackets(letter):
            continue
        is_applied_throughout = letter in in_note.before_a_bracket and not in_note.is_a_value(letter)
        if is_applied_throughout or letter in in_step.before_a_needless_bracket:
            return True
    return False


def _may_go_without_brackets(letter: Symbol) -> bool:
    """As in MX and dx. But the k of k(x + 2) = kx + 2 is a number, and so is a numbered letter such as V₀."""
    if letter.lower.isdigit():
        return False
    return not letter.base.islower() or "{" in letter.base or letter.base in _DIFFERENTIALS
