"""From a card's signals to the chance that it is fair, and so to its tier.

What each signal is worth is in `weights.toml`, which `benchmarks/card_labels.py` fits to labelled cards.
"""

import math
import tomllib
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from drillbook.cards.derived.signals import Signal
from drillbook.model.card import Tier

WEIGHTS_FILE = Path(__file__).parent / "weights.toml"
SURE_FROM, LIKELY_FROM, SUGGESTED_FROM = 0.8, 0.6, 0.25
BARS = frozenset((Signal.COURSEWORK, Signal.JOURNAL, Signal.OWN_FLASHCARD, Signal.NO_QUESTION, Signal.ASKED_ALREADY))

# Whoever writes one of these expects a card, and with no fault four in five of the labelled ones are fair.
_PLAIN_FORMS = (
    {Signal.TITLED_DEFINITION},
    {Signal.TITLED_THEOREM},
    {Signal.TITLED_FORMULA},
    {Signal.UNTITLED_DEFINITION},
    {Signal.IN_A_QUESTION_CALLOUT},
    {Signal.FORMULA_BY_TAG},
    {Signal.FORMULA_BY_HEADING, Signal.ALONE_IN_SECTION},
)
_FAULT = -0.35  # a weight below this
_NO_FAULTS = (Signal.BACK_IS_TINY, Signal.UNREADABLE_MATHS)  # in a plain form
# Nothing but its meaning tells a label that is defined from one that only opens a remark.
_NEVER_SURE = (Signal.STRESSED_LABEL, Signal.PLAIN_LABEL, Signal.SHORT_SECTION, Signal.SECTION_OPENING)
# Few of these are fair by themselves, but the writer set them apart, or may want a whole derivation.
_ALWAYS_OFFERED = (
    *(Signal.UNTITLED_THEOREM, Signal.COMPLETION, Signal.TITLED_REMARK, Signal.CALLOUT_QUESTION),
    *(Signal.STEP_WITH_REASON, Signal.STEP_WITH_GOAL, Signal.STEP_AFTER_WORDS, Signal.FORMULA_PART),
)


@cache
def weights() -> Mapping[Signal, float]:
    table = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {signal: float(table.get(signal.name.lower(), 0)) for signal in Signal}


def chance_of(signals: Set[Signal], worth: Mapping[Signal, float]) -> float:
    """That a card with these signals is fair."""
    if Signal.ASKED_FOR in signals and Signal.NO_QUESTION not in signals:
        return 1
    if not BARS.isdisjoint(signals):
        return 0
    chance = 1 / (1 + math.exp(-math.fsum(map(worth.__getitem__, signals))))
    has_a_fault = any(worth[signal] < _FAULT and signal not in _NO_FAULTS for signal in signals)
    if not has_a_fault and any(form <= signals for form in _PLAIN_FORMS):
        return max(chance, SURE_FROM)
    if not signals.isdisjoint(_NEVER_SURE):
        return min(chance, SURE_FROM - 0.01)
    is_offered = not signals.isdisjoint(_ALWAYS_OFFERED) and Signal.NO_SINGLE_MOVE not in signals
    return max(chance, SUGGESTED_FROM) if is_offered else chance


def tier_of(chance: float, takes_likely: bool = False) -> Tier:
    if chance >= (LIKELY_FROM if takes_likely else SURE_FROM):
        return Tier.SURE
    return Tier.SUGGESTED if chance >= SUGGESTED_FROM else Tier.SKIPPED


def doubt_about(signals: Set[Signal]) -> str:
    """What counts most against the card."""
    worst = min(signals, key=lambda signal: (signal not in BARS, weights()[signal], signal.name))
    return worst.value if worst in BARS or weights()[worst] < 0 else "too little shows that it is worth keeping"
