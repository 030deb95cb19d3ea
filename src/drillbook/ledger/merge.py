"""Joins the lines of ledgers that grew apart on two computers. The order of the lines does not matter."""

from collections.abc import Iterable

from drillbook.ledger.model import Choices, Entry, Ledger, Revision


def merge(choices: Iterable[Choices], revisions: Iterable[tuple[str, Revision]], entries: Iterable[Entry]) -> Ledger:
    by_guid: dict[str, Entry] = {}
    for entry in entries:
        other = by_guid.setdefault(entry.guid, entry)
        if other is not entry:
            by_guid[entry.guid] = _merge_entries(entry, other)
    latest = max(choices, key=lambda choice: (choice.touched, choice))
    return Ledger(latest, dict(sorted(revisions, key=lambda item: (item[1].mod, item))), by_guid)


def merge_ledgers(ledgers: list[Ledger]) -> Ledger:
    if len(ledgers) == 1:
        return ledgers[0]
    return merge(
        (ledger.choices for ledger in ledgers),
        (revision for ledger in ledgers for revision in ledger.note_types.items()),
        (entry for ledger in ledgers for entry in ledger.entries.values()),
    )


def _merge_entries(one: Entry, other: Entry) -> Entry:
    loser, winner = sorted((one, other), key=lambda entry: (entry.touched, not entry.retired, entry))
    # Where Anki may hold the loser's content under a `mod` as late as the winner's, the note must be sent again.
    stale = loser.mod >= winner.mod and loser.digest != winner.digest
    siblings = {sibling[0]: sibling for sibling in loser.siblings + winner.siblings}
    return winner._replace(
        digest="" if stale else winner.digest,
        mod=max(winner.mod, loser.mod),
        born=min(winner.born, loser.born),
        dropped=tuple(sorted({*winner.dropped, *loser.dropped, *loser.ordinals} - {*winner.ordinals})),
        siblings=tuple(sorted(siblings.values())),
        former_decks=tuple(sorted({*winner.former_decks, *loser.former_decks, loser.deck} - {winner.deck})),
    )
