"""A wrong result that the learner has corrected is still wrong where the working goes on with it."""

import re
from collections.abc import Iterator, Sequence

from drillbook.checks.arithmetic import Mismatched
from drillbook.checks.fault import Fault
from drillbook.checks.link import links_of
from drillbook.checks.other_systems import OtherSystems
from drillbook.checks.verdicts import verdict_on
from drillbook.checks.wrong_numbers import corrected
from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.problems import shorten
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.definitions import Definitions
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.note_maths import NoteMaths

_MOST_RESULTS = 8  # of one formula
# Not an index or an exponent. A minus counts where it is a sign, and no subtraction.
_NUMERAL = re.compile(
    r"(?<![\d.,^_])(?<![\^_]\{)(?:(?:(?<=[{(&=\[\\])|(?<=[{(&=\[\\] )|^)-)?\d+(?:(?:\.|\{,\})\d+)?(?![\d.]\d)"
)


def carried_numbers(analysis: NoteAnalysis) -> Iterator[tuple[FormulaId, Fault]]:
    """A fault for each later formula of an example that holds a number which only the wrong result had brought in."""
    corrections = [each for each in analysis.note.corrections if each.changes_its_line]
    for placed in corrections:
        if not (home := analysis.formulas.get(placed.in_cards.formula)):
            continue
        example = [each for each in analysis.formulas.values() if each.scope == home.scope]
        wrong = _wrong_numbers(placed, home, example)
        for formula in (each for each in example if each.id > home.id and wrong):
            text, decided = formula.span.text, [each.in_cards for each in corrections if each.in_cards[0] == formula.id]
            found = (each for each in _NUMERAL.finditer(text) if each[0] in wrong)
            carried = [each for each in found if not any(start <= each.start() < end for _, start, end in decided)]
            if carried:
                yield formula.id, _fault(formula, carried, wrong)


def numbers_in(*formulas: str) -> set[str]:
    return set(_NUMERAL.findall(" ".join(formulas)))


def _wrong_numbers(placed: PlacedCorrection, home: Formula, example: Sequence[Formula]) -> dict[str, str]:
    """Each with the number that has replaced it, or with nothing where we cannot tell."""
    above = [each.span.text for each in example if each.id < home.id] + [home.span.text[: placed.in_cards.start]]
    old, new = _NUMERAL.findall(placed.correction.old), _NUMERAL.findall(placed.correction.new)
    sound = {*new, *numbers_in(*above)}
    replacements = new if len(new) == len(old) else [""] * len(old)
    return {was: now for was, now in zip(old, replacements, strict=True) if was not in sound}


def _fault(formula: Formula, carried: list[re.Match[str]], wrong: dict[str, str]) -> Fault:
    text = formula.span.text
    number, mended = carried[0][0], text
    for each in reversed(carried):
        mended = mended[: each.start()] + wrong[each[0]] + mended[each.end() :]
    message = f"This line goes on with {number}, which you corrected above."
    fault = Fault("arithmetic", message, "Work this line again.", text.strip(), "warning", carried[0].start())
    if not (all(wrong[each[0]] for each in carried) and (reworked := _worked_again(formula, mended))):
        return fault
    return fault._replace(fix=f"Write {shorten(reworked, 200)}", mended=reworked)


def _worked_again(formula: Formula, tex: str) -> str:
    """With each result that no longer follows computed again. Empty if one cannot be."""
    for _ in range(_MOST_RESULTS):
        maths = NoteMaths([formula._replace(tex=tex, span=formula.span._replace(text=tex))])
        links = (link for chain in maths.chains for link in links_of(chain, maths))
        outcomes = ((link, verdict_on(link, Definitions(), OtherSystems(maths))) for link in links)
        link, found = next(((link, each) for link, each in outcomes if isinstance(each, Mismatched)), (None, None))
        if link is None or found is None:
            return tex
        if not (found.result == 1 and (result := corrected(found, 1))):
            break
        tex = tex[: link.right.start] + result.text + tex[link.right.end :]
    return ""
