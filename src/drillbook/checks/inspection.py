"""Runs the checks on a note's formulas."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from drillbook.checks.certainty import dollars_may_be_text
from drillbook.checks.fault import Fault
from drillbook.checks.places import Places
from drillbook.checks.typesetting import typesetting_faults
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.problems import Problem, Tally
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.note import Note
from drillbook.notes.vault.settings import Settings

if TYPE_CHECKING:
    from drillbook.notes.analysis.reading import NoteMaths

_IGNORE = re.compile(r"drillbook:? +ignore +([a-z, -]+)")
_PIECE_OF_TEX = re.compile(
    r"\\[A-Za-z]+(?:\{[^{}`]*\})?|\\[^\s`]?|[{}&#$<*_]"
)  # a message names it, to be shown as code
_MAY_BE_JUDGED = re.compile(
    r"[=≈＝]|\\approx|\\simeq|\\in\b|\\times|matrix\}|\\(?:leftarrow|gets|coloneqq|triangleq|equiv)"
)


class Finding(NamedTuple):
    problem: Problem
    doubted: tuple[str, ...]  # fingerprints of the sides that are wrong; none if the whole formula is broken
    explanation: str = ""  # the message in Markdown, with its mathematics between $


class Inspection(NamedTuple):
    """`by_formula` holds the findings under the fingerprint of the formula that each is in."""

    by_formula: dict[str, list[Finding]]
    equations: Tally = Tally()
    maths: "NoteMaths | None" = None  # None for a note with no equation

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(finding.problem for findings in self.by_formula.values() for finding in findings))


def inspect(note: Note, macros: Macros, settings: Settings) -> Inspection:  # TEMP
    return inspection_of(NoteAnalysis(note, macros, settings.callouts), settings.ignore)


def inspection_of(analysis: NoteAnalysis, ignored: Collection[str]) -> Inspection:
    """What the checks find in a note's formulas, less the findings whose codes are `ignored` or silenced."""
    note = analysis.note
    faults: list[tuple[Span, str, Fault]] = []  # each with the text that its place refers to
    formulas: list[Formula] = []
    for number, refusal in analysis.refused_formulas.items():
        faults.append((note.document.masked.spans[number], "", Fault(refusal.code, refusal.message, refusal.fix, "")))
    for formula in analysis.formulas.values():
        broken = [(formula.span, formula.tex, fault) for fault in typesetting_faults(formula.tex)]
        faults += broken
        formulas.append(formula._replace(is_disowned=True) if broken else formula)
    if dollars_may_be_text(sum(fault.code == "brace" for _, _, fault in faults), len(formulas)):
        faults = [(span, tex, fault._replace(severity="warning")) for span, tex, fault in faults]
    equations, by_formula, places = Tally(), defaultdict(list), Places(note)
    maths = None
    if any(_MAY_BE_JUDGED.search(formula.tex) and not formula.is_disowned for formula in formulas):
        from drillbook.checks.mathematics import check_mathematics  # which loads mpmath
        from drillbook.notes.analysis.reading import read_maths

        found, equations = check_mathematics(maths := read_maths(formulas))
        faults += ((formula.span, formula.tex, fault) for formula, fault in found)
    for span, tex, fault in faults:
        line, column = places.of(span, tex, fault.at)
        problem = Problem(
            note.source,
            line,
            fault.severity,
            fault.code,
            fault.message,
            fault.fix,
            fault.text,
            column,
            fault.correction,
        )
        if any(unsilenced([problem._replace(line=span.line)], note, ignored)):
            explanation = fault.explanation or _PIECE_OF_TEX.sub(r"`\g<0>`", fault.message)
            finding = Finding(problem, tuple(fingerprint(side.text) for side in fault.doubted), explanation)
            by_formula[fingerprint(span.text)].append(finding)
    return Inspection(dict(by_formula), equations, maths)


def silenced_lines(note: Note, code: str) -> tuple[int, ...]:
    """`%% drillbook: ignore CODE %%` silences its own line or, standing alone, the next that holds anything."""
    document = note.document
    comments = ((line, _IGNORE.fullmatch(comment)) for line, comment in document.masked.comments)
    lines = (line for line, found in comments if found and code in found[1].replace(",", " ").split())
    return tuple(document.number(document.row_marked_by(line)) for line in lines)


def unsilenced(problems: Iterable[Problem], note: Note, ignored: Collection[str]) -> Iterator[Problem]:
    silenced = cache(partial(silenced_lines, note))
    return (
        problem for problem in problems if problem.code not in ignored and problem.line not in silenced(problem.code)
    )
