"""Reads a formula as a name and the expressions that it equals. What could be misread is refused."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.cursor import Cursor, text_of
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import Token, is_letter, starts_symbol, tokenize, word_of
from drillbook.maths.syntax.tree import (
    Application,
    Call,
    Derivative,
    Function,
    Group,
    Node,
    NotUnderstood,
    Number,
    Power,
    Product,
    Sign,
    Symbol,
    TooLarge,
    free_symbols,
    is_call,
    ungrouped,
)
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.definitions import is_name
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.statements import LINKS, ROUGHLY, statements_of

_UPDATES = (r"\leftarrow", r"\gets")
_ABBREVIATIONS = frozenset("TP TN FP FN SE SD SS MS df std var avg err acc lr pH".split())
_USUALLY_FUNCTIONS = frozenset(r"f g h u F G H J K L Q V T \sigma \phi \varphi \psi \Phi \Gamma \delta \ell".split())
_ANGLES = (r"\theta", r"\phi", r"\varphi", r"\alpha", r"\beta", r"\gamma")
_ANGULAR = frozenset((r"\omega", r"\pi", "k"))  # after which an argument goes on without brackets
_OF_AN_ARGUMENT = (Function.SIN, Function.COS, Function.TAN, Function.LN, Function.LOG, Function.EXP)
_WIDE_SPACE = re.compile(r"\\[ ;:]|~|\\(?:q?quad|h?space)|\\,\s*\\,")
_IN_SQUARE_BRACKETS = re.compile(r"(?:\\left)?\[[^+-]*\]")
_OF_REGRESSION = re.compile(r"regression|determination|r.squared|регресс")
_WORDED_NAME = re.compile(
    r"\\?(?:[A-Za-z]{3,}|\w_\w+)\([^()+=-]+(?:,|\|\||\\\|)[^()+=-]+\)"
)  # as cos(a, b) or D_KL(P||Q)
_MAY_ACT_ON_THE_NEXT = (r"\Delta", r"\nabla", r"\partial", r"\triangle")
_OPERATORS = (r"\min", r"\max", r"\log", r"\ln", r"\det")
_IN_OTHER_LANGUAGES = {
    **{"sen": r"\sin", "senh": r"\sinh", "arcsen": r"\arcsin", "tg": r"\tan", "tgh": r"\tanh", "arctg": r"\arctan"},
    **{"ctg": r"\cot", "cotg": r"\cot", "cotan": r"\cot", "cosec": r"\csc"},
}
_SAYS_NUMBER = re.compile(r"coeffici|constant|factor|\bmass\b|\brate\b|\bgain\b|stiffness|density|parameter")
_LONGEST_NAME = 60  # characters


class Statement(NamedTuple):
    left: str  # as it is written
    right: Node
    written: str  # both sides, with the sign between them
    is_rough: bool
    tex: str  # the whole formula, in which the nodes have their places
    is_an_assignment: bool  # written with ← or :=
    ends_in_a_number: bool


def tokens_of(tex: str, note: Surroundings) -> list[Token]:
    return _with_names_joined(_with_plain_sums(_with_functions_in_english(tokenize(tex))), note)


def statements(formula: Formula, note: Surroundings) -> Iterator[Statement | CannotMakeCard]:
    """For the first and the last right side of the formula's first equation."""
    tex, tokens = formula.tex, tokens_of(formula.tex, note)
    relations = (*LINKS, *_UPDATES)
    found = next((each for each in statements_of(tokens, tex) if each.relations and all(each.sides)), None)
    if "$" in tex:
        yield CannotMakeCard("it holds a unit, a remark or a differential")
        return
    if "\u200b" in tex:  # what a browser leaves where a fraction, a script or a matrix was
        yield CannotMakeCard("it was copied from typeset text, and may have lost its layout")
        return
    if found is None or found.relations[0] not in relations:
        yield CannotMakeCard("it is no equation")
        return
    left = _as_written(found.sides[0], tex)
    if not _is_a_name(found.sides[0], left):
        yield CannotMakeCard("its left side is not the name of one quantity")
        return
    ends_in_a_number = bool(found.sides[2:] and re.fullmatch(r"[-0-9.,\\% ]+", text_of(found.sides[-1])))
    for at, relation in enumerate(found.relations):
        if relation not in relations:
            return
        is_on_the_way = at < len(found.relations) - 1 and found.relations[at + 1] in relations
        if at and (is_on_the_way or not any(map(starts_symbol, (token.text for token in found.sides[at + 1])))):
            continue
        side, is_rough = found.sides[at + 1], ROUGHLY in found.relations[: at + 1]
        sign = ROUGHLY if is_rough else relation if relation in _UPDATES else "="
        try:
            right, written = _read(side, left, formula, note), f"{left} {sign} {_as_written(side, tex)}"
            yield Statement(left, right, written, is_rough, tex, relation not in ("=", ROUGHLY), ends_in_a_number)
        except CannotMakeCard as reason:
            yield reason


