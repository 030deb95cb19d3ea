"""The words by which a note's prose is read. Each language has one file in `languages/`; `en.toml` explains the lists.

A note is read with the English lists and those of its own language.
"""

import re
import tomllib
from collections import Counter
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from drillbook.notes.words import content_words

_FOLDER = Path(__file__).parent / "languages"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_COUNTING = re.compile(rf"[{_UNSPACED}]|(?<![\w.,:])\d(?= [^\W\d]|[{_UNSPACED}])|[^\W\d_{_UNSPACED}]+(?= [^\W\d])")
_SAMPLED = 3000  # characters, from which a note's language is told


class Words(StrEnum):
    """A list that each language may have."""

    COMMON = auto()
    ARTICLES = auto()
    NUMBERS = auto()
    GENERIC = auto()
    NAVIGATION = auto()
    METADATA = auto()
    COURSEWORK = auto()
    JOURNAL = auto()
    EXAMPLE = auto()
    EXERCISE = auto()
    PROOF = auto()
    DERIVATION = auto()
    STEP = auto()
    PROCEDURE = auto()
    IN_SEQUENCE = auto()
    TASK = auto()
    MOVE = auto()
    POINTS_BACK = auto()
    MID_THOUGHT = auto()
    PRONOUN = auto()
    ELSEWHERE = auto()
    NARRATOR = auto()
    PERSONAL = auto()
    ASIDE = auto()
    INSTANCE = auto()
    PREMISE = auto()
    CONDITION = auto()
    THEN = auto()
    HINGE = auto()
    BECAUSE = auto()
    REASON = auto()
    CLAIM = auto()
    LEGEND = auto()
    IS = auto()
    DEFINES = auto()
    CALLED = auto()
    INTRODUCES = auto()
    SPELLS_OUT = auto()
    LAW = auto()
    DEFINITION = auto()
    THEOREM = auto()
    RELATIVE = auto()
    EVASIVE = auto()
    ATTRIBUTE = auto()
    CATEGORY = auto()
    ASKS_WHY = auto()
    ASKS_WHAT = auto()
    WRONG = auto()
    RIGHT = auto()
    SETUP = auto()
    WORKING = auto()


@cache
def _lists() -> dict[str, dict[Words, list[str]]]:
    tables = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("*.toml"))}
    return {
        code: {Words(name): [phrase.strip() for phrase in text.split(",")] for name, text in table.items()}
        for code, table in tables.items()
    }


def _pattern_of(phrase: str) -> str:
    return re.escape(phrase).replace(r"\*", r"\w*").replace("'", "['’]")


class Language:
    def __init__(self, *codes: str) -> None:
        self.codes = codes
        self._patterns: dict[tuple[Words, str], re.Pattern[str]] = {}
        self._empty = content_words(" ".join((*self.phrases(Words.GENERIC), *self.phrases(Words.ARTICLES))))
        self.telling_words = lru_cache(maxsize=4096)(self._telling_words)  # headings are asked about again and again
        self._empty |= {word for code in codes if code != "en" for word in _lists()[code][Words.COMMON]}

    def phrases(self, words: Words) -> list[str]:
        return [phrase for code in self.codes for phrase in _lists()[code].get(words, ())]

    def source(self, words: Words) -> str:
        """A regular expression for any of the phrases, as whole words where the script has spaces."""
        phrases = sorted(self.phrases(words), key=len, reverse=True)
        unspaced = [re.escape(phrase) for phrase in phrases if re.search(f"[{_UNSPACED}]", phrase)]
        spaced = "|".join(_pattern_of(phrase) for phrase in phrases if re.escape(phrase) not in unspaced)
        whole_words = rf"(?<![^\W_])(?:{spaced or '(?!)'})(?:(?<=['’])|(?![^\W_]))"
        return f"(?i:{'|'.join([whole_words, *unspaced])})"

    def _pattern(self, words: Words, around: str) -> re.Pattern[str]:
        if (words, around) not in self._patterns:
            self._patterns[words, around] = re.compile(around.format(self.source(words)))
        return self._patterns[words, around]

    def find(self, words: Words, text: str, start: int = 0) -> re.Match[str] | None:
        return self._pattern(words, "{}").search(text, start)

    def has(self, words: Words, text: str) -> bool:
        return self.find(words, text) is not None

    def opening(self, words: Words, text: str) -> str:
        """The phrase with which the text opens, with the marks before it; or nothing."""
        return found[0] if (found := self._pattern(words, r"[\W_]{{0,8}}?{}").match(text)) else ""

    def opens(self, words: Words, text: str) -> bool:
        return bool(self.opening(words, text))

    def ends(self, words: Words, text: str) -> bool:
        return self._pattern(words, r"{}[\W_]*\Z").search(text[-60:]) is not None

    def is_only(self, words: Words, text: str) -> bool:
        return self._pattern(words, r"[\W_\d]*{}[\W_\d]*").fullmatch(text[:80]) is not None

    def without(self, words: Words, text: str) -> str:
        return self._pattern(words, "{}").sub("", text)

    def numbers_in(self, text: str) -> set[int]:
        """Those from two to nine that count something, as that of "Part 2" does not."""
        words = set(_COUNTING.findall(text.lower()))
        named = (enumerate(_lists()[code][Words.NUMBERS], 2) for code in self.codes)
        return {n for each in named for n, names in each if not words.isdisjoint((str(n), *names.split()))}

    def _telling_words(self, text: str) -> frozenset[str]:
        """The words that name a subject, as "Overview" and "Step 2" do not."""
        text = self.without(Words.GENERIC, text) if not text.isascii() else text
        words = content_words(text) - self._empty
        return frozenset(word for word in words if not word.isdigit() and (len(word) > 1 or word > "\u2fff"))


@cache
def _language(*codes: str) -> Language:
    return Language(*codes)


@cache
def _users_of_common_words() -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for code, lists in _lists().items():
        for word in lists[Words.COMMON]:
            users.setdefault(word, []).append(code)
    return users


def language_of(text: str) -> Language:
    users = _users_of_common_words()
    counts = Counter(chain.from_iterable(filter(None, map(users.get, _WORD.findall(text[:_SAMPLED].lower())))))
    english = counts.pop("en", 0)
    own = [code for code, count in counts.most_common(1) if 3 * count > english]
    return _language("en", *own)


def any_language() -> Language:
    """For a few words that stand alone, such as a folder's name."""
    return _language(*_lists())


def word_count(text: str) -> int:
    """Scripts without spaces count two characters to the word."""
    return len(re.findall(rf"[{_UNSPACED}]{{1,2}}|[^\W\d_{_UNSPACED}]+", text))
