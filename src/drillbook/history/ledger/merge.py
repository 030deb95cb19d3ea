"""Joins the lines of ledgers that grew apart on two computers. The order of the lines does not matter."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from drillbook.history.ledger.cloze_numbers import disputed_numbers
from drillbook.history.ledger.model import Entry, Ledger, Revision
from drillbook.history.ledger.sealing import unsealed
from drillbook.model.schema import Choices, ClozeDeletion, Correction, Decision, Question

_Record = TypeVar("_Record", Decision, Correction, Question, int)


def merge(
    choices: Iterable[Choices],
    revisions: Iterable[tuple[str, Revision]],
    entries: Iterable[Entry],
    decisions: Iterable[tuple[str, Decision]],
    corrections: Iterable[tuple[str, Correction]],
    questions: Iterable[tuple[str, Question]],
    asked: Iterable[tuple[str, int]],
) -> Ledger:
    """One ledger of these lines, of which several may be on one subject."""
    by_guid: dict[str, Entry] = {}
    for entry in entries:
        other = by_guid.setdefault(entry.guid, entry)
        if other is not entry:
            by_guid[entry.guid] = _merge_entries(entry, other)
    latest = max(choices, key=lambda choice: (choice.touched, choice.lineage, choice))
    records = latest_records(decisions), latest_records(corrections), latest_records(questions), latest_records(asked)
    return Ledger(latest, latest_revisions(revisions), by_guid, *records)


def latest_revisions(*revisions: Iterable[tuple[str, Revision]]) -> dict[str, Revision]:
    """The latest of each note type's."""
    return dict(sorted(chain(*revisions), key=lambda item: (item[1].mod, item)))


def latest_records(*records: Iterable[tuple[str, _Record]]) -> dict[str, _Record]:
    """The latest under each id."""
    return dict(sorted(chain(*records)))


def with_learners_data(ledger: Ledger, other: Ledger) -> Ledger:
    """The ledger, with all that the learner has decided in either."""
    return replace(
        ledger,
        decisions=latest_records(ledger.decisions.items(), other.decisions.items()),
        corrections=latest_records(ledger.corrections.items(), other.corrections.items()),
        questions=latest_records(ledger.questions.items(), other.questions.items()),
        asked=latest_records(ledger.asked.items(), other.asked.items()),
    )


def merge_ledgers(ledgers: list[Ledger]) -> Ledger:
    """One ledger of a file and its conflicted copies."""
    if len(ledgers) == 1:
        return ledgers[0]
    return merge(
        (ledger.choices for ledger in ledgers),
        (revision for ledger in ledgers for revision in ledger.note_types.items()),
        (entry for ledger in ledgers for entry in ledger.entries.values()),
        (decision for ledger in ledgers for decision in ledger.decisions.items()),
        (correction for ledger in ledgers for correction in ledger.corrections.items()),
        (question for ledger in ledgers for question in ledger.questions.items()),
        (section for ledger in ledgers for section in ledger.asked.items()),
    )


def _merge_entries(one: Entry, other: Entry) -> Entry:
    loser, winner = sorted((one, other), key=lambda entry: (entry.touched, not entry.retired, entry))
    merged = superseding(winner, loser)
    if loser.touched <= winner.settled or not (disputed := disputed_numbers(loser, winner)):
        return merged
    # Only Anki knows which text was studied under such a number, so neither keeps it until the add-on has looked.
    siblings = tuple(ClozeDeletion(item.number) if item.number in disputed else item for item in merged.siblings)
    return merged._replace(siblings=siblings, digest="", settled=winner.touched)


def superseding(winner: Entry, loser: Entry) -> Entry:
    """The winner, with what Anki may still hold from the loser."""
    winner, loser = unsealed(winner, loser), unsealed(loser, winner)
    # Where Anki may hold the loser's content under a `mod` as late as the winner's, the note must be sent again.
    stale = loser.mod >= winner.mod and loser.digest != winner.digest
    siblings = {deletion.number: deletion for deletion in loser.siblings + winner.siblings}
    return winner._replace(
        digest="" if stale else winner.digest,
        mod=max(winner.mod, loser.mod),
        born=min(winner.born, loser.born),
        dropped=tuple(sorted({*winner.dropped, *loser.dropped, *loser.ordinals} - {*winner.ordinals})),
        siblings=tuple(sorted(siblings.values())),
        former_decks=tuple(sorted({*winner.former_decks, *loser.former_decks, loser.deck} - {winner.deck, ""})),
        inherits=winner.inherits or loser.inherits,
        refreshed=max(winner.refreshed, loser.refreshed),
        settled=max(winner.settled, loser.settled),
        position=winner.position or loser.position,
    )
