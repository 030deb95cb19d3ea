"""Measures how varied a built-in kind's instances are, and how far guessing gets."""

from collections import Counter
from typing import NamedTuple

from drillbook.drills.builtin.pools import KindLevel, largest_number, load_kind


class SuccessRate(NamedTuple):
    """How often something gets the part `part` right. `choices` is 0 unless the part has few possible answers."""

    part: str
    choices: int
    success: float
    method: str = ""


class Quality(NamedTuple):
    """The measures of one level of a kind, over so many draws."""

    kind: str
    level: int
    draws: int
    distinct: int
    largest: int
    guesses: list[SuccessRate]  # of the best fixed answer to each part
    shortcuts: list[SuccessRate]  # of each known mistake


def measure(name: str, level: int, seed: int, draws: int) -> Quality:
    """Draws so many instances of that kind and level, and measures them."""
    drawn = KindLevel(name, load_kind(name), level).instances(seed, draws)
    guesses, shortcuts = [], []
    for index, first in enumerate(drawn[0].parts):
        choices = (first.choices or 2) if first.backs_a_verdict or first.is_verdict else 0
        asked = [(each.parts[index], each.wrong) for each in drawn if each.parts[index].value is not None]
        answers = Counter(part.as_marked(part.value) for part, _ in asked)
        guesses.append(SuccessRate(first.name, choices, max(answers.values()) / draws))
        wins: Counter[str] = Counter()
        for part, mistakes in asked:
            for message, values in mistakes:
                if part.name in values:
                    wins[message] += part.as_marked(values[part.name]) == part.as_marked(part.value)
        shortcuts += [SuccessRate(first.name, choices, won / draws, message) for message, won in wins.items()]
    variants = [instance.variant for instance in drawn]
    texts = (text for variant in variants for text in (variant.question, variant.result, *variant.steps, variant.check))
    distinct = len({repr(variant.given) for variant in variants})
    return Quality(name, level, draws, distinct, largest_number(*texts), guesses, shortcuts)
