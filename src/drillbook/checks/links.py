"""Goes through a note's chains in order, and judges each link: it confirms broadly, and accuses narrowly."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from drillbook.checks import algebra, arithmetic, false_laws, wording, wrong_numbers
from drillbook.checks.algebra import Doubt, Place, Step
from drillbook.checks.arithmetic import Mismatched
from drillbook.checks.blame import Wrong, side_by_its_mends
from drillbook.checks.corrections import edited, equation_of
from drillbook.checks.fault import Fault
from drillbook.checks.misreadings import gives_an_order_of_growth
from drillbook.checks.operators import only_applies_a_capital
from drillbook.checks.other_readings import holds_if_cut_elsewhere, may_hold_two_things
from drillbook.checks.other_systems import OtherSystems
from drillbook.checks.suspects import letters
from drillbook.checks.verdicts import Verdict, is_identity, verdict_on
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.mending import Mend
from drillbook.maths.syntax.edits import Slip
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Binder, Node, Number
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.definitions import Definitions, is_closed, is_name
from drillbook.notes.analysis.reading import NoteMaths
from drillbook.notes.analysis.statements import EQUALS

_TO_BE_SOLVED = re.compile(
    r"\b(?:solv\w+|suppos\w+|assum\w+|if|set(?:ting)?|such that|requir\w+|must|equat\w+|constraints?|conditions?|"
    r"satisf\w+|équations?|gleichung\w*|ecuaci\w+|equazion\w+|ligning\w*|уравнени\w+)\b[^.]*\.?[>\s]*$",
    re.IGNORECASE,
)
_IN_UNITS = re.compile(r"(?<![A-Za-z\\])(?:kg|mol|kJ|Hz|dB)")
_INDEXED_FUNCTIONS = {"f_", "F_", "g_", "p_", r"\phi_", r"\Phi_"}  # which the parser may have read as factors
_CONVOLUTION = re.compile(r"[A-Za-z](?:_\w)?([(\[]\w[)\]])\s*(?:\*|\\ast\b)\s*\\?[A-Za-z]+(?:_\w)?\1")  # f(t) * g(t)
_SHORT_REMARK = 100  # characters
_OPENS_AN_ITEM = re.compile(r"^[>\s]*(?:[-+*] |\w{1,2}[.)] |\*\*)", re.MULTILINE)
_LABELLED_VALUE = re.compile(r"\}\s*[_^]\s*\{\s*=|\\(?:under|over)brace\b(?!.*\\text)")  # the next side may use it
_NEIGHBOURS = 3  # sides, each way


class Judged(NamedTuple):
    """One link. A fault comes with the side that it is reported at, and the edit that mends it if that is known."""

    left: Side
    right: Side
    verdict: Verdict
    fault: Fault | None = None
    blamed: Side | None = None
    mend: Mend | None = None


def judge_links(maths: NoteMaths) -> Iterator[Judged]:
    definitions, scope, systems = Definitions(), -1, OtherSystems(maths)
    stated: dict[Node, Side] = {}  # the last side that each left side was given in this scope
    for chain in (chain for chain in maths.chains if chain.relations):
        if chain.formula.scope != scope:
            scope, stated = chain.formula.scope, {}
            definitions.enter(scope)
        if not any(side.formula.is_asserted for side in chain.sides):  # so it need not be parsed
            yield from (Judged(left, right, Verdict.UNREAD) for left, right in pairwise(chain.sides))
            continue
        judge = _ChainJudge(chain, maths, definitions, stated, systems)
        links = list(judge.links())
        yield from links
        if chain.formula.is_asserted:
            definitions.learn(chain)
            if (subject := chain.sides[0].node) and set(chain.relations) == {EQUALS}:
                stated[subject] = judge.sides[-1]
        if any(link.fault for link in links):
            definitions.sure.clear()  # one wrong value would be held against every later line


class _ChainJudge:
    def __init__(
        self, chain: Chain, maths: NoteMaths, definitions: Definitions, stated: dict[Node, Side], systems: OtherSystems
    ) -> None:
        self.chain, self.maths, self.stated, self.systems = chain, maths, stated, systems
        self.outcomes = [verdict_on(chain, at, definitions, maths, systems) for at in range(len(chain.relations))]
        self.holds = [isinstance(outcome, Verdict) and outcome.is_confirmed for outcome in self.outcomes]
        self.sides = list(chain.sides)  # as they are mended, so that one slip is reported once
        self.passed_over = -1  # a link whose left side has been reported

    def links(self) -> Iterator[Judged]:
        sides = self.chain.sides
        for at, outcome in enumerate(self.outcomes):
            link = Judged(sides[at], sides[at + 1], outcome if isinstance(outcome, Verdict) else Verdict.UNREAD)
            if isinstance(outcome, Fault):
                link = link._replace(fault=outcome._replace(doubted=(link.right,)), blamed=link.right)
            elif at == self.passed_over:
                pass
            elif isinstance(outcome, Mismatched):
                if not holds_if_cut_elsewhere(self.chain, at, self._are_equal):
                    link = self._miscalculated(link, at, outcome)
            elif outcome is Verdict.NOT_SHOWN and self._may_be_accused(link, at):
                link = self._accused(link, at)
            yield link

    def _are_equal(self, one: Side, other: Side) -> bool:
        if not (one.node and other.node):
            return False
        if not (is_closed(one.node) and is_closed(other.node)):
            return not is_name(one.node) and is_identity(one.node, other.node, self.maths)
        with suppress(*FAILURES):
            return arithmetic.compare(one.node, other.node, {}, {}).agree
        return False

    def _is_left_borne_out(self, at: int) -> bool:
        """By a later side, which the right side then stands alone against."""
        later = self.sides[at + 2 : at + 2 + _NEIGHBOURS]
        return any(self._are_equal(self.sides[at], side) for side in later)

    def _is_left_in_doubt(self, at: int) -> bool:
        """It does not follow from the side before it either, though that has the same letters."""
        if not at or self.holds[at - 1] or self.sides[at] is not self.chain.sides[at]:
            return False
        earlier, left = self.sides[at - 1].node, self.sides[at].node
        if earlier is None or left is None or (at == 1 and is_name(earlier)):
            return False
        return letters(earlier) <= letters(left)

    def _side_by_its_neighbours(self, at: int) -> Wrong:
        was_mended = self.sides[at] is not self.chain.sides[at]
        if was_mended or (at > 0 and self.holds[at - 1]) or self._is_left_borne_out(at):
            return Wrong.RIGHT
        earlier = self.sides[max(0, at - _NEIGHBOURS) : at]
        return Wrong.LEFT if any(self._are_equal(side, self.sides[at + 1]) for side in earlier) else Wrong.EITHER

    def _reported(self, link: Judged, at: int, fault: Fault, wrong: Wrong, mended: Side | None) -> Judged:
        """`mended` is the wrong side, corrected. Whatever is rightly made of a wrong side is wrong too."""
        end = next((later for later in range(at + 1, len(self.holds)) if not self.holds[later]), len(self.holds))
        first, last = (at + 1 if wrong is Wrong.RIGHT else at), (at if wrong is Wrong.LEFT else end)
        fault = fault._replace(doubted=tuple(self.chain.sides[first : last + 1]))
        if mended:
            self.sides[first] = mended
            fault = fault._replace(correction=equation_of(self.sides[at], self.chain.relations[at], self.sides[at + 1]))
        return link._replace(fault=fault, blamed=link.left if wrong is Wrong.LEFT else link.right)

    def _miscalculated(self, link: Judged, at: int, found: Mismatched) -> Judged:
        self.passed_over = at + 1  # a wrong side between two right ones breaks two links
        wrong = self._side_by_its_neighbours(at)
        if wrong is Wrong.EITHER:
            wrong = wrong_numbers.side_by_its_numbers(found)
        fault = wrong_numbers.fault_of(found, self.chain.relations[at])
        if wrong is Wrong.LEFT:
            fault = fault._replace(at=link.left.start)
        mended = None if wrong is Wrong.EITHER else wrong_numbers.corrected(found, wrong.value)
        link = self._reported(link, at, fault, wrong, mended)
        if link.fault and link.fault.correction:
            return link._replace(fault=link.fault._replace(fix=f"Write {shorten(link.fault.correction, 200)}"))
        return link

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

    def _may_be_accused(self, link: Judged, at: int) -> bool:
        has_sums = any(side.node and side.node.holds(Binder) for side in (link.left, link.right))
        drops_constants = not has_sums and any(gives_an_order_of_growth(self.chain.sides[end].text) for end in (0, -1))
        return not (
            self.chain.relations[at] != EQUALS
            or _LABELLED_VALUE.search(link.left.text)
            or any(_CONVOLUTION.search(side.text) for side in (link.left, link.right))
            or _IN_UNITS.search(link.right.text)
            or may_hold_two_things(self.chain, at)
            or link.left.maybe_applied & link.right.maybe_applied & _INDEXED_FUNCTIONS
            or drops_constants
        )

    def _accused(self, link: Judged, at: int) -> Judged:
        left, right = self.sides[at].node, link.right.node
        if left is None or right is None or (left is not link.left.node and is_identity(left, right, self.maths)):
            return link
        is_next_doubtful = self.outcomes[at + 1 : at + 2] == [Verdict.NOT_SHOWN]
        is_odd = is_next_doubtful and self._are_equal(self.sides[at], self.sides[at + 2])
        step = self._step(left, right, at, is_odd)
        if accused := self._by_a_false_law(link, at, step):
            return accused
        doubt = algebra.doubt_about(step, self.maths)
        if doubt is None:
            return self._restated(link, step) if not at and is_name(left) else link
        if self.systems.explain_letters(left, right) or holds_if_cut_elsewhere(self.chain, at, self._are_equal):
            return link
        self.passed_over = at + 1 if is_odd else -1
        wrong = self._side_by_its_neighbours(at)
        if wrong is Wrong.EITHER and not (self._is_left_in_doubt(at) or only_applies_a_capital(left, right)):
            first = self.sides[0].node
            is_left_given = at == 0 or (at == 1 and first is not None and is_name(first))
            wrong = side_by_its_mends(doubt, is_left_given, any(self.holds[at + 1 : at + 2]))
        mend = None if wrong is Wrong.EITHER else doubt.mend_of(wrong.value)
        mended = edited(self.sides[at + mend.side], mend.edit) if mend else None
        fault = wording.fault_of(doubt, link.left, link.right, wrong, step.place)
        return self._reported(link, at, fault, wrong, mended)._replace(mend=mend or doubt.mend)

    def _by_a_false_law(self, link: Judged, at: int, step: Step) -> Judged | None:
        true = false_laws.right_side_by_the_true_law(step.left, step.right, self.maths)
        if true is None or false_laws.is_qualified(link.right):
            return None
        if (doubt := algebra.doubt_about_a_law(step, self.maths)) is None:
            return None
        fault = wording.fault_of(doubt, link.left, link.right, Wrong.RIGHT, step.place)
        if self._is_left_in_doubt(at):
            return self._reported(link, at, fault, Wrong.EITHER, None)
        if true is step.left:
            return self._reported(link, at, fault._replace(fix="There is no such rule."), Wrong.RIGHT, None)
        mended = link.right.rewritten(tex_of(true))
        return self._reported(link, at, fault._replace(fix=f"The right side is {mended.text}."), Wrong.RIGHT, mended)

    def _restated(self, link: Judged, step: Step) -> Judged:
        """The name on the left was given another right side just before."""
        if not ((earlier := self.stated.get(step.left)) and earlier.node):
            return link
        doubt = algebra.doubt_about(replace(step, left=earlier.node, place=Place.RESTATED), self.maths)
        if not (doubt and _goes_on(earlier, link.right, doubt)):
            return link
        wrong = side_by_its_mends(doubt, True, any(self.holds[1:2]))
        mend = doubt.mend_of(1) if wrong is Wrong.RIGHT else None
        fault = wording.fault_of(doubt, earlier, link.right, Wrong.RIGHT if mend else Wrong.EITHER, Place.RESTATED)
        mended = edited(link.right, mend.edit) if mend else None
        return self._reported(link, 0, fault, Wrong.RIGHT, mended)._replace(mend=mend)


def _goes_on(earlier: Side, later: Side, doubt: Doubt) -> bool:
    """Whether a left side that is given again is worked on, and not given for another case."""
    if doubt.mend is None or doubt.mend.edit.slip not in (Slip.SIGN, Slip.EXPONENT, Slip.TRANSPOSE, Slip.LETTER):
        return False
    are_displayed = earlier.formula.span.kind == later.formula.span.kind == "display"
    between = later.formula.before
    follows = are_displayed and len(between) < _SHORT_REMARK and not _OPENS_AN_ITEM.search(between)
    return doubt.mend.edit.slip is Slip.TRANSPOSE or follows
