"""Cards that will study badly."""

import re
from collections.abc import Iterable, Iterator

from drillbook.checks.words import CheckWords, stands_in
from drillbook.model import limits
from drillbook.model.card import Card
from drillbook.model.problems import DUPLICATES_FIX, Problem, count, shorten

_ONE_SYMBOL = re.compile(r"\$\\?\w+\$")  # such as the λ that is a Poisson variable's mean
_WORD = re.compile(r"\$[^$]+\$|\w+")
_LONGEST_GIVEAWAY = 200


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def study_problems(card: Card) -> Iterator[Problem]:
    """Warnings about a card that is too long, or that gives its answer away."""
    if card.kind != "drill" and max(len(card.front), len(card.back)) > limits.COMFORTABLE_SIDE:
        message = f"A side of this card has over {limits.COMFORTABLE_SIDE:,} characters, too many to recall at once."
        yield _warning(card, "huge-side", message, "Split it into smaller cards.")
    if card.kind == "basic" and len(card.back) < min(len(card.front), _LONGEST_GIVEAWAY):
        opening = _WORD.search(card.back.lower())
        answer = _words(card.back) if opening and opening[0] in card.front.lower() else ""
        if (
            len(answer) > 3
            and not _ONE_SYMBOL.fullmatch(answer)
            and f" {answer} " in f" {_words(card.front)} "
            and not stands_in(CheckWords.OFFERS_A_CHOICE, card.front, r"{}|\n[-*] |\b[a-dA-D]\)")
        ):
            yield _warning(card, "answer-on-front", "The question holds its own answer.", "Reword the question.")


def duplicate_fronts(cards: Iterable[Card]) -> Iterator[Problem]:
    """A card shows its note and headings, so a front that is asked under two of them can still be told apart."""
    first: dict[tuple[str, tuple[str, ...]], Card] = {}
    for card in cards:
        if card.kind == "basic":
            # A whole question asks the same wherever it stands.
            whole = card.front.endswith("?") and card.front.count(" ") > 2
            other = first.setdefault((card.front.casefold(), () if whole else card.location.context), card)
            if other is not card and _words(other.back) != _words(card.back):
                message = f"The same question has another answer at {other.source}:{other.line}."
                yield _warning(card, "duplicate-front", message, "Say in each question which is meant.")


def other_plugins_cards(cards: Iterable[Card]) -> Iterator[Problem]:
    """One warning for all of a note's cards."""
    if theirs := [card for card in cards if card.plugin_history.anki_ids]:
        cards_here = count(len(theirs), "card")
        message = f"Another plugin has put {cards_here} of this note into Anki, so a plain import makes duplicates."
        yield _warning(theirs[0], "other-plugin", message, DUPLICATES_FIX)


def _warning(card: Card, code: str, message: str, fix: str) -> Problem:
    return Problem(card.source, card.line, "warning", code, message, fix, shorten(card.front))
