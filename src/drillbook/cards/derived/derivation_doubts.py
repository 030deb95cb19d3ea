"""What keeps a derivation card out of the deck. Each rule gives its reason, or nothing; the first to speak counts."""

import re
from collections.abc import Callable
from typing import NamedTuple

from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model import limits
from drillbook.model.card import Tier
from drillbook.notes.analysis.arguments.argument import Argument, Evidence
from drillbook.notes.analysis.arguments.display_rows import goes_on, symbols_of
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.passages import leads_on
from drillbook.notes.analysis.symbols import has_symbols, is_particular
from drillbook.notes.language import Words, word_count

_MOST_WORDS, _MOST_WORDS_AT_ALL = 260, 700
_FEWEST_WORDS = 12  # of a proof with no display
_NUMBERED = r"{}\.?\s*\(?(\d+(?:[.-]\d+)*)"
_NUMBER_OF_AN_EQUATION = re.compile(r"(?<=[a-z,] )\$?\((\d+(?:\.\d+)*|\\?\*+|\\star|\\ast)\)|\\(?:eq)?ref\{([^{}]*)\}")
_MAY_HOLD_A_NUMBER = re.compile(
    r"\\(?:tag|label)\*?\{[^{}]*\}|\*\*[^*\n]+\*\*|^\W*\d+[.)]", re.MULTILINE
)  # a tag, title or item
_NEAR = 12  # characters
_UNSURE = {
    Evidence.TEXT_ABOVE: "No theorem is marked above this proof, so the front may not say exactly what is proved.",
    Evidence.LAST_WORDS_ABOVE: "No theorem is marked above this proof, so Drillbook had to guess what it proves.",
    Evidence.PART_OF_A_PROOF: "It proves only a part of the claim, and may lean on the other parts.",
    Evidence.LINKED: "The note does not say what is derived here, so the last line may not be a result worth deriving.",
}


class Doubt(NamedTuple):
    """The tier that a card is held to, and why."""

    tier: Tier
    reason: str


def _skipped(reason: str, holds: object) -> Doubt | None:
    return Doubt(Tier.SKIPPED, reason) if holds else None


def _suggested(reason: str, holds: object) -> Doubt | None:
    return Doubt(Tier.SUGGESTED, reason) if holds else None


def no_source_of_facts(page: Page, argument: Argument) -> Doubt | None:
    """Its note is homework or a diary."""
    signal = Signal.COURSEWORK if page.analysis.is_coursework else Signal.JOURNAL
    return _skipped(signal.effect.reason, page.analysis.is_coursework or page.analysis.is_journal)


def unwanted_callout(page: Page, argument: Argument) -> Doubt | None:
    """The settings give no cards to a type of callout that it shows."""
    unwanted = {name for name, meaning in page.settings.callouts.items() if meaning == "none"}
    blocks = (block for block in page.document.blocks if block.kind == "callout" and block.info in unwanted)
    shows_one = unwanted and any(each.start < argument.rows.stop and argument.rows.start < each.end for each in blocks)
    return _skipped('The setting "callouts" gives no cards to a callout that it would show.', shows_one)


def particular_numbers(page: Page, argument: Argument) -> Doubt | None:
    """It works an example, or its numbers are more than a general result has."""
    if argument.goal is None:
        return None
    rows = [line.maths.tex for line in argument.lines if line.maths]
    is_numeric = 3 * sum(is_particular(row) or not has_symbols(row) for row in rows) > len(rows)
    is_worked = (
        page.analysis.sections.is_worked(argument.lines[0].row) and argument.evidence is not Evidence.MARKED_RESULT
    )
    return _skipped(
        "It is an example, or a calculation with particular numbers.",
        is_numeric or is_worked or is_particular(argument.goal.tex),
    )


def not_written_out(page: Page, argument: Argument) -> Doubt | None:
    """The proof is a few words, a link or a picture, or says that it is left out."""
    words = _words_of_lines(page, argument)
    size = word_count(words) + 2 * len(page.masked.spans_in(_text_of_lines(argument), "maths"))
    is_scant = size < _FEWEST_WORDS and not any(line.maths for line in argument.lines)
    is_left_out = size < 5 * _FEWEST_WORDS and page.language.has(ArgumentWords.UNFINISHED, words)
    return _skipped("The note does not write the proof out.", argument.is_a_proof and (is_scant or is_left_out))


def far_too_long(page: Page, argument: Argument) -> Doubt | None:
    """It has no sections at which it could be cut."""
    is_too_long = (
        len(argument.lines) > limits.DERIVATION_ROWS or word_count(_words_of_lines(page, argument)) > _MOST_WORDS_AT_ALL
    )
    return _skipped("It is too long for one card. Headings in it would let Drillbook cut it.", is_too_long)


def loose_formulas(page: Page, argument: Argument) -> Doubt | None:
    """Only words such as "so" join its formulas, and the last has little to do with the first."""
    if argument.evidence is not Evidence.LINKED or not argument.goal:
        return None
    is_worked_on = page.language.has(Words.MOVE, _words_of_lines(page, argument))
    is_a_chain = sum(goes_on(line.maths) for line in argument.lines if line.maths) > 1
    is_loose = not (is_worked_on or is_a_chain) and len(_new_symbols(page, argument)) > 1
    return _skipped("Its formulas stand together, but the last is not derived from the first.", is_loose)


