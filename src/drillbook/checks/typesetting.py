"""TeX that Anki's MathJax will not typeset, or will typeset as something else."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from drillbook.checks.fault import Fault
from drillbook.checks.matrix_rows import damaged_matrices
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import COMMAND, group_end
from drillbook.model.problems import shorten, suggestion
from drillbook.notes.markdown.percent import with_percent_signs

_STRUCTURE = re.compile(rf"{COMMAND}|\{{|\}}|&|#", re.DOTALL)
# MathJax reads the last argument of these as text, or by rules of its own.
_TAKES_TEXT = re.compile(
    r"\\(?:text(?:bf|it|rm|tt|sf|up|normal)?|[mhf]box|ce|pu|tag\*?|href|label|(?:eq)?ref|class|cssId|style"
    r"|(?:colorbox|fcolorbox\s*\{[^{}]*\}|texttip)\s*\{[^{}]*\})\s*(?=\{)"
)
_VERBATIM = r"\\verb([^A-Za-z\s]).*?\1|\\bbox\s*\[[^\]]*\]|@\{[^{}]*\}"
_TABLE = r"\\(?:end|p?matrix|cases|array|l?eqalign(?:no)?|displaylines|sideset|substack)(?![A-Za-z])"
_LOST_ROW = r"& *=[^&\\]*+(?:\\[A-Za-z][^&\\]*+)*+\\\s+& *="
_LONE_BREAK_BEFORE_A_ROW = r"(?<!\\)\\(?=\s+& *=)"
_DOUBLE_SCRIPT = re.compile(r"([\^_])(?<!\\.)\s*(?:[A-Za-z0-9]|\{[^{}]*\})\s*\1")
_CLOSED_BY = {"}": "{", r"\right": r"\left"}
_INSTEAD = {r"\bm": r"\boldsymbol", r"\mathbbm": r"\mathbb", r"\mathds": r"\mathbb"}


@cache
def known_names() -> frozenset[str]:
    """The commands, with their backslash, and the environments that Anki's MathJax knows."""
    return frozenset(Path(__file__).with_name("mathjax_names.txt").read_text(encoding="utf-8").split())


@cache
def _nesting() -> tuple[frozenset[str], dict[str, str], dict[str, str]]:
    """The known commands that open and close nothing, the tokens that open something, and those that close it."""
    environments = [name for name in known_names() if name[0] != "\\"]
    opening = {"{": "{", r"\left": r"\left"} | {rf"\begin{{{name}}}": name for name in environments}
    closing = _CLOSED_BY | {rf"\end{{{name}}}": name for name in environments}
    return known_names().difference(environments, opening, closing), opening, closing


@lru_cache(maxsize=1024)  # notes repeat their short formulas
def typesetting_faults(formula: str) -> tuple[Fault, ...]:
    """All that is wrong with a formula as TeX."""
    if "%" in formula:
        formula = tex.without_comments(with_percent_signs(formula))
    faults: list[Fault] = []
    for check in TEX_CHECKS:
        faults += check(formula)
    return tuple(faults)


def cannot_be_typeset(formula: str) -> Sequence[Fault]:
    """The first thing at which MathJax would stop."""
    bare = _without_text(formula)
    if fault := next(_structure(bare), None):
        mended = (each for each in _evident_mends(formula) if not any(_structure(_without_text(each))))
        return [fault._replace(text=shorten(formula, 160), mended=next(mended, ""))]
    if ("^" in bare or "_" in bare) and _DOUBLE_SCRIPT.search(bare):
        return [
            Fault("brace", "A symbol has two scripts of one kind.", "Group them with braces.", shorten(formula, 160))
        ]
    return ()


def _evident_mends(formula: str) -> Iterator[str]:
    """Changes that can be made in one way only. Where a lost brace belongs, we cannot tell."""
    yield re.sub(COMMAND, lambda command: _INSTEAD.get(command[0], command[0]), formula)
    yield re.sub(r"(?<!\\)#", r"\\#", formula)
    if r"\\" in formula and r"\end" not in formula:
        begun = re.match(r"\s*\\begin\{(\w+\*?)\}", formula)
        if begun and begun[1].rstrip("*") in tex.ROW_ENVIRONMENTS:
            yield rf"{formula.rstrip()} \end{{{begun[1]}}}"
        elif r"\begin" not in formula and "=" in formula:
            yield rf"\begin{{aligned}} {formula.strip()} \end{{aligned}}"


