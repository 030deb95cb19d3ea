"""What the tokens of a formula show without being parsed: a lone symbol, no symbols at all, particular numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from drillbook.maths.syntax.tokens import Token, tokenize, word_of
from drillbook.notes.analysis.rows import closers_of

_NO_SYMBOLS = frozenset((r"\frac", r"\sqrt", r"\cdot", r"\times"))
_UNSEEN = ("{", "}", "&", r"\quad")
_ACCENTS = (r"\vec", r"\hat", r"\bar", r"\mathbf", r"\mathcal")
_ARGUMENTS = re.compile(r"(?:\(\w(?:,\w)*\))?")
_PARTICULAR_DIGITS = re.compile(r"\d\d|\d[.,]\d|[3-9]")
_MOST_PARTICULAR_DIGITS = 3  # in a general formula


def without_scripts(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens that stand on the line, and not in a subscript or a superscript."""
    closers, resumes = closers_of(tokens), 0
    for at, token in enumerate(tokens):
        if at < resumes:
            continue
        if token.text in ("_", "^"):
            resumes = closers.get(at + 1, at + 1) + 1
        else:
            yield token


def has_symbols(tex: str, tokens: Sequence[Token] | None = None) -> bool:
    """Whether a formula, or these of its tokens, hold more than numbers, arithmetic, and words set as text."""
    for token in tokenize(tex) if tokens is None else tokens:
        is_text = tex.startswith((r"\text", r"\begin", r"\end"), token.start)
        if (token.text.isalpha() or token.text[1:2].isalpha()) and not is_text and token.text not in _NO_SYMBOLS:
            return True
    return False


def is_particular(tex: str) -> bool:
    """Whether a formula holds more numbers than a general one would."""
    if sum(map(tex.count, "0123456789")) <= _MOST_PARTICULAR_DIGITS:
        return False
    numbers = (token.text for token in without_scripts(tokenize(tex)) if token.text[-1].isdigit())
    return len(_PARTICULAR_DIGITS.findall(" ".join(numbers))) > _MOST_PARTICULAR_DIGITS


@lru_cache(maxsize=64)  # the cue and each hint ask about one left side
def is_lone_symbol(tex: str) -> bool:
    """Whether a side is one name with plain indices, such as `P`, `-E_{kin}`, `\\vec{AB}` or `f(x, y)`."""
    tokens = [token for token in without_scripts(tokenize(tex)) if token.text not in _UNSEEN]
    while tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    if tokens[1:] and tokens[0].text == "-":
        del tokens[0]
    if tokens[1:] and tokens[0].text in _ACCENTS and tokens[1].text.startswith("\\"):
        del tokens[0]
    texts = [token.text for token in tokens]
    opening = texts.index("(") if "(" in texts else len(texts)
    if not opening or not _ARGUMENTS.fullmatch("".join(texts[opening:])) or not _has_plain_indices(tex):
        return False
    first, *rest = texts[:opening]
    if tex.startswith("\\", tokens[0].start):
        return "".join([word_of(first).replace(" ", "") or first.removeprefix("\\"), *rest]).isalpha()
    return tokens[0].end == tokens[0].start + 1 and tex[tokens[0].start].isalpha() and not rest


def _has_plain_indices(tex: str) -> bool:
    """Each is a letter or a digit, or one group with no other inside."""
    tokens = tokenize(tex)
    closers = closers_of(tokens)
    places = (at + 1 for at, token in enumerate(tokens[:-1]) if token.text in ("_", "^"))
    indices = (tex[tokens[at].start : tokens[closers.get(at, at)].end] for at in places)
    return all(index.removeprefix("\\").isalnum() or (index[0] == "{" and "{" not in index[1:]) for index in indices)
