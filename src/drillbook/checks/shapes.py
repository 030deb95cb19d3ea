"""Finds products whose shapes cannot agree, where the note states the shapes."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from drillbook.checks.formulas import Fault, Formula
from drillbook.maths import tex
from drillbook.maths.expression import Node, NotUnderstood, TooLarge, parse
from drillbook.maths.statements import chains
from drillbook.problems import shorten

_SIZE = r"[\w+\-() ]{1,15}?"
_SPACE = re.compile(
    rf"\\in\s*\\(?:mathbb|mathbf|Bbb)\s*\{{?[RC]\}}?\s*\^\s*(?:(\w)|\{{({_SIZE})(?:\\times({_SIZE}))?\}})(?![\w^])"
)
_BY = re.compile(rf"\s*({_SIZE})\\times({_SIZE})\s*")
_SUBSCRIPT = re.compile(rf"matrix\}}\s*_\{{({_SIZE})\\times({_SIZE})\}}\s*$")
_IS_A = re.compile(r"\s+(?:is|be|has (?:the )?(?:shape|size))(?: an?)?\s+")
_SUSPECT = re.compile(r"\\in\b|\\times|matrix\}")
_IN_WORDS = re.compile(r"\\in\b|\\times")
_EQUAL_SIZES = re.compile(r" *(\w) *= *(\w+) *$")
_LITERAL = re.compile(r"\\begin\{[bp]matrix\}(?:[^\\]++|\\\\)*+\\end\{[bp]matrix\}")
_FUNCTION = re.compile(r"\\(?:det|[dt]?frac|sqrt|cdot)(?![A-Za-z])")
_TWO_OPERANDS = re.compile(r"[^\W\d][^=A-Za-z]{0,5000}?[^\W\d]")


class Shape(NamedTuple):
    rows: str
    columns: str
    either_way: bool = False  # a member of ℝⁿ, which some authors write as a row

    def __str__(self) -> str:
        return f"{self.rows}×{self.columns}"


_NUMBER = Shape("1", "1")


class _Clash(Exception):
    pass


def check_shapes(formulas: Sequence[Formula]) -> Iterator[tuple[Formula, Fault]]:
    """A shape in words holds for the rest of the note, unless the note gives the name another. A literal's is local."""
    if not any(_SUSPECT.search(formula.tex) for formula in formulas):
        return
    alike = {frozenset(map(_size, found.groups())) for f in formulas if (found := _EQUAL_SIZES.match(f.tex))}
    at_risk = {formula.scope for formula in formulas if _may_multiply(formula.tex)}
    # Beyond its own scope, a literal matters only by contradicting a shape that is given in words.
    if not any(_IN_WORDS.search(formula.tex) for formula in formulas):
        formulas = [formula for formula in formulas if formula.scope in at_risk]
    statements = [list(_stated(formula, following)) for formula, following in zip_longest(formulas, formulas[1:])]
    told: dict[Node, set[Shape | None]] = {}
    for name, shape in (statement for stated in statements for statement in stated):
        told.setdefault(name, set()).add(shape)
    shapes: dict[Node, Shape | None] = {}
    lasting: dict[Node, Shape | None] = {}
    scope = -1
    for formula, stated in zip(formulas, statements, strict=True):
        if formula.scope != scope:
            shapes, scope = dict(lasting), formula.scope
        shapes.update(stated)
        lasting.update((name, shape) for name, shape in stated if len(told[name]) == 1 and "matrix}" not in formula.tex)
        if not (shapes or "matrix}" in formula.tex) or formula.doubted or formula.scope not in at_risk:
            continue
        for piece in (piece for chain in chains(formula.tex) for piece in chain):
            try:
                _Inference(shapes, alike).shape(parse(piece))
            except (NotUnderstood, TooLarge):
                continue
            except _Clash as clash:
                yield formula, Fault("shape", str(clash), "Check the order, and each transpose.", shorten(piece, 160))
                break


def _may_multiply(text: str) -> bool:
    """Whether any side has two operands that could be matrices."""
    return _TWO_OPERANDS.search(_FUNCTION.sub("", _LITERAL.sub("M", text) if "matrix" in text else text)) is not None


def _size(text: str) -> str:
    return "+".join(sorted(re.sub(r"[\s()]", "", text).split("+"), reverse=True))


