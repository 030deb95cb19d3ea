"""A display formula becomes a card: a cue and the left side ask, and the right side answers."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from drillbook.cards.derived.displays import Display
from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.equations import (
    Equation,
    NotOneEquation,
    TooLong,
    asked_by_left_sides,
    equation_of,
    equations_side_by_side,
    size_signals,
    with_a_part_hidden,
)
from drillbook.cards.derived.formula_cue import Cue, cue_for, last_sentences, nearest_name, section_name
from drillbook.cards.derived.formula_hints import meaning_of_left, symbols_of_right
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words

_LONGEST_STATEMENT = 500  # characters
_LONG_LEFT = 25  # characters


def formula_drafts(page: Page, displays: Sequence[Display], starting_points: Collection[int]) -> Iterator[Draft]:
    equations = list(map(_equation_or_reason, displays))
    places = [page.context(display.row) for display in displays]
    lefts = [tex.fingerprint(equation.left) if isinstance(equation, Equation) else "" for equation in equations]
    rivals, neighbours = Counter(zip(places, lefts, strict=True)), Counter(places)
    uses = Counter(lefts)
    for display, equation, place, left in zip(displays, equations, places, lefts, strict=True):
        try:
            if isinstance(equation, Equation):
                draft = _by_its_left_side(page, display, equation, rivals[place, left] > 1)
            elif isinstance(equation, NotOneEquation):
                draft = _whole(page, display, equation, rivals[place, left] > 1)
            else:
                raise equation
        except CannotMakeCard as reason:
            page.skip("formula", display.row, display.span.text, str(reason))
            continue
        draft.signals |= {Signal.ALONE_IN_SECTION} if neighbours[place] == 1 else set()
        draft.signals |= {Signal.HAS_DOTS} if re.search(r"dots|\.\.\.", display.span.text) else set()
        draft.signals |= {Signal.LEFT_RECURS} if left and uses[left] > 2 else set()
        draft.signals |= {Signal.STARTS_A_DERIVATION} if display.row in starting_points else set()
        draft.facts.add(f"question {place} {draft.question}")
        yield draft


def _equation_or_reason(display: Display) -> Equation | CannotMakeCard:
    try:
        return equation_of(display.span.text, display.expanded)
    except CannotMakeCard as reason:
        return reason


def _draft(page: Page, display: Display, cue: Cue, asked: str, *prompts: Prompt | None) -> Draft:
    ids = page.masked.spans_in(page.document.lines[display.row], "block_id")
    return Draft(
        "formula",
        display.row,
        display.row + 1,
        "\n\n".join(filter(None, [cue.text, asked and f"$${asked}$$"])),
        f"$${display.span.text.strip()}$$\n\n{page.markdown(display.legend)}".rstrip(),
        cue.signals | ({Signal.HAS_LEGEND} if display.legend else set()),
        tuple(filter(None, prompts)),
        cue.subject,
        {formula_fact(display.span.text)},
        display.span.line,
        block_id=ids[-1].text if ids else "",
    )


def _by_its_left_side(page: Page, display: Display, equation: Equation, has_rival: bool) -> Draft:
    cue, meaning = cue_for(page, display, equation, has_rival), meaning_of_left(page, display, equation)
    asked, hint = asked_by_left_sides([equation]), Prompt(Ask.MEANING, meaning) if meaning else None
    draft = _draft(page, display, cue, asked, hint, symbols_of_right(equation))
    draft.signals |= size_signals(equation.right)
    draft.signals |= {Signal.LEFT_IS_LONG} if len(tex.fingerprint(equation.left)) > _LONG_LEFT else set()
    draft.signals |= {Signal.NOT_AN_EQUALITY} if equation.relation not in ("=", ":=", r"\coloneqq") else set()
    return draft


def _whole(page: Page, display: Display, trouble: NotOneEquation, has_rival: bool) -> Draft:
    """A formula that has no one left side to ask by."""
    language, name = page.language, section_name(page, display)
    lead_in = page.plain(display.lead_in, maths=False)
    is_a_law = language.has(Words.LAW, name)
    is_stated = is_a_law or r"\boxed" in display.span.text or language.has(Words.INTRODUCES, lead_in[-60:])
    signals = {Signal.HAS_RIVAL} if has_rival else set()
    signals |= {Signal.IS_DERIVED} if language.has(Words.POINTS_BACK, lead_in) else set()
    if name and is_stated and len(lead_in) <= _LONGEST_STATEMENT and not isinstance(trouble, TooLong):
        name = name if is_a_law else _defined_term(page, display) or name
        draft = _draft(
            page, display, Cue(name, {Signal.FORMULA_WHOLE, *signals}, name), "", Prompt(Ask.STATE_IN_SYMBOLS)
        )
        draft.answer = f"{page.markdown(display.lead_in)}\n\n{draft.answer}".lstrip()
        return draft
    said = page.markdown(" ".join(last_sentences(page, display.lead_in)[-1:]))
    text = "\n\n".join(filter(None, [nearest_name(page, display), said * bool(language.telling_words(said))]))
    if isinstance(trouble, TooLong):
        cue = Cue(text, {Signal.FORMULA_PART, *signals}, name)
        shown, part = with_a_part_hidden(trouble.equation)
        draft = _draft(page, display, cue, shown, Prompt(Ask.FILL_IN))
        draft.answer = f"$${part}$$\n\n{draft.answer}"
        return draft
    if equations := equations_side_by_side(display.span.text):
        asked = asked_by_left_sides(equations)
        return _draft(page, display, Cue(text, {Signal.FORMULA_SEVERAL, *signals}, name), asked)
    if not (name or language.telling_words(said)):
        raise trouble
    cue = Cue(text, {Signal.FORMULA_WHOLE, Signal.FORMULA_UNNAMED, *signals}, name)
    return _draft(page, display, cue, "", Prompt(Ask.STATE_IN_SYMBOLS))


def _defined_term(page: Page, display: Display) -> str:
    """A section may define something other than its own subject, and then sets that in bold."""
    terms = [page.plain(term) for term in re.findall(r"\*\*+([^*\n]{3,60})\*\*", display.lead_in)]
    words = page.language.telling_words(terms[0]) if len(terms) == 1 else set()
    is_another = len(words) > 1 and len(words & page.language.telling_words(section_name(page, display))) < 2
    return terms[0] if is_another else ""
