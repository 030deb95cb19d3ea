"""Format 1 knew a derived card by a front that held our prompts. These words are frozen, and never shown."""

import re

from drillbook.model.card import Card
from drillbook.model.prompts import PromptKind
from drillbook.model.schema import KEPT_OF_A_LONG_TEXT

# A formula's hints were never part of its identity, and no prompt that is added later will be.
_FROZEN = {
    PromptKind.STATE: "*State the {}.*",
    PromptKind.COMPLETE: "*State the {}.*",
    PromptKind.STATE_IN_SYMBOLS: "*State it in symbols.*",
    PromptKind.RECALL: "*What is the {}?*",
    PromptKind.EXPLAIN: "*Explain.*",
    PromptKind.WHY: "*Why?*",
    PromptKind.WARNING: "*What is the warning?*",
    PromptKind.STEPS: "*What are the steps?*",
    PromptKind.WORK_THROUGH: "*Work it through.*",
    PromptKind.FIND_THE_FLAW: "*What is wrong with this?*",
    PromptKind.NAME_THE_MISTAKE: "*What is the mistake here, and what is right?*",
    PromptKind.NEXT_LINE: "*What is the next line?*",
    PromptKind.REMARK: "> **Remark:** {}",
    PromptKind.UNSHOWN_REMARK: "> **Remark:** {}",
    PromptKind.LEADS_TO: "*It leads to* {}",
}
_ANY_PROMPT = "|".join(re.escape(text).replace(r"\{\}", r"\w+") for text in _FROZEN.values())
_LAST_PROMPT = re.compile(f" (?:{_ANY_PROMPT})$")


def worded_front(card: Card) -> str:
    """Guids are still derived from this, so that a vault with no ledger gets the same ones from every release."""
    question = card.identity[0] if card.identity else card.question
    return " ".join([question, *(_FROZEN[ask].format(about) for ask, about in card.prompts if ask in _FROZEN)])


def without_prompts(kind: str, front: str) -> str:
    """A front of format 1, as later formats have it. From one that was abridged, the prompts cannot be cut."""
    if len(front) > 2 * KEPT_OF_A_LONG_TEXT:
        return front
    if kind == "step":
        return front.partition(" " + _FROZEN[PromptKind.NEXT_LINE])[0]
    return _LAST_PROMPT.sub("", front) if kind in ("callout", "formula") else front
