"""A derivation over separate displays. A line is asked from the one before it, where words say what is done."""

import re
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.displays import Display
from drillbook.cards.derived.draft import Draft, formula_fact
from drillbook.cards.derived.equations import (
    asked_by_left_sides,
    equation_of,
    equations_side_by_side,
    has_symbols,
    is_particular,
    size_signals,
)
from drillbook.cards.derived.passages import sentences
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words

_FARTHEST = 14  # rows between two lines of one derivation


def step_title(page: Page, row: int) -> str:
    """What a heading such as "Step 2: Take the gradient" says is done."""
    title = page.context(row)[-1]
    label = page.language.opening(Words.STEP, title)
    numbered = re.match(r"\s*\d+[\s.:：)–—-]+(.+)", title[len(label) :]) if label else None
    return numbered[1] if numbered and page.language.opens(Words.PROCEDURE, title) else ""


def starting_points(page: Page, displays: Sequence[Display]) -> set[int]:
    """The rows of the formulas that the first step of a derivation opens by repeating."""
    return {
        above.row
        for above, display in zip(displays, displays[1:], strict=False)
        if display.opens_section and _repeats(display, above)
        if step_title(page, display.row) and not step_title(page, above.row)
    }


def _repeats(display: Display, above: Display) -> bool:
    result = tex.fingerprint(tex.split_at(display.span.text, ("=",))[-1])
    return len(result) > 3 and result in map(tex.fingerprint, tex.split_at(above.span.text, ("=",)))


def steps_over_displays(page: Page, displays: Sequence[Display], starts: set[int]) -> Iterator[Draft]:
    """`starts` are their `starting_points`."""
    before: Display | None = None
    for above, display, following in zip([None, *displays], displays, [*displays[1:], None], strict=False):
        title, reason = step_title(page, display.row), _reason(page, display)
        if above and above.row in starts:
            before = display
            continue
        if before and not _are_of_one_derivation(page, before, display, bool(title)):
            before = None
        # Of lines that follow each other with no word between them, only the last is the step's result.
        if title and not reason and following and not following.lead_in and not following.opens_section:
            before = before or display
            continue
        is_its_first = before is None or page.context(before.row) != page.context(display.row)
        if (reason and before) or (title and is_its_first):
            yield from _step(page, before, display, title * is_its_first, reason)
        before = display


def _are_of_one_derivation(page: Page, before: Display, display: Display, has_title: bool) -> bool:
    here, there = page.context(display.row), page.context(before.row)
    if here == there:
        return display.row - before.row <= _FARTHEST
    return has_title and here[:-1] == there[:-1] and bool(step_title(page, before.row))


def _reason(page: Page, display: Display) -> str:
    last = sentences(display.lead_in)[-1] if display.lead_in else ""
    words, language = page.plain(last, maths=False), page.language
    is_vague = language.has(Words.ELSEWHERE, words) or re.search(r"\(\d+\)", words)
    says_how = page.masked.spans_in(last, "maths") or len(language.telling_words(words)) > 1
    says_how = says_how or not language.has(Words.PRONOUN, words)
    return last if language.has(Words.MOVE, words) and says_how and not is_vague else ""


def _step(page: Page, before: Display | None, display: Display, title: str, reason: str) -> Iterator[Draft]:
    line, shown = display.span.text.strip(), before.span.text.strip() if before else ""
    is_repeated = before is not None and _repeats(display, before)
    if is_repeated or is_particular(line) or not has_symbols(line) or len(tex.rows_of(tex.unwrap(line)[1])) > 1:
        return
    if not ((asked := _left_sides(display)) or shown):
        return
    premise = sentences(display.lead_in)[-1] if title and display.lead_in and not reason else ""
    said = reason or premise * page.language.opens(Words.PREMISE, premise)
    parts = (shown and f"$${shown}$$", title and f"**{title}**", page.markdown(said), asked)
    signals = {Signal.STEP_UNDER_HEADING if step_title(page, display.row) else Signal.STEP_AFTER_WORDS}
    yield Draft(
        "step",
        display.row,
        display.row + 1,
        "\n\n".join(filter(None, parts)),
        f"$${line}$$",
        signals | size_signals(line),
        () if asked else (Prompt(Ask.RESULT if title else Ask.NEXT_LINE),),
        facts={formula_fact(line)},
        line=display.span.line,
    )


def _left_sides(display: Display) -> str:
    """Nothing where the equation is transformed as a whole, since its left side would be half the answer."""
    try:
        equations = [equation_of(display.span.text, display.expanded)]
    except CannotMakeCard:
        equations = equations_side_by_side(display.span.text)
    is_a_name = all(len(each.left) < 1.5 * len(each.right) and not re.search("[-+]", each.left) for each in equations)
    return f"$${asked_by_left_sides(equations)}$$" if equations and is_a_name else ""
