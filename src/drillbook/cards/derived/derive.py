"""Runs the extractors of derived cards over a note, weighs their drafts, and lets no fact be asked twice."""

import re
from collections.abc import Iterator

from drillbook.cards.derived.callouts import callout_drafts
from drillbook.cards.derived.displays import Display, displays
from drillbook.cards.derived.draft import Draft, formula_facts
from drillbook.cards.derived.formulas import formula_drafts
from drillbook.cards.derived.lists import list_drafts
from drillbook.cards.derived.measures import Side, measured
from drillbook.cards.derived.own_flashcards import OwnFlashcards
from drillbook.cards.derived.passages import passages_of
from drillbook.cards.derived.questions import question_drafts
from drillbook.cards.derived.sections import inline_formula_drafts, section_drafts
from drillbook.cards.derived.setting import Setting
from drillbook.cards.derived.signals import Signal
from drillbook.cards.derived.statements import statement_drafts
from drillbook.cards.derived.steps_aligned import aligned_steps, derivation_rows
from drillbook.cards.derived.steps_apart import starting_points, steps_over_displays
from drillbook.cards.derived.tables import table_drafts
from drillbook.cards.derived.terms import term_drafts
from drillbook.cards.derived.tiers import chance_of, doubt_about, tier_of, weights
from drillbook.cards.page import Page
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card import Tier, front_of
from drillbook.model.problems import shorten

_SAYS_SOMETHING = re.compile(r"(?<![<\w])\w|\$")
_MARKUP = re.compile(r"\$\$.*?\$\$|\[![^\]]*\]|^>|==|[*$\"]", re.DOTALL | re.MULTILINE)
_QUOTED_CHARACTERS = 50
_STATED_WHOLE = ("callout", "statement")


def add_derived_cards(page: Page, macros: Macros) -> None:
    passages = passages_of(page)
    setting = Setting(page, passages)
    found = (
        *callout_drafts(page, passages),
        *statement_drafts(page, passages),
        *_from_displays(page, setting, macros),
        *question_drafts(page, passages),
        *term_drafts(page, passages),
        *inline_formula_drafts(page, passages),
        *section_drafts(page, passages),
        *list_drafts(page, passages),
        *table_drafts(page, passages),
    )
    wanted = (draft for draft in found if draft.kind in page.settings.kinds)
    if drafts := [draft for draft in wanted if _SAYS_SOMETHING.search(draft.answer)]:
        _weigh(page, setting, drafts)


def _from_displays(page: Page, setting: Setting, macros: Macros) -> Iterator[Draft]:
    def is_in_an_example(display: Display) -> bool:
        return Signal.IN_AN_EXAMPLE in setting.at(display.row) and not page.seeks_held_cards

    single = []
    for display in displays(page, macros) if page.document.formulas else ():
        if rows := derivation_rows(page, display):
            yield from aligned_steps(page, display, rows, is_in_an_example(display))
        else:
            single.append(display)
    callouts = (b for b in page.document.root.children if b.kind == "callout" and not page.seeks_held_cards)
    in_callouts = {row for callout in callouts for row in range(callout.start, callout.end)}
    lines = [each for each in single if not is_in_an_example(each) and each.row not in in_callouts]
    starts = starting_points(page, lines)
    yield from formula_drafts(page, single, starts)
    yield from steps_over_displays(page, lines, starts)


def _weigh(page: Page, setting: Setting, drafts: list[Draft]) -> None:
    own = OwnFlashcards(page)
    for draft in drafts:
        front, back = Side(front_of(draft.question, [p for p in draft.prompts if p.is_the_users])), Side(draft.answer)
        draft.signals |= {*setting.signals_at(draft.start), *measured(page, draft, front, back)}
        if draft.kind in ("step", "question", *_STATED_WHOLE):  # which are at home in a derivation
            draft.signals -= {Signal.IN_A_DERIVATION}
        if Signal.EXAMPLE in draft.signals:
            draft.signals -= {Signal.IN_AN_EXAMPLE}
        if flashcard := own.that_asks(draft, front, back):
            draft.signals.add(Signal.OWN_FLASHCARD)
            draft.asked_by = (
                f"your {'cloze' if flashcard.kind == 'cloze' else 'flashcard'} {_quoted(flashcard.question)}"
            )
    _ask_each_fact_once(drafts)
    for draft in drafts:
        _add(page, draft)


def _ask_each_fact_once(drafts: list[Draft]) -> None:
    """Of two drafts for one fact the likelier stays, but a sure statement or step goes first and a section last."""
    chances = {id(draft): chance_of(draft.signals, weights()) for draft in drafts}

    def precedence(draft: Draft) -> tuple[int, float]:
        is_sure = tier_of(chance := chances[id(draft)]) is Tier.SURE
        return draft.kind in (*_STATED_WHOLE, "step") if is_sure else -_is_a_section(draft), chance

    asked: dict[str, Draft] = {}  # by fact
    held: dict[int, Draft] = {}  # by each row that is asked whole
    touched: dict[int, Draft] = {}  # by each row that is asked in part
    for draft in sorted(drafts, key=precedence, reverse=True):
        around = None if draft.kind == "step" else (touched if _is_a_section(draft) else held).get(draft.start)
        if rival := around or next((asked[fact] for fact in sorted(draft.facts) if fact in asked), None):
            draft.signals.add(Signal.ASKED_ALREADY)
            draft.asked_by = draft.asked_by or f"the {rival.kind} card {_quoted(rival.question)}"
        elif tier_of(chances[id(draft)]) is not Tier.SKIPPED:
            asked |= dict.fromkeys(draft.facts, draft)
            touched |= dict.fromkeys(range(draft.start, draft.end), draft)
            if _asks_for_all_that_it_holds(draft):
                asked |= dict.fromkeys(formula_facts(draft.answer), draft)
                held |= dict.fromkeys(range(draft.start, draft.end), draft)


def _quoted(question: str) -> str:
    """Its words, since a reason is plain text."""
    words = _MARKUP.sub("", question).strip() or question.replace("$", "")
    return f'"{shorten(words, _QUOTED_CHARACTERS)}"'


def _is_a_section(draft: Draft) -> bool:
    return Signal.SHORT_SECTION in draft.signals or Signal.SECTION_OPENING in draft.signals


def _asks_for_all_that_it_holds(draft: Draft) -> bool:
    is_recalled = Signal.BACK_IS_HUGE not in draft.signals or Signal.ASKED_FOR in draft.signals
    return draft.kind in _STATED_WHOLE and is_recalled


def _doubt(draft: Draft) -> str:
    doubt = doubt_about(draft.signals)
    is_a_repeat = doubt in (Signal.ASKED_ALREADY.value, Signal.OWN_FLASHCARD.value)
    return f"{draft.asked_by} asks it" if is_a_repeat else doubt


def _add(page: Page, draft: Draft) -> None:
    tier = tier_of(chance_of(draft.signals, weights()), page.settings.likely_cards)
    page.add(
        draft.kind,
        draft.start,
        draft.end,
        draft.question,
        draft.answer,
        line=draft.line,
        prompts=draft.prompts,
        flavour=draft.flavour,
        block_id=draft.block_id,
        identity=(draft.whole_question, draft.answer) if draft.whole_question else (),
        tier=tier,
        doubt="" if tier is Tier.SURE else draft.trouble or _doubt(draft),
        signals=tuple(sorted(signal.name for signal in draft.signals)),
    )
