"""Slips that show only beside another place in the note: a flashcard that contradicts it, and a slip copied on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from drillbook.checks import algebra, wording
from drillbook.checks.algebra import Place, Step
from drillbook.checks.blame import Wrong
from drillbook.checks.corrections import edited, equation_of, in_one_row
from drillbook.checks.fault import Fault
from drillbook.checks.links import Judged
from drillbook.checks.verdicts import is_identity
from drillbook.maths.syntax.edits import Edit, Slip, paths
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Binder, Node, Product
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.reading import NoteMaths
from drillbook.notes.analysis.statements import EQUALS

_MOST_COMPARED = 8  # right sides that the note gives one left side
_TELLING_PRODUCT = 3  # factors


def with_contradictions(links: Sequence[Judged], maths: NoteMaths) -> Iterator[Judged]:
    """The same links, with a fault on each that a flashcard gives one token off from the note's own text."""
    stated: dict[Node, list[Side]] = defaultdict(list)
    doubted = {id(link.blamed) for link in links if link.fault}
    for chain in filter(_is_plain_claim, maths.chains):
        if not chain.formula.is_in_flashcard and chain.sides[0].node:
            stated[chain.sides[0].node] += (side for side in chain.sides[1:] if id(side) not in doubted)
    if not stated:  # there is nothing to contradict
        yield from links
        return
    heads = {id(chain.sides[0]) for chain in maths.chains if chain.formula.is_in_flashcard and _is_plain_claim(chain)}
    for link in links:
        is_open = id(link.left) in heads and not (link.fault or link.verdict.is_confirmed)
        yield _contradicted(link, stated[link.left.node], maths) if is_open and link.left.node else link


def _is_plain_claim(chain: Chain) -> bool:
    return chain.formula.is_asserted and set(chain.relations) == {EQUALS}


def _contradicted(link: Judged, stated: list[Side], maths: NoteMaths) -> Judged:
    answer, sides = link.right.node, [(side, side.node) for side in stated[-_MOST_COMPARED:] if side.node]
    if answer is None or any(node == answer or is_identity(node, answer, maths) for _, node in sides):
        return link
    for side, node in reversed(sides):
        if (doubt := algebra.doubt_about(Step(node, answer, Place.FLASHCARD), maths)) and doubt.mend:
            fault = wording.fault_of(doubt, side, link.right, Wrong.RIGHT, Place.FLASHCARD)
            fault = fault._replace(doubted=(link.right,), correction=equation_of(link.left, EQUALS, side))
            return link._replace(fault=fault, blamed=link.right)
    return link


def copied_slips(links: Sequence[Judged], maths: NoteMaths) -> Iterator[tuple[Side, Fault]]:
    """A product that has lost a transpose in one place has lost it wherever it stands again."""
    wrong: dict[Node, Node] = {}
    for edit in (link.mend.edit for link in links if link.mend and link.mend.edit.slip is Slip.TRANSPOSE):
        above = edit.path[-2] if edit.path[1:] else None
        if isinstance(edit.old, Product) and len(edit.old.factors) >= _TELLING_PRODUCT:
            wrong[edit.old] = edit.new
        elif isinstance(above, Binder):
            wrong[above] = above.with_part(edit.old, edit.new)
    blamed = {id(link.blamed) for link in links if link.fault}
    for chain in maths.chains if wrong else ():
        for at, side in enumerate(chain.sides):
            if not (side.node and side.formula.is_asserted) or id(side) in blamed:
                continue
            if path := next((path for path in paths(side.node) if path[-1] in wrong), None):
                yield side, _copied_slip(chain, at, Edit(Slip.TRANSPOSE, path, wrong[path[-1]]))


def _copied_slip(chain: Chain, at: int, edit: Edit) -> Fault:
    side, old, new = chain.sides[at], tex_of(edit.old), tex_of(edit.new)
    mended = edited(side, edit)
    if at:
        correction = equation_of(chain.sides[at - 1], chain.relations[at - 1], mended)
    elif chain.relations:
        correction = equation_of(mended, chain.relations[0], chain.sides[1])
    else:
        correction = in_one_row(mended)
    said = "is a slip elsewhere in this note, and stands here too."
    message, fix = f"{shorten(old)} {said}", f"There it holds with {shorten(new)}."
    text = shorten(side.text, 160)
    return Fault("algebra", message, fix, text, "warning", edit.old.start, (side,), correction, f"${old}$ {said}")
