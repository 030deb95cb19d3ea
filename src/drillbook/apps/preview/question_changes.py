"""What the page can do to a question: add it, reword it, decide on it, and undo any of those."""

from msgspec import Struct

from drillbook.apps.preview.open_notes import OpenNotes, Selected
from drillbook.build import questions
from drillbook.build.plan import Plan
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Question, Verdict

LONGEST_CHANGE = 4_000_000  # bytes of JSON; an undo holds the quoted text


class Add(Struct, tag="add"):
    """With an `id`, that card gets this question and this text, and keeps its history."""

    question: str
    selected: Selected
    id: str = ""


class Reword(Struct, tag="reword"):
    """With no question, a derived card has ours again. `now` is as in `Take`, for a card that waits."""

    id: str
    question: str
    now: str | None = None


class Take(Struct, tag="take"):
    """A card that waits for a decision takes the new text, which the page showed as `now`."""

    id: str
    now: str


class Remove(Struct, tag="remove"):
    """A card that waits for a decision is removed."""

    id: str


class Undo(Struct, tag="undo"):
    """The question is as it was `before`, unless its text is no longer what this page `made` it."""

    id: str
    before: Question
    made: str


Change = Add | Reword | Take | Remove | Undo


def save_change(plan: Plan, notes: OpenNotes, change: Change) -> Undo:
    """Returns what undoes it. Raises a DrillbookError."""
    before, guid = _saved_questions(plan), change.id
    shown = change.now if isinstance(change, Reword | Take) else None
    if shown is not None and not any((each.id, each.now) == (guid, shown) for each in plan.open_questions):
        raise DrillbookError("The card's text has changed again. Please look at it once more.")
    match change:
        case Add() if not guid:
            note, excerpts = notes.on_disk(plan, change.selected)
            guid = questions.add_question(plan, note, change.question, excerpts)
        case Add():
            if guid not in before or not before[guid].pieces:
                raise DrillbookError("That quote card has been removed.")
            note, excerpts = notes.on_disk(plan, change.selected)
            questions.save_questions(plan, {guid: questions.new_question(plan, note, change.question, excerpts)[1]})
        case Reword():
            questions.reword(plan, guid, change.question)
        case Take() | Remove():
            verdict = Verdict.ACCEPTED if isinstance(change, Take) else Verdict.REJECTED
            if not (decided := questions.decided_questions(plan, {guid: verdict})):
                raise DrillbookError("That card no longer waits for a decision.")
            questions.save_questions(plan, decided)
        case Undo():
            if before.get(guid, questions.REMOVED).text not in (change.made, change.before.text):
                raise DrillbookError("The question has been changed again elsewhere.")
            questions.save_questions(plan, {guid: change.before})
    return Undo(guid, before.get(guid, questions.REMOVED), _saved_questions(plan).get(guid, questions.REMOVED).text)


def _saved_questions(plan: Plan) -> dict[str, Question]:
    """On disk, where they may be later than the plan's."""
    store = LedgerStore.of_vault(plan.vault.root, plan.options.state)
    return {**plan.after.questions, **store.load_caught_up(plan.after.choices.root).questions}
