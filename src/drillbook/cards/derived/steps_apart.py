"""A derivation over separate displays. A line is asked from the one before it, where words say what is done."""

from collections.abc import Iterator

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.equations import asked_by_left_sides, equation_of, equations_side_by_side
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.derivations import DerivationLine, repeats
from drillbook.notes.analysis.displays import Display
from drillbook.notes.analysis.passages import sentences
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.analysis.symbols import has_symbols, is_particular
from drillbook.notes.language import Words


def steps_over_displays(page: Page) -> Iterator[Draft]:
    """A display is asked from the one before it, where a sentence or the heading of a step says what is done."""
    derivations = page.prose.derivations(page.seeks_held_cards)
    for derivation in derivations.over_displays:
        for before, line in zip([None, *derivation.lines], derivation.lines, strict=False):
            if (line.title or line.remark) and _is_worth_asking(before, line):
                is_under_a_heading = derivations.step_title(line.display.row)
                signal = Signal.STEP_UNDER_HEADING if is_under_a_heading else Signal.STEP_WITH_REASON
                if (asked := _left_sides(line.display)) or before:
                    yield _step(page, before, line, asked, signal)


def _is_worth_asking(before: DerivationLine | None, line: DerivationLine) -> bool:
    if before and repeats(line.display, before.display):
        return False
    return has_symbols(line.tex) and not is_particular(line.tex) and len(split_formula(line.display.written).rows) == 1


def _step(page: Page, before: DerivationLine | None, line: DerivationLine, asked: str, signal: Signal) -> Draft:
    display = line.display
    said = line.remark or _premise(page, display)
    parts = (before and f"$${before.tex}$$", line.title and f"**{line.title}**", page.markdown(said), asked)
    above = [ShownFormula(before.display.formula.id, is_on_front=True)] if before else []
    return Draft(
        "step",
        display.row,
        display.row + 1,
        "\n\n".join(filter(None, parts)),
        f"$${line.tex}$$",
        {signal},
        () if asked else (Prompt(PromptKind.RESULT if line.title else PromptKind.NEXT_LINE),),
        facts={formula_fact(line.tex)},
        line=display.formula.span.line,
        formulas=(*above, *page.analysis.shown(said, ""), ShownFormula(display.formula.id)),
    )


def _premise(page: Page, display: Display) -> str:
    last = sentences(display.lead_in)[-1] if display.lead_in else ""
    return last if page.language.opens(Words.PREMISE, last) else ""


def _left_sides(display: Display) -> str:
    """Nothing where the equation is transformed as a whole, since its left side would be half the answer."""
    try:
        equations = [equation_of(display.written, display.formula.tex)]
    except CannotMakeCard:
        equations = equations_side_by_side(display.written)
    are_names = all(len(each.left) < 1.5 * len(each.right) and {"-", "+"}.isdisjoint(each.left) for each in equations)
    return f"$${asked_by_left_sides(equations)}$$" if equations and are_names else ""
