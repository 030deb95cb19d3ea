"""Keeps the collection laid out for the day's part of each exam's plan, and puts all back when no exam is left."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import (
    QUEUE_TYPE_DAY_LEARN_RELEARN,
    QUEUE_TYPE_LRN,
    QUEUE_TYPE_NEW,
    QUEUE_TYPE_REV,
    QUEUE_TYPE_SIBLING_BURIED,
    QUEUE_TYPE_SUSPENDED,
)
from anki.utils import ids2str

from .day_layout import Layout, lay_out
from .deck_limits import given_limits, set_limits
from .decks import practice_deck
from .exam_decks import exam_deck_ids, fill_decks, put_off, put_off_cards, send_home, stranded_cards
from .exams import Exam, Topic, has_had_exams, load_exams, store_exams, today_in
from .holdings import NoteInAnki, rows
from .locks import levels_are_earned
from .mark_copies import keep_marks_quietly
from .marks import HAS_WAITING_MARK
from .planning import plan_exams
from .queue_front import IS_AT_THE_FRONT, in_todays_lane, put_in_front
from .schema import DAY, short_hash
from .study_reading import read_studies
from .undo_steps import Merge, one_step

UNDO_NAME = "Drillbook Exam Plan"
# Keys of the collection's settings: the `_fingerprint` of the last plan, and a day with what we buried on it.
_PLANNED, _BURIED = "drillbookPlanned", "drillbookBuried"
_IN_PLAY = f"SELECT count(), total(id % 1000003) FROM cards WHERE queue != {QUEUE_TYPE_SUSPENDED} OR {HAS_WAITING_MARK}"
_LEFT_TODAY = f"""SELECT id FROM cards WHERE queue >= 0 AND ({{new}}
    OR (queue = {QUEUE_TYPE_NEW} AND did IN ({{decks}})) OR (queue = {QUEUE_TYPE_LRN} AND due < ?)
    OR (queue IN ({QUEUE_TYPE_REV}, {QUEUE_TYPE_DAY_LEARN_RELEARN}) AND due <= ?))"""


def exams_to_plan(col: Collection) -> list[Exam]:
    """On the day of an exam, all is as it was again."""
    return [exam for exam in load_exams(col) if exam.days_left(today_in(col)) > 0]


def save_exam(col: Collection, exam: Exam) -> None:
    """Adds or changes an exam and plans it, as one step of undo."""
    with one_step(col, "Drillbook Exam") as merge:
        store_exams(col, [exam])
        replan(col, merge)
    keep_marks_quietly(col)


def delete_exam(col: Collection, exam: Exam) -> None:
    save_exam(col, Exam(id=exam.id))


def keep_planned(col: Collection, is_stale: bool = False) -> bool:
    """Plans anew if the day has turned, or the exams or their cards have changed. Returns whether it did."""
    if practice_deck(col):
        return False
    if exams_to_plan(col):
        is_needed = is_stale or col.get_config(_PLANNED, "") != _fingerprint(col)
    else:
        is_needed = _is_laid_out(col)
    if is_needed:
        with one_step(col, UNDO_NAME) as merge:
            replan(col, merge)
        keep_marks_quietly(col)
    return is_needed


def replan(col: Collection, merge: Merge) -> None:
    """Plans every exam, and lays out the day. The caller makes it a step of undo."""
    if practice_deck(col):  # which has borrowed cards
        plan_again_later(col)
    elif exams := exams_to_plan(col):
        studies = read_studies(col)
        layout = lay_out(col, studies, plan_exams(exams, studies.cards, studies.today))
        if has_unburied(col):
            layout.put_off.clear()
        else:
            col.set_config(_BURIED, [col.sched.today, layout.put_off], undoable=True)
        _apply(col, layout, merge)
        col.set_config(_PLANNED, _fingerprint(col), undoable=True)
    elif _is_laid_out(col):
        _put_back(col, merge)


def has_unburied(col: Collection) -> bool:
    """Whether the user has woken all that we put off today, and so wants to go beyond the minutes."""
    day, cards = col.get_config(_BURIED, [0, []])
    still_buried = f"SELECT 1 FROM cards WHERE queue = {QUEUE_TYPE_SIBLING_BURIED} AND id IN {ids2str(cards)}"
    return bool(cards) and day == col.sched.today and not rows(col, still_buried)


def put_off_steps(col: Collection, cards: list[CardId]) -> None:
    """Buries learning cards until tomorrow."""
    if cards:
        day, before = col.get_config(_BURIED, [0, []])
        put_off(col, {*put_off_cards(col), *cards})
        col.set_config(_BURIED, [col.sched.today, [*cards, *(before if day == col.sched.today else ())]], undoable=True)


def put_all_back(col: Collection) -> None:
    """Before the add-on is deleted. The exams stay, and are planned again if it comes back."""
    if _is_laid_out(col):
        with one_step(col, UNDO_NAME) as merge:
            _put_back(col, merge)


def plan_again_later(col: Collection) -> None:
    """For whoever takes a card out of the day's plan."""
    if col.get_config(_PLANNED, ""):
        col.set_config(_PLANNED, "stale", undoable=True)


