"""Turns the formulas and the worked examples of a note into drill cards."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from drillbook.build.reading import DOUBTED_EXAMPLE
from drillbook.cards.derived.setting import is_worked
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.checks.inspection import Inspection
from drillbook.drills.builtin.topics import kinds_stated_in
from drillbook.drills.variant import DERIVED_POOL_SIZE, Variant
from drillbook.model.card import CannotMakeCard, Card, Tier
from drillbook.model.card_kinds import DEFAULT_MEANINGS, DERIVED_DRILL_TAG
from drillbook.model.problems import shorten
from drillbook.notes.analysis.formulas import Formula

if TYPE_CHECKING:
    from drillbook.drills.from_notes.formulas.surroundings import Surroundings

IsHeld = Callable[[str], bool]  # whether the ledger holds a drill whose identity ends in this text
_AN_EQUATION = re.compile(r"[=≈]|\\(?:approx|leftarrow|gets|coloneqq|equiv|triangleq)")
_STATES_A_FORMULA = ("definition", "theorem", "formula")
_ASKED_SIDE = re.compile(r"\$\$[^$]*\\;\?\$\$\Z")
_LEADS_ON = re.compile(
    r"(?:,? (?:which |that )?(?:is|are|can be|becomes)(?: (?:\w+ ){0,3}?(?:by|as|as follows|using|to|like))?)?"
    r"[\s:,.]*\Z|:(?=\*\*\Z)"
)
_DANGLING = re.compile(r"\b(?:that|be|form|have|get|has \w+|then|so)\Z", re.IGNORECASE)
_NUMBERING = re.compile(r"\A[0-9]+(?:\.[0-9]+)*\.? +")
_AN_EXAMPLE = re.compile(
    r"\b(?:ex[ae]mpl[eo]|ejemplo|esempio|exercício|ejercicio|esercizio|пример)|例[题子]", re.IGNORECASE
)
_HOMEWORK = re.compile(r"homework|assignment|problem.?set|\b(?:hw|pset|quiz|question|exercise) ?[0-9]", re.IGNORECASE)
_MATHS = re.compile(r"\$[^$]*\$")
_PARTICULAR = re.compile(r"(?<![\w(])(?:[0-9][0-9,.]*[0-9]|[0-9] ?%)")
_NOT_ASSERTED = "the note questions it, or does not use ordinary arithmetic"
_NAMED = (Signal.TITLED_FORMULA, Signal.FORMULA_BY_HEADING, Signal.FORMULA_BY_LABEL, Signal.FORMULA_BY_TAG)
_UNCLEAR = (
    *(Signal.HAS_RIVAL, Signal.VAGUE_HEADING, Signal.DEEP_IN_SECTION, Signal.FRONT_LEANS, Signal.SUBJECT_IS_GENERIC),
    *(Signal.PARTICULAR, Signal.IS_DERIVED, Signal.IN_A_PROOF, Signal.IN_A_DERIVATION, Signal.IN_AN_EXAMPLE),
    *(Signal.IS_A_CHAIN, Signal.SUBJECT_IS_A_CLAUSE),
)
_LONGEST_TITLE = 60  # characters


class DerivedDrill(NamedTuple):
    """`identity` is how the ledger knows it: by the user's words and formulas, which stay when the numbers change."""

    origin: str  # "formula" or "example"
    start: int  # rows
    end: int
    line: int
    title: str
    identity: tuple[str, str]
    sample: Variant  # for the listing
    pool: Callable[[], list[Variant]]  # draws the variants. It never fails, and gives at least one
    formulas: tuple[Formula, ...]  # the one that it practises, or all those of its example
    tier: Tier
    doubt: str  # why it is not sure
    cue: str = ""  # of a formula: the Markdown with which each question opens. All else is words and maths

    @property
    def variants(self) -> list[Variant]:
        return self.pool()

    @property
    def rivals(self) -> tuple[str, ...]:
        """The built-in kinds that practise the same."""
        return tuple(kinds_stated_in([self.identity[1].strip("$")])) if self.origin == "formula" else ()


def derived_drills(
    page: Page, inspection: Inspection, seed: int, count: int = DERIVED_POOL_SIZE, is_held: IsHeld = lambda back: False
) -> list[DerivedDrill]:
    """Call it once the page has its other cards. What gives no drill is noted there as skipped.

    A held drill is left without a pool only if we misread its formula, or cannot compute it.
    """
    wanted = page.settings.derived_drills if "drill" in page.settings.kinds else ()
    if not (wanted and inspection.maths):
        return []
    from drillbook.drills.from_notes.formulas.surroundings import Surroundings

    formulas = inspection.maths.formulas if inspection.by_formula else ()
    doubted = {id(formula) for formula in formulas if formula.id in inspection.by_formula}
    note = Surroundings(page.note.name, page.document, inspection.maths, doubted)
    return [
        *(_formula_drills(page, note, seed, count, is_held) if "formula" in wanted else ()),
        *(_example_drills(page, note, seed, count, is_held) if "example" in wanted else ()),
    ]


