"""Makes the card of each question from today's text of its note."""

from collections.abc import Iterator, Mapping, Sequence

from drillbook.cards.page import Page, Spot
from drillbook.cards.quotes.answer import answer_of, formulas_of
from drillbook.cards.quotes.finding import Found, find_again
from drillbook.cards.quotes.meaning import QuoteEdit, changes_meaning
from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.words import Wording
from drillbook.model import limits
from drillbook.model.card import Tier
from drillbook.model.card_content import Quote
from drillbook.model.placed_question import CHANGED, GONE, PARTLY_GONE, PlacedQuestion
from drillbook.model.schema import Question
from drillbook.notes.analysis.pieces import PieceSort

_TELLING = 6  # words
_MOST_PUT_BETWEEN = 5  # pieces


def add_quote_cards(page: Page, questions: Mapping[str, Question]) -> list[PlacedQuestion]:
    """Returns what has become of each question. One that waits for a decision makes no card."""
    note, placed = Quotable(page), []
    for guid, question in questions.items():
        excerpts, why_open = where_it_stands(note, question)
        if not excerpts:
            placed.append(PlacedQuestion(guid, question, 0, "", GONE))
            continue
        first, last = note.pieces[excerpts[0].number], note.pieces[excerpts[-1].number]
        answer = answer_of(note, excerpts, drops_connective=bool(question.model))
        today = anchored_to(note, excerpts, question)
        placed.append(PlacedQuestion(guid, today, page.document.number(first.start), answer, why_open))
        if not why_open:
            content = Quote(question.text, answer, guid, formulas_of(note, excerpts))
            tier = Tier.SUGGESTED if question.doubt else Tier.SURE
            page.add_card(Spot(first.start, last.end), content, tier, question.doubt)
    return placed


def anchored_to(note: Quotable, excerpts: Sequence[Excerpt], question: Question) -> Question:
    """The question, with these excerpts as its answer."""
    around = note.whole_list_around(excerpts)
    is_a_whole_list = bool(around) and {*around} <= {number for number, _ in excerpts}
    shared = note.words_above(excerpts[0].number).intersection(Wording(question.text).texts)
    return question._replace(
        source=note.page.note.source,
        pieces=note.anchored(excerpts),
        is_a_whole_list=is_a_whole_list,
        topic=tuple(sorted(filter(note.page.language.telling_words, shared))),
    )


def where_it_stands(note: Quotable, question: Question) -> tuple[list[Excerpt], str]:
    """The excerpts that answer a question today, in order, and why the learner must look at it, if they must."""
    found = [find_again(note, piece) for piece in question.pieces]
    excerpts = {excerpt.number: excerpt for each in found if each for excerpt in each.excerpts}
    if None not in found:
        excerpts = {number: Excerpt(number) for number in _put_in_since(note, question, found)} | excerpts
    ordered = sorted(excerpts.values())[: limits.QUOTED_PIECES]
    if not ordered or None in found:
        return ordered, PARTLY_GONE if ordered else GONE
    places = [each for each in found if each]
    edits = (QuoteEdit(question.text, *texts, note.page.language) for texts in _edits(note, question, places))
    has_changed = any(map(changes_meaning, edits)) or _has_left_its_topic(note, question, places)
    return ordered, CHANGED if has_changed else ""


def _edits(note: Quotable, question: Question, places: Sequence[Found]) -> Iterator[tuple[str, str]]:
    """Each text as it was and as it is. A part of a sentence means what the whole sentence makes it mean."""
    for piece, place in zip(question.pieces, places, strict=True):
        pairs = {(piece.text, " ".join(map(note.markdown_of, place.excerpts)))}
        if piece.sentence or not piece.part:  # a package holds no sentence to recover
            pairs.add((piece.sentence or piece.text, " ".join(note.pieces[at].markdown for at, _ in place.excerpts)))
        yield from ((old, new) for old, new in pairs if old != new)


def _has_left_its_topic(note: Quotable, question: Question, places: Sequence[Found]) -> bool:
    """A heading that the question names has gone from above it. That alone may be a new name for the same thing."""
    numbers = [number for place in places for number, _ in place.excerpts]
    gone = set(question.topic).difference(note.words_above(numbers[0]), *(note.wordings[at].texts for at in numbers))
    if all(place.is_untouched for place in places):
        return bool(gone and gone & note.words_of_headings())
    return bool(gone)


def has_moved_to(note: Quotable, question: Question, is_homeless: bool) -> bool:
    """Whether its text now stands in this other note. `is_homeless`: its own has gone.

    Another note may have had the same or a like sentence all along, so what stood around it counts too.
    """
    found = [find_again(note, piece) for piece in question.pieces]
    here = [each for each in found if each]
    if 2 * len(here) <= len(found):
        return False
    words = sum(len(note.wordings[number].words) for each in here if each.is_untouched for number, _ in each.excerpts)
    is_recovered = not question.pieces[0].host
    return sum(each.signs for each in here) > (not is_homeless and words < _TELLING) or words >= (
        1 if is_recovered else 2 * _TELLING
    )


def _put_in_since(note: Quotable, question: Question, found: Sequence[Found | None]) -> list[int]:
    """What has been written into the middle of the answer, or added to a list that it gives whole."""
    places = [each.excerpts for each in found if each]
    added = (
        [*note.whole_list_around(sorted(each for place in places for each in place))]
        if question.is_a_whole_list
        else []
    )
    for piece, above, below in zip(question.pieces[1:], places, places[1:], strict=False):
        between = range(above[-1].number + 1, below[0].number)
        is_a_break = any(note.pieces[number].sort is PieceSort.HEADING for number in between)
        if piece.follows_the_last and len(between) <= _MOST_PUT_BETWEEN and not is_a_break:
            added += between
    return added
