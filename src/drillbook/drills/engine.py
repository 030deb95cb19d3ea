"""Turns a kind's declaration into pools of proven, balanced variants."""

import importlib
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from drillbook.drills.answer_key import answer_key
from drillbook.drills.dice import Dice
from drillbook.drills.kind import Ask, Case, Kind, Values
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.drills.wording import write_out
from drillbook.maths.exact import cells, primitive, to_json
from drillbook.problems import DrillbookError

_BATCHES = 400
_PATIENCE = 150  # instances that were already used, seen in a row, before repeats are allowed
_NUMBER = re.compile(r"(?<![.\d])\d+")


class Instance(NamedTuple):
    given: Values
    case: Case
    wrong: list[tuple[str, Values]]


def load_kind(name: str) -> Kind:
    kind: Kind = importlib.import_module(f"drillbook.drills.kinds.{name.replace('-', '_')}").KIND
    return kind


def asks_of(kind: Kind, level: int) -> list[Ask]:
    return [ask for ask in kind.asks if level in ask.levels]


def guess(ask: Ask, case: Case, value: Any) -> Hashable:
    """Equal for two values that would be marked alike."""
    if value is None or ask.rule == "exact":
        return tuple(cells(value))
    if ask.rule == "signs":
        return tuple(map(abs, cells(value)))
    return tuple(primitive((value - getattr(case, ask.origin) if ask.origin else value).ravel()))


def is_verdict(ask: Ask, value: Any) -> bool:
    return isinstance(value, bool) or ask.choices > 0


def variants(kind: Kind, level: int, seed: int, count: int = POOL_SIZE) -> list[Variant]:
    return [variant for _, variant in islice(stream(kind, level, seed), count)]


def stream(kind: Kind, level: int, seed: int) -> Iterator[tuple[Instance, Variant]]:
    """Pool after pool, without end. An instance comes again only when new ones have grown scarce."""
    dice = Dice(seed, kind.name, level)
    used: set[Hashable] = set()
    while True:
        pool = _pool(kind, level, dice, used)
        yield from (pool[index] for index in dice.order(POOL_SIZE))


def _pool(kind: Kind, level: int, dice: Dice, used: set[Hashable]) -> list[tuple[Instance, Variant]]:
    asks = asks_of(kind, level)
    pool: list[tuple[Instance, Variant]] = []
    tried: set[Hashable] = set()
    answers: Counter[Hashable] = Counter()
    repeats = 0
    for given in (given for _ in range(_BATCHES) for given in kind.draw(dice, level)):
        identity = tuple(tuple(cells(value)) for value in given.values())
        if identity in tried:
            continue
        if identity in used and (repeats := repeats + 1) < _PATIENCE:
            continue
        tried.add(identity)
        case = Case(level=level, **given)
        vars(case).update(kind.solve(case))
        guesses = {(ask.name, guess(ask, case, getattr(case, ask.name))): _quota(ask, case) for ask in asks}
        if any(answers[answer] >= quota for answer, quota in guesses.items()):
            continue
        instance = Instance(given, case, list(_wrong_answers(kind, case)))
        # A wrong method may hit a verdict by chance, since its opposite would otherwise always win; never a number.
        hits = {(ask.name, message): _quota(ask, case) * verdict for ask, message, verdict in _hits(asks, instance)}
        if any(answers[hit] >= quota for hit, quota in hits.items()):
            continue
        _prove(kind, asks, instance)
        if (variant := _variant(kind, asks, instance)) is None:
            continue
        answers.update([*guesses, *hits])
        used.add(identity)
        pool.append((instance, variant))
        if len(pool) == POOL_SIZE:
            return pool
    raise DrillbookError(f"The drill {kind.name}, level {level}, could not fill its pool. This is a bug in Drillbook.")


def _quota(ask: Ask, case: Case) -> int:
    """How often one answer may be the right one in a pool."""
    value = getattr(case, ask.name)
    if ask.witness or value is None:
        return POOL_SIZE
    return -(-POOL_SIZE // (ask.choices or 2)) if is_verdict(ask, value) else POOL_SIZE // 6


def _wrong_answers(kind: Kind, case: Case) -> Iterator[tuple[str, Values]]:
    for mistake in kind.mistakes:
        with suppress(ZeroDivisionError):  # then the wrong method gives no answer at all
            if case.level in mistake.levels:
                yield mistake.message, mistake.gives(case)


def _hits(asks: Sequence[Ask], instance: Instance) -> Iterator[tuple[Ask, str, bool]]:
    """The parts that a wrong method gets right, and whether each is a verdict."""
    case = instance.case
    for message, values in instance.wrong:
        for ask in asks:
            right = getattr(case, ask.name)
            if ask.name in values and guess(ask, case, values[ask.name]) == guess(ask, case, right):
                yield ask, message, is_verdict(ask, right)


def _prove(kind: Kind, asks: Sequence[Ask], instance: Instance) -> None:
    answer = {ask.name: getattr(instance.case, ask.name) for ask in asks}
    if not kind.prove(Case(level=instance.case.level, **instance.given, **answer)):
        shown = {name: to_json(value) for name, value in {**instance.given, **answer}.items()}
        raise DrillbookError(f"An answer of the drill {kind.name} failed its proof, so nothing was written: {shown}")


def largest_number(*texts: str) -> int:
    return max(map(int, _NUMBER.findall(" ".join(texts))), default=0)


def _variant(kind: Kind, asks: Sequence[Ask], instance: Instance) -> Variant | None:
    case = instance.case
    text = write_out(kind.name, vars(case))
    if largest_number(*(line for lines in text.values() for line in lines)) > kind.largest:
        return None
    return Variant(
        given={name: to_json(value) for name, value in instance.given.items()},
        answer={ask.name: to_json(value) for ask in asks if (value := getattr(case, ask.name)) is not None},
        question="\n".join(text["question"]),
        result=" ".join(text["result"]),
        steps=tuple(text["working"]),
        check=" ".join(text["check"]),
        warning=" ".join(text["mistake"]),
        key=answer_key(asks, case, instance.wrong),
        picture=kind.picture(case) if kind.picture else "",
    )
