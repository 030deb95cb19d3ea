"""The numbers that an example shows: where each stands, and how another is written in its place."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from drillbook.drills import values
from drillbook.drills.from_notes.examples.finding import Example, Placed
from drillbook.maths.evaluation.evaluate import number_of
from drillbook.maths.evaluation.operations import Value
from drillbook.maths.printing import latex
from drillbook.maths.syntax.tokens import nesting, tokenize

Changes = dict[tuple[int, int], str]  # the new text for each stretch of an example
_IN_PROSE = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,30}(?:\.[0-9]{1,30})?")
_IS_A_LABEL = re.compile(
    r"(?:^[-*_# (]*(?=[0-9]{1,2}[.)][*_]* )|(?i:\b(?:step|example|exercise|figure|eq\.?|equation|part|case|trin|"
    r"schritt|étape|paso|passo|шаг)) ?|(?<![^\W\d_])[^\W\d_]{1,2}(?=[0-9]))([0-9]+(?:\.[0-9]+)*)|\b([1-3])D\b",
    re.MULTILINE,
)
_PERCENT = re.compile(r"\s*(?:\\[, ])?\s*(?:\\?%|percent)")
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
    def places(self) -> int:
        return len(self.written.rpartition(".")[2]) if "." in self.written else 0

    @property
    def is_a_fraction(self) -> bool:
        return "/" in self.written or "frac" in self.written

    def shows(self, value: float) -> bool:
        """Exactly, or rounded to at least two figures."""
        gap = abs(value - float(self.value))
        may_be_rounded = self.places > 0 and len(self.written.replace(".", "").lstrip("0")) > 1
        return gap <= 1e-9 * abs(value) + 1e-12 or (may_be_rounded and gap <= 0.5001 * 10.0**-self.places)


def numerals_of(example: Example) -> list[Numeral]:
    """In reading order, less those that only number a step. Raises NotUnderstood."""
    prose = example.text
    for each in example.formulas:
        prose = prose[: each.offset] + " " * len(each.formula.tex) + prose[each.offset + len(each.formula.tex) :]
    labels = {found.start(found.lastindex or 0) for found in _IS_A_LABEL.finditer(prose)}
    in_prose = (
        Numeral(
            *found.span(),
            Fraction(found[0].replace(",", "")),
            found[0],
            False,
            bool(_PERCENT.match(prose, found.end())),
        )
        for found in _IN_PROSE.finditer(prose)
        if found.start() not in labels
    )
    return sorted([*in_prose, *(numeral for each in example.formulas for numeral in _in_maths(each))])


def _in_maths(placed: Placed) -> Iterator[Numeral]:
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
                is_percent = bool(_PERCENT.match(tex, end))
                yield Numeral(*place, number_of(text, ","), text, True, is_percent, is_a_script, is_of_ten)
        elif token.text == r"\dots" or (
            token.text.startswith(r"\text") and re.search(r"(?<![A-Za-z^])[0-9]", token.text)
        ):
            yield Numeral(placed.offset + token.start, placed.offset + token.end, Fraction(-1), token.text, True)


def written_like(numeral: Numeral, value: Value, is_rounded: bool, prefers_fractions: bool, text: str) -> str:
    """`text` is the example's."""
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
