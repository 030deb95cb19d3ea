"""TEMP"""

from drillbook.notes.analysis.sections import worked_role
from drillbook.notes.language import Language


def is_worked(language: Language, title: str) -> bool:
    return worked_role(language, title) is not None