def _as_written(tokens: Sequence[Token], tex: str) -> str:
    """With the braces and sizes that the tokens leave out, as those of \\boxed{…}, balanced."""
    before = re.search(r"\\(?:[bB]igg?l?|rm)\s*$", tex[: tokens[0].start])
    text = " ".join(tex[before.start() if before else tokens[0].start : tokens[-1].end].split())
    return re.sub(r"\\\\|&", " ", text) if r"\begin" not in text else text


def _is_a_name(tokens: Sequence[Token], text: str) -> bool:
    if len(text) > _LONGEST_NAME:
        return False
    if _WORDED_NAME.fullmatch(key_of(text)) and tokens[0].text not in _OPERATORS:
        return True
    with suppress(NotUnderstood, TooLarge):
        node = ungrouped(parse(tokens, Notation()))
        if isinstance(node, Power) and node.exponent == Number("2"):
            node = node.base
        if is_call(node, Function.NORM, Function.ABS):
            node = node.parts()[0]
        if isinstance(node, Product) and len(node.factors) == 2 and word_of(tokens[0].text):  # "Adjusted R²"
            second = tex_of(node.factors[1])
            is_applied = second in _ANGLES or (
                r"\operatorname" in text and len(second) == 1 and second.islower()
            )  # as sgn x is
            return node.signs == (Sign.NONE,) and not is_applied
        if isinstance(node, Product):  # as H(p | q) may be read
            return bool(re.fullmatch(r"[^()+]+\([^+]*\)", text)) and len(node.factors) == 2 and "|" in key_of(text)
        is_of_chance = is_call(node, Function.PROBABILITY, Function.EXPECTATION, Function.VARIANCE, Function.COVARIANCE)
        is_an_operator = isinstance(node, Application) and node.function.base in (r"\lim", r"\min", r"\max")
        return (is_name(node) or is_of_chance) and not is_an_operator and node != Symbol("e")
    return bool(re.fullmatch(r"(?:\\\||\|\|)\w(?:\\\||\|\|)_\w", key_of(text)))


def _with_functions_in_english(tokens: Sequence[Token]) -> list[Token]:
    """sen θ is sin θ, and tg θ no product of three letters."""
    changed: list[Token] = []
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.text.isalpha())]
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        spelled = _IN_OTHER_LANGUAGES.get("".join(token.text for token in run))
        if spelled and following and following[0].text in ("(", *_ANGLES):
            changed.append(Token(spelled, run[0].start, run[-1].end))
        else:
            changed += (
                Token(_IN_OTHER_LANGUAGES.get(word_of(each.text), each.text), each.start, each.end) for each in run
            )
    return changed


def _with_plain_sums(tokens: Sequence[Token]) -> list[Token]:
    """In statistics, a bare sum runs over the data x. P(1 + r) is a product."""
    has_indices = any(one.text == "_" and {a.text, b.text} & {*"ijkn"} for one, a, b in _triples(tokens))
    changed: list[Token] = []
    for token, following, third in _triples(tokens):
        changed.append(token)
        if token.text == r"\sum" and following.text not in ("_", "^") and not has_indices:
            changed += (Token(text, token.end, token.end) for text in ("_", "x"))
        elif token.text in ("P", "E") and (following.text, third.text) == ("(", "1"):
            changed.append(Token(r"\cdot", token.end, token.end))
    return changed


def _triples(tokens: Sequence[Token]) -> Iterator[tuple[Token, Token, Token]]:
    padded = [*tokens, Token("", 0, 0), Token("", 0, 0)]
    return zip(padded, padded[1:], padded[2:], strict=False)


