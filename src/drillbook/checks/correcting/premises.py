"""What a corrected result rests on outside its own formula. When that changes, it may no longer be right."""

from collections.abc import Mapping

from drillbook.checks.carried_numbers import numbers_in
from drillbook.checks.tex_pieces import digest_of
from drillbook.maths.syntax.lexicon import GREEK
from drillbook.maths.syntax.tokens import TOKEN
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis


def premises_of(analysis: NoteAnalysis, number: FormulaId) -> str:
    """A digest of the equations above that have numbers and share its symbols, and of what its macros stand for."""
    if not (own := analysis.formulas.get(number)):
        return ""
    symbols, premises = _symbols_of(own.tex), [own.tex] if own.tex != own.span.text else []
    for above in reversed(_formulas_above(analysis, number)):
        if "=" in above.tex and numbers_in(above.tex) and symbols & (shared := _symbols_of(above.tex)):
            symbols, premises = symbols | shared, [*premises, above.tex]
    return digest_of("|".join(premises))


def numbers_above(analysis: NoteAnalysis, number: FormulaId, corrected: Mapping[FormulaId, str]) -> set[str]:
    """Those of its example, in which some formulas are taken as `corrected`."""
    return numbers_in(*(corrected.get(each.id, each.span.text) for each in _formulas_above(analysis, number)))


def _formulas_above(analysis: NoteAnalysis, number: FormulaId) -> list[Formula]:
    own = analysis.formulas.get(number)
    return [each for each in analysis.formulas.values() if own and each.id < number and each.scope == own.scope]


def _symbols_of(tex: str) -> set[str]:
    return {token for token in TOKEN.findall(tex) if token.isalpha() or token in GREEK}