def add_derived_drill(page: Page, drill: DerivedDrill) -> None:
    first, tags = drill.sample, (DERIVED_DRILL_TAG + drill.origin,)
    context = page.context(drill.start)
    context = context[:-1] if context[1:] and context[-1].rstrip(":.") == drill.title else context
    details = {"identity": drill.identity, "line": drill.line, "tags": tags, "context": context}
    details |= {"tier": drill.tier, "doubt": drill.doubt}
    page.add("drill", drill.start, drill.end, first.question, "\n\n".join((first.result, *first.steps)), **details)


def _example_drills(page: Page, note: "Surroundings", seed: int, count: int, is_held: IsHeld) -> Iterator[DerivedDrill]:
    from drillbook.drills.from_notes.examples.finding import examples_of

    for example in examples_of(page, note.maths.formulas):
        from drillbook.drills.from_notes.examples.recipes import example_pool

        formulas = tuple(each.original for each in example.formulas)
        why_skipped = _why_doubted(formulas, note)
        try:
            pool = example_pool(example, note, seed, count)
        except CannotMakeCard as reason:
            why = f"example: {reason}{DOUBTED_EXAMPLE if why_skipped else ''}"
            page.skip("drill", example.start, f"{example.title}: {example.text}", why)
            continue
        setup, doubt = pool.recipe.template.task_end, pool.recipe.why_unsure
        identity = f"{example.title}\n\n{example.text[:setup].strip()}", example.text[setup:].strip()
        line, title = page.document.number(example.start), shorten(example.title, _LONGEST_TITLE)
        if why_skipped and not is_held(identity[1]):
            page.skip("drill", example.start, f"{example.title}: {example.text}", f"example: {why_skipped}")
            continue
        doubt = why_skipped or doubt
        tier = Tier.SKIPPED if why_skipped else Tier.SUGGESTED if doubt else Tier.SURE
        yield DerivedDrill(
            "example",
            example.start,
            example.end,
            line,
            title,
            identity,
            pool.sample,
            cache(pool.variants),
            formulas,
            tier,
            doubt,
        )


def _why_doubted(example: Sequence[Formula], note: "Surroundings") -> str:
    # A matrix that has lost its row breaks is mended or left out in the drill.
    if any(id(formula) in note.doubted and "matrix}" not in formula.tex for formula in example):
        return "check doubts one of its lines"
    return "" if all(formula.is_ordinary for formula in example) else _NOT_ASSERTED


class _Stated(NamedTuple):
    """A formula, with the rows and the card that ask for it."""

    formula: Formula
    start: int
    end: int
    card: Card | None

    @property
    def back(self) -> str:
        return f"$${self.formula.span.text.strip()}$$"


def _stated_formulas(page: Page, note: "Surroundings") -> Iterator[_Stated]:
    """Those of the best cards first, and then those that no card asks for."""
    by_span = dict(note.formula_by_span)
    for start, end, card in sorted(page.cards, key=lambda each: (list(Tier).index(each[2].tier), each[0])):
        meaning = page.settings.callouts.get(card.flavour) or DEFAULT_MEANINGS.get(card.flavour)
        if not (card.kind == "formula" or (card.kind == "callout" and meaning in _STATES_A_FORMULA)):
            continue
        spans = page.masked.spans_in("\n".join(page.document.lines[start:end]), "display", "maths")
        if card.kind == "formula":
            spans = [span for span in spans if f"$${span.text.strip()}$$" in card.back][:1]
        else:
            spans = [span for span in spans if span.kind == "display"] or [span for span in spans if "=" in span.text]
        if len(spans) == 1 and id(spans[0]) in by_span:
            yield _Stated(by_span.pop(id(spans[0])), start, end, card)
    for formula in by_span.values():
        if _AN_EQUATION.search(formula.tex):
            row = page.document.row_at(formula.span.line)
            yield _Stated(formula, row, row + 1, None)


