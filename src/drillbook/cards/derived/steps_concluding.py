"""The last line of a calculation is always asked, whatever is known of the lines before it."""

from collections.abc import Sequence

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Maths

_LINES_LEFT_OUT = r"$$\vdots$$"


def ask_conclusion(page: Page, argument: Argument, is_sure: bool, drafts: list[Draft]) -> None:
    """Marks the step that asks for a calculation's last line, or adds one. It is as sure as the calculation."""
    if not (argument.start and argument.start.maths and (last := argument.lines[-1].maths)) or argument.name:
        return  # a result with a name is asked by that name
    step = next((draft for draft in drafts if draft.kind == "step" and _answers_with(draft, last)), None)
    if step is None and argument.evidence is Evidence.LINKED:
        return  # it may be no derivation at all
    if step is None:
        drafts.append(step := _step(page, argument, argument.start.maths, last))
    step.signals.discard(Signal.NO_SINGLE_MOVE)
    if Signal.STEP_WITH_GOAL in step.signals:  # nothing else says which line is wanted
        step.prompts += (Prompt(PromptKind.CONCLUDE),)
    if is_sure:
        step.signals.add(Signal.CONCLUSION)


def _answers_with(step: Draft, last: Maths) -> bool:
    answers = [each for each in step.formulas or () if not each.is_on_front and each.id == last.parts[0].formula]
    return any(not each.parts or any(map(last.parts[0].overlaps, each.parts)) for each in answers)


def _step(page: Page, argument: Argument, start: Maths, last: Maths) -> Draft:
    """It is asked from the start and the line before it."""
    line, above = argument.lines[-1], [each for each in (start, argument.lines[-2].maths) if each]
    rows = [f"$${each.tex}$$" for each in above]
    gap = [_LINES_LEFT_OUT] if len(argument.lines) > 2 else []
    question = [page.markdown(argument.given), *rows[:1], *gap, *rows[1:], page.markdown(line.hint)]
    said = page.analysis.shown(f"{argument.given} {line.hint}", line.before)
    return Draft(
        "step",
        line.row,
        line.row + 1,
        "\n\n".join(filter(None, question)),
        "\n\n".join(filter(None, (page.markdown(line.before), f"$${last.tex}$$"))),
        {Signal.STEP_WITH_REASON if line.hint else Signal.STEP_WITH_GOAL},
        (Prompt(PromptKind.NEXT_LINE),),
        facts={formula_fact(last.tex)},
        line=page.masked.spans[last.parts[0].formula].line,
        formulas=(*said, *_shown(above, is_on_front=True), *_shown([last], is_on_front=False)),
    )


def _shown(rows: Sequence[Maths], is_on_front: bool) -> list[ShownFormula]:
    return [ShownFormula(row.parts[0].formula, is_on_front, row.parts, row.tex) for row in rows]
