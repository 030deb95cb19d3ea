"""Two sides whose values differ, with all that the rules ask about them."""

from fractions import Fraction
from functools import cached_property

from drillbook.checks.link import ChainLink
from drillbook.checks.rounding import decimals, gaps
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Identity, Value, precise, whole
from drillbook.maths.syntax.tree import Function, Node
from drillbook.notes.analysis.rows import ROUGHLY

ROUGH, VERY_ROUGH = 0.02, 0.1  # by how much a side may be out: after ≈, and if it is a handy figure
CARRIED_ROUNDING = 0.01  # by how much a result may be out whose steps were rounded


class ValueDifference:
    """A link with its two values. `left` and `right` are its sides as they were compared, without units."""

    def __init__(self, link: ChainLink, left: Node, right: Node, values: list[Value]) -> None:
        self.link, self.left, self.right, self.values = link, left, right, values
        self.nodes = left.walk() + right.walk()
        self.is_rough = link.relation == ROUGHLY

    @cached_property
    def numbers(self) -> tuple[complex, complex] | None:
        """The two values at 50 digits; None unless both are numbers."""
        if any(isinstance(value, Identity) or is_matrix(value) for value in self.values):
            return None
        return precise(self.values[0]), precise(self.values[1])

    @cached_property
    def whole_numbers(self) -> list[tuple[int, int]]:
        """The entries of the two values in pairs; none unless all are exact and whole."""
        pairs = paired(*self.values)
        are_whole = all(
            isinstance(entry, Fraction | int) and entry.denominator == 1 for pair in pairs for entry in pair
        )
        return [(whole(one), whole(other)) for one, other in pairs] if are_whole else []

    @cached_property
    def out_by(self) -> float:
        """The largest gap between two entries, as a share of the larger of them."""
        return float(max(abs(gap) / size for gap, size in gaps(self.values) if size))

    @property
    def gives_a_handy_figure(self) -> bool:
        """Whether the right side is one such as 0.3, 0.25 and 1.5, which are chosen for being easy to work with."""
        numbers = decimals(self.right)
        digits = numbers[0].text.replace(".", "").replace(",", "").lstrip("0") if len(numbers) == 1 else ""
        return len(digits) == 1 or (len(digits) == 2 and digits[1] in "05")

    def calls(self, *functions: Function) -> bool:
        """Whether a side calls one of these functions."""
        return self.left.calls(*functions) or self.right.calls(*functions)
