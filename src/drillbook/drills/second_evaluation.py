"""The value of an expression once more, in NumPy's doubles. It shares no arithmetic with `maths`, only the tree."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.surds import Surd
from drillbook.maths.evaluation.values import Value, real
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.indices import resolved
from drillbook.maths.syntax.tree import Function, Node, Sign, Symbol

Floats = NDArray[np.float64]
Double = float | Floats  # a number, or an array of two axes
Doubles = Mapping[Node, Double]
_AGREEMENT = 1e-6
_MOST_FACTORS = 10_000
_TERMS_OF_A_SERIES = 120
_STEP = 1e-3
_CONSTANTS = {"e": math.e, r"\pi": math.pi, r"\infty": math.inf}
_ORDERS = {"<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge}
_ORDERS |= {"=": operator.eq, r"\ne": operator.ne}
_FUNCTIONS: dict[Function, Callable[..., Double]] = {
    **{Function[name.upper()]: getattr(np, name) for name in "sin cos tan sinh cosh tanh exp floor ceil".split()},
    **{Function[name.upper()]: getattr(np, name) for name in "arcsin arccos arctan min max mean trace".split()},
    Function.COT: lambda x: 1 / np.tan(x),
    Function.SEC: lambda x: 1 / np.cos(x),
    Function.CSC: lambda x: 1 / np.sin(x),
    Function.COTH: lambda x: 1 / np.tanh(x),
    Function.LN: np.log,
    Function.LOG: lambda x, base=np.e: np.log(x) / np.log(base),
    Function.ROOT: lambda x, degree=2: np.sign(x) * np.abs(x) ** (1 / degree) if degree % 2 else x ** (1 / degree),
    Function.ABS: lambda x: np.abs(x) if not np.ndim(x) else math.hypot(*x.flat) if 1 in x.shape else np.linalg.det(x),
    Function.NORM: np.linalg.norm,
    Function.DET: np.linalg.det,
    Function.RANK: np.linalg.matrix_rank,
    Function.EIGENVALUES: lambda x: np.sort(np.linalg.eigvals(x).real)[::-1, None],
    Function.GCD: lambda x: np.gcd.reduce(np.rint(x).astype(np.int64).ravel()),
    Function.FACTORIAL: lambda x: math.gamma(x + 1),
    Function.BINOMIAL: lambda n, k: np.prod((n - np.arange(k)) / (k - np.arange(k))) if k < _MOST_FACTORS else np.nan,
    Function.PERCENT: lambda x: x / 100,
    Function.DEGREES: np.radians,
    Function.REAL_PART: np.real,
    Function.IMAGINARY_PART: np.imag,
}


class _Identity(float):
    """A multiple of I. It is NaN to all but a sum or a product, in which it takes the size of the matrix it meets."""

    scale: Double

    def __new__(cls, scale: Double) -> "_Identity":
        identity = super().__new__(cls, math.nan)
        identity.scale = scale
        return identity


def doubles(value: Value) -> Double:
    """One of the first evaluation's values in doubles."""
    if is_matrix(value):
        return np.array([doubles(cell) for cell in value.ravel()]).reshape(value.shape)
    if isinstance(value, Surd):
        return math.fsum(float(times) * math.sqrt(root) for root, times in value.terms.items())
    return float(real(value))


def entries(value: Double | Sequence[Double]) -> list[float]:
    """Its numbers, row by row. They are Python's own, which are compared far sooner than NumPy's are."""
    return [value] if isinstance(value, float) else np.array(value).ravel().tolist()


def is_finite(value: Double) -> bool:
    """Whether an evaluation gave a number or an array."""
    return all(map(math.isfinite, entries(value)))


def agree(first: Value, second: Double | Sequence[Double]) -> bool:
    """Whether the two evaluations give the same, to six digits of the largest entry. NaN agrees with nothing."""
    ones, others = entries(doubles(first)), entries(second)
    noise = _AGREEMENT * (max(map(abs, ones)) or 1)
    return len(ones) == len(others) and all(abs(one - other) <= noise for one, other in zip(ones, others, strict=True))


def evaluated(node: Node, known: Doubles) -> Double:
    """The value of an expression whose letters are `known`. NaN where doubles give none."""
    with np.errstate(all="ignore"):
        try:
            return _Walk(known, {}).value(node)
        except (ArithmeticError, ValueError, TypeError):  # the last for an array where only a number can stand
            return math.nan


