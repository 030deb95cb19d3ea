"""Cuts typed text into numbers, names, functions and signs."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from drillbook.drills.marking.conventions import Conventions, Unclear
from drillbook.drills.marking.formula import CONSTANTS, TypedTerm, number
from drillbook.drills.marking.notation import in_one_spelling, notation
from drillbook.drills.marking.numerals import read_numeral

SIGNS = {**{sign: sign for sign in "+-*/^()|%°!,"}, "·": "*", ";": ","}


class TypedToken(NamedTuple):
    """A "number", "name" or "function", each with its term; or a sign, which is its own kind."""

    kind: str
    start: int
    end: int
    term: TypedTerm = TypedTerm("")


@cache
def known_words(variables: tuple[str, ...]) -> dict[str, TypedTerm]:
    """By spelling, the longest first. The variable `x_{1}` may be typed as `x_1` or `x1`."""
    words = {spelling: TypedTerm(name) for name, spellings in notation()["functions"].items() for spelling in spellings}
    words |= {name: TypedTerm("name", text=name) for name in CONSTANTS}
    words |= {word: number(str(count)) for count, word in enumerate(notation()["words"]["numbers"])}
    for name in variables:
        plain = in_one_spelling(name)
        spellings = (plain, re.sub("[()]", "", plain), re.sub("[()_ ]", "", plain))
        words |= dict.fromkeys(spellings, TypedTerm("name", text=name))
    return dict(sorted(words.items(), key=lambda item: -len(item[0])))


def tokens_of(text: str, variables: tuple[str, ...], conventions: Conventions) -> list[TypedToken]:
    """The text is in one spelling. Raises Unclear."""
    tokens, at = [], 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        tokens.append(_token_at(text, at, known_words(variables), conventions))
        at = tokens[-1].end
    return tokens


def _token_at(text: str, at: int, words: dict[str, TypedTerm], conventions: Conventions) -> TypedToken:
    rest = text[at:]
    if rest[0] in SIGNS:
        return TypedToken(SIGNS[rest[0]], at, at + 1)
    if numeral := read_numeral(rest, conventions):
        return TypedToken("number", at, at + numeral[1], numeral[0])
    fitting = [word for word in words if rest[: len(word)].lower() == word.lower()]
    if fitting:
        word = rest[: len(fitting[0])] if rest[: len(fitting[0])] in words else fitting[0]
        if words[word].kind == "log":
            base, length = base_of(word, rest[len(word) :], conventions)
            return TypedToken("function", at, at + len(word) + length, TypedTerm("log", (base,)))
        kind = words[word].kind
        return TypedToken(kind if kind in ("name", "number") else "function", at, at + len(word), words[word])
    if re.match(r"[xX] ?(?:[0-9(]|sqrt)", rest):  # as in 3x10^8
        return TypedToken("*", at, at + 1)
    if rest[0] == "±":
        raise Unclear("With ± this is two values, and one is wanted.")
    whole_words = (found[0] for found in re.finditer(r"[^\W\d_]+", text) if found.start() <= at < found.end())
    raise Unclear(f"“{next(whole_words, rest[0])}” is not known here.")


def base_of(name: str, after: str, conventions: Conventions) -> tuple[TypedTerm, int]:
    """Of a logarithm, and how many characters after its name that takes. `log2(10)` has a base, and `log2` has none."""
    found = re.match(r"_\(([0-9]+|e)\)|_([0-9]+|e)|([0-9]+|e)(?= ?[(|]| [0-9a-z])", after)
    base = (found[1] or found[2] or found[3]) if found else conventions.choose(name, notation()["bases"][name])
    return TypedTerm("name", text="e") if base == "e" else number(base), found.end() if found else 0


def with_commas_for_spaces(text: str, tokens: Sequence[TypedToken], conventions: Conventions) -> list[TypedToken]:
    """In a list, a space may part two entries: `1 -2` may be two, but `1 - 2` is one."""
    parted = list(tokens[:1])
    for before, token in zip(tokens, tokens[1:], strict=False):
        is_a_sign = token.kind in ("+", "-") and text[token.end : token.end + 1] != " "
        opens = is_a_sign or token.kind in ("number", "name", "function", "(")
        is_between = before.end < token.start and before.kind in ("number", "name", ")", "%") and opens
        if is_between and conventions.choose(f"a space parts entries, before {token.kind == '('}", (True, False)):
            parted.append(TypedToken(",", before.end, token.start))
        parted.append(token)
    return parted
