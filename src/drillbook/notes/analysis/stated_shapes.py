"""The shapes that a note states: in words, as a member of a space, or by writing a matrix out."""

import re
from collections.abc import Iterator, Sequence

from drillbook.maths.evaluation.shapes import ONE, Clash, Inference, Shape
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.tree import NotUnderstood, Symbol, TooLarge
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.analysis.formulas import Formula

_SIZE = r" *[\w(][\w+\-() ]{0,14}?"
_SPACE = re.compile(
    rf"\\in\s*\\(?:mathbb|mathbf|Bbb)\s*\{{?[RC]\}}?\s*\^\s*(?:(\w)|\{{({_SIZE})(?:\\times({_SIZE}))?\}})(?![\w^])"
)
_BY = re.compile(rf"\s*({_SIZE})\\times({_SIZE})\s*")
_SUBSCRIPT = re.compile(rf"matrix\}}\s*_\{{({_SIZE})\\times({_SIZE})\}}\s*$")
_IS_A = re.compile(r"\s+(?:is|be|has (?:the )?(?:shape|size))(?: an?)?\s+")
_EQUAL_SIZES = re.compile(r" *(\w) *= *(\w+) *$")
_IS_IN = re.compile(r"\\in(?![A-Za-z])")
_UNDER_AN_OPERATOR = re.compile(r"_\{([^{}]{1,20}\\in\b(?:[^{}]|\{[^{}]*\}){1,40})\}")
Stated = tuple[Symbol, Shape | None]  # None where the shape is not understood


def sizes_said_to_be_equal(formulas: Sequence[Formula]) -> set[frozenset[str]]:
    return {frozenset(map(_size, found.groups())) for formula in formulas if (found := _EQUAL_SIZES.match(formula.tex))}


def _size(text: str) -> str:
    return "+".join(sorted(re.sub(r"[\s()]", "", text).split("+"), reverse=True))


def _name(text: str) -> Symbol | None:
    try:
        return node if isinstance(node := parse_text(text), Symbol) else None
    except (NotUnderstood, TooLarge):
        return None


def in_words(formula: Formula, following: Formula | None) -> list[Stated]:
    text = formula.tex
    stated: list[Stated] = []
    if following and len(text) < 40 and r"\times" in text + following.tex and formula.after == following.before:
        if (size := _BY.fullmatch(following.tex)) and _IS_A.fullmatch(formula.after) and (name := _name(text)):
            stated.append((name, Shape(_size(size[1]), _size(size[2]))))
        if (size := _BY.fullmatch(text)) and formula.after.strip() == "matrix" and (name := _name(following.tex)):
            stated.append((name, Shape(_size(size[1]), _size(size[2]))))
    if _IS_IN.search(text):
        for membership in (text, *_UNDER_AN_OPERATOR.findall(text)):
            stated += _members(membership)
    return stated


def _members(text: str) -> Iterator[Stated]:
    names: list[Symbol | None] = []
    for part in tex.split_at(text, (",", ";", r"\quad", r"\qquad"))[::2]:
        subject, *rest = tex.split_at(part, (r"\in",))
        names.append(_name(subject))
        if rest:
            space = _SPACE.fullmatch("".join(rest).strip(" .\n"))
            shape = space and Shape(_size(space[1] or space[2]), _size(space[3] or "1"), not space[3])
            yield from ((name, shape) for name in names if name)
            names = []


def by_a_literal(chain: Chain) -> Iterator[Stated]:
    last = chain.sides[-1]
    if not (chain.relations and "matrix}" in last.formula.tex and isinstance(name := chain.sides[0].node, Symbol)):
        return
    if size := _SUBSCRIPT.search(last.text):
        yield name, Shape(_size(size[1]), _size(size[2]))
        return
    try:
        shape = Inference(lambda symbol: None, is_strict=False).shape(last.node) if last.node else None
    except Clash:
        shape = None
    # A vector is often written as a row to save space, and then stands for a row or a column as it is needed.
    is_a_vector = shape and shape.rows == ONE and not shape.is_number
    yield name, None if is_a_vector else shape
