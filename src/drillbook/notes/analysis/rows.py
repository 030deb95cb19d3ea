"""Cuts a formula's tokens into rows, and leaves out what only arranges them. It needs no TeX that can be parsed."""

from collections.abc import Sequence

from drillbook.maths.syntax.tex import ROW_ENVIRONMENTS
from drillbook.maths.syntax.tokens import Token, nesting, split
from drillbook.model import limits

EQUALS, ROUGHLY, DEFINED_AS = "=", r"\approx", r"\coloneqq"
LINKS = (EQUALS, ROUGHLY, DEFINED_AS)  # the relations that say that two sides are equal
_OTHER_RELATIONS = "le ge ne in notin sim propto subset subseteq cong ll gg mapsto leftarrow gets".split()
RELATIONS = frozenset((*LINKS, "<", ">", *("\\" + name for name in _OTHER_RELATIONS)))
IMPLIES, IFF = ARROWS = (r"\implies", r"\iff")
BREAKS = frozenset((",", ";", ":", ".", "。", "&", r"\quad", r"\forall", r"\square", r"\blacksquare", *ARROWS))
ROW_BREAK, GAPS = "\\\\", ("&", r"\quad")
ROW_OPENERS = frozenset(rf"\begin{{{name}{star}}}" for name in (*ROW_ENVIRONMENTS, "equation") for star in ("", "*"))
_TABLES = (r"\begin{array}", r"\begin{alignat}", r"\begin{alignat*}", r"\begin{alignedat}")
GROUP_OPENERS = frozenset(("{", r"\begin{cases}", *_TABLES))  # which may hold equations, or a part of one
_OF_ROWS = ROW_OPENERS | GROUP_OPENERS | {ROW_BREAK}
_SIGNS = RELATIONS | {IFF}
_OPERATORS = frozenset(("+", "-", r"\cdot", r"\times"))
_JOINERS = RELATIONS | _OPERATORS


def closers_of(tokens: Sequence[Token]) -> dict[int, int]:
    """The place of each token that opens something, with that of its closer. A bracket may have none, as in ]0, 1[."""
    closers: dict[int, int] = {}
    opened: list[list[int]] = [[]]  # for each open group or environment: its own place, then its open brackets
    for at, token in enumerate(tokens):
        if not (step := nesting(token.text)):
            continue
        is_a_group = token.text in ("{", "}") or token.text.startswith(("\\begin", "\\end"))
        if step > 0 and is_a_group:
            opened.append([at])
        elif step > 0:
            opened[-1].append(at)
        elif is_a_group and opened[1:]:
            closers[opened.pop()[0]] = at
        elif not is_a_group and len(opened[-1]) > min(1, len(opened) - 1):
            closers[opened[-1].pop()] = at
    return closers


def written_rows(tokens: Sequence[Token]) -> list[list[Token]]:
    """The rows as they are typeset, less the environments and braces that only arrange equations."""
    if _is_one_bare_row(tokens):
        return [list(tokens)]
    return _rows_between(tokens, closers_of(tokens), range(len(tokens)), depth=0)


def _is_one_bare_row(tokens: Sequence[Token]) -> bool:
    """Whether nothing in a formula could break or arrange rows."""
    before = ""
    for token in tokens:
        if (text := token.text) in _OF_ROWS and (text not in GROUP_OPENERS or not before or before in BREAKS):
            return False
        before = text
    return True


def _rows_between(tokens: Sequence[Token], closers: dict[int, int], places: range, depth: int) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    at = places.start
    while at < places.stop:
        text, end = tokens[at].text, closers.get(at, at)
        may_arrange = text in ROW_OPENERS or (text in GROUP_OPENERS and (not rows[-1] or rows[-1][-1].text in BREAKS))
        inside: list[list[Token]] = []
        if may_arrange and end > at and depth < limits.NESTING:
            last_of_opener = closers.get(at + 1, at + 1) if text in _TABLES else at  # a table names its columns first
            inside = _rows_between(tokens, closers, range(last_of_opener + 1, end), depth + 1)
        signs = _SIGNS if text == "{" else LINKS  # the conditions of cases have signs too
        if inside and (text in ROW_OPENERS or any(split(row, signs)[1] for row in inside)):
            rows[-1] += inside[0]
            rows += inside[1:]
        elif text == ROW_BREAK:
            rows.append([])
        else:
            rows[-1] += tokens[at : end + 1]
        at = end + 1
    return rows


def joined_rows(written: Sequence[Sequence[Token]]) -> list[list[Token]]:
    """The rows less their alignment. One that breaks off in the middle of a side is joined to the next.

    An empty row follows a calculation in a later column, which the next row does not continue.
    """
    rows: list[list[Token]] = []
    for aligned in written:
        if not (row := _without_alignment(aligned)):
            continue
        first = row[0].text
        wraps = first in _OPERATORS and not (first == "-" and aligned[0].text != "&" and _has_link(row))
        is_aside = len(aligned) > 1 and aligned[0].text == aligned[1].text == "&" and first not in _JOINERS
        if is_aside and _has_link(row):
            rows += [row, []]
        elif rows and rows[-1] and (wraps or rows[-1][-1].text in _JOINERS):
            rows[-1] += row[1:] if first == rows[-1][-1].text else row  # some repeat the sign on the next row
        else:
            rows.append(row)
    return rows


def _has_link(row: Sequence[Token]) -> bool:
    return bool(split(row, LINKS)[1])


def _without_alignment(row: Sequence[Token]) -> list[Token]:
    """A gap beside a sign parts nothing, nor does the first & of a column. Any other gap becomes a semicolon."""
    pieces, gaps = split(row, GAPS)
    kept, ampersands, is_apart = list(pieces[0]), 0, False
    has_relation = bool(gaps) and any(token.text in LINKS for token in kept)  # so the next & opens another column
    for gap, piece in zip(gaps, pieces[1:], strict=True):
        if gap.text == "&":
            ampersands += 1
        is_apart |= gap.text != "&" or ampersands % 2 == 0 or has_relation
        if piece:
            if is_apart and kept and not (kept[-1].text in _JOINERS or piece[0].text in _JOINERS - {"-"}):
                kept.append(Token(";", gap.start, gap.end))
            kept += piece
            is_apart, has_relation = False, has_relation or any(token.text in LINKS for token in piece)
    return kept
