"""Reads what was typed for one part of an answer. It never looks at the right answer, so the front may show it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from drillbook.drills.marking.conventions import Conventions, Unclear, under_each_convention
from drillbook.drills.marking.formula import TypedTerm, estimate, last_place, number
from drillbook.drills.marking.key import KeyPart
from drillbook.drills.marking.notation import habits, in_one_spelling, is_word_for, notation
from drillbook.drills.marking.parser import parse_typed
from drillbook.drills.marking.tokens import known_words

# What may stand before "=", as in f'(2), P(X = 2) or ∂L/∂w.
_NAME = r"(?![0-9.+-])(?:[^()<>!]|\((?:[^()]|\([^()]*\))*\))*"


class AnswerReading(NamedTuple):
    """One way to read a part, with a term for each of its boxes."""

    terms: tuple[TypedTerm, ...]
    unchecked_unit: str = ""  # which was typed, though the key has none to compare it with


def readings_of(part: KeyPart, texts: Sequence[str]) -> list[AnswerReading]:
    """The most usual first. `texts` has one text for each box, or the whole part on one line. Raises Unclear."""
    plain = [in_one_spelling(text) for text in texts]
    if part["rule"] != "verdict":
        return under_each_convention(lambda conventions: _PartReader(part, conventions).read(plain))
    for verdict in ("yes", "no"):
        if is_word_for(verdict, plain[0].partition(",")[0]):
            return [AnswerReading((TypedTerm("name", text=verdict),))]
    raise Unclear("Type yes or no.")


class _PartReader:
    def __init__(self, part: KeyPart, conventions: Conventions) -> None:
        self.conventions, self.size = conventions, part["rows"] * part["columns"]
        self.points = part.get("points") or [{}]
        self.variables = tuple(self.points[0])
        self.unit, self.unchecked_unit = part.get("unit", ""), ""

    def read(self, texts: Sequence[str]) -> AnswerReading:
        for habit in habits():
            if any(re.search(habit.pattern, text) for text in texts) and self.conventions.allow(habit.name):
                texts = [re.sub(habit.pattern, habit.replacement, text).strip() for text in texts]
        may_be_a_line = self.size > 1 and not any(texts[1:])
        if len(texts) != self.size or (may_be_a_line and self.conventions.allow("the first box holds all")):
            terms = self.line(" ".join(texts).strip())
        else:
            terms = [self.box(text) for text in texts]
        for term in terms:
            if not any(math.isfinite(estimate(term, point).value) for point in self.points):
                raise Unclear("This has no real value.")
        if self.unchecked_unit == "%" and all(abs(estimate(term, {}).value) <= 1 for term in terms):
            raise Unclear("45% may stand for the answer 45, but 0.45% for 0.45 is a slip.")
        return AnswerReading(tuple(terms), self.unchecked_unit)

    def line(self, text: str) -> list[TypedTerm]:
        """All entries at once, as in `v = (1, -2)^T`, `x = 1, y = -2` or `1/3 [1 2; 3 4]`."""
        names = rf"^{_NAME}=" if text.count("=") == 1 else r"[^\W\d_][\w'()]* ?="
        text = re.sub(r"\) ?(?:\^\(?[Tt]\)?|T|')$", ")", re.sub(names, " ", text))
        term = parse_typed(self.without_unit(text.strip()), self.variables, self.conventions, is_a_list=True)
        if len(terms := _entries_of(term)) != self.size:
            raise Unclear(f"{self.size} numbers are wanted here.")
        return terms

    def box(self, text: str) -> TypedTerm:
        """An empty one is a zero. In `p = 2/3 ≈ 0.67` the last side counts, or one of which it is the rounding."""
        if not text:
            return number("0")
        first, *others = re.split(r"(?:= ?)+(?![^()]*\))", text)
        try:
            sides = [self.side(first)]
        except Unclear:
            if not (others and re.fullmatch(_NAME, first)):
                raise
            sides = []
        *earlier, last = *sides, *map(self.side, others)
        value = estimate(last, self.points[0]).value
        for side in earlier:
            is_rounded = abs(estimate(side, self.points[0]).value - value) < last_place(last) < 1
            if is_rounded and not self.conventions.allow("the last side alone counts"):
                return side
        return last

    def side(self, text: str) -> TypedTerm:
        text = re.sub(r"^(-?),(?=[0-9])", r"\g<1>0,", text.strip())
        terms = _entries_of(parse_typed(self.without_unit(text), self.variables, self.conventions))
        if len(terms) > 1:
            raise Unclear("One number is wanted in each box." if self.size > 1 else "One number is wanted here.")
        return terms[0]

    def without_unit(self, text: str) -> str:
        """Also without a full stop."""
        text = re.sub(r"(?<!\.)\.$", "", text).strip()
        if self.unit:
            signs = re.sub("[ *·^()]", "", in_one_spelling(self.unit))
            return re.sub("[ *·^()]*".join(map(re.escape, signs)) + r"\)?$", "", text).strip() if signs else text
        found = None if self.variables else _trailing_unit(text)
        if found and self.conventions.allow("it ends in a unit"):
            self.unchecked_unit = found[2].strip()
            return found[1]
        return text


def _trailing_unit(text: str) -> re.Match[str] | None:
    """A number, and what may be its unit. A prefix, as in kJ, could make a right number wrong, so it has none."""
    unit = rf"(?:{notation()['units_without_prefix']})(?:\^\(?-?[0-9]\)?)?"
    found = re.fullmatch(rf"(.*?[0-9)])( ?{unit}(?:[ */·]{unit}){{0,3}}| [^\W\d_]{{4,}}| ?%)", text)
    names = (*known_words(()), *notation()["greek"].values())
    return found if found and found[2].strip().lower() not in names else None


def _entries_of(term: TypedTerm) -> list[TypedTerm]:
    """Lists are joined, and a factor of a list goes to each of its entries."""
    operands = [_entries_of(operand) for operand in term.operands]
    lists = [at for at, entries in enumerate(operands) if len(entries) > 1]
    if not lists and term.kind != "list":
        return [term]
    if term.kind == "list" or (term.kind == "*" and not term.text and len(lists) == 2):
        return [entry for entries in operands for entry in entries]
    at = lists[0]
    if len(lists) > 1 or (term.kind, at) not in (("*", 0), ("*", 1), ("/", 0), ("negative", 0), ("()", 0)):
        raise Unclear("A list stands where a number is wanted.")
    before, after = term.operands[:at], term.operands[at + 1 :]
    return [term._replace(operands=(*before, TypedTerm("()", (entry,)), *after)) for entry in operands[at]]
