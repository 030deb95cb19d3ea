"""A note's derivations: lines that follow from each other, in one aligned formula or over several displays."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import Token
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.aligned_lines import aligned_lines, follow_each_other
from drillbook.notes.analysis.displays import Display
from drillbook.notes.analysis.passages import sentences
from drillbook.notes.analysis.sections import Sections
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.language import Language, Words
from drillbook.notes.markdown.plain import plain
from drillbook.notes.vault.note import Note

_NUMBERED = re.compile(r"\s*\d+[\s.:：)–—-]+(.+)")
_REFERENCE = re.compile(r"\(\d+\)")
_FARTHEST = 14  # rows between two displays of one derivation


class DerivationLine(NamedTuple):
    """One line of a derivation, with what the note says of how it follows from the line before."""

    display: Display
    extent: Extent  # where it stands in that display
    tex: str
    claim: Sequence[Token]  # up to its reason
    reason: str = ""  # TeX: the words at its end
    remark: str = ""  # masked text: the sentence that leads into it, or the one that its tag refers to
    title: str = ""  # what the heading of its step says is done


class Derivation(NamedTuple):
    """Lines of which each follows from the one before."""

    lines: list[DerivationLine]

    @property
    def start(self) -> DerivationLine:
        """The line from which it sets out."""
        return self.lines[0]

    @property
    def goal(self) -> DerivationLine:
        """The line at which it arrives."""
        return self.lines[-1]


class Derivations:
    """The derivations among a note's displays.

    If `is_lenient`, they are also found where nothing announces them, in examples and in callouts.
    """

    def __init__(
        self, note: Note, language: Language, sections: Sections, displays: Sequence[Display], is_lenient: bool
    ) -> None:
        self._note, self._language, self._sections = note, language, sections
        self._displays, self._is_lenient = displays, is_lenient

    @cached_property
    def aligned(self) -> dict[FormulaId, Derivation]:
        """Those that are one formula each, by its id."""
        found = ((display, self._lines_of(display)) for display in self._displays)
        return {display.formula.id: Derivation(lines) for display, lines in found if lines}

    @cached_property
    def over_displays(self) -> list[Derivation]:
        """Those in which words or headings say what is done from one display to the next."""
        derivations: list[Derivation] = []
        for before, line in self._steps():
            if derivations and derivations[-1].goal.display is before:
                derivations[-1].lines.append(line)
            else:
                derivations.append(Derivation([_as_a_line(before), line] if before else [line]))
        return derivations

    @cached_property
    def starting_points(self) -> set[FormulaId]:
        """The formulas that the first step of a derivation opens by repeating."""
        return {
            above.formula.id
            for above, display in zip(self._candidates, self._candidates[1:], strict=False)
            if display.opens_section and self.step_title(display.row) and not self.step_title(above.row)
            if repeats(display, above)
        }

    def step_title(self, row: int) -> str:
        """What the heading above a row, such as "Step 2: Take the gradient", says is done."""
        title = self._title_above(row)
        label = self._language.opening(Words.STEP, title)
        numbered = _NUMBERED.match(title, len(label)) if label else None
        return numbered[1] if numbered and self._language.opens(Words.PROCEDURE, title) else ""

    def _title_above(self, row: int) -> str:
        headings = self._note.document.headings_above(row)
        return self._titles[headings[-1].start] if headings else self._note.name

    @cached_property
    def _titles(self) -> dict[int, str]:
        document = self._note.document
        return {heading.start: plain(document.masked, heading.text) for heading in document.headings}

    def _lines_of(self, display: Display) -> list[DerivationLine]:
        formula = display.formula
        for text in dict.fromkeys((display.written, formula.tex)):  # a macro may hide the rows
            lines = aligned_lines(split_formula(text)) if r"\begin" in text else []
            if lines and follow_each_other(lines, self._is_lenient or self._is_announced(display)):
                return [
                    DerivationLine(
                        display,
                        Extent(formula.id, line.start, line.end) if text == display.written else formula.extent,
                        line.tex,
                        line.claim,
                        line.reason,
                        display.remark(tag) if (tag := tex.tag_of(line.tex)) else "",
                    )
                    for line in lines
                ]
        return []

    def _is_announced(self, display: Display) -> bool:
        return self._language.has(Words.DERIVATION, f"{self._title_above(display.row)} {display.lead_in[-200:]}")

    @cached_property
    def _candidates(self) -> list[Display]:
        """The displays that may be lines of a derivation over several."""
        single = [display for display in self._displays if display.formula.id not in self.aligned]
        if self._is_lenient or not single:
            return single
        callouts = (block for block in self._note.document.root.children if block.kind == "callout")
        in_callouts = {row for callout in callouts for row in range(callout.start, callout.end)}
        return [each for each in single if each.row not in in_callouts and not self._sections.is_worked(each.row)]

    def _steps(self) -> Iterator[tuple[Display | None, DerivationLine]]:
        """Each line of which the note says how it is reached, with the display before it."""
        displays, headings_above = self._candidates, self._note.document.headings_above
        before: Display | None = None
        for above, display, following in zip([None, *displays], displays, [*displays[1:], None], strict=False):
            if above and above.formula.id in self.starting_points:
                before = display
                continue
            title, remark = self.step_title(display.row), self._what_is_done(display)
            if before and not self._are_of_one_derivation(before, display, bool(title)):
                before = None
            # Of lines that follow each other with no word between them, only the last is the step's result.
            if title and not remark and following and not following.lead_in and not following.opens_section:
                before = before or display
                continue
            if before and headings_above(before.row) == headings_above(display.row):
                title = ""  # which was the first line's
            if title or (remark and before):
                yield before, _as_a_line(display)._replace(remark=remark, title=title)
            before = display

    def _are_of_one_derivation(self, before: Display, display: Display, has_title: bool) -> bool:
        here, there = map(self._note.document.headings_above, (display.row, before.row))
        if here == there:
            return display.row - before.row <= _FARTHEST
        return has_title and here[:-1] == there[:-1] and bool(self.step_title(before.row))

    def _what_is_done(self, display: Display) -> str:
        """The last sentence before a display, if it says clearly how that is reached."""
        language, masked = self._language, self._note.document.masked
        last = sentences(display.lead_in)[-1] if display.lead_in else ""
        words = plain(masked, last, maths=False)
        if not language.has(Words.MOVE, words) or language.has(Words.ELSEWHERE, words) or _REFERENCE.search(words):
            return ""
        says_how = masked.spans_in(last, "maths") or len(language.telling_words(words)) > 1
        return last if says_how or not language.has(Words.PRONOUN, words) else ""


def repeats(display: Display, above: Display) -> bool:
    """Whether a display only arrives at a side that the one above it has."""
    result = _sides(display)[-1:]
    return any(len(side) > 3 and side in _sides(above) for side in result)


def _sides(display: Display) -> list[str]:
    formula = split_formula(display.written)
    related = [statement for statement in formula.statements if statement.relations] or formula.statements
    return [tex.fingerprint(formula.as_written(side)) for statement in related for side in statement.sides]


def _as_a_line(display: Display) -> DerivationLine:
    return DerivationLine(
        display, display.formula.extent, display.written.strip(), split_formula(display.written).tokens
    )
