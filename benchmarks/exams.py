"""Plays the days before an exam on Anki's own scheduler, with the add-on's plan and with plain Anki.

    python -m benchmarks.exams notes FOLDER... [--seeds 1 2 3]     those notes, in 21 days
    python -m benchmarks.exams many [--seeds 1]                    2,000 flashcards, in 60 days

Plain Anki gets the minutes that the plan really took, spread evenly, and no daily limits: reviews come first, and then
new cards until the time is up. "Plain, ahead" also spends the time that is left on the cards that are due next, as
Custom Study's "Review ahead" does. Recall is the learner's true chance on the day, and 0 for a card never shown.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import anki.collection  # noqa: F401  (the library cannot be entered through any other of its modules)
from anki.cards import Card, CardId
from anki.collection import Collection, ImportAnkiPackageRequest
from anki.consts import QUEUE_TYPE_LRN, QUEUE_TYPE_NEW, QUEUE_TYPE_REV
from anki.deck_config_pb2 import DeckConfig
from anki.decks import DeckId
from anki.scheduler.v3 import CardAnswer
from anki.utils import ids2str

from benchmarks.passing_days import pass_a_day
from benchmarks.simulated_learner import SimulatedLearner
from benchmarks.workload import write_workload
from drillbook.apps.addon.plugin.exam_plans import keep_planned, save_exam
from drillbook.apps.addon.plugin.exams import Exam, Topic, today_in
from drillbook.apps.addon.plugin.holdings import held_notes, rows
from drillbook.apps.addon.plugin.locks import free_after_answer
from drillbook.apps.addon.plugin.package import Package
from drillbook.apps.addon.plugin.planning import DAYS_TO_SETTLE
from drillbook.apps.addon.plugin.standing import plans_as_they_stand
from drillbook.apps.addon.plugin.study_reading import kind_of
from drillbook.apps.addon.plugin.sweep import sweep
from drillbook.apps.addon.plugin.timekeeping import Timekeeper
from drillbook.apps.addon.plugin.update import Update
from drillbook.build.options import Options
from drillbook.build.stages import build
from drillbook.model.schema import DAY

_STILL_LEARNING = f"SELECT id FROM cards WHERE id IN {{cards}} AND queue = {QUEUE_TYPE_LRN}"
ROOT_DECK = "Course"
DAYS_AND_MINUTES = {"notes": (21, 60), "many": (60, 75)}
VARIANTS = ("fsrs", "missed", "sm2")  # in "missed", three days in a row are missed, halfway


@dataclass
class Course:
    """One learner's days in one collection."""

    col: Collection
    learner: SimulatedLearner
    minutes: list[float] = field(default_factory=list)  # of each day so far
    met_on: dict[CardId, int] = field(default_factory=dict)
    predictions: list[float] = field(default_factory=list)  # the page's, on each morning of study
    fitted: set[CardId] = field(default_factory=set)  # the cards that the first plan had in time

    def __post_init__(self) -> None:
        notes = held_notes(self.col).items()
        self.cards = {
            card.id: (f"{guid} {card.ordinal}", kind_of(note.origin))
            for guid, note in notes
            for card in note.cards
            if note.origin
        }
        self.seconds = 0.0  # today
        self.steps: dict[CardId, float] = {}  # when each learning card is due, on that clock

    def study(self, deck: DeckId, has_time: Callable[[], bool], after: Callable[[CardId], object]) -> None:
        """Learning steps come when they are due, and are finished unless the add-on puts them off."""
        self.col.decks.select(deck)
        while queued := self.col.sched.get_queued_cards(fetch_limit=1).cards:  # type: ignore[union-attr]
            step = min(self.steps, key=self.steps.__getitem__, default=None)
            if step and (self.steps[step] <= self.seconds or queued[0].card.queue == QUEUE_TYPE_LRN or not has_time()):
                card = self.col.get_card(step)
            elif has_time():
                card = Card(self.col, backend_card=queued[0].card)
            else:
                return
            self._answer(card)
            after(card.id)
            learning = {card for (card,) in rows(self.col, _STILL_LEARNING.format(cards=ids2str(self.steps)))}
            self.steps = {card: due for card, due in self.steps.items() if card in learning}

    def _answer(self, card: Card) -> None:
        (name, kind), day = self.cards[card.id], len(self.minutes)
        is_right, seconds = self.learner.answer(name, kind.name, kind.level, day)
        self.seconds += seconds
        self.met_on.setdefault(card.id, day)
        card.start_timer()
        states = self.col._backend.get_scheduling_states(card.id)
        rating = CardAnswer.GOOD if is_right else CardAnswer.AGAIN
        answer = self.col.sched.build_answer(card=card, states=states, rating=rating)  # type: ignore[union-attr]
        answer.answered_at_millis = int(1000 * (self.col.sched.day_cutoff - DAY + 60 + self.seconds))
        answer.milliseconds_taken = int(1000 * seconds)  # which Anki caps
        self.col.sched.answer_card(answer)  # type: ignore[union-attr]
        card.load()
        self.steps.pop(card.id, None)
        if card.queue == QUEUE_TYPE_LRN:
            self.steps[card.id] = self.seconds + card.due - time.time()

    def end_the_day(self) -> None:
        self.minutes.append(self.seconds / 60)
        self.seconds, self.steps = 0.0, {}
        pass_a_day(self.col)

    @property
    def recall(self) -> float:
        return statistics.fmean(self.learner.recall(name, len(self.minutes)) for name, _ in self.cards.values())

    @property
    def late(self) -> set[CardId]:
        end = len(self.minutes)
        return {card for card in self.cards if self.met_on.get(card, end) > end - DAYS_TO_SETTLE}


