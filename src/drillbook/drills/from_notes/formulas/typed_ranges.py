"""Reads a range as a learner types it, by bringing it into the form that a `drill` block has after "pick"."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from drillbook.drills.blocks.reading import BlockLine, read_pick
from drillbook.drills.ranges import Range
from drillbook.model.problems import Refused

_FEWEST_OPTIONS, _MOST_OPTIONS = 5, 200  # of an interval, which is then gone through in smaller or in larger steps
_MOST_STEPS, _MOST_SHOWN = 2_000, 12
_LARGEST_POWER = 40  # of ten
_NUMBER = r"-?(?:[0-9]{1,18}(?:\.[0-9]{1,18})?|\.[0-9]{1,18})(?:e[-+]?[0-9]{1,2})?"
_INTERVAL = re.compile(
    rf"(?:from )?({_NUMBER}) ?(?:\.\.\.?|…|to|-) ?({_NUMBER})(?:,? (?:step|by|in steps of) ({_NUMBER}))?"
)
_OTHER_INTERVALS = re.compile(rf"\Abetween ({_NUMBER}) and ({_NUMBER})|\A\[({_NUMBER})[,;] ?({_NUMBER})\]")
_WHOLE = re.compile(r",? ?\b(?:whole(?: numbers?)?|integers?)\b[:,]? ?")
_COMMA_IN_A_NUMBER = re.compile(r"(?<![0-9.,/])([0-9]+),([0-9]+)(?![0-9/]|[.,][0-9])")


class CannotUse(Exception):
    """What the learner has typed will not do. The message tells them why."""


def with_decimal_points(text: str) -> str:
    """A lone comma between digits is a decimal comma. Raises CannotUse where it may as well mark thousands."""

    def with_a_point(found: re.Match[str]) -> str:
        if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", found[0]):
            raise CannotUse(f"{found[0]} has two readings. Write {found[1]}{found[2]} or {found[1]}.{found[2]}.")
        return f"{found[1]}.{found[2]}"

    return _COMMA_IN_A_NUMBER.sub(with_a_point, re.sub(r"(?<=[0-9])\.{2,3}(?=[-0-9])", " .. ", text))


def read_range(typed: str, is_whole: bool, guessed: Range) -> Range:
    """With no numbers typed, the `guessed` range stands. Raises CannotUse."""
    text, says_whole = _WHOLE.subn("", re.sub("[−–—]", "-", " ".join(typed.lower().split())))
    is_whole = is_whole or says_whole > 0
    if re.fullmatch("[1-9][0-9]*,[0-9]{1,2}", text):
        raise CannotUse(f"{text} has two readings. Write {text.replace(',', '.')} or {text.replace(',', '; ')}.")
    text = re.sub(r" ?[x×*·] ?10\^\(?([-+]?[0-9]+)\)?", r"e\1", re.sub(" ?%", "e-2", text)).replace("°", "")
    text = _OTHER_INTERVALS.sub(lambda ends: "..".join(filter(None, ends.groups())), text)
    text = " ".join(with_decimal_points(text).split())
    if ends := _INTERVAL.fullmatch(text):
        options = _interval([Decimal(number) for number in ends.groups() if number], is_whole)
    elif text:
        options = list(map(Fraction, _picked(re.sub(r" ?[;,] ?| or | ", ",", text.strip("{}[] ,;"))).options))
    else:
        options = guessed.options
    options = [each for each in dict.fromkeys(options) if each.denominator == 1 or not is_whole]
    if not options:
        raise CannotUse("This range holds no whole number.")
    if any(abs(math.log10(abs(each))) > _LARGEST_POWER for each in options if each):
        raise CannotUse(f"A number may be as large as 1e{_LARGEST_POWER}, and as small as 1e-{_LARGEST_POWER}.")
    return Range(tuple(options), is_whole=is_whole)


def range_in_words(options: Sequence[Fraction]) -> str:
    """As it could be typed, unless it is long and uneven."""
    ordered = sorted(options)
    shown = list(map(_shown, ordered))
    steps = {high - low for low, high in zip(ordered, ordered[1:], strict=False)}
    if len(steps) == 1 and len(shown) >= _FEWEST_OPTIONS:
        return f"{shown[0]} to {shown[-1]}" + ("" if steps == {1} else f" in steps of {range_in_words([*steps])}")
    return ", ".join(shown if len(shown) <= _MOST_SHOWN else [*shown[:3], "…", shown[-1]])


def _shown(number: Fraction) -> str:
    short = f"{float(number):g}"
    return re.sub(r"e\+?(-?)0?", r"e\1", short if Fraction(short) == number else f"{float(number):.12g}")


def _picked(text: str) -> BlockLine:
    try:
        return read_pick(BlockLine("pick", 0, text), text)
    except Refused:
        raise CannotUse('This cannot be read. Write "1 to 10", "0.5 to 3 step 0.5" or "0.1, 0.5, 2".') from None


def _interval(numbers: Sequence[Decimal], is_whole: bool) -> Sequence[Fraction]:
    """Of two ends and perhaps a step. With none it goes by the last digit, as 0.1 to 0.9 goes in tenths."""
    if numbers[0] > numbers[1] or min(numbers[2:], default=1) <= 0:
        raise CannotUse("A range runs from the smaller number to the larger, in steps above 0.")
    power = max(number.adjusted() for number in numbers if number) if any(numbers) else 0  # a block has small numbers
    low, high, *step = (f"{number.scaleb(-power):f}" for number in numbers)
    line = _picked(" step ".join([f"{low}..{high}", *step]))
    unit, first, last = line.scale * Fraction(10) ** power, int(line.options[0]), int(line.options[-1])
    if step:
        if len(line.options) > _MOST_STEPS:
            raise CannotUse(f"A range may have {_MOST_STEPS:,} steps at most.")
        return [unit * each for each in line.options]
    if len(line.options) < _FEWEST_OPTIONS:
        unit, first, last = unit / 10, 10 * first, 10 * last
    while last - first > _MOST_OPTIONS or (is_whole and unit < 1):
        unit, first, last = unit * 10, -(-first // 10), last // 10
    return [unit * each for each in range(first, last + 1)]
