"""What the rest of a note says about the letters of its formulas."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from drillbook.drills.from_notes.calculations import Calculations
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.words import DrillWords, either
from drillbook.maths.evaluation.evaluate import Definition
from drillbook.maths.syntax.parser import name_of
from drillbook.maths.syntax.tree import Application, Symbol
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.chains import chains_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.language import WordList, any_language
from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.note import Note

_NAME = r"\$([^$]{1,40})\$|(?<![\w\\$^{])([A-Z]{1,4}|[b-zα-ω])(?![\w$])"
_MEANING = r"[*_ ]{0,4}([^\W\d][^$.;]{2,70})"
_EXPLAINED_BEFORE = r"((?:[^\W\d_]{2,20} ){0,2}[^\W\d_]{3,20})[*_]{0,2},? \(?\$([^$]{1,25})\$"
_LINK = re.compile(r"\[\[(?:[^\]|]{0,100}\|)?|\]\]")
_EQUATION_IN_PROSE = r"(?<![\w/*^+-])[^\W\d]\w{0,11}(?: ?[=≈] ?[-(0-9][-+*/^×·()0-9. ²³]{0,80}(?<=[0-9)²³])%?)+"
_MATHS = re.compile(r"\$\$.*?\$\$|\$[^$]*\$", re.DOTALL)
_NEAR, _BESIDE = 40, 8  # lines


class _Explanation(NamedTuple):
    line: int
    stands_before: bool  # as in "the mass $m$", which is less sure than "$m$ is the mass"
    words: str


class Surroundings:
    """One note as its drills read it. The `doubted` formulas have a finding. All is worked out when first asked for."""

    def __init__(self, note: Note, maths: NoteMaths, doubted: Set[FormulaId]) -> None:
        self.name, self.document, self.maths, self.doubted = note.name, note.document, maths, doubted
        self.formulas = {formula.id: formula for formula in maths.formulas}
        self._mentioned: dict[WordList, bool] = {}

    @cached_property
    def _lines(self) -> list[str]:
        masked = self.document.masked
        return [_LINK.sub("", masked.markdown(masked.without(line, "fence", "display"))) for line in masked.lines]

    @cached_property
    def prose(self) -> str:
        """Its name and its words, without mathematics or code."""
        return _MATHS.sub(" ", "\n".join([self.name, *self._lines]))

    def mentions(self, words: WordList) -> bool:
        """Whether its prose has one of the phrases, in any language."""
        if words not in self._mentioned:
            self._mentioned[words] = any_language().mentions(words, self.prose.lower())
        return self._mentioned[words]

    @cached_property
    def _keys(self) -> list[tuple[int, str]]:
        return [(formula.span.line, key_of(formula.tex)) for formula in self.maths.formulas]

    def nearest_first(self, line: int) -> list[str]:
        """The keys of the formulas near that line."""
        first, last = (
            bisect_right(self._keys, at, key=lambda each: each[0]) for at in (line - _NEAR - 1, line + _NEAR)
        )
        return [key for _, key in sorted(self._keys[first:last], key=lambda each: abs(each[0] - line))]

    @cached_property
    def left_sides(self) -> set[str]:
        """The keys of all that its formulas define."""
        return {key.partition("=")[0] for _, key in self._keys if "=" in key}

    @cached_property
    def names(self) -> set[str]:
        """What stands alone as a formula, as a left side, or as a word in capitals."""
        return {key.partition("=")[0] for _, key in self._keys} | set(re.findall(r"\b[A-Z]{2,}\b", self.prose))

    @cached_property
    def _legends(self) -> dict[str, list[_Explanation]]:
        verb, also = either(DrillWords.EXPLAINS), either(DrillWords.AND)
        explained_after = re.compile(rf"(?:{_NAME})[*_ ]{{0,4}}(?:[:=–—-]|{verb} ){_MEANING}")
        next_item = re.compile(rf"(?:,| {also}) (?:{also} )?\W{{0,2}}\w{{1,3}}\W{{0,2}} (?:{verb}|=)\b.*")
        found = defaultdict(list)
        for number, line in zip(self.document.masked.numbers, self._lines, strict=True):
            for formula, letters, words in explained_after.findall(line):
                found[key_of(formula or letters)].append(_Explanation(number, False, next_item.sub("", words).lower()))
            for words, formula in re.findall(_EXPLAINED_BEFORE, line) if "$" in line else ():
                if not re.search(rf" {also}\Z", words):  # as in "… is the temperature and $k$ …"
                    found[key_of(formula)].append(_Explanation(number, True, words.lower()))
        return found

    def explanations(self, name: str, line: int) -> list[str]:
        """The words that explain a name near that line, a legend's first."""
        near = (each for each in self._legends.get(key_of(name), ()) if abs(each.line - line) <= _NEAR)
        return [each.words for each in sorted(near, key=lambda each: (each.stands_before, abs(each.line - line - 2)))]

    def meaning_to_show(self, name: str, shown: str, line: int) -> str:
        """For a reader. Words that only stand before the name may not explain it, so they are quoted with it."""
        near = (each for each in self._legends.get(key_of(name), ()) if not re.search(r"[=\\]", each.words))
        near = (each for each in near if abs(each.line - line) <= (_BESIDE if each.stands_before else _NEAR))
        if not (best := min(near, key=lambda each: (each.stands_before, abs(each.line - line - 2)), default=None)):
            return ""
        words = re.sub(rf"[*_]|\W*(?: {either(DrillWords.AND)}\W*|\([^)]*)\Z|[ ,:]+\Z", "", best.words)
        return f"“… {words} {shown}”" if best.stands_before else words

    def explains(self, name: str) -> bool:
        """Whether it stands alone as a formula, with words that say what it is."""
        return key_of(name) in self.names and key_of(name) in self._legends

    def legend_beside(self, name: str, formula: Formula) -> list[str]:
        """Only what is said of the name in the lines around that formula, as in "where p is a prime"."""
        first, last = formula.span.line - 2, formula.span.line + formula.span.markdown.count("\n") + _BESIDE
        found = self._legends.get(key_of(name), ())
        return [each.words for each in found if first <= each.line <= last and not each.stands_before]

    @cached_property
    def calculations(self) -> Calculations:
        """The places where it computes with numbers."""
        typed = chains_of(list(self._equations_in_prose()), wants_all=True)
        chains = sorted((*self.maths.chains, *typed), key=lambda chain: chain.formula.span.line)
        return Calculations(chains, self.doubted)

    def _equations_in_prose(self) -> Iterator[Formula]:
        """Such as "m = 4 kg", written without dollars. Each counts to the example of the last formula above it."""
        formulas = self.maths.formulas
        for number, line in zip(self.document.masked.numbers, self.document.lines, strict=True):
            for text in re.findall(_EQUATION_IN_PROSE, line) if "=" in line or "≈" in line else ():
                above = formulas[max(0, bisect_right(formulas, number, key=lambda each: each.span.line) - 1)]
                yield Formula(Span("maths", text, text, number), text.replace("%", r"\%"), above.scope, "", "")

    @cached_property
    def applied_names(self) -> set[str]:
        """The names that are plainly functions somewhere in it."""
        nodes = (node for chain in self.maths.chains for side in chain.sides if side.node for node in side.node.walk())
        return {name_of(node.function) for node in nodes if isinstance(node, Application)}

    @cached_property
    def functions(self) -> dict[Symbol, Definition]:
        """Those that it defines once, beyond doubt."""
        found: dict[Symbol, set[Definition | None]] = defaultdict(set)
        for chain in self.maths.chains:
            if not (chain.relations and isinstance(left := chain.sides[0].node, Application)):
                continue
            parameters = tuple(argument for argument in left.arguments if isinstance(argument, Symbol))
            if parameters == left.arguments:
                is_sound = chain.formula.is_asserted and chain.formula.id not in self.doubted
                body = chain.sides[1].node if is_sound else None
                found[left.function].add(Definition(body, parameters) if body else None)
        return {name: only for name, each in found.items() if len(each) == 1 and (only := each.pop())}
