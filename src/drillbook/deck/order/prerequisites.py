"""Which cards must be learnt before a card is offered."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from drillbook.deck.order.roles import built_in_level
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.history.issuing import Issued, Listed
from drillbook.model.card import Card, Location
from drillbook.model.card_content import Derived, Drill
from drillbook.model.shown_formula import FormulaId

Prerequisites = Mapping[str, Sequence[str]]  # by guid, of the Anki notes that have any


def prerequisites_of(notes: Sequence[Issued], left_out: Sequence[Listed]) -> Prerequisites:
    """`notes` are in reading order. A step that is `left_out` of the deck still joins the steps around it."""
    return dict(chain(_of_levels(notes), _of_formula_drills(notes), _of_steps(notes, left_out), _of_derivations(notes)))


def _of_levels(notes: Sequence[Issued]) -> Iterator[tuple[str, list[str]]]:
    drills = [(found, note.entry.guid) for note in notes if note.entry.key and (found := built_in_level(note.card))]
    # Where each variant is a card of its own, the first stands for its level.
    levels: dict[str, dict[int, str]] = {}
    for (kind, level), guid in drills:
        levels.setdefault(kind, {}).setdefault(level, guid)

    def foundations(kind: str) -> Iterator[str]:
        """The easiest level of each prerequisite or, where the deck lacks one, of what that builds on."""
        for needed in catalogue()[kind].prerequisites:
            yield from [levels[needed][min(levels[needed])]] if needed in levels else foundations(needed)

    for (kind, level), guid in drills:
        easier = [levels[kind][other] for other in sorted(levels[kind], reverse=True) if other < level]
        if needed := list(dict.fromkeys([*easier, *foundations(kind)])):
            yield guid, needed


def _of_formula_drills(notes: Sequence[Issued]) -> Iterator[tuple[str, list[str]]]:
    formulas = (note for note in notes if note.entry.kind in ("formula", "callout"))
    stating = {(note.entry.source, note.card.question): note.entry.guid for note in formulas}
    for note in notes:
        entry, content = note.entry, note.card.content
        if isinstance(content, Drill) and content.origin == "formula":
            source, question = entry.source, content.identity[0]
            # Where each variant is a card of its own, its number follows the question.
            if formula := stating.get((source, question)) or stating.get((source, question.rpartition(" #")[0])):
                yield entry.guid, [formula]


def _of_steps(notes: Sequence[Issued], left_out: Sequence[Listed]) -> Iterator[tuple[str, list[str]]]:
    in_the_deck = {note.entry.guid for note in notes}
    steps = [note for note in (*notes, *left_out) if note.entry.kind == "step"]
    # The rows of one formula share a line, and each is known by all the rows above it.
    steps.sort(key=lambda step: (step.entry.source, step.card.line, len("".join(step.card.identity[:1]))))
    last_in_the_deck = ""
    for before, step in pairwise(steps):
        last_in_the_deck = before.entry.guid if before.entry.guid in in_the_deck else last_in_the_deck
        if not _continues(step.card, before.card):
            last_in_the_deck = ""
        elif last_in_the_deck and step.entry.guid in in_the_deck:
            yield step.entry.guid, [last_in_the_deck]


def _of_derivations(notes: Sequence[Issued]) -> Iterator[tuple[str, list[str]]]:
    """A derivation waits for the steps in the deck that ask for one of its lines."""
    steps: dict[tuple[str, FormulaId], list[str]] = {}
    for note in notes:
        for formula in _answered_with(note.card) if note.card.kind == "step" else ():
            steps.setdefault((note.entry.source, formula), []).append(note.entry.guid)
    for note in notes:
        formulas = _answered_with(note.card) if note.card.kind == "derivation" else ()
        if needed := [guid for formula in formulas for guid in steps.get((note.entry.source, formula), ())]:
            yield note.entry.guid, list(dict.fromkeys(needed))


def _answered_with(card: Card) -> list[FormulaId]:
    shown = card.content.formulas if isinstance(card.content, Derived) else None
    return list(dict.fromkeys(formula.id for formula in shown or () if not formula.is_on_front))


def _continues(step: Card, before: Card) -> bool:
    if step.source != before.source:
        return False
    if step.identity and before.identity:  # rows of aligned formulas
        return step.line == before.line and step.location.heading == before.location.heading
    shows_a_line = step.question.startswith("$$")
    return shows_a_line and (before.back in step.question or _are_in_one_section(step.location, before.location))


def _are_in_one_section(step: Location, before: Location) -> bool:
    """Each step may have a heading of its own."""
    return step.heading == before.heading or step.context[:-1] == before.context[:-1] != ()
