"""Records that the learner accepts or rejects cards of a plan."""

import time
from collections.abc import Mapping

from drillbook.build.plan import Plan
from drillbook.build.questions import decided_questions, save_questions
from drillbook.history.ledger.decisions import with_decisions
from drillbook.history.ledger.lineage import with_lineage
from drillbook.history.ledger.model import Entry
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Tuning, Verdict


def decide(plan: Plan, verdicts: Mapping[str, Verdict]) -> None:
    """`verdicts` is by guid. Only the ledger is written."""
    entries = {note.entry.guid: note.entry for note in (*plan.outcome.issued, *plan.outcome.left_out)}
    entries |= {choice.id: plan.after.entries[choice.id] for choice in plan.unplaced}
    questions = decided_questions(plan, verdicts)
    if unknown := [guid for guid in verdicts if guid not in entries and guid not in questions]:
        advice = "See the ids with: drillbook cards PATH, and with --suggested"
        raise DrillbookError(f"No card has the id {', '.join(unknown)}, so nothing was changed. {advice}")
    if questions:
        save_questions(plan, questions)
    save_verdicts(plan, {entries[guid]: verdict for guid, verdict in verdicts.items() if guid in entries}, {})


def save_verdicts(plan: Plan, verdicts: Mapping[Entry, Verdict], tunings: Mapping[str, Tuning]) -> None:
    """Adds them to the ledger as it is on disk now, which may be later than the plan's. `tunings` is by guid."""
    store = LedgerStore.of_vault(plan.vault.root, plan.options.state)
    with store.locked():
        ledger = store.load_caught_up(plan.after.choices.root)
        store.save(with_lineage(with_decisions(ledger, verdicts, tunings, plan.after.choices, int(time.time()))))
