"""What a build did, and what to do next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from drillbook.apps.cli.shell import command_lines
from drillbook.build.plan import Plan
from drillbook.build.reading import CHECK_TAG
from drillbook.cards.written.reverse import works_both_ways
from drillbook.history.ledger.lineage import would_lose_history
from drillbook.history.ledger.model import Entry
from drillbook.history.ledger.sealing import is_sealed
from drillbook.history.searches import cards_search, notes_search
from drillbook.model.card_kinds import KINDS
from drillbook.model.problems import count, shorten

_LISTED = 8
_LEAD_IN = 25  # characters shown before two fronts part


def summary(plan: Plan, is_repeat: bool = False) -> Iterator[str]:
    """`is_repeat`: the build is skipped, as it would only write the same package again."""
    issued, changes = plan.outcome.issued, plan.outcome.changes
    kinds = Counter(note.entry.kind for note in issued)
    cards = count(sum(len(note.ordinals) for note in issued), "card")
    decks = count(len({note.entry.deck.casefold() for note in issued}), "deck")
    opening = f"Wrote {plan.written}:" if plan.written else "Dry run, nothing written. A build would hold"
    opening = f"Nothing has changed. {plan.written} holds" if is_repeat else opening
    yield f"{opening} {cards} in {decks}, from {count(len(plan.own_readings), 'note')}."
    yield "  Anki notes: " + ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS if kinds[kind])
    restored = [entry for entry, _ in changes.restored if plan.before.entries[entry.guid].retired]
    groups = {
        "new": changes.new,
        "changed": changes.changed,
        "moved": [entry for _, entry in changes.moved],
        "retired": changes.retired,
    }
    counts = [f"{len(entries):,} {name}" for name, entries in groups.items()]
    yield "  " + ", ".join([*counts, f"{len(restored):,} back"] if restored else counts)
    for name, entries in {**groups, "back": restored}.items() if plan.before.entries else ():
        if name == "retired":  # each of them, since no card may leave unseen
            yield from (f"    {name:8}{with_reason(entry)}" for entry in entries)
            continue
        yield from (f"    {name:8}{_name(entry)}" for entry in entries[:_LISTED])
        if len(entries) > _LISTED:
            yield f"    {name:8}… and {len(entries) - _LISTED:,} more"
    for entry, ordinals in changes.dropped:
        yield f"    {'dropped':8}{_name(entry)} ({_why_dropped(entry, ordinals)})"
    for section in (
        _doubts(plan),
        _still_rejected(plan),
        _unplaced(plan),
        _open_questions(plan),
        _unplaced_corrections(plan),
        _unconfirmed(plan),
        _chores(plan),
        _put_first(plan),
        _advice(plan),
    ):
        if lines := list(section):
            yield from ("", *lines)


def _name(entry: Entry) -> str:
    if is_sealed(entry) or not entry.front:
        return f"the card {entry.guid}"
    return f"{entry.source or 'drills'}: {shorten(entry.front, 60)}"


def with_reason(entry: Entry) -> str:
    """A card's note and front, and why it has left the deck."""
    return f"{_name(entry)} ({entry.why_out})" if entry.why_out else _name(entry)


def _why_dropped(entry: Entry, ordinals: Sequence[int]) -> str:
    if entry.kind != "cloze":
        return "it has no reverse any more"
    gone = (each for each in entry.siblings if each.number - 1 in ordinals)
    return "no longer hidden: " + ", ".join(shorten(each.answer, 30) or f"cloze {each.number}" for each in gone)


def _still_rejected(plan: Plan) -> Iterator[str]:
    for entry in plan.outcome.changes.still_rejected:
        yield f"Left out, as it seems to be a card that you rejected, reworded: {_name(entry)}"
        yield "  If it is another card:"
        yield from _command(plan, "accept", entry.guid)


def _unconfirmed(plan: Plan) -> Iterator[str]:
    if not (drills := plan.unconfirmed_drills):
        return
    yield "Drillbook is not sure of these drills, which stay only because your deck has them:"
    yield from (f"  {note.entry.guid} {_name(note.entry)}" for note in drills[:_LISTED])
    if len(drills) > _LISTED:
        yield f"  … and {len(drills) - _LISTED:,} more"
    yield "Compare each with its formula, and accept or reject it in: drillbook preview PATH"