def _with_names_joined(tokens: list[Token], note: Surroundings) -> list[Token]:
    """TP is one quantity, and IR two. Words in a row are one name too."""
    runs: list[list[Token]] = []
    for before, token in pairwise([Token("", -1, -1), *tokens]):
        is_glued = before.text.isalpha() and token.text.isalpha() and before.end == token.start
        is_a_script = len(runs) > 1 and len(runs[-1]) == 1 and runs[-2][-1].text in ("_", "^", *lexicon.DECORATIONS)
        if is_glued and not is_a_script:
            runs[-1].append(token)
        else:
            runs.append([token])
    alone = {run[0].text for run in runs if len(run) == 1} | note.names
    joined: list[Token] = []
    for at, run in enumerate(runs):
        letters = "".join(token.text for token in run)
        is_in_a_script = [each[-1].text for each in runs[max(0, at - 2) : at]] == ["_", "{"]
        is_left = not at and len(runs) > 1 and runs[1][0].text in (*LINKS, "_", "(") and letters not in ("PV", "pV")
        is_defined = letters in note.left_sides and not is_left
        is_explained = bool(run[1:]) and note.explains(letters + _subscript_in(runs[at + 1 : at + 12]))
        if run[1:] and not is_in_a_script and _is_one_name(letters, alone, is_defined, is_explained):
            run = [Token(rf"\text{{{letters}}}", run[0].start, run[-1].end)]
        joined += run
    return [token for is_word, run in groupby(joined, _is_part_of_a_name) for token in _one_word(list(run), is_word)]


def _subscript_in(following: list[list[Token]]) -> str:
    rest = Cursor([token for run in following for token in run])
    with suppress(NotUnderstood):
        return "_" + text_of(rest.argument()) if rest.accept("_") else ""
    return ""


def _is_one_name(letters: str, alone: set[str], is_defined: bool, is_explained: bool) -> bool:
    """RC is a product in a note on RC circuits, since R and C stand alone there too."""
    if is_explained and not set(letters) & alone and letters[0] not in "dD":
        return True
    is_a_word = (letters in alone or len(letters) > 2) and not set(letters) <= alone
    return letters in _ABBREVIATIONS or (letters.isupper() and (is_defined or is_a_word))


def _is_part_of_a_name(token: Token) -> bool:
    word = word_of(token.text)
    return bool(word) and word == word.strip() and not re.match(r"(?i)(?:where|with|for|if|and|or)\b", word)


def _one_word(run: list[Token], is_word: bool) -> list[Token]:
    if not (is_word and run[1:]):
        return run
    return [Token(rf"\text{{{' '.join(word_of(token.text) for token in run)}}}", run[0].start, run[-1].end)]


def _read(tokens: Sequence[Token], left: str, formula: Formula, note: Surroundings) -> Node:
    tex = formula.tex
    try:
        notation = Notation(has_densities=bool(re.search(r"p\([^()]*(?:\||\\mid)", tex)))
        node = parse(tokens, notation)
        if applied := {name for name in notation.maybe_applied if _is_a_function(name, tokens, left, note)}:
            node = parse(tokens, Notation(frozenset(("f", *applied)), has_densities=notation.has_densities))
    except (NotUnderstood, TooLarge) as error:
        raise CannotMakeCard(f"its right side cannot be read: {error}") from None
    node = _with_factors_apart(node, left, formula.span.line, note)
    for part in node.walk():
        if isinstance(part, Product) and (_has_loose_words(part) or _has_a_gap(part, tex)):
            raise CannotMakeCard("it holds a unit, a remark or a differential")
        if isinstance(part, Product) and any(map(_may_act_on_the_next, part.factors[:-1])):
            raise CannotMakeCard("one of its letters may act on the next, as Δ does")
        if isinstance(part, Product) and part.factors[-1] == Symbol(r"\Omega"):
            raise CannotMakeCard("it holds a unit, a remark or a differential")
        if is_call(part, *_OF_AN_ARGUMENT) and _may_end_sooner(part.parts()[0], tex):
            raise CannotMakeCard("it does not show where a function's argument ends")
    return _with_r_squared(node) if _OF_REGRESSION.search(note.lowered) else node


