"""A display formula becomes a card: a cue and the left side ask, and the right side answers."""

import re
from collections import Counter
from collections.abc import Iterator

from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.equations import (
    AskedEquation,
    NotOneEquation,
    TooLong,
    asked_by_left_sides,
    equation_of,
    equations_side_by_side,
    is_readable,
    with_a_part_hidden,
)
from drillbook.cards.derived.formula_cue import Cue, cue_for, last_sentences, nearest_name, section_name
from drillbook.cards.derived.formula_hints import meaning_of_left, symbols_of_right
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.displays import Display
from drillbook.notes.language import Words

_BOLD = re.compile(r"\*\*+([^*\n]{3,60})\*\*")
_LONGEST_STATEMENT = 500  # characters


def display_formulas(page: Page) -> Iterator[Draft]:
    """A formula on a line of its own is asked by its left side, or else whole by its name."""
    derivations = page.prose.derivations(page.seeks_held_cards)
    displays = [display for display in page.prose.displays if display.formula.id not in derivations.aligned]
    equations = list(map(_equation_or_reason, displays))
    places = [page.context(display.row) for display in displays]
    lefts = [tex.fingerprint(equation.left) if isinstance(equation, AskedEquation) else "" for equation in equations]
    rivals, neighbours = Counter(zip(places, lefts, strict=True)), Counter(places)
    for display, equation, place, left in zip(displays, equations, places, lefts, strict=True):
        try:
            if isinstance(equation, AskedEquation):
                draft = _by_its_left_side(page, display, equation, rivals[place, left] > 1)
            elif isinstance(equation, NotOneEquation):
                draft = _whole(page, display, equation, rivals[place, left] > 1)
            else:
                raise equation
        except CannotMakeCard as reason:
            page.skip("formula", display.row, display.written, str(reason))
            continue
        if neighbours[place] == 1:
            draft.signals.add(Signal.ALONE_IN_SECTION)
        if "dots" in display.written or "..." in display.written:
            draft.signals.add(Signal.HAS_DOTS)
        if display.formula.id in derivations.starting_points:
            draft.signals.add(Signal.STARTS_A_DERIVATION)
        draft.facts.add(f"question {place} {draft.question}")
        yield draft


def _equation_or_reason(display: Display) -> AskedEquation | CannotMakeCard:
    try:
        return equation_of(display.written, display.formula.tex)
    except CannotMakeCard as reason:
        return reason


def _draft(page: Page, display: Display, cue: Cue, asked: str, *prompts: Prompt | None, lead_in: str = "") -> Draft:
    """`asked` is TeX for the front. The masked `lead_in` opens the back."""
    ids = page.masked.spans_in(page.document.lines[display.row], "block_id")
    front = (cue.name, page.markdown(cue.said), asked and f"$${asked}$$")
    back = (page.markdown(lead_in).lstrip(), f"$${display.written.strip()}$$", page.markdown(display.legend).rstrip())
    return Draft(
        "formula",
        display.row,
        display.row + 1,
        "\n\n".join(filter(None, front)),
        "\n\n".join(filter(None, back)),
        cue.signals | ({Signal.HAS_LEGEND} if display.legend else set()),
        tuple(filter(None, prompts)),
        cue.subject,
        {formula_fact(display.written)},
        display.formula.span.line,
        formulas=(ShownFormula(display.formula.id), *page.analysis.shown(cue.said, lead_in + display.legend)),
        block_id=ids[-1].text if ids else "",
    )


def _by_its_left_side(page: Page, display: Display, equation: AskedEquation, has_rival: bool) -> Draft:
    cue, meaning = cue_for(page, display, equation, has_rival), meaning_of_left(page, display, equation)
    asked, hint = asked_by_left_sides([equation]), Prompt(PromptKind.MEANING, meaning) if meaning else None
    draft = _draft(page, display, cue, asked, hint, symbols_of_right(equation))
    if not is_readable(equation):
        draft.signals.add(Signal.UNREADABLE_MATHS)
    return draft


def _whole(page: Page, display: Display, trouble: NotOneEquation, has_rival: bool) -> Draft:
    """A formula that has no one left side to ask by."""
    language, name = page.language, section_name(page, display)
    lead_in = page.plain(display.lead_in, maths=False)
    is_a_law = language.has(Words.LAW, name)
    is_stated = is_a_law or r"\boxed" in display.written or language.has(Words.INTRODUCES, lead_in[-60:])
    signals = {Signal.HAS_RIVAL} if has_rival else set()
    if language.has(Words.POINTS_BACK, lead_in):
        signals.add(Signal.IS_DERIVED)
    if name and is_stated and len(lead_in) <= _LONGEST_STATEMENT and not isinstance(trouble, TooLong):
        name = name if is_a_law else _defined_term(page, display) or name
        cue = Cue(name, "", {Signal.FORMULA_WHOLE, *signals}, name)
        return _draft(page, display, cue, "", Prompt(PromptKind.STATE_IN_SYMBOLS), lead_in=display.lead_in)
    last = " ".join(last_sentences(page, display.lead_in)[-1:])
    cue = Cue(nearest_name(page, display), last if language.telling_words(page.markdown(last)) else "", signals, name)
    if isinstance(trouble, TooLong):
        shown, part = with_a_part_hidden(trouble.equation)
        draft = _draft(page, display, cue.with_signals(Signal.FORMULA_PART), shown, Prompt(PromptKind.FILL_IN))
        draft.answer = f"$${part}$$\n\n{draft.answer}"
        return draft
    if equations := equations_side_by_side(display.written):
        return _draft(page, display, cue.with_signals(Signal.FORMULA_SEVERAL), asked_by_left_sides(equations))
    if not (name or cue.said):
        raise trouble
    cue = cue.with_signals(Signal.FORMULA_WHOLE, Signal.FORMULA_UNNAMED)
    return _draft(page, display, cue, "", Prompt(PromptKind.STATE_IN_SYMBOLS))


def _defined_term(page: Page, display: Display) -> str:
    """A section may define something other than its own subject, and then sets that in bold."""
    terms = [page.plain(term) for term in _BOLD.findall(display.lead_in)]
    words = page.language.telling_words(terms[0]) if len(terms) == 1 else set()
    is_another = len(words) > 1 and len(words & page.language.telling_words(section_name(page, display))) < 2
    return terms[0] if is_another else ""
