"""Which of the user's own cards in the note asks what a draft does."""

import re
from collections.abc import Set
from functools import cached_property

from drillbook.cards.derived.draft import Draft, formula_fact, formula_facts
from drillbook.cards.derived.measures import Side
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.card import Card
from drillbook.notes.language import Words

_MOST_COMPARED = 50  # flashcards that share a word with a draft
_WHY = frozenset(["why"])  # which sets a question for a reason apart from one for a meaning


class OwnFlashcards:
    def __init__(self, page: Page) -> None:
        self._language = page.language
        self._cards = [card for _, _, card in page.cards if card.kind != "drill"]
        self._cloze_rows = {
            row: card for start, end, card in page.cards if card.kind == "cloze" for row in range(start, end)
        }

    @cached_property
    def _formulas(self) -> dict[str, Card]:
        return {fact: card for card in self._cards for side in (card.front, card.back) for fact in formula_facts(side)}

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[Set[str], Card]]]:
        by_word: dict[str, list[tuple[Set[str], Card]]] = {}
        for card in self._cards:
            asked = self._language.telling_words(re.sub(r"\$[^$]*\$|\([^()]*\)", "", card.front))
            asked = asked | _WHY if self._language.opens(Words.ASKS_WHY, card.front) else asked
            for word in asked:
                by_word.setdefault(word, []).append((asked, card))
        return by_word

    def that_asks(self, draft: Draft, front: Side, back: Side) -> Card | None:
        formulas = sorted(fact for fact in draft.facts if fact.startswith(formula_fact("")))
        for fact in formulas if draft.kind in ("formula", "term") else ():
            if fact in self._formulas:
                return self._formulas[fact]
        if not self._cards or draft.kind in ("formula", "step", "callout"):
            return None
        if draft.start in self._cloze_rows:
            return self._cloze_rows[draft.start]
        if not (asked := self._language.telling_words(draft.subject or front.words)):
            return None
        asked = asked | _WHY if Signal.ASKS_WHY in draft.signals else asked
        for theirs, card in self._by_word.get(min(asked), [])[:_MOST_COMPARED]:
            is_most_of_theirs = asked <= theirs and 2 * len(asked) > len(theirs)
            if theirs == asked or (is_most_of_theirs and self._agree(back.words, card.back)):
                return card
        return None

    def _agree(self, answer: str, other: str) -> bool:
        words, others = map(self._language.telling_words, (answer, other))
        return 3 * len(words & others) >= min(len(words), len(others)) > 0
