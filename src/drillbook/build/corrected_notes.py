"""Reads notes with the learner's corrections in."""

from collections import defaultdict
from typing import TYPE_CHECKING

from drillbook.model.schema import Correction, LineVerdict, Question, short_hash
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.vault import Vault

if TYPE_CHECKING:
    from drillbook.notes.analysis.note_analysis import NoteAnalysis
    from drillbook.notes.vault.note import Note


class CorrectedLibrary(Library):
    """The files of a vault, with each note as its cards are to show it, and the questions on it."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault.index)
        self._vault, self._corrections = vault, defaultdict[str, dict[str, Correction]](dict)
        for name, correction in sorted(vault.corrections.items()):
            if correction.verdict is not LineVerdict.UNDECIDED:
                self._corrections[correction.source][name] = correction
        self._questions = defaultdict[str, dict[str, Question]](dict)
        for guid, question in sorted(vault.questions.items()):
            if question.is_anchored:
                self._questions[question.source][guid] = question

    def questions_on(self, source: str) -> dict[str, Question]:
        """The questions of a note's quote cards, by guid."""
        return self._questions.get(source, {})

    def digest_of_corrections(self, source: str) -> str:
        """Empty for a note that has none."""
        return short_hash(ascii(self._corrections[source])) if source in self._corrections else ""

    def digest(self, source: str) -> str:
        """A card that embeds a note changes with that note's corrections."""
        of_file = super().digest(source)
        return of_file and of_file + self.digest_of_corrections(source)

    def parse(self, source: str, text: str) -> "Note":
        note = super().parse(source, text)
        if source not in self._corrections:
            return note
        from drillbook.checks.correcting.placing import corrected_note

        return corrected_note(analysis_of(note, self._vault), self._corrections[source])

    def lapsed_in(self, note: "Note") -> tuple[str, ...]:
        """The ids of the note's corrections that no longer apply, because their formulas have been edited."""
        in_force = {each.id for each in note.corrections}
        others = {name: each for name, each in self._corrections.get(note.source, {}).items() if name not in in_force}
        if not others:
            return ()
        from drillbook.checks.correcting.placing import NoteFormulas

        formulas = NoteFormulas(analysis_of(note.uncorrected or note, self._vault))
        return tuple(name for name, each in others.items() if formulas.has_an_edit_of(each))


def analysis_of(note: "Note", vault: Vault) -> "NoteAnalysis":
    """The parser is loaded only here, since a build that reads no note needs none."""
    from drillbook.maths.syntax.macros import Macros
    from drillbook.notes.analysis.note_analysis import NoteAnalysis

    return NoteAnalysis(note, Macros(vault.preamble), vault.settings.callouts)
