"""What a kind of drill declares. The engine does the rest."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from drillbook.drills.dice import Dice
from drillbook.drills.drill import Rejected as Rejected
from drillbook.drills.values import as_fraction, is_rational
from drillbook.drills.variant import POOL_SIZE
from drillbook.maths.evaluation.exact import array, cells, primitive

Values = Mapping[str, Any]
# An instance's values as attributes, with its `level`.
Case = SimpleNamespace
LEVELS = (1, 2, 3)
Rule = Literal["exact", "scale", "signs", "set", "expression"]


class Text(NamedTuple):
    """An instance in words: Markdown with `$` maths."""

    question: str
    result: str
    steps: tuple[str, ...]
    check: str = ""
    warning: str = ""
    hint: str = ""  # on what may be typed


def marked_as(rule: Rule, value: Any) -> Hashable:
    """Equal for two values that would be marked alike."""
    numbers = cells(value)
    if value is None or isinstance(value, bool):
        return value
    if not is_rational(value):
        numbers = list(map(as_fraction, numbers))
    if rule == "scale":
        return tuple(primitive(array(numbers)))
    return tuple(map(abs, numbers) if rule == "signs" else sorted(numbers) if rule == "set" else numbers)


@dataclass(frozen=True)
class Ask:
    """One part of the answer.

    Under the rule "scale" any non-zero multiple is right, measured from the value named by `origin` if there is one.
    Under "signs" a column of Q and the same row of R may change sign together. A "set" may be typed in any order.
    An "expression" has as its value the column of its values at the `points`.
    """

    name: str
    label: str
    rule: Rule = "exact"
    levels: tuple[int, ...] = LEVELS
    origin: str = ""
    choices: int = 0  # how many answers are possible, where they are few
    witness: bool = False  # backs a verdict, and so may repeat with it
    blank_size: Callable[[Case], int] | None = None  # of a vector that only some instances have
    within: Callable[[Any], Fraction] | None = None  # by how much a decimal may miss that number
    points: Callable[[Case], list[dict[str, float]]] | None = None


@dataclass(frozen=True)
class Mistake:
    """A wrong method or a shortcut. `gives` returns the parts of the answer that it produces."""

    message: str | Callable[[Case], str]
    gives: Callable[[Case], Values]
    levels: tuple[int, ...] = LEVELS


@dataclass(frozen=True)
class Kind:
    """
    `draw` yields one batch of givens. `solve` returns the answer and whatever else the template prints.
    `prove` tests the answer by a second route. A built-in kind has a `wording` (see wording.py), no whole number in
    whose text may exceed `largest`, and its `prove` sees only the givens and the answer. Any other has `write`.
    """

    name: str
    draw: Callable[[Dice, int], Iterable[Values]]
    solve: Callable[[Case], Values]
    prove: Callable[[Case], bool]
    asks: tuple[Ask, ...]
    mistakes: tuple[Mistake, ...]
    picture: Callable[[Case], str] | None = None
    largest: int = 120
    wording: str = ""
    write: Callable[[Case], Text] | None = None
    fewest: int = POOL_SIZE  # variants in a pool
