"""One run of the preview: the cards as they last were planned, and the choices that the page makes on them."""

import hashlib
import os
import threading
from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from msgspec import Struct, json

from drillbook.apps.preview.findings import FindingVerdict, record
from drillbook.apps.preview.model_runs import AskRequest, ModelRuns
from drillbook.apps.preview.open_notes import OpenNotes
from drillbook.apps.preview.question_changes import Add, Change, Undo, save_change
from drillbook.apps.preview.snapshot import GONE, Snapshot
from drillbook.build.deciding import save_verdicts
from drillbook.build.plan import Plan
from drillbook.history.ledger.model import Entry
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Tuning, Verdict

LONGEST_TUNING = 20_000  # bytes of JSON


class State(NamedTuple):
    """What the page asks for several times a second."""

    vault: str  # stands for the vault and its ledger
    version: str  # of the snapshot's index
    plans: int = 0  # how many were made; a note's text may change though its cards do not
    failure: str = ""  # why the notes could not be planned again
    recorded: Mapping[str, Verdict] = {}  # the verdicts saved since the snapshot was taken
    tuned: Mapping[str, Tuning] = {}  # and the tunings


class TunedVerdict(Struct):
    """A verdict on a formula's drill, with the tuning that is to replace its present one."""

    verdict: Verdict
    tuning: Tuning

    def __post_init__(self) -> None:
        if len(json.encode(self.tuning)) > LONGEST_TUNING:
            raise ValueError("The tuning is too long.")


class SaveResult(NamedTuple):
    """What became of the verdicts that the page sent."""

    failure: str  # why none of the verdicts could be saved
    unknown: list[str]  # the ids that this run has never shown; the other verdicts were saved


class Session:
    """Holds the last plan, and replaces it when the notes or the ledger change."""

    def __init__(self, first: Plan, plan_again: Callable[[], Plan], model_runs: ModelRuns) -> None:
        self.model_runs = model_runs
        self._plan_again, self._lock = plan_again, threading.Lock()
        self._ever_shown: dict[str, Entry] = {}
        self.notes, self._plans = OpenNotes(), count(1)
        self._question_lock = threading.Lock()
        self._changes = self._changes_planned = 0  # of questions: how many were saved, and how many the plan has
        self._show(first)

    def _show(self, plan: Plan) -> None:
        self.snapshot = Snapshot(plan)
        self._ever_shown.update(self.snapshot.entries)
        folders = os.fsencode(f"{plan.vault.root}\n{plan.options.state}")
        version = hashlib.sha256(self.snapshot.index).hexdigest()
        self.state = State(hashlib.sha256(folders).hexdigest()[:16], version, next(self._plans))

    def _replan(self) -> None:
        changes = self._changes
        self._show(self._plan_again())
        self._changes_planned = changes

    def refresh(self) -> DrillbookError | OSError | None:
        """A failure is shown over the cards as they last were, and returned."""
        with self._lock:
            try:
                self._replan()
            except (DrillbookError, OSError) as error:
                self.state = self.state._replace(failure=str(error))
                return error
        return None

    def card(self, guid: str) -> bytes:
        """The page may ask for one that an edit has just taken away."""
        snapshot = self.snapshot
        return GONE if guid in self._ever_shown and guid not in snapshot.notes else snapshot.card(guid)

    def record(self, choices: Mapping[str, Verdict | TunedVerdict]) -> SaveResult:
        """It does not wait for a new plan. The change of the ledger brings one about."""
        verdicts = {guid: each.verdict if isinstance(each, TunedVerdict) else each for guid, each in choices.items()}
        with self._lock:
            known = {guid: verdict for guid, verdict in verdicts.items() if guid in self._ever_shown}
            tunings = {guid: each.tuning for guid in known if isinstance(each := choices[guid], TunedVerdict)}
            try:
                # The page may still show a card that has just been edited. The choice is saved on the card as the
                # learner saw it, and then follows the edit or is listed as unplaced.
                if known:
                    save_verdicts(self.snapshot.plan, {self._ever_shown[guid]: known[guid] for guid in known}, tunings)
            except (DrillbookError, OSError) as error:
                return SaveResult(str(error), [])
            self.state = self.state._replace(
                recorded={**self.state.recorded, **known}, tuned={**self.state.tuned, **tunings}
            )
        return SaveResult("", [guid for guid in verdicts if guid not in known])

    def change_question(self, change: Change) -> dict[str, object]:
        """Returns what undoes it. Raises a DrillbookError or an OSError."""
        with self._question_lock:
            # New cards come in a quick row. They need no plan that knows of the last, and so wait for none.
            if not isinstance(change, Add | Undo):
                with self._lock:
                    if self._changes_planned < self._changes:
                        self._replan()
            undo = save_change(self.snapshot.plan, self.notes, change)
            self._changes += 1
        return {"undo": undo}

    def ask_model(self, request: AskRequest) -> dict[str, object]:
        """Raises a DrillbookError or an OSError."""
        if request.stops:
            self.model_runs.stop()
            return {}
        with self._lock:  # a note may have been excluded a moment ago, or a reply saved
            self._replan()
        return self.model_runs.ask(self.snapshot.plan, request)

    def decide_finding(self, verdict: FindingVerdict) -> dict[str, object]:
        """Why it could not be saved, or else what the check doubts now."""
        with self._lock:
            try:
                return {"failure": "", "doubts": record(self.snapshot.plan, verdict)}
            except (DrillbookError, OSError) as error:
                return {"failure": error.reason if isinstance(error, DrillbookError) else str(error)}
