"""The learner's choice of which cards are in the deck."""

from collections.abc import Mapping
from dataclasses import replace

from drillbook.history.ledger.merge import with_learners_data
from drillbook.history.ledger.model import Entry, Ledger, later
from drillbook.model.card import Card, Tier
from drillbook.model.schema import Choices, Decision, Tuning, Verdict


def is_wanted(tier: Tier, entry: Entry | None, decision: Decision | None) -> bool:
    """A card that was ever sent to Anki counts as accepted, so no change of ours takes a studied card away."""
    if decision and decision.is_a_choice:
        return decision.verdict is Verdict.ACCEPTED
    is_withdrawn = decision is not None and decision.verdict is Verdict.WITHDRAWN
    return tier is Tier.SURE or bool(entry and entry.was_sent and not is_withdrawn)


def why_left_out(card: Card, entry: Entry | None, decision: Decision | None, is_skipped_by_setting: bool) -> str:
    """Empty for a card that is in the deck."""
    if is_skipped_by_setting:
        return "the setting skip names it"
    if is_wanted(card.tier, entry, decision):
        return ""
    if decision and decision.verdict is Verdict.REJECTED:
        return "you rejected it"
    return "you took back your acceptance" if entry and entry.was_sent else "you have not accepted it"


def hand_on(decisions: dict[str, Decision], predecessor: Entry, guid: str, card: Card, now: int) -> None:
    """Gives the card with this guid the choice that was made on the one whose place it has taken."""
    decision = decisions.get(predecessor.guid)
    if decision and (decision.is_a_choice or decision.tuning.is_set):
        decisions[guid] = decision._replace(heir="")
        decisions[predecessor.guid] = decision._replace(touched=later(now, decision.touched), heir=guid)
    elif not decision and predecessor.was_sent and card.tier is Tier.SUGGESTED and card.kind != "drill":
        decisions[guid] = Decision(now, Verdict.ACCEPTED)  # as a held card counts


def with_decisions(
    ledger: Ledger, verdicts: Mapping[Entry, Verdict], tunings: Mapping[str, Tuning], choices: Choices, now: int
) -> Ledger:
    """A card that is not in the deck is recorded with today's text, by which the decision follows it.

    A drill keeps its tuning whatever the verdict, unless `tunings` has another under its guid.
    """
    entries, decisions = dict(ledger.entries), dict(ledger.decisions)
    for entry, verdict in verdicts.items():
        if entry.guid not in entries or not entries[entry.guid].was_sent:
            is_in_the_notes = entry.is_set_aside or not entry.retired
            entries[entry.guid] = entry._replace(digest="", mod=0, retired=True, is_set_aside=is_in_the_notes)
        last = decisions.get(entry.guid, Decision(0, verdict))
        tuning = tunings.get(entry.guid, last.tuning)
        decisions[entry.guid] = Decision(later(now, last.touched), verdict, tuning=tuning)
    return replace(named(ledger, choices), entries=entries, decisions=decisions)


def named(ledger: Ledger, choices: Choices) -> Ledger:
    """A ledger that is saved before the first build must say which vault's it is."""
    if ledger.choices.root:
        return ledger
    return replace(ledger, choices=Choices(choices.root, choices.vault, folder=choices.folder))


def with_choices_of(ledger: Ledger, other: Ledger) -> Ledger:
    """Takes the learner's data from a ledger that this one has replaced, with the entries that it needs."""
    missing = (entry for guid, entry in other.entries.items() if guid in other.decisions and guid not in ledger.entries)
    entries = {**ledger.entries, **{entry.guid: entry for entry in missing}}
    return with_learners_data(replace(ledger, entries=entries), other)
