"""All the checks that read a note's mathematics."""

from drillbook.checks.echoes import copied_slips, with_contradictions
from drillbook.checks.fault import Fault
from drillbook.checks.links import judge_links
from drillbook.checks.shapes import check_shapes
from drillbook.checks.solutions import false_solutions
from drillbook.model.problems import Tally
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.reading import NoteMaths


def check_mathematics(maths: NoteMaths) -> tuple[list[tuple[Formula, Fault]], Tally]:
    links = list(with_contradictions(list(judge_links(maths)), maths))
    found = [(link.blamed, link.fault) for link in links if link.blamed and link.fault]
    doubted = sum(fault.code != "too-large" for _, fault in found)
    for further in (copied_slips(links, maths), check_shapes(maths), false_solutions(maths)):
        blamed = {id(side) for side, _ in found}
        found += ((side, fault) for side, fault in further if id(side) not in blamed)
    confirmed = sum(link.verdict.is_confirmed for link in links)
    return [(side.formula, fault) for side, fault in found], Tally(confirmed, doubted, len(links) - confirmed - doubted)
