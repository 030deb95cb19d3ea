"""A doubted line and its correction, as the preview and the add-on typeset them."""

from drillbook.maths.printing.difference import marked_difference
from drillbook.model.problems import Problem

_OF_BROKEN_TEX = ("delimiter", "brace", "environment", "unknown-command", "macro", "too-large")


def marked_versions(problem: Problem) -> tuple[str, ...]:
    """Both with their differences marked. One that is missing or cannot be typeset is empty."""
    if not problem.written:
        return ()
    written, correction = marked_difference(problem.written, problem.correction)
    return "" if problem.code in _OF_BROKEN_TEX else written, correction
