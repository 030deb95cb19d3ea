"""The engine: fills a pool with proven variants of a drill, so balanced that guessing does not pay."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple

from drillbook.drills.answer_key import answer_key
from drillbook.drills.dice import Dice
from drillbook.drills.drill import AnswerPart, DrillSource, G, Rejected, S, Values, WrongAnswer
from drillbook.drills.values import as_fraction, to_json
from drillbook.drills.variant import Variant
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.surds import Scalar
from drillbook.model.problems import DrillbookError

_MOST_BATCHES = 400
_REPEATS_PASSED_OVER = 150  # draws that an earlier pool has, before such draws are taken again
_MOST_IDLE_DRAWS = 600  # in a row that add nothing, once the pool will do
_FEW_ANSWERS = 7
_ROUNDINGS_APART = 4  # between the answer and what a mistake gives, in what a typed decimal may miss by


class Instance(NamedTuple, Generic[G, S]):
    """A member of a pool: its variant, and what that was made from."""

    givens: G
    solution: S
    parts: Sequence[AnswerPart]
    wrong: Sequence[WrongAnswer]
    variant: Variant


class TooFew(Exception):
    """A drill could not fill its pool from so many different draws."""

    def __init__(self, draws: int) -> None:
        self.draws = draws


def fill_pool(
    drill: DrillSource[G, S], dice: Dice, size: int, used: set[Hashable] | None = None
) -> list[Instance[G, S]]:
    """A pool, which is smaller than `size` where the drill has fewer instances. Raises TooFew.

    `used` gathers the draws of pool after pool, which then come again only when new ones have grown scarce.
    """
    return _Pool(drill, size).filled(dice, set() if used is None else used)


class _Solved(NamedTuple, Generic[G, S]):
    givens: G
    named: Values
    solution: S
    parts: Sequence[AnswerPart]
    marked: Sequence[Hashable]  # each part's value, as it is marked


class _Pool(Generic[G, S]):
    def __init__(self, drill: DrillSource[G, S], size: int) -> None:
        self.drill, self.size, self.enough = drill, size, min(drill.fewest, size)
        self.members: list[Instance[G, S]] = []
        # For each part: how often each answer is the right one, and how often each mistake gives the right one.
        self.successes: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
        self.spare: list[_Solved[G, S]] = []  # whose answer is in the pool often enough

    def filled(self, dice: Dice, used: set[Hashable]) -> list[Instance[G, S]]:
        tried: set[Hashable] = set()
        repeats = idle = 0
        for givens in (givens for _ in range(_MOST_BATCHES) for givens in self.drill.draw(dice)):
            if (idle := idle + 1) > _MOST_IDLE_DRAWS and len(self.members) >= self.enough:
                break
            named = self.drill.named(givens)
            identity = tuple([tuple(cells(value)) for value in named.values()])
            if identity in tried or (identity in used and (repeats := repeats + 1) < _REPEATS_PASSED_OVER):
                continue
            tried.add(identity)
            if self._offer(givens, named):
                used.add(identity)
                idle = 0
            if len(self.members) == self.size:
                return self.members
        # With very few possible answers, each has to come more often.
        if any(len(answers) < _FEW_ANSWERS for answers in self.successes.values()):
            for solved in self.spare[: self.size - len(self.members)]:
                self._admit(solved)
        if len(self.members) < self.enough:
            raise TooFew(len(tried))
        return self.members

    def _offer(self, givens: G, named: Values) -> bool:
        try:
            solution = self.drill.solve(givens)
        except Rejected:
            return False
        parts = self.drill.parts(givens, solution)
        solved = _Solved(givens, named, solution, parts, [part.as_marked(part.value) for part in parts])
        tallies = [(self.successes[part.name], part, answer) for part, answer in zip(parts, solved.marked, strict=True)]
        if any(tally.get(answer, 0) >= self._quota(part) for tally, part, answer in tallies):
            if len(self.spare) < self.size:
                self.spare.append(solved)
            return False
        if not self._admit(solved):
            return False
        for tally, _, answer in tallies:
            tally[answer] += 1
        return True

    def _admit(self, solved: _Solved[G, S]) -> bool:
        givens, _, solution, parts, marked = solved
        wrong = list(self.drill.mistakes(givens, solution))
        hits = {
            (part.name, message): part
            for part, right in zip(parts, marked, strict=True)
            for message in _hits(part, right, wrong)
        }
        # A wrong method may hit a verdict by chance, since its opposite would otherwise always win; never a number.
        for (name, message), part in hits.items():
            if not part.is_verdict or self.successes[name][message] >= self._quota(part):
                return False
        try:
            variant = self._proven_variant(solved, wrong)
        except Rejected:
            return False
        for name, message in hits:
            self.successes[name][message] += 1
        self.members.append(Instance(givens, solution, parts, wrong, variant))
        return True

    def _quota(self, part: AnswerPart) -> int:
        """How often one answer to the part may be the right one."""
        if part.backs_a_verdict or part.value is None:
            return self.size
        return -(-self.size // (part.choices or 2)) if part.is_verdict else max(1, self.size // 6)

    def _proven_variant(self, solved: _Solved[G, S], wrong: Sequence[WrongAnswer]) -> Variant:
        drill, (givens, named, solution, parts, _) = self.drill, solved
        given = {name: to_json(value) for name, value in named.items() if value is not None}
        answer = {part.name: to_json(part.value) for part in parts if part.value is not None}
        if not drill.prove(givens, solution):
            shown = given | answer
            raise DrillbookError(
                f"An answer of the drill {drill.name} failed its proof, so nothing was written: {shown}"
            )
        text = drill.write(givens, solution)
        key = answer_key(parts, wrong, text.hint)
        return Variant(
            given, answer, text.question, text.result, text.steps, text.check, text.warning, key, text.picture
        )


def _hits(part: AnswerPart, right: Hashable, wrong: Sequence[WrongAnswer]) -> Iterator[str]:
    """The message of each wrong method that gets the part right, or so nearly that it would pass for rounding."""
    results = [(message, values[part.name]) for message, values in wrong if part.name in values]
    within = part.within if part.rule == "exact" and results else None
    margins = [(as_fraction(cell), _ROUNDINGS_APART * within(cell)) for cell in cells(part.value)] if within else []
    for message, value in results:
        if part.as_marked(value) == right or (margins and _is_within(cells(value), margins)):
            yield message


def _is_within(numbers: Sequence[Scalar], margins: Sequence[tuple[Fraction, Fraction]]) -> bool:
    pairs = zip(map(as_fraction, numbers), margins, strict=True)
    return len(numbers) == len(margins) and all(abs(number - right) <= margin for number, (right, margin) in pairs)
