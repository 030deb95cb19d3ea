"""A doubted line on the page of the last update, with what the learner can say of it."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .schema import DecidedLine, LineVerdict, ReportedProblem


def choices_html(problem: ReportedProblem, vault: int) -> str:
    """Both versions of the line, and the three choices."""
    take = '<button data-verdict="take">Take this correction</button>' if problem.correction else ""
    box = f'<textarea rows="3" spellcheck="false">{escape(problem.correction or problem.written)}</textarea>'
    save = '<button data-verdict="own">Use my correction</button>'
    own = f'<div class="own" hidden>{box}<div class="typed"></div>{save}</div>'
    buttons = f'{take}<button class="opens">Type my own</button><button data-verdict="keep">The line is right</button>'
    return _line_html(problem, vault, buttons, own)


def doubt_html(problem: ReportedProblem, vault: int) -> str:
    """A model's doubt has no correction, and can only be dismissed."""
    return _line_html(problem, vault, '<button data-verdict="keep">The line is right</button>')


def decided_html(line: DecidedLine, vault: int, link: str) -> str:
    """A line that the learner has decided on, with a way to take that back."""
    said = "You said that this is right." if line.verdict is LineVerdict.KEPT else "You corrected this for your cards."
    place = f"{link}, line {line.line}" if line.line else f"{link}, where it is no longer found"
    undo = _line_html(line, vault, '<button data-verdict="undo">Undo</button>')
    return f'<div class="problem decided">{place}: {said}{undo}</div>'


def _line_html(line: ReportedProblem | DecidedLine, vault: int, buttons: str, below: str = "") -> str:
    versions = _versions_html((line.written, line.correction), line.marked)
    choices = f'<div class="toolbar">{buttons}<span class="outcome" role="status"></span></div>'
    return f'<div class="line" data-vault="{vault}" data-id="{escape(line.id)}">{versions}{choices}{below}</div>'


def _versions_html(versions: Sequence[str], marked: Sequence[str]) -> str:
    """Broken TeX is shown as it is typed."""
    rows = []
    for label, tex, typeset in zip(("As it stands", "Corrected"), versions, marked):
        shown = f'<span class="tex">\\[{escape(typeset)} \\]</span>' if typeset else f"<code>{escape(tex)}</code>"
        rows += [f"<dt>{label}</dt><dd>{shown}</dd>"] if tex else []
    return f'<dl class="versions">{"".join(rows)}</dl>'
