"""Weighs the evidence that an edited card is an earlier one. A wrong "yes" costs more than a wrong "no".

Each piece of evidence gives points, for or against, and a pair with `SAME_CARD` points or more is one card.
The points were set on the git histories of public vaults; `benchmarks/replay.py` shows what a change to them does.
"""

from collections.abc import Iterator
from typing import NamedTuple

from drillbook.history.difference import Difference, size
from drillbook.history.evidence import Wording
from drillbook.history.gaps import Nearness
from drillbook.history.model import Entry
from drillbook.history.notes import Notes
from drillbook.history.opposites import says_the_opposite
from drillbook.history.tokens import is_picture, is_symbol

SAME_CARD = 6.0
WORTH_ASKING = 2.5  # below SAME_CARD, the build offers to join the two

# Sizes, in words.
_TELLING_ANSWER = 8  # an answer that keeps so many rare words is known by them alone
_TELLING_QUESTION = 12
_SHORT_ANSWER = 3  # less, such as a name or "yes", answers many questions
_LONG_ANSWER = 5  # kept whole, it says much even where the note's other cards use its words
_SHORT_QUESTION = 5.5  # in a longer one, a word that changes is seldom its subject
_NAMES_A_SUBJECT = 3  # a question with fewer words may take its subject from the heading
_ANSWER_OF_ONE_QUESTION = 4
_LITTLE_OF_A_QUESTION = 0.4  # a share
_KNOWN_BY_ANSWER = ("formula", "step", "drill")


class Pair(NamedTuple):
    """All that is known about an earlier card and one that may be it."""

    old: Entry
    new: Entry
    wording: Wording
    nearness: Nearness
    is_general_change: bool  # the same words were replaced in other questions too


Evidence = Iterator[tuple[str, float]]


def points_of(pair: Pair, notes: Notes) -> float:
    """Where a reader could take the pair either way, it is only worth asking about, whatever else speaks for it."""
    points = sum(weigh(pair, notes).values())
    if points >= SAME_CARD and (says_the_opposite(pair.old, pair.new, notes.words) or _asks_anew(pair, notes)):
        return WORTH_ASKING
    return points


def _asks_anew(pair: Pair, notes: Notes) -> bool:
    """Whether a flashcard's question was typed over, and its answer could as well be that of another."""
    question = pair.wording.question
    is_typed_over = question.is_substituted and question.similarity < _LITTLE_OF_A_QUESTION
    if pair.new.kind != "basic" or pair.wording.only_marks_moved or pair.is_general_change or not is_typed_over:
        return False
    # A picture, a name or a short formula answers many questions.
    words = (token for token in pair.wording.answer.kept if not is_picture(token))
    return size(words, notes.usage(pair.old.source, pair.new.source)) < _ANSWER_OF_ONE_QUESTION


def weigh(pair: Pair, notes: Notes) -> dict[str, float]:
    """The points of each piece of evidence, by its name."""
    of_text = (*_question(pair), *_answer(pair), *_subject(pair))
    return dict((*of_text, *_place(pair, notes), *_lone_question(pair, notes), *_past(pair)))


def _question(pair: Pair) -> Evidence:
    change = pair.wording.question
    if change.is_same:
        yield "the same question", 7.5
    elif not (change.removed or change.added):
        yield "the same words in the question", 5
    elif not change.is_substituted:
        yield "the question only grew or shrank", 1.5 + 3.5 * change.similarity
    else:
        yield "a like question", 4.5 * change.similarity
    yield "a long question kept", 3 * change.similarity * min(1, pair.wording.rare_question_kept / _TELLING_QUESTION)
    yield "letter for letter", 4 * (pair.wording.letters - 0.75) * (pair.wording.letters > 0.75)


def _answer(pair: Pair) -> Evidence:
    wording, change = pair.wording, pair.wording.answer
    if change.is_same or wording.only_marks_moved:
        yield "the same answer", 2.5
    elif not change.is_substituted and not change.is_turned:
        yield "the answer only grew or shrank", 0.5 + 1.3 * change.similarity
    else:
        yield "a like answer", 3.2 * change.similarity - 2
    yield "a long answer kept", 4 * change.similarity * min(1, wording.rare_answer_kept / _TELLING_ANSWER)
    if followed := wording.deletions_followed:
        yield "hidden texts followed", 0.5 * min(4, followed) * min(1, followed / wording.deletions)
        question = wording.question
        may_be_a_twin = question.is_small_substitution and question.changes_specifics and not change.is_substituted
        if wording.deletions_untouched and wording.deletions > 1:
            yield "deletions untouched", 0 if may_be_a_twin else 3
    elif wording.deletions > 1 and not wording.only_marks_moved:
        yield "no hidden text followed", -4


