"""The learner's choice of which cards are in the deck."""

from collections.abc import Mapping
from dataclasses import replace

from drillbook.cards.card import Tier
from drillbook.ledger.model import Choices, Decision, Entry, Ledger, Verdict, later


def is_wanted(tier: Tier, entry: Entry | None, decision: Decision | None) -> bool:
    """A card that was ever sent to Anki counts as accepted, so no change of ours takes a studied card away."""
    if decision and decision.is_a_choice:
        return decision.verdict is Verdict.ACCEPTED
    is_withdrawn = decision is not None and decision.verdict is Verdict.WITHDRAWN
    return tier is Tier.SURE or bool(entry and entry.was_sent and not is_withdrawn)


def with_decisions(ledger: Ledger, verdicts: Mapping[Entry, Verdict], choices: Choices, now: int) -> Ledger:
    """A card that the ledger lacks gets an entry, by which the decision follows it through edits."""
    entries, decisions = dict(ledger.entries), dict(ledger.decisions)
    for entry, verdict in verdicts.items():
        entries.setdefault(entry.guid, entry._replace(digest="", mod=0, retired=True))
        last = decisions.get(entry.guid)
        decisions[entry.guid] = Decision(later(now, last.touched if last else 0), verdict)
    named = ledger.choices if ledger.choices.root else Choices(choices.root, choices.vault, folder=choices.folder)
    return replace(ledger, choices=named, entries=entries, decisions=decisions)
