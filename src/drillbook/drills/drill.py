"""What the engine asks of a drill. A built-in kind, a `drill` block, a formula and a worked example each answer it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, Literal, NamedTuple, TypeVar

from drillbook.drills.dice import Dice
from drillbook.drills.values import as_fraction
from drillbook.drills.variant import POOL_SIZE
from drillbook.maths.evaluation.exact import Array, array, cells, is_matrix, primitive
from drillbook.maths.evaluation.surds import Scalar
from drillbook.maths.evaluation.values import Value

G = TypeVar("G")  # the givens of one draw
S = TypeVar("S")  # their solution: the answer, and whatever else the text needs
Values = Mapping[str, Value | None]
Rule = Literal["exact", "scale", "signs", "set", "expression"]
_RATIONAL = frozenset((int, Fraction))


class Rejected(Exception):
    """These givens will not do, so others are drawn. The arguments say why."""


class AnswerPart(NamedTuple):
    """One part of the answer to one draw, with how it is marked.

    The value is a number, an array, a bool for yes or no, or None where the part is to be left blank.
    Under the rule "scale" any non-zero multiple is right, measured from `origin` if there is one.
    Under "signs" a column of Q and the same row of R may change sign together. A "set" may be typed in any order.
    An "expression" has as its value the column of its values at the `points`.
    """

    name: str
    label: str
    value: Value | None
    rule: Rule = "exact"
    within: Callable[[Scalar], Fraction] | None = None  # by how much a typed decimal may miss that number
    choices: int = 0  # how many answers are possible, where they are few
    backs_a_verdict: bool = False  # and so may repeat with it
    origin: Array | None = None
    blank_size: int = 0  # of a vector that only some draws have
    points: Sequence[Mapping[str, float]] = ()
    unit: str = ""  # plain text, such as "%"

    @property
    def is_verdict(self) -> bool:
        """Whether the answer is one of a few, which a guess may hit."""
        return isinstance(self.value, bool) or self.choices > 0

    def as_marked(self, value: Value | None) -> Hashable:
        """Equal for two answers to this part that would be marked alike."""
        return marked_as(self.rule, value - self.origin if self.origin is not None and is_matrix(value) else value)


class WrongAnswer(NamedTuple):
    """What a known mistake gives for one draw, by the names of the parts that it touches."""

    message: str
    values: Values


class DrillText(NamedTuple):
    """One draw in words: Markdown with `$` maths."""

    question: str
    result: str
    steps: tuple[str, ...]
    check: str = ""
    warning: str = ""
    hint: str = ""  # on what may be typed
    picture: str = ""  # as SVG


class DrillSource(ABC, Generic[G, S]):
    """A source of questions. The engine calls the methods in this order; `solve`, `prove` and `write` may reject."""

    name: str  # for the message about a failed proof
    fewest = POOL_SIZE  # variants that make a pool

    @abstractmethod
    def draw(self, dice: Dice) -> Iterable[G]:
        """One batch of givens. The engine asks for more until the pool is full or many batches have not filled it."""

    @abstractmethod
    def named(self, givens: G) -> Values:
        """The givens by their names in JSON. Two draws with the same values are the same question."""

    @abstractmethod
    def solve(self, givens: G) -> S:
        """The answer to these givens, with its working."""

    @abstractmethod
    def parts(self, givens: G, solution: S) -> Sequence[AnswerPart]:
        """What is asked for."""

    def mistakes(self, givens: G, solution: S) -> Iterable[WrongAnswer]:
        """What the known mistakes give. A draw on which one of them gives the right number is dropped."""
        return ()

    @abstractmethod
    def prove(self, givens: G, solution: S) -> bool:
        """Whether a second route confirms the answer. False stops the build."""

    @abstractmethod
    def write(self, givens: G, solution: S) -> DrillText:
        """The question and its working."""


def marked_as(rule: Rule, value: Value | None) -> Hashable:
    """Equal for two values that the rule would mark alike."""
    if value is None or isinstance(value, bool):
        return value
    numbers = cells(value)
    if not _RATIONAL.issuperset(map(type, numbers)):
        numbers = list(map(as_fraction, numbers))
    if rule == "scale":
        return tuple(primitive(array(numbers)))
    return tuple(map(abs, numbers) if rule == "signs" else sorted(numbers) if rule == "set" else numbers)
