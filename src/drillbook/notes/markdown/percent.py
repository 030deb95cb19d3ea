"""In TeX, `%` hides the rest of its line. In a note's formula it is more often meant as a percent sign."""

import re

_AFTER_A_NUMBER = re.compile(r"\\.|(?<=\d)%", re.DOTALL)
_NOT_BEFORE_A_REMARK = re.compile(r"\\.|(?<!\s)%|(?<=\d )%|%(?! *[A-Za-z]{3})")


def with_percent_signs(tex: str) -> str:
    """The formula with each `%` that is no comment written as `\\%`. A formula of one line seldom has a comment."""
    if "%" not in tex:
        return tex
    signs = _AFTER_A_NUMBER if "\n" in tex.strip() else _NOT_BEFORE_A_REMARK
    return signs.sub(lambda found: r"\%" if found[0] == "%" else found[0], tex)
