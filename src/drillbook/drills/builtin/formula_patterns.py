r"""Recognises a well-known formula, however a note spells it.

A pattern is TeX, and may match any part of a formula. In it `#A` stands for any one name, the same each time and
unlike the others, and `...` for a short stretch of anything. Both are reduced to a skeleton first:

- Brackets, dots for products, subscripts, `^{(i)}`, the limits of a sum, and bold or script type are dropped.
- `\exp` is `e^`, `\ln` is `\log`, `\top` is `T`, `;` is `|`, and `\leftarrow` and `\approx` are `=`.
- `P` also matches `p` and `\Pr`.
- A word or a named function, such as `\operatorname{Var}`, is written in lower case with no command: `var`. So
  single letters need spaces between them.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.tokens import nesting, tokenize, word_of

_DROPPED = frozenset((*lexicon.VECTOR_MARKS, *r"( ) [ ] { } \{ \} \cdot \times \mathbb \mathcal \mathscr & \\".split()))
_SAME_AS = {
    **dict.fromkeys(r"\lvert \rvert \mid".split(), "|"),
    **dict.fromkeys(r"\lVert \rVert \|".split(), "| |"),
    **dict.fromkeys(r"\approx \coloneqq \leftarrow \gets \equiv \triangleq".split(), "="),
    **dict.fromkeys(r"\top \intercal".split(), "T"),
    **{r"\exp": "e ^", r"\ln": r"\log", r"\Pr": "P", r"\overline": r"\bar", r"\widehat": r"\hat", ";": "|"},
}
_NAMED_FUNCTIONS = frozenset(r"\var \cov \rank \tr".split())
_WITH_LIMITS = (r"\sum", r"\prod", r"\int")
_NAME = r"(?:\\(?:hat|bar|tilde) )?§?[A-Za-z]+ "  # a skeleton has §pi for \pi, which spares a list of all Greek
_ANYTHING = r"(?:\S+ ){0,16}?"
_PRIME = re.compile(r"\^(?:\\prime|\{\\prime\})")
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|[A-Za-z]+|[0-9]+|\S")
_SHORTEST, _LONGEST = 6, 600  # characters of a formula that is searched


def _skeleton(tex: str) -> list[str]:
    texts = [token.text for token in tokenize(_PRIME.sub("'", tex))]
    skeleton: list[str] = []
    at, previous = 0, ""
    while at < len(texts):
        text, at = texts[at], at + 1
        is_an_index = text == "^" and texts[at : at + 2] == ["{", "("] and texts[_after_a_script(texts, at) - 2] == ")"
        if text == "_" or (text == "^" and previous in _WITH_LIMITS) or (is_an_index and previous != "e"):
            at = _after_a_script(texts, at)
        elif text not in _DROPPED:
            previous = text
            skeleton += _plainly(text)
    return skeleton


@lru_cache(maxsize=1024)
def _plainly(text: str) -> list[str]:
    if text in lexicon.GREEK:
        return ["§" + text[1:]]
    word = text[1:] if text.lower() in _NAMED_FUNCTIONS else word_of(text)
    return (word.lower() if word[1:] else word or _SAME_AS.get(text, text)).split()


@lru_cache(maxsize=4096)
def _may_become(piece: str) -> frozenset[str]:
    """What a command, a run of letters or digits, or a sign can put in a skeleton, whatever stands around it."""
    letters = (*piece, *piece.lower()) if piece.isalpha() else ()
    return frozenset((*letters, *_skeleton("'" if piece == r"\prime" else piece + "(")))


def _after_a_script(texts: list[str], at: int) -> int:
    depth = 0
    for end in range(at, len(texts)):
        depth += nesting(texts[end])
        if depth <= 0 and texts[end] not in lexicon.DECORATIONS:
            return end + 1
    return len(texts)


class _Pattern(NamedTuple):
    needs: frozenset[str]  # so that few patterns are ever compiled
    source: str


def _pattern(written: str) -> _Pattern:
    spelled = re.sub(r"(?<![\\#\w])[a-z]{2,}", lambda word: rf"\text{{{word[0]}}}", written.replace("...", " @ "))
    pieces, needs, names = [], set(), list[str]()
    tokens = iter(_skeleton(spelled))
    for token in tokens:
        if token == "#" and (name := next(tokens)) in names:
            pieces.append(f"(?P={name})")
        elif token == "#":
            pieces.append("".join(f"(?!(?P={other}))" for other in names) + f"(?P<{name}>{_NAME})")
            names.append(name)
        elif token in ("@", "P"):
            pieces.append(_ANYTHING if token == "@" else "[Pp] ")
        elif len(token) > 1 and token.isalpha():  # a short word may have been read letter by letter
            pieces.append(f"(?i:{' ?'.join(token)}) ")
        else:
            pieces.append(re.escape(token) + " ")
            needs.add(token)
    return _Pattern(frozenset(needs), r"(?<!\S)" + "".join(pieces))


class FormulaPatterns:
    """Well-known formulas, each under a name."""

    def __init__(self, written: Mapping[str, Iterable[str]]) -> None:
        self._patterns = [(name, _pattern(each)) for name, patterns in written.items() for each in patterns]
        self._needs = {pattern.needs for _, pattern in self._patterns}

    def stated_in(self, formulas: Iterable[str]) -> list[str]:
        """The names, in their order. A formula that writes out a matrix is an instance, and is left out."""
        general = [tex for tex in dict.fromkeys(formulas) if _SHORTEST < len(tex) < _LONGEST and "matrix}" not in tex]
        # Tokenizing is costly, and a note with little mathematics lacks some sign of every pattern.
        possible = set[str]().union(*map(_may_become, set(_PIECE.findall(" ".join(general)))))
        if not any(map(possible.issuperset, self._needs)):
            return []
        skeletons = list(map(_skeleton, general))
        text, tokens = "\n".join(" ".join(skeleton) + " " for skeleton in skeletons), set().union(*skeletons)
        found: list[str] = []
        for name, pattern in self._patterns:
            if pattern.needs <= tokens and name not in found and _compiled(pattern.source).search(text):
                found.append(name)
        return found


_compiled = cache(re.compile)
