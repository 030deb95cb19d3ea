"""Whether two expressions are equal whatever their letters stand for, judged by their values at random points."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from drillbook.maths.evaluation import operations
from drillbook.maths.evaluation.approximate import PRECISE, QUICK, Context
from drillbook.maths.evaluation.evaluate import FAILURES, IMAGINARY_UNITS, Convention, Definition, Evaluator, values_of
from drillbook.maths.evaluation.layouts import Layout, LetterRole, Roles, guesses, layout_of
from drillbook.maths.evaluation.points import Point
from drillbook.maths.evaluation.shapes import Clash, Family
from drillbook.maths.evaluation.values import Value, is_exact, magnitude
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Cases,
    Derivative,
    Function,
    Group,
    Integral,
    Multiplication,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Summation,
    Symbol,
    free_symbols,
    is_call,
    substituted,
)
from drillbook.model import limits

_SEEDS, _AGREEING = 6, 2
_SMALL_SEEDS = 18
_NEGATIVE_SEEDS = range(-6, -4)
_WITH_BRANCHES = (Function.ABS, Function.ROOT, Function.ARCSIN, Function.ARCCOS, Function.ARCTAN)
_MOST_SIGNS = 8
_LOSE_CONSTANTS = (Function.VARIANCE, Function.COVARIANCE, Function.MIN, Function.MAX, Function.DET)
_MAY_STAND_ONCE = re.compile(r"[eijkmnNI]|\\(?:pi|infty|Gamma|\w+\{I\})")  # constants, and whole numbers
_MOST_EXPANDED = 500  # nodes
BARRED_LETTER = re.compile(r"\\(?:bar|overline)\{(.+)\}")
_CHEAP = 400  # steps
_ALWAYS_COUNTS = ("n", "N", "m", "k")
_TOLERANCE, _TOLERANCE_OF_A_SLOPE = 1e-9, 1e-7  # relative
_STEEP = 1e-3  # how far out a steep slope may come in doubles
_NOISE = 1e-12  # what is left of a zero


class Hints(NamedTuple):
    """What the rest of a note says of its letters."""

    arrays: frozenset[Family] = frozenset()  # vectors or matrices
    may_be_symmetric: bool = False
    is_abstract: bool = False  # they may be members of a group or a ring, or operators


USUAL = Convention(thousands=",")


class Assumptions(NamedTuple):
    """One way to read an equation."""

    roles: Roles | None = None  # None if all its letters are numbers
    convention: Convention = USUAL
    is_square: bool = False  # of every matrix
    is_symmetric: bool = False


class CounterExample(NamedTuple):
    """What is given to the letters and functions, by their TeX, and the values that the sides then have."""

    given: Mapping[str, Value | str]
    left: Value
    right: Value


def are_close(left: Value, right: Value, tolerance: float = _TOLERANCE) -> bool:
    """Whether two values are equal, or nearly so if they are not exact. Raises Mismatch."""
    if type(left) is float and type(right) is float and left and right:
        return abs(left - right) <= tolerance * max(abs(left), abs(right))
    pairs = operations.paired(left, right)
    if is_exact(pairs[0][0]) and is_exact(pairs[0][1]):
        return all(one == other for one, other in pairs)
    allowed = tolerance * max(magnitude(entry) for pair in pairs for entry in pair)
    if not all(any(side) for side in zip(*pairs, strict=True)):  # one side is 0
        allowed = max(allowed, _NOISE * tolerance / _TOLERANCE)
    return all(magnitude(one - other) <= allowed for one, other in pairs)


class Equation:
    """Two sides in letters, which can be compared at random points in each way that they can be read."""

    def __init__(
        self,
        left: Node,
        right: Node,
        definitions: Mapping[Node, Definition] | None = None,
        most_work: int = limits.STEPS_AT_A_POINT,
    ) -> None:
        """`most_work`: steps at one point."""
        self.most_work = most_work
        self.written, self.definitions = (left, right), definitions or {}
        self.nodes = left.walk() + right.walk()
        self.work = 0  # steps, at all points so far
        self.points_compared = 0
        self._slope_by: Symbol | None = None
        if binders := [node for node in self.nodes if isinstance(node, Binder)]:
            if means := _means(self.symbols, binders):
                self.definitions = {**self.definitions, **means}
            # An antiderivative is fixed only up to a constant, so such sides are compared by their slopes.
            variables = {node.variable for node in binders if isinstance(node, Integral) and not node.limits}
            self._slope_by = variables.pop() if len(variables) == 1 else None

    # Most equations fail `may_hold`, and so need none of the following.

    @cached_property
    def symbols(self) -> set[Symbol]:
        return {symbol for side in self.written for symbol in free_symbols(side)}

    @cached_property
    def sides(self) -> tuple[Node, ...]:
        """The sides as they are compared: an antiderivative by its slope."""
        return tuple(map(self.compared, self.written))

    @cached_property
    def _derivatives(self) -> int:
        primes = sum(node.function.upper.count("'") for node in self.nodes if isinstance(node, Application))
        return primes + len([node for node in self.nodes if isinstance(node, Derivative)]) + bool(self._slope_by)

    @cached_property
    def context(self) -> Context:
        """The precision to search in. Doubles hold too few digits for the slope of a slope."""
        is_nested = any(
            "''" in node.upper if isinstance(node, Symbol) else isinstance(node.body, Derivative)
            for node in self.nodes
            if isinstance(node, Symbol | Derivative)
        )
        return PRECISE if is_nested or (self._slope_by and self._derivatives > 1) else QUICK

    @cached_property
    def tolerance(self) -> float:
        """By what share of their size the sides may differ."""
        has_calculus = self._derivatives or any(side.holds(Integral) for side in self.written)
        return _TOLERANCE_OF_A_SLOPE if has_calculus else _TOLERANCE

    def may_hold(self) -> bool:
        """Whether it passes `may_be_identity`, with the note's definitions put in."""
        if self._slope_by or not self.definitions:
            return bool(self._slope_by) or _may_cancel(
                [letter for side in self.written for letter in _counted_letters(side)]
            )
        nodes, expanded, letters = list(self.nodes), set(), []
        for node in nodes:
            if isinstance(node, Symbol | Application):
                name = node.function if isinstance(node, Application) else node
                key = Application(name, ()) if isinstance(node, Application) else node
                if key in self.definitions:
                    letters += [name.base] * 2
                    if key not in expanded and len(nodes) < _MOST_EXPANDED:
                        nodes += self.definitions[key].body.walk()
                        expanded.add(key)
                elif name is node:
                    letters.append(name.base)
            elif _may_lose_letters(node):
                return True
        return _may_cancel(letters)

    def compared(self, side: Node) -> Node:
        """A side, or an edited copy of one, as it is compared."""
        return Derivative(self._slope_by, side) if self._slope_by else side

    @cached_property
    def _counts(self) -> list[str]:
        """Those that bound a sum, or give a sign."""
        letters = {each.base for each in self.symbols if each.base in _ALWAYS_COUNTS and each == Symbol(each.base)}
        for node in self.nodes:
            counted: tuple[Node, ...] = ()
            if isinstance(node, Summation | Multiplication):
                counted = node.limits
            elif isinstance(node, Call) and node.function is Function.BINOMIAL:
                counted = node.arguments[1:]
            elif isinstance(node, Power) and isinstance(node.base, Group) and isinstance(node.base.inner, Negative):
                counted = (node.exponent,)
            letters.update(symbol.base for part in counted for symbol in free_symbols(part) if not symbol.lower)
        return sorted(letters - {r"\infty"}, key=lambda letter: (letter not in "nN", letter != "m", letter))

    def readings(self, hints: Hints) -> Iterator[Assumptions]:
        """The ways to read the equation, the likeliest first."""
        guessed: Sequence[Roles | None] = guesses(self.written, hints.arrays)
        for roles in guessed or [None]:
            yield (plain := Assumptions(roles))
            if roles:
                if LetterRole.MATRIX in roles.values() and (hints.may_be_symmetric or self._has(Function.DET)):
                    yield plain._replace(is_square=True, is_symmetric=hints.may_be_symmetric)
                continue
            bound = {node.variable for node in self.nodes if isinstance(node, Binder)}
            if any(unit in self.symbols and unit not in bound for unit in IMAGINARY_UNITS):
                yield plain._replace(convention=plain.convention._replace(has_imaginary_unit=True))
            if self._may_have_identity:
                yield plain._replace(convention=plain.convention._replace(has_identity=True))
            for convention in conventions_for(self.nodes)[1:]:
                yield plain._replace(convention=convention)

    @property
    def _may_have_identity(self) -> bool:
        """Whether I is added to a capital letter, as a current never is."""
        for node in self.nodes:
            terms = (
                [{symbol.base for symbol in free_symbols(term)} for term in node.parts()]
                if isinstance(node, Sum)
                else []
            )
            if any("I" in term for term in terms) and any(
                "I" not in term and any(map(str.isupper, term)) for term in terms
            ):
                return True
        return False

    def _has(self, function: Function) -> bool:
        return any(side.calls(function) for side in self.written)

    def layout(self, assumed: Assumptions) -> Layout:
        """The sizes of its vectors and matrices in that reading. Raises Clash."""
        return layout_of(self.written, assumed.roles, assumed.is_square) if assumed.roles else {}

    def allowed(self, steps: int, assumed: Assumptions) -> int:
        """The steps that it may take: more for a gradient and for one integral, which students compute most."""
        is_a_gradient = bool(assumed.roles) and any(side.holds(Derivative) for side in self.written)
        binders = (node for node in self.nodes if isinstance(node, Binder | Application))
        is_an_integral = isinstance(self.written[0], Integral) and len(list(binders)) == 1 and not self.definitions
        return steps * limits.TIMES_FOR_CALCULUS if is_a_gradient or is_an_integral else steps

    def evaluator(
        self, assumed: Assumptions, layout: Layout, seed: int, context: Context | None, is_small: bool = False
    ) -> Evaluator:
        """An evaluator at the random point of that seed."""
        point = Point(seed, self._counts, layout, assumed.is_symmetric, is_small)
        return Evaluator(
            {}, self.definitions, point, context, assumed.convention, most_work=self.allowed(self.most_work, assumed)
        )

    def agreements(
        self, assumed: Assumptions, layout: Layout, context: Context, seeds: range = range(_SEEDS)
    ) -> Iterator[tuple[int, bool]]:
        """For each seed at which both sides have a value, whether it is the same."""
        for seed in seeds:
            evaluator = self.evaluator(assumed, layout, seed, context)
            try:
                left, right = map(evaluator.value, self.sides)
                is_same = are_close(left, right, self.tolerance)
                if not is_same and context is QUICK and self._derivatives and are_close(left, right, _STEEP):
                    is_same = any(same for _, same in self.agreements(assumed, layout, PRECISE, range(seed, seed + 1)))
            except FAILURES as failure:
                if isinstance(failure, ArithmeticError) and evaluator.work < _CHEAP:
                    continue  # another point may lie in its domain
                return
            finally:
                self.work += evaluator.work
            self.points_compared += 1
            yield seed, is_same

    def disagreeing_seeds(self, assumed: Assumptions, layout: Layout) -> Iterator[int]:
        """The seeds at whose points the sides differ."""
        return (seed for seed, is_same in self.agreements(assumed, layout, self.context) if not is_same)

    def holds(self, assumed: Assumptions, points: int = _AGREEING) -> bool:
        """Whether the sides agree at the first few points where both sides have a value."""
        try:
            results = islice(self.agreements(assumed, self.layout(assumed), self.context), points)
            first = next(results, None)
            return first is not None and first[1] and all(is_same for _, is_same in results)
        except Clash:
            return False

    def is_constant(self, assumed: Assumptions) -> bool:
        """Whether the letters of the left side cancel, as in sin²x + cos²x."""
        return self.may_hold() and self._is_the_same_everywhere(self.sides[0], assumed)

    def has_no_solution(self, assumed: Assumptions) -> bool:
        """Whether the sides keep their distance or their ratio, so that nobody would set out to solve it."""
        left, right = self.sides
        compared = (Sum((left, Negative(right))), Quotient(left, right))
        return any(self._is_the_same_everywhere(each, assumed) for each in compared)

    def _is_the_same_everywhere(self, node: Node, assumed: Assumptions) -> bool:
        try:
            values = (
                self.evaluator(assumed, self.layout(assumed), seed, self.context).value(node) for seed in range(3)
            )
            first = next(values)
            return all(are_close(first, other, self.tolerance) for other in values)
        except (*FAILURES, Clash):
            return False

    def surely_fails(self, assumed: Assumptions) -> bool:
        """Whether it fails at every point, in 50 digits. One that holds in a part of the domain may be meant so."""
        try:
            results = [is_same for _, is_same in self.agreements(assumed, self.layout(assumed), PRECISE)]
        except Clash:
            return True
        by_chance = bool(self._counts) and len(results) == _SEEDS  # small whole numbers may agree once
        return bool(results) and sum(results) <= by_chance and not self._holds_on_another_branch(assumed)

    def _holds_on_another_branch(self, assumed: Assumptions) -> bool:
        """The note may know that a letter is negative, or which sign stands between two bars."""
        if assumed.roles or not any(is_call(node, *_WITH_BRANCHES) or isinstance(node, Cases) for node in self.nodes):
            return False
        if any(is_same for _, is_same in self.agreements(assumed, {}, self.context, _NEGATIVE_SEEDS)):
            return True
        bars = [node for node in dict.fromkeys(self.nodes) if is_call(node, Function.ABS)]
        for signs in islice(product((False, True), repeat=len(bars)), _MOST_SIGNS) if bars else ():
            insides = (Group(bar.parts()[0]) for bar in bars)
            opened: dict[Node, Node] = {
                bar: Group(Negative(inside)) if is_negative else inside
                for bar, inside, is_negative in zip(bars, insides, signs, strict=True)
            }
            left, right = (substituted(side, opened) for side in self.written)
            if Equation(left, right).holds(assumed):
                return True
        return False

    def counter_example(self, assumed: Assumptions) -> CounterExample | None:
        """Small numbers for which the sides differ. For an antiderivative, the values are slopes. Raises Clash."""
        layout = {family: (min(rows, 2), min(columns, 2)) for family, (rows, columns) in self.layout(assumed).items()}
        for seed in range(2 * _SMALL_SEEDS):
            sizes = layout if seed < _SMALL_SEEDS else self.layout(assumed)
            try:
                make = partial(self.evaluator, assumed, sizes, seed % _SMALL_SEEDS, is_small=True)
                (left, right), evaluator = values_of(list(self.sides), make)
                if evaluator.point and not are_close(left, right, 1e-4):
                    return CounterExample({**self._as_text(evaluator.used), **evaluator.point.shown}, left, right)
            except FAILURES:
                continue
        return None

    def _as_text(self, used: set[Node]) -> dict[str, str]:
        """The definitions of those functions, each under its left side."""
        return {
            tex_of(Application(name.function, definition.parameters)): tex_of(definition.body)
            for name, definition in self.definitions.items()
            if name in used and isinstance(name, Application)
        }


