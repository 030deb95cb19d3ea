"""Brings text from any keyboard into one spelling. Its tables are in `notation.json`, which the card reads too."""

import json
import re
import unicodedata
from functools import cache
from typing import NamedTuple, TypedDict

from drillbook.resources import TEMPLATES


class AnswerNotation(TypedDict):
    """The signs and words that an answer may be typed with. A learner's language need not be that of the note."""

    same_as: dict[str, list[str]]  # each sign with its other spellings, replaced in this order
    habits: list[tuple[str, str, str]]
    zeros: str  # of other scripts, whose digits follow their zero
    greek: dict[str, str]
    functions: dict[str, list[str]]
    bases: dict[str, list[str]]  # that each name of a logarithm may mean
    units: dict[str, list[str]]  # the spellings of a base unit, or of a product of other units
    prefixes: list[tuple[str, int]]  # each with its power of ten; a later one wins
    words: dict[str, list[str]]  # by meaning; the "numbers" count from zero


class Habit(NamedTuple):
    """A loose way of writing. Where its pattern is found, the text with its replacement is a further reading."""

    name: str
    pattern: str
    replacement: str


@cache
def notation() -> AnswerNotation:
    """The tables, read at first use."""
    tables: AnswerNotation = json.loads((TEMPLATES / "cards" / "notation.json").read_text("utf-8"))
    return tables


@cache
def habits() -> list[Habit]:
    """The loose ways of writing, in order. The file names a group as JavaScript does, by $1."""
    return [Habit(name, pattern, plain.replace("$", "\\")) for name, pattern, plain in notation()["habits"]]


@cache
def _replacements() -> list[tuple[str, str]]:
    signs = [(other, sign) for sign, others in notation()["same_as"].items() for other in others]
    digits = [(chr(ord(zero) + digit), str(digit)) for zero in notation()["zeros"] for digit in range(10)]
    return [*signs, *digits, *notation()["greek"].items()]


def in_one_spelling(text: str) -> str:
    """For example, `１½ × π²` becomes `1 1/2 * pi^(2)`."""
    # NFKC would put raised digits on the line, and join the digits of 1½.
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿˣᵀ]+", r"^(\g<0>)", text)
    text = re.sub("[₀-₉]+", r"_(\g<0>)", text)
    text = re.sub(
        "([0-9]?) ?([¼-¾⅐-⅞])", lambda found: f"{found[1]} {found[2]}" if found[1] else f" ({found[2]})", text
    )
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"^([^\W\d_][^:]*[^ :]|[^\W\d_]): ", r"\1=", text)  # any other colon divides
    for other, sign in _replacements():
        text = text.replace(other, sign)
    return " ".join(text.split())


def is_word_for(meaning: str, text: str) -> bool:
    """Whether the text says "yes", "no" or "nothing"."""
    return text.lower().rstrip(".!") in notation()["words"][meaning]
