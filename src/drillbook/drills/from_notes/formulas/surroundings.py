"""What the rest of a note says about the letters of one of its formulas."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from drillbook.drills.from_notes.formulas.calculations import Calculations
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.maths.evaluation.evaluate import Definition, number_of
from drillbook.maths.evaluation.identity import Hints
from drillbook.maths.syntax.parser import name_of
from drillbook.maths.syntax.tree import Application, NotUnderstood, Symbol
from drillbook.notes.analysis.chains import chains_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.reading import NoteMaths
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import Span

_NAME = r"\$([^$]{1,40})\$|(?<![\w\\$^{])([A-Z]{1,4}|[b-zα-ω])(?![\w$])"
_EXPLAINED_AFTER = re.compile(
    rf"(?:{_NAME})[*_ ]{{0,4}}(?:[:=–—-]|is |are |be |denotes |represents |er |ist |est |es )"
    r"[*_ ]{0,4}([^\W\d][^$.;]{2,70})"
)
_EXPLAINED_BEFORE = re.compile(r"((?:[^\W\d_]{2,20} ){0,2}[^\W\d_]{3,20})[*_]{0,2},? \(?\$([^$]{1,25})\$")
_NEXT_ITEM = re.compile(r"(?:,| and| while| og) (?:and )?\W{0,2}\w{1,3}\W{0,2} (?:is|are|=)\b.*")
_ENDS_ANOTHER_ITEM = re.compile(r" (?:and|und|while|whereas)\Z")  # "… is the temperature and $k$ …"
_LINK = re.compile(r"\[\[(?:[^\]|]{0,100}\|)?|\]\]")
_VALUE = re.compile(r"([^=]{1,30})=(-?[0-9]{1,6}(?:\.[0-9]{1,4})?)[.,]?")
_EQUATION_IN_PROSE = re.compile(
    r"(?<![\w/*^+-])[^\W\d]\w{0,11}(?: ?[=≈] ?[-(0-9][-+*/^×·()0-9. ²³]{0,80}(?<=[0-9)²³])%?)+"
)
_MATHS = re.compile(r"\$\$.*?\$\$|\$[^$]*\$", re.DOTALL)
_LEGEND_REACH = 40  # lines
_LEGEND_BESIDE = 8


class Surroundings:
    def __init__(self, name: str, document: Document, maths: NoteMaths, doubted: set[int]) -> None:
        """`doubted` holds the `id` of each formula that has a finding."""
        self.name, self.document, self.maths, self.doubted = name, document, maths, doubted

    @cached_property
    def _lines(self) -> list[str]:
        masked = self.document.masked
        return [_LINK.sub("", masked.markdown(masked.without(line, "fence", "display"))) for line in masked.lines]

    @cached_property
    def prose(self) -> str:
        return _MATHS.sub(" ", "\n".join([self.name, *self._lines]))

    @cached_property
    def lowered(self) -> str:
        return self.prose.lower()

    @property
    def hints(self) -> Hints:
        return self.maths.hints

    @cached_property
    def _keys(self) -> list[tuple[int, str]]:
        return [(formula.span.line, key_of(formula.tex)) for formula in self.maths.formulas]

    @cached_property
    def left_sides(self) -> set[str]:
        return {key.partition("=")[0] for _, key in self._keys if "=" in key}

    @cached_property
    def names(self) -> set[str]:
        """What stands alone as a formula, as a left side, or as a word in capitals."""
        return {key.partition("=")[0] for _, key in self._keys} | set(re.findall(r"\b[A-Z]{2,}\b", self.prose))

    @cached_property
    def _legends(self) -> dict[str, list[tuple[int, bool, str]]]:
        found = defaultdict(list)
        for number, line in zip(self.document.masked.numbers, self._lines, strict=True):
            for formula, letters, words in _EXPLAINED_AFTER.findall(line):
                found[key_of(formula or letters)].append((number, False, _NEXT_ITEM.sub("", words).lower()))
            for words, formula in _EXPLAINED_BEFORE.findall(line) if "$" in line else ():
                if not _ENDS_ANOTHER_ITEM.search(words):
                    found[key_of(formula)].append((number, True, words.lower()))
        return found

    def explanations(self, name: str, line: int) -> list[str]:
        """The words that explain a name near that line, a legend's first."""
        near = (each for each in self._legends.get(key_of(name), ()) if abs(each[0] - line) <= _LEGEND_REACH)
        return [words for _, _, words in sorted(near, key=lambda each: (each[1], abs(each[0] - line - 2)))]

    def explains(self, name: str) -> bool:
        """Whether it stands alone as a formula, with words that say what it is."""
        return key_of(name) in self._legends and key_of(name) in self.names

    def legend_beside(self, name: str, formula: Formula) -> list[str]:
        """Only what is said of the name in the lines around that formula, as in "where p is a prime"."""
        first, last = formula.span.line - 2, formula.span.line + formula.span.markdown.count("\n") + _LEGEND_BESIDE
        found = self._legends.get(key_of(name), ())
        return [words for line, stands_before, words in found if first <= line <= last and not stands_before]

    @cached_property
    def formula_by_span(self) -> dict[int, Formula]:
        """By the `id` of each one's span."""
        return {id(formula.span): formula for formula in self.maths.formulas}

    @cached_property
    def calculations(self) -> Calculations:
        typed = chains_of(list(self._equations_in_prose()), wants_all=True)
        chains = sorted((*self.maths.chains, *typed), key=lambda chain: chain.formula.span.line)
        return Calculations(chains, self.doubted)

    def _equations_in_prose(self) -> Iterator[Formula]:
        """Such as "m = 4 kg", written without dollars. Each counts to the example of the last formula above it."""
        formulas = self.maths.formulas
        for number, line in zip(self.document.masked.numbers, self.document.lines, strict=True):
            for found in _EQUATION_IN_PROSE.finditer(line) if "=" in line or "≈" in line else ():
                above = formulas[max(0, bisect_right(formulas, number, key=lambda each: each.span.line) - 1)]
                yield Formula(
                    Span("maths", found[0], found[0], number), found[0].replace("%", r"\%"), above.scope, "", ""
                )

    def nearest_first(self, line: int) -> list[str]:
        """The keys of the formulas near that line."""
        near = (each for each in self._keys if abs(each[0] - line) <= _LEGEND_REACH)
        return [key for _, key in sorted(near, key=lambda each: abs(each[0] - line))]

    def example_value(self, name: str, line: int) -> Fraction | None:
        for key in self.nearest_first(line):
            if (found := _VALUE.fullmatch(key)) and found[1] == key_of(name):
                with suppress(NotUnderstood):
                    return number_of(found[2])
        return None

    @cached_property
    def applied_names(self) -> set[str]:
        nodes = (node for chain in self.maths.chains for side in chain.sides if side.node for node in side.node.walk())
        return {name_of(node.function) for node in nodes if isinstance(node, Application)}

    @cached_property
    def functions(self) -> dict[Symbol, Definition]:
        """Those that the note defines once, beyond doubt."""
        found: dict[Symbol, set[Definition | None]] = defaultdict(set)
        for name, definition in self._definitions():
            found[name].add(definition)
        return {name: only for name, each in found.items() if len(each) == 1 and (only := each.pop())}

    def _definitions(self) -> Iterator[tuple[Symbol, Definition | None]]:
        for chain in self.maths.chains:
            left = chain.sides[0].node
            if not (chain.relations and isinstance(left, Application)):
                continue
            parameters = tuple(argument for argument in left.arguments if isinstance(argument, Symbol))
            if parameters == left.arguments:
                body, formula = chain.sides[1].node, chain.formula
                is_sound = formula.is_asserted and id(formula) not in self.doubted
                yield left.function, Definition(body, parameters) if body and is_sound else None
