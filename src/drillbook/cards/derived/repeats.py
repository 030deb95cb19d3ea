"""Lets no two derived cards of a note ask for one fact."""

import re
from collections.abc import Sequence

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.signals import DOUBTFUL, SURE, Signal
from drillbook.cards.derived.tiers import chance_of, fitted_weights, tier_of
from drillbook.model.card import Tier
from drillbook.model.problems import shorten

_MARKUP = re.compile(r"\$\$.*?\$\$|\[![^\]]*\]|^>|==|[*$\"]", re.DOTALL | re.MULTILINE)
_QUOTED_CHARACTERS = 50
_STATED_WHOLE = ("callout", "statement")


def mark_repeats(drafts: Sequence[Draft]) -> None:
    """Marks each draft that asks for the fact, or stands in the rows, of a better one."""
    asked: dict[str, Draft] = {}  # by fact
    asked_whole: dict[int, Draft] = {}  # by row
    weighed = [(draft, chance_of(draft.signals, fitted_weights())) for draft in drafts]
    for draft, chance in sorted(weighed, key=lambda each: _precedence(*each), reverse=True):
        around = None if _may_stand_in_another(draft) else asked_whole.get(draft.start)
        if rival := around or next((asked[fact] for fact in sorted(draft.facts) if fact in asked), None):
            draft.mark(Signal.ASKED_ALREADY, _why_it_gives_way(rival))
        elif chance >= DOUBTFUL:
            asked |= dict.fromkeys(draft.facts, draft)
            if _asks_for_all_that_it_holds(draft):
                asked |= dict.fromkeys(map(formula_fact, draft.back.formulas), draft)
                asked_whole |= dict.fromkeys(range(draft.start, draft.end), draft)


def quoted(question: str) -> str:
    """The opening words of a question in quotes, as plain text for a reason."""
    words = _MARKUP.sub("", question).strip() or question.replace("$", "")
    return f'"{shorten(words, _QUOTED_CHARACTERS)}"'


def _why_it_gives_way(rival: Draft) -> str:
    if tier_of(rival.signals, fitted_weights()) is Tier.SKIPPED:
        return f"The card {quoted(rival.question)}, which is also passed over, asks this better."
    return f"The card {quoted(rival.question)} already asks this."


def _precedence(draft: Draft, chance: float) -> tuple[bool, float]:
    """The likelier card stays, but a sure statement or step goes first."""
    return chance >= SURE and draft.kind in (*_STATED_WHOLE, "step"), chance


def _may_stand_in_another(draft: Draft) -> bool:
    """What the card around it shows is not what this one asks."""
    return draft.kind in ("step", "derivation") or Signal.NAMED_STATEMENT in draft.signals


def _asks_for_all_that_it_holds(draft: Draft) -> bool:
    is_recalled = Signal.BACK_IS_HUGE not in draft.signals or Signal.ASKED_FOR in draft.signals
    return draft.kind in _STATED_WHOLE and is_recalled