def _root(col: Collection) -> DeckId:
    deck = col.decks.id_for_name(ROOT_DECK)
    assert deck
    return deck


def with_the_plan(col: Collection, package: Path, seed: int, days: list[bool], minutes: int) -> Course:
    """The learner does all that Anki shows, on the days that are true."""
    Update(col, [Package(package)], Path(col.path).parent / "user_files").apply()
    save_exam(col, Exam("Final", str(today_in(col) + timedelta(len(days))), (Topic(ROOT_DECK),), minutes))
    course, timekeeper = Course(col, SimulatedLearner(seed)), Timekeeper(col)
    for studies in days:
        if studies:
            sweep(col)
            keep_planned(col)
            [plan] = plans_as_they_stand(col)[1]
            course.predictions.append(plan.mean_recall)
            if not course.minutes:
                course.fitted = course.cards.keys() - {card.id for card in plan.late()}
            course.study(
                _root(col), lambda: True, lambda card: (free_after_answer(col, card), timekeeper.after_answer())
            )
        course.end_the_day()
    return course


def with_plain_anki(col: Collection, package: Path, seed: int, days: list[bool], total: float, ahead: bool) -> Course:
    """What a day leaves of its share of the `total` minutes, or overdraws, is shared among the days to come."""
    col.import_anki_package(ImportAnkiPackageRequest(package_path=str(package)))
    for preset in col.decks.all_config():
        preset["new"]["perDay"] = preset["rev"]["perDay"] = 9999
        preset["newGatherPriority"] = DeckConfig.Config.NEW_CARD_GATHER_PRIORITY_LOWEST_POSITION
        preset["newSortOrder"] = DeckConfig.Config.NEW_CARD_SORT_ORDER_NO_SORT  # or every reverse would come last
        preset["newMix"] = DeckConfig.Config.REVIEW_MIX_AFTER_REVIEWS
        col.decks.update_config(preset)
    course = Course(col, SimulatedLearner(seed))
    for number, studies in enumerate(days):
        if studies:
            share = 60 * (total - sum(course.minutes)) / sum(days[number:])

            def has_time(share: float = share) -> bool:
                return course.seconds + sum(course.cards[card][1].usual_seconds for card in course.steps) < share

            course.study(_root(col), has_time, lambda card: None)
            if ahead and has_time() and not rows(col, "SELECT 1 FROM cards WHERE queue = ?", QUEUE_TYPE_NEW):
                _review_ahead(course, has_time)
        course.end_the_day()
    return course


