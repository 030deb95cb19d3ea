"""Keeps a new derived card out of the deck where a card that the deck holds has its answer."""

from collections import defaultdict

from drillbook.cards.card import Card, Tier
from drillbook.cards.note_text import squeezed
from drillbook.kinds import DERIVED_KINDS
from drillbook.ledger.model import Ledger
from drillbook.ledger.pairing import Pairing
from drillbook.problems import shorten
from drillbook.render.face import Face


def without_twins(pairing: Pairing, ledger: Ledger) -> list[Face]:
    """The faces, with each such card made a suggestion.

    Of two cards for one fact a note gives the likelier, and a new release or an edit may prefer the other.
    """
    faces, pairs = list(pairing.faces), pairing.matching.pairs
    held_by_line: dict[tuple[str, int], list[Card]] = defaultdict(list)
    for place, entry in pairs.items():
        card = faces[place].card
        if card.kind in DERIVED_KINDS and card.tier is not Tier.SURE and not ledger.entries[entry.guid].retired:
            for line in range(card.line, card.last_line + 1):
                held_by_line[card.source, line].append(card)
    for place, face in enumerate(faces) if held_by_line else ():
        card = face.card
        if card.kind in DERIVED_KINDS and card.tier is Tier.SURE and not (place in pairs and pairs[place].was_sent):
            beside = (
                held for n in range(card.line, card.last_line + 1) for held in held_by_line.get((card.source, n), ())
            )
            if twin := next((held for held in beside if _share_an_answer(card, held)), None):
                doubt = f'a card in your deck asks for the same: "{shorten(twin.question, 50)}"'
                faces[place] = face._replace(card=card._replace(tier=Tier.SUGGESTED, doubt=doubt))
    return faces


def _share_an_answer(one: Card, other: Card) -> bool:
    shorter, longer = sorted((squeezed(card.back).strip("$.") for card in (one, other)), key=len)
    return shorter in longer
