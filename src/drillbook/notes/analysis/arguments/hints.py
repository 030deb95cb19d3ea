"""Whether the reason for a line can be shown before the line. Step cards and derivation cards both ask."""

import re
from collections.abc import Iterable

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import group_end
from drillbook.notes.analysis.arguments.display_rows import sides_of

_BRACE_LABEL = re.compile(r"\}\s*[_^]\s*(?:\{((?:[^{}]|\{[^{}]*\})*+)\}|(\\?\w+))")
_TEXT = re.compile(r"\\(?:text|mathrm)\w*")
_SHORTEST_TELLING_SIDE = 3  # characters


def gives_away(formulas: Iterable[str], line: str) -> bool:
    """Whether one of a hint's formulas is the line, or ends as the line does."""
    result = sides_of(line)[-1:]
    if not result or len(result[0]) < _SHORTEST_TELLING_SIDE:
        return tex.fingerprint(line) in map(tex.fingerprint, formulas)
    return any(result[0] in sides_of(formula) for formula in formulas)


def names_what_is_hidden(formulas: Iterable[str], line: str, shown: str) -> bool:
    """Whether a hint speaks of a label, such as the A under a brace, that the line has and the TeX `shown` has not."""
    hidden = _labels(line) - _labels(shown)
    return bool(hidden) and any(tex.fingerprint(_TEXT.sub("", formula)) in hidden for formula in formulas)


def _labels(formula: str) -> set[str]:
    labels = set()
    for brace in re.finditer(r"\\(?:under|over)brac(?:e|ket)\s*(?=\{)", formula):
        end = group_end(formula, brace.end())
        if end > 0 and (label := _BRACE_LABEL.match(formula, end - 1)):
            labels.add(tex.fingerprint(_TEXT.sub("", label[1] or label[2] or "")))
    return labels
