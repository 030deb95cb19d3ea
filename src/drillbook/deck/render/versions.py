"""A line and its correction, as the preview and the add-on typeset them."""

from drillbook.checks.typesetting import cannot_be_typeset
from drillbook.deck.render.formula import safe_tex
from drillbook.maths.printing.difference import marked_difference


def marked_versions(written: str, correction: str) -> tuple[str, str]:
    """The TeX of both, with their differences marked. One that is missing or cannot be typeset is empty."""
    old, new = _whole(safe_tex(written)), _whole(safe_tex(correction))
    marked = marked_difference(old, new) if old and new else (old, new)
    return _typeset_or_not(marked[0], old), _typeset_or_not(marked[1], new)


def _whole(tex: str) -> str:
    """A piece of an aligned formula needs an environment."""
    in_rows = rf"\begin{{align}}{tex}\end{{align}}"
    return in_rows if "&" in tex and cannot_be_typeset(tex) and not cannot_be_typeset(in_rows) else tex


def _typeset_or_not(marked: str, plain: str) -> str:
    return "" if cannot_be_typeset(plain) else marked
