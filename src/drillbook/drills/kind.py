"""What a kind of drill declares. The engine does the rest."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal

from drillbook.drills.dice import Dice

Values = Mapping[str, Any]
# An instance's values as attributes, with its `level`.
Case = SimpleNamespace
LEVELS = (1, 2, 3)


@dataclass(frozen=True)
class Ask:
    """One part of the answer.

    Under the rule "scale" any non-zero multiple is right, measured from the value named by `origin` if there is one.
    Under "signs" a column of Q and the same row of R may change sign together.
    """

    name: str
    label: str
    rule: Literal["exact", "scale", "signs"] = "exact"
    levels: tuple[int, ...] = LEVELS
    origin: str = ""
    choices: int = 0  # how many answers are possible, where they are few
    witness: bool = False  # backs a verdict, and so may repeat with it
    blank_size: Callable[[Case], int] | None = None  # of a vector that only some instances have


@dataclass(frozen=True)
class Mistake:
    """A wrong method or a shortcut. `gives` returns the parts of the answer that it produces."""

    message: str
    gives: Callable[[Case], Values]
    levels: tuple[int, ...] = LEVELS


@dataclass(frozen=True)
class Kind:
    """
    `draw` yields one batch of givens. `solve` returns the answer and whatever else the template prints.
    `prove` sees only the givens and the answer, and tests the answer's defining property.
    No number in the question or the working may exceed `largest`.
    """

    name: str
    draw: Callable[[Dice, int], Iterable[Values]]
    solve: Callable[[Case], Values]
    prove: Callable[[Case], bool]
    asks: tuple[Ask, ...]
    mistakes: tuple[Mistake, ...]
    picture: Callable[[Case], str] | None = None
    largest: int = 120
