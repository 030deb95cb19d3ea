"""The words of human languages by which notes are read.

Each language has a folder in `languages/`, with one file for each topic; the English files explain the lists.
A note is read with the English lists and those of its own language. A file is read when one of its lists is first used.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import ClassVar

from drillbook.notes.markdown.spans import CLOSE, OPEN
from drillbook.notes.words import content_words

_FOLDER = Path(__file__).parent / "languages"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# These are slow to compile, and most notes need none of them.
_WORD = rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
_COUNTED_WORD = rf"[{_UNSPACED}]{{1,2}}|[^\W\d_{_UNSPACED}]+"
_COUNTING = rf"[{_UNSPACED}]|(?<![\w.,:])\d(?= [^\W\d]|[{_UNSPACED}])|[^\W\d_{_UNSPACED}]+(?= [^\W\d])"
_compiled = cache(re.compile)
_END_OF_WORD = r"(?:(?<=['’])|(?![^\W_]))"
_ASCII_MARKS_AS_SPACES = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))
_SAMPLED = 3000  # characters, from which a note's language is told


class WordList(Enum):
    """The name of a list of phrases. Each topic has a subclass, whose members are the keys of `<topic>.toml`."""

    topic: ClassVar[str]
    __hash__ = object.__hash__  # Enum's own is slow, and every match looks its pattern up

    def __init_subclass__(cls, topic: str) -> None:
        cls.topic = topic

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name.lower()


WordLists = WordList | tuple[WordList, ...]  # several count as one


class Words(WordList, topic="prose"):
    """The lists by which the structure and the prose of a note are read."""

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
    NO_EXERCISE = auto()
    NEXT_CASE = auto()
    CONTINUES_EXAMPLE = auto()
    PROOF = auto()
    DERIVATION = auto()
    STEP = auto()
    PROCEDURE = auto()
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
    STANDS_FOR = auto()
    ABBREVIATION = auto()
    IS = auto()
    DEFINES = auto()
    CALLED = auto()
    INTRODUCES = auto()
    SPELLS_OUT = auto()
    ONLY_NAMES = auto()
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
def _codes() -> tuple[str, ...]:
    return tuple(sorted(folder.name for folder in _FOLDER.iterdir() if folder.is_dir()))


@cache
def _file(code: str, topic: str) -> dict[str, str]:
    """The lists that one language has on a topic. Only English need have any."""
    path = _FOLDER / code / f"{topic}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


@cache
def _phrases(code: str, words: WordList) -> list[str]:
    written = _file(code, words.topic).get(words.value)
    return [" ".join(phrase.split()) for phrase in written.split(",")] if written else []


def _is_unspaced(phrase: str) -> bool:
    return max(phrase) >= _UNSPACED[0]


def _pattern_of(phrase: str) -> str:
    return re.escape(phrase).replace(r"\*", r"\w*").replace(r"\#", r"\d+").replace("'", "['’]")


@cache
def _one_phrase(phrase: str) -> re.Pattern[str]:
    """For lower-case text. It opens with a letter, which the search skips to, and not with the boundary before that."""
    if _is_unspaced(phrase):
        return re.compile(_pattern_of(phrase))
    opening = "" if phrase.startswith("*") else rf"{_pattern_of(phrase[0])}(?<![^\W_].)"
    return re.compile(opening + _pattern_of(phrase[1:]) + _END_OF_WORD)


def _whole_words(phrases: list[str]) -> str:
    """A regular expression for any of them. If it can, it opens with their first letters, which a search skips to."""
    if not (phrases and all(phrase[0].isalpha() for phrase in phrases)):
        return rf"(?<![^\W_])(?i:{'|'.join(map(_pattern_of, phrases)) or '(?!)'}){_END_OF_WORD}"
    rests: dict[str, list[str]] = {}
    for phrase in phrases:
        rests.setdefault(phrase[0], []).append(_pattern_of(phrase[1:]))
    initials, by_initial = "".join(rests), (f"(?<={initial})(?:{'|'.join(each)})" for initial, each in rests.items())
    return rf"[{initials}{initials.upper()}](?<![^\W_].)(?i:{'|'.join(by_initial)}){_END_OF_WORD}"


def _words_of(text: str) -> list[bytes]:
    """Cut at all ASCII that is no letter, many times quicker than by a regular expression."""
    return text.encode().translate(_ASCII_MARKS_AS_SPACES).split()


@lru_cache(maxsize=1)  # several lists are looked for in one text
def _vocabulary(text: str) -> bytes:
    return b" ".join(set(_words_of(text)))


class Language:
    """The word lists of one or more languages, and the ways to look for a list's phrases in a text. Case is ignored."""

    def __init__(self, *codes: str) -> None:
        self.codes = codes
        self._patterns: dict[tuple[WordLists, str], re.Pattern[str]] = {}
        self._by_letters: dict[WordList, dict[bytes, list[str]]] = {}
        self.telling_words = lru_cache(maxsize=4096)(self._telling_words)  # headings are asked about again and again

    def phrases(self, words: WordLists) -> list[str]:
        """The phrases of a list, as the files have them."""
        lists = words if isinstance(words, tuple) else (words,)
        return list(dict.fromkeys(phrase for each in lists for code in self.codes for phrase in _phrases(code, each)))

    def source(self, words: WordLists) -> str:
        """A regular expression for any of the phrases, as whole words where the script has spaces."""
        phrases = sorted(self.phrases(words), key=len, reverse=True)
        unspaced = [_pattern_of(phrase) for phrase in phrases if _is_unspaced(phrase)]
        spaced = [phrase for phrase in phrases if not _is_unspaced(phrase)]
        return f"(?:{'|'.join([_whole_words(spaced), *unspaced])})"

    def pattern(self, words: WordLists, around: str = "{}") -> re.Pattern[str]:
        """The regular expression `around`, with any of the phrases in the place of its `{}`. It is compiled once."""
        if (pattern := self._patterns.get((words, around))) is None:
            pattern = self._patterns[words, around] = re.compile(around.replace("{}", self.source(words)))
        return pattern

    def find(self, words: WordLists, text: str, start: int = 0) -> re.Match[str] | None:
        """The first of the phrases in the text."""
        return self.pattern(words).search(text, start)

    def find_all(self, words: WordLists, text: str) -> Iterator[re.Match[str]]:
        """Each place where one of the phrases stands in the text."""
        return self.pattern(words).finditer(text)

    def has(self, words: WordLists, text: str) -> bool:
        """Whether one of the phrases stands anywhere in the text."""
        return self.pattern(words).search(text) is not None

    def mentions(self, words: WordList, lowered: str) -> bool:
        """As `has`, but quicker for a long text in lower case: a phrase is sought only if its letters are there."""
        if (by_letters := self._by_letters.get(words)) is None:
            by_letters = self._by_letters[words] = {}
            for phrase in self.phrases(words):
                by_letters.setdefault(max(_words_of(phrase), key=len), []).append(phrase)
        present = filter(_vocabulary(lowered).__contains__, by_letters)
        return any(_one_phrase(phrase).search(lowered) for letters in present for phrase in by_letters[letters])

    def opening(self, words: WordLists, text: str) -> str:
        """The phrase with which the text opens, with the marks before it; or nothing."""
        return found[0] if (found := self.pattern(words, r"[\W_]{0,8}?{}").match(text)) else ""

    def opens(self, words: WordLists, text: str) -> bool:
        """Whether the text opens with one of the phrases, marks aside."""
        return bool(self.opening(words, text))

    def ends(self, words: WordLists, text: str) -> bool:
        """Whether the text ends with one of the phrases, marks aside."""
        return self.pattern(words, r"{}[\W_]*\Z").search(text[-60:]) is not None

    def is_only(self, words: WordLists, text: str) -> bool:
        """Whether the text is one of the phrases, marks and numbers aside."""
        return self.pattern(words, r"[\W_\d]*{}[\W_\d]*").fullmatch(text[:80]) is not None

    def without(self, words: WordLists, text: str) -> str:
        """The text with the phrases taken out."""
        return self.pattern(words).sub("", text)

    def numbers_in(self, text: str) -> set[int]:
        """The numbers from two to nine that count something in the text, as that of "Part 2" does not."""
        words = set(_compiled(_COUNTING).findall(text.lower()))
        named = (enumerate(_phrases(code, Words.NUMBERS), 2) for code in self.codes)
        return {n for each in named for n, names in each if not words.isdisjoint((str(n), *names.split()))}

    @cached_property
    def _empty_words(self) -> set[str]:
        common = {word for code in self.codes if code != "en" for word in _phrases(code, Words.COMMON)}
        return common | content_words(" ".join((*self.phrases(Words.GENERIC), *self.phrases(Words.ARTICLES))))

    def _telling_words(self, text: str) -> frozenset[str]:
        """The words that name a subject, as "Overview" and "Step 2" do not."""
        text = self.without(Words.GENERIC, text) if not text.isascii() else text
        words = content_words(text) - self._empty_words
        return frozenset(word for word in words if not word.isdigit() and (len(word) > 1 or word > "\u2fff"))