@lru_cache(maxsize=16)  # the verdict on a link asks, and then its judge
def may_be_identity(left: Node, right: Node) -> bool:
    """Most equations show at a glance that they are no identities: a letter that stands once cannot cancel."""
    if left.holds(Binder) or right.holds(Binder):
        return Equation(left, right).may_hold()
    return _may_cancel(_counted_letters(left) + _counted_letters(right))


@lru_cache(maxsize=1024)  # a side stands in two links, and several checks ask
def _counted_letters(side: Node) -> list[str]:
    """Each letter as often as it stands, and once more where it may be lost."""
    letters = []
    for node in side.walk():
        if isinstance(node, Symbol):
            letters.append(node.base)
        elif _may_lose_letters(node):
            letters += [part.base for part in node.walk() if isinstance(part, Symbol)]
    return letters


def _may_cancel(letters: list[str]) -> bool:
    """Whether each letter stands twice, or may stand once."""
    return all(letters.count(letter) > 1 or _MAY_STAND_ONCE.fullmatch(letter) for letter in set(letters))


def _may_lose_letters(node: Node) -> bool:
    """As a derivative loses a constant, and a factor 0 everything."""
    if isinstance(node, Product | Power | Quotient):
        return _has_a_zero(node) and any(_has_a_zero(part) for part in node.parts() if not isinstance(part, Binder))
    if isinstance(node, Call):
        is_of_a_letter = len(node.arguments) == 1 and isinstance(node.arguments[0], Symbol)  # det M depends on M
        return node.function in _LOSE_CONSTANTS and not is_of_a_letter
    return isinstance(node, Derivative)


