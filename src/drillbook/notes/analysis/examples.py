"""TEMP: use NoteAnalysis.worked_examples."""

from drillbook.notes.analysis.scopes import _is_labelled, example_starts, scopes_of
from drillbook.notes.markdown.document import Document

opens_an_example = _is_labelled


def scope_starts(document: Document, flashcard_rows: set[int]) -> list[int]:
    return [rows.start for rows in scopes_of(document, example_starts(document), flashcard_rows)]
