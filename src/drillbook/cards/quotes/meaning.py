"""Tells an edit that a quote card follows from one after which its question may no longer fit."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, pairwise

from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from drillbook.cards.quotes.words import QuoteWords, Wording
from drillbook.model.anchor import likeness
from drillbook.notes.language import Language, any_language

_SHORT_NOT = re.compile(r"n['’]t\b|~~")  # to strike text out is to deny it
_MOST_MOVED = 12  # words; more are a sentence that was rebuilt
_SHARED_ENDING = 4  # letters, as increase and decrease have
_A_SLIP = 0.75  # the likeness of a word and its misspelling


class QuoteEdit:
    """The answer to a question, as it was and as it is."""

    def __init__(self, question: str, old: str, new: str, language: Language) -> None:
        self.language = language
        self.asked, self.old, self.new = Wording(question), Wording(old), Wording(new)

    @cached_property
    def gone(self) -> set[str]:
        """The words that are no longer there, also not with another ending or spelling."""
        gone, come = set(self.old.texts) - set(self.new.texts), set(self.new.texts) - set(self.old.texts)
        # The question vouches for the spelling of its own words, so alkene is no slip for alkane.
        is_the_same = {word: _has_another_ending if word in self.asked.texts else _is_respelled for word in gone}
        return {word for word in gone if not any(is_the_same[word](word, other) for other in come)}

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
    texts = (edit.old.prose, edit.new.prose)  # a short note's language is often not known
    old, new = (len([*any_language().find_all(QuoteWords.NEGATION, text), *_SHORT_NOT.findall(text)]) for text in texts)
    return old != new


def loses_what_is_asked_about(edit: QuoteEdit) -> bool:
    """A word, a number or a symbol that the question shares with the old text has given way to another."""
    shared = (word for word in edit.asked.words if word.text in edit.gone)
    telling = any(
        word.text[-1].isalnum() if word.is_maths else word.text[0].isdigit() or edit.is_telling(word.text)
        for word in shared
    )
    names = edit.asked.capitals & edit.old.capitals - edit.new.capitals if edit.new.capitals - edit.old.capitals else ()
    return bool(telling or names) and not set(edit.new.texts) <= set(edit.old.texts)


def loses_a_formula_of_the_question(edit: QuoteEdit) -> bool:
    """As from x > 0 to x < 0, where every letter and number is still there."""
    old, new = (f" {' '.join(each.texts)} " for each in (edit.old, edit.new))
    formulas = (f" {' '.join(tokens)} " for tokens in edit.asked.formulas)
    return any(formula in old and formula not in new for formula in formulas)


def swaps_two_words(edit: QuoteEdit) -> bool:
    """As from "the Normans beat the Saxons" to "the Saxons beat the Normans"."""
    old, new = edit.old.texts, edit.new.texts
    moved = {word for neighbours in {*pairwise(old)} - {*pairwise(new)} for word in neighbours} & {*new}
    swaps = ({one: other, other: one} for one, other in combinations(moved, 2)) if len(moved) <= _MOST_MOVED else ()
    distance = Indel.distance(old, new)
    return any(2 * Indel.distance([swap.get(word, word) for word in old], new) < distance for swap in swaps)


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
    loses_a_formula_of_the_question,
    swaps_two_words,
    turns_a_word_round,
    is_mostly_rewritten,
]


def changes_meaning(edit: QuoteEdit) -> bool:
    return any(rule(edit) for rule in CHANGES_OF_MEANING)


def _has_another_ending(word: str, other: str) -> bool:
    shared = Prefix.similarity(word, other)
    return word.isalpha() and shared >= max(3, min(len(word), len(other)) - 1) and abs(len(word) - len(other)) <= 4


def _is_respelled(word: str, other: str) -> bool:
    """Two words that begin otherwise are two, however alike: convex and concave, endothermic and exothermic."""
    shared = Prefix.similarity(word, other)
    if not word.isalpha() or len(word) < 3:
        return False
    is_inflected = shared >= max(3, min(len(word), len(other)) - 2) and abs(len(word) - len(other)) <= 4
    is_mistyped = word[0] == other[0] and likeness(word, other) >= _A_SLIP and OSA.distance(word, other) == 1
    return is_inflected or is_mistyped
