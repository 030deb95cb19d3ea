"""The options of our decks. Each is set once, so whatever the user chooses afterwards stays."""

from __future__ import annotations

from collections.abc import Container

from anki.cards import CardId
from anki.collection import Collection
from anki.deck_config_pb2 import DeckConfig
from anki.decks import DEFAULT_DECK_CONF_ID, DeckConfigId, DeckDict

from .marks import WAITING_TAG

PRESET_NAME, PRACTICE_NAME = "Drillbook", "Drillbook Practice"
LENT = "drillbookLent"  # a key of the practice deck: the waiting cards that were woken for it
# Keys of ours in a preset and in a deck, which Anki keeps and syncs.
_OURS, _ARRANGED, _EXPLAINED = "drillbook", "drillbookArranged", "drillbookExplained"
_BY_DECK = DeckConfig.Config.NEW_CARD_GATHER_PRIORITY_DECK
_BY_POSITION = DeckConfig.Config.NEW_CARD_GATHER_PRIORITY_LOWEST_POSITION
_HOW_TO_FREE = (
    "Drillbook's add-on suspends harder cards until you have learnt what they build on. To free them without it, "
    f"search for tag:{WAITING_TAG} in Browse, select all, and choose Toggle Suspend."
)


def practice_deck(col: Collection) -> DeckDict | None:
    deck = col.decks.by_name(PRACTICE_NAME)
    return deck if deck and deck["dyn"] else None


def lent_to_practice(col: Collection) -> set[CardId]:
    return set((practice_deck(col) or {}).get(LENT, ()))


def is_arranged(col: Collection, root: str) -> bool:
    """A root deck that Anki lacks has nothing to arrange."""
    return (col.decks.by_name(root) or {_ARRANGED: True}).get(_ARRANGED, False) is True


def follows_our_order(col: Collection, root: str) -> bool:
    """Whether the root deck's preset shows new cards by their positions."""
    deck = col.decks.by_name(root)
    return not deck or col.decks.config_dict_for_deck_id(deck["id"]).get("newGatherPriority") == _BY_POSITION


def preset_for(col: Collection, root: str) -> DeckConfigId | None:
    """Ours, unless the user has chosen a preset or an order. Making it ends Anki's undo history, so it comes first."""
    deck, default = col.decks.by_name(root), col.decks.get_config(DEFAULT_DECK_CONF_ID)
    assert default
    if (deck and (deck.get(_ARRANGED) or not _has_the_default(deck))) or default["newGatherPriority"] != _BY_DECK:
        return None
    if ours := next((preset for preset in col.decks.all_config() if preset.get(_OURS)), None):
        return DeckConfigId(ours["id"])
    # A reverse or another cloze would otherwise come on the day of the card that shows its answer.
    changes = {_OURS: True, "newGatherPriority": _BY_POSITION, "new": {**default["new"], "bury": True}}
    return col.decks.add_config_returning_id(PRESET_NAME, clone_from={**default, **changes})


def _has_the_default(deck: DeckDict) -> bool:
    return deck.get("conf") == DEFAULT_DECK_CONF_ID


def with_presets(col: Collection, root: str, preset: DeckConfigId | None, older: Container[int]) -> list[DeckDict]:
    """The decks to be saved. One that is not among the `older` gets its parent's preset, as Anki does not see to."""
    if not (top := col.decks.by_name(root)):
        return []
    changed = [] if top.get(_ARRANGED) else [top]
    top.update({_ARRANGED: True, "conf": preset} if preset else {_ARRANGED: True})
    presets = {top["name"]: top.get("conf")}
    for name, deck_id in sorted(col.decks.children(top["id"])):
        deck = col.decks.get(deck_id) or {}
        parents = presets.get(name.rpartition("::")[0]) or DEFAULT_DECK_CONF_ID
        if _has_the_default(deck) and parents != DEFAULT_DECK_CONF_ID and (preset or deck_id not in older):
            changed.append({**deck, "conf": parents})
        presets[name] = changed[-1]["conf"] if changed and changed[-1]["id"] == deck_id else deck.get("conf")
    return changed


def explain_waiting(col: Collection, root: str) -> None:
    """In the deck's description, which is still there when the add-on is gone."""
    if (deck := col.decks.by_name(root)) and not deck.get(_EXPLAINED):
        description = "\n\n".join(filter(None, [deck.get("desc"), _HOW_TO_FREE]))
        col.decks.update_dict({**deck, _EXPLAINED: True, "desc": description})
