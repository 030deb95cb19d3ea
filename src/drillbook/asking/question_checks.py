"""The cheap checks of a model's question. One that fails makes its card a suggestion."""

import re
from collections import Counter
from collections.abc import Callable
from enum import auto
from functools import lru_cache
from typing import NamedTuple

from drillbook.cards.quotes.words import Wording
from drillbook.notes.language import Language, WordList, Words, any_language, word_count
from drillbook.notes.words import FILLER, stem

_LONGEST_QUESTION, _LONGEST_ANSWER = 50, 130  # words; a formula counts as one
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
_NOT_PROSE = re.compile(rf"{_FORMULA.pattern}|```.*?```|`[^`]+`", re.DOTALL)
_SCRIPTS = ("[\u0400-\u04ff]", "[\u3040-\u30ff\u3400-\u9fff]", "[\uac00-\ud7af]", "[\u0590-\u06ff]")
_AFTER_AN_ESCAPE = re.compile(r"\\[bfnrt][a-z]+")
_COMMON_COMMANDS = frozenset(r"\times \text \frac \right \to \bar \rightarrow".split())


class AskingWords(WordList, topic="asking"):
    """The lists by which a model's questions are checked."""

    ASKS = auto()
    POINTS_AT_THE_NOTE = auto()


class Proposal(NamedTuple):
    """A question and its answer, with all the text that the model saw."""

    question: str
    answer: str
    seen: str
    language: Language


def is_too_long(card: Proposal) -> str:
    return "The question is long." if _words_in(card.question) > _LONGEST_QUESTION else ""


def has_a_long_answer(card: Proposal) -> str:
    return "The answer is long for one card." if _words_in(card.answer) > _LONGEST_ANSWER else ""


def has_an_answer_that_breaks_off(card: Proposal) -> str:
    return "The answer breaks off at a colon." if card.answer.rstrip("*_ ").endswith((":", "：")) else ""


def asks_twice(card: Proposal) -> str:
    return "It asks two questions." if len(re.findall("[?？]+", _NOT_PROSE.sub("", card.question))) > 1 else ""


def holds_its_answer(card: Proposal) -> str:
    """A good question repeats much of its sentence, so only one that leaves nothing over fails."""
    empty = FILLER.union(card.language.phrases((Words.COMMON, Words.ARTICLES)))
    answer = {stem(word.text) for word in Wording(card.answer).words if word.is_maths or word.text not in empty}
    return "The question holds its own answer." if answer <= set(map(stem, Wording(card.question).texts)) else ""


def points_at_the_note(card: Proposal) -> str:
    found = card.language.find(AskingWords.POINTS_AT_THE_NOTE, card.question)
    return f'The question says "{found[0]}", which a card does not show.' if found else ""


def is_in_another_script(card: Proposal) -> str:
    question, seen = _NOT_PROSE.sub("", card.question), _NOT_PROSE.sub("", card.seen)
    for script in _SCRIPTS:
        asked, written = len(re.findall(script, question)), len(re.findall(script, seen))
        if (not asked and 2 * written > sum(map(str.isalpha, seen))) or (asked and not written):
            return "The question is not in the note's language."
    return ""


def is_in_another_language(card: Proposal) -> str:
    """Related languages share words and notes mix languages, so the question may be in any that its note uses much."""
    asked, written = _signs_of_languages(card.question), _signs_of_languages(card.seen)
    most = max(written.values())
    in_the_notes = max(asked[code] for code in written if 3 * written[code] >= most)
    is_another = most >= 4 and max(asked.values()) >= in_the_notes + 2
    return "The question is not in the note's language." if is_another else ""


def has_a_garbled_formula(card: Proposal) -> str:
    """A server that enforces JSON lets only some letters follow a lone backslash, which turns \\in into \\notin."""
    formulas = " ".join(_FORMULA.findall(card.question))
    strange = {*_AFTER_AN_ESCAPE.findall(formulas)} - {*_AFTER_AN_ESCAPE.findall(card.seen)} - _COMMON_COMMANDS
    braces = re.sub(r"\\.", "", formulas)
    is_broken = braces.count("{") != braces.count("}") or re.search(r"\\[a-z]{2}", _NOT_PROSE.sub("", card.question))
    return "A formula in the question may be garbled." if strange or is_broken else ""


QUESTION_CHECKS: list[Callable[[Proposal], str]] = [
    is_in_another_script,
    is_in_another_language,
    holds_its_answer,
    points_at_the_note,
    asks_twice,
    has_a_garbled_formula,
    has_an_answer_that_breaks_off,
    is_too_long,
    has_a_long_answer,
]


def first_fault(card: Proposal) -> str:
    """A sentence for the learner, or nothing if the card passes."""
    return next(filter(None, (check(card) for check in QUESTION_CHECKS)), "")


def _words_in(text: str) -> int:
    return word_count(_FORMULA.sub(" formula ", text))


@lru_cache(maxsize=4)
def _signs_of_languages(text: str) -> Counter[str]:
    prose, lists = _NOT_PROSE.sub(" ", text), (Words.COMMON, AskingWords.ASKS)
    return Counter({code: len(list(_only(code).find_all(lists, prose))) for code in any_language().codes})


_only = lru_cache(Language)
