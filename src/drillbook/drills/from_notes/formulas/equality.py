"""Reads a formula as a name and the expressions that it equals."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.names import ANGLE_LETTERS, statements_in, triples
from drillbook.drills.from_notes.formulas.unclear_products import NOT_A_FACTOR, why_unclear, without_a_power
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.words import DrillWords, says
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.cursor import text_of
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import Token, starts_symbol, word_of
from drillbook.maths.syntax.tree import Application, Function, Group, Node, Number, Power, Product, Symbol, is_call
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.definitions import is_name
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.rows import LINKS, ROUGHLY

_UPDATES = (r"\leftarrow", r"\gets")
_EQUALITIES = (*LINKS, *_UPDATES)
_USUALLY_FUNCTIONS = frozenset(r"f g h u F G H J K L Q V T \sigma \phi \varphi \psi \Phi \Gamma \delta \ell".split())
_WORDED_NAME = re.compile(r"\\?(?:[A-Za-z]{3,}|\w_\w+)\([^()+=-]+(?:,|\|\||\\\|)[^()+=-]+\)")  # as D_KL(P||Q)
_OPERATORS = (r"\min", r"\max", r"\log", r"\ln", r"\det")
_LONGEST_NAME = 60  # characters


class Equality(NamedTuple):
    """The left side of a formula with one of its right sides."""

    left: str  # as it is written
    right: Node  # whose nodes have their places in the formula's TeX
    written: str  # both sides, with the sign between them
    is_rough: bool
    is_an_assignment: bool  # written with ← or :=
    ends_in_a_number: bool


def equalities_of(formula: Formula, note: Surroundings) -> Iterator[Equality | CannotMakeCard]:
    """For the first and the last right side of the formula's first equation. Raises CannotMakeCard if it has none."""
    tex = formula.tex
    if "$" in tex:
        raise CannotMakeCard(NOT_A_FACTOR)
    if "\u200b" in tex:  # what a browser leaves where a fraction, a script or a matrix was
        raise CannotMakeCard("It was copied from typeset text, and may have lost its layout.")
    found = next((each for each in statements_in(tex, note) if each.relations and all(each.sides)), None)
    if found is None or found.relations[0] not in _EQUALITIES:
        raise CannotMakeCard("It is no equation.")
    left = _as_written(found.sides[0], tex)
    if not _is_a_name(found.sides[0], left):
        raise CannotMakeCard("Its left side is not the name of one quantity.")
    ends_in_a_number = bool(found.sides[2:] and re.fullmatch(r"[-0-9.,\\% ]+", text_of(found.sides[-1])))
    last = next((at for at, each in enumerate(found.relations) if each not in _EQUALITIES), len(found.relations))
    has_letters = any(starts_symbol(token.text) for token in found.sides[last])
    for at in (1, last) if last > 1 and has_letters else (1,):
        side, relation, is_rough = found.sides[at], found.relations[at - 1], ROUGHLY in found.relations[:at]
        sign = ROUGHLY if is_rough else relation if relation in _UPDATES else "="
        try:
            right, written = _read(side, left, formula, note), f"{left} {sign} {_as_written(side, tex)}"
            yield Equality(left, right, written, is_rough, relation not in ("=", ROUGHLY), ends_in_a_number)
        except CannotMakeCard as reason:
            yield reason


def _as_written(tokens: Sequence[Token], tex: str) -> str:
    """With the size of an opening bracket, which the tokens leave out."""
    before = re.search(r"\\(?:[bB]igg?l?|rm)\s*$", tex[: tokens[0].start])
    text = " ".join(tex[before.start() if before else tokens[0].start : tokens[-1].end].split())
    return re.sub(r"\\\\|&", " ", text) if r"\begin" not in text else text


