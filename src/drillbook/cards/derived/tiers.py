"""From a card's signals to the chance that it is fair, to its tier, and to the reason why it is not sure."""

import math
import tomllib
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from drillbook.cards.derived.signals import LIKELY, SUGGESTED, SURE, Fault, Grant, Signal, Veto, Weighted
from drillbook.model.card import Tier

Weights = Mapping[Signal, float]

WEIGHTS_FILE = Path(__file__).parent / "weights.toml"
WEIGHTED = [signal for signal in Signal if isinstance(signal.effect, Weighted)]
_STATED = [signal for signal in Signal if not isinstance(signal.effect, Weighted)]
_NO_REASON = "Drillbook found nothing wrong with it, but is not sure that it is worth learning."


@cache
def fitted_weights() -> Weights:
    """What each weighted signal adds to the log-odds that a card is fair."""
    table = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {signal: table.get(signal.name.lower(), 0) for signal in WEIGHTED}


def chance_of(signals: Set[Signal], weights: Weights) -> float:
    """The chance that a card with these signals is fair."""
    stated = _first_stated(signals)
    match stated.effect if stated else None:
        case Grant(chance=chance):
            return chance
        case Veto(at_most=at_most):
            return min(at_most, _weighed(signals, weights))
    return _weighed(signals, weights)


def tier_of(chance: float, takes_likely: bool = False) -> Tier:
    """The tier of a card with this chance. `takes_likely` is the setting `likely_cards`."""
    if chance >= (LIKELY if takes_likely else SURE):
        return Tier.SURE
    return Tier.SUGGESTED if chance >= SUGGESTED else Tier.SKIPPED


def strongest_doubt(signals: Set[Signal], weights: Weights) -> Signal | None:
    """The veto or grant that set a card's chance, or else the signal with a reason that counts most against it."""
    if (stated := _first_stated(signals)) and chance_of(signals, weights) != _weighed(signals, weights):
        return stated
    doubts = (signal for signal in signals if signal.effect.reason and signal in weights)
    return min(doubts, key=lambda each: (not isinstance(each.effect, Fault), weights[each], each.name), default=None)


def reason_of(doubt: Signal | None) -> str:
    """The sentence that tells a student of this doubt."""
    return doubt.effect.reason if doubt else _NO_REASON


def _first_stated(signals: Set[Signal]) -> Signal | None:
    return None if signals.isdisjoint(_STATED) else next(signal for signal in _STATED if signal in signals)


def _weighed(signals: Set[Signal], weights: Weights) -> float:
    return 1 / (1 + math.exp(-math.fsum([weights.get(signal, 0) for signal in signals])))
