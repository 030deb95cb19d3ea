"""What a note says outside the cards that its writer made."""

from collections.abc import Mapping, Set
from functools import cached_property

from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.displays import Display, displays_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.passages import Passage, PassageReader, Sort, leads_on
from drillbook.notes.language import Language, Words
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import MASK

_LONGEST_THOUGHT = 12  # passages


class Prose:
    """A note's passages and displays, less the `written_rows`. Each is found when it is first asked for."""

    def __init__(
        self, document: Document, language: Language, written_rows: Set[int], formulas: Mapping[FormulaId, Formula]
    ) -> None:
        self._document, self._language, self._written_rows, self._formulas = document, language, written_rows, formulas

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
