"""What a build decides, and what it would do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypedDict

from drillbook.build.departures import why_gone, why_no_cards
from drillbook.build.following_corrections import decided_lines
from drillbook.build.following_questions import open_questions, waiting_questions
from drillbook.build.memory import Memory
from drillbook.build.options import Options
from drillbook.build.reading import Reading
from drillbook.cards.derived.tiers import chance_of_card
from drillbook.checks.card_problems import duplicate_fronts
from drillbook.deck.apkg.note_types import Design
from drillbook.deck.order.course import Course
from drillbook.history.changes import Changes
from drillbook.history.issuing import Issued, Listed
from drillbook.history.ledger.model import Entry, Ledger, Revision, later
from drillbook.history.ledger.sealing import is_sealed
from drillbook.history.reconcile import Reconciled
from drillbook.history.selection import Scope
from drillbook.model.card import Card, Skipped, Tier
from drillbook.model.problems import DrillbookError, Problem, shorten, with_ids
from drillbook.model.schema import BUILT_IN, DecidedLine, OpenQuestion, Verdict
from drillbook.notes.vault.text import nfc
from drillbook.notes.vault.vault import Vault, within

_UNKNOWN_TEXT = "a card whose text was lost with the ledger"


class CardListing(TypedDict):
    """A card as `cards --json` prints it."""

    id: str
    kind: str
    source: str
    line: int
    deck: str
    tags: list[str]
    context: list[str]
    front: str
    back: str
    reverse: bool
    reason: str  # why it is only suggested


class Unplaced(NamedTuple):
    """A choice whose card is not found in the notes. It holds again if the card comes back."""

    id: str
    source: str
    front: str
    verdict: Verdict


@dataclass(frozen=True)
class Plan:
    """All that a build has worked out. The fields from `written` on are filled in once it has written."""

    vault: Vault
    options: Options
    readings: Sequence[Reading]
    outcome: Reconciled
    memory: Memory
    after: Ledger
    looks: Mapping[str, Design]
    course: Course
    written: Path | None = None
    ledger_away: Path | None = None  # where the ledger is kept because the vault is read-only
    saved_ledger: bytes = b""
    rescued: Path | None = None  # an earlier package, kept because the ledger was lost or older

    @property
    def before(self) -> Ledger:
        """The ledger before this build."""
        return self.memory.ledger

    @property
    def own_readings(self) -> list[Reading]:
        """Those of the notes that the user named. Others are read only to follow cards that moved."""
        return [reading for reading in self.readings if self.vault.in_scope(reading.source)]

    @cached_property
    def problems(self) -> list[Problem]:
        """The problems of the vault and of its notes, less those that the user has silenced."""
        general = [problem for problem in self.vault.problems if self.vault.in_scope(problem.source)]
        general = [p for p in (*general, *self.memory.problems) if p.code not in self.vault.settings.ignore]
        own = [problem for reading in self.own_readings for problem in reading.problems]
        twins = duplicate_fronts(note.card for note in self.outcome.issued)
        silenced = {(reading.source, line) for reading in self.own_readings for line in reading.may_repeat}
        return with_ids(general + own + [twin for twin in twins if not {(twin.source, 0), twin[:2]} & silenced])

    @cached_property
    def decided_lines(self) -> list[DecidedLine]:
        """The lines that the learner has corrected or has said to be right, but for those mended in the note since."""
        return decided_lines(self.vault, self.readings)

    @cached_property
    def open_questions(self) -> list[OpenQuestion]:
        """The quote cards that wait for a decision."""
        return open_questions(self.vault, waiting_questions(self.vault, self.readings), self.after)

    @property
    def skipped(self) -> list[Skipped]:
        """What made no card, and the cards that are neither in the deck nor suggested."""
        found = [skipped for reading in self.own_readings for skipped in reading.skipped]
        for note in self.outcome.left_out:
            if not self.is_suggested(note):
                card, why = note.card, self.why_out(note)
                found.append(Skipped(card.source, card.line, card.kind, shorten(card.front), why, note.entry.guid))
        for choice in self.unplaced:
            reason = f"you {choice.verdict} it, and it is no longer found in your notes; its id is {choice.id}"
            found.append(Skipped(choice.source, 1, self.after.entries[choice.id].kind, shorten(choice.front), reason))
        for each in self.open_questions:
            reason = f"{each.reason}; its id is {each.id}"
            found.append(Skipped(each.source, each.line or 1, "quote", shorten(each.front), reason))
        return sorted(found, key=lambda skipped: skipped[:2])

    @cached_property
    def withheld(self) -> int:
        """How many cards a finding keeps out of the deck."""
        return sum(note.card.is_withheld and self.why_out(note) == note.card.doubt for note in self.outcome.left_out)

    @cached_property
    def suggested(self) -> list[Listed]:
        """The cards that are offered, and on which the learner has not decided, best first."""
        return sorted(filter(self.is_suggested, self.outcome.left_out), key=lambda note: -chance_of_card(note.card))

    @property
    def retired(self) -> list[Entry]:
        """The cards that have left the deck, in this build or an earlier one."""
        return [entry for entry in self.after.entries.values() if entry.retired and entry.was_sent]

    @cached_property
    def unconfirmed_drills(self) -> list[Issued]:
        """Those that are in the deck only because it held them: with no evidence, and never accepted."""
        drills = (note for note in self.outcome.issued if note.entry.kind == "drill")
        guessed = (note for note in drills if note.card.tier is not Tier.SURE)
        return [note for note in guessed if self.verdict_on(note) is Verdict.UNDECIDED]

    @cached_property
    def unplaced(self) -> list[Unplaced]:
        """The choices whose cards are no longer found in the notes."""
        entries = (self.after.entries.get(guid) for guid in self.after.decisions)
        gone = (entry for entry in entries if entry and entry.retired and not entry.is_set_aside)
        gone = (entry for entry in gone if entry.kind != "quote")  # which is among the open questions
        return [
            Unplaced(entry.guid, entry.source, _UNKNOWN_TEXT if is_sealed(entry) else entry.front, verdict)
            for entry in gone
            if (verdict := self.after.choice_on(entry.guid)) and self.vault.in_scope(entry.source)
        ]

    @property
    def notes_without_cards(self) -> dict[str, str]:
        """For each note that gives neither a card nor a suggestion, a sentence that says why."""
        giving = {note.card.source for note in (*self.outcome.issued, *self.outcome.left_out)}
        return why_no_cards(self.vault, self.own_readings, giving)

    def verdict_on(self, note: Listed) -> Verdict:
        """Whether the learner has accepted or rejected this card, or neither."""
        decision = self.after.decisions.get(note.entry.guid)
        return decision.verdict if decision and decision.is_a_choice else Verdict.UNDECIDED

    def is_suggested(self, note: Listed) -> bool:
        is_offered = note.entry.retired and note.card.tier is Tier.SUGGESTED
        is_barred = note.entry.guid in self.vault.settings.skip
        return is_offered and not is_barred and self.verdict_on(note) is Verdict.UNDECIDED

    def why_out(self, note: Listed) -> str:
        """Why a card is not in the deck, for the learner."""
        if note.entry.guid in self.vault.settings.skip:
            return "the setting skip names it"
        if self.verdict_on(note) is Verdict.REJECTED:
            return f"you rejected it; its id is {note.entry.guid}"
        return note.card.doubt

    def listing(self, suggested: bool = False) -> Iterator[CardListing]:
        """The cards in the deck, or else the suggestions."""
        for note in self.suggested if suggested else self.outcome.issued:
            card, entry = note.card, note.entry
            yield CardListing(
                id=entry.guid,
                kind=card.kind,
                source=card.source,
                line=card.line,
                deck=entry.deck,
                tags=list(card.tags),
                context=list(card.location.context),
                front=card.front,
                back=card.back,
                reverse=card.is_two_way,
                reason=card.doubt if suggested else "",
            )

    def as_unchanged_rebuild(self) -> "Plan | None":
        """The plan of the same build run again, where that is sure to change nothing."""
        memory = self.memory
        mended = memory.last_package or memory.outdated_entries or memory.recovered_guids or memory.taken_over
        has_passing_trouble = any(problem.code in ("unreadable", "internal") for problem in self.problems)
        if not self.saved_ledger or self.options.refresh or mended or has_passing_trouble:
            return None
        outcome = self.outcome._replace(changes=Changes())
        return replace(self, outcome=outcome, memory=replace(memory, ledger=self.after))

    def require_cards(self, path: Path) -> None:
        """Raises a DrillbookError that says why, if the deck would be empty."""
        if not self.outcome.issued:
            found = "no cards were found in its notes" if self.own_readings else "it holds no notes"
            found += '. Write one as "Question :: Answer"'
            advice = "See what was passed over with: drillbook cards PATH --skipped"
            if self.suggested:
                found = f"no card is in its deck, though {len(self.suggested):,} can be chosen"
                advice = "Choose with drillbook preview PATH, or list them: drillbook cards PATH --suggested"
            raise DrillbookError(f"Nothing was written for {path}: {found}.", self.problems, advice)


def sources_to_read(vault: Vault, ledger: Ledger) -> list[str]:
    """A card may have come from, or gone to, a note outside the scope; only reading that note can tell."""
    known = {entry.source for entry in ledger.entries.values()} | {each.source for each in ledger.questions.values()}
    notes = vault.notes(known)
    return list(filter(vault.in_scope, notes)) if all(map(vault.in_scope, known - {""})) else notes


def failed_notes(vault: Vault, readings: Sequence[Reading]) -> Callable[[str], bool]:
    """Whether the note with some path, or its folder, could not be read."""
    failed = {reading.source for reading in readings if reading.failed}
    unread = [problem.source for problem in vault.index.problems]
    return cache(lambda source: source in failed or any(within(source, folder) for folder in unread))


def excluded_notes(vault: Vault, readings: Sequence[Reading]) -> Callable[[str], bool]:
    """Whether the note with some path is there, and is not to give cards."""
    giving = {reading.source for reading in readings if reading.gives_cards}
    return lambda source: source in vault.index.on_disk and source not in giving


def scope_of(vault: Vault, readings: Sequence[Reading], memory: Memory, options: Options) -> Scope:
    """Which cards and entries this build may change."""
    refreshed = [_refreshed(vault, name) for name in options.refresh]

    in_scope = cache(vault.in_scope)

    def builds(card: Card) -> bool:
        return in_scope(card.source) or (
            card.location.block_id.startswith(BUILT_IN) and memory.choices.drills != "auto"
        )

    return Scope(
        builds,
        retires=vault.in_scope,
        failed=failed_notes(vault, readings),
        refreshes=cache(lambda source: any(within(source, scope) for scope in refreshed)),
        belongs_to_another_vault=memory.namesakes.hold,
        skipped_guids=vault.settings.skip,
        why_gone=why_gone(vault, readings),
        reseeds=memory.choices.seed != memory.ledger.choices.seed,
    )


def _refreshed(vault: Vault, name: str) -> str:
    """A note or a folder: by its path from here or from the vault, or by the name that a link would use."""
    for path in ((vault.root / name).resolve(), Path(name).resolve()):
        if path.exists() and path.is_relative_to(vault.root):
            return "" if path == vault.root else nfc(path.relative_to(vault.root).as_posix())
    if source := vault.index.resolve(nfc(name), ""):
        return source
    raise DrillbookError(f"--refresh: {name} is not a note or a folder of {vault.root}.")


def revise_note_types(ledger: Ledger, looks: Mapping[str, Design], now: int) -> dict[str, Revision]:
    """A later `mod` replaces the user's own changes to a template, so it moves only when ours change."""
    revisions = {}
    for name, look in looks.items():
        last, digest = ledger.note_types.get(name, Revision("", 0)), look.digest
        revisions[name] = last if last.digest == digest else Revision(digest, later(now, last.mod))
    return revisions
