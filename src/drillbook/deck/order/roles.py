"""The part that a card plays in the order of study."""

from collections.abc import Mapping
from enum import StrEnum, auto

from drillbook.model.card import Card
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.model.prompts import PromptKind
from drillbook.model.schema import BUILT_IN


class StudyRole(StrEnum):
    """Steps and drills are spread among the facts. A whole derivation counts as a step."""

    FACT = auto()
    STEP = auto()
    DRILL = auto()


_ROLES = {"step": StudyRole.STEP, "derivation": StudyRole.STEP, "drill": StudyRole.DRILL}
_OTHERWISE = StudyRole.FACT


def role_of(card: Card) -> StudyRole:
    return _ROLES.get(card.kind, _OTHERWISE)


def is_a_definition(card: Card, callouts: Mapping[str, str]) -> bool:
    """`callouts` are the meanings that the user gave to types of callout."""
    content = card.content
    if isinstance(content, Derived) and content.kind == "callout":
        return (callouts.get(content.callout_type) or DEFAULT_MEANINGS.get(content.callout_type)) == "definition"
    if card.kind == "term" or not card.prompts:
        return card.kind == "term"
    return any(prompt.ask is PromptKind.DEFINE or prompt.about == "definition" for prompt in card.prompts)


def built_in_level(card: Card) -> tuple[str, int] | None:
    """The kind and the level of a built-in drill."""
    if not card.location.block_id.startswith(BUILT_IN):
        return None
    kind, level, *_ = card.location.block_id.removeprefix(BUILT_IN).split("/")
    return kind, int(level)
