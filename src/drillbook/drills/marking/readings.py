"""Reads what was typed for one part of an answer. It never looks at the right answer, so the front may show it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from drillbook.drills.marking.conventions import Conventions, Unclear, under_each_convention
from drillbook.drills.marking.formula import TypedTerm, estimate, last_place, number
from drillbook.drills.marking.key import KeyPart
from drillbook.drills.marking.notation import habits, in_one_spelling, is_word_for, notation
from drillbook.drills.marking.parser import parse_typed
from drillbook.drills.marking.tokens import known_words
from drillbook.drills.marking.units import trailing_unit

_LONGEST = 300
# What may stand before "=", as in f'(2), P(X = 2) or ∂L/∂w.
_NAME = r"(?![0-9.+-])(?:[^()<>!]|\((?:[^()]|\([^()]*\))*\))*"


class AnswerReading(NamedTuple):
    """One way to read a part, with a term for each of its boxes."""

    terms: tuple[TypedTerm, ...]
    unchecked: str = ""  # words that were set aside, or a unit where the key has none to compare it with
    is_converted: bool = False  # from such a unit to one with no prefix


def readings_of(part: KeyPart, texts: Sequence[str]) -> list[AnswerReading]:
    """The most usual first. `texts` has one text for each box, or the whole part on one line. Raises Unclear."""
    plain = [in_one_spelling(text) for text in texts]
    if any(len(text) > _LONGEST for text in plain):
        raise Unclear("This is too long.")
    if part["rule"] == "verdict":
        return [AnswerReading((TypedTerm("name", text=_verdict(plain[0].lower(), part["label"])),))]
    try:
        return under_each_convention(lambda conventions: _PartReader(part, conventions).read(plain))
    except Unclear:
        pieces = [_among_words(text, part) for text in plain]
        if words := " ".join(word for before, _, after in pieces for word in (before + " " + after).split()):
            with suppress(Unclear):
                return under_each_convention(
                    lambda conventions: _PartReader(part, conventions, words).read([each[1] for each in pieces])
                )
        raise


def _verdict(text: str, label: str) -> str:
    """A reason may follow it. To repeat the label, as in `singular` or `not singular`, is an answer too."""
    claim = in_one_spelling(label).lower().rstrip("?")
    word = re.split(r" ?[,.(-]| (?=[^ ;]+ )", text.replace(claim, "") if claim else text)[0].strip()
    if is_word_for("no", word):
        return "no"
    if is_word_for("yes", word) or claim.startswith(text):
        return "yes"
    raise Unclear("Type yes or no.")


def _among_words(text: str, part: KeyPart) -> tuple[str, str, str]:
    """The words before an answer, the answer, and the words after it, as in `the rank is 2 (it is full)`."""
    variables = tuple((part.get("points") or [{}])[0])
    meant = (*known_words(variables), *notation()["greek"].values(), *notation()["words"]["changing_a_number"])
    word = rf"(?!(?:{'|'.join(map(re.escape, meant))})(?![a-z]))[^\W\d_]+(?![^\W\d_])"
    opening = rf"(?=[^ ]{{2}})(?:{word}\.?[ ,/]+|(?![a-z]){word}(?![ ,/]))+"
    long_word = rf"(?:[a-z]{{2}} )?(?=[a-z]{{3}}|[^ -~]){word}"
    remark = rf" ?\((?=not |{word})[^()]*[^\W\d_]{{3}}[^()]*\)| ?[,;=/-] ?{long_word}.*"
    # A word straight after the number might be another unit than the one that is wanted.
    closing = remark if "unit" in part else rf"{remark}|(?: |(?![a-z])){long_word}[^0-9=]*(?:\^\(?[23]\)?)?"
    found = re.fullmatch(rf"({opening})?(.+?)({closing})?", text, re.IGNORECASE)
    return (found[1] or "", found[2], found[3] or "") if found else ("", text, "")


class _PartReader:
    def __init__(self, part: KeyPart, conventions: Conventions, unchecked: str = "") -> None:
        self.conventions, self.size = conventions, part["rows"] * part["columns"]
        self.points = part.get("points") or [{}]
        self.variables = tuple(self.points[0])
        self.unit, self.is_a_direction = part.get("unit", ""), part["rule"] == "scale"
        self.unchecked, self.is_converted = unchecked, False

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
        if self.unchecked == "%" and all(abs(estimate(term, {}).value) <= 1 for term in terms):
            raise Unclear("45% may stand for the answer 45, but 0.45% for 0.45 is a slip.")
        return AnswerReading(tuple(terms), self.unchecked, self.is_converted)

    def line(self, text: str) -> list[TypedTerm]:
        """All entries at once, as in `v = (1, -2)^T`, `x = 1, y = -2` or `1/3 [1 2; 3 4]`."""
        names = rf"^{_NAME}=" if text.count("=") == 1 else r"[^\W\d_][\w'()]* ?="
        text = re.sub(r"\) ?(?:\^\(?[Tt]\)?|T|')$", ")", re.sub(names, " ", text))
        if self.is_a_direction:  # as in t(1, 2)
            text = re.sub(r"^ *(?:span|±|[a-df-z]|lambda|alpha) ?[*·]? ?(?=\()", "", text, flags=re.IGNORECASE)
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
        for side in earlier:
            if self.is_rounded(side, last) and not self.conventions.allow("the last side alone counts"):
                return side
        return last

    def is_rounded(self, exact: TypedTerm, decimal: TypedTerm) -> bool:
        gap = estimate(exact, self.points[0]).value - estimate(decimal, self.points[0]).value
        return abs(gap) < last_place(decimal) < 1

    def side(self, text: str) -> TypedTerm:
        text = re.sub(r"^(-?),(?=[0-9])", r"\g<1>0,", text.strip())
        terms = _entries_of(parse_typed(self.without_unit(text), self.variables, self.conventions))
        finest, *others = sorted(terms, key=last_place)
        if not all(self.is_rounded(finest, term) for term in others):  # 2/3 or 0.67 is one answer
            raise Unclear("One number is wanted in each box." if self.size > 1 else "One number is wanted here.")
        return finest

    def without_unit(self, text: str) -> str:
        """Also without a full stop."""
        text = re.sub(r"(?<!\.)\.$", "", text).strip()
        # A variable may be named like a unit.
        if self.variables and not (self.unit and self.conventions.allow("it has a unit")):
            return text
        unit = trailing_unit(text, self.unit)
        if not unit or not (self.unit or self.conventions.allow("it ends in a unit")):
            return text
        if not self.unit:
            self.unchecked, self.is_converted = text[unit.start :].strip(), unit.tens != 0
        amount = text[: unit.start].strip()
        return f"({amount})*10^{unit.tens}" if unit.tens else amount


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
