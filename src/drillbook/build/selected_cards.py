"""Renders the cards that are selected for the deck, though their notes alone would have left them out."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from drillbook.build.notes import CachedNotes
from drillbook.history.identity import Address, CardText, address_of, text_of
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.history.selection import Selected, Selection
from drillbook.model.card import Tier
from drillbook.model.card_kinds import WRITTEN_KINDS
from drillbook.model.problems import DrillbookError
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import Verdict

_NOT_SHOWN = "it cannot be shown"


def likely_wanted(ledger: Ledger) -> dict[str, set[CardText]]:
    """For each note, the cards of ours that the deck holds or the learner has accepted."""
    wanted = defaultdict(set)
    for entry in ledger.entries.values():
        if entry.kind not in WRITTEN_KINDS and (not entry.retired or ledger.choice_on(entry.guid) is Verdict.ACCEPTED):
            wanted[entry.source].add(text_of(entry))
    return wanted


def with_html(selection: Selection, described: Sequence[Entry], notes: CachedNotes) -> Selection:
    """The selection, with every card in the deck rendered. `described` are the cards of the pairing."""
    in_deck = [each for each in selection.cards if not each.why_out]
    sources = {each.found.card.source for each in in_deck if not each.found.rendered}
    if not sources:
        return selection
    wanted = defaultdict[str, set[CardText]](set)
    for entry in (described[each.place] for each in in_deck if each.found.card.source in sources):
        wanted[entry.source].add(text_of(entry))
    rendered: dict[Address, FoundCard] = {}
    for reading in notes.render(wanted):
        if reading.failed:
            raise DrillbookError("Nothing was written, because a note could not be read.", reading.problems)
        for found in reading.cards:
            if found.rendered:
                rendered[address_of(found.card)] = found

    def completed(each: Selected) -> Selected:
        if each.why_out or each.found.rendered:
            return each
        if not (same := rendered.get(address_of(each.found.card))):
            return replace(each, found=each.found.with_tier(Tier.SKIPPED, _NOT_SHOWN), why_out=_NOT_SHOWN)
        card = each.found.card
        return replace(each, found=same.with_tier(card.tier, card.doubt))

    return selection._replace(cards=list(map(completed, selection.cards)))