def _has_a_zero(node: Node) -> bool:
    return "0" in [part.text for part in node.walk() if isinstance(part, Number)]


def _means(symbols: set[Symbol], nodes: Sequence[Node]) -> dict[Node, Definition]:
    """Beside a sum over the x_i, x̄ is their mean."""
    means: dict[Node, Definition] = {}
    for symbol in symbols:
        if bar := BARRED_LETTER.fullmatch(symbol.base):
            for total in (node for node in nodes if isinstance(node, Summation)):
                if (term := Symbol(bar[1], total.variable.base)) in free_symbols(total.body):
                    count = Summation(total.variable, total.limits, Number("1"))
                    means[symbol] = Definition(Quotient(Summation(total.variable, total.limits, term), count))
    return means


def conventions_for(nodes: list[Node]) -> list[Convention]:
    """Every convention that could change the value of these nodes, the usual one first."""
    functions = {node.function for node in nodes if isinstance(node, Call) and len(node.arguments) == 1}
    found = [USUAL]
    if any(
        function.name.removeprefix("ARC") in ("SIN", "COS", "TAN", "COT", "SEC", "CSC", "DEGREES")
        for function in functions
    ):
        found.append(USUAL._replace(in_degrees=True))
    if Function.LOG in functions:
        found += [each._replace(log_base=base) for each in found for base in (10, 2)]
    if Function.PERCENT in functions:
        found += [each._replace(percent_is_a_unit=True) for each in found]
    if any("." in text or "," in text for node in nodes if (text := getattr(node, "text", ""))[-4:-3] in (".", ",")):
        found += [each._replace(thousands=".") for each in found]
    return found
