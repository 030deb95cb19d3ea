"""Measures how varied a kind's instances are, and how far guessing gets."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from drillbook.drills.engine import asks_of, guess, is_verdict, largest_number, stream
from drillbook.drills.kind import Kind


class Rate(NamedTuple):
    """How often something gets the part `part` right. `choices` is 0 unless the part has few possible answers."""

    part: str
    choices: int
    success: float
    method: str = ""


class Quality(NamedTuple):
    kind: str
    level: int
    draws: int
    distinct: int
    largest: int
    guesses: list[Rate]
    shortcuts: list[Rate]


def measure(kind: Kind, level: int, seed: int, draws: int) -> Quality:
    drawn = list(islice(stream(kind, level, seed), draws))
    guesses, shortcuts = [], []
    for ask in asks_of(kind, level):
        values = [(instance, getattr(instance.case, ask.name)) for instance, _ in drawn]
        choices = (ask.choices or 2) if ask.witness or is_verdict(ask, values[0][1]) else 0
        right = [(instance, guess(ask, instance.case, value)) for instance, value in values if value is not None]
        guesses.append(Rate(ask.name, choices, max(Counter(answer for _, answer in right).values()) / draws))
        wins: Counter[str] = Counter()
        for instance, answer in right:
            for message, given in instance.wrong:
                if ask.name in given:
                    wins[message] += guess(ask, instance.case, given[ask.name]) == answer
        shortcuts += [Rate(ask.name, choices, won / draws, message) for message, won in wins.items()]
    texts = (text for _, variant in drawn for text in (variant.question, variant.result, *variant.steps, variant.check))
    distinct = len({repr(variant.given) for _, variant in drawn})
    return Quality(kind.name, level, draws, distinct, largest_number(*texts), guesses, shortcuts)
