"""Puts what a model has written into the ledger, where all that the learner does outranks it."""

import time
from dataclasses import replace

from drillbook.build.plan import Plan
from drillbook.history.ledger.decisions import with_decisions
from drillbook.history.ledger.lineage import with_lineage
from drillbook.history.ledger.model import Entry
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.schema import Decision, Question, Tuning, Verdict

_EARLIEST = 1  # a time, so that in a merge whatever the learner did on another computer wins


class Records:
    """The questions and the seen sections of one run. `save` writes those that are new."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.questions, self.seen = dict(plan.after.questions), set(plan.after.asked)
        self._replaced: dict[str, Question | None] = {}  # by guid, what each unsaved question takes the place of
        self._unsaved_seen: set[str] = set()
        self._drills: dict[Entry, Decision] = {}

    def put(self, guid: str, question: Question) -> None:
        old = self.questions.get(guid)
        self._replaced.setdefault(guid, old)
        self.questions[guid] = question._replace(touched=old.touched + 1 if old else _EARLIEST)

    def set_up_drill(self, entry: Entry, tuning: Tuning, remark: str) -> None:
        """Unless the learner has decided on it, or has set its ranges."""
        self._drills[entry] = Decision(_EARLIEST, Verdict.UNDECIDED, tuning=tuning, remark=remark)

    def mark_seen(self, *digests: str) -> None:
        self.seen.update(digests)
        self._unsaved_seen.update(digests)

    def save(self) -> None:
        """A question that the learner has changed meanwhile stays theirs. Raises a DrillbookError."""
        if not (self._replaced or self._unsaved_seen or self._drills):
            return
        plan = self._plan
        store = LedgerStore.of_vault(plan.vault.root, plan.options.state)
        with store.locked():
            ledger = store.load_caught_up(plan.after.choices.root)
            drills = {entry: each for entry, each in self._drills.items() if entry.guid not in ledger.decisions}
            ledger = with_decisions(ledger, dict.fromkeys(drills, Verdict.UNDECIDED), {}, plan.after.choices, _EARLIEST)
            decisions = {**ledger.decisions, **{entry.guid: each for entry, each in drills.items()}}
            questions = dict(ledger.questions)
            for guid, old in self._replaced.items():
                if guid not in questions or (old and questions[guid].touched <= old.touched):
                    questions[guid] = self.questions[guid]
            seen = {**ledger.asked, **dict.fromkeys(self._unsaved_seen, int(time.time()))}
            store.save(with_lineage(replace(ledger, decisions=decisions, questions=questions, asked=seen)))
        self._replaced.clear()
        self._drills.clear()
        self._unsaved_seen.clear()
