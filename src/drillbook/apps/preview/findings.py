"""Findings as the page shows them, and the learner's verdicts on them."""

from html import escape
from typing import Literal

from msgspec import Struct

from drillbook.build import correcting
from drillbook.build.plan import Plan
from drillbook.deck.render.formula import formula_html
from drillbook.deck.render.versions import marked_versions
from drillbook.model.limits import CORRECTION_CHARACTERS

LONGEST_VERDICT = 16 * CORRECTION_CHARACTERS  # bytes of JSON


class FindingVerdict(Struct):
    """What the page sends for a finding, or for a line that was decided on."""

    id: str
    verdict: Literal["take", "own", "keep", "undo"]
    tex: str = ""


class Versions(Struct):
    """Two versions of a line, to be typeset."""

    written: str
    correction: str


def record(plan: Plan, given: FindingVerdict) -> list[str]:
    """Saves a verdict, and returns what the check then has to say. Raises a DrillbookError."""
    if given.verdict == "own":
        result = correcting.correct_to(plan, given.id, given.tex)
    else:
        ways = {"take": correcting.take_corrections, "keep": correcting.keep_lines, "undo": correcting.undo_corrections}
        result = ways[given.verdict](plan, [given.id])
    return [problem.message for problem in result.doubts]


def versions_html(versions: Versions) -> str:
    """Both, with the difference marked. Broken TeX is shown as it is typed."""
    plain = versions.written, versions.correction
    rows = (
        f"<dt>{label}</dt><dd>{formula_html(marked, display=True) if marked else f'<code>{escape(tex)}</code>'}</dd>"
        for label, tex, marked in zip(("As it stands", "Corrected"), plain, marked_versions(*plain), strict=True)
        if tex
    )
    return f'<div class="db"><dl class="versions side">{"".join(rows)}</dl></div>'
