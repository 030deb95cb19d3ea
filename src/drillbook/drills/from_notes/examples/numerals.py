"""The numbers that an example shows: where each stands, and how another is written in its place."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from drillbook.drills import values
from drillbook.drills.from_notes.examples.example import TOO_LONG, PlacedFormula, WorkedExample
from drillbook.drills.ranges import like
from drillbook.drills.words import DrillWords, either
from drillbook.maths.evaluation.evaluate import number_of
from drillbook.maths.printing import latex
from drillbook.maths.syntax.tokens import nesting, tokenize
from drillbook.maths.syntax.tree import NotUnderstood
from drillbook.model.card import CannotMakeCard
from drillbook.notes.language import language_of

Changes = dict[tuple[int, int], str]  # the new text for each stretch of an example
_IN_PROSE = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,30}(?:\.[0-9]{1,30})?")
_IS_A_LABEL = (  # as in "2. Divide", "Step 2", "Q2" and "2D"
    r"(?m)(?:^[-*_# (]*(?=[0-9]{1,2}[.)][*_]* )|(?i:\b{}) ?|(?<![^\W\d_])[^\W\d_]{1,2}(?=[0-9]))"
    r"([0-9]+(?:\.[0-9]+)*)|\b([1-3])D\b"
)
_PARTS = (Fraction(1, 2), Fraction(1, 4), Fraction(2))
_MOST_NUMERALS = 200
_OVER_TEN = re.compile(r"(?<![0-9.])10\^\{?-?\Z")
_NEEDS_NO_BRACES = re.compile(r"(?:[-+=,&({\[/$<>]|(?<!frac)(?<!sqrt)[ ]|\\\\)\Z")


class Numeral(NamedTuple):
    """A number without its sign. It may be a fraction."""

    start: int
    end: int
    value: Fraction
    written: str
    is_in_maths: bool
    is_percent: bool = False
    is_a_script: bool = False  # a subscript, an exponent, or the 10 under one
    is_of_a_power_of_ten: bool = False

    @property
    def alike(self) -> tuple[Fraction, ...]:
        """The numbers that may take its place as a given."""
        return like(Fraction(2) if self.is_percent and self.value == 1 else self.value).options

    @property
    def places(self) -> int:
        """How many decimal places it is written with."""
        return len(self.written.rpartition(".")[2]) if "." in self.written else 0

    @property
    def is_a_fraction(self) -> bool:
        return "/" in self.written or "frac" in self.written

    def shows(self, value: float) -> bool:
        """Whether it is that value, exactly or rounded to at least two figures."""
        gap = abs(value - float(self.value))
        may_be_rounded = self.places > 0 and len(self.written.replace(".", "").lstrip("0")) > 1
        return gap <= 1e-9 * abs(value) + 1e-12 or (may_be_rounded and gap <= 0.5001 * 10.0**-self.places)


def numerals_of(example: WorkedExample) -> list[Numeral]:
    """In reading order, less those that only number a step. Raises CannotMakeCard."""
    prose = example.text
    for each in example.formulas:
        prose = prose[: each.offset] + " " * len(each.formula.tex) + prose[each.offset + len(each.formula.tex) :]
    labels = re.finditer(_IS_A_LABEL.replace("{}", either(DrillWords.NUMBERED)), prose)
    numbering = {found.start(found.lastindex or 0) for found in labels}
    numerals = [
        Numeral(*found.span(), Fraction(found[0].replace(",", "")), found[0], False, _is_percent(prose, found.end()))
        for found in _IN_PROSE.finditer(prose)
        if found.start() not in numbering
    ]
    try:
        numerals += (numeral for each in example.formulas for numeral in _in_maths(each))
    except (NotUnderstood, ValueError):
        raise CannotMakeCard("One of the example's numbers cannot be read.") from None
    if len(numerals) > _MOST_NUMERALS:
        raise CannotMakeCard(TOO_LONG)
    return sorted(numerals)


def numbers_in_words(text: str) -> set[Fraction]:
    """As "four", "half" and "twice"."""
    phrases = language_of("").phrases  # English alone, as each word's value is its place in the list
    known = {word: Fraction(number) for number, word in enumerate(phrases(DrillWords.NUMBER_WORDS), 2)}
    known.update(zip(phrases(DrillWords.PART_WORDS), _PARTS, strict=True))
    return {known[word] for word in re.findall("[a-z]+", text.lower()) if word in known}


def _is_percent(text: str, end: int) -> bool:
    return bool(re.compile(rf"\s*(?:\\[, ])?\s*(?:\\?%|{either(DrillWords.PERCENT)})").match(text, end))


def _in_maths(placed: PlacedFormula) -> Iterator[Numeral]:
    tex, tokens = placed.formula.tex, tokenize(placed.formula.tex)
    scripts: list[bool] = []  # for each open bracket
    for at, token in enumerate(tokens):
        before, after = tokens[at - 1].text if at else "", tokens[at + 1].text if tokens[at + 1 :] else ""
        if step := nesting(token.text):
            scripts = [*scripts, before in ("_", "^")] if step > 0 else scripts[:-1]
        elif token.text[-1].isdigit() and token.text[0] != "\\":
            is_a_script = before in ("_", "^") or any(scripts) or (token.text, after) == ("10", "^")
            is_cut = token.text[1:] and token.text.isdigit() and before in (r"\frac", r"\sqrt", r"\binom", "_", "^")
            cuts = (token.start, token.start + 1, token.end) if is_cut else (token.start, token.end)
            for start, end in pairwise(cuts):
                text = tex[start:end] if is_cut else token.text
                place = placed.offset + start, placed.offset + end
                is_of_ten = (text, after) == ("10", "^") or bool(_OVER_TEN.search(tex[max(0, start - 9) : start]))
                yield Numeral(*place, number_of(text, ","), text, True, _is_percent(tex, end), is_a_script, is_of_ten)
        elif token.text == r"\dots" or (
            token.text.startswith(r"\text") and re.search(r"(?<![A-Za-z^])[0-9]", token.text)
        ):
            raise CannotMakeCard("The example holds dots, or numbers in a remark.")


def written_like(numeral: Numeral, value: Fraction, is_rounded: bool, prefers_fractions: bool, text: str) -> str:
    """A new number as the numeral in the example's `text` would be written."""
    if is_rounded:
        new = values.rounded(value, numeral.places)
    elif value.denominator == 1 or not (numeral.is_a_fraction or (prefers_fractions and not numeral.places)):
        new = latex.decimal(value)
    else:
        is_in_a_matrix = text.rfind(r"\begin{", 0, numeral.start) > text.rfind(r"\end{", 0, numeral.start)
        is_slashed = "/" in numeral.written or not numeral.is_in_maths or (is_in_a_matrix and not numeral.is_a_fraction)
        new = str(value) if is_slashed else rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
    stands_free = not numeral.is_in_maths or numeral.is_a_fraction or len(new) == 1
    return (
        new if stands_free or _NEEDS_NO_BRACES.search(text[max(0, numeral.start - 6) : numeral.start]) else f"{{{new}}}"
    )


def spliced(text: str, start: int, end: int, changes: Changes) -> str:
    """That stretch of the text, with the changes that fall in it."""
    pieces, at = list[str](), start
    for (first, last), new in sorted(changes.items()):
        if at <= first and last <= end:
            pieces += (text[at:first], new)
            at = last
    return "".join([*pieces, text[at:end]])
