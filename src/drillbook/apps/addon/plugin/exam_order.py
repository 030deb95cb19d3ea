"""Which cards an exam needs, and the order in which its new ones come."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from anki.cards import CardId

from .exams import Exam
from .study_cards import StudyCard

_NOTES_AT_ONCE = 6  # of one folder; later notes build on earlier ones, so a long course is not begun everywhere
_DAYS_A_LEVEL = 2  # one to learn it, and one in case that fails
_DAYS_A_SIBLING = 2  # Anki buries a new card also on a day on which its sibling is reviewed


def is_left_out(card: StudyCard, exam: Exam) -> bool:
    return 0 < exam.top_level < card.kind.level


def cards_for(exam: Exam, cards: Mapping[CardId, StudyCard]) -> list[StudyCard]:
    """Those of its notes, and those of any note that they wait for."""
    needed = {card.id for card in cards.values() if exam.covers(card.origin) and not is_left_out(card, exam)}
    unvisited = list(needed)
    while unvisited:
        more = set(cards[unvisited.pop()].after) - needed
        needed |= more
        unvisited += more
    return [card for card in cards.values() if card.id in needed]


def days_of_lead(cards: Sequence[StudyCard]) -> dict[CardId, int]:
    """How many days before the last new card each must come, for the sake of those that can only follow it."""
    new = [card for card in cards if card.progress is None]
    lead = dict.fromkeys((card.id for card in cards), 0)
    siblings_to_come: Counter[int] = Counter()
    for card in reversed(new):
        if card.habits.buries_new_siblings:
            lead[card.id] = _DAYS_A_SIBLING * siblings_to_come[card.note]
            siblings_to_come[card.note] += 1
    for card in _followers_first(new):
        for before in card.after:
            lead[before] = max(lead[before], lead[card.id] + _DAYS_A_LEVEL + card.habits.learning_days)
    return lead


def _followers_first(cards: Iterable[StudyCard]) -> list[StudyCard]:
    waiting = {card.id: card for card in cards if card.after}
    followers = Counter(before for card in waiting.values() for before in card.after)
    ordered = [card for card in waiting.values() if not followers[card.id]]
    for card in ordered:  # which grows
        for before in card.after:
            followers[before] -= 1
            if not followers[before] and before in waiting:
                ordered.append(waiting[before])
    return ordered


def in_order(cards: Sequence[StudyCard], lead: Mapping[CardId, int], days: int) -> list[StudyCard]:
    """The cards, across the folders and notes, for so many days. Each note keeps its own order."""
    folders: dict[tuple[str, str], dict[str, list[StudyCard]]] = defaultdict(lambda: defaultdict(list))
    for card in cards:
        source = card.origin.card.source
        folders[card.origin.root, posixpath.dirname(source)][source].append(card)
    wanted: dict[CardId, float] = {}
    for notes in folders.values():
        length = min(1, _NOTES_AT_ONCE / len(notes))  # of each note's time, as a share of all
        for number, of_note in enumerate(notes.values()):
            start = (1 - length) * number / max(1, len(notes) - 1)
            for place, card in enumerate(of_note):
                # What others wait for is brought forward, so that they too are spread over the days.
                wanted[card.id] = (start + length * place / len(of_note)) * max(1, days - lead[card.id])
    return sorted(cards, key=lambda card: wanted[card.id])
