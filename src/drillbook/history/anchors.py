"""Finds by its anchor the card that now stands where a chosen one stood.

This asks for less than `matching.py`, since only a choice goes to that card, and no reviews.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from drillbook.history.ledger.model import Entry, note_type_of
from drillbook.history.matching.opposites import says_the_opposite
from drillbook.history.matching.tokens import tokenize
from drillbook.model.anchor import likeness, sides_alike, was_beside

_NEARLY_THE_SAME, _ALIKE = 0.8, 0.6
_TELLING_ANSWER = 36  # characters
_MARGIN = 0.05  # by which the best must lead
_TRIED = 4  # cards with a like question, and as many with a like answer


def successors(
    chosen: Sequence[Entry], held: Sequence[Entry], cards: Sequence[Entry], paired: Collection[int]
) -> dict[int, Entry]:
    """The entry that each of some cards succeeds, by the card's place. Those `paired` have an entry of their own.

    A card that was `held` with no choice is looked for in its own note alone.
    """
    sought = [(entry, not entry.retired) for entry in chosen if entry.anchor]
    sought += [(entry, False) for entry in held if entry.anchor]
    if not sought:
        return {}
    everywhere, by_note = _Cards(), defaultdict[str, _Cards](_Cards)
    for place, card in enumerate(cards):
        if card.anchor and place not in paired:
            everywhere.add(place, card)
            by_note[card.source].add(place, card)
    options = []
    for entry, may_have_moved in sought:
        places = by_note[entry.source].most_like(entry) | (everywhere.most_like(entry) if may_have_moved else set())
        fits = sorted(((_fit(entry, cards[place]), place) for place in places), reverse=True)
        (best, place), (second, _) = [*fits, (0, 0), (0, 0)][:2]
        if best > second + _MARGIN:
            options.append((best, place, entry))
    return {place: entry for _, place, entry in sorted(options, key=lambda option: option[:2])}


class _Cards:
    """The questions and the answers of some cards, by their places."""

    def __init__(self) -> None:
        self._questions: dict[int, str] = {}
        self._answers: dict[int, str] = {}

    def add(self, place: int, card: Entry) -> None:
        self._questions[place], self._answers[place] = card.front, card.back

    def most_like(self, entry: Entry) -> set[int]:
        from rapidfuzz import fuzz, process

        return {
            place
            for text, texts in ((entry.front, self._questions), (entry.back, self._answers))
            for _, _, place in process.extract(text, texts, scorer=fuzz.ratio, score_cutoff=100 * _ALIKE, limit=_TRIED)
        }


def may_be_reworded(entry: Entry, card: Entry) -> bool:
    """Of a card with no anchor: whether it is in the same note, and one of its sides is nearly as it was."""
    keeps_a_side = max(likeness(entry.front, card.front), likeness(entry.back, card.back)) >= _NEARLY_THE_SAME
    is_in_place = entry.anchor is None and entry.source == card.source
    return is_in_place and keeps_a_side and not says_the_opposite(entry, card, tokenize)


def _fit(entry: Entry, card: Entry) -> float:
    """0 where the card is another. Otherwise, the more the surer."""
    if not (entry.anchor and card.anchor) or note_type_of(entry.kind) != note_type_of(card.kind):
        return 0
    quote, sides = likeness(entry.anchor.quote, card.anchor.quote), sides_alike(entry.anchor, card.anchor)
    front, back = likeness(entry.front.casefold(), card.front.casefold()), likeness(entry.back, card.back)
    if len(entry.back) >= _TELLING_ANSWER:  # which may only have been marked up anew
        back = max(back, likeness(*("".join(filter(str.isalnum, each.back)) for each in (entry, card))))
    is_same_note, is_same_kind = entry.source == card.source, entry.kind == card.kind
    is_whole_note = not any((*entry.anchor[1:], *card.anchor[1:]))
    is_in_place = sides == 2 or (is_same_note and (sides == 1 or is_whole_note))
    is_known_by_answer = front >= _ALIKE or sides > 0 or len(entry.back) >= _TELLING_ANSWER
    keeps_answer = back >= _NEARLY_THE_SAME and is_known_by_answer
    is_known_by_question = (
        back >= _ALIKE or is_in_place or (front == 1 and entry.kind == "term" and "$" not in card.front)
    )
    keeps_question = front >= _NEARLY_THE_SAME and is_same_kind and is_known_by_question
    is_it = keeps_answer or keeps_question or (is_in_place and min(back, (front + back) / 2) >= _ALIKE)
    if not is_it or was_beside(entry.anchor, card.anchor) or says_the_opposite(entry, card, tokenize):
        return 0
    return front + back + quote / 2 + sides / 4 + (is_same_note + is_same_kind) / 4
