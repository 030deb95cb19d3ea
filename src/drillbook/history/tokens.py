"""The words and symbols by which two versions of a card are compared, less markup and the words that only ask."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from drillbook.notes.words import FILLER, stem

Tokens = tuple[str, ...]
PICTURE = "!"  # opens the one token that stands for an embedded file, whose name follows
# An embedded note has no extension, and counts as the words of its name.
_EMBED = re.compile(
    r"!\[\[([^\[\]|#]{1,400}\.\w{2,4})(?:[|#][^\[\]]{0,200})?\]\]|!\[[^\[\]]{0,400}\]\(<?([^()<>]{1,400})>?\)"
)
_VERBATIM = re.compile(r"\$+([^$]+)\$+|`+([^`]+)`+")
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # and kana: with no spaces between words, each is a token
_LETTER = rf"[^\W\d_{IDEOGRAPHS}]"
# Accents, and the vowel signs of Hebrew, Arabic, the Indic scripts and Thai, which `re` does not take for letters.
_MARK = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e]"
_WORD = rf"{_LETTER}+(?:{_MARK}{_LETTER}*)*(?:n['’]t)?"
_MATHS_TOKEN = re.compile(rf"\\?{_LETTER}{{3,}}|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\s{{}}\\,.;&()\[\]]")
_TEXT_TOKEN = re.compile(rf"[{IDEOGRAPHS}]|{_WORD}|\d+(?:\.\d+)?|[+^/=<>%√∞′]|(?<![\w-])-(?=\w)")
_DECORATION = re.compile(
    r"…\w{8}…|<sup>\[[^<>]{0,80}</sup>|</?\w[^<>]{0,400}>|&#?\w{1,8};|==|(?:^| )>(?= |$)|(?<!\w)#\S+|"
    r"(?<=\])\((?:[^()\s]|\([^()\s]{0,80}\)){0,400}\)|(?<=\[\[)[^\[\]|]{0,200}\|(?!\d+\]\])|\{\{c\d+::"
)
_IDLE_PHRASE = re.compile(r"\b(?:true or false|yes or no|in (?:general|short|brief)|(?:would|does|can) one)\b", re.I)
# As verbs these only ask. As nouns they are the subject: the mean of X, a model's recall.
_ASKING_VERB = re.compile(
    r"^\W*(?:state|recall)\b(?!\s+(?:of|for|is|in|at|space|vs)\b|\W*$)|\bmeant\b|(?<!k-)\bmeans\b(?! of)", re.I
)
_DOES_MEAN = re.compile(r"(?i)(\b(?:do|does|did)\b.{0,200})(?<!\bthe )\bmean\b(?! of)")
_PLACEHOLDER = re.compile(r"[-?.…*_#\s]*(?:(?:to ?do|tb[acd]|wip|xxx|placeholder)[-?.…*_!\s]*)?", re.I)
_ACCENTS = re.compile("[\u0300-\u036f]")
_LAYOUT = frozenset(
    "left right quad qquad mathbf mathrm boldsymbol text operatorname displaystyle begin end boxed".split()
)
_ASKING = FILLER | frozenset(
    """define defined definition explain describe give name tell me us find compute calculate
    remember briefly exactly own word words say write down about called again quickly q
    question every each""".split()
)
# Articles, and the words for "is", "of" and "what", in the Romance and the other Germanic languages.
_IDLE_ABROAD = frozenset(
    """le la les un une des du de est sont el los las una es del os um uma da é il lo gli di è
    der die das den dem ein eine einer ist sind von het een zijn van en ett et är er av af
    o que qué qual quais cuál cuáles quel quelle quels quelles qu são son che cosa
    welche welcher wat vad hvad hva""".split()
)
_VERDICTS = frozenset(
    """yes no true false oui non vrai faux sí sim não ja nein nej nee wahr falsch да нет 是 否 对 错 はい いいえ
    ○ × ✓ ✗""".split()
)


class Words(NamedTuple):
    tokens: Tokens
    specific: frozenset[str]  # names, numbers, mathematics and code: with another of these, it is about another thing


def tokenize(text: str) -> Words:
    tokens = [_picture_token(link or address) for link, address in _EMBED.findall(text)]
    specific = set(tokens)
    prose = _EMBED.sub(" ", text)
    parts = _VERBATIM.split(_ASKING_VERB.sub(" ", _DOES_MEAN.sub(r"\1", prose) if "mean" in prose else prose))
    for index, part in enumerate(parts):
        if part and index % 3:
            found = (token.lstrip("\\") for token in _MATHS_TOKEN.findall(part))
            symbols = ["frac" if token == "dfrac" else token for token in found if token not in _LAYOUT]
            tokens += symbols
            specific.update(symbols)
        elif part:
            for position, word in enumerate(_TEXT_TOKEN.findall(_IDLE_PHRASE.sub(" ", _DECORATION.sub(" ", part)))):
                if token := _word_token(word, opens=not position):
                    tokens.append(token)
                    if is_symbol(token) or (position and word[0].isupper()) or word[1:2].isupper():
                        specific.add(token)
    return Words(tuple(tokens) or tuple(text.casefold().split()), frozenset(specific))


def is_placeholder(answer: str) -> bool:
    return _PLACEHOLDER.fullmatch(answer) is not None


def is_verdict(answer: str) -> bool:
    """Such an answer fits any question, so two cards that share it have little in common."""
    return answer.strip(" .!*_=。").casefold() in _VERDICTS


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
    if lower in _ASKING or (lower in _IDLE_ABROAD and not word[1:].isupper()):
        return ""
    return "not" if lower.endswith(("n't", "n’t")) else stem(lower)


def is_symbol(token: str) -> bool:
    return not token[:1].isalpha() or (len(token) == 1 and not is_ideograph(token))


def is_ideograph(token: str) -> bool:
    """Or a syllable of Japanese or Korean."""
    return len(token) == 1 and token >= "\u3000"


@lru_cache(maxsize=4096)
def without_accents(token: str) -> str:
    return token if token.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", token))
