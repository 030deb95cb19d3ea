"""Gives cards what the learner has set for them: a drill its ranges and conditions, a derived card its question."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from drillbook.build.notes import CachedNotes
from drillbook.build.reading import Reading
from drillbook.history.identity import Address, address_of
from drillbook.history.selection import Selected, Selection
from drillbook.model.card import Tier
from drillbook.model.card_content import Derived
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import DrillbookError, Problem
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import Question, Tuning

MISFIT = "the ranges or conditions that you set no longer fit its formula"
_OUTGROWN = "This card has changed, so your own question may no longer fit it."
_MEND = "The drill is out of the deck until you change them in the preview. It keeps its reviews."


def with_tunings(
    selection: Selection,
    questions: Mapping[str, Question],
    notes: CachedNotes,
    sought: Mapping[str, Sequence[HeldCard]],
) -> Selection:
    """A drill that its tuning no longer fits is left out, since our own ranges are those that the learner refused.

    `sought` are the held cards for which notes were read a second time.
    """
    decided: dict[str, Tuning | Question] = {guid: q for guid, q in questions.items() if q.text and not q.pieces}
    decided |= {guid: each.tuning for guid, each in selection.decisions.items() if each.tuning.is_set}
    # What a model has set holds only while the drill is a suggestion and it fits, or once the learner accepts it.
    remarks = {guid: each.remark for guid, each in selection.decisions.items() if each.remark}
    if remarks:
        offered = {each.guid for each in selection.cards if each.why_out and each.found.card.tier is Tier.SUGGESTED}
        decided = {guid: tuning for guid, tuning in decided.items() if guid in offered or guid not in remarks}
        remarks = {guid: remarks[guid] for guid in offered & remarks.keys()}
    if not (decided or remarks):
        return selection
    tunings = {
        address_of(each.found.card): (each, decided[each.guid]) for each in selection.cards if each.guid in decided
    }
    drills = _read(tunings.values(), notes, {})
    held = (tunings[at] for at in tunings if at not in drills and tunings[at][0].found.card.source in sought)
    drills |= _read(held, notes, sought)

    def tuned(each: Selected) -> Selected:
        card = each.found.card
        drill = drills.get(address_of(card)) if each.guid in decided else each.found
        if remark := remarks.get(each.guid):
            fits = drill is each.found or (drill and drill.rendered)
            reason = f"{card.doubt.rstrip('.')}. {remark}"
            return replace(each, found=drill.with_tier(card.tier, reason)) if drill and fits else each
        if each.guid not in decided or not drill:
            return each
        if drill.rendered:
            return replace(each, found=drill.with_tier(card.tier, card.doubt))
        doubt = f"{MISFIT.capitalize()}. {drill.card.doubt}"
        return replace(each, found=drill.with_tier(card.tier, doubt), why_out=each.why_out or MISFIT)

    return selection._replace(cards=list(map(tuned, selection.cards)))


def _read(
    drills: Iterable[tuple[Selected, Tuning | Question]], notes: CachedNotes, sought: Mapping[str, Sequence[HeldCard]]
) -> dict[Address, FoundCard]:
    by_note = defaultdict(list)
    for each, tuning in drills:
        by_note[each.found.card.source].append((address_of(each.found.card), tuning))
    readings = notes.read_tuned(by_note, sought)
    if failures := [problem for reading in readings for problem in reading.problems]:
        raise DrillbookError("Nothing was written, because a note could not be read.", failures)
    return {address_of(found.card): found for reading in readings for found in reading.cards}


def with_misfit_warnings(
    readings: Sequence[Reading], selection: Selection, questions: Mapping[str, Question], ignored: Collection[str]
) -> list[Reading]:
    """One for each drill that only its tuning keeps out of the deck, and for each rewording that is not shown."""
    warnings = defaultdict(list)
    for card in (each.found.card for each in selection.cards if each.why_out == MISFIT):
        warnings[card.source].append(Problem(card.source, card.line, "warning", "drill", card.doubt, _MEND))
    for each in (each for each in selection.cards if each.guid in questions and not each.why_out):
        card, question = each.found.card, questions[each.guid].text
        if question and isinstance(card.content, Derived) and not card.content.own_question:
            fix = f"It asks Drillbook's question until you run: drillbook reword {each.guid} PATH --question …"
            warnings[card.source].append(
                Problem(card.source, card.line, "warning", "rewording", _OUTGROWN, fix, question)
            )
    shown = {source: [each for each in found if each.code not in ignored] for source, found in warnings.items()}
    return [
        each._replace(problems=(*each.problems, *shown[each.source])) if each.source in shown else each
        for each in readings
    ]