def _formula_drills(page: Page, note: "Surroundings", seed: int, count: int, is_held: IsHeld) -> Iterator[DerivedDrill]:
    equations, backs = dict[str, list[Callable[[], bool]]](), set[str]()
    callouts = (block for block in page.document.root.children if block.kind == "callout")
    in_callouts = {row for block in callouts for row in range(block.start, block.end)}
    for stated in _stated_formulas(page, note):
        formula, start, end, card = stated
        context, is_in_the_deck = page.context(start), stated.back not in backs and is_held(stated.back)
        if not (card or is_in_the_deck) and (formula.span.kind != "display" or start in in_callouts):
            continue  # nobody expects a drill of it, so it needs no reason
        question = card.question if card else context[-1]
        name = _NUMBERING.sub("", _ASKED_SIDE.sub("", question).strip())
        opening = name.partition("\n")[0].strip("*_:. ")
        is_plain = 0 < len(opening) <= _LONGEST_TITLE and not re.search(r"[$*\[]", opening)
        title = opening if is_plain else shorten(context[-1].rstrip(":."), _LONGEST_TITLE)
        why_skipped = _why_out_of_place(page, note, stated, name)
        if why_skipped and not is_in_the_deck:
            page.skip("drill", start, formula.span.text, why_skipped)
            continue
        from drillbook.drills.from_notes.formulas.recipes import pool_of

        cue = _as_a_sentence(name, (*context, opening) if card and card.kind == "callout" else context)
        try:
            pool = pool_of(formula, note, f"{context[-1]} {title}", cue, seed, count, is_in_the_deck)
        except CannotMakeCard as reason:
            page.skip("drill", start, formula.span.text, str(reason))
            continue
        why_skipped = why_skipped or pool.recipe.model.why_poor
        earlier = equations.setdefault(pool.recipe.equation, [])
        # A suggestion that cannot fill its pool does not displace a sure drill.
        if any(pool.recipe.why_unsure or can_be_filled() for can_be_filled in earlier):
            why_skipped = why_skipped or "the note has a drill of this formula already"
        if why_skipped and not is_in_the_deck:
            page.skip("drill", start, formula.span.text, why_skipped)
            continue
        earlier.append(pool.can_be_filled)
        backs.add(stated.back)
        doubt = why_skipped or pool.recipe.why_unsure or (card.doubt if card and not _names_its_formula(card) else "")
        tier = Tier.SKIPPED if why_skipped else Tier.SUGGESTED if doubt else Tier.SURE
        identity, line = (question, stated.back), formula.span.line
        yield DerivedDrill(
            "formula",
            start,
            end,
            line,
            title,
            identity,
            pool.sample,
            cache(pool.variants),
            (formula,),
            tier,
            doubt,
            cue,
        )


def _names_its_formula(card: Card) -> bool:
    """A card may be only suggested because its formula is short, and yet give a drill a clear question."""
    signals = {Signal[name] for name in card.signals}
    return not signals.isdisjoint(_NAMED) and signals.isdisjoint(_UNCLEAR)


def _why_out_of_place(page: Page, note: "Surroundings", stated: _Stated, name: str) -> str:
    """Empty if the formula may get a new drill. None of these reasons takes a drill out of the deck."""
    if id(stated.formula) in note.doubted:
        return "check doubts the formula"
    if not stated.formula.is_asserted:
        return _NOT_ASSERTED
    if _belongs_to_an_example(page, stated.start, name):
        return "it belongs to an example"
    if _HOMEWORK.search(page.note.source):
        return "it belongs to homework"
    if stated.card is None:
        return "no card asks for this formula by a name, so a drill could not say which formula to use"
    if stated.card.tier is Tier.SKIPPED:
        return f"the card of its formula is left out: {stated.card.doubt}"
    return "nothing names it" if name.endswith("?") else ""


def _belongs_to_an_example(page: Page, row: int, cue: str) -> bool:
    headings = " ".join(page.context(row)[1:])
    opening, _, rest = cue.partition("\n")
    is_said_to = (
        is_worked(page.language, headings) or _AN_EXAMPLE.search(headings) or _AN_EXAMPLE.match(opening.lstrip("*"))
    )
    return bool(is_said_to or _PARTICULAR.search(_MATHS.sub("", rest)))


def _as_a_sentence(cue: str, headings: Sequence[str]) -> str:
    """It led into the formula, and now stands alone. Where it cannot be closed, dots stand for the formula."""
    heading, _, lead = cue.partition("\n\n")
    cue = lead if lead.strip("*_.: ").lower() == heading.lower() else cue
    whole, last = _LEADS_ON.sub("", cue), cue.rstrip(" :,").rpartition("\n")[2]
    is_a_name = last in headings or last.endswith(("*", ".")) or ": " in last or len(last.split()) < 4
    if whole.endswith(last) and (_DANGLING.search(last) or not (is_a_name or last.istitle())):
        return f"{whole} …"
    return whole + "." * (whole[-1:].isalnum() or whole.endswith((")", "$", "]", "*")))
