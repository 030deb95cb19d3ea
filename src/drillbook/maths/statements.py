"""Cuts a formula into chains of expressions that are said to be equal."""

import re
from collections.abc import Sequence
from functools import lru_cache

from drillbook.maths import tex

_RELATIONS = ("<", ">", *("\\" + name for name in "le leq ge geq ne neq approx leqslant geqslant lt gt".split()))
_BREAKS = (",", ";", *("\\" + name for name in "quad qquad implies iff Rightarrow Leftrightarrow therefore".split()))
_BREAKS += (r"\Longrightarrow", r"\Longleftrightarrow")
_GAP = r"(?:\s|&|\\q?quad\b|\\[,;: ])"
_AROUND_A_SIGN = re.compile(rf"(?<!\s){_GAP}++(?=[=+]|\\cdot\b|\\times\b)|(?<=[=+-]){_GAP}++")
_JOINING_WORD = re.compile(r"\\text\w* *\{[ ,]*(?:and|so|where|with|then|hence|thus|og|så|und)[ ,]*\}|&&")
_COMMA_IN_A_NUMBER = re.compile(r"(?<=[0-9]),(?=[0-9])")
_UNIT = re.compile(r"\s*(?:\[|\\(?:text|mathrm)\w* *\{[^{}(]{1,12}\}\S{0,8}\s*$|\\?[A-Za-z]{1,5}\s*$|\\%)")
_COMMA = "\ufdd7"
_LEADING_GAP = re.compile(rf"\A{_GAP}*+")


@lru_cache(maxsize=1024)
def chains(formula: str) -> Sequence[Sequence[str]]:
    """A first piece that is empty continues the formula before. A piece that ends in "?" is not to be trusted."""
    body = tex.unwrap(tex.unbox(tex.without_layout(tex.without_comments(formula))))[1]
    lines: list[str] = []
    for row in tex.rows_of(body):
        bare = _LEADING_GAP.sub("", row)
        wraps = bare.startswith(("=", "+", r"\cdot", r"\times")) or (
            bare[:1] == "-" and (row[0] == "&" or "=" not in row)
        )
        if lines and (wraps or lines[-1].endswith(("=", "+", "-", r"\cdot"))):
            lines[-1] += " " + bare
        else:
            lines.append(row)
    return [chain for line in lines for chain in _chains_of_line(line)]


def _chains_of_line(line: str) -> list[list[str]]:
    line = _JOINING_WORD.sub(";", _AROUND_A_SIGN.sub(" ", line.replace(":=", "=").replace(r"\coloneqq", "=")))
    line = _COMMA_IN_A_NUMBER.sub(_COMMA, " ".join(tex.split_at(line, ("&",), brackets=False)[::2]))
    statements = [part for part in tex.split_at(line, _BREAKS)[::2] if part.strip()]
    found: list[list[str]] = []
    for statement, following in zip(statements, [*statements[1:], ""], strict=False):
        statement = tex.unbox(statement.strip().removesuffix(".")) + "?" * bool(
            _UNIT.match(following) and "=" not in following
        )
        for run in tex.split_at(statement, _RELATIONS)[::2]:
            found.append([piece.strip().replace(_COMMA, ",") for piece in tex.split_at(run, ("=",))[::2]])
    return found
