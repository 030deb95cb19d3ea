"""TeX that Anki's MathJax will not typeset, or will typeset as something else."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from drillbook.checks.fault import Fault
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
_VERBATIM = re.compile(r"\\verb([^A-Za-z\s]).*?\1|\\bbox\s*\[[^\]]*\]|@\{[^{}]*\}")
_TABLE = re.compile(r"\\(?:end|p?matrix|cases|array|l?eqalign(?:no)?|displaylines|sideset|substack)(?![A-Za-z])")
_ELLIPSIS = re.compile(r"dots|\.\.|[…⋮⋯⋱⫶]")
_UNNESTED = r"(?:[^\\]++|\\(?!begin|end))*+"
_MATRIX = re.compile(rf"\\begin\{{([bpvBV]?matrix)\}}({_UNNESTED})\\end\{{\1\}}")
_HEADLESS = re.compile(rf"{_UNNESTED}\\end\{{(\w*matrix)\}}")
_LONE_BREAK = re.compile(r"\\(?<!\\\\)(?:\s+|(?=[-0-9]))")
_PLAIN_ENTRY = re.compile(r"\s*(?:-?[\d./]+|\\[vc]?dots|\\?[A-Za-z]+_(?:\w|\{\w+\})|-?\\frac\{\d+\}\{\d+\})\s*")
_NUMBER = re.compile(r"(?:[-\d./{}\s]|\\[dt]?frac|\\sqrt)+")
_LOST_ROW = re.compile(r"& *=[^&\\]*+(?:\\[A-Za-z][^&\\]*+)*+\\\s+& *=")
_DOUBLE_SCRIPT = re.compile(r"([\^_])(?<!\\.)\s*(?:[A-Za-z0-9]|\{[^{}]*\})\s*\1")
_INSTEAD = {r"\bm": r"\boldsymbol", r"\mathbbm": r"\mathbb", r"\mathds": r"\mathbb"}


@cache
def known_names() -> frozenset[str]:
    """Commands, with their backslash, and environments."""
    return frozenset(Path(__file__).with_name("mathjax_names.txt").read_text(encoding="utf-8").split())


@cache
def _plain_commands() -> frozenset[str]:
    """The known ones that open and close nothing."""
    return frozenset(name for name in known_names() if name[0] == "\\") - {r"\left", r"\right"}


@lru_cache(maxsize=1024)  # notes repeat their short formulas
def typesetting_faults(formula: str) -> tuple[Fault, ...]:
    """All that is wrong with a formula as TeX."""
    return tuple(_faults(formula))


def _faults(formula: str) -> Iterator[Fault]:
    if "%" in formula:
        formula = tex.without_comments(with_percent_signs(formula))
    bare = _without_text(formula)
    if fault := next(_structure(bare), None):
        yield fault._replace(text=shorten(formula, 160))
    elif ("^" in bare or "_" in bare) and _DOUBLE_SCRIPT.search(bare):
        yield Fault("brace", "A symbol has two scripts of one kind.", "Group them with braces.", shorten(formula, 160))
    if "matrix" in formula:
        if headless := _HEADLESS.match(formula):
            formula = rf"\begin{{{headless[1]}}}{formula}"
        for matrix in _MATRIX.finditer(formula):
            if not _is_plainly_regular(matrix[2]):
                yield from _matrix_faults(matrix[0], matrix[2])
    elif "&" in formula and (lost := _LOST_ROW.search(formula)):
        yield Fault("row-break", r"A row ends with \ where \\ is meant.", r"Write \\.", shorten(lost[0]))


def _is_plainly_regular(body: str) -> bool:
    """Whether the rows of a matrix are equally long at a glance, as nearly all are."""
    is_even = len({row.count("&") for row in body.split("\\\\")}) == 1
    return is_even and r"\cr" not in body and not _LONE_BREAK.search(body)


def _without_text(formula: str) -> str:
    formula, pieces, at = _VERBATIM.sub(" x ", formula), [], 0
    while (found := _TAKES_TEXT.search(formula, at)) and (end := group_end(formula, found.end())) > 0:
        pieces += [formula[at : found.start()], " x "]
        at = end
    return "".join(pieces) + formula[at:]


def _structure(formula: str) -> Iterator[Fault]:
    opened: list[str] = []
    extended = r"\require" in formula or "{prooftree}" in formula
    for token in _STRUCTURE.findall(formula):
        if token in _plain_commands():
            continue
        name = token.partition("{")[2][:-1].strip() if token.startswith((r"\begin", r"\end")) else ""
        if name and name not in known_names() and not extended:
            yield Fault("environment", f"Anki does not know the environment {name}.", "Use one that MathJax has.", "")
        elif token in ("{", r"\left") or (name and token[1] == "b"):
            opened.append(name or token)
        elif name or token in ("}", r"\right"):
            wanted = name or {"}": "{", r"\right": r"\left"}[token]
            if wanted not in opened:
                yield _unpaired(wanted, f"{token} closes nothing.", "Remove it, or add what it closes.")
            elif (last := opened.pop()) != wanted:
                yield _unclosed(last)
        elif token == "&" and not (set(opened) - {"{", r"\left"} or extended or _TABLE.search(formula)):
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
    nearest = suggestion(command, [_INSTEAD[command]] if command in _INSTEAD else known_names())
    hint = f"{nearest} " if nearest.startswith("Did") and len(command) > 3 else ""
    if command in _INSTEAD:
        hint = f"Write {_INSTEAD[command]}. "
    fix = f"{hint}If it is a macro of yours, define it in preamble.sty."
    return Fault("unknown-command", f"Anki does not know {command}.", fix, "")


def _matrix_faults(matrix: str, body: str) -> Iterator[Fault]:
    def cells_of(text: str) -> list[list[str]]:
        return [tex.split_at(row, ("&",), brackets=False)[::2] for row in tex.rows_of(text)]

    rows = cells_of(body)
    widths = [len(row) for row in rows]
    if _LONE_BREAK.search(body):
        mended = cells_of(_LONE_BREAK.sub(r"\\\\ ", body))
        halves = [_LONE_BREAK.split(cell) for row in rows for cell in row if _LONE_BREAK.search(cell)]
        plain = all(_PLAIN_ENTRY.fullmatch(half) for parts in halves for half in parts)
        # Where rows do end with \\, and all hold as many of these spaces, the spaces stand for &.
        are_columns = len(rows) > 1 and len({len(_LONE_BREAK.findall("&".join(row).strip())) for row in rows}) == 1
        if (
            not are_columns
            and len({len(row) for row in mended}) == 1
            and len(mended) > len(rows)
            and (plain or max(widths) > 2)
        ):
            yield Fault(
                "row-break", r"A row of this matrix ends with \ where \\ is meant.", r"Write \\.", shorten(matrix, 160)
            )
            return
    if len(set(widths)) < 2 or matrix.startswith(r"\begin{matrix}"):  # with no brackets, it is a table or a diagram
        return
    # Sparse and triangular matrices are often written with their zeros left out.
    sparse = "hline" in body or any(not cell.strip() for row in rows for cell in row)
    triangular = len(rows) > 2 and sorted(widths) == list(range(1, len(rows) + 1))
    # MathJax typesets a short row, and in letters one entry may be a block that stands for several.
    is_in_numbers = all(_NUMBER.fullmatch(cell) for row in rows for cell in row)
    for number, row in enumerate(rows if not (sparse or triangular) else (), 1):
        dots = [cell for cell in row if _ELLIPSIS.search(cell)]
        only_dots = len(dots) == len(row)
        if len(row) < max(widths) and (not dots or (only_dots and len(row) > 1)):
            message = f"Row {number} of this matrix is short: it has {len(row)} of {max(widths)} entries."
            yield Fault(
                "short-row",
                message,
                "Add the missing entry.",
                shorten(matrix, 160),
                "error" if is_in_numbers else "warning",
            )
            return
