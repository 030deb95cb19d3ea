"""The one analysis of a note, which cards, checks and drills all read."""

from collections.abc import Mapping, Set
from functools import cached_property

from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Refused
from drillbook.model.shown_formula import FormulaId, ShownFormula
from drillbook.notes.analysis import purpose
from drillbook.notes.analysis.formulas import Formula, FormulaReader, formula_ids_in
from drillbook.notes.analysis.note_maths import NoteMaths, may_be_judged
from drillbook.notes.analysis.pieces import Piece, PieceReader
from drillbook.notes.analysis.prose import Prose
from drillbook.notes.analysis.scopes import example_starts, flashcard_rows, scopes_of, worked_examples
from drillbook.notes.analysis.sections import Sections
from drillbook.notes.language import Language, language_of
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.vault.note import Note


class NoteAnalysis:
    """What a note is made of. Each part is worked out when it is first asked for, and only once.

    `macros` are the vault's, and `callouts` is the setting that gives types of callout a meaning.
    """

    def __init__(self, note: Note, macros: Macros, callouts: Mapping[str, str]) -> None:
        self.note, self.document = note, note.document
        self._vault_macros, self._callouts = macros, callouts

    def of_another(self, note: Note) -> "NoteAnalysis":
        """The analysis of another note of the same vault."""
        return NoteAnalysis(note, self._vault_macros, self._callouts)

    @cached_property
    def language(self) -> Language:
        """The word lists of English and of the note's own language."""
        return language_of("\n".join(self.document.lines))

    @cached_property
    def macros(self) -> Macros:
        """The vault's macros, and those that the note defines."""
        return self._vault_macros.extended(self.document.formulas)

    @cached_property
    def is_coursework(self) -> bool:
        """Whether the whole note is homework, an exam or the like."""
        return purpose.is_coursework(self.note, self.language)

    @cached_property
    def is_journal(self) -> bool:
        """Whether the whole note is a diary entry, the minutes of a meeting or the like."""
        return purpose.is_journal(self.note, self.language)

    @cached_property
    def sections(self) -> Sections:
        """The examples, exercises, proofs and other parts that have a role."""
        return Sections(self.document, self.language, self._callouts, self._flashcard_rows)

    @cached_property
    def worked_examples(self) -> list[range]:
        """The rows of each example or exercise that can be read on its own, from its title on. None overlap."""
        return list(worked_examples(self.document, self._example_starts))

    @cached_property
    def pieces(self) -> list[Piece]:
        """The whole note, cut into the pieces that can answer a question."""
        return PieceReader(self.document, self.language).pieces()

    def prose(self, written_rows: Set[int]) -> Prose:
        """What the note says outside these rows, which hold the cards that its writer made."""
        return Prose(self.note, self.language, self.sections, self.formulas, written_rows)

    @property
    def formulas(self) -> Mapping[FormulaId, Formula]:
        """Every formula whose macros can be expanded, by its id and in order."""
        return self._formula_reader.formulas if self.document.formulas else {}

    @property
    def refused_formulas(self) -> Mapping[FormulaId, Refused]:
        """Every other formula, with what is wrong."""
        return self._formula_reader.refused if self.document.formulas else {}

    def maths(self, broken: Set[FormulaId]) -> NoteMaths | None:
        """The note's equations, or None if it asserts none. It is not held to what its `broken` formulas say."""
        formulas = [each._replace(is_disowned=True) if each.id in broken else each for each in self.formulas.values()]
        return NoteMaths(formulas) if any(map(may_be_judged, formulas)) else None

    def formulas_in(self, masked_text: str) -> list[Formula]:
        """The formulas in a piece of the note."""
        formulas = self.formulas
        return [formulas[number] for number in map(int, MASK.findall(masked_text)) if number in formulas]

    def shown(self, front: str, back: str) -> tuple[ShownFormula, ...]:
        """The formulas of a card whose faces are these masked pieces of the note."""
        on_front = [ShownFormula(number, is_on_front=True) for number in formula_ids_in(self.document.masked, front)]
        return (*on_front, *map(ShownFormula, formula_ids_in(self.document.masked, back)))

    @cached_property
    def _flashcard_rows(self) -> set[int]:
        return flashcard_rows(self.document)

    @cached_property
    def _formula_reader(self) -> FormulaReader:
        scopes = scopes_of(self.document, self._example_starts, self._flashcard_rows)
        return FormulaReader(self.note, self.macros, self._callouts, scopes, self._flashcard_rows)

    @cached_property
    def _example_starts(self) -> set[int]:
        return example_starts(self.document)
