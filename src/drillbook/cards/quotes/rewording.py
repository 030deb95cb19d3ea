"""A derived card with the learner's own question."""

from msgspec.structs import replace

from drillbook.cards.quotes.meaning import QuoteEdit, changes_meaning
from drillbook.model.card import Card
from drillbook.model.card_content import Derived
from drillbook.model.schema import Question
from drillbook.notes.language import Language
from drillbook.notes.words import fair_context


def still_fits(question: Question, card: Card, language: Language) -> bool:
    """False if the card has come to say something else since the question was written."""
    then, now = question.written_for, card.derived_text
    return then in ("", now) or not changes_meaning(QuoteEdit(question.text, then, now, language))


def reworded(card: Card, question: str) -> Card:
    """The ledger still knows it by our own question, so it keeps its history."""
    assert isinstance(card.content, Derived)
    location = replace(card.location, context=fair_context(card.location.context, question, [card.back]))
    return replace(card, content=replace(card.content, own_question=question), location=location)
