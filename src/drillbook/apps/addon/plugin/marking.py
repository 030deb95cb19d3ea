"""What a drill's card tells us about the answer that is being typed."""

from __future__ import annotations

import json
from typing import NamedTuple

from anki.cards import Card
from anki.scheduler.v3 import SchedulingStates

from .mistakes import code_of, messages_in, with_mistakes
from .review_log import AGAIN, GOOD, HARD

MESSAGE = "drillbook:marked:"  # followed by JSON; see templates/cards/answering.js
_BUTTONS = {"right": GOOD, "hinted": HARD, "close": HARD, "wrong": AGAIN}


class Marked(NamedTuple):
    """What the card says of the answer in its boxes."""

    button: int  # the one that the answer has earned
    mistakes: list[str]  # the messages that the card says it shows


def read_marked(message: str) -> Marked | None:
    """None for an answer that is blank or unreadable, and for a malformed message, since any card can send any."""
    try:
        verdict, mistakes = json.loads(message[len(MESSAGE) :])
        return Marked(_BUTTONS[verdict], [each for each in mistakes if isinstance(each, str)])
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def remember_mistakes(card: Card, marked: Marked, states: SchedulingStates) -> None:
    """Puts them on each state that an answer can lead to, so that they are saved and undone with it."""
    known = messages_in(card.note().fields) if marked.mistakes else {}
    if codes := [code for code in map(code_of, marked.mistakes) if code in known]:
        for state in (states.again, states.hard, states.good, states.easy):
            data = state.custom_data if state.HasField("custom_data") else card.custom_data
            state.custom_data = with_mistakes(data, codes)