def weak_evidence(page: Page, argument: Argument) -> Doubt | None:
    """Nothing in the note marks what is proved or derived."""
    return _suggested(_UNSURE.get(argument.evidence, ""), argument.evidence in _UNSURE)


def long(page: Page, argument: Argument) -> Doubt | None:
    """It is more than one would write out in a review."""
    is_long = (
        len(argument.lines) > limits.LINES_OF_ONE_CARD or word_count(_words_of_lines(page, argument)) > _MOST_WORDS
    )
    return _suggested("It is long for one card.", is_long)


def may_be_incomplete(page: Page, argument: Argument) -> Doubt | None:
    """Something in it cannot be shown, it breaks off, or it says that a part is missing."""
    last, words = argument.lines[-1], _words_of_lines(page, argument)
    ending = last.after or ("" if last.maths else last.before)
    is_open = leads_on(page.language, ending) or page.language.ends(
        (Words.BECAUSE, Words.RELATIVE), ending.rstrip("*_")
    )
    breaks_off = (is_open and not ending.endswith(".")) or page.language.has(ArgumentWords.STILL_TO_COME, ending)
    says_so = page.language.has(ArgumentWords.UNFINISHED, words) or "??" in words
    return _suggested("A part of it seems to be missing.", argument.has_a_gap or breaks_off or says_so)


def drawn(page: Page, argument: Argument) -> Doubt | None:
    """A part of it is a picture or another embed, which we cannot read."""
    text = _text_of_lines(argument)
    return _suggested(
        "A part of it is a picture or an embed, which may hold more than one line.", "![" in page.markdown(text)
    )


def points_elsewhere(page: Page, argument: Argument) -> Doubt | None:
    """It speaks of a figure, or of what came before it."""
    language, first, words = page.language, argument.lines[0], _words_of_lines(page, argument)
    # Further down, "above" mostly means an earlier line, but not in "the above lemma".
    opening = f"{argument.given} {first.hint} {first.before}" if argument.is_a_proof else argument.given
    beside = (
        words[max(0, each.start() - _NEAR) : each.end() + _NEAR]
        for each in language.find_all(ArgumentWords.OUTSIDE, words)
    )
    points_back = language.has(ArgumentWords.OUTSIDE, page.plain(opening, maths=False)) or any(
        language.has(Words.THEOREM, each) for each in beside
    )
    lacks_a_figure = language.has(ArgumentWords.FIGURE, f"{opening} {words}") and "![" not in page.markdown(opening)
    return _suggested("It refers to something that is not on the card.", points_back or lacks_a_figure)


def cites_by_number(page: Page, argument: Argument) -> Doubt | None:
    """It uses "Lemma 3" or "(2)", and shows nothing that has this number."""
    text = f"{argument.given}\n{_text_of_lines(argument)}"
    named = page.language.pattern((Words.THEOREM, ArgumentWords.NUMBERED_THING), _NUMBERED)
    numbers = named.findall(_words_of_lines(page, argument))
    numbers += ["".join(found) for found in _NUMBER_OF_AN_EQUATION.findall(page.plain(text))]
    maths = " ".join(line.maths.tex for line in (argument.start, *argument.lines) if line and line.maths)
    shown = " ".join(_MAY_HOLD_A_NUMBER.findall(f"{page.markdown(text)} {maths}"))
    is_missing = any(number not in shown for number in numbers)
    return _suggested("It refers by number to something that is not on the card.", is_missing)


def goal_from_nowhere(page: Page, argument: Argument) -> Doubt | None:
    """The goal has symbols that the front does not bring in, so more is needed than the front gives."""
    is_open = argument.evidence is not Evidence.MARKED_RESULT and _new_symbols(page, argument)
    return _suggested(
        "Its goal has symbols that its start has not, so the front may not give all that you need.", is_open
    )


DERIVATION_DOUBTS: list[Callable[[Page, Argument], Doubt | None]] = [
    no_source_of_facts,
    unwanted_callout,
    particular_numbers,
    not_written_out,
    far_too_long,
    loose_formulas,
    weak_evidence,
    long,
    may_be_incomplete,
    drawn,
    points_elsewhere,
    cites_by_number,
    goal_from_nowhere,
]


def doubt_about(page: Page, argument: Argument) -> Doubt | None:
    """None for a card that is sure."""
    return next(filter(None, (rule(page, argument) for rule in DERIVATION_DOUBTS)), None)


def _new_symbols(page: Page, argument: Argument) -> set[str]:
    """Those on the goal's right side that nothing else on the front has."""
    if not (argument.goal and argument.start and argument.start.maths):
        return set()
    said = " ".join((argument.given, argument.start_legend, argument.goal_legend, *argument.tools))
    formulas = [argument.start.maths.tex, *(span.text for span in page.masked.spans_in(said, "maths", "display"))]
    right = argument.goal.tex.partition("=")[2] or argument.goal.tex
    return symbols_of(right).difference(*map(symbols_of, formulas))


def _text_of_lines(argument: Argument) -> str:
    return "\n".join(text for line in argument.lines for text in (line.hint, line.before, line.after) if text)


def _words_of_lines(page: Page, argument: Argument) -> str:
    return page.plain(_text_of_lines(argument), maths=False)
