"""Keeps a new derived card out of the deck where a card that the deck holds has its answer."""

from collections import defaultdict

from drillbook.cards.derived.signals import Signal
from drillbook.history.ledger.model import Ledger
from drillbook.history.pairing import Pairing
from drillbook.model.card import Card, Tier
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.problems import shorten
from drillbook.model.rendered_card import FoundCard
from drillbook.notes.squeezed import squeezed

_TELLING_ANSWER = 8  # characters; a shorter one fits several questions


def without_twins(pairing: Pairing, ledger: Ledger) -> list[FoundCard]:
    """The cards that were found, with each such card made a suggestion.

    Of two cards for one fact a note gives the likelier, and a new release or an edit may prefer the other.
    """
    found, pairs = list(pairing.found), pairing.matching.pairs
    held: dict[str, list[Card]] = defaultdict(list)
    for place, entry in pairs.items():
        if found[place].card.kind in DERIVED_KINDS and not ledger.entries[entry.guid].retired:
            held[found[place].card.source].append(found[place].card)
    for place, each in enumerate(found) if held else ():
        card = each.card
        is_a_guess = isinstance(card.content, Derived) and Signal.ASKED_FOR.name not in card.content.signals
        if is_a_guess and card.tier is Tier.SURE and not (place in pairs and pairs[place].was_sent):
            twin = next((other for other in held.get(card.source, ()) if _is_twin(card, other)), None)
            if twin:
                doubt = f'a card in your deck has its answer: "{shorten(twin.question, 50)}"'
                found[place] = each.with_tier(Tier.SUGGESTED, doubt)
    return found


def _is_twin(new: Card, held: Card) -> bool:
    is_from_the_same_lines = new.line <= held.location.last_line and held.line <= new.location.last_line
    if not is_from_the_same_lines and abs(len(new.back) - len(held.back)) > len(new.back) // 4:
        return False
    shorter, longer = sorted((squeezed(card.back).strip("$.") for card in (new, held)), key=len)
    if not is_from_the_same_lines:
        return shorter == longer and len(shorter) >= _TELLING_ANSWER
    # A note may give a sure card for a passage and another for a small part of it.
    return shorter in longer and (held.tier is not Tier.SURE or 2 * len(shorter) > len(longer))
