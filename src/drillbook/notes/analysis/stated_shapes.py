"""The shapes that a note states: in words, as a member of a space, or by writing a matrix out."""

import re
from collections.abc import Iterator, Sequence

from drillbook.maths.evaluation.shapes import ONE, Clash, Inference, Shape
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.tokens import Token, split, tokenize
from drillbook.maths.syntax.tree import NotUnderstood, Symbol, TooLarge
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.rows import closers_of
from drillbook.notes.language import any_language

_SIZE = re.compile(r"[\w(][\w+\-() ]{0,14}")  # such as 3, n or (d + 1)
_EQUAL_SIZES = re.compile(r" *(\w) *= *(\w+) *$")
_SPACES = [[font, field] for font in (r"\mathbb", r"\mathbf", r"\Bbb") for field in "RC"]
_LONGEST_NAME_OR_SHAPE = 40  # characters
_LONGEST_SUBSCRIPT = 40  # tokens
Stated = tuple[Symbol, Shape | None]  # None where the shape is not understood


def sizes_said_to_be_equal(formulas: Sequence[Formula]) -> set[frozenset[str]]:
    """The pairs of sizes that formulas such as m = n tie to each other."""
    return {frozenset(found.groups()) for formula in formulas if (found := _EQUAL_SIZES.match(formula.tex))}


def in_words(formula: Formula, following: Formula | None) -> list[Stated]:
    """The shapes that a formula gives its names: as members of a space, or by the words up to the next formula."""
    stated: list[Stated] = []
    if following and (r"\times" in formula.tex or r"\times" in following.tex):
        stated += _in_a_sentence(formula, following)
    if r"\in" in formula.tex:
        for membership in _whole_and_subscripts(tokenize(formula.tex)):
            stated += _members(membership, formula.tex)
    return stated


def by_a_literal(chain: Chain) -> Iterator[Stated]:
    """The shape of a name that a chain sets equal to a matrix which is written out."""
    last = chain.sides[-1]
    if not (chain.relations and "matrix}" in last.formula.tex and isinstance(name := chain.sides[0].node, Symbol)):
        return
    *matrix, subscript = split(last.tokens, ("_",))[0]
    is_labelled = bool(matrix and matrix[-1]) and matrix[-1][-1].text.endswith("matrix}")
    if is_labelled and (shape := _rows_by_columns(_in_braces(subscript), last.formula.tex)):
        yield name, shape
        return
    try:
        shape = Inference(lambda symbol: None, is_strict=False).shape(last.node) if last.node else None
    except Clash:
        shape = None
    # A vector is often written as a row to save space, and then stands for a row or a column as it is needed.
    is_a_vector = shape and shape.rows == ONE and not shape.is_number
    yield name, None if is_a_vector else shape


def _in_a_sentence(first: Formula, second: Formula) -> Iterator[Stated]:
    """As in "$A$ is an $m \\times n$ matrix", or "an $m \\times n$ matrix $A$"."""
    if len(first.tex) >= _LONGEST_NAME_OR_SHAPE or first.after != second.before:
        return
    for words, named, sized in ((FormulaWords.HAS_SHAPE, first, second), (FormulaWords.MATRIX, second, first)):
        if any_language().pattern(words, r"\s*{}\s*").fullmatch(first.after):
            name, shape = _name(tokenize(named.tex)), _rows_by_columns(tokenize(sized.tex), sized.tex)
            if name and shape:
                yield name, shape


def _whole_and_subscripts(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A membership may stand under an operator."""
    if any(token.text == r"\in" for token in tokens):
        yield tokens
        for start, end in sorted(closers_of(tokens).items()):
            if start and tokens[start - 1].text + tokens[start].text == "_{" and end - start < _LONGEST_SUBSCRIPT:
                yield tokens[start + 1 : end]


def _members(tokens: Sequence[Token], tex: str) -> Iterator[Stated]:
    subjects: list[Sequence[Token]] = []
    for part in split(tokens, (",", ";", r"\quad"))[0]:
        subject, *sets = split(part, (r"\in",))[0]
        subjects.append(subject)
        if sets:
            shape = None if sets[1:] else _shape_of_space(sets[0], tex)
            yield from ((name, shape) for name in map(_name, subjects) if name)
            subjects = []


def _shape_of_space(tokens: Sequence[Token], tex: str) -> Shape | None:
    """Of the members of such as R^n or C^{m × n}."""
    field, *powers = split(split(tokens, (".",))[0][0], ("^",))[0]
    if len(powers) != 1 or [token.text for token in field if token.text not in "{}"] not in _SPACES:
        return None
    sizes = _in_braces(powers[0]) or (powers[0] if len(powers[0]) == 1 else ())
    length = _size(sizes, tex)
    return Shape(length, ONE, True) if length else _rows_by_columns(sizes, tex)


def _in_braces(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[1:-1] if tokens and tokens[0].text + tokens[-1].text == "{}" else ()


def _rows_by_columns(tokens: Sequence[Token], tex: str) -> Shape | None:
    sizes = [_size(size, tex) for size in split(tokens, (r"\times",))[0]]
    return Shape(sizes[0], sizes[1]) if len(sizes) == 2 and all(sizes) else None


def _size(tokens: Sequence[Token], tex: str) -> str:
    """A size in one spelling, so that 1 + d is d + 1. Empty if the tokens are no size."""
    written = tex[tokens[0].start : tokens[-1].end] if tokens else ""
    terms = re.sub(r"[ ()]", "", written).split("+")
    return "+".join(sorted(terms, reverse=True)) if _SIZE.fullmatch(written) else ""


def _name(tokens: Sequence[Token]) -> Symbol | None:
    try:
        return node if isinstance(node := parse(tokens, Notation()), Symbol) else None
    except (NotUnderstood, TooLarge):
        return None
