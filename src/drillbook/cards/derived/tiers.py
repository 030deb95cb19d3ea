"""From a card's signals to the chance that it is fair, to its tier, and to the reason why it is not sure."""

import math
import tomllib
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from drillbook.cards.derived.signals import BARS_A_SUGGESTION, LIKELY, SURE, Flaw, Grant, Offer, Signal, Veto, Weighted
from drillbook.model.card import Card, Tier
from drillbook.model.card_content import Derived

Weights = Mapping[Signal, float]

WEIGHTS_FILE = Path(__file__).parent / "weights.toml"
WEIGHTED = [signal for signal in Signal if isinstance(signal.effect, Weighted)]
_RANKS = {signal: rank for rank, signal in enumerate(Signal) if isinstance(signal.effect, Veto | Grant)}
_NO_REASON = "Drillbook found nothing wrong with it, but is not sure that it is worth learning."


@cache
def fitted_weights() -> Weights:
    """What each weighted signal adds to the log-odds that a card is fair."""
    table = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {signal: table.get(signal.name.lower(), 0) for signal in WEIGHTED}


def chance_of(signals: Set[Signal], weights: Weights) -> float:
    """The chance that a card with these signals is fair."""
    return _settled(signals, weights)[0]


def chance_of_card(card: Card) -> float:
    """By this suggestions are listed, best first. One that no card rule formed, such as a drill, has 0."""
    if not isinstance(card.content, Derived):
        return 0
    return chance_of({Signal[name] for name in card.content.signals}, fitted_weights())


def tier_of(signals: Set[Signal], weights: Weights, takes_likely: bool = False) -> Tier:
    """The tier of a card with these signals. `takes_likely` is the setting `likely_cards`."""
    chance, stated = _settled(signals, weights)
    if chance >= SURE:
        return Tier.SURE
    if stated is Signal.LIKE_OWN_FLASHCARD:  # which is no reason to suggest a card that would be skipped
        return Tier.SKIPPED if tier_of(signals - {stated}, weights) is Tier.SKIPPED else Tier.SUGGESTED
    if chance >= LIKELY and BARS_A_SUGGESTION.isdisjoint(signals):
        return Tier.SURE if takes_likely else Tier.SUGGESTED
    return Tier.SUGGESTED if stated and isinstance(stated.effect, Offer) else Tier.SKIPPED


def strongest_doubt(signals: Set[Signal], weights: Weights) -> Signal | None:
    """The veto or grant that set a card's chance, or else the signal with a reason that counts most against it."""
    doubts = (signal for signal in signals if signal.effect.reason and signal in weights)
    worst = min(doubts, key=lambda each: (not isinstance(each.effect, Flaw), weights[each], each.name), default=None)
    return _settled(signals, weights)[1] or worst


def reason_of(doubt: Signal | None) -> str:
    """The sentence that tells a student of this doubt."""
    return doubt.effect.reason if doubt else _NO_REASON


def _settled(signals: Set[Signal], weights: Weights) -> tuple[float, Signal | None]:
    """A card's chance, and the veto or grant that set it, if one did."""
    chance = 1 / (1 + math.exp(-math.fsum([weights.get(signal, 0) for signal in signals])))
    if stated := min(_RANKS.keys() & signals, key=_RANKS.__getitem__, default=None):
        match stated.effect:
            case Grant(chance=granted):
                return granted, stated
            case Veto(at_most=at_most) if at_most < chance:
                return at_most, stated
    return chance, None
