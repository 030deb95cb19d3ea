"""Finds the drafts that ask what one of the user's own cards in the note does, in the same words or in others."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.compared_text import ComparedText
from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.repeats import quoted
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import CardInRows, Page
from drillbook.model.card import Card
from drillbook.model.card_content import front_of
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.language import Words

_MOST_COMPARED = 8  # flashcards for each draft: those that share most with it
_MOST_FOR_A_TERM = 50  # a word of more flashcards than this tells none of them apart
_SHORT_QUESTION = 4  # terms; a longer one may have some that the flashcard lacks
_MANY_SHARED = 5  # terms of two answers
_BY_A_HEADING = frozenset((Signal.UNTITLED_DEFINITION, Signal.UNTITLED_THEOREM, Signal.UNTITLED_REMARK))
_TABLE_ROW = re.compile(r"\|.*?\|(?P<title>.*?)\|.*\n.*\n\|(?P<name>.*?)\| \?")
_CELL_TITLE = re.compile(r"^- \*\*.*?\*\* ", re.MULTILINE)


class Sides(NamedTuple):
    """A card as it is compared."""

    question: ComparedText
    answer: ComparedText
    asks_why: bool


class Pair(NamedTuple):
    """A draft beside a flashcard."""

    draft: Draft
    ours: Sides
    theirs: Sides
    gives_a_reason: bool  # the flashcard does

    @property
    def their_terms(self) -> Set[str]:
        return self.theirs.question.terms | self.theirs.answer.terms

    @property
    def new_in_our_answer(self) -> Set[str]:
        return self.ours.answer.terms - self.ours.question.terms

    @property
    def has_our_subject(self) -> bool:
        """The flashcard has all that our question names, and asks about some of it."""
        named = self.ours.question.terms
        if len(named) > _SHORT_QUESTION:
            return _share(named, self.their_terms) >= 0.8
        is_asked_alike = self.gives_a_reason or not self.ours.asks_why
        return is_asked_alike and named <= self.their_terms and _share(named, self.theirs.question.terms) > 0.5


def same_question(pair: Pair) -> bool:
    """A flashcard that asks "What is a chord?" has the definition of a chord, however the two answers are put."""
    ours, theirs = pair.ours, pair.theirs
    # A heading may stand over many statements, and a subject may have a formula besides its meaning.
    is_a_formula = "formula" in (pair.draft.kind, DEFAULT_MEANINGS.get(pair.draft.callout_type))
    is_by_its_name = not is_a_formula and _BY_A_HEADING.isdisjoint(pair.draft.signals)
    is_the_same = ours.question.names == theirs.question.names and ours.question.terms == theirs.question.terms
    return is_by_its_name and is_the_same and bool(ours.question.terms) and ours.asks_why == theirs.asks_why


def same_answer_on_its_subject(pair: Pair) -> bool:
    """The flashcard says most of what our answer does. It may ask it from the other end."""
    asked = pair.new_in_our_answer
    if pair.draft.subject:
        # Two definitions share most words if one is a case of the other, as "bipartite graph" is of "graph".
        formulas = asked - pair.ours.answer.words
        is_narrower = not pair.theirs.question.names <= pair.ours.question.names
        if not formulas <= pair.their_terms or (is_narrower and not formulas):
            return False
    return pair.has_our_subject and _share(asked, pair.their_terms) >= 0.5


def same_result_on_its_subject(pair: Pair) -> bool:
    """Our answer is one formula with a few words, and the flashcard has that formula."""
    formulas = pair.ours.answer.formulas
    if not formulas or pair.draft.kind not in ("formula", "table") or not pair.has_our_subject:
        return False
    result = {f"${side}" for side in formulas[0][1:] or formulas[0]} & pair.ours.answer.terms
    return bool(result) and result <= pair.their_terms


SAME_FACT: list[Callable[[Pair], bool]] = [same_question, same_answer_on_its_subject, same_result_on_its_subject]


def is_retold(pair: Pair) -> bool:
    """Two questions for a reason on one subject, whose answers have many words in common. That is only a likeness."""
    ours, theirs = pair.ours, pair.theirs
    shared = (pair.new_in_our_answer & theirs.answer.terms) - theirs.question.terms
    is_a_question = pair.draft.kind == "question" and len(ours.question.terms) <= _SHORT_QUESTION
    return is_a_question and bool(ours.question.terms & theirs.question.terms) and len(shared) >= _MANY_SHARED


def _share(part: Set[str], whole: Set[str]) -> float:
    return len(part & whole) / len(part) if part else 0


def mark_what_own_flashcards_ask(page: Page, drafts: Sequence[Draft]) -> None:
    """Marks each draft whose fact one of the user's own cards asks. Working out a result is another skill."""
    written = [each for each in page.cards if each.card.kind != "drill" and each.card.kind in page.settings.kinds]
    if not written:
        return
    own = _OwnFlashcards(page, written)
    asked_whole: dict[int, Card] = {}  # by the rows of a callout that gives way; what stands in it then does too
    for draft in sorted(drafts, key=lambda each: each.kind != "callout"):
        if draft.kind in ("step", "derivation") or Prompt(PromptKind.WORK_THROUGH) in draft.prompts:
            continue
        around = None if draft.kind == "callout" else asked_whole.get(draft.start)
        if card := own.with_the_text_of(draft) or around:
            _mark(draft, card)
            continue
        pairs = list(own.beside(draft))
        if card := next((card for rule in SAME_FACT for card, pair in pairs if rule(pair)), None):
            _mark(draft, card)
            asked_whole |= dict.fromkeys(range(draft.start, draft.end) if draft.kind == "callout" else (), card)
        elif card := next((card for card, pair in pairs if is_retold(pair)), None):
            draft.mark(Signal.LIKE_OWN_FLASHCARD, f"Your own flashcard {quoted(card.question)} may already ask this.")


