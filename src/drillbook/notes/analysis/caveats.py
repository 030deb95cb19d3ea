"""Words which say that the equations near them are not meant to be true, or not of ordinary numbers."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain


class _Phrases:
    """Reads lower-case text. A phrase is searched for only if the letters that it opens with are there."""

    def __init__(self, phrases: str, *signs: str) -> None:
        self._by_opening: dict[bytes, list[str]] = defaultdict(list)
        for phrase in phrases.split(", "):
            self._by_opening[re.split(r"[^\w ]", phrase.replace("s?", ""))[0].encode()].append(phrase)
        self._signs = list(map(re.compile, signs))

    def occur_in(self, text: str) -> bool:
        openings = filter(text.encode().__contains__, self._by_opening)
        phrases = (_as_whole_words(phrase) for opening in openings for phrase in self._by_opening[opening])
        return any(pattern.search(text) for pattern in chain(phrases, self._signs))


@cache
def _as_whole_words(phrase: str) -> re.Pattern[str]:
    """It opens with its first letter, which the search skips to, and not with the boundary before that."""
    return re.compile(rf"{phrase[0]}(?<!\w.){phrase[1:]}\b")


OTHER_ARITHMETIC = _Phrases(
    r"mod, modulo, modular, congruen\w+, binary(?! (?:class|cross|label|search|tree|var)), binær\w*, boolean, "
    r"boolsk\w*, hexadecimal, octal, base[ -]\d+, xor, finite field, galois, gf, tropical, overflow\w*, "
    r"remainder, legendre symbols?, jacobi symbols?, symmetric group, cycle notation, transpositions, "
    r"integer division, floating.point, clock arithmetic, characteristic \d, "
    r"quadratic reciprocity, rsa, encrypt\w*, in \d+ bits, kongruen\w+",
    r"同余|取模|模 ?\d",
    # Each opens with a literal, which the search skips to.
    r"mod(?<=\\[pb]mod)",
    r"z(?:(?<=\\z)[_/]|(?<!\wz)[_/]\{?\d)",
    r"\\f[_/]",
    r"b[bf]\s*\{?[zf]\}?\s*[_/]",
    r"\(\d\d+\)\(\d\d+\) ?= ?(?:\(\d|1\b)",  # a product of cycles
)
SAID_TO_BE_WRONG = _Phrases(
    r"wrong\w*, false(?! (?:pos|neg|alarm|disc)), incorrect\w*, mistake\w*, pitfall, misconception, error in, "
    r"fallac\w+, contradict\w+, absurd, not true, untrue, myth, paradox, impossible, nonsense, forkert\w*, "
    r"undefined, not defined, not possible, can(?:not|.t) (?:be )?mul\w+, does not (?:\w+ )?(?:exist|work), "
    r"mismatch\w*, incompatible, faux, fausse, falso, falsa, erreur, errore, umulig\w*, unmöglich, "
    r"nicht definiert, неверно, modstrid, falsk\w*, falsch\w*",
    r"[❌✗✘]",
)
SYMMETRIC = _Phrases(
    r"symm\w+, symétr\w+, simétr\w+, simmetr\w+, симметр\w+, covarian\w+, hess\w+, diagonal\w*, definite",
    r"对称",
    r"\\sigma\^\{-1",
)
LOGIC = _Phrases(r"truth (?:value|table)s?, propositional, tautolog\w+", r"\\(?:land|lor|neg|lnot)\b|[∧∨¬]")
IDEMPOTENT = _Phrases(r"idempoten\w+, nilpoten\w+, involut\w+, projection matri\w+, hat matrix, indicators?")
ABSTRACT_ALGEBRA = _Phrases(
    r"subgroups?, abelian, cosets?, homomorphi\w+, isomorphi\w+, rings?, ideals?, monoids?, commutators?, "
    r"a group, the group, operators?, groupes?, anneaux?, gruppen?, grupos?, gruppo, anello, anillo, "
    r"групп\w+, кольц\w+",
    r"\\(?:cong|trianglelefteq|triangleleft|unlhd|oplus|otimes|ker)\b",
    r"\\in +[ghr]\b",
)