@cache
def _language(*codes: str) -> Language:
    return Language(*codes)


@cache
def _users_of_common_words() -> dict[bytes, list[str]]:
    users: dict[bytes, list[str]] = {}
    for code in _codes():
        for word in _phrases(code, Words.COMMON):
            users.setdefault(word.encode(), []).append(code)
    return users


def language_of(text: str) -> Language:
    """English, with the language of the text if that is another."""
    users = _users_of_common_words()
    sample = text[:_SAMPLED].replace(OPEN, " ").replace(CLOSE, " ").lower()
    words = _words_of(sample) if sample.isascii() else map(str.encode, _compiled(_WORD).findall(sample))
    counts = Counter(chain.from_iterable(filter(None, map(users.get, words))))
    english = counts.pop("en", 0)
    own = [code for code, count in counts.most_common(1) if 3 * count > english]
    return _language("en", *own)


@cache
def any_language() -> Language:
    """All the languages at once, for a few words that stand alone, such as a folder's name."""
    return _language(*_codes())


def word_count(text: str) -> int:
    """How many words the text has. Scripts without spaces count two characters to the word."""
    plain = text.replace(OPEN, " ").replace(CLOSE, " ")
    return len(_words_of(plain) if plain.isascii() else _compiled(_COUNTED_WORD).findall(plain))