def _subject(pair: Pair) -> Evidence:
    """Cards on two subjects often share a pattern: the derivatives of sin and cos, the authors of two books."""
    wording, question, answer = pair.wording, pair.wording.question, pair.wording.answer
    if question.is_same or wording.only_marks_moved or (pair.is_general_change and not answer.is_substituted):
        return
    if answer.is_same and (changed := question.removed + question.added) and all(map(is_picture, changed)):
        return  # a better picture of the same thing
    if pair.new.kind == "table" and ({*question.removed}, {*question.added}) == ({*answer.removed}, {*answer.added}):
        return  # a column has a new title, which both sides show
    is_brief = wording.question_kept < _SHORT_QUESTION
    is_long_and_kept = wording.answer_kept >= _LONG_ANSWER and not (answer.is_substituted or answer.is_turned)
    says_little = wording.rare_answer_kept < _SHORT_ANSWER and not is_long_and_kept
    is_another_answer = says_little and (answer.is_substituted or answer.is_turned)
    is_pointed = question.is_swap or question.is_turned
    is_slight = question.may_be_respelt or question.is_reordered or question.changes_specifics
    in_step = ({*question.removed} & {*answer.removed}) | ({*question.added} & {*answer.added})
    if is_pointed and is_brief and says_little:
        yield "a short question on another subject, and too short an answer to tell", -5.5
    elif (question.is_swap and answer.is_swap) or (is_pointed and is_another_answer):
        yield "another subject and another answer, in one pattern", -3.5 if is_brief or says_little else -1.5
    elif question.is_small_substitution and not question.kept and _differs_in_a_detail(answer, question):
        yield "another term, and a definition that differs in one detail", -3.5
    elif is_brief and is_slight and question.similarity > 0.6 and is_another_answer:
        yield "a slight change to a short question, and another answer", -4.5
    elif is_brief and says_little and question.changes_specifics and any(map(is_symbol, in_step)):
        yield "other numbers on both sides", -4.5
    elif is_pointed and says_little and pair.nearness is Nearness.APART:
        yield "perhaps another subject, away from its place", -1.5


def _differs_in_a_detail(answer: Difference, question: Difference) -> bool:
    """Apart from the term itself, which may only have been renamed."""
    removed, added = {*answer.removed} - {*question.removed}, {*answer.added} - {*question.added}
    return answer.is_small_substitution and bool(removed and added)


def _place(pair: Pair, notes: Notes) -> Evidence:
    old, new = pair.old, pair.new
    same_note = notes.is_same_note(old, new)
    same_section = same_note and notes.is_same_section(old, new)
    if not same_note:
        yield "another note", -1.5
        if notes.are_look_alikes(old.source, new.source):
            yield "a note of the same pattern on another subject", -4
            is_brief = pair.wording.question_kept + pair.wording.answer_kept < _SHORT_QUESTION
            yield "and that note took the place of its own", -1 * (is_brief and old.source not in notes.after)
    elif pair.nearness is Nearness.SAME_SLOT:
        yield "the same slot", 2.5
    elif pair.nearness is Nearness.SAME_GAP:
        yield "beside the same card", 1.5
    else:
        yield "the same note", 1 if same_section else 0.5
    if same_note and old.kind in _KNOWN_BY_ANSWER and pair.wording.answer.is_same:
        yield "the same formula in the same note", 7


def _lone_question(pair: Pair, notes: Notes) -> Evidence:
    """Where the answer is another, the question is all that is left to go by, and it may mean another thing there."""
    old, new, wording, answer = pair.old, pair.new, pair.wording, pair.wording.answer
    is_answer_kept = (
        wording.only_marks_moved
        or not (answer.is_substituted or answer.changes_specifics)
        or (answer.similarity >= 0.5 and wording.rare_answer_kept >= _SHORT_ANSWER + 1)
    )
    if wording.question.is_substituted or is_answer_kept:
        return
    same_note = notes.is_same_note(old, new)
    same_section = same_note and notes.is_same_section(old, new)
    is_in_its_place = pair.nearness and (notes.keeps_heading(old, new) or wording.question_kept >= _NAMES_A_SUBJECT)
    if same_section and notes.is_asked_twice(old, new):
        yield "its note asks this twice", -4.5
    elif notes.answer_alike_in_words(old, new):
        yield "one answer says most of what the other does", 1.5
    elif not (same_section or is_in_its_place or notes.names_its_subject(old)):
        yield "the question leans on its note or heading", -4.5
    elif not same_note and old.front != new.front:
        yield "neither side is as it was, nor is the note", -1.5
    elif not same_note and old.source in notes.after and not old.retired:
        yield "a whole question, cut from its note", 2


def _past(pair: Pair) -> Evidence:
    if pair.old.retired:
        yield "it was retired before", -1
    if pair.old.kind != pair.new.kind:
        yield "another kind of card", -1
