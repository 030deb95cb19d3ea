"""What a check finds in a formula, before it is given its place in the note."""

from typing import NamedTuple

from drillbook.maths.syntax.tree import Node
from drillbook.model.problems import Severity
from drillbook.notes.analysis.chains import Side


class Fault(NamedTuple):
    """A finding without its file and line. `text` is the piece of the formula that a report quotes."""

    code: str
    message: str
    fix: str
    text: str
    severity: Severity = "error"
    at: int = 0  # in the formula's text
    doubted: tuple[Side, ...] = ()  # the sides that are wrong because of it; none if it concerns the whole formula
    correction: str = ""
    explanation: str = ""  # the message in Markdown, with its mathematics between $; empty if it has none
    equation: tuple[Side, ...] = ()  # the one or two sides that `correction` stands for
    relation: str = ""  # between those
    mended: str = ""  # the TeX that is to replace the side at which it is reported, or else the `piece`
    piece: str = ""  # of a fault of TeX: the part of the formula that it is in; empty for all of it
    slip: tuple[Node, Node] | None = None  # a wrong product that may stand elsewhere too, and the right one
