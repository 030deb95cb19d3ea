"""Slips that show only beside another place in the note: a flashcard that contradicts it, and a slip copied on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from drillbook.checks import algebra, wording
from drillbook.checks.algebra import Place, Step
from drillbook.checks.fault import Fault
from drillbook.checks.links import Judged
from drillbook.checks.verdicts import is_identity
from drillbook.maths.edits import Slip
from drillbook.maths.printer import tex_of
from drillbook.maths.tree import Binder, Node, Product
from drillbook.note_maths.chains import Chain, Side
from drillbook.note_maths.reading import NoteMaths
from drillbook.note_maths.statements import EQUALS
from drillbook.problems import shorten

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
            fault = wording.fault_of(doubt, side, link.right, link.right, Place.FLASHCARD)
            return link._replace(fault=fault._replace(doubted=(link.right.text,)), blamed=link.right)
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
    for side in (side for chain in maths.chains for side in chain.sides) if wrong else ():
        if side.node and side.formula.is_asserted and id(side) not in blamed:
            for part in (part for part in side.node.walk() if part in wrong):
                message = f"{shorten(tex_of(part))} is a slip elsewhere in this note, and stands here too."
                fix = f"There it holds with {shorten(tex_of(wrong[part]))}."
                yield side, Fault("algebra", message, fix, shorten(side.text, 160), "warning", part.start, (side.text,))
                break
