"""Tells an edit that a quote card follows from one after which its question may no longer fit."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property

from rapidfuzz.distance import OSA, Postfix, Prefix

from drillbook.cards.quotes.words import QuoteWords, Wording
from drillbook.model.anchor import likeness
from drillbook.notes.language import Language

_SHORT_NOT = re.compile(r"n['’]t\b")
_SHARED_ENDING = 4  # letters, as increase and decrease have
_A_SLIP = 0.75  # the likeness of a word and its misspelling


class QuoteEdit:
    """The answer to a question, as it was and as it is."""

    def __init__(self, question: str, old: str, new: str, language: Language) -> None:
        self.language, self.texts = language, (old, new)
        self.asked, self.old, self.new = Wording(question), Wording(old), Wording(new)

    @cached_property
    def gone(self) -> set[str]:
        """The words that are no longer there, also not with another ending or spelling."""
        gone, come = set(self.old.texts) - set(self.new.texts), set(self.new.texts) - set(self.old.texts)
        return {word for word in gone if not any(_is_respelled(word, other) for other in come)}

    @cached_property
    def replacements(self) -> list[tuple[list[str], list[str]]]:
        """Each run of telling words that has gone, with the words that stand in its place."""
        old, new = ([word.text for word in each.words if not word.is_maths] for each in (self.old, self.new))
        changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        runs = ((old[a:b], new[c:d]) for operation, a, b, c, d in changes if operation == "replace")
        telling = (([word for word in was if word in self.gone and self.is_telling(word)], now) for was, now in runs)
        return [(was, now) for was, now in telling if was]

    def is_telling(self, word: str) -> bool:
        return bool(self.language.telling_words(word))


def is_negated(edit: QuoteEdit) -> bool:
    """A "not" has come or gone."""
    old, new = (
        len([*edit.language.find_all(QuoteWords.NEGATION, text), *_SHORT_NOT.findall(text)]) for text in edit.texts
    )
    return old != new


def loses_what_is_asked_about(edit: QuoteEdit) -> bool:
    """A word, a number or a symbol that the question shares with the old text has given way to another."""
    shared = (word for word in edit.asked.words if word.text in edit.gone)
    telling = any(
        word.text[-1].isalnum() if word.is_maths else word.text.isdigit() or edit.is_telling(word.text)
        for word in shared
    )
    return telling and not set(edit.new.texts) <= set(edit.old.texts)


def turns_a_word_round(edit: QuoteEdit) -> bool:
    """As from increases to decreases, or from stable to unstable."""
    pairs = ((one, other) for was, now in edit.replacements for one in was for other in now)
    return any(
        Postfix.similarity(one, other) >= _SHARED_ENDING + one.endswith(("ing", "ion", "ly")) for one, other in pairs
    )


def is_mostly_rewritten(edit: QuoteEdit) -> bool:
    """A third of its words have been replaced in several places, or half of them have gone."""
    telling = {word.text for word in edit.old.words if not word.is_maths and edit.is_telling(word.text)}
    share = len(telling & edit.gone) / max(len(telling), 3)
    return share >= 1 / 2 or (share >= 1 / 3 and len(edit.replacements) > 1)


CHANGES_OF_MEANING: list[Callable[[QuoteEdit], bool]] = [
    is_negated,
    loses_what_is_asked_about,
    turns_a_word_round,
    is_mostly_rewritten,
]


def changes_meaning(edit: QuoteEdit) -> bool:
    return any(rule(edit) for rule in CHANGES_OF_MEANING)


def _is_respelled(word: str, other: str) -> bool:
    """Two words that begin otherwise are two, however alike: convex and concave, endothermic and exothermic."""
    shared = Prefix.similarity(word, other)
    if not word.isalpha() or len(word) < 3:
        return False
    is_inflected = shared >= max(3, min(len(word), len(other)) - 2) and abs(len(word) - len(other)) <= 4
    is_mistyped = word[0] == other[0] and likeness(word, other) >= _A_SLIP and OSA.distance(word, other) == 1
    return is_inflected or is_mistyped