def has_damaged_matrices(formula: str) -> Sequence[Fault]:
    """MathJax typesets these, but not as they were meant."""
    return list(damaged_matrices(formula)) if "matrix" in formula else ()


def has_lost_a_row_break(formula: str) -> Sequence[Fault]:
    """Two rows of a derivation run together."""
    if "&" in formula and "matrix" not in formula and (lost := re.search(_LOST_ROW, formula)):
        fault = Fault("row-break", r"A row ends with \ where \\ is meant.", r"Write \\.", shorten(lost[0]))
        return [fault._replace(mended=re.sub(_LONE_BREAK_BEFORE_A_ROW, r"\\\\", formula))]
    return ()


TEX_CHECKS: list[Callable[[str], Sequence[Fault]]] = [cannot_be_typeset, has_damaged_matrices, has_lost_a_row_break]


def _without_text(formula: str) -> str:
    if r"\verb" in formula or r"\bbox" in formula or "@" in formula:
        formula = re.sub(_VERBATIM, " x ", formula)
    kept, at = "", 0
    while (found := _TAKES_TEXT.search(formula, at)) and (end := group_end(formula, found.end())) > 0:
        kept += f"{formula[at : found.start()]} x "
        at = end
    return kept + formula[at:]


def _structure(formula: str) -> Iterator[Fault]:
    opened: list[str] = []
    plain, opening, closing = _nesting()
    for token in _STRUCTURE.findall(formula):
        if token in plain or (token == "&" and opened and opened[-1].isalpha()):
            continue
        if token in opening:
            opened.append(opening[token])
            continue
        if opened and closing.get(token) == opened[-1]:
            opened.pop()
            continue
        extended = r"\require" in formula or "{prooftree}" in formula
        name = token.partition("{")[2][:-1].strip() if token.startswith((r"\begin", r"\end")) else ""
        if name and name not in known_names() and not extended:
            yield Fault("environment", f"Anki does not know the environment {name}.", "Use one that MathJax has.", "")
        elif name and token[1] == "b":
            opened.append(name)
        elif name or token in _CLOSED_BY:
            wanted = name or _CLOSED_BY[token]
            if wanted not in opened:
                yield _unpaired(wanted, f"{token} closes nothing.", "Remove it, or add what it closes.")
            elif (last := opened.pop()) != wanted:
                yield _unclosed(last)
        elif token == "&" and not (set(opened) - {"{", r"\left"} or extended or re.search(_TABLE, formula)):
            yield Fault("environment", "& stands outside any environment.", r"Add \begin{aligned}, or write \&.", "")
        elif token == "#" and "olor" not in formula:
            yield Fault("unknown-command", "# has no meaning in a formula.", r"Write \#.", "")
        elif token[0] == "\\" and token not in known_names() and not (extended or token[1].isspace()):
            yield _unknown(token, formula)
    yield from map(_unclosed, opened)


def _unpaired(opener: str, message: str, fix: str) -> Fault:
    return Fault({"{": "brace", r"\left": "delimiter"}.get(opener, "environment"), message, fix, "")


def _unclosed(opener: str) -> Fault:
    shown, closer = {"{": "{}", r"\left": (opener, r"\right")}.get(
        opener, (rf"\begin{{{opener}}}", rf"\end{{{opener}}}")
    )
    return _unpaired(opener, f"{shown} is never closed.", f"Add {closer}.")


def _unknown(command: str, formula: str) -> Fault:
    if command[1] in "-0123456789" and r"\begin" in formula:
        return Fault("row-break", r"A row ends with \ where \\ is meant.", r"Write \\.", "")
    fix = f"{_hint_for(command)}If it is a macro of yours, define it in preamble.sty."
    return Fault("unknown-command", f"Anki does not know {command}.", fix, "")


@lru_cache(maxsize=256)  # the search is slow, and a macro that we lack stands all over a vault
def _hint_for(command: str) -> str:
    if command in _INSTEAD:
        return f"Write {_INSTEAD[command]}. "
    nearest = suggestion(command, known_names()) if len(command) > 3 else ""
    return f"{nearest} " if nearest.startswith("Did") else ""
