"""Turns a kind's declaration into pools of proven, balanced variants."""

import importlib
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from drillbook.drills.builtin.catalogue import module_of
from drillbook.drills.builtin.wording import write_out
from drillbook.drills.dice import Dice
from drillbook.drills.kind import Ask, Case, Kind, Rejected, Values, marked_as
from drillbook.drills.marking.answer_key import answer_key
from drillbook.drills.values import as_fraction, to_json
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.maths.evaluation.exact import cells
from drillbook.model.problems import DrillbookError

_BATCHES = 400
_PATIENCE = 150  # instances that were already used, seen in a row, before repeats are allowed
_IDLE = 600  # draws in a row with nothing new, once the pool will do
_FEW_ANSWERS = 7
_ROUNDINGS_APART = 4  # between the answer and what a mistake gives, in what a typed decimal may miss by
_NUMBER = re.compile(r"\d(?<![.\d].)\d*")  # not after a point; the search skips to its opening digit


class Instance(NamedTuple):
    given: Values
    case: Case
    wrong: list[tuple[str, Values]]


class TooFew(Exception):
    def __init__(self, draws: int, rejections: Counter[tuple[Any, ...]]) -> None:
        self.draws, self.rejections = draws, rejections


def load_kind(name: str) -> Kind:
    kind: Kind = importlib.import_module(module_of(name)).KIND
    return kind


def asks_of(kind: Kind, level: int) -> list[Ask]:
    return [ask for ask in kind.asks if level in ask.levels]


def guess(ask: Ask, case: Case, value: Any) -> Hashable:
    """Equal for two values that would be marked alike."""
    return marked_as(ask.rule, value - getattr(case, ask.origin) if ask.origin and value is not None else value)


def is_verdict(ask: Ask, value: Any) -> bool:
    return isinstance(value, bool) or ask.choices > 0


def variants(kind: Kind, level: int, seed: int, count: int = POOL_SIZE) -> list[Variant]:
    return [variant for _, variant in islice(stream(kind, level, seed), count)]


def stream(kind: Kind, level: int, seed: int) -> Iterator[tuple[Instance, Variant]]:
    """Pool after pool, without end. An instance comes again only when new ones have grown scarce."""
    dice = Dice(seed, kind.name, level)
    used: set[Hashable] = set()
    while True:
        try:
            pool = _Pool(kind, level, POOL_SIZE, used).filled(dice)
        except TooFew:
            message = f"The drill {kind.name}, level {level}, could not fill its pool. This is a bug in Drillbook."
            raise DrillbookError(message) from None
        yield from (pool[index] for index in dice.order(len(pool)))


def pool_of(kind: Kind, dice: Dice, size: int) -> list[tuple[Instance, Variant]]:
    """Of a kind that has one level. It is smaller where the kind has fewer instances. Raises TooFew."""
    return _Pool(kind, 1, size, set()).filled(dice)


