"""A linear equation with an arrow to a value that does not solve it, as in 6p = 9 ⟹ p = 2/3."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from drillbook.checks.corrections import equation_of
from drillbook.checks.fault import Fault
from drillbook.checks.rounding import decimals, is_literal
from drillbook.maths.evaluation.evaluate import FAILURES, Evaluator
from drillbook.maths.evaluation.identity import USUAL
from drillbook.maths.printing import latex
from drillbook.maths.syntax.tree import Call, Negative, Node, Number, Quotient, Sum, Symbol, free_symbols
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.rows import EQUALS

_ARROWS = (r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\iff", r"\Leftrightarrow", "⇒", "⟹", "⇔", "⟺")
_ROUNDED = Fraction(1, 10)


def false_solutions(maths: NoteMaths) -> Iterator[tuple[Side, Fault]]:
    """A fault for each value that is given as the solution of the linear equation before it, and is none."""
    for equation, solution in pairwise(maths.chains):
        if not _is_solved_by(equation, solution):
            continue
        (left, right), (unknown, written) = equation.sides, solution.sides
        if not (left.node and right.node and isinstance(unknown.node, Symbol) and written.node):
            continue
        difference = Sum((left.node, Negative(right.node)))
        if isinstance(left.node, Symbol) or set(free_symbols(difference)) != {unknown.node}:
            continue
        if (root := _root_unlike(written.node, difference, unknown.node)) is None:
            continue
        solved, true = equation_of(left, EQUALS, right), latex.typeset(root, bool(decimals(written.node)))
        yield (
            written,
            Fault(
                "arithmetic",
                f"{shorten(solved)} is solved by {latex.plain_text(root)}, not by {shorten(written.text)}.",
                "Correct this result, or the equation that it solves.",
                shorten(equation_of(unknown, EQUALS, written), 160),
                "warning",
                written.start,
                (left, right, written),
                explanation=f"${solved}$ is solved by ${true}$, not by ${written.text}$.",
                equation=(unknown, written),
                relation=EQUALS,
            ),
        )


def _is_solved_by(equation: Chain, solution: Chain) -> bool:
    formula = solution.formula
    if not (formula is equation.formula and formula.is_asserted):
        return False
    if not (equation.relations == solution.relations == [EQUALS] and solution.statement.has_arrow):
        return False
    is_whole = len(equation.statement.relations) == len(solution.statement.relations) == 1
    between = formula.tex[equation.sides[1].end : solution.sides[0].start].strip()
    return is_whole and between in _ARROWS and not solution.statement.may_have_unit


def _root_unlike(written: Node, difference: Node, unknown: Symbol) -> Fraction | None:
    """Where `difference` is linear, the value that makes it 0. None too if `written` may be meant as that value."""
    if not is_literal(written) or written.holds(Call):
        return None
    try:
        values = [Evaluator({unknown: Fraction(at)}, convention=USUAL).value(difference) for at in (1, 2, 5)]
        values.append(Evaluator(convention=USUAL).value(written))
    except FAILURES:
        return None
    if len(fractions := [value for value in values if isinstance(value, Fraction)]) < len(values):
        return None
    one, two, five, claimed = fractions
    if one == two or five - one != 4 * (two - one):
        return None
    root = 1 - Fraction(one) / (two - one)
    # A whole number for a fraction may be rounded, or a residue.
    is_made_whole = isinstance(written, Number) and claimed.denominator == 1 < root.denominator
    is_near = abs(root - claimed) <= _ROUNDED * abs(root) and not (written.holds(Quotient) or root.denominator == 1)
    return None if root == claimed or is_made_whole or is_near else root
