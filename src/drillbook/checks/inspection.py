"""Runs the checks on a note's formulas."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from drillbook.checks.formulas import Fault, Formula, formulas_of
from drillbook.checks.shapes import check_shapes
from drillbook.checks.typesetting import typesetting_faults
from drillbook.maths.macros import Macros
from drillbook.maths.tex import fingerprint
from drillbook.problems import Problem
from drillbook.syntax.spans import Span
from drillbook.vault.note import Note

_IGNORE = re.compile(r"drillbook:? +ignore +([a-z, -]+)")
# Without a number right beside an equals sign, or a matrix, nothing can ever be compared.
_NUMERIC = re.compile(
    r"=[\s&({\[-]*+(?:\\[dt]?frac\{?|\\sqrt\{?|\\boxed\{)?-?\.?[0-9]|[0-9][\s&)}!]*+=|matrix\}|\{array\}"
)


class Inspection(NamedTuple):
    """`by_formula` holds the findings under the fingerprint of the formula that each is in."""

    by_formula: dict[str, list[Problem]]
    confirmed: int = 0

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.by_formula.values() for problem in problems]


def inspect(note: Note, macros: Macros, ignored: Collection[str]) -> Inspection:
    faults: list[tuple[Span, Fault]] = []
    formulas: list[Formula] = []
    for item in formulas_of(note, macros) if note.document.formulas else ():
        if isinstance(item, Formula):
            broken = [(item.span, fault) for fault in typesetting_faults(item.tex)]
            faults += broken
            formulas.append(item._replace(asserted=False, doubted=True) if broken else item)
        else:
            faults.append((item[0], Fault(item[1].code, item[1].message, item[1].fix, "")))
    faults += ((formula.span, fault) for formula, fault in check_shapes(formulas))
    confirmed = 0
    if any(formula.asserted and _NUMERIC.search(formula.tex) for formula in formulas):
        from drillbook.checks.arithmetic import Arithmetic

        arithmetic = Arithmetic()
        faults += ((formula.span, fault) for formula in formulas for fault in arithmetic.check(formula))
        confirmed = arithmetic.confirmed
    by_formula = defaultdict(list)
    for span, fault in faults:
        problem = Problem(
            note.source, _line(span, fault, note), fault.severity, fault.code, fault.message, fault.fix, fault.text
        )
        if any(unsilenced([problem._replace(line=span.line)], note, ignored)):
            by_formula[fingerprint(span.text)].append(problem)
    return Inspection(dict(by_formula), confirmed)


def _line(span: Span, fault: Fault, note: Note) -> int:
    """In a formula of several lines, the one where a false result stands."""
    if fault.code != "arithmetic" or note.repaired:
        return span.line
    result = fingerprint(fault.text.rpartition(" = ")[2])
    lines = [
        [fingerprint(piece) for piece in line.rstrip().removesuffix("\\\\").split("=")]
        for line in span.text.split("\n")
    ]
    return span.line + next((offset for offset, pieces in enumerate(lines) if result in pieces[1:]), 0)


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


def unclosed_marks(note: Note) -> Iterator[Problem]:
    for line, marks in note.document.masked.unclosed:
        message, fix = f"This {marks} is never closed.", f"Add the closing {marks}."
        yield Problem(note.source, line, "error" if marks == "$$" else "warning", "delimiter", message, fix, marks)
