"""The two sides of a derivation card. `templates/cards/derivation.js` uncovers the lines on its front."""

from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.question import question_html
from drillbook.model.card_content import Derived, WorkedLine
from drillbook.model.prompts import PromptKind

_PROVING = (PromptKind.PROVE, PromptKind.PROVE_PART)


def derivation_sides(content: Derived, rendering: RenderContext) -> tuple[str, str]:
    """The front holds the lines in a `<template>`, which shows nothing where no script runs."""
    given = rendering.html(content.question)
    task = rendering.html("\n\n".join(prompt.worded for prompt in content.prompts))
    if content.own_question:
        task = question_html(content.own_question, rendering.macros.expand)
    lines = [_line_html(line, rendering) for line in content.lines]
    listed = f'<ol class="derivation">{"".join(lines)}</ol>'
    silent = listed.replace("[sound:", "&#91;sound:")  # Anki plays a sound even if it is not shown
    classes = "to-uncover" if content.prompts[-1].ask in _PROVING else "to-uncover from-a-start"
    shown = f'<div class="given">{given}</div><div class="task">{task}</div>'
    return f'{shown}<template class="{classes}">{silent}</template>', listed + rendering.footnotes_html()


def _line_html(line: WorkedLine, rendering: RenderContext) -> str:
    hint = f'<div class="why">{rendering.html(line.hint)}</div>' if line.hint else ""
    return f'<li>{hint}<div class="what">{rendering.html(line.text)}</div></li>'