class _Pool:
    def __init__(self, kind: Kind, level: int, size: int, used: set[Hashable]) -> None:
        self.kind, self.level, self.size, self.used, self.asks = kind, level, size, used, asks_of(kind, level)
        self.members: list[tuple[Instance, Variant]] = []
        self.answers: Counter[Hashable] = Counter()  # how often each is the right one, or a mistake gives it
        self.spare: list[tuple[Values, Case]] = []  # whose answer is in the pool often enough
        self.rejections: Counter[tuple[Any, ...]] = Counter()

    def filled(self, dice: Dice) -> list[tuple[Instance, Variant]]:
        tried: set[Hashable] = set()
        repeats = idle = 0
        for given in (given for _ in range(_BATCHES) for given in self.kind.draw(dice, self.level)):
            if (idle := idle + 1) > _IDLE and len(self.members) >= min(self.kind.fewest, self.size):
                break
            identity = tuple(tuple(cells(value)) for value in given.values())
            if identity in tried or (identity in self.used and (repeats := repeats + 1) < _PATIENCE):
                continue
            tried.add(identity)
            if self._offer(given):
                self.used.add(identity)
                idle = 0
            if len(self.members) == self.size:
                return self.members
        # With very few possible answers, each has to come more often.
        if any(sum(key[0] == ask.name for key in self.answers) < _FEW_ANSWERS for ask in self.asks):  # type: ignore[index]
            for given, case in self.spare[: self.size - len(self.members)] if self.kind.write else ():
                self._admit(given, case, {})
        if len(self.members) < min(self.kind.fewest, self.size):
            raise TooFew(len(tried), self.rejections)
        return self.members

    def _offer(self, given: Values) -> bool:
        case = Case(level=self.level, **given)
        try:
            vars(case).update(self.kind.solve(case))
        except Rejected as rejection:
            self.rejections[rejection.args] += 1
            return False
        guesses: dict[Hashable, int] = {
            (ask.name, guess(ask, case, getattr(case, ask.name))): self._quota(ask, case) for ask in self.asks
        }
        if any(self.answers[answer] >= quota for answer, quota in guesses.items()):
            self.spare += [(given, case)] * (len(self.spare) < self.size)
            return False
        return self._admit(given, case, guesses)

    def _admit(self, given: Values, case: Case, guesses: Mapping[Hashable, int]) -> bool:
        instance = Instance(given, case, list(_wrong_answers(self.kind, case)))
        # A wrong method may hit a verdict by chance, since its opposite would otherwise always win; never a number.
        hits = {
            (ask.name, message): self._quota(ask, case) * verdict
            for ask, message, verdict in _hits(self.asks, instance)
        }
        if any(self.answers[hit] >= quota for hit, quota in hits.items()):
            return False
        try:
            _prove(self.kind, self.asks, instance)
            variant = _variant(self.kind, self.asks, instance)
        except Rejected as rejection:
            self.rejections[rejection.args] += 1
            return False
        self.answers.update([*guesses, *hits])
        self.members.append((instance, variant))
        return True

    def _quota(self, ask: Ask, case: Case) -> int:
        """How often one answer may be the right one."""
        value = getattr(case, ask.name)
        if ask.witness or value is None:
            return self.size
        return -(-self.size // (ask.choices or 2)) if is_verdict(ask, value) else max(1, self.size // 6)


def _wrong_answers(kind: Kind, case: Case) -> Iterator[tuple[str, Values]]:
    for mistake in kind.mistakes:
        with suppress(ZeroDivisionError):  # then the wrong method gives no answer at all
            if case.level in mistake.levels:
                yield mistake.message(case) if callable(mistake.message) else mistake.message, mistake.gives(case)


def _hits(asks: Sequence[Ask], instance: Instance) -> Iterator[tuple[Ask, str, bool]]:
    """The parts that a wrong method gets right, and whether each is a verdict."""
    case = instance.case
    for message, values in instance.wrong:
        for ask in asks:
            right = getattr(case, ask.name)
            if ask.name not in values:
                continue
            wrong = values[ask.name]
            if guess(ask, case, wrong) == guess(ask, case, right) or _passes_for_rounding(ask, wrong, right):
                yield ask, message, is_verdict(ask, right)


def _passes_for_rounding(ask: Ask, wrong: Any, right: Any) -> bool:
    if not ask.within or ask.rule != "exact" or len(cells(wrong)) != len(cells(right)):
        return False
    pairs = zip(cells(wrong), cells(right), strict=True)
    return all(
        abs(as_fraction(one) - as_fraction(other)) <= _ROUNDINGS_APART * ask.within(other) for one, other in pairs
    )


def _prove(kind: Kind, asks: Sequence[Ask], instance: Instance) -> None:
    answer = {ask.name: getattr(instance.case, ask.name) for ask in asks}
    if not kind.prove(instance.case if kind.write else Case(level=instance.case.level, **instance.given, **answer)):
        shown = {name: to_json(value) for name, value in {**instance.given, **answer}.items()}
        raise DrillbookError(f"An answer of the drill {kind.name} failed its proof, so nothing was written: {shown}")


def largest_number(*texts: str) -> int:
    return max(map(int, set(_NUMBER.findall(" ".join(texts)))), default=0)


def _variant(kind: Kind, asks: Sequence[Ask], instance: Instance) -> Variant:
    case = instance.case
    text = kind.write(case) if kind.write else write_out(kind.wording, vars(case))
    if not kind.write and largest_number(*text[:2], *text.steps, text.check, text.warning) > kind.largest:
        raise Rejected("a number is too large")
    answers = {ask.name: value for ask in asks if (value := getattr(case, ask.name)) is not None}
    return Variant(
        given={name: to_json(value) for name, value in instance.given.items()},
        answer={name: to_json(value) for name, value in {**answers, **getattr(case, "expressions", {})}.items()},
        question=text.question,
        result=text.result,
        steps=text.steps,
        check=text.check,
        warning=text.warning,
        key=answer_key(asks, case, instance.wrong, text.hint),
        picture=kind.picture(case) if kind.picture else "",
    )
