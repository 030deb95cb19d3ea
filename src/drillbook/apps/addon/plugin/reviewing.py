"""The add-on during a review: a typed answer's mark chooses the button, and a card that is learnt frees the next."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Literal

from anki.cards import Card
from anki.collection import Collection
from anki.hooks import wrap
from aqt import gui_hooks
from aqt.main import AnkiQt
from aqt.reviewer import Reviewer
from aqt.utils import tooltip

from .locks import free_after_answer
from .mark_copies import keep_marks_quietly
from .marking import MESSAGE, Marked, read_marked, remember_mistakes
from .review_log import AGAIN, GOOD, HARD
from .timekeeping import Timekeeper
from .wording import count

_UNDO = "drillbook:undo"  # Ctrl+Z in an empty box, which Anki's own shortcut cannot see
_COLOURS = {AGAIN: "#d9363e", HARD: "#c97a10", GOOD: "#23963f"}
# Anki gives the button that Space presses an id, but no look of its own.
_OUTLINE = """
window.drillbookStyle = window.drillbookStyle || document.head.appendChild(document.createElement("style"));
drillbookStyle.textContent = {};"""


class Reviewing:
    """Listens to the reviewer, and to the card that it shows."""

    def __init__(self, mw: AnkiQt) -> None:
        self.mw = mw
        self.marked: Marked | None = None  # of the card that is being shown
        self.timekeeper: Timekeeper | None = None

    def install(self) -> None:
        gui_hooks.reviewer_did_show_question.append(self.question_shown)
        gui_hooks.webview_did_receive_js_message.append(self.message_received)
        gui_hooks.reviewer_will_answer_card.append(self.answering)
        gui_hooks.reviewer_did_answer_card.append(self.answered)
        if hasattr(Reviewer, "_defaultEase"):  # which is private, so a later Anki may lack it
            Reviewer._defaultEase = wrap(Reviewer._defaultEase, self.default_button, "around")  # type: ignore[method-assign]
            gui_hooks.reviewer_did_show_answer.append(self.answer_shown)

    def question_shown(self, card: Card) -> None:
        """Forgets the last card's mark."""
        self.marked = None

    def message_received(self, handled: tuple[bool, object], message: str, context: object) -> tuple[bool, object]:
        """Takes a mark, or a wish to undo, from the front of the card under review and from nowhere else."""
        if not (message == _UNDO or message.startswith(MESSAGE)):
            return handled
        if isinstance(context, Reviewer) and context.state == "question":
            if message == _UNDO:
                self.mw.undo()
            else:
                self.marked = read_marked(message)
        return True, None

    def default_button(self, reviewer: Reviewer, _old: Callable[[Reviewer], int]) -> int:
        """The button that Space and Enter press."""
        return self.marked.button if self.marked else _old(reviewer)

    def answer_shown(self, card: Card) -> None:
        """Outlines the button that the mark has chosen, if it has chosen one."""
        colour = _COLOURS[self.marked.button] if self.marked else ""
        style = f"button#defease {{ outline: 2px solid {colour} !important; }}" if colour else ""
        self.mw.reviewer.bottom.web.eval(_OUTLINE.format(json.dumps(style)))

    def answering(
        self, choice: tuple[bool, Literal[1, 2, 3, 4]], reviewer: Reviewer, card: Card
    ) -> tuple[bool, Literal[1, 2, 3, 4]]:
        """Saves the named mistakes with the review."""
        if self.marked and choice[0]:
            remember_mistakes(card, self.marked, reviewer.get_scheduling_states())
        return choice

    def answered(self, reviewer: Reviewer, card: Card, button: int) -> None:
        """Frees the cards that waited for this one, and keeps an exam's day to its minutes."""
        if self.mw.col and (freed := free_after_answer(self.mw.col, card.id)):
            tooltip(f"Learnt. That frees {count(len(freed), 'card')}, from tomorrow.", parent=self.mw)
            self.mw.update_undo_actions()
        if self.mw.col:
            self.keep_time(self.mw.col)
        if self.mw.col and self.marked and self.marked.mistakes:
            keep_marks_quietly(self.mw.col)

    def keep_time(self, col: Collection) -> None:
        if not (self.timekeeper and self.timekeeper.col is col):
            self.timekeeper = Timekeeper(col)
        if self.timekeeper.after_answer():
            tooltip("Today is taking longer than planned, so some cards move to later days.", parent=self.mw)
            self.mw.update_undo_actions()