def _review_ahead(course: Course, has_time: Callable[[], bool]) -> None:
    col = course.col
    if not rows(col, "SELECT 1 FROM cards WHERE queue = ?", QUEUE_TYPE_REV):
        return
    deck = col.sched.get_or_create_filtered_deck(DeckId(0))
    deck.name, deck.allow_empty, deck.config.reschedule = "Ahead", True, True
    del deck.config.search_terms[1:]
    term = deck.config.search_terms[0]
    term.search, term.limit, term.order = "is:review -rated:1", 1000, term.DUE
    made = DeckId(col.sched.add_or_update_filtered_deck(deck).id)
    course.study(made, has_time, lambda card: None)
    col.decks.remove([made])


def _package(folder: Path, sources: list[Path]) -> Path:
    vault = folder / ROOT_DECK
    (vault / ".obsidian").mkdir(parents=True)
    for note in (note for source in sources for note in source.iterdir() if note.suffix in (".md", ".txt")):
        shutil.copyfile(note, vault / f"{note.stem}.md")
    if not sources:
        write_workload(vault, notes=200, decks=10)
    build(vault, package := folder / "deck.apkg", Options())
    return package


def _collections(folder: Path, uses_fsrs: bool) -> Iterator[Collection]:
    while True:
        col = Collection(f"{tempfile.mkdtemp(dir=folder)}/collection.anki2")
        col.set_config("fsrs", uses_fsrs)
        yield col


def _compare(folder: Path, package: Path, workload: str, variant: str, seed: int, with_plain: bool) -> str:
    length, minutes = DAYS_AND_MINUTES[workload]
    days = [variant != "missed" or not 0 <= day - length // 2 < 3 for day in range(length)]
    fresh = _collections(folder, variant != "sm2")
    ours = with_the_plan(next(fresh), package, seed, days, minutes)
    total, recall = sum(ours.minutes), ours.recall
    plain = [with_plain_anki(next(fresh), package, seed, days, total, ahead) for ahead in (False, True) if with_plain]
    first, halfway, eve = (100 * (ours.predictions[at] - recall) for at in (0, length // 2, -1))
    cells = [
        f"{variant} | {seed} | {len(ours.fitted)} of {len(ours.cards)} | {len(ours.late & ours.fitted)}",
        f"{len(ours.cards) - len(ours.met_on)} | {max(ours.minutes) / minutes:.2f} | {recall:.1%} in {total:.0f}",
        f"{first:+.1f}, {halfway:+.1f}, {eve:+.1f}",
        *(
            f"{each.recall:.1%} in {sum(each.minutes):.0f}, {len(each.cards) - len(each.met_on)} never shown"
            for each in plain
        ),
    ]
    for course in (ours, *plain):
        course.col.close()
    return f"| {' | '.join(cells)} |\n    minutes: {' '.join(f'{each:.0f}' for each in ours.minutes)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workload", choices=DAYS_AND_MINUTES)
    parser.add_argument("folders", nargs="*", type=Path, help="of notes, for the workload `notes`")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--no-plain", action="store_true", help="leave out plain Anki")
    options = parser.parse_args()
    if bool(options.folders) != (options.workload == "notes"):
        parser.error("name folders for `notes`, and none for `many`")
    print("| Run | Seed | Fit | Of those, late | Never shown | Busiest day | Recall in minutes ", end="")
    print("| Prediction's error: first day, halfway, eve | Plain | Plain, ahead |")
    with tempfile.TemporaryDirectory() as scratch:
        package = _package(Path(scratch), options.folders)
        for seed in options.seeds:
            for variant in options.variants:
                print(
                    _compare(Path(scratch), package, options.workload, variant, seed, not options.no_plain), flush=True
                )


if __name__ == "__main__":
    main()
