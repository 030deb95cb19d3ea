"""A derived card with the learner's own question."""

from msgspec.structs import replace

from drillbook.model.card import Card
from drillbook.model.card_content import Derived
from drillbook.notes.words import fair_context


def reworded(card: Card, question: str) -> Card:
    """The ledger still knows it by our own question, so it keeps its history."""
    assert isinstance(card.content, Derived)
    location = replace(card.location, context=fair_context(card.location.context, question, [card.back]))
    return replace(card, content=replace(card.content, own_question=question), location=location)
