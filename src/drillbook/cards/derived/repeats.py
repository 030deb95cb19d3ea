"""Lets no two derived cards of a note ask for one fact."""

import re
from collections.abc import Sequence

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.signals import SUGGESTED, SURE, Signal
from drillbook.cards.derived.tiers import chance_of, fitted_weights
from drillbook.model.problems import shorten

_MARKUP = re.compile(r"\$\$.*?\$\$|\[![^\]]*\]|^>|==|[*$\"]", re.DOTALL | re.MULTILINE)
_QUOTED_CHARACTERS = 50
_STATED_WHOLE = ("callout", "statement")


def mark_repeats(drafts: Sequence[Draft]) -> None:
    """Marks each draft that asks for the fact, or stands in the rows, of a better one."""
    asked: dict[str, Draft] = {}  # by fact
    asked_whole: dict[int, Draft] = {}  # by row
    asked_in_part: dict[int, Draft] = {}
    weighed = [(draft, chance_of(draft.signals, fitted_weights())) for draft in drafts]
    for draft, chance in sorted(weighed, key=lambda each: _precedence(*each), reverse=True):
        rivals_by_row = asked_in_part if _is_a_section(draft) else asked_whole
        around = None if _may_stand_in_another(draft) else rivals_by_row.get(draft.start)
        if rival := around or next((asked[fact] for fact in sorted(draft.facts) if fact in asked), None):
            draft.mark(Signal.ASKED_ALREADY, f"The card {quoted(rival.question)} already asks this.")
        elif chance >= SUGGESTED:
            asked |= dict.fromkeys(draft.facts, draft)
            asked_in_part |= dict.fromkeys(range(draft.start, draft.end), draft)
            if _asks_for_all_that_it_holds(draft):
                asked |= dict.fromkeys(map(formula_fact, draft.back.formulas), draft)
                asked_whole |= dict.fromkeys(range(draft.start, draft.end), draft)


def quoted(question: str) -> str:
    """The opening words of a question in quotes, as plain text for a reason."""
    words = _MARKUP.sub("", question).strip() or question.replace("$", "")
    return f'"{shorten(words, _QUOTED_CHARACTERS)}"'


def _precedence(draft: Draft, chance: float) -> tuple[int, float]:
    """The likelier card stays, but a sure statement or step goes first, and a mere section last."""
    if chance >= SURE and draft.kind in (*_STATED_WHOLE, "step"):
        return 2, chance
    return 0 if _is_a_section(draft) else 1, chance


def _may_stand_in_another(draft: Draft) -> bool:
    """What the card around it shows is not what this one asks."""
    return draft.kind in ("step", "derivation") or Signal.NAMED_STATEMENT in draft.signals


def _is_a_section(draft: Draft) -> bool:
    return Signal.SHORT_SECTION in draft.signals or Signal.SECTION_OPENING in draft.signals


def _asks_for_all_that_it_holds(draft: Draft) -> bool:
    is_recalled = Signal.BACK_IS_HUGE not in draft.signals or Signal.ASKED_FOR in draft.signals
    return draft.kind in _STATED_WHOLE and is_recalled
