"""Cuts a typed formula into tokens, a note's symbols among them. Its tables are in `formula_notation.json`."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_letters
from typing import NamedTuple, TypedDict

from drillbook.drills.marking.conventions import Conventions, Unclear
from drillbook.drills.marking.formula import CONSTANTS, TypedTerm
from drillbook.drills.marking.notation import in_one_spelling, notation
from drillbook.drills.marking.numerals import read_numeral
from drillbook.drills.marking.tokens import SIGNS, TypedToken, base_of
from drillbook.resources import TEMPLATES

UNSTATED_BASE = TypedTerm("name", text="base")  # of a bare log
_SHORTEST_WORD = 3  # letters. A shorter one, such as mu or ln, may be a product too


class FormulaNotation(TypedDict):
    """What a formula may be typed with, beyond what a drill's answer may."""

    spellings: list[tuple[str, str, str]]  # each a name, a pattern and its replacement, applied in this order
    letters: dict[str, str]
    functions: dict[str, list[str]]  # these need a bracket


class KnownSymbol(NamedTuple):
    """A symbol of the note. Its `spellings` lack the spaces, underscores and brackets that one is free to type."""

    name: str  # as it is shown, such as "θ_{0}^{*}" or "P(A|B)"
    spellings: tuple[str, ...]
    is_a_function: bool = False


class Vocabulary(NamedTuple):
    """What the formula of one card is read with."""

    symbols: Sequence[KnownSymbol]
    has_arrays: bool
    usual_range: tuple[TypedTerm, ...] = ()  # the index and the limits of a sum that is typed with none


@cache
def formula_notation() -> FormulaNotation:
    """The tables, read at first use."""
    tables: FormulaNotation = json.loads((TEMPLATES / "cards" / "formula_notation.json").read_text("utf-8"))
    return tables


@cache
def _spellings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), plain.replace("$", "\\")) for _, pattern, plain in formula_notation()["spellings"]]


def in_formula_spelling(typed: str) -> str:
    """For example, `\\hat{\\mathbf{y}} @ X.T` becomes `hat(y) * X^T`."""
    text = unicodedata.normalize("NFD", typed)
    for pattern, plain in _spellings():
        text = pattern.sub(plain, text)
    for letter, name in formula_notation()["letters"].items():
        text = text.replace(letter, name)
    return in_one_spelling(text)


def length_spelt(spelling: str, text: str) -> int:
    """How much of the text's opening spells this, or 0. `x_(t-1)` and `x t-1` both spell "xt-1"."""
    at = matched = extra = 0
    while matched < len(spelling) or extra:
        if at == len(text):
            return 0
        character = text[at]
        if character == ")" and extra:
            extra -= 1
        elif spelling[matched : matched + 1] == character:
            matched += 1
        elif not matched or character not in " _(":
            return 0
        elif character == "(":
            extra += 1
        at += 1
    return at


def formula_tokens(text: str, vocabulary: Vocabulary, conventions: Conventions) -> list[TypedToken]:
    """The text is in the spelling of formulas. Raises Unclear."""
    tokens: list[TypedToken] = []
    at = 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        if text[at] == "_" and tokens and tokens[-1].term.kind not in ("sum", "prod"):
            raise _unknown(text, tokens[-1].start)
        kind, length, term = _token_at(text, at, vocabulary, conventions)
        tokens.append(TypedToken(kind, at, at + length, term))
        at += length
    return tokens


def _unknown(text: str, at: int) -> Unclear:
    if re.match("[A-Za-z]{2}", text[at:]):  # in a word, some of whose letters were taken for symbols
        at = len(text[:at].rstrip(ascii_letters))
    found = re.match(r"[A-Za-z]+(?: ?_ ?(?:\([^()]*\)|[A-Za-z0-9]*))?|.", text[at:])
    return Unclear(f"“{found and found[0]}” is not known here.")


def _token_at(text: str, at: int, vocabulary: Vocabulary, conventions: Conventions) -> tuple[str, int, TypedTerm]:
    rest, nothing = text[at:], TypedTerm("")
    if raised := re.match(r"\^ ?(?:\( ?(-?)([Tt]) ?\)|(-?)(T|t(?!heta|au|an)))", rest):
        letter = raised[2] or raised[4]
        is_a_symbol = any(letter in symbol.spellings for symbol in vocabulary.symbols)
        if not is_a_symbol or (vocabulary.has_arrays and not conventions.allow(f"^{letter} is a power")):
            return "'", raised.end(), TypedTerm("inv" if raised[1] or raised[3] else "")
    if rest.startswith("||") and not conventions.allow("|| is two bars"):
        return "‖", 2, nothing
    if rest[0] in "'‖_=":
        return rest[0], 1, nothing
    if rest[0] in SIGNS:
        return SIGNS[rest[0]], 1, nothing
    if numeral := read_numeral(rest, conventions):
        return "number", numeral[1], numeral[0]
    words = list(_words_at(rest, vocabulary))
    letters = [*notation()["greek"].values(), *formula_notation()["letters"].values()]
    whole = [len(name) for name in letters if rest.startswith(name)]
    whole += [length for kind, length, term in words if kind == "function" and term.kind != "symbol"]
    least = max((length for length in whole if length >= _SHORTEST_WORD), default=0)
    is_a_factor = re.match("[A-Za-z](?:sin|cos|tan)", rest) is not None  # asin x may be a times sin x
    fitting = sorted((word for word in words if word[1] >= least or is_a_factor), key=lambda word: -word[1])
    if not fitting:
        raise _unknown(text, at)
    kind, length, term = conventions.choose(" or ".join(word[2].text or word[2].kind for word in fitting), fitting)
    if term.kind != "log":
        return kind, length, term
    word = rest[:length].lower()
    base, more = base_of(word, rest[length:], conventions if word != "log" else Conventions({}))
    return kind, length + more, TypedTerm("log", (base if more or word != "log" else UNSTATED_BASE,))


def _words_at(rest: str, vocabulary: Vocabulary) -> Iterator[tuple[str, int, TypedTerm]]:
    for symbol in vocabulary.symbols:
        for length in sorted({length_spelt(spelling, rest) for spelling in symbol.spellings} - {0}):
            yield "function" if symbol.is_a_function else "name", length, TypedTerm("symbol", text=symbol.name)
    lowered = rest[0].lower() + rest[1:]
    for name, spellings in notation()["functions"].items():
        yield from (("function", len(word), TypedTerm(name)) for word in spellings if lowered.startswith(word))
    for name, spellings in formula_notation()["functions"].items():
        yield from (("function", len(word), TypedTerm(name)) for word in spellings if re.match(rf"{word} ?\(", lowered))
    has_sigma = any(symbol.name.startswith("Σ") for symbol in vocabulary.symbols)
    if series := re.match("sum|prod" if has_sigma else "sum|prod|Sigma", lowered if lowered[:2] != "si" else rest):
        yield "function", series.end(), TypedTerm("prod" if series[0] == "prod" else "sum")
    yield from (("name", len(name), TypedTerm("name", text=name)) for name in CONSTANTS if rest.startswith(name))
