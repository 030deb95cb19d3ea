"""How two texts differ, in the terms that tell a rewording from another question."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from drillbook.cards.words import FILLER, stem

Tokens = tuple[str, ...]
_VERBATIM = re.compile(r"\$+([^$]+)\$+|`+([^`]+)`+")
_MATHS_TOKEN = re.compile(r"\\?[A-Za-z]{3,}|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\s{}\\,.;&()\[\]]")
_TEXT_TOKEN = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]+(?:n['’]t)?|\d+(?:\.\d+)?|[+^/=<>%√∞′]|(?<![\w-])-(?=\w)"
)
_DECORATION = re.compile(r"…\w{8}…|</?\w+[^<>]*>|==|^[ >]*>|(?<!\w)#\S+")
_IDLE_PHRASE = re.compile(r"\b(?:true or false|yes or no|in (?:general|short|brief)|(?:would|does|can) one)\b", re.I)
# As verbs these only ask. As nouns they are the subject: the mean of X, a model's recall.
_ASKING_VERB = re.compile(
    r"^\W*(?:state|recall)\b(?!\s+(?:of|for|is|in|at|space|vs)\b|\W*$)|\bmeant\b|(?<!k-)\bmeans\b(?! of)", re.I
)
_DOES_MEAN = re.compile(r"(?i)(\b(?:do|does|did)\b.{0,200})(?<!\bthe )\bmean\b(?! of)")
_LAYOUT = frozenset(
    "left right quad qquad mathbf mathrm boldsymbol text operatorname displaystyle begin end boxed".split()
)
_ASKING = FILLER | frozenset(
    """define defined definition explain describe give name tell me us find compute calculate
    remember briefly exactly own word words say write down about called again quickly q
    question every each""".split()
)
_ENDINGS = ("ed", "ing", "ful", "ly")
# One of these, added or removed, turns a question into another.
TURNING = frozenset(
    """not no never non cannot without except inverse reverse converse opposite first second third last next
    previous left right upper lower minimum maximum min max best worst most least squared negative positive
    before after some""".split()
)


def tokenize(text: str) -> Tokens:
    tokens: list[str] = []
    parts = _VERBATIM.split(_ASKING_VERB.sub(" ", _DOES_MEAN.sub(r"\1", text) if "mean" in text else text))
    for index, part in enumerate(parts):
        if part and index % 3:
            words = (
                token.lstrip("\\").removeprefix("d" * token.endswith("frac")) for token in _MATHS_TOKEN.findall(part)
            )
            tokens += (word for word in words if word not in _LAYOUT)
        elif part:
            for position, word in enumerate(_TEXT_TOKEN.findall(_IDLE_PHRASE.sub(" ", _DECORATION.sub(" ", part)))):
                lower = word.casefold()
                if len(word) == 1 and word.isupper() and (position or word not in "AIQ"):
                    tokens.append(word)
                elif lower not in _ASKING:
                    tokens.append("not" if lower.endswith(("n't", "n’t")) else stem(lower))
    return tuple(tokens) or tuple(text.casefold().split())


def is_symbol(token: str) -> bool:
    return not token.isalpha() or (len(token) == 1 and token < "\u3000")


class Difference(NamedTuple):
    kept: list[str]
    removed: list[str]
    added: list[str]
    typos: int
    reordered: bool
    appended: bool  # one text begins or ends with the whole of the other
    swaps_one_word: bool = False  # one word stands where another stood, and nothing else changed

    @property
    def similarity(self) -> float:
        shared = 2 * (len(self.kept) + self.typos)
        return shared / (shared + len(self.removed) + len(self.added) or 1)

    @property
    def same(self) -> bool:
        return not (self.removed or self.added or self.typos or self.reordered)

    @property
    def substituted(self) -> bool:
        return bool(self.removed and self.added)

    @property
    def turned(self) -> bool:
        return not TURNING.isdisjoint(self.removed + self.added)

    @property
    def symbolic(self) -> bool:
        return any(map(is_symbol, self.removed + self.added))


def difference(old: Tokens, new: Tokens, is_a_word: Callable[[str], bool]) -> Difference:
    """`is_a_word` says whether other cards use a word, in which case it is no slip of the finger."""
    if old == new:
        return Difference(list(old), [], [], 0, False, True)
    kept, removed = _partition(old, new)
    kept_in_new, added = _partition(new, old)
    typos = 0
    if removed and added and len(removed) * len(added) <= 400:
        for word in [word for word in removed if word.isalpha()]:
            near = (other for other in added if _is_inflection(word, other) or _is_slip(word, other, is_a_word))
            if other := next(near, None):
                removed.remove(word)
                added.remove(other)
                typos += 1
    short, long = sorted((old, new), key=len)
    appended = short in (long[: len(short)], long[len(long) - len(short) :])
    reordered = kept != kept_in_new and not appended
    swap = len(removed) == len(added) == 1 and not reordered and old.index(removed[0]) == new.index(added[0])
    return Difference(kept, removed, added, typos, reordered, appended, swap)


def _is_inflection(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= 3 and any(long in (short + end, short.removesuffix("e") + end) for end in _ENDINGS)


def _is_slip(one: str, other: str, is_a_word: Callable[[str], bool]) -> bool:
    from rapidfuzz.distance import OSA

    near = len(one) >= 4 and len(one) + len(other) >= 9 and OSA.distance(one, other, score_cutoff=1) <= 1
    return near and not (is_a_word(one) and is_a_word(other))


def _partition(tokens: Tokens, others: Tokens) -> tuple[list[str], list[str]]:
    available = Counter(others)
    shared: list[str] = []
    own: list[str] = []
    for token in tokens:
        (shared if available[token] > 0 else own).append(token)
        available[token] -= 1
    return shared, own
