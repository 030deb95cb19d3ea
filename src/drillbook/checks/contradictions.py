"""Flashcards whose answer is one token off from what the note's own text gives for the same left side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from drillbook.checks import wrong_steps
from drillbook.checks.algebra import false_step
from drillbook.checks.corrections import equation_of, in_one_row
from drillbook.checks.judging import Accusation, JudgedLink
from drillbook.checks.step import OpenStep, StepPlace
from drillbook.checks.verdicts import CONFIRMED, is_identity
from drillbook.checks.wrong_side import WrongSide
from drillbook.maths.syntax.tree import Node
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.rows import EQUALS

_MOST_COMPARED = 8  # right sides that the note gives one left side


def contradicting_flashcards(links: Sequence[JudgedLink], maths: NoteMaths) -> Iterator[Accusation]:
    """One accusation for each flashcard's link that is neither confirmed nor accused, and contradicts the text."""
    in_text = [chain for chain in maths.chains if not chain.formula.is_in_flashcard]
    if not 0 < len(in_text) < len(maths.chains):
        return
    accused = {link.accusation.side for link in links if link.accusation}
    stated: dict[Node | None, list[Side]] = defaultdict(list)
    for chain in filter(_is_a_plain_claim, in_text):
        stated[chain.sides[0].node] += (side for side in chain.sides[1:] if side not in accused)
    heads = {chain.sides[0] for chain in maths.chains if chain.formula.is_in_flashcard and _is_a_plain_claim(chain)}
    for link in links:
        is_open = link.left in heads and link.left.node and not (link.accusation or link.verdict in CONFIRMED)
        if is_open and (accusation := _contradiction(link, stated[link.left.node], maths)):
            yield accusation


def _is_a_plain_claim(chain: Chain) -> bool:
    return chain.formula.is_asserted and set(chain.relations) == {EQUALS}


def _contradiction(link: JudgedLink, stated: list[Side], maths: NoteMaths) -> Accusation | None:
    answer, sides = link.right.node, [(side, side.node) for side in stated[-_MOST_COMPARED:] if side.node]
    if answer is None or any(node == answer or is_identity(node, answer, maths) for _, node in sides):
        return None
    for side, node in reversed(sides):
        if (found := false_step(step := OpenStep(node, answer, StepPlace.FLASHCARD, maths))) and found.mend:
            fault = wrong_steps.fault_of(found, side, link.right, WrongSide.RIGHT, step)
            fault = fault._replace(doubted=(link.right,), equation=(link.left, link.right), relation=EQUALS)
            correction = equation_of(link.left, EQUALS, side)
            return Accusation(link.right, fault._replace(correction=correction, mended=in_one_row(side)))
    return None
