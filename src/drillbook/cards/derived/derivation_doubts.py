"""Which tier a derivation card has. The rules here skip it, and `derivation_evidence.py` lets it into the deck."""

import re
from collections.abc import Callable
from typing import NamedTuple

from drillbook.cards.derived.derivation_evidence import NEEDED_FOR_THE_DECK
from drillbook.cards.derived.derivation_text import ArgumentText
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model import limits
from drillbook.model.card import Tier
from drillbook.notes.analysis.arguments.argument import Argument, Evidence
from drillbook.notes.analysis.arguments.display_rows import goes_on, is_a_consequence
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.symbols import has_symbols, is_particular
from drillbook.notes.language import Words, word_count

_MOST_WORDS = 700
_FEWEST_STEPS = 3
_SHORT_PROOF = 60  # words
_UNANNOUNCED = (Evidence.LINKED, Evidence.STRETCH)
_NUMBER = re.compile(r"[3-9]|\d\.?\d")  # general formulas have 0, 1 and 2 as well


class Doubt(NamedTuple):
    """The tier that a card is held to, and why."""

    tier: Tier
    reason: str


def no_source_of_facts(read: ArgumentText) -> str:
    """Its note is homework or a diary."""
    analysis = read.page.analysis
    signal = Signal.COURSEWORK if analysis.is_coursework else Signal.JOURNAL
    return signal.effect.reason if analysis.is_coursework or analysis.is_journal else ""


def unwanted_callout(read: ArgumentText) -> str:
    """The settings give no cards to a type of callout that it shows."""
    page, rows = read.page, read.argument.rows
    unwanted = {name for name, meaning in page.settings.callouts.items() if meaning == "none"}
    blocks = (block for block in page.document.blocks if block.kind == "callout" and block.info in unwanted)
    shows_one = unwanted and any(each.start < rows.stop and rows.start < each.end for each in blocks)
    return 'The setting "callouts" gives no cards to a callout that it would show.' if shows_one else ""


def particular_numbers(read: ArgumentText) -> str:
    """It works an example, or its numbers are more than a general result has."""
    argument = read.argument
    if argument.goal is None:
        return ""
    rows = [line.maths.tex for line in argument.lines if line.maths]
    is_numeric = 3 * sum(is_particular(row) or not has_symbols(row) for row in rows) > len(rows)
    is_worked = (
        read.page.analysis.sections.is_worked(argument.lines[0].row) and argument.evidence is not Evidence.MARKED_RESULT
    )
    is_general = len(rows) > _FEWEST_STEPS and not _NUMBER.search(" ".join(rows))
    holds = (
        is_numeric
        or (is_worked and not (is_general and argument.evidence in _UNANNOUNCED))
        or is_particular(argument.goal.tex)
    )
    return "It is an example, or a calculation with particular numbers." if holds else ""


def not_written_out(read: ArgumentText) -> str:
    """The proof is a remark, a link or a picture, or says that it is left out."""
    if not read.argument.is_a_proof:
        return ""
    is_left_out = word_count(read.words) < _SHORT_PROOF and read.language.has(ArgumentWords.UNFINISHED, read.words)
    return "The note does not write the proof out." if read.steps < _FEWEST_STEPS or is_left_out else ""


def far_too_long(read: ArgumentText) -> str:
    """It has no sections at which it could be cut."""
    holds = len(read.argument.lines) > limits.DERIVATION_ROWS or word_count(read.words) > _MOST_WORDS
    return "It is too long for one card. Headings in it would let Drillbook cut it." if holds else ""


def slight_rearrangement(read: ArgumentText) -> str:
    """Two steps that nothing calls a derivation are mostly a list, a definition or a rewording."""
    holds = read.argument.evidence in _UNANNOUNCED and len(read.lines) < _FEWEST_STEPS
    return "It has only two steps, and the note does not call it a derivation." if holds else ""


def fragment(read: ArgumentText) -> str:
    """Nothing says what it derives, and it starts from the consequence of something else."""
    start = read.argument.start and read.argument.start.maths
    holds = read.argument.evidence in _UNANNOUNCED and start and is_a_consequence(start)
    return "It is a piece of a longer argument, with no start of its own." if holds else ""


def loose_formulas(read: ArgumentText) -> str:
    """Only words such as "so" join its formulas, and the last has little to do with the first."""
    if read.argument.evidence not in _UNANNOUNCED:
        return ""
    is_a_chain = sum(goes_on(line.maths) for line in read.lines if line.maths) > 1
    is_loose = not (read.language.has(Words.MOVE, read.words) or is_a_chain) and len(read.new_symbols) > 1
    return "Its formulas stand together, but the last is not derived from the first." if is_loose else ""


# Each gives the reason why there is no card, or nothing.
REASONS_TO_SKIP: list[Callable[[ArgumentText], str]] = [
    no_source_of_facts,
    unwanted_callout,
    particular_numbers,
    not_written_out,
    far_too_long,
    slight_rearrangement,
    fragment,
    loose_formulas,
]


def doubt_about(page: Page, argument: Argument) -> Doubt | None:
    """The first reason to skip the card, or else the first thing that it lacks. None for a card that is sure."""
    read = ArgumentText(page, argument)
    tiers = ((Tier.SKIPPED, REASONS_TO_SKIP), (Tier.SUGGESTED, NEEDED_FOR_THE_DECK))
    return next((Doubt(tier, reason) for tier, rules in tiers for rule in rules if (reason := rule(read))), None)
