"""A corrected equation as TeX, as near to what the user typed as it can be."""

import re
from collections.abc import Iterator

from drillbook.checks.typesetting import typesetting_faults
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.edits import Edit
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Negative, Node, Power, Unread, ungrouped
from drillbook.notes.analysis.chains import Side

_FUNCTION = re.compile(r"\\(?:sin|cos|tan|cot|sec|csc)h?")
_PLUS_AT_THE_END = r"\+(\s*)$"


def edited(side: Side, edit: Edit) -> Side:
    """The side with the edit spliced into its text. If no splice reads back as intended, it is printed afresh."""
    wanted = edit.applied()
    for text in _splices(side, edit):
        node = (spliced := side.rewritten(_without_rows(text))).node
        if node and _without_brackets(node) == _without_brackets(wanted):
            return spliced
    return side.rewritten(tex_of(wanted))


def equation_of(left: Side, relation: str, right: Side) -> str:
    """Two sides and their relation as one row of TeX."""
    return f"{in_one_row(left)} {relation} {in_one_row(right)}"


def in_one_row(side: Side) -> str:
    """The text of a side, fit to be typeset outside the rows and columns that it stood in."""
    text = _without_rows(side.text)
    is_broken = any(fault.severity == "error" for fault in typesetting_faults(text))
    return tex_of(side.node) if is_broken and side.node else text


def _without_rows(text: str) -> str:
    pieces = tex.split_at(tex.without_comments(text), ("\\\\", "&"), brackets=False)[::2]
    return " ".join(" ".join(pieces).split())


def _splices(side: Side, edit: Edit) -> Iterator[str]:
    old, source = edit.old, side.formula.tex
    if not side.start <= old.start < old.end <= side.end:
        return
    before, after = source[side.start : old.start], source[old.end : side.end]
    new = tex_of(_as_typed(edit.new, {id(part) for part in old.walk()}, source))
    if isinstance(edit.new, Negative) and re.search(_PLUS_AT_THE_END, before):
        yield re.sub(_PLUS_AT_THE_END, r"-\1", before) + new[1:] + after
    if isinstance(old, Negative) and edit.new is old.inner:
        yield before + source[old.start + 1 : old.end].lstrip() + after
        yield before + "+" + source[old.start + 1 : old.end] + after
    if isinstance(edit.new, Power) and edit.new.base is old and (name := _FUNCTION.match(source, old.start)):
        yield f"{before}{name[0]}^{{{tex_of(edit.new.exponent)}}}{source[name.end() : old.end]}{after}"
    for form in ("{}", " {} ", "{{{}}}", "({})", "{{({})}}"):
        yield before + form.format(new) + after


def _as_typed(node: Node, typed: set[int], source: str) -> Node:
    """`typed` holds the `id` of each part that stands in `source`. Those parts keep their text."""
    if id(node) in typed and node.start < node.end:
        return Unread(source[node.start : node.end])
    return node.with_parts(lambda part: _as_typed(part, typed, source))


def _without_brackets(node: Node) -> Node:
    return ungrouped(node).with_parts(_without_brackets)
