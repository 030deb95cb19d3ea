"""The checks of one note, without the rest of a build."""

from drillbook.checks.inspection import inspection_of
from drillbook.maths.syntax.macros import Macros
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.vault.note import parse_note


def inspected(text):
    return inspection_of(NoteAnalysis(parse_note("Note.md", text), Macros(), {}), ())


def problems_in(text):
    return sorted(inspected(text).problems)


def codes_in(text):
    return [problem.code for problem in problems_in(text)]
