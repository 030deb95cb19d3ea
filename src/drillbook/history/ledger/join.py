"""Says that two cards are one, or that one is a new card, where a build could not tell."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from drillbook.history.ledger.model import Entry, Ledger, later, note_type_of
from drillbook.history.ledger.questions import with_rewording_moved
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Decision, Question, Verdict


def _entry(ledger: Ledger, guid: str) -> Entry:
    if guid not in ledger.entries:
        raise DrillbookError(f'The ledger has no card "{guid}". A build prints the ids, as does: drillbook cards')
    return ledger.entries[guid]


def _blanked(entry: Entry, why: str, now: int) -> Entry:
    """With no text it matches no card, and its guid stays taken."""
    blank = entry._replace(front="", back="", key="", anchor=None)
    return blank._replace(retired=True, is_set_aside=False, why_out=why, touched=later(now, entry.touched))


def join(ledger: Ledger, old_guid: str, new_guid: str, now: int) -> tuple[Ledger, Entry]:
    """The old entry takes the new one's text, so the next build gives it that card. Returns the one left over."""
    old, new = _entry(ledger, old_guid), _entry(ledger, new_guid)
    if old.is_set_aside or not old.retired:
        raise DrillbookError(f"{old_guid} is still in {old.source}. Name first the card that was retired.")
    if new.retired and not new.is_set_aside:
        raise DrillbookError(f"{new_guid} is retired. Name second the card that is in your notes now.")
    if note_type_of(old.kind) != note_type_of(new.kind):
        raise DrillbookError("Anki cannot turn a cloze, a drill and a two-sided card into one another.")
    if "quote" in (old.kind, new.kind):
        raise DrillbookError(
            "A quote card cannot be joined. Give it other text with: drillbook add NOTE, and its question."
        )
    joined = old.with_text_of(new)._replace(
        retired=False, is_set_aside=False, why_out="", touched=later(now, old.touched)
    )
    spare = _blanked(new, "you joined it with an earlier card", now)
    decisions = dict(ledger.decisions)
    if decision := decisions.get(new_guid) or decisions.get(old_guid):
        earlier = decisions.get(old_guid, decision)
        tuning = decision.tuning if decision.tuning.is_set else earlier.tuning
        decisions[old_guid] = Decision(later(now, earlier.touched), decision.verdict, tuning=tuning)
        decisions[new_guid] = Decision(later(now, decision.touched), decision.verdict, heir=old_guid)
    questions = with_rewording_moved(ledger.questions, new_guid, old_guid, now)
    entries = {**ledger.entries, old_guid: joined, new_guid: spare}
    return replace(ledger, entries=entries, decisions=decisions, questions=questions), new


def split(ledger: Ledger, guids: Iterable[str], now: int) -> Ledger:
    """The next build makes new cards of these, each in or out of the deck as the old one was."""
    entries, decisions = dict(ledger.entries), dict(ledger.decisions)
    questions = ledger.questions
    for old in (_entry(ledger, guid) for guid in guids):
        if (question := questions.get(old.guid)) and question.is_anchored:
            guid = hashlib.sha256(f"{old.guid} {old.touched}".encode()).hexdigest()[: len(old.guid)]
            removed = Question(later(now, question.touched), 0, "")
            questions = {**questions, guid: question._replace(touched=now), old.guid: removed}
        entries[old.guid] = _blanked(old, "you split it from its history", now)
        # Without an entry, a card that the learner chose or our rules formed would be judged anew.
        if (verdict := ledger.choice_on(old.guid)) or (
            old.anchor and old.was_sent and (old.is_set_aside or not old.retired)
        ):
            guid = hashlib.sha256(f"{old.guid} {old.touched}".encode()).hexdigest()[: len(old.guid)]
            new = Entry(guid, "", "", "", "", "", born=now, touched=now, retired=True, is_set_aside=True)
            entries[guid] = new.with_text_of(old)
            questions = with_rewording_moved(questions, old.guid, guid, now)
            decisions[guid] = Decision(now, verdict or Verdict.ACCEPTED, tuning=ledger.tuning_of(old.guid))
            decisions[old.guid] = Decision(
                later(now, decisions.get(old.guid, decisions[guid]).touched), Verdict.UNDECIDED
            )
    return replace(ledger, entries=entries, decisions=decisions, questions=questions)
