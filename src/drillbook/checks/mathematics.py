"""All the checks that read a note's mathematics."""

from drillbook.checks.contradictions import contradicting_flashcards
from drillbook.checks.copied_slips import copied_slips
from drillbook.checks.false_solutions import false_solutions
from drillbook.checks.fault import Fault
from drillbook.checks.judging import judge_links
from drillbook.checks.shapes import clashing_shapes
from drillbook.checks.verdicts import CONFIRMED
from drillbook.model.problems import Tally
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_maths import NoteMaths


def check_mathematics(maths: NoteMaths) -> tuple[list[tuple[Formula, Fault]], Tally]:
    """The faults of a note, at most one for each side, and how many of its links are confirmed or doubted."""
    links = list(judge_links(maths))
    accusations = [link.accusation for link in links if link.accusation]
    accusations += contradicting_flashcards(links, maths)
    found = [(accusation.side, accusation.fault) for accusation in accusations]
    doubted = sum(fault.code != "too-large" for _, fault in found)
    for further in (copied_slips(accusations, maths), clashing_shapes(maths), false_solutions(maths)):
        blamed = {side for side, _ in found}
        found += ((side, fault) for side, fault in further if side not in blamed)
    confirmed = sum(link.verdict in CONFIRMED for link in links)
    return [(side.formula, fault) for side, fault in found], Tally(confirmed, doubted, len(links) - confirmed - doubted)