def _unplaced(plan: Plan) -> Iterator[str]:
    if not plan.unplaced:
        return
    yield "You chose these cards, and they are no longer found in your notes. A choice holds again if its card returns."
    for choice in plan.unplaced:
        yield f"  {choice.verdict} {choice.source}: {shorten(choice.front, 60)}"
    yield "If one was rewritten, choose its new card in the preview. To forget these choices:"
    yield from _command(plan, "forget", *(choice.id for choice in plan.unplaced))


def _open_questions(plan: Plan) -> Iterator[str]:
    if not (questions := plan.open_questions):
        return
    yield "These quote cards are out of the deck until you decide. Each keeps its reviews."
    for each in questions[:_LISTED]:
        yield f"  {each.id} {each.source}: {shorten(each.front, 60)} ({each.reason})"
        yield from (
            f"    {name} {shorten(text, 100)}" for name, text in (("was", each.was), ("now", each.now)) if each.now
        )
    if len(questions) > _LISTED:
        yield f"  … and {len(questions) - _LISTED:,} more"
    yield "Decide in the preview. Or: accept takes the new text, reword asks anew, and forget removes the card."


def _unplaced_corrections(plan: Plan) -> Iterator[str]:
    if not (lines := [each for each in plan.decided_lines if not each.line]):
        return
    yield "You decided on these lines, which are no longer in your notes. A decision holds again if its line returns."
    yield from (f"  {each.verdict} {each.source}: {shorten(each.written, 60)}" for each in lines)
    yield "To forget them:"
    yield from _command(plan, "correct", "--undo", *(each.id for each in lines))


def _command(plan: Plan, *arguments: str | Path) -> list[str]:
    """To be run on this vault and its ledger."""
    state = ("--state", plan.options.state.absolute()) if plan.options.state else ()
    return command_lines(*arguments, plan.vault.root, *state)


def _doubts(plan: Plan) -> Iterator[str]:
    unsure = plan.outcome.changes.unsure
    if unsure:
        yield "Unsure whether these are the same card, so each was made a new one. To keep the history, join them:"
    for old, new in unsure:
        pairs = enumerate(zip(old.front, new.front, strict=False))
        alike = max(0, next((place for place, (a, b) in pairs if a != b), 0) - _LEAD_IN)
        was, now = (entry._replace(front=f"…{entry.front[alike:]}") if alike else entry for entry in (old, new))
        yield f"  was {_name(was)}\n  now {_name(now)}"
        yield from _command(plan, "join", old.guid, new.guid)


def _chores(plan: Plan) -> Iterator[str]:
    changes = plan.outcome.changes
    lines = list(leftover_searches(changes.retired, changes.dropped))
    if changes.restored:
        lines += ["  Unsuspend the cards that are back:", f"    {cards_search(changes.restored)}"]
    lines += move_searches(entry for old, entry in changes.moved if old.deck.casefold() != entry.deck.casefold())
    if lines:
        yield "An import cannot do these. The add-on does; or paste each search into Anki's Browse window:"
        yield from lines


def move_searches(moved: Iterable[Entry]) -> Iterator[str]:
    """For each deck, the search that finds in Anki the cards that are to be moved there."""
    by_deck = defaultdict(list)
    for entry in moved:
        by_deck[entry.deck].append(entry)
    for deck, entries in by_deck.items():
        yield from (f"  Move to the deck {deck}:", f"    {notes_search(entries)}")


def leftover_searches(retired: Sequence[Entry], dropped: Sequence[tuple[Entry, Sequence[int]]]) -> Iterator[str]:
    """The searches that find in Anki the cards that are to be suspended."""
    if retired:
        yield from ("  Suspend the retired cards:", f"    {notes_search(retired)}")
    if dropped:
        yield from ("  Suspend the dropped reverses and clozes:", f"    {cards_search(dropped)}")


def _put_first(plan: Plan) -> Iterator[str]:
    """An import gives a position only to a card that is new to Anki."""
    if not plan.vault.settings.first:
        return
    entries = sorted((plan.after.entries[note.entry.guid] for note in plan.outcome.issued), key=attrgetter("position"))
    places = [place for place, entry in enumerate(entries) if plan.vault.comes_first(entry.source)]
    if not places:
        yield "The setting first names no note that has a card in the deck."
        return
    ahead, before = entries[: places[-1] + 1], plan.before.entries
    yield f"First among the new cards, by the setting first: {count(len(ahead), 'Anki note')}."
    yield '  In the deck\'s options, set "New card gather order" to "Ascending position".'
    if any(entry.guid in before and before[entry.guid].was_sent for entry in ahead):
        yield "  Cards that you imported earlier keep their places. Paste this search into Browse, select all,"
        yield '  and choose Cards > Reposition with the start 0 and "Shift position of existing cards":'
        yield f"    is:new {notes_search(ahead)}"