def _with_factors_apart(node: Node, left: str, line: int, note: Surroundings) -> Node:
    """c(v)² is c · v² if c is a coefficient. If nothing says what c is, it may be either."""
    applied = node.base if isinstance(node, Power) else node
    if isinstance(applied, Application) and len(applied.arguments) == 1 and applied.function not in note.functions:
        name, inside = tex_of(applied.function), applied.arguments[0]
        told = " ".join(note.explanations(name, line)[:1])
        depends_on_it = key_of(tex_of(inside)) in key_of(left) or note.explains(tex_of(applied))
        is_a_number = _SAYS_NUMBER.search(told) and not re.search(r"function|distribution|probab", told)
        if is_a_number and not depends_on_it and not is_call(inside, Function.PROBABILITY):
            factor = Power(Group(inside), node.exponent) if isinstance(node, Power) else Group(inside)
            return Product((applied.function, factor), (Sign.DOT,))
        is_a_function = told or applied.function.base in _USUALLY_FUNCTIONS or word_of(applied.function.base)
        # Brackets keep a power from being misread on a name with a script or a Δ.
        needs_brackets = isinstance(node, Power) and isinstance(inside, Symbol)
        is_a_change = needs_brackets and tex_of(inside).startswith(r"\Delta")
        has_a_script = needs_brackets and isinstance(inside, Symbol) and bool(inside.lower)
        if not depends_on_it and (is_a_change or (has_a_script and not is_a_function)):
            raise CannotMakeCard(f"{tex_of(node)} may be a product or the value of a function")
    return node.with_parts(lambda part: _with_factors_apart(part, left, line, note))


def _may_act_on_the_next(factor: Node) -> bool:
    return isinstance(factor, Symbol) and (factor.base in _MAY_ACT_ON_THE_NEXT or factor == Symbol(r"\delta"))


def _with_r_squared(node: Node) -> Node:
    """R² is one quantity."""
    match node:
        case Power(Symbol("R", lower, ""), Number("2")):
            return Symbol("R", lower, "2")
    return node.with_parts(_with_r_squared)


def _has_a_gap(product: Product, tex: str) -> bool:
    """What follows a wide space, or ends a product in square brackets, is a unit or a remark."""
    steps = zip(product.factors, product.signs, product.factors[1:], strict=False)
    gaps = (tex[before.end : after.start] for before, sign, after in steps if sign is Sign.NONE)
    last = tex[product.factors[-1].start : product.end]
    return any(map(_WIDE_SPACE.search, gaps)) or bool(
        _IN_SQUARE_BRACKETS.fullmatch(last) and product.signs[-1] is Sign.NONE
    )


def _is_a_function(name: str, tokens: Sequence[Token], left: str, note: Surroundings) -> bool:
    """Of a letter before a bracket, which is a factor if the formula uses it without one too."""
    letter = name.rstrip("_")
    is_also_plain = any(one.text == letter and other.text not in ("(", "_") for one, other, _ in _triples(list(tokens)))
    is_applied = key_of(left).startswith(letter + "(") or name in note.applied_names
    # A factor's bracket holds a sum, and not one such as n − 1, which is how a sequence is indexed.
    holds_no_sum = re.search(rf"{re.escape(letter)}\((?:[^()+-]*|[a-z][-+][0-9a-z])\)", text_of(tokens))
    is_a_factor = re.search(rf"{re.escape(letter)}(?:_\w|_\{{\w+\}})?\(1[-+]", text_of(tokens))
    is_usual = letter in _USUALLY_FUNCTIONS and letter not in note.left_sides  # K = P/(P + R) makes K a number
    return not (is_also_plain or is_a_factor) and bool(is_applied or holds_no_sum or is_usual)


def _has_loose_words(product: Product) -> bool:
    for before, sign, after in zip(product.factors, product.signs, product.factors[1:], strict=False):
        one, other = (each.base if isinstance(each, Power) else each for each in (before, after))
        if sign is not Sign.NONE or not isinstance(other, Symbol | Application | Call | Derivative):
            continue
        is_word = [isinstance(each, Symbol) and bool(word_of(each.base)) for each in (one, other)]
        is_a_coefficient = isinstance(one, Number) or (isinstance(one, Symbol) and one.base in lexicon.GREEK)
        is_an_abbreviation = isinstance(other, Symbol) and word_of(other.base).isupper()
        if is_word[1] and not (is_an_abbreviation or (is_a_coefficient and after is not product.factors[-1])):
            return True
        if is_word[0] and isinstance(other, Symbol):
            return True
        if one in (Symbol("d"), Symbol(r"\delta")) and isinstance(other, Symbol) and is_letter(other.base):
            return True
    return False


def _may_end_sooner(argument: Node, tex: str) -> bool:
    """As in F cos θ d."""
    letters = free_symbols(argument) if isinstance(argument, Product) else []
    is_bracketed = tex[: argument.start].rstrip().endswith(("(", "[", "{"))
    return len(letters) > 1 and not is_bracketed and letters[0].base not in _ANGULAR
