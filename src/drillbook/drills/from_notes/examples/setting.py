"""Where an example's task ends and its working begins, and which of the task's numbers may change."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from drillbook.drills.from_notes.examples import sides
from drillbook.drills.from_notes.examples.finding import Example
from drillbook.drills.from_notes.examples.numerals import Numeral
from drillbook.drills.from_notes.formulas.meanings import CONSTANTS, CRITICAL_VALUE
from drillbook.drills.ranges import Range, like
from drillbook.maths.syntax.tree import Function as F
from drillbook.maths.syntax.tree import Matrix, Negative, Node, Number, Product, Quotient, Row, is_call
from drillbook.notes.analysis.chains import Chain

SMALL = 12  # a whole number up to this may be a label, or a constant of a formula
_WORKING = re.compile(
    r"^[-*_# ]*(?:step|solution|answer|working|løsning|lösung|schritt|étape|paso|passo|soluzione|решение|шаг)\b",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE_START = re.compile(r"\n|(?<=[.?!] )")
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_BELONGS_TO_THE_WORLD = re.compile(r"(?:st|nd|rd|th)\b|[- ](?:sided|cards?|suits|faces|days in)|/[0-9]|[:×x^][0-9]")
_WORDS_FOR_PARTS = {"half": Fraction(1, 2), "quarter": Fraction(1, 4), "twice": Fraction(2)}
_WELL_KNOWN = set(map(Fraction, "9.8 52 100 180 360 1000".split()))
_CONVERSIONS = set(map(Fraction, "3.6 60 273 273.15 3600 1.6 1.602 9.109 9.11 1240 3.14 3.1416 2.58 1.64".split()))
_CONFIDENCE_LEVELS = set(map(Fraction, "90 95 99 0.9 0.95 0.99 0.01 0.05 0.1".split()))
_SCIENTIFIC = re.compile(r"-?[0-9.]+ ?\\(?:times|cdot) ?10\^\S+(?: ?\\[ ,;]|\Z)")
_IN_A_LIST = re.compile(r"\$?,(?: and)?(?:\\[ ,;]| )*\$?")
_IN_A_PLAIN_VALUE = re.compile(r"(?:[=($,&\[}]|\\\\|\\approx)\s*-?\s*\Z")
_AFTER_A_PLAIN_VALUE = re.compile(
    r"\s*(?:[$,)&\].;]|\\(?:\\|end|text|mathrm|%|q?quad|right|[ ,;])|\^\{?\\circ|\\times 10)"
)


def is_written_out(node: Node) -> bool:
    """A number or an array of numbers, with nothing to compute."""
    is_a_frame = isinstance(node, Negative | Matrix | Row) or is_call(node, F.PERCENT, F.DEGREES)
    return isinstance(node, Number) or (is_a_frame and all(map(is_written_out, node.parts())))


def _computes(chain: Chain) -> bool:
    """Unlike a formula in letters, or a given such as μ = E[X] = 5 or p = 1/20."""
    nodes = [sides.read(side.tokens) for side in chain.sides]
    last = nodes[-1].inner if isinstance(nodes[-1], Negative) else nodes[-1]
    if not (chain.relations and last and sides.has_a_value(last)):
        return False
    is_a_fraction = isinstance(last, Quotient | Product) and [type(part) for part in last.parts()] == [Number] * 2
    is_a_value = is_written_out(last) or is_a_fraction or bool(_SCIENTIFIC.match(chain.sides[-1].text))
    return not is_a_value or any(node and (sides.has_a_value(node) or len(node.walk()) > 4) for node in nodes[:-1])


def task_ends(example: Example, chains: Sequence[Chain]) -> list[int]:
    """At the first word of the working, or else at the sentence in which the first thing is computed."""
    offsets = {id(each.formula): each.offset for each in example.formulas}
    ends = [found.start() for found in [_WORKING.search(example.text)] if found]
    for chain in chains:
        if _computes(chain):
            before = example.text[: offsets[id(chain.formula)]].rstrip("$\n ")
            prose = re.sub(r"\$[^$]*\$", lambda found: "$" * len(found[0]), before)
            starts = [0, *(found.end() for found in _SENTENCE_START.finditer(prose))]
            is_a_lead_in = not re.search(r"[.?]\W*\Z", before) and not re.search("[0-9]", before[starts[-1] :])
            ends.append(starts[-1] if is_a_lead_in else len(example.text[: offsets[id(chain.formula)]].rstrip("$")))
            break
    return sorted({end for end in ends if end})


def options_for(given: Numeral) -> Range:
    return like(Fraction(2) if given.is_percent and given.value == 1 else given.value)


def numbers_in_words(text: str) -> set[Fraction]:
    words = set(re.findall("[a-z]+", text.lower()))
    known = {word: Fraction(number) for number, word in enumerate(_NUMBER_WORDS, 2)} | _WORDS_FOR_PARTS
    return {known[word] for word in words & known.keys()}


def is_well_known(value: Fraction) -> bool:
    """A constant of nature, with or without its power of ten, a critical value, or a factor between units."""
    digits = (float(f"{float(constant.value):e}".partition("e")[0]) for constant in CONSTANTS)
    is_of_nature = value.denominator > 1 and any(abs(value / each - 1) < 0.005 for each in digits)
    return is_of_nature or value in (*_WELL_KNOWN, *_CONVERSIONS, *CRITICAL_VALUE.options)


def _has_a_critical_value(numerals: Sequence[Numeral]) -> bool:
    return any(abs(numeral.value - each) < 0.006 for numeral in numerals for each in CRITICAL_VALUE.options)


def may_go_unused(given: Numeral, example: Example, numerals: Sequence[Numeral]) -> bool:
    """Another may be tied to the rest in a way that is not shown, as the 30 of "the 30th percentile" is."""
    is_a_level = given.value in _CONFIDENCE_LEVELS and _has_a_critical_value(numerals)
    is_in_a_fraction = re.search(r"=\s*\\[dt]?frac\{[0-9]+\}\{\Z", example.text[: given.start])
    return given.value <= 1 or given.is_a_script or is_a_level or bool(is_in_a_fraction)


def data_lists(example: Example, numerals: Sequence[Numeral], end: int) -> list[list[Numeral]]:
    """Three or more numbers of the task in a row, with commas between them."""
    runs: list[list[Numeral]] = []
    for numeral in (each for each in numerals if each.start < end and not each.is_a_script):
        if runs and _IN_A_LIST.fullmatch(example.text, runs[-1][-1].end, numeral.start):
            runs[-1].append(numeral)
        else:
            runs.append([numeral])
    return [run for run in runs if run[2:]]


def fixed_values(example: Example, numerals: Sequence[Numeral], end: int) -> Iterator[Fraction]:
    """Those that must stay: they are part of a formula, a name or the world, or are also said in words."""
    text = example.text
    for numeral in numerals:
        before, is_in_the_task = text[max(0, numeral.start - 12) : numeral.start], numeral.start < end
        is_plain = _IN_A_PLAIN_VALUE.search(before) and _AFTER_A_PLAIN_VALUE.match(text, numeral.end)
        is_of_a_formula = numeral.is_in_maths and (not is_plain or text[numeral.end] == "}")
        is_of_the_world = _BELONGS_TO_THE_WORLD.match(text, numeral.end) or re.search(r"[0-9][/:×x^]\Z", before)
        is_a_subscript = before.endswith(("_", "_{")) and numeral.value > 3
        if is_a_subscript or (is_in_the_task and (is_of_a_formula or is_of_the_world or numeral.value in _WELL_KNOWN)):
            yield numeral.value
        if len(options_for(numeral).options) < 2 and is_in_the_task:
            yield numeral.value
    in_the_task = Counter(each.value / (100 if each.is_percent else 1) for each in numerals if each.start < end)
    for share, times in in_the_task.items():
        if 0 < share < 1 and share.numerator == 1 and share * times >= 1:  # equal shares of a whole, as 0.5 and 0.5
            yield from (share, 100 * share)
    yield from numbers_in_words(f"{example.title} {text}")
    yield from _CONFIDENCE_LEVELS if _has_a_critical_value(numerals) else ()
    yield from map(Fraction, re.findall(r"[0-9]+(?:\.[0-9]+)?", re.sub(r"^\D*[0-9.]+|[1-3]D", "", example.title)))


def relations(
    values: Sequence[Fraction], percents: set[Fraction], has_totals: bool
) -> Iterator[tuple[Fraction, Fraction, dict[Fraction, int]]]:
    """Givens that may follow from others, as a total does: each with a constant, and multiples of those others."""
    shares = [value for value in values if 0 < value < 1]
    for group, whole in ((shares, Fraction(1)), ([value for value in values if value in percents], Fraction(100))):
        for parts in (group, *combinations(group, 2), *combinations(group, 3)):
            if sum(parts) == whole and (others := [part for part in parts if part != max(parts)]):
                yield max(parts), whole / parts.count(max(parts)), {part: -others.count(part) for part in others}
    for total in values if has_totals else ():
        smaller = [value for value in values if 0 < value < total]
        for parts in (smaller, *combinations(smaller, 2)):
            if sum(parts) == total:
                yield total, Fraction(0), {part: parts.count(part) for part in parts}
