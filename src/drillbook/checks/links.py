"""Goes through a note's chains in order, and judges each link: it confirms broadly, and accuses narrowly."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from drillbook.checks import algebra, wording
from drillbook.checks.algebra import Doubt, Place, Step
from drillbook.checks.corrections import edited, equation_of
from drillbook.checks.fault import Fault
from drillbook.checks.verdicts import Verdict, is_identity, may_hold_two_things, verdict_on
from drillbook.maths.edits import Slip
from drillbook.maths.mending import Mend
from drillbook.maths.tree import Node, Number
from drillbook.note_maths.chains import Chain, Side
from drillbook.note_maths.definitions import Definitions, is_name
from drillbook.note_maths.reading import NoteMaths
from drillbook.note_maths.statements import EQUALS

_TO_BE_SOLVED = re.compile(
    r"\b(?:solv\w+|suppos\w+|assum\w+|if|set(?:ting)?|such that|requir\w+|must|equat\w+|constraints?|conditions?|"
    r"satisf\w+|équations?|gleichung\w*|ecuaci\w+|equazion\w+|ligning\w*|уравнени\w+)\b[^.]*\.?[>\s]*$",
    re.IGNORECASE,
)
_IN_UNITS = re.compile(r"(?<![A-Za-z\\])(?:kg|mol|kJ|Hz)")
_INDEXED_FUNCTIONS = {"f_", "F_", "g_", "p_", r"\phi_", r"\Phi_"}  # which the parser may have read as factors
_SHORT_REMARK = 100  # characters
_LABELLED_VALUE = re.compile(r"\}\s*[_^]\s*\{\s*=|\\(?:under|over)brace\b(?!.*\\text)")  # the next side may use it


class Judged(NamedTuple):
    """One link. A fault comes with the side that is blamed for it, and the edit that mends it if one does."""

    left: Side
    right: Side
    verdict: Verdict
    fault: Fault | None = None
    blamed: Side | None = None
    mend: Mend | None = None


def judge_links(maths: NoteMaths) -> Iterator[Judged]:
    definitions, scope = Definitions(), -1
    stated: dict[Node, Side] = {}  # the last side that each left side was given in this scope
    for chain in (chain for chain in maths.chains if chain.relations):
        if chain.formula.scope != scope:
            scope, stated = chain.formula.scope, {}
            definitions.enter(scope)
        if not any(side.formula.is_asserted for side in chain.sides):  # so it need not be parsed
            yield from (Judged(left, right, Verdict.UNREAD) for left, right in pairwise(chain.sides))
            continue
        judge = _ChainJudge(chain, maths, definitions, stated)
        links = list(judge.links())
        yield from links
        if chain.formula.is_asserted:
            definitions.learn(chain)
            if (subject := chain.sides[0].node) and set(chain.relations) == {EQUALS}:
                stated[subject] = judge.sides[-1]
        if any(link.fault for link in links):
            definitions.sure.clear()  # one wrong value would be held against every later line


class _ChainJudge:
    def __init__(self, chain: Chain, maths: NoteMaths, definitions: Definitions, stated: dict[Node, Side]) -> None:
        self.chain, self.maths, self.stated = chain, maths, stated
        self.outcomes = [verdict_on(chain, at, definitions, maths) for at in range(len(chain.relations))]
        self.holds = [isinstance(outcome, Verdict) and outcome.is_confirmed for outcome in self.outcomes]
        self.sides = list(chain.sides)  # as they are mended, so that one slip is reported once
        self.passed_over = -1  # a link whose left side is the odd one out

    def links(self) -> Iterator[Judged]:
        sides = self.chain.sides
        for at, outcome in enumerate(self.outcomes):
            link = Judged(sides[at], sides[at + 1], Verdict.UNREAD if isinstance(outcome, Fault) else outcome)
            if isinstance(outcome, Fault):
                # A wrong side between two right ones breaks two links.
                is_repeated = at > 0 and isinstance(self.outcomes[at - 1], Fault)
                link = link if is_repeated else link._replace(fault=outcome, blamed=link.right)
            elif outcome is Verdict.NOT_SHOWN and at != self.passed_over:
                link = self._accused(link, at)
            yield self._with_doubted_sides(link, at)

    def _with_doubted_sides(self, link: Judged, at: int) -> Judged:
        """Whatever is rightly made of a wrong side is wrong too."""
        if not (link.fault and link.blamed):
            return link
        end = next((later for later in range(at + 1, len(self.holds)) if not self.holds[later]), len(self.holds))
        wrong = self.chain.sides[at + 1 : end + 1] if link.blamed is link.right else [link.blamed]
        return link._replace(fault=link.fault._replace(doubted=tuple(side.text for side in wrong)))

    def _step(self, left: Node, right: Node, at: int, is_odd_one_out: bool) -> Step:
        statement, before = self.chain.statement, self.chain.sides[at].formula.before
        return Step(
            left,
            right,
            Place.LATER if at else Place.FIRST,
            has_true_neighbour=any(self.holds[max(0, at - 1) : at + 2]),
            may_be_an_equation=statement.has_arrow or bool(statement.remarks or _TO_BE_SOLVED.search(before)),
            is_odd_one_out=is_odd_one_out,
            follows_an_arrow=statement.has_arrow,
            ends_in_0_or_1=self.sides[-1].node in (Number("0"), Number("1")),
        )

    def _accused(self, link: Judged, at: int) -> Judged:
        left, right, following = (*(side.node for side in self.sides[at : at + 3]), None)[:3]
        if left is None or right is None or self.chain.relations[at] != EQUALS:
            return link
        if (
            _LABELLED_VALUE.search(link.left.text)
            or _IN_UNITS.search(link.right.text)
            or may_hold_two_things(self.chain, at)
        ):
            return link
        if link.left.maybe_applied & link.right.maybe_applied & _INDEXED_FUNCTIONS:
            return link
        if left is not link.left.node and is_identity(left, right, self.maths):
            return link
        is_next_doubtful = following is not None and self.outcomes[at + 1] is Verdict.NOT_SHOWN
        is_odd = bool(following and is_next_doubtful and not is_name(left) and is_identity(left, following, self.maths))
        step, first = self._step(left, right, at, is_odd), link.left
        place = step.place
        doubt = algebra.doubt_about(step, self.maths)
        if doubt is None and not at and is_name(left) and (earlier := self.stated.get(left)) and earlier.node:
            place, first, left = Place.RESTATED, earlier, earlier.node
            doubt = algebra.doubt_about(replace(step, left=left, place=place), self.maths)
            doubt = doubt if doubt and _goes_on(earlier, link.right, doubt) else None
        if doubt is None:
            return link
        # A side that was found to follow from the one before it is not the one to mend.
        is_left_sound = is_odd or (at > 0 and self.holds[at - 1]) or first.node is not left or place is Place.RESTATED
        correction = ""
        if doubt.mend and doubt.mend.side:
            self.sides[at + 1] = edited(link.right, doubt.mend.edit)
            correction = equation_of(self.sides[at], EQUALS, self.sides[at + 1])
        elif doubt.mend and not is_left_sound:
            correction = equation_of(edited(link.left, doubt.mend.edit), EQUALS, link.right)
        self.passed_over = at + 1 if is_odd else -1
        blamed = first if doubt.mend and not doubt.mend.side and not is_left_sound else link.right
        fault = wording.fault_of(doubt, first, link.right, blamed, place)._replace(correction=correction)
        return link._replace(fault=fault, blamed=blamed, mend=doubt.mend)


def _goes_on(earlier: Side, later: Side, doubt: Doubt) -> bool:
    """Whether a left side that is given again is worked on, and not given for another case."""
    if doubt.mend is None or doubt.mend.edit.slip in (Slip.NUMBER, Slip.FACTOR):
        return False
    are_displayed = earlier.formula.span.kind == later.formula.span.kind == "display"
    return doubt.mend.edit.slip is Slip.TRANSPOSE or (are_displayed and len(later.formula.before) < _SHORT_REMARK)