class _Walk:
    def __init__(self, known: Doubles, indices: Mapping[str, int]) -> None:
        self.known, self.indices = known, indices

    def at(self, variable: Symbol, value: Double, body: Node, is_index: bool = False) -> Double:
        indices = {**self.indices, variable.base: int(value)} if is_index else self.indices
        return _Walk({**self.known, variable: value}, indices).value(body)

    def value(self, node: Node) -> Double:
        """A number is NumPy's, whose powers and quotients are NaN or infinite where Python's raise or turn complex."""
        value = self.of_its_kind(node)
        if isinstance(value, np.ndarray):
            return np.float64(value.item()) if value.size == 1 else value
        return value if isinstance(value, _Identity) else np.float64(value)

    def of_its_kind(self, node: Node) -> Double:
        match node:
            case Symbol():
                return self.symbol(resolved(node, self.indices) if self.indices else node)
            case tree.Number(text):
                return float(text.replace(",", "." if text.count(",") == 1 and "." not in text else ""))
            case tree.Group(inner):
                return self.value(inner)
            case tree.Negative(inner):
                return _times(self.value(inner), -1.0)
            case tree.Sum(terms):
                return reduce(_plus, map(self.value, terms))
            case tree.Product(factors, signs):
                return _product(list(map(self.value, factors)), signs)
            case tree.Quotient(top, bottom):
                return _times(self.value(top), self.value(bottom), Sign.SLASH)
            case tree.Power(base, exponent):
                return _power(self.value(base), self.value(exponent))
            case tree.Transpose(inner):
                value, power = self.value(inner), self.known.get(Symbol("T"), 1.0)
                if isinstance(value, np.ndarray):
                    return value.T
                return value if isinstance(power, np.ndarray) or power == 1 else _power(value, power)
            case tree.Row(items):
                return np.array([[self.value(item)] for item in items])
            case tree.Matrix(rows):
                return np.array([[self.value(item) for item in row.items] for row in rows])
            case tree.Call(function, arguments) if function in _FUNCTIONS:
                return _FUNCTIONS[function](*map(self.value, arguments))
            case tree.Cases(values, conditions):
                return self.value(values[next((at for at, each in enumerate(conditions) if self.holds(each)), -1)])
            case tree.Derivative(variable, body):
                return self.slope(variable, body)
            case tree.Binder():
                return self.binder(node)
        raise ValueError(node)

    def symbol(self, symbol: Symbol) -> Double:
        if (value := self.known.get(symbol)) is not None:
            return value
        if isinstance(whole := self.known.get(Symbol(symbol.base, "", symbol.upper)), np.ndarray):
            place = tuple(int(digit) - 1 for digit in symbol.lower if digit.isdigit())
            entry: Double = whole[place] if place[1:] else whole.ravel()[place]
            return entry
        if symbol.base in _CONSTANTS:
            return _CONSTANTS[symbol.base]
        return np.eye(int(symbol.lower)) if symbol.lower.isdigit() else _Identity(1.0)

    def holds(self, condition: tree.Comparison) -> bool:
        sides = list(map(self.value, condition.sides))
        return all(_ORDERS[mark](*pair) for mark, *pair in zip(condition.relations, sides, sides[1:], strict=False))

    def slope(self, variable: Symbol, body: Node) -> Double:
        """By five points, with a step that suits a slope of a slope too."""
        here = np.array(self.value(variable))

        def along(direction: Double) -> Double:
            far_left, left, right, far_right = (
                self.at(variable, here + _STEP * steps * direction, body) for steps in (-2, -1, 1, 2)
            )
            return (far_left - 8 * left + 8 * right - far_right) / (12 * _STEP)

        if not here.ndim:
            return along(1.0)
        return np.array([along(unit.reshape(here.shape)) for unit in np.eye(here.size)]).reshape(here.shape)

    def binder(self, node: tree.Binder) -> Double:
        variable, body = node.variable, node.body
        if node.limits:
            low, high = (float(self.value(limit)) for limit in node.limits)
        else:
            indexed = (each for each in tree.free_symbols(body) if each.lower == variable.base)
            low, high = 1, np.size(self.known[Symbol(next(indexed).base)])
        if isinstance(node, tree.Evaluation):
            return self.at(variable, high, body) - self.at(variable, low, body)
        if isinstance(node, tree.Integral):
            # The tangent brings infinite limits in, and the sine smooths a root at either end.
            points, weights = np.polynomial.legendre.leggauss(200)
            start, length = np.arctan(low), np.arctan(high) - np.arctan(low)
            angles = start + length * (1 + np.sin(np.pi * points / 2)) / 2
            stretch = length * np.pi / 4 * np.cos(np.pi * points / 2) / np.cos(angles) ** 2
            return float(np.nansum(weights * stretch * [self.at(variable, place, body) for place in np.tan(angles)]))
        indices = range(round(low), round(low + _TERMS_OF_A_SERIES if math.isinf(high) else high) + 1)
        terms = [self.at(variable, float(index), body, is_index=True) for index in indices]
        is_product = isinstance(node, tree.Multiplication)
        return reduce(_times if is_product else _plus, terms) if terms else float(is_product)


def _plus(left: Double, right: Double) -> Double:
    identity, other = (left, right) if isinstance(left, _Identity) else (right, left)
    if isinstance(identity, _Identity) and isinstance(other, _Identity):
        return _Identity(identity.scale + other.scale)
    if isinstance(identity, _Identity) and isinstance(other, np.ndarray):
        return other + identity.scale * np.eye(len(other))
    return left + right


def _times(left: Double, right: Double, sign: Sign = Sign.NONE) -> Double:
    if sign is Sign.SLASH:
        return _times(left, 1 / right) if isinstance(right, float) else left * (1 / right)
    if isinstance(left, _Identity) or isinstance(right, _Identity):
        one, other = (each.scale if isinstance(each, _Identity) else each for each in (left, right))
        return product if isinstance(product := one * other, np.ndarray) else _Identity(product)
    if not (isinstance(left, np.ndarray) and isinstance(right, np.ndarray)):
        return left * right
    if sign is Sign.DOT and left.shape == right.shape and 1 in left.shape:
        return float(np.vdot(left, right))
    if sign is Sign.CROSS and left.shape == right.shape and left.size == 3:
        return np.cross(left.ravel(), right.ravel()).reshape(left.shape)
    product = left @ right
    return product.item() if product.size == 1 else product


def _product(values: Sequence[Double], signs: Sequence[Sign]) -> Double:
    result = values[0]
    for at, sign in enumerate(signs, 1):
        try:
            result = _times(result, values[at], sign)
        except ValueError:  # what follows makes a number first, as in X yᵀy
            return _times(result, _product(values[at:], signs[at:]))
    return result


def _power(base: Double, exponent: Double) -> Double:
    if isinstance(base, _Identity) or isinstance(exponent, _Identity):  # since NaN to the power 0 would be 1
        return math.nan
    return np.linalg.matrix_power(base, round(float(exponent))) if isinstance(base, np.ndarray) else base**exponent
