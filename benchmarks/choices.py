"""Replays a vault's git history, accepts and rejects cards before each commit, and says what became of each choice.

A choice holds if a card has it afterwards. One that is listed instead is printed beside the cards most like its own,
and so is one whose card changed much, for someone to read. Nothing here uses the rules of matching.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz import fuzz, process

from benchmarks.git_history import play
from benchmarks.history_command import print_fates
from drillbook.build.cache import Cache
from drillbook.build.deciding import decide
from drillbook.build.options import Options
from drillbook.build.plan import Plan
from drillbook.build.stages import plan_build
from drillbook.history.issuing import Listed
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.card import Card
from drillbook.model.schema import Verdict

_CHOICES_A_STEP = 12
_CHANGED_MUCH = 85  # of 100, on either side
_SHOWN = 2


def cards_of(plan: Plan) -> dict[str, Card]:
    return {note.entry.guid: note.card for note in (*plan.outcome.issued, *plan.outcome.left_out)}


def shown(card: Card) -> dict[str, str]:
    return {"kind": card.kind, "source": card.source, "front": card.front[:600], "back": card.back[:600]}


def choose(plan: Plan, edited: set[str], dice: random.Random) -> None:
    """Among the cards of the notes that the last commit edited, since the next one is likely to edit those."""
    in_deck = [note for note in plan.outcome.issued if plan.verdict_on(note) is Verdict.UNDECIDED]
    options: list[tuple[Listed, Verdict]] = [(note, Verdict.REJECTED) for note in in_deck]
    options += [(note, dice.choice([Verdict.ACCEPTED, Verdict.REJECTED])) for note in plan.suggested]
    options = [(note, verdict) for note, verdict in options if note.entry.source in edited]
    if chosen := dice.sample(options, min(_CHOICES_A_STEP, len(options))):
        decide(plan, {note.entry.guid: verdict for note, verdict in chosen})


def fates(before: dict[str, tuple[Card, Verdict]], was: set[Card], plan: Plan) -> Iterator[dict[str, object]]:
    cards, listed = cards_of(plan), {choice.id for choice in plan.unplaced}
    in_deck = {note.entry.guid for note in plan.outcome.issued}
    old_texts = {(card.source, card.front, card.back) for card in was}
    new = [card for card in cards.values() if (card.source, card.front, card.back) not in old_texts]
    for guid, (card, verdict) in before.items():
        holder = guid if guid in cards else plan.after.decisions[guid].heir
        if holder in cards and (holder in in_deck) == (verdict is Verdict.ACCEPTED):
            now = cards[holder]
            alike = min(fuzz.ratio(card.front, now.front), fuzz.ratio(card.back, now.back))
            fate = "untouched" if shown(now) == shown(card) else "held" if alike >= _CHANGED_MUCH else "held, changed"
            others = [now]
        else:
            fate = "listed" if guid in listed else "lost"
            ranked = process.extract(card.front + card.back, [c.front + c.back for c in new], scorer=fuzz.ratio)
            others = [new[place] for _, _, place in ranked[:_SHOWN]]
        keeps_reviews = holder == guid and plan.before.entries[guid].was_sent
        pair = {"was": shown(card), "now": list(map(shown, others))}
        yield {"fate": fate, "verdict": verdict, "keeps_reviews": keeps_reviews, **pair}


def new_histories(before: Plan, plan: Plan) -> Iterator[dict[str, object]]:
    """The cards with no choice that kept their reviews though a side changed much."""
    was = {note.entry.guid: note.card for note in before.outcome.issued}
    for note in plan.outcome.issued:
        old, now = was.get(note.entry.guid), note.card
        if old and note.entry.guid not in plan.after.decisions and (old.front, old.back) != (now.front, now.back):
            alike = min(fuzz.ratio(old.front, now.front), fuzz.ratio(old.back, now.back))
            fate = "history kept" if alike >= _CHANGED_MUCH else "history kept, changed"
            yield {"fate": fate, "was": shown(old), "now": [shown(now)]}


def replay(repository: Path, vault: Path, first: int, most: int) -> Iterator[dict[str, object]]:
    """A choice is made after a build, and its note is edited before the next."""
    (vault / ".obsidian").mkdir(parents=True)
    cache, dice, options = Cache(vault), random.Random(0), Options(drills="none")
    last: Plan | None = None
    chosen: dict[str, tuple[Card, Verdict]] = {}
    for number, commit in enumerate(play(repository, "", vault)):
        if number >= first + most:
            break
        if number < first:
            continue
        plan = plan_build(vault, options, cache=cache)
        was = set(cards_of(last).values()) if last else set()
        for record in (*fates(chosen, was, plan), *(new_histories(last, plan) if last else ())):
            yield {"commit": commit[:10], **record}
        (store := LedgerStore(vault)).load()
        store.save(plan.after)
        cards = cards_of(plan)
        choose(plan, {card.source for card in cards.values() if card not in was}, dice)
        ledger = LedgerStore(vault).load()
        chosen = {guid: (cards[guid], verdict) for guid in cards if (verdict := ledger.choice_on(guid))}
        last = plan


if __name__ == "__main__":
    print_fates(__doc__, replay, lambda record: record["fate"])
