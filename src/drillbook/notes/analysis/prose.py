"""What a note says outside the cards that its writer made."""

from bisect import bisect_left
from collections.abc import Mapping, Set
from functools import cached_property

from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.derivations import Derivations
from drillbook.notes.analysis.displays import Display, displays_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.passages import Passage, PassageReader, Sort, leads_on
from drillbook.notes.analysis.sections import Sections
from drillbook.notes.language import Language, Words
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.vault.note import Note

_LONGEST_THOUGHT = 12  # passages


class Prose:
    """A note's passages, displays and derivations, less the `written_rows`. Each is found when first asked for."""

    def __init__(
        self,
        note: Note,
        language: Language,
        sections: Sections,
        formulas: Mapping[FormulaId, Formula],
        written_rows: Set[int],
    ) -> None:
        self._note, self._document, self._language, self._sections = note, note.document, language, sections
        self._formulas, self._written_rows = formulas, written_rows
        self._derivations: dict[bool, Derivations] = {}

    @cached_property
    def passages(self) -> list[Passage]:
        """The pieces of the text, in order. A passage's place in this list is its number."""
        return list(PassageReader(self._document, self._language, self._written_rows).within(self._document.root))

    @cached_property
    def displays(self) -> list[Display]:
        """The formulas that stand on their own, in order."""
        if not self._formulas:
            return []
        return list(displays_of(self._document, self._language, self._written_rows, self._formulas))

    def derivations(self, is_lenient: bool = False) -> Derivations:
        """The derivations among the displays. `Derivations` says what `is_lenient` adds."""
        if is_lenient not in self._derivations:
            found = Derivations(self._note, self._language, self._sections, self.displays, is_lenient)
            self._derivations[is_lenient] = found
        return self._derivations[is_lenient]

    def passages_between(self, start: int, end: int) -> int:
        """How many passages that are no break begin in the rows from `start` up to `end`."""
        return bisect_left(self._starts, end) - bisect_left(self._starts, start)

    @cached_property
    def _starts(self) -> list[int]:
        return [passage.start for passage in self.passages if passage.sort is not Sort.BREAK]

    def opens_with_a_display(self, passage: Passage) -> bool:
        """Whether a passage begins with a displayed formula, or is one inline formula and no more."""
        if passage.sort is not Sort.TEXT or not (first := MASK.match(passage.text)):
            return False
        kind = self._document.masked.spans[int(first[1])].kind
        return kind == "display" or (kind == "maths" and first[0] == passage.text)

    def end_of_thought(self, at: int) -> int:
        """The number after the passage `at` and all that it leads into: formulas, their legend, a list."""
        passages, language, depth, end = self.passages, self._language, self.passages[at].depth, at + 1
        while end < min(len(passages), at + _LONGEST_THOUGHT) and passages[end].sort in (Sort.TEXT, Sort.ITEM):
            last, following = passages[end - 1], passages[end]
            ending = last.text.rstrip("*_ ")
            is_open = not ending.endswith((".", "!", "?", "。"))
            if following.sort is Sort.ITEM:
                goes_on = following.depth > depth and (leads_on(language, ending) or last.depth > depth)
            elif self.opens_with_a_display(following):
                goes_on = is_open
            else:
                is_a_tail = is_open and (following.text[:1].islower() or language.opens(Words.LEGEND, following.text))
                goes_on = is_a_tail or leads_on(language, ending) or following.depth > depth > 0
            if not goes_on:
                break
            end += 1
        return end