def _advice(plan: Plan) -> Iterator[str]:
    issued, changes = plan.outcome.issued, plan.outcome.changes
    new = {entry.guid for entry in changes.new}
    reversed_cards = (note.card for note in issued if note.card.is_two_way and note.entry.guid in new)
    if awkward := sum(not works_both_ways(card.front, card.back) for card in reversed_cards):
        yield f"Reverse cards that ask for a question, or from a long answer: {awkward:,}."
        yield '  To leave them out, write reverse = "auto" in drillbook.toml.'
    # A schedule arrives only with a card's first import, which may come several builds after the card was new.
    if scheduled := sum(1 for note in issued for schedule in note.card.plugin_history.schedules if schedule):
        yield f"Schedules from the Spaced Repetition plugin: {count(scheduled, 'card')}."
        yield '  Turn on "Import any learning progress" when you first import them. A later import cannot bring them.'
    before, after = (sum(len(entry.inherits) for entry in each.entries.values()) for each in (plan.before, plan.after))
    if after > before:
        yield f"Cards that live on in another Anki note: {after - before:,}. Only the add-on brings their schedules."
    if plan.before.choices.vault not in ("", plan.after.choices.vault):
        yield f"Links now name the vault {plan.after.choices.vault}."
        yield "  Unchanged cards keep the old name until you build with: --refresh ."
    if suggested := len(plan.suggested):
        yield f"Suggested, and not in the deck: {count(suggested, 'card')}. Choose with: drillbook preview PATH"
    if withheld := plan.withheld:
        yield f"Withheld for a finding: {count(withheld, 'card')}. See which with: drillbook cards PATH --skipped"
    if flagged := sum(bool(note.card.findings) for note in issued):
        yield f"Tagged {CHECK_TAG}, with the finding beside its line: {count(flagged, 'Anki note')}."
    if plan.ledger_away:
        yield f"The vault is read-only, so its ledger is kept on this computer alone, as {plan.ledger_away}."
        yield "  To build on another computer too, keep it in a synced folder with --state DIR."
    if changes.changed or changes.moved:
        yield "A plain import replaces what you typed or tagged in Anki on changed and moved cards."
    yield from _accidents(plan)
    if _has_disputed_clozes(plan):
        yield "Two computers gave one cloze number to different texts, so each text has a new number."
        yield "  The add-on finds which one has the history. Without it, do not import yet: export the deck from Anki,"
        yield "  run this with that file for EXPORT, and build again:"
        yield from _command(plan, "recover", "EXPORT")
    elif plan.rescued and would_lose_history(plan.memory.last_package or plan.after, plan.after):
        lack = "The ledger is older than the last package" if plan.before.entries else "No ledger was found"
        yield f"{lack}, and that package knows more of the cards. It is kept as {plan.rescued}."
        yield "  If the ledger was lost or replaced, do not import yet. Run this, and build again:"
        yield from _command(plan, "recover", plan.rescued.absolute())
    elif plan.written:
        if plan.rescued:
            yield f"The last package is kept as {plan.rescued}."
        yield f"Next: in Anki, choose File > Import and pick {plan.written}."


def _has_disputed_clozes(plan: Plan) -> bool:
    dropped = plan.outcome.changes.dropped
    return any(not each.answer and each.number - 1 in gone for entry, gone in dropped for each in entry.siblings)


def _accidents(plan: Plan) -> Iterator[str]:
    memory = plan.memory
    if behind := len(memory.outdated_entries) + len(memory.recovered_guids):
        yield "The ledger was older than the last build here, as after a switch of branch, a backup or a sync."
        yield f"  What that build knew of {count(behind, 'Anki note')} was recovered."
    for path in memory.taken_over:
        yield f"The cards of {path} now belong to this vault, and keep their history."
    entries = (note.entry for note in plan.outcome.issued) if memory.namesakes else ()
    if shared := [entry.guid for entry in entries if memory.namesakes.hold(entry.guid, entry)]:
        yield f"Another vault is also called {memory.choices.root}, and has other answers under the ids of these cards."
        yield "  The reviews stay with one vault. Run this with the path of the other, the one not studied so far:"
        yield from command_lines("split", *shared, "PATH")
        yield "  Then build both with --refresh . and import both, so that each card has its own answer again."
