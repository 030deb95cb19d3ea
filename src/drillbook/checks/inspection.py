"""Runs the checks on a note's formulas."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from drillbook.checks.dollar_signs import dollars_may_be_text
from drillbook.checks.fault import Fault
from drillbook.checks.file_positions import Places
from drillbook.checks.typesetting import typesetting_faults
from drillbook.model.problems import Problem, Tally
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.vault.note import Note

_IGNORE = re.compile(r"drillbook:? +ignore +([a-z, -]+)")
# A message names these, to be shown as code.
_PIECE_OF_TEX = re.compile(r"\\[A-Za-z]+(?:\{[^{}`]*\})?|\\[^\s`]?|[{}&#$<*_]")


class Finding(NamedTuple):
    """A problem in one formula."""

    problem: Problem
    doubted: tuple[Extent, ...]  # the sides that are wrong; none if the whole formula is broken
    explanation: str = ""  # the message in Markdown, with its mathematics between $


class Inspection(NamedTuple):
    """What the checks make of a note. `by_formula` holds the findings under the id of the formula that each is in."""

    by_formula: dict[FormulaId, list[Finding]]
    equations: Tally = Tally()
    maths: NoteMaths | None = None  # None for a note with no equation

    @property
    def problems(self) -> list[Problem]:
        """Those of all its findings."""
        return list(dict.fromkeys(finding.problem for findings in self.by_formula.values() for finding in findings))


def inspection_of(analysis: NoteAnalysis, ignored: Collection[str]) -> Inspection:
    """What the checks find in a note's formulas, less the findings whose codes are `ignored` or silenced."""
    faults, equations = _typesetting_faults(analysis), Tally()
    if maths := analysis.maths(broken={number for number, _ in faults}):
        from drillbook.checks.mathematics import check_mathematics  # which a vault with no equation need not load

        found, equations = check_mathematics(maths)
        faults += ((formula.id, fault) for formula, fault in found)
    note, by_formula = analysis.note, defaultdict(list)
    places, silenced = Places(note), _silenced_in(note)
    for number, fault in faults:
        span, formula = note.document.masked.spans[number], analysis.formulas.get(number)
        if fault.code not in ignored and span.line not in silenced(fault.code):
            by_formula[number].append(_finding(fault, note, *places.of(span, formula.tex if formula else "", fault.at)))
    return Inspection(dict(by_formula), equations, maths)


def _typesetting_faults(analysis: NoteAnalysis) -> list[tuple[FormulaId, Fault]]:
    refused, formulas = analysis.refused_formulas, analysis.formulas
    faults = [(number, Fault(why.code, why.message, why.fix, "")) for number, why in refused.items()]
    faults += [(number, fault) for number, formula in formulas.items() for fault in typesetting_faults(formula.tex)]
    if dollars_may_be_text(sum(fault.code == "brace" for _, fault in faults), len(formulas)):
        return [(number, fault._replace(severity="warning")) for number, fault in faults]
    return faults


def _finding(fault: Fault, note: Note, line: int, column: int) -> Finding:
    problem = Problem(
        note.source, line, fault.severity, fault.code, fault.message, fault.fix, fault.text, column, fault.correction
    )
    explanation = fault.explanation or _PIECE_OF_TEX.sub(r"`\g<0>`", fault.message)
    return Finding(problem, tuple(side.extent for side in fault.doubted), explanation)


def silenced_lines(note: Note, code: str) -> tuple[int, ...]:
    """`%% drillbook: ignore CODE %%` silences its own line or, standing alone, the next that holds anything."""
    document = note.document
    comments = ((line, _IGNORE.fullmatch(comment)) for line, comment in document.masked.comments)
    lines = (line for line, found in comments if found and code in found[1].replace(",", " ").split())
    return tuple(document.number(document.row_marked_by(line)) for line in lines)


def unsilenced(problems: Iterable[Problem], note: Note, ignored: Collection[str]) -> Iterator[Problem]:
    """The problems whose codes are neither `ignored` nor silenced on their lines."""
    silenced = _silenced_in(note)
    return (each for each in problems if each.code not in ignored and each.line not in silenced(each.code))


def _silenced_in(note: Note) -> Callable[[str], tuple[int, ...]]:
    return cache(partial(silenced_lines, note)) if note.document.masked.comments else lambda code: ()
