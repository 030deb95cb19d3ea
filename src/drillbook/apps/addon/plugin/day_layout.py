"""Works out the positions, limits and filtered decks with which Anki's ordinary review shows the planned cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_DAY_LEARN_RELEARN, QUEUE_TYPE_NEW, QUEUE_TYPE_REV
from anki.decks import DeckDict, DeckId
from anki.utils import ids2str

from .deck_limits import NEW, REVIEWS, TODAY, own_limit
from .decks import follows_our_order
from .exam_decks import ExamDeck, exam_deck_ids
from .holdings import rows
from .planning import Day, Plan
from .queue_front import DAYS_AHEAD, own_position
from .study_reading import Studies

EARLY_DECK, DECK_APART = "Early for exams", "Exams today"
_NEW_CARDS = f"""SELECT id, nid, did, due FROM cards
    WHERE did IN {{decks}} AND type = {CARD_TYPE_NEW} AND queue = {QUEUE_TYPE_NEW}"""
_DUE_CARDS = f"""SELECT id, did FROM cards
    WHERE did IN {{decks}} AND queue IN ({QUEUE_TYPE_REV}, {QUEUE_TYPE_DAY_LEARN_RELEARN}) AND due <= ?"""


@dataclass
class Layout:
    """How the collection is to be. An empty one is the user's own."""

    front: dict[CardId, int] = field(default_factory=dict)  # the day of each
    limits: dict[DeckId, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    decks: dict[DeckId, ExamDeck] = field(default_factory=dict)  # by top deck
    put_off: list[CardId] = field(default_factory=list)


def lay_out(col: Collection, studies: Studies, plans: Sequence[Plan]) -> Layout:
    """For the exams that are still to come."""
    layout, plans = Layout(), [plan for plan in plans if plan.days]
    ours = {card.id for plan in plans for card in plan.cards}
    if not ours:
        return layout
    # Levels that an exam leaves out are not to come in its cards' place.
    ours.update(card.id for card in studies.cards.values() if any(plan.exam.covers(card.origin) for plan in plans))
    decks = {deck["id"]: deck for deck in col.decks.all() if not deck["dyn"]}
    by_name = {deck["name"]: deck["id"] for deck in decks.values()}
    chains = {deck: [by_name[name] for name in _names_down_to(each["name"], by_name)] for deck, each in decks.items()}
    homes = {card: studies.in_anki[card].home for card in ours if studies.in_anki[card].home in decks}
    for top in {chains[home][0] for home in homes.values()}:
        tree = _Tree(col, studies, {deck: decks[deck] for deck in decks if chains[deck][0] == top}, chains, top)
        tree.homes.update({card: home for card, home in homes.items() if home in tree.decks})
        tree.lay_out(layout, [tree.part_of(plans, day) for day in range(DAYS_AHEAD)])
    return layout


def _names_down_to(name: str, existing: dict[str, DeckId]) -> list[str]:
    parts = name.split("::")
    return [each for depth in range(len(parts)) if (each := "::".join(parts[: depth + 1])) in existing]


@dataclass
class _Tree:
    """A top deck with its subdecks, which is what the learner studies in one go."""

    col: Collection
    studies: Studies
    decks: dict[DeckId, DeckDict]
    chains: dict[DeckId, list[DeckId]]  # from the top deck down to each
    top: DeckId
    homes: dict[CardId, DeckId] = field(default_factory=dict)  # of the exams' cards in it

    def part_of(self, plans: Sequence[Plan], number: int) -> Day:
        """One day of all plans, as far as it lies in this tree."""
        part = Day()
        for day in (plan.days[number] for plan in plans if number < len(plan.days)):
            for ours, theirs in ((part.new, day.new), (part.due, day.due), (part.early, day.early)):
                ours.update({card: seconds for card, seconds in theirs.items() if card in self.homes})
            part.put_off += [card for card in day.put_off if card in self.homes]
        return part

    def lay_out(self, layout: Layout, days: Sequence[Day]) -> None:
        today, tomorrow, name = days[0], days[1], self.decks[self.top]["name"]
        due = rows(self.col, _DUE_CARDS.format(decks=ids2str(self.decks)), self.col.sched.today)
        other_reviews = [deck for card, deck in due if card not in self.homes]
        untouched = self.homes.keys() - {*today.new, *today.due, *today.early}
        early_tomorrow = [card for card in tomorrow.early if card in untouched and not self._is_taken_today(card)]
        layout.put_off += [*today.put_off, *early_tomorrow]
        is_crowded = len(other_reviews) > own_limit(self.col, self.decks[self.top], REVIEWS)
        if follows_our_order(self.col, name) and not is_crowded:
            layout.decks[self.top] = ExamDeck(f"{name}::{EARLY_DECK}", [*today.early, *early_tomorrow])
            self._make_room(layout, days, self._queue(layout, days), other_reviews)
            return
        # Anki would show other cards in their place, so they get a deck of their own.
        due_today = [card for card in today.due if not self.studies.cards[card].steps_left]
        cards = [*due_today, *today.new, *today.early, *early_tomorrow]
        layout.decks[self.top] = ExamDeck(f"{DECK_APART} ({name})", cards)
        for deck in {self.homes[card] for card in self._new_cards()}:
            layout.limits[deck][NEW + TODAY] = 0

    def _is_taken_today(self, card: CardId) -> bool:
        """A buried card is known for ours only while no card of its Anki note has been answered."""
        return bool(self.studies.cards[card].spent or self.studies.cards[card].first_day)

    def _new_cards(self) -> list[CardId]:
        return [card for card in self.homes if self.studies.in_anki[card].is_new]

    def _counts(self, homes: Iterable[DeckId]) -> Counter[DeckId]:
        """How many lie in each deck, or below it."""
        return Counter(deck for home in homes for deck in self.chains[home])

    def _done_today(self, deck: DeckId, counter: str) -> int:
        day, number = self.decks[deck][counter]
        return int(number) if day == self.col.sched.today else 0

    def _queue(self, layout: Layout, days: Sequence[Day]) -> list[Counter[DeckId]]:
        """Puts each day's new cards in front, and limits the decks to them. Returns their counts."""
        if not (new := self._new_cards()):
            return [Counter() for _ in days]
        found = rows(self.col, _NEW_CARDS.format(decks=ids2str(self.decks)))
        found.sort(key=lambda row: own_position(row[3]))
        others = {card: (note, deck) for card, note, deck, _ in found if card not in self.homes}
        limits = {deck: own_limit(self.col, each, NEW) for deck, each in self.decks.items()}
        counts = []
        for number, day in enumerate(days):
            counts.append(self._counts(self.homes[card] for card in day.new))
            done = {deck: self._done_today(deck, "newToday") if number == 0 else 0 for deck in self.decks}
            layout.front.update(dict.fromkeys(day.new, number))
            # Cards outside the exams get what these leave of the user's own limits.
            notes = set()
            for card, (note, home) in list(others.items()):
                if done[self.top] + counts[-1][self.top] >= limits[self.top]:
                    break
                if note not in notes and all(done[at] + counts[-1][at] < limits[at] for at in self.chains[home]):
                    notes.add(others.pop(card)[0])
                    counts[-1].update(self.chains[home])
                    layout.front[card] = number
        # New cards in a filtered deck below the top one were asked for, as a mock exam's mistakes are.
        filtered = set(self.col.decks.deck_and_child_ids(self.top)) - self.decks.keys()
        for card, *_ in rows(self.col, _NEW_CARDS.format(decks=ids2str(filtered - exam_deck_ids(self.col).keys()))):
            layout.front[card] = 0
            counts[0][self.top] += 1
        for deck in self._counts(self.homes[card] for card in new):
            # Custom Study adds new cards by making this count negative.
            layout.limits[deck][NEW + TODAY] = max(0, self._done_today(deck, "newToday")) + counts[0][deck]
            if later := next((each[deck] for each in counts[1:] if each[deck]), 0):
                layout.limits[deck][NEW] = later
        return counts

    def _make_room(
        self, layout: Layout, days: Sequence[Day], new: Sequence[Counter[DeckId]], other_reviews: Sequence[DeckId]
    ) -> None:
        """Raises the limits on reviews, which also hold for new cards, where the plan would not pass them."""
        others = self._counts(other_reviews)
        for number, name in enumerate((REVIEWS + TODAY, REVIEWS)):
            planned = self._counts(self.homes[card] for card in (*days[number].due, *days[number].early)) + new[number]
            for deck, cards in planned.items():
                done = self._done_today(deck, "newToday") + self._done_today(deck, "revToday") if number == 0 else 0
                own = own_limit(self.col, self.decks[deck], REVIEWS)
                if done + cards + others[deck] > own:
                    layout.limits[deck][name] = done + cards + own
