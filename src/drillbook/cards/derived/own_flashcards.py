"""Finds the drafts that ask what one of the user's own cards in the note does."""

from collections.abc import Sequence, Set
from functools import cached_property

from drillbook.cards.derived.draft import Draft, formula_fact, without_asides
from drillbook.cards.derived.repeats import quoted
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import CardInRows, Page
from drillbook.model.card import Card
from drillbook.notes.language import Words

_MOST_COMPARED = 50  # flashcards that share a word with a draft


def mark_what_own_flashcards_ask(page: Page, drafts: Sequence[Draft]) -> None:
    """Marks each draft whose formula, text or question one of the user's own cards has."""
    if written := [each for each in page.cards if each.card.kind != "drill"]:
        own = _OwnFlashcards(page, written)
        for draft in drafts:
            if card := own.with_the_formula_of(draft) or own.with_the_question_of(draft):
                sort = "cloze" if card.kind == "cloze" else "flashcard"
                draft.mark(Signal.OWN_FLASHCARD, f"Your own {sort} {quoted(card.question)} already asks this.")


class _OwnFlashcards:
    def __init__(self, page: Page, written: Sequence[CardInRows]) -> None:
        self._page, self._language, self._written = page, page.language, written
        self._clozes = {row: card for start, end, card in written if card.kind == "cloze" for row in range(start, end)}

    def with_the_formula_of(self, draft: Draft) -> Card | None:
        facts = sorted(fact for fact in draft.facts if fact.startswith(formula_fact("")))
        cards = (self._by_formula.get(fact) for fact in facts if draft.kind in ("formula", "term"))
        return next(filter(None, cards), None)

    def with_the_question_of(self, draft: Draft) -> Card | None:
        if draft.kind in ("formula", "step", "callout"):
            return None
        if draft.start in self._clozes:
            return self._clozes[draft.start]
        if not (asked := self._language.telling_words(draft.subject or draft.front.words)):
            return None
        for theirs, card in self._by_word.get(min(asked), [])[:_MOST_COMPARED]:
            they_ask_why = self._language.opens(Words.ASKS_WHY, card.question)
            if not asked <= theirs or they_ask_why != (Signal.ASKS_WHY in draft.signals):
                continue
            if theirs == asked or (2 * len(asked) > len(theirs) and self._agree(draft.back.words, card.back)):
                return card
        return None

    @cached_property
    def _by_formula(self) -> dict[str, Card]:
        masked, lines = self._page.masked, self._page.document.lines
        return {
            formula_fact(span.text): card
            for start, end, card in self._written
            for span in masked.spans_in("".join(lines[start:end]), "maths", "display")
        }

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[Set[str], Card]]]:
        by_word: dict[str, list[tuple[Set[str], Card]]] = {}
        for _, _, card in self._written:
            words = self._language.telling_words(without_asides(card.question))
            for word in words:
                by_word.setdefault(word, []).append((words, card))
        return by_word

    def _agree(self, answer: str, other: str) -> bool:
        words, others = map(self._language.telling_words, (answer, other))
        return 3 * len(words & others) >= min(len(words), len(others)) > 0
