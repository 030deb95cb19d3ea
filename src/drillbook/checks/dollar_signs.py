"""Whether broken TeX is certainly broken, or its dollar signs may not mark mathematics at all."""

import re
from collections.abc import Iterator

from drillbook.model.problems import Problem
from drillbook.notes.vault.note import Note

_ONLY_DOLLARS = r"(?<!\$)(?:\${3,}+|\$\$(?=[)\"\'.,!?]))(?![\w\\])"  # as people write for money
_MANY_BROKEN = 6
_LARGE_SHARE = 1 / 3


def dollars_may_be_text(broken: int, formulas: int) -> bool:
    """Nobody writes so many unbalanced formulas. A note of code or of editor's snippets only seems to hold them."""
    return broken >= max(_MANY_BROKEN, _LARGE_SHARE * formulas)


def unclosed_marks(note: Note) -> Iterator[Problem]:
    """Two `$$` that are left over may be a pair, around something that we did not take for mathematics."""
    unclosed = note.document.masked.unclosed
    lines = note.text.split("\n") if unclosed else []
    is_one_missing = sum(marks == "$$" for _, marks in unclosed) % 2 == 1
    for line, marks in unclosed:
        message, fix = f"This {marks} is never closed.", f"Add the closing {marks}."
        is_certain = marks == "$$" and is_one_missing and not re.search(_ONLY_DOLLARS, lines[line - 1])
        yield Problem(note.source, line, "error" if is_certain else "warning", "delimiter", message, fix, marks)
