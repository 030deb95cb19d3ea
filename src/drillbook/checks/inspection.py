"""Runs the checks on a note's formulas."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from drillbook.checks.corrections import in_one_row
from drillbook.checks.dollar_signs import dollars_may_be_text
from drillbook.checks.doubted_lines import DoubtedLine, DoubtedLines
from drillbook.checks.fault import Fault
from drillbook.checks.file_positions import Places
from drillbook.checks.tex_layout import on_one_line
from drillbook.checks.typesetting import typesetting_faults
from drillbook.maths.syntax.tree import Node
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
    explanation: str  # the message in Markdown, with its mathematics between $
    line: DoubtedLine
    slip: tuple[Node, Node] | None  # as its fault has it


class Inspection(NamedTuple):
    """What the checks make of a note. `by_formula` holds the findings under the id of the formula that each is in."""

    by_formula: dict[FormulaId, list[Finding]]
    equations: Tally = Tally()
    maths: NoteMaths | None = None  # None for a note with no equation

    @property
    def findings(self) -> list[Finding]:
        return [finding for findings in self.by_formula.values() for finding in findings]

    @property
    def problems(self) -> list[Problem]:
        """Those of all its findings."""
        return list(dict.fromkeys(finding.problem for finding in self.findings))


def inspection_of(analysis: NoteAnalysis, ignored: Collection[str]) -> Inspection:
    """What the checks find in a note's formulas.

    Left out are the findings whose codes are `ignored` or silenced, and those that the learner has said are none.
    """
    note, lines, equations = analysis.note, DoubtedLines(analysis), Tally()
    of_tex = _typesetting_faults(analysis)
    faults = [(lines.of_tex(number, fault), fault) for number, fault in of_tex]
    if maths := analysis.maths(broken={number for number, _ in of_tex}):
        from drillbook.checks.mathematics import check_mathematics  # which a vault with no equation need not load

        found, equations = check_mathematics(maths, _corrected_slips(analysis, ignored))
        faults += ((lines.of_side(side, fault), fault) for side, fault in found)
    if note.corrections:
        from drillbook.checks.carried_numbers import carried_numbers

        faults += ((lines.of_tex(number, fault), fault) for number, fault in carried_numbers(analysis))
    kept = {(each.in_note.formula, each.correction.finding) for each in note.corrections if not each.changes_its_line}
    by_formula, places, silenced = defaultdict(list), Places(note), _silenced_in(note)
    for line, fault in faults:
        number = line.piece.formula
        span, formula = note.document.masked.spans[number], analysis.formulas.get(number)
        if fault.code not in ignored and span.line not in silenced(fault.code) and (number, line.key) not in kept:
            tex = formula.tex if formula else ""
            by_formula[number].append(_finding(fault, line, tex or span.text, note, *places.of(span, tex, fault.at)))
    return Inspection(dict(by_formula), equations, maths)


def _corrected_slips(analysis: NoteAnalysis, ignored: Collection[str]) -> list[tuple[Node, Node]]:
    """A slip that was copied stays one in its other places, though the line that gave it away is corrected."""
    note = analysis.note
    pieces = [each.in_note for each in note.corrections if each.changes_its_line]
    if not (pieces and note.uncorrected):
        return []
    as_written = inspection_of(analysis.of_another(note.uncorrected), ignored).findings
    return [each.slip for each in as_written if each.slip and any(map(each.line.piece.overlaps, pieces))]


def _typesetting_faults(analysis: NoteAnalysis) -> list[tuple[FormulaId, Fault]]:
    refused, formulas = analysis.refused_formulas, analysis.formulas
    faults = [(number, Fault(why.code, why.message, why.fix, "")) for number, why in refused.items()]
    faults += [(number, fault) for number, formula in formulas.items() for fault in typesetting_faults(formula.tex)]
    if dollars_may_be_text(sum(fault.code == "brace" for _, fault in faults), len(formulas)):
        return [(number, fault._replace(severity="warning")) for number, fault in faults]
    return faults


def _finding(fault: Fault, line: DoubtedLine, formula: str, note: Note, row: int, column: int) -> Finding:
    if line.sides:
        written, correction = _as_written(fault), fault.correction
    else:
        written, correction = on_one_line(fault.piece or formula), on_one_line(fault.mended) if line.mended else ""
    said = (fault.severity, fault.code, fault.message, fault.fix, fault.text)
    problem = Problem(note.source, row, *said, column, correction, line.id, written)
    explanation = fault.explanation or _PIECE_OF_TEX.sub(r"`\g<0>`", fault.message)
    return Finding(problem, tuple(side.extent for side in fault.doubted), explanation, line, fault.slip)


def _as_written(fault: Fault) -> str:
    return f" {fault.relation} ".join(map(in_one_row, fault.equation or fault.doubted[:1])) or fault.text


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
