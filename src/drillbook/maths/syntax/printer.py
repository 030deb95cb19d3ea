"""A tree as TeX that the parser reads back as the same tree."""

from collections.abc import Iterable
from functools import lru_cache

from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Cases,
    Comparison,
    Derivative,
    Evaluation,
    Function,
    Group,
    Integral,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    Sum,
    Summation,
    Symbol,
    Transpose,
    Unread,
)

_FORMS = {
    Function.ABS: r"\left|{}\right|",
    Function.NORM: r"\left\|{}\right\|",
    Function.FLOOR: r"\lfloor {} \rfloor",
    Function.CEIL: r"\lceil {} \rceil",
    Function.BINOMIAL: r"\binom{{{}}}{{{}}}",
    Function.EXPECTATION: "E[{}]",
    Function.PROBABILITY: "P({})",
    Function.NOT: r"\neg {}",
}
_SUFFIXES = {Function.FACTORIAL: "!", Function.PERCENT: r"\%", Function.DEGREES: r"^\circ"}
_CONNECTIVES = {Function.AND: r" \cap ", Function.OR: r" \cup ", Function.GIVEN: r" \mid "}
_WORDS = {Function.TRACE: "tr", Function.RANK: "rank", Function.VARIANCE: "Var", Function.COVARIANCE: "Cov"}
_WORDS |= {Function.REAL_PART: "Re", Function.IMAGINARY_PART: "Im", Function.MEAN: "mean", Function.EIGENVALUES: "eig"}


@lru_cache(maxsize=4096)  # a drill prints its formula for each of its variants
def tex_of(node: Node) -> str:
    """The tree as TeX. Brackets are added only where a tree that was not parsed needs them."""
    match node:
        case Number():
            return node.text.replace(",", "{,}")
        case Symbol():
            primes, upper = "'" * node.upper.count("'"), node.upper.replace("'", "")
            return node.base + primes + _script("_", node.lower) + _script("^", upper)
        case Group(inner):
            return f"({tex_of(inner)})"
        case Negative(inner):
            return "-" + _bracketed(inner, Sum)
        case Sum((first, *terms)):
            signed = (f" - {tex_of(t)[1:]}" if isinstance(t, Negative) else f" + {tex_of(t)}" for t in terms)
            return tex_of(first) + "".join(signed)
        case Product((first, *factors), signs):
            return _bracketed(first, Sum, Negative) + "".join(map(_next_factor, signs, factors))
        case Quotient(top, bottom):
            return rf"\frac{{{tex_of(top)}}}{{{tex_of(bottom)}}}"
        case Power(base, exponent):
            return f"{_base(base)}^{{{tex_of(exponent)}}}"
        case Transpose(inner):
            return f"{_base(inner)}^T"
        case Call():
            return _call(node)
        case Application(function, arguments):
            return f"{tex_of(function)}({_listed(arguments)})"
        case Row(items):
            return f"({_listed(items)})"
        case Matrix(rows, has_brackets):
            name = "bmatrix" if has_brackets else "matrix"
            body = r" \\ ".join(_listed(row.items, " & ") for row in rows)
            return rf"\begin{{{name}}} {body} \end{{{name}}}"
        case Comparison((first, *sides), relations):
            return tex_of(first) + "".join(f" {mark} {tex_of(s)}" for mark, s in zip(relations, sides, strict=True))
        case Cases(values, conditions):
            written = [*map(tex_of, conditions), r"\text{otherwise}"]
            body = r" \\ ".join(f"{tex_of(value)} & {when}" for value, when in zip(values, written, strict=False))
            return rf"\begin{{cases}} {body} \end{{cases}}"
        case Derivative(variable, body):
            return rf"\frac{{\partial {tex_of(body)}}}{{\partial {tex_of(variable)}}}"
        case Binder():
            return _binder(node)
        case Unread():
            return node.text
    raise TypeError(node)


def _script(mark: str, text: str) -> str:
    return f"{mark}{{{text}}}" if text else ""


def _listed(nodes: Iterable[Node], between: str = ", ") -> str:
    return between.join(map(tex_of, nodes))


def _bracketed(node: Node, *loose: type[Node]) -> str:
    return f"({tex_of(node)})" if isinstance(node, loose) else tex_of(node)


def _base(node: Node) -> str:
    is_suffixed = isinstance(node, Call) and node.function in _SUFFIXES
    if is_suffixed or isinstance(node, Power | Transpose):
        return f"{{{tex_of(node)}}}"
    return _bracketed(node, Sum, Negative, Product, Binder)


def _next_factor(sign: Sign, factor: Node) -> str:
    if sign is not Sign.NONE:
        return f" {sign.value} {_bracketed(factor, Sum)}"
    written = _bracketed(factor, Sum, Negative)
    return (r" \cdot " if written[0].isdigit() else " ") + written


def _call(node: Call) -> str:
    function, arguments = node.function, [tex_of(argument) for argument in node.arguments]
    if function in _FORMS:
        return _FORMS[function].format(*arguments)
    if function in _SUFFIXES:
        return _base(node.arguments[0]) + _SUFFIXES[function]
    if function in _CONNECTIVES:
        return _CONNECTIVES[function].join(arguments)
    if function is Function.ROOT:
        return r"\sqrt" + "".join(f"[{degree}]" for degree in arguments[1:]) + f"{{{arguments[0]}}}"
    name = rf"\operatorname{{{_WORDS[function]}}}" if function in _WORDS else function.value
    if function is Function.LOG and arguments[1:]:
        return f"{name}_{{{arguments[1]}}}({arguments[0]})"
    return name + (arguments[0] if isinstance(node.arguments[0], Row) else f"({', '.join(arguments)})")


def _binder(node: Binder) -> str:
    variable, ends = tex_of(node.variable), [tex_of(limit) for limit in node.limits]
    between = "_{{{}}}^{{{}}}".format(*ends) if ends else ""
    if isinstance(node, Evaluation):
        return f"[{tex_of(node.body)}]{between}"
    if isinstance(node, Integral):
        return rf"\int{between} {tex_of(node.body)} \, d{variable}"
    over = f"_{{{variable}={ends[0]}}}^{{{ends[1]}}}" if ends else f"_{{{variable}}}"
    return (r"\sum" if isinstance(node, Summation) else r"\prod") + f"{over} {_bracketed(node.body, Sum)}"
