"""The last line of a calculation is always asked, whatever is known of the lines before it."""

from collections.abc import Iterable, Sequence

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import FormulaId, ShownFormula
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Maths

_LINES_LEFT_OUT = r"$$\vdots$$"


def with_conclusions(page: Page, drafts: Sequence[Draft], arguments: Iterable[tuple[Argument, bool]]) -> list[Draft]:
    """The drafts, with a step for each calculation's last line. `arguments` come with whether each is sure."""
    steps: dict[FormulaId, list[Draft]] = {}
    for draft in drafts:
        for formula in {each.id for each in draft.formulas or () if not each.is_on_front and draft.kind == "step"}:
            steps.setdefault(formula, []).append(draft)
    added: list[Draft] = []
    for argument, is_sure in arguments:
        start, last = argument.start and argument.start.maths, argument.lines[-1].maths
        if not (start and last) or argument.name:  # a result with a name is asked by that name
            continue
        step = next((each for each in steps.get(last.parts[0].formula, ()) if _answers_with(each, last)), None)
        if step is None and argument.evidence is not Evidence.LINKED:  # or else it may be no derivation at all
            added.append(step := _step(page, argument, start, last))
        if step:
            _mark_as_last(step, is_sure)
    return [*drafts, *added]


def _mark_as_last(step: Draft, is_sure: bool) -> None:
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