def _name(text: str) -> Node | None:
    try:
        return node if (node := parse(text)).op == "name" else None
    except (NotUnderstood, TooLarge):
        return None


def _stated(formula: Formula, following: Formula | None) -> Iterator[tuple[Node, Shape | None]]:
    """None where a name is given a shape that is not understood."""
    text = formula.tex
    if following and len(text) < 40 and formula.after == following.before:
        if (size := _BY.fullmatch(following.tex)) and _IS_A.fullmatch(formula.after) and (name := _name(text)):
            yield name, Shape(_size(size[1]), _size(size[2]))
        if (size := _BY.fullmatch(text)) and formula.after.strip() == "matrix" and (name := _name(following.tex)):
            yield name, Shape(_size(size[1]), _size(size[2]))
    if r"\in" in text:
        names: list[Node | None] = []
        for part in tex.split_at(text, (",", ";", r"\quad", r"\qquad"))[::2]:
            subject, *rest = tex.split_at(part, (r"\in",))
            names.append(_name(subject))
            if rest:
                space = _SPACE.fullmatch("".join(rest).strip(" .\n"))
                shape = space and Shape(_size(space[1] or space[2]), _size(space[3] or "1"), not space[3])
                yield from ((name, shape) for name in names if name)
                names = []
    for first, *others in chains(text) if "matrix}" in text and "=" in text else ():
        if others and (name := _name(first)):
            yield name, _shape_of_literal(others[-1])


def _shape_of_literal(text: str) -> Shape | None:
    if size := _SUBSCRIPT.search(text):
        return Shape(_size(size[1]), _size(size[2]))
    try:
        return _Inference({}, set()).shape(parse(text))
    except (NotUnderstood, TooLarge, _Clash):
        return None


class _Inference:
    def __init__(self, shapes: dict[Node, Shape | None], alike: set[frozenset[str]]) -> None:
        self.shapes, self.alike = shapes, alike

    def shape(self, node: Node) -> Shape | None:
        if node.op == "name":
            return self.shapes.get(node)
        if node.op == "matrix":
            # With letters in it, it may be made of blocks.
            plain = all(part.op != "name" for part in node.walk())
            return Shape(str(len(node.parts)), str(len(node.parts[0].parts))) if plain else None
        parts = [self.shape(part) for part in node.parts]
        if node.op == "transpose":
            return parts[0] and Shape(parts[0].columns, parts[0].rows)
        if node.op == "product":
            return self._product(parts, node.text)
        if node.op == "power":
            return parts[0] if parts[0] and parts[0].rows == parts[0].columns else None
        if node.op in ("sum", "negative", "group", "fraction"):
            agreed = parts[:1] if node.op == "fraction" else parts
            return parts[0] if len({part and part[:2] for part in agreed}) == 1 else None
        return None if node.op == "list" else _NUMBER

    def _fits(self, left: Shape, right: Shape) -> bool:
        sizes = frozenset((left.columns, right.rows))
        # A letter may stand for the number that it meets.
        unsure = len({size.isdigit() for size in sizes}) == 2 and "1" not in sizes
        return len(sizes) == 1 or unsure or sizes in self.alike

    def _product(self, parts: list[Shape | None], signs: str) -> Shape | None:
        result, complete = parts[0], True
        for index, (shape, sign) in enumerate(zip(parts[1:], signs, strict=True), 1):
            if result is None or shape is None:
                result, complete = shape, False
            elif _NUMBER in (result, shape):
                result = shape if result == _NUMBER else result
            elif self._fits(result, shape):
                result = Shape(result.rows, shape.columns)
            elif self._may_mean_something_else(result, shape, sign, parts[index + 1 :]) or not complete:
                return None
            else:
                raise _Clash(f"A {result} matrix cannot be multiplied by a {shape} one.")
        return result if complete else None

    @staticmethod
    def _may_mean_something_else(left: Shape, right: Shape, sign: str, rest: list[Shape | None]) -> bool:
        dot_or_entrywise = sign != " " and left[:2] == right[:2]
        row_vector = left.either_way and right.columns != "1" and left.rows == right.rows
        number_follows = right.rows == "1" and any(shape is None or shape.columns == "1" for shape in rest)
        return dot_or_entrywise or row_vector or number_follows or sign in "×/"
