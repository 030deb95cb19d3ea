"""A finding as a card shows it: beside the line that it doubts, typeset, and with the correction."""

from collections.abc import Callable
from html import escape
from typing import NamedTuple

from drillbook.deck.render.formula import formula_html
from drillbook.model.problems import Problem

_OF_SOUND_TEX = ("arithmetic", "algebra", "shape")  # findings whose text can be typeset


class Doubt(NamedTuple):
    """A finding as a card shows it."""

    problem: Problem
    explanation: str  # Markdown
    beside: tuple[str, ...]  # fingerprints of formulas on the card


class CorrectionMark(NamedTuple):
    """Says that a formula on the card is not as the note has it. The false line is not shown."""

    beside: tuple[str, ...]


Remark = Doubt | CorrectionMark


def doubt_html(doubt: Doubt, inline_html: Callable[[str], str], names_its_line: bool) -> str:
    """With no line number, which would change the card whenever text is added above it."""
    problem = doubt.problem
    parts = [inline_html(doubt.explanation)]
    if problem.correction:
        parts.append("It should read: " + formula_html(problem.correction, display=True))
    elif names_its_line and problem.code in _OF_SOUND_TEX and "…" not in problem.text:
        parts.append(formula_html(problem.text.replace(" against ", r" \text{ against } "), display=True))
    elif names_its_line and problem.text:
        parts.append(f"<code>{escape(problem.text)}</code>")
    return " ".join(parts)