def _mark(draft: Draft, card: Card) -> None:
    sort = "cloze" if card.kind == "cloze" else "flashcard"
    draft.mark(Signal.OWN_FLASHCARD, f"Your own {sort} {quoted(card.question)} already asks this.")


class _OwnFlashcards:
    def __init__(self, page: Page, written: Sequence[CardInRows]) -> None:
        self._page, self._language, self._written = page, page.language, written
        self._clozes = {row: card for start, end, card in written if card.kind == "cloze" for row in range(start, end)}
        self._flashcards = [card for _, _, card in written if card.kind != "cloze"]

    def with_the_text_of(self, draft: Draft) -> Card | None:
        """The card that has its very formula, or the cloze in which it stands."""
        facts = sorted(fact for fact in draft.facts if fact.startswith(formula_fact("")))
        cards = (self._by_formula.get(fact) for fact in facts if draft.kind in ("formula", "term"))
        around = None if draft.kind in ("formula", "callout") else self._clozes.get(draft.start)
        return next(filter(None, cards), around)

    def beside(self, draft: Draft) -> Iterator[tuple[Card, Pair]]:
        """The flashcards that are most like it, the likest first."""
        if not self._flashcards:
            return
        ours = self._sides_of(draft)
        counts: Counter[int] = Counter()
        for term in (*ours.question.terms, *ours.question.terms, *ours.answer.terms):
            counts.update(places if len(places := self._by_term.get(term, [])) <= _MOST_FOR_A_TERM else ())
        for place in sorted(counts, key=lambda place: (-counts[place], place))[:_MOST_COMPARED]:
            card, theirs = self._flashcards[place], self._sides[place]
            yield card, Pair(draft, ours, theirs, theirs.asks_why or self._language.has(Words.BECAUSE, card.back))

    def _sides_of(self, draft: Draft) -> Sides:
        question, answer = front_of(draft.question, [each for each in draft.prompts if each.is_the_users]), draft.answer
        if draft.kind == "table" and (row := _TABLE_ROW.match(question)):
            name = "" if self._language.is_only(CardWords.WHOLE, row["name"]) else row["name"]
            question, answer = f"{name} {row['title']}", _CELL_TITLE.sub("", answer)
        elif draft.subject:
            question = draft.subject
        return Sides(self._compared(question), self._compared(answer), Signal.ASKS_WHY in draft.signals)

    def _compared(self, markdown: str) -> ComparedText:
        return ComparedText(self._language, markdown)

    @cached_property
    def _sides(self) -> list[Sides]:
        return [
            Sides(
                self._compared(card.question),
                self._compared(card.back),
                self._language.opens(Words.ASKS_WHY, card.question),
            )
            for card in self._flashcards
        ]

    @cached_property
    def _by_term(self) -> dict[str, list[int]]:
        by_term: dict[str, list[int]] = {}
        for place, sides in enumerate(self._sides):
            for term in sides.question.terms | sides.answer.terms:
                by_term.setdefault(term, []).append(place)
        return by_term

    @cached_property
    def _by_formula(self) -> dict[str, Card]:
        masked, lines = self._page.masked, self._page.document.lines
        return {
            formula_fact(span.text): card
            for start, end, card in self._written
            for span in masked.spans_in("".join(lines[start:end]), "maths", "display")
        }
