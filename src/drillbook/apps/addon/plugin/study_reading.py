"""Reads from the collection all that a plan is made from. It changes nothing."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_REV, QUEUE_TYPE_LRN
from anki.decks import DeckConfigDict, DeckId
from anki.utils import ids2str

from .answer_times import Answer, Kind, answers_to, drawn_towards, expected_seconds, seconds_spent
from .exam_decks import exam_deck_ids, put_off_cards
from .exams import today_in
from .holdings import CardInAnki, NoteInAnki, held_notes, rows
from .locks import is_still_to_learn, is_waiting
from .memory import Memory, MemoryModel, Trial, blend
from .review_log import AGAIN, GOOD, ReviewLog
from .schema import BUILT_IN, DAY, Origin
from .study_cards import SLIPS, Habits, Progress, StudyCard

_KNOWN_AT_FIRST_SIGHT = 0.6  # the share of new cards, until the learner's own is known
_WEIGHT_OF_A_GUESS = 8  # in cards
_FIRST_TIMESTAMP = 1_000_000_000  # a learning card is due at a time, or if less than this, on a day
_SCHEDULES = """SELECT id, did, queue, CASE WHEN odid AND odue THEN odue ELSE due END, factor / 1000.0, left % 1000,
    CASE WHEN json_valid(data) THEN json_extract(data, '$.s') END,
    CASE WHEN json_valid(data) THEN json_extract(data, '$.d') END FROM cards WHERE id IN {cards}"""


class _Schedule(NamedTuple):
    deck: DeckId
    queue: int
    due: int
    ease: float
    steps_left: int
    stability: float | None
    difficulty: float | None


@dataclass
class _Record:
    """What the log shows of the facts, or of the drills, under one preset."""

    model: MemoryModel
    trials: list[Trial] = field(default_factory=list)
    first_days: list[tuple[Memory, int]] = field(default_factory=list)  # with the number of answers


class Studies(NamedTuple):
    """Our cards that are in play, on one day."""

    today: date
    cards: dict[CardId, StudyCard]  # in the order of their notes' positions
    in_anki: dict[CardId, CardInAnki]


def kind_of(origin: Origin) -> Kind:
    level = origin.card.key.rpartition("/")[2] if origin.card.key.startswith(BUILT_IN) else ""
    return Kind(origin.card.kind, int(level) if level.isdecimal() else 0)


def read_studies(col: Collection) -> Studies:
    """Every card of ours that is in play, with the learner's times and memory."""
    col.sched.deck_due_tree()  # which wakes the cards that were buried yesterday
    held = held_notes(col)
    pairs = [(card, note.origin) for note in held.values() if note.origin for card in note.cards]
    pairs = [(card, origin) for card, origin in pairs if not card.suspended or is_waiting(card)]
    pairs.sort(key=lambda pair: (pair[1].position, pair[0].id))
    kinds = {card.id: kind_of(origin) for card, origin in pairs}
    answers = answers_to(col, kinds)
    seconds = expected_seconds(kinds, answers)
    schedules = {row[0]: _Schedule(*row[1:]) for row in rows(col, _SCHEDULES.format(cards=ids2str(kinds)))}
    memories, habits = _memories_and_habits(col, [card for card, _ in pairs], kinds, answers)
    waits_for = _prerequisites(col, held, [(card, origin) for card, origin in pairs if is_waiting(card)])
    put_off, our_decks, today, midnight = put_off_cards(col), exam_deck_ids(col), col.sched.today, col.sched.day_cutoff
    cards = {}
    for card, origin in pairs:
        schedule, its_answers = schedules[card.id], answers.get(card.id, [])
        is_away = card.is_filtered and schedule.deck not in our_decks
        due = (schedule.due - midnight) // DAY + 1 if schedule.due >= _FIRST_TIMESTAMP else schedule.due - today
        cards[card.id] = StudyCard(
            card.id,
            card.note,
            origin,
            kinds[card.id],
            habits[card.id],
            max(1.0, seconds[card.id]),
            None if card.is_new else _progress(card, schedule, due, habits[card.id], memories[card.id], its_answers),
            after=tuple(each for each in waits_for.get(card.id, ()) if each in kinds),
            first_day=1 if is_away or (schedule.queue < 0 and card.id not in put_off) else 0,
            steps_left=max(1, schedule.steps_left) if schedule.queue == QUEUE_TYPE_LRN and due <= 0 else 0,
            spent=seconds_spent(its_answers, seconds[card.id]),
        )
    return Studies(today_in(col), cards, {card.id: card for card, _ in pairs})


def _prerequisites(
    col: Collection, held: Mapping[str, NoteInAnki], waiting: Sequence[tuple[CardInAnki, Origin]]
) -> dict[CardId, list[CardId]]:
    before = {card.id: [held[guid].cards for guid in origin.after if guid in held] for card, origin in waiting}
    log = ReviewLog(col, {cards[0].id for notes in before.values() for cards in notes if cards})
    return {card: [cards[0].id for cards in notes if is_still_to_learn(cards, log)] for card, notes in before.items()}


