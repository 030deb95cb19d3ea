"""The value of an expression once more, in NumPy's doubles. It shares no arithmetic with `maths`, only the tree."""

import cmath
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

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
# On the way a value may also be a multiple of I. NumPy's operators raise where the kinds do not fit.
_Operand = Any
_AGREEMENT = 1e-6
_MOST_FACTORS = 10_000
_STEP = 1e-5
_ORDERS = {"<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge}
_ORDERS |= {"=": operator.eq, r"\ne": operator.ne}
_FUNCTIONS: dict[Function, Callable[..., _Operand]] = {
    **{Function[name.upper()]: getattr(np, name) for name in "sin cos tan sinh cosh tanh exp floor ceil".split()},
    **{Function[name.upper()]: getattr(np, name) for name in "arcsin arccos arctan min max mean trace".split()},
    Function.COT: lambda x: 1 / np.tan(x),
    Function.SEC: lambda x: 1 / np.cos(x),
    Function.CSC: lambda x: 1 / np.sin(x),
    Function.COTH: lambda x: 1 / np.tanh(x),
    Function.LN: np.log,
    Function.LOG: lambda x, base=np.e: np.log(x) / np.log(base),
    Function.ROOT: lambda x, degree=2: np.sign(x) * np.abs(x) ** (1 / degree) if degree % 2 else x ** (1 / degree),
    Function.ABS: lambda x: abs(x) if not _is_array(x) else np.linalg.norm(x) if 1 in x.shape else np.linalg.det(x),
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


class _Identity:
    """A multiple of I."""

    __array_ufunc__ = None  # so that an array leaves the operation to us

    def __init__(self, scale: float) -> None:
        self.scale = scale

    def __mul__(self, other: _Operand) -> _Operand:
        if _is_array(other):
            return other * self.scale
        return _Identity(self.scale * (other.scale if isinstance(other, _Identity) else other))

    def __add__(self, other: _Operand) -> _Operand:
        if isinstance(other, _Identity):
            return _Identity(self.scale + other.scale)
        return other + self.scale * np.eye(len(other)) if _is_array(other) else NotImplemented

    __rmul__, __radd__ = __mul__, __add__


def _is_array(value: _Operand) -> bool:
    return not isinstance(value, float) and np.ndim(value) > 0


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
    return not isinstance(value, _Identity) and all(map(cmath.isfinite, entries(value)))


def agree(first: Value, second: Double | Sequence[Double]) -> bool:
    """Whether the two evaluations give the same, to six digits of the largest entry. NaN agrees with nothing."""
    ones, others = entries(doubles(first)), entries(second)
    noise = _AGREEMENT * (max(map(abs, ones)) or 1)
    return len(ones) == len(others) and all(abs(one - other) <= noise for one, other in zip(ones, others, strict=True))


def evaluated(node: Node, known: Doubles) -> Double:
    """The value of an expression whose letters are `known`. NaN where doubles give none.

    A multiple of I comes back as a value that only a further evaluation can use.
    """
    with np.errstate(all="ignore"):
        try:
            value: Double = _Walk(known, {}).value(node)
        except (ArithmeticError, ValueError, TypeError):  # the last for an I where no matrix can stand
            return math.nan
    return value


class _Walk:
    def __init__(self, known: Mapping[Node, _Operand], indices: Mapping[str, int]) -> None:
        self.known, self.indices = known, indices

    def at(self, variable: Symbol, value: _Operand, body: Node, is_index: bool = False) -> _Operand:
        indices = {**self.indices, variable.base: int(value)} if is_index else self.indices
        return _Walk({**self.known, variable: value}, indices).value(body)

    def value(self, node: Node) -> _Operand:
        value = self.of_its_kind(node)
        if isinstance(value, float):
            return np.float64(value)
        return np.float64(np.ravel(value)[0]) if not isinstance(value, _Identity) and np.size(value) == 1 else value

    def of_its_kind(self, node: Node) -> _Operand:
        match node:
            case Symbol():
                return self.symbol(resolved(node, self.indices) if self.indices else node)
            case tree.Number(text):
                return float(text.replace(",", "." if text.count(",") == 1 and "." not in text else ""))
            case tree.Group(inner):
                return self.value(inner)
            case tree.Negative(inner):
                return self.value(inner) * -1
            case tree.Sum(terms):
                return reduce(operator.add, map(self.value, terms))
            case tree.Product(factors, signs):
                return _product(list(map(self.value, factors)), list(signs))
            case tree.Quotient(top, bottom):
                return self.value(top) * (1 / self.value(bottom))
            case tree.Power(base, exponent):
                return _power(self.value(base), self.value(exponent))
            case tree.Transpose(inner):
                value, power = self.value(inner), self.known.get(Symbol("T"), 1)
                return value.T if _is_array(value) else value if _is_array(power) or power == 1 else value**power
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

    def symbol(self, symbol: Symbol) -> _Operand:
        if (value := self.known.get(symbol)) is not None:
            return value
        if (whole := self.known.get(Symbol(symbol.base, "", symbol.upper))) is not None and _is_array(whole):
            place = tuple(int(digit) - 1 for digit in symbol.lower if digit.isdigit())
            return whole[place] if place[1:] else whole.ravel()[place]
        if symbol.base in ("e", r"\pi", r"\infty"):
            return {"e": np.e, r"\pi": np.pi, r"\infty": np.inf}[symbol.base]
        return np.eye(int(symbol.lower)) if symbol.lower.isdigit() else _Identity(1)

    def holds(self, condition: tree.Comparison) -> bool:
        sides = list(map(self.value, condition.sides))
        return all(_ORDERS[mark](*pair) for mark, *pair in zip(condition.relations, sides, sides[1:], strict=False))

    def slope(self, variable: Symbol, body: Node) -> _Operand:
        """By five points, with a step that suits a slope of a slope too."""
        here = np.array(self.value(variable))

        def along(direction: _Operand) -> _Operand:
            far_left, left, right, far_right = (
                self.at(variable, here + 100 * _STEP * steps * direction, body) for steps in (-2, -1, 1, 2)
            )
            return (far_left - 8 * left + 8 * right - far_right) / (1200 * _STEP)

        if not here.ndim:
            return along(1)
        return np.array([along(unit.reshape(here.shape)) for unit in np.eye(here.size)]).reshape(here.shape)

    def binder(self, node: tree.Binder) -> _Operand:
        variable, body = node.variable, node.body
        if node.limits:
            low, high = map(self.value, node.limits)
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
            return np.nansum(weights * stretch * [self.at(variable, place, body) for place in np.tan(angles)])
        indices = np.arange(round(low), round(low + 120 if np.isinf(high) else high) + 1, dtype=float)
        terms = [self.at(variable, index, body, is_index=True) for index in indices]
        is_product = isinstance(node, tree.Multiplication)
        return reduce(_times if is_product else operator.add, terms) if terms else float(is_product)


def _times(left: _Operand, right: _Operand, sign: Sign = Sign.NONE) -> _Operand:
    if sign is Sign.SLASH or not (_is_array(left) and _is_array(right)):
        return left * (1 / right if sign is Sign.SLASH else right)
    if sign is Sign.DOT and left.shape == right.shape and 1 in left.shape:
        return np.vdot(left, right)
    if sign is Sign.CROSS and left.shape == right.shape and left.size == 3:
        return np.cross(left.ravel(), right.ravel()).reshape(left.shape)
    product = left @ right
    return product[0, 0] if product.size == 1 else product


def _product(values: list[_Operand], signs: list[Sign]) -> _Operand:
    result = values[0]
    for at, sign in enumerate(signs, 1):
        try:
            result = _times(result, values[at], sign)
        except ValueError:  # what follows makes a number first, as in X yᵀy
            return _times(result, _product(values[at:], signs[at:]))
    return result


def _power(base: _Operand, exponent: _Operand) -> _Operand:
    return np.linalg.matrix_power(base, round(exponent)) if _is_array(base) else base**exponent
