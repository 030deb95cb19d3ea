"""Records the learner's verdicts on findings."""

import time
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from drillbook.build.plan import Plan
from drillbook.build.reader import Reader
from drillbook.cards.page import Page
from drillbook.checks.correcting import verdicts
from drillbook.checks.correcting.typed_lines import cleaned
from drillbook.checks.inspection import Finding, inspection_of
from drillbook.history.ledger.decisions import named
from drillbook.history.ledger.merge import latest_records
from drillbook.history.ledger.model import Ledger, later
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.problems import DrillbookError, Problem
from drillbook.model.schema import Correction, LineVerdict, Question, QuestionRole, short_hash
from drillbook.notes.analysis.note_analysis import NoteAnalysis

_SEE_THE_IDS = "See the ids with: drillbook check PATH"


class Corrected(NamedTuple):
    """What some verdicts have brought about."""

    ids: list[str]  # of those that were saved; a finding may have gone with an earlier one's correction
    doubts: list[Problem]  # the findings that are new, or that are still in a corrected piece


Decide = Callable[[Finding, NoteAnalysis], dict[str, Correction]]


def take_corrections(plan: Plan, ids: Sequence[str]) -> Corrected:
    """Takes our own correction of each finding. Like the three below, it saves all or nothing."""
    return _record(plan, ids, verdicts.taken)


def correct_to(plan: Plan, name: str, tex: str) -> Corrected:
    return _record(plan, [name], partial(verdicts.typed, tex=cleaned(tex)))


def keep_lines(plan: Plan, ids: Sequence[str]) -> Corrected:
    return _record(plan, ids, verdicts.kept)


def undo_corrections(plan: Plan, ids: Sequence[str]) -> Corrected:
    return _record(plan, ids, None)


def _record(plan: Plan, ids: Sequence[str], decide: Decide | None) -> Corrected:
    store = LedgerStore.of_vault(plan.vault.root, plan.options.state)
    with store.locked():
        ledger = store.load_caught_up(plan.after.choices.root)
        draft = _Draft(plan, ledger)
        of_a_model = _decided_doubts(ledger, ids, decide)
        ids = [name for name in ids if name not in of_a_model]
        sources = {name: draft.source_of(name, decide is None) for name in ids}
        before = {source: draft.findings_in(source).keys() for source in set(sources.values())}
        saved = [name for name, source in sources.items() if draft.decide(name, source, decide, before[source])]
        doubts = [
            each.problem
            for source, had in before.items()
            for name, each in draft.findings_in(source).items()
            if name not in had
        ]
        questions = {**ledger.questions, **of_a_model}
        store.save(replace(named(ledger, plan.after.choices), corrections=draft.corrections, questions=questions))
    return Corrected([*saved, *of_a_model], doubts if decide else [])


def _decided_doubts(ledger: Ledger, ids: Sequence[str], decide: Decide | None) -> dict[str, Question]:
    """Those of the ids that are a model's doubts, dismissed or, for an undo, raised again."""
    named_ones = {name: ledger.questions[name] for name in ids if name in ledger.questions}
    doubts = {name: each for name, each in named_ones.items() if each.role is not QuestionRole.ASKS}
    if doubts and decide not in (verdicts.kept, None):
        reason = f"{next(iter(doubts))} is a model's doubt, so only the note can mend it."
        raise DrillbookError(reason, terminal_advice="If the line is right, say so with --keep.")
    role, now = QuestionRole.DISMISSED if decide else QuestionRole.DOUBTS, int(time.time())
    return {name: each._replace(touched=later(now, each.touched), role=role) for name, each in doubts.items()}


class _Draft:
    """The corrections as they are to be saved. Each verdict is given on the note as the earlier ones have left it."""

    def __init__(self, plan: Plan, ledger: Ledger) -> None:
        self._plan, self._problems = plan, {problem.id: problem for problem in plan.problems}
        self.corrections = latest_records(ledger.corrections.items(), plan.after.corrections.items())

    def source_of(self, name: str, is_an_undo: bool) -> str:
        known = self.corrections.get(name)
        if known and known.verdict is not LineVerdict.UNDECIDED and (is_an_undo or name not in self._problems):
            return known.source
        if is_an_undo:
            advice = "See yours with: drillbook check PATH --decided"
            raise DrillbookError(f"You have not decided on {name}, so nothing was changed.", terminal_advice=advice)
        if not (problem := self._problems.get(name)):
            raise DrillbookError(f"No finding has the id {name}, so nothing was changed.", terminal_advice=_SEE_THE_IDS)
        if not problem.written:
            raise DrillbookError(f"{name} is not in one formula, so only the note can mend it.", [problem])
        return problem.source

    def findings_in(self, source: str) -> dict[str, Finding]:
        return _findings_on(self._page(source))

    def decide(self, name: str, source: str, decide: Decide | None, open_at_first: Container[str]) -> bool:
        """False if the finding has gone with an earlier verdict of this draft."""
        if decide and name in open_at_first:
            self._free(name)
        # An earlier verdict is taken back first, which brings its finding back.
        earlier = next((each for each in self._placed_in(source) if each.id == name), None)
        self._change({each: verdicts.UNDONE for each in (name, f"{name}b") if each in self.corrections})
        if decide is None:
            return True
        page = self._page(source)
        findings = _findings_on(page)
        finding = (earlier and _found_again(earlier, findings.values())) or findings.get(name)
        if not (page and finding):
            if name in open_at_first:
                return False
            raise DrillbookError(f"{source} no longer has the finding {name}, so nothing was changed.")
        self._change(changes := decide(finding, page.analysis))
        in_force = {each.id for each in self._placed_in(source)}
        if any(each.verdict is not LineVerdict.UNDECIDED and key not in in_force for key, each in changes.items()):
            raise DrillbookError(
                "That cannot stand inside the formula, so nothing was changed. Type TeX alone, with no $."
            )
        return True

    def _free(self, name: str) -> None:
        """A new finding has the id of a correction that has moved away from that place, and must not replace it."""
        known = self.corrections.get(name)
        if known and any(each.id == name for each in self._placed_in(known.source)):
            other = short_hash(f"{name} {known.touched}")[: len(name)]
            self._change({other: known, name: verdicts.UNDONE})

    def _change(self, changes: Mapping[str, Correction]) -> None:
        last = max((each.touched for each in self.corrections.values()), default=0)
        now = later(int(time.time()), last)
        for name, change in changes.items():
            # An undo keeps its text, by which the cards that showed the correction are known again.
            is_an_undo = change.verdict is LineVerdict.UNDECIDED
            self.corrections[name] = (self.corrections[name] if is_an_undo else change)._replace(
                touched=now, verdict=change.verdict
            )

    def _page(self, source: str) -> Page | None:
        return Reader(replace(self._plan.vault, corrections=self.corrections), 0).page_of(source)

    def _placed_in(self, source: str) -> Sequence[PlacedCorrection]:
        page = self._page(source)
        return page.note.corrections if page else ()


def _findings_on(page: Page | None) -> dict[str, Finding]:
    findings = inspection_of(page.analysis, page.settings.ignore).findings if page else []
    return {finding.line.id: finding for finding in findings}


def _found_again(earlier: PlacedCorrection, findings: Iterable[Finding]) -> Finding | None:
    """Its id is another if the note has been renamed or the formula edited since."""
    place = (earlier.in_note.formula, earlier.correction.finding)
    return next((each for each in findings if (each.line.piece.formula, each.line.key) == place), None)
