"""Turns what the learner says of a finding into the lines that the ledger keeps."""

from drillbook.checks.carried_numbers import numbers_in
from drillbook.checks.correcting.placing import NoteFormulas
from drillbook.checks.correcting.premises import numbers_above, premises_of
from drillbook.checks.correcting.typed_lines import Change, changes_for
from drillbook.checks.inspection import Finding
from drillbook.checks.tex_layout import on_one_line
from drillbook.checks.tex_pieces import digest_of, traced_to_the_note
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Correction, LineVerdict
from drillbook.notes.analysis.note_analysis import NoteAnalysis

UNDONE = Correction(0, 0, LineVerdict.UNDECIDED)
_OF_NUMBERS = ("arithmetic", "shape")


def taken(finding: Finding, analysis: NoteAnalysis) -> dict[str, Correction]:
    """Our own correction. Like the two below, it gives corrections by id, which have no time yet."""
    line = finding.line
    if not line.mended:
        advice = "Give your own with --to, or say with --keep that the line is right."
        raise DrillbookError(f"Drillbook has no correction for {line.id}.", [finding.problem], advice)
    if line.builds_on_another:  # the learner takes all that they were shown
        return typed(finding, analysis, finding.problem.correction)
    return _corrected(line.id, Change(line.piece, line.mended), finding, analysis)


def typed(finding: Finding, analysis: NoteAnalysis, tex: str) -> dict[str, Correction]:
    """The learner's own correction."""
    changes = changes_for(tex, finding.line, analysis.document.masked.spans)
    if not changes:
        raise DrillbookError("That is the line as it stands.", terminal_advice="If it is right, say so with --keep.")
    changes.sort(key=lambda change: change.piece.formula != finding.line.piece.formula)
    corrections: dict[str, Correction] = {}
    for suffix, change in zip(("", "b"), changes, strict=False):
        corrections |= _corrected(finding.line.id + suffix, change, finding, analysis)
    return corrections


def kept(finding: Finding, analysis: NoteAnalysis) -> dict[str, Correction]:
    """The line is right."""
    correction = _corrected(finding.line.id, Change(finding.line.piece, ""), finding, analysis)[finding.line.id]
    return {finding.line.id: correction._replace(verdict=LineVerdict.KEPT, new="")}


def _corrected(name: str, change: Change, finding: Finding, analysis: NoteAnalysis) -> dict[str, Correction]:
    """A correction of a corrected piece takes the place of the earlier one, so each differs from the note itself."""
    note, (number, start, end) = analysis.note, change.piece
    written, traced = note.uncorrected or note, traced_to_the_note(change.piece, note.corrections)
    formula = note.document.masked.spans[number].text
    new = formula[traced.in_cards.start : start] + change.new + formula[end : traced.in_cards.end]
    old = written.document.masked.spans[number].text[traced.in_note.start : traced.in_note.end]
    # Only what was found in the note's own text can be found there again.
    first = traced.touched[0].correction if traced.touched and change.new else None
    found = (first.equation, first.finding) if first else (digest_of(finding.problem.written), finding.line.key)
    correction = Correction(0, 0, LineVerdict.CORRECTED, old=" ".join(old.split()), new=on_one_line(new))
    correction = correction._replace(equation=found[0], finding=found[1])
    replaced = {each.id: UNDONE for each in traced.touched}
    as_written = analysis.of_another(written)
    if finding.problem.code in _OF_NUMBERS:
        brought_in = set() if finding.line.sides else numbers_in(new) - numbers_in(old)
        carried = tuple(sorted(brought_in & numbers_above(analysis, number, {})))
        correction = correction._replace(
            goes_on_with=carried, premises="" if carried else premises_of(as_written, number)
        )
    return replaced | {name: NoteFormulas(as_written).described(correction, traced.in_note)}