def _progress(
    card: CardInAnki, schedule: _Schedule, due: int, habits: Habits, replayed: Memory | None, answers: list[Answer]
) -> Progress:
    """Anki's own memory state comes first. A card that came with a schedule may have neither that nor a log."""
    if habits.retention and schedule.stability and schedule.difficulty:
        memory = Memory(schedule.stability, schedule.difficulty)
    else:
        memory = replayed or habits.first_memory._replace(stability=max(1, card.interval))
    last = answers[-1].day if answers else min(0, due - card.interval)
    interval = card.interval if card.type == CARD_TYPE_REV else 0
    return Progress(memory, last, due, interval, schedule.ease or habits.first_ease)


def _memories_and_habits(
    col: Collection, cards: Sequence[CardInAnki], kinds: Mapping[CardId, Kind], answers: Mapping[CardId, list[Answer]]
) -> tuple[dict[CardId, Memory | None], dict[CardId, Habits]]:
    presets = {deck: col.decks.config_dict_for_deck_id(deck) for deck in {card.home for card in cards}}
    groups: dict[tuple[int, bool], list[CardInAnki]] = defaultdict(list)
    for card in cards:
        groups[presets[card.home]["id"], kinds[card.id].is_worked].append(card)
    memories, habits = {}, {}
    for group in groups.values():
        preset = presets[group[0].home]
        record = _Record(MemoryModel(preset.get("fsrsParams6") or preset.get("fsrsParams5") or ()))
        for card in group:
            its = answers.get(card.id, [])
            # One whose schedule came from elsewhere has answers that the log lacks.
            memories[card.id] = _replay(its, record) if len(its) >= card.reps else None
        common = _habits(preset, record, bool(col.get_config("fsrs", False)))
        by_deck = {deck: _in_deck(col, deck, common) for deck in {card.home for card in group}}
        habits.update({card.id: by_deck[card.home] for card in group})
    return memories, habits


def _replay(answers: Sequence[Answer], record: _Record) -> Memory | None:
    """The memory that a card's answers lead to. What they show of the learner goes into the record."""
    memory, first, last, count = None, 0, 0, 0
    for day, button, _ in answers:
        if not button:
            memory = None
        elif memory is None:
            memory, first, count = record.model.first(button), day, 1
        else:
            if day > last:
                record.trials.append(Trial((day - last) / memory.stability, button != AGAIN))
                record.first_days += [(memory, count)] if last == first else []
            memory, count = record.model.after(memory, day - last, button), count + 1
        last = day
    if memory and last == first < 0:
        record.first_days.append((memory, count))
    return memory


def _habits(preset: DeckConfigDict, record: _Record, uses_fsrs: bool) -> Habits:
    model, steps = record.model, preset["new"]["delays"]
    known, unknown = model.first(GOOD), model.after(model.first(AGAIN), 0, GOOD)
    for _ in steps[1:]:
        known, unknown = model.after(known, 0, GOOD), model.after(unknown, 0, GOOD)
    guess, seen = blend(known, unknown, _KNOWN_AT_FIRST_SIGHT), [memory for memory, _ in record.first_days]
    stability = drawn_towards(math.log(guess.stability), _WEIGHT_OF_A_GUESS, [math.log(m.stability) for m in seen])
    difficulty = drawn_towards(guess.difficulty, _WEIGHT_OF_A_GUESS, [memory.difficulty for memory in seen])
    on_one_day = sum(minutes * 60 < DAY for minutes in steps)
    answers = max(1.0, SLIPS * on_one_day + 1 - _KNOWN_AT_FIRST_SIGHT)
    return Habits(
        model,
        retention=preset.get("desiredRetention", 0.9) if uses_fsrs else None,
        longest_interval=preset["rev"]["maxIvl"],
        first_interval=preset["new"]["ints"][0],
        first_ease=preset["new"]["initialFactor"] / 1000,
        learning_days=int(sum(steps[1:]) * 60 // DAY),
        buries_new_siblings=preset["new"]["bury"],
        strength=model.strength(record.trials),
        first_memory=Memory(math.exp(stability), difficulty),
        first_answers=drawn_towards(answers, _WEIGHT_OF_A_GUESS, [count for _, count in record.first_days]),
        answers_after_a_lapse=SLIPS * len(preset["lapse"]["delays"]),
    )


def _in_deck(col: Collection, deck: DeckId, habits: Habits) -> Habits:
    """From Anki 25.09 a deck may have its own desired retention, in percent."""
    own = (col.decks.get(deck) or {}).get("desiredRetention")
    return habits._replace(retention=own / 100) if own and habits.retention else habits
