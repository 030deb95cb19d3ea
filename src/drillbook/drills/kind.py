"""What a built-in kind of drill declares. docs/adding-a-kind.md works through an example."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar, dataclass_transform

from msgspec import Struct, StructMeta, structs

from drillbook.drills.dice import Dice, Draws
from drillbook.drills.drill import Rule

LEVELS = (1, 2, 3)
RealNumber = Any  # a fraction, a Surd, or one of mpmath's numbers, which have no types
NumberOrArray = Any  # a number at one level, and a vector or a matrix at another


class _Absent:
    """Any use of it fails, also as a truth value."""

    def __bool__(self) -> NoReturn:
        raise TypeError("this field has no value at this level")

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Any = _Absent()  # the default of a field that only some levels, or some forms of a question, have


class _ByKeyword(StructMeta):
    """Spares each record its `kw_only=True`, which msgspec does not hand down."""

    def __new__(
        cls, name: str, bases: tuple[type, ...], namespace: dict[str, object], frozen: bool = True
    ) -> "_ByKeyword":
        return super().__new__(cls, name, bases, namespace, kw_only=True, frozen=frozen)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(Struct, metaclass=_ByKeyword, frozen=True):
    """The base of a kind's answer and of its solution. A record is built with keywords, and cannot be changed."""


class Givens(Record):
    """The base of a kind's givens. `drillbook drill --json` lists them in the order of their fields."""

    level: int


def fields_of(record: Record) -> dict[str, NumberOrArray]:
    """The fields that have a value, by name."""
    return {name: value for name, value in structs.asdict(record).items() if value is not ABSENT}


G = TypeVar("G", bound=Givens)
A = TypeVar("A", bound=Record)  # the answer, with a field for each Ask
S = TypeVar("S", bound=Record)  # the solution, which extends the answer by what the working shows


class Ask(NamedTuple):
    """One part of the answer, by the name of its field. `AnswerPart` in drill.py explains the rules of marking."""

    name: str
    label: str
    rule: Rule = "exact"
    levels: tuple[int, ...] = LEVELS
    within: Callable[[RealNumber], Fraction] | None = None  # by how much a typed decimal may miss that number
    choices: int = 0  # how many answers are possible, where they are few
    backs_a_verdict: bool = False  # and so may repeat with it
    origin: str = ""  # the given from which a multiple is measured
    as_long_as: str = ""  # the given whose length a vector has, where it may also be left blank


@dataclass(frozen=True)
class Mistake(Generic[G, A, S]):
    """A wrong method or a shortcut. `gives` returns the parts of the answer that it produces, or None."""

    message: str | Callable[[G, S], str]
    gives: Callable[[G, S], A | None]
    levels: tuple[int, ...] = LEVELS
    only_with: str = ""  # a given that only some forms of the question have


@dataclass(frozen=True)
class Kind(Generic[G, A, S]):
    """A built-in drill, at all its levels.

    `draw` yields one batch of givens. `solve` returns the answer and whatever else the `wording` prints (see
    builtin/wording.py). `prove` tests the answer by a second route, and is shown nothing else of the solution.
    """

    givens: type[G]
    answer: type[A]
    draw: Callable[[Dice, int], Draws]
    solve: Callable[[G], S]
    prove: Callable[[G, A], bool]
    wording: str
    asks: tuple[Ask, ...]
    mistakes: tuple[Mistake[G, A, S], ...]
    picture: Callable[[G, S], str] | None = None
    largest: int = 120  # a draw whose text holds a larger whole number is dropped