def _put_back(col: Collection, merge: Merge) -> None:
    _apply(col, Layout(), merge)
    col.remove_config(_PLANNED)
    col.remove_config(_BURIED)


def _apply(col: Collection, layout: Layout, merge: Merge) -> None:
    send_home(col, stranded_cards(col))
    put_in_front(col, layout.front)
    fill_decks(col, layout.decks, merge)
    put_off(col, layout.put_off)
    merge()
    set_limits(col, layout.limits, merge)


def _is_laid_out(col: Collection) -> bool:
    """A sync can bring back any part on its own."""
    if col.get_config(_PLANNED, "") or given_limits(col) or exam_deck_ids(col):
        return True
    return has_had_exams(col) and bool(
        rows(col, f"SELECT 1 FROM cards WHERE {IS_AT_THE_FRONT} LIMIT 1") or stranded_cards(col)
    )


def _fingerprint(col: Collection) -> str:
    """Of what a plan is made from, less today's answers. So the day's plan holds while it is worked through."""
    past_answers = rows(col, "SELECT count() FROM revlog WHERE id < ?", 1000 * (col.sched.day_cutoff - DAY))
    exams = [(exam.id, exam.touched) for exam in exams_to_plan(col)]
    parts = [col.sched.today, exams, past_answers, rows(col, _IN_PLAY), levels_are_earned(col), given_limits(col)]
    return short_hash(json.dumps(parts, sort_keys=True))


def left_today(col: Collection) -> set[CardId]:
    """The cards that Anki still has to show today. Of the new ones, only those that a plan has chosen."""
    query = _LEFT_TODAY.format(new=in_todays_lane(col), decks=",".join(map(str, exam_deck_ids(col))))
    return {card for (card,) in rows(col, query, col.sched.day_cutoff, col.sched.today)}


def follow_renamed_notes(col: Collection, before: Mapping[str, NoteInAnki], after: Mapping[str, NoteInAnki]) -> None:
    """A note stays in its exams under a new name, or in another folder."""
    old = {guid: note.origin for guid, note in before.items() if note.origin}
    new = {
        guid: note.origin for guid, note in after.items() if note.origin and not all(c.is_retired for c in note.cards)
    }
    old_notes, new_notes = ({(each.root, each.card.source) for each in side.values()} for side in (old, new))
    moves = [
        (old[guid], origin)
        for guid, origin in new.items()
        if guid in old and origin.card.source
        if (old[guid].root, old[guid].card.source) not in new_notes
        and (origin.root, origin.card.source) not in old_notes
    ]
    for exam in exams_to_plan(col):
        if added := {Topic(to.root, to.card.source) for was, to in moves if exam.covers(was) and not exam.covers(to)}:
            store_exams(col, [replace(exam, topics=(*exam.topics, *sorted(added)))])
