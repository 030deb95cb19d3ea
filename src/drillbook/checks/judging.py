"""Goes through a note's chains in order, and judges each link: it confirms broadly, and accuses narrowly."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from drillbook.checks import arithmetic, false_laws, wrong_numbers, wrong_steps
from drillbook.checks.algebra import FalseStep, false_step
from drillbook.checks.arithmetic import Mismatched
from drillbook.checks.corrections import edited, equation_of
from drillbook.checks.fault import Fault
from drillbook.checks.letters import letters
from drillbook.checks.link import ChainLink, links_of
from drillbook.checks.mending import Mend
from drillbook.checks.misreadings import may_be_misread_as_written
from drillbook.checks.other_cuts import holds_if_cut_elsewhere
from drillbook.checks.other_systems import OtherSystems
from drillbook.checks.step import OpenStep, StepPlace
from drillbook.checks.verdicts import CONFIRMED, LinkVerdict, is_identity, verdict_on
from drillbook.checks.words import CheckWords, stands_in_last_sentence
from drillbook.checks.wrong_side import WrongSide, side_by_its_mends
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.identity import may_be_identity
from drillbook.maths.syntax.edits import Slip
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node, Number
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.definitions import Definitions, is_closed, is_name
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.rows import EQUALS

_SHORT_REMARK = 100  # characters
_NEIGHBOURS = 3  # sides, each way


class Accusation(NamedTuple):
    """A fault, with the side that it is reported at, and the edit that mends it if that is known."""

    side: Side
    fault: Fault
    mend: Mend | None = None


class JudgedLink(NamedTuple):
    """What the checks have found of one link."""

    left: Side
    right: Side
    verdict: LinkVerdict
    accusation: Accusation | None = None


def judge_links(maths: NoteMaths) -> Iterator[JudgedLink]:
    """Every link of the note, each judged by what stands before it."""
    definitions, scope, systems = Definitions(), -1, OtherSystems(maths)
    stated: dict[Node, Side] = {}  # the last side that each left side was given in this scope
    for chain in maths.chains:
        if not chain.relations:
            continue
        formula = chain.formula
        if formula.scope != scope:
            scope, stated = formula.scope, {}
            definitions.enter(scope)
        if not (formula.is_asserted or any(side.formula.is_asserted for side in chain.sides)):  # so it is not parsed
            yield from (JudgedLink(left, right, LinkVerdict.UNREAD) for left, right in pairwise(chain.sides))
            continue
        judge = _ChainJudge(chain, maths, definitions, stated, systems)
        judged = list(map(judge.judged, judge.links))
        yield from judged
        if formula.is_asserted:
            definitions.learn(chain)
            if (subject := chain.sides[0].node) and set(chain.relations) == {EQUALS}:
                stated[subject] = judge.sides[-1]
        if any(link.accusation for link in judged):
            definitions.sure.clear()  # one wrong value would be held against every later line


class _ChainJudge:
    """Judges the links of one chain in order. The verdicts on a link's neighbours tell which side is wrong."""

    def __init__(
        self, chain: Chain, maths: NoteMaths, definitions: Definitions, stated: dict[Node, Side], systems: OtherSystems
    ) -> None:
        self.chain, self.maths, self.stated, self.systems = chain, maths, stated, systems
        self.links = links_of(chain, maths)
        self.outcomes = [verdict_on(link, definitions, systems) for link in self.links]
        self.holds = [outcome in CONFIRMED for outcome in self.outcomes]
        self.sides = list(chain.sides)  # as they are mended, so that one slip is reported once
        self.passed_over = -1  # a link whose left side has been reported

    def judged(self, link: ChainLink) -> JudgedLink:
        outcome, accusation = self.outcomes[link.at], None
        if isinstance(outcome, Fault):
            accusation = Accusation(link.right, outcome)
        elif link.at == self.passed_over:
            pass
        elif isinstance(outcome, Mismatched):
            accusation = self._in_numbers(link, outcome)
        elif outcome is LinkVerdict.NOT_SHOWN and link.relation == EQUALS:
            accusation = self._in_letters(link)
        verdict = outcome if isinstance(outcome, LinkVerdict) else LinkVerdict.UNREAD
        return JudgedLink(link.left, link.right, verdict, accusation)

    def _in_numbers(self, link: ChainLink, found: Mismatched) -> Accusation | None:
        if holds_if_cut_elsewhere(link, self._are_equal):
            return None
        self.passed_over = link.at + 1  # a wrong side between two right ones breaks two links
        wrong = self._side_by_its_neighbours(link.at)
        if wrong is WrongSide.EITHER:
            wrong = wrong_numbers.side_by_its_numbers(found)
        fault = wrong_numbers.fault_of(found, link.relation)
        if wrong is WrongSide.LEFT:
            fault = fault._replace(at=link.left.start)
        mended = None if wrong is WrongSide.EITHER else wrong_numbers.corrected(found, wrong.value)
        side, fault, _ = self._accusation(link, fault, wrong, mended)
        return Accusation(side, fault._replace(fix=f"Write {shorten(fault.correction, 200)}") if mended else fault)

    def _in_letters(self, link: ChainLink) -> Accusation | None:
        left, right = self.sides[link.at].node, link.right.node
        if left is None or right is None:
            return None
        # Most links give a value or a definition: their sides share no letter, and none cancels.
        may_be_a_step = not letters(left).isdisjoint(letters(right)) or may_be_identity(left, right)
        earlier = self.stated.get(left) if not link.at and is_name(left) else None
        if not (may_be_a_step or earlier) or may_be_misread_as_written(link):
            return None
        if left is not link.left.node and is_identity(left, right, self.maths):
            return None
        step = self._step(link, left, right)
        if accusation := self._by_a_false_law(link, step):
            return accusation
        if found := false_step(step):
            return self._by_its_mends(link, step, found)
        return self._restated(link, step, earlier) if earlier else None

    def _step(self, link: ChainLink, left: Node, right: Node) -> OpenStep:
        at, statement = link.at, self.chain.statement
        is_next_open = self.outcomes[at + 1 : at + 2] == [LinkVerdict.NOT_SHOWN]
        return OpenStep(
            left,
            right,
            StepPlace.LATER if at else StepPlace.FIRST,
            self.maths,
            has_true_neighbour=any(self.holds[max(0, at - 1) : at + 2]),
            may_be_an_equation=statement.has_arrow
            or bool(statement.remarks)
            or stands_in_last_sentence(CheckWords.OPENS_AN_EQUATION, link.left.formula.before),
            is_odd_one_out=is_next_open and self._are_equal(self.sides[at], self.sides[at + 2]),
            follows_an_arrow=statement.has_arrow,
            ends_in_0_or_1=self.sides[-1].node in (Number("0"), Number("1")),
        )

    def _by_a_false_law(self, link: ChainLink, step: OpenStep) -> Accusation | None:
        if not (applied := false_laws.applied_in(step, link.right.formula)):
            return None
        found, true = applied
        fault = wrong_steps.fault_of(found, link.left, link.right, WrongSide.RIGHT, step)
        if self._is_left_in_doubt(link.at):
            return self._accusation(link, fault, WrongSide.EITHER, None)
        mended = link.right.rewritten(tex_of(true)) if true else None
        fix = f"The right side is {mended.text}." if mended else "There is no such rule."
        return self._accusation(link, fault._replace(fix=fix), WrongSide.RIGHT, mended)

    def _by_its_mends(self, link: ChainLink, step: OpenStep, found: FalseStep) -> Accusation | None:
        if self.systems.explain_letters(step.left, step.right) or holds_if_cut_elsewhere(link, self._are_equal):
            return None
        at = link.at
        self.passed_over = at + 1 if step.is_odd_one_out else -1
        wrong = self._side_by_its_neighbours(at)
        if wrong is WrongSide.EITHER and not self._is_left_in_doubt(at):
            first = self.sides[0].node
            is_left_given = at == 0 or (at == 1 and first is not None and is_name(first))
            wrong = side_by_its_mends(found, is_left_given, any(self.holds[at + 1 : at + 2]))
        mend = None if wrong is WrongSide.EITHER else found.mend_of(wrong.value)
        mended = edited(self.sides[at + mend.side], mend.edit) if mend else None
        fault = wrong_steps.fault_of(found, link.left, link.right, wrong, step)
        return self._accusation(link, fault, wrong, mended)._replace(mend=mend or found.mend)

    def _restated(self, link: ChainLink, step: OpenStep, earlier: Side) -> Accusation | None:
        """The name on the left was given the right side `earlier` just before."""
        if earlier.node is None:
            return None
        step = replace(step, left=earlier.node, place=StepPlace.RESTATED)
        if not ((found := false_step(step)) and _goes_on(earlier, link.right, found)):
            return None
        mend = found.mend_of(1) if side_by_its_mends(found, True, any(self.holds[1:2])) is WrongSide.RIGHT else None
        fault = wrong_steps.fault_of(found, earlier, link.right, WrongSide.RIGHT if mend else WrongSide.EITHER, step)
        mended = edited(link.right, mend.edit) if mend else None
        return self._accusation(link, fault, WrongSide.RIGHT, mended)._replace(mend=mend)

    def _accusation(self, link: ChainLink, fault: Fault, wrong: WrongSide, mended: Side | None) -> Accusation:
        """`mended` is the wrong side, corrected. Whatever is rightly made of a wrong side is wrong too."""
        at = link.at
        end = next((later for later in range(at + 1, len(self.holds)) if not self.holds[later]), len(self.holds))
        first, last = (at + 1 if wrong is WrongSide.RIGHT else at), (at if wrong is WrongSide.LEFT else end)
        doubted = tuple(self.chain.sides[first : last + 1])
        fault = fault._replace(doubted=doubted, equation=(link.left, link.right), relation=link.relation)
        if mended:
            self.sides[first] = mended
            correction = equation_of(self.sides[at], link.relation, self.sides[at + 1])
            fault = fault._replace(correction=correction, mended=mended.text)
        return Accusation(link.left if wrong is WrongSide.LEFT else link.right, fault)

    def _are_equal(self, one: Side, other: Side) -> bool:
        if not (one.node and other.node):
            return False
        if not (is_closed(one.node) and is_closed(other.node)):
            return not is_name(one.node) and is_identity(one.node, other.node, self.maths)
        with suppress(*FAILURES):
            return arithmetic.compare(one.node, other.node, {}, {}).agree
        return False

    def _is_left_in_doubt(self, at: int) -> bool:
        """It does not follow from the side before it either, though that has the same letters."""
        if not at or self.holds[at - 1] or self.sides[at] is not self.chain.sides[at]:
            return False
        earlier, left = self.sides[at - 1].node, self.sides[at].node
        if earlier is None or left is None or (at == 1 and is_name(earlier)):
            return False
        return letters(earlier) <= letters(left)

    def _side_by_its_neighbours(self, at: int) -> WrongSide:
        """A side that agrees with a neighbour is the right one."""
        left, right = self.sides[at : at + 2]
        earlier, later = self.sides[max(0, at - _NEIGHBOURS) : at], self.sides[at + 2 : at + 2 + _NEIGHBOURS]
        was_mended = left is not self.chain.sides[at]
        if was_mended or (at > 0 and self.holds[at - 1]) or any(self._are_equal(left, side) for side in later):
            return WrongSide.RIGHT
        return WrongSide.LEFT if any(self._are_equal(side, right) for side in earlier) else WrongSide.EITHER


def _goes_on(earlier: Side, later: Side, found: FalseStep) -> bool:
    """Whether a left side that is given again is worked on, and not given for another case."""
    if found.mend is None or found.mend.edit.slip not in (Slip.SIGN, Slip.EXPONENT, Slip.TRANSPOSE, Slip.LETTER):
        return False
    are_displayed = earlier.formula.span.kind == later.formula.span.kind == "display"
    between = later.formula.before
    opens_an_item = re.search(r"(?m)^[>\s]*(?:[-+*] |\w{1,2}[.)] |\*\*)", between)
    follows = are_displayed and len(between) < _SHORT_REMARK and not opens_an_item
    return found.mend.edit.slip is Slip.TRANSPOSE or follows
