"""The words and symbols by which two versions of a card are compared, less markup and the words that only ask."""

import re
import unicodedata
from enum import auto
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from drillbook.history.ledger.cloze_numbers import IDEOGRAPHS
from drillbook.notes.language import WordList, any_language
from drillbook.notes.words import FILLER, stem

Tokens = tuple[str, ...]
PICTURE = "!"  # opens the one token that stands for an embedded file, whose name follows
_compiled = cache(re.compile)  # on first use, since most builds compare no cards
# An embedded note has no extension, and counts as the words of its name.
_EMBED = r"!\[\[([^\[\]|#]{1,400}\.\w{2,4})(?:[|#][^\[\]]{0,200})?\]\]|!\[[^\[\]]{0,400}\]\(<?([^()<>]{1,400})>?\)"
_VERBATIM = r"\$+([^$]+)\$+|`+([^`]+)`+"
_LETTER = rf"[^\W\d_{IDEOGRAPHS}]"
# Accents, and the vowel signs of Hebrew, Arabic, the Indic scripts and Thai, which `re` does not take for letters.
_MARK = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e]"
_WORD = rf"{_LETTER}+(?:{_MARK}{_LETTER}*)*(?:n['’]t)?"
_MATHS_TOKEN = rf"\\?{_LETTER}{{3,}}|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\s{{}}\\,.;&()\[\]]"
_TEXT_TOKEN = rf"[{IDEOGRAPHS}]|{_WORD}|\d+(?:\.\d+)?|[+^/=<>%√∞′]|(?<![\w-])-(?=\w)"
_DECORATION = (
    r"…\w{8}…|<sup>\[[^<>]{0,80}</sup>|</?\w[^<>]{0,400}>|&#?\w{1,8};|==|(?:^| )>(?= |$)|(?<!\w)#\S+|"
    r"(?<=\])\((?:[^()\s]|\([^()\s]{0,80}\)){0,400}\)|(?<=\[\[)[^\[\]|]{0,200}\|(?!\d+\]\])|\{\{c\d+::"
)
_LAYOUT = frozenset(
    "left right quad qquad mathbf mathrm boldsymbol text operatorname displaystyle begin end boxed".split()
)


class MatchingWords(WordList, topic="matching"):
    """The lists by which two versions of a card are compared."""

    ASKING = auto()
    ASKING_PHRASES = auto()
    SMALL_WORDS = auto()
    TURNING = auto()
    VERDICTS = auto()
    PLACEHOLDERS = auto()
    INDEFINITE = auto()
    ANY_NOTE = auto()


@cache
def listed(words: MatchingWords) -> frozenset[str]:
    """The phrases of a list, in all languages."""
    return frozenset(any_language().phrases(words))


class Tokenized(NamedTuple):
    """One side of a card, as it is compared."""

    tokens: Tokens
    specific: frozenset[str]  # names, numbers, mathematics and code: with another of these, it is about another thing


def tokenize(text: str) -> Tokenized:
    """Cuts a side of a card into its pictures, its symbols and the stems of its telling words."""
    tokens = [_picture_token(link or address) for link, address in _compiled(_EMBED).findall(text)]
    specific = set(tokens)
    for index, part in enumerate(_compiled(_VERBATIM).split(_compiled(_EMBED).sub(" ", text))):
        if part and index % 3:
            found = (token.lstrip("\\") for token in _compiled(_MATHS_TOKEN).findall(part))
            symbols = ["frac" if token == "dfrac" else token for token in found if token not in _LAYOUT]
            tokens += symbols
            specific.update(symbols)
        elif part:
            plain = any_language().without(MatchingWords.ASKING_PHRASES, _compiled(_DECORATION).sub(" ", part))
            for position, word in enumerate(_compiled(_TEXT_TOKEN).findall(plain)):
                if token := _word_token(word, opens=not position):
                    tokens.append(token)
                    if is_symbol(token) or (position and word[0].isupper()) or word[1:2].isupper():
                        specific.add(token)
    return Tokenized(tuple(tokens) or tuple(text.casefold().split()), frozenset(specific))


def is_placeholder(answer: str) -> bool:
    """Whether an answer is still to be written."""
    word = answer.strip("-?.…*_#! ").casefold()
    return not word or word in listed(MatchingWords.PLACEHOLDERS)


def is_verdict(answer: str) -> bool:
    """Whether an answer fits any question, so that two cards which share it have little in common."""
    return answer.strip(" .!*_=。").casefold() in listed(MatchingWords.VERDICTS)


def _picture_token(address: str) -> str:
    """The same after the file is moved, resized or saved in another format."""
    return PICTURE + PurePosixPath(unquote(address.strip())).stem.casefold()


def is_picture(token: str) -> bool:
    return token.startswith(PICTURE) and token != PICTURE


@lru_cache(maxsize=16384)
def _word_token(word: str, opens: bool) -> str:
    """Empty for a word that says nothing of the subject."""
    lower = word.casefold()
    if len(word) == 1 and word.isupper() and not (opens and word in "AIQ"):
        return word
    is_small = lower in listed(MatchingWords.SMALL_WORDS) and not word[1:].isupper()
    if is_small or lower in FILLER or lower in listed(MatchingWords.ASKING):
        return ""
    return "not" if lower.endswith(("n't", "n’t")) else stem(lower)


def is_symbol(token: str) -> bool:
    """Whether a token is a number, a sign or a single letter."""
    return not token[:1].isalpha() or (len(token) == 1 and not is_ideograph(token))


def is_ideograph(token: str) -> bool:
    """Whether a token is an ideograph, or a syllable of Japanese or Korean."""
    return len(token) == 1 and token >= "\u3000"


@lru_cache(maxsize=4096)
def without_accents(token: str) -> str:
    return token if token.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", token))