def _is_a_name(tokens: Sequence[Token], text: str) -> bool:
    if len(text) > _LONGEST_NAME:
        return False
    if _WORDED_NAME.fullmatch(key_of(text)) and tokens[0].text not in _OPERATORS:
        return True
    with suppress(tree.NotUnderstood, tree.TooLarge):
        node = tree.ungrouped(parse(tokens, Notation()))
        if isinstance(node, Power) and node.exponent == Number("2"):
            node = node.base
        if is_call(node, Function.NORM, Function.ABS):
            node = node.parts()[0]
        if isinstance(node, Product) and len(node.factors) == 2 and word_of(tokens[0].text):  # "Adjusted R²"
            second = tex_of(node.factors[1])
            is_a_variable = r"\operatorname" in text and len(second) == 1 and second.islower()  # as in sgn x
            return node.signs == (tree.Sign.NONE,) and not (is_a_variable or second in ANGLE_LETTERS)
        if isinstance(node, Product):  # as H(p | q) may be read
            return bool(re.fullmatch(r"[^()+]+\([^+]*\)", text)) and len(node.factors) == 2 and "|" in key_of(text)
        is_an_operator = isinstance(node, Application) and node.function.base in (r"\lim", r"\min", r"\max")
        return (
            (is_name(node) or is_call(node, *tree.FUNCTIONS_OF_CHANCE)) and not is_an_operator and node != Symbol("e")
        )
    return bool(re.fullmatch(r"(?:\\\||\|\|)\w(?:\\\||\|\|)_\w", key_of(text)))


def _read(tokens: Sequence[Token], left: str, formula: Formula, note: Surroundings) -> Node:
    try:
        notation = Notation(has_densities=bool(re.search(r"p\([^()]*(?:\||\\mid)", formula.tex)))
        node = parse(tokens, notation)
        if applied := {name for name in notation.maybe_applied if _is_a_function(name, tokens, left, note)}:
            node = parse(tokens, Notation(frozenset(("f", *applied)), has_densities=notation.has_densities))
    except (tree.NotUnderstood, tree.TooLarge) as error:
        raise CannotMakeCard(f"Its right side cannot be read: {error}.") from None
    if node.holds(Application):
        node = _with_factors_apart(node, left, formula.span.line, note)
    if reason := why_unclear(node, formula.tex):
        raise CannotMakeCard(reason)
    return _with_r_squared(node) if "R" in formula.tex and note.mentions(DrillWords.ON_REGRESSION_FIT) else node


def _is_a_function(name: str, tokens: Sequence[Token], left: str, note: Surroundings) -> bool:
    """Of a letter before a bracket, which is a factor if the formula uses it without one too."""
    letter, text = name.rstrip("_"), text_of(tokens)
    is_also_plain = any(one == letter and other not in ("(", "_") for one, other, _ in triples(tokens))
    if is_also_plain or re.search(rf"{re.escape(letter)}(?:_\w|_\{{\w+\}})?\(1[-+]", text):
        return False
    # A factor's bracket holds a sum, and not one such as n − 1, which is how a sequence is indexed.
    holds_no_sum = re.search(rf"{re.escape(letter)}\((?:[^()+-]*|[a-z][-+][0-9a-z])\)", text)
    is_usual = letter in _USUALLY_FUNCTIONS and letter not in note.left_sides  # K = P/(P + R) makes K a number
    return bool(holds_no_sum or is_usual or key_of(left).startswith(letter + "(") or name in note.applied_names)


def _with_factors_apart(node: Node, left: str, line: int, note: Surroundings) -> Node:
    """c(v)² is c · v² if c is a coefficient. If nothing says what c is, it may be either."""
    applied = without_a_power(node)
    if isinstance(applied, Application) and len(applied.arguments) == 1 and applied.function not in note.functions:
        name, inside = applied.function, applied.arguments[0]
        legend = " ".join(note.explanations(tex_of(name), line)[:1])
        depends_on_it = key_of(tex_of(inside)) in key_of(left) or note.explains(tex_of(applied))
        is_a_number = says(DrillWords.COEFFICIENT, legend) and not says(DrillWords.NO_COEFFICIENT, legend)
        if is_a_number and not depends_on_it and not is_call(inside, Function.PROBABILITY):
            factor = Power(Group(inside), node.exponent) if isinstance(node, Power) else Group(inside)
            return Product((name, factor), (tree.Sign.DOT,))
        # Brackets keep a power from being misread on a name with a script or a Δ.
        if isinstance(node, Power) and isinstance(inside, Symbol) and not depends_on_it:
            is_a_function = legend or name.base in _USUALLY_FUNCTIONS or word_of(name.base)
            if tex_of(inside).startswith(r"\Delta") or (inside.lower and not is_a_function):
                raise CannotMakeCard(f"Its {tex_of(node)} may be a product or the value of a function.")
    return node.with_parts(lambda part: _with_factors_apart(part, left, line, note))


def _with_r_squared(node: Node) -> Node:
    """R² is one quantity."""
    match node:
        case Power(Symbol("R", lower, ""), Number("2")):
            return Symbol("R", lower, "2")
    return node.with_parts(_with_r_squared)
