"""Weighs the evidence that an edited card is an earlier one. A wrong "yes" costs more than a wrong "no".

A rule gives a pair of cards points, for or against, or None where it does not apply. A pair with `SAME_CARD` points or
more is one card. The points were set on the git histories of public vaults; `benchmarks/replay.py` shows what a change
to them does.
"""

from collections.abc import Callable

from drillbook.history.ledger.model import Entry
from drillbook.history.matching.comparison import CardComparison
from drillbook.history.matching.difference import size
from drillbook.history.matching.gaps import Nearness
from drillbook.history.matching.notes import EditedNotes
from drillbook.history.matching.opposites import says_the_opposite
from drillbook.history.matching.tokens import is_picture, is_symbol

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


class Pair:
    """All that is known about an earlier card and one that may be it."""

    def __init__(
        self,
        old: Entry,
        new: Entry,
        text: CardComparison,
        nearness: Nearness,
        is_general_change: bool,
        notes: EditedNotes,
    ) -> None:
        self.old, self.new, self.text, self.nearness, self.notes = old, new, text, nearness, notes
        self.is_general_change = is_general_change  # the same words were replaced in other questions too
        self.question, self.answer = text.question, text.answer
        self.is_same_note = notes.is_same_note(old, new)
        self.has_short_question = text.question_kept < _SHORT_QUESTION
        self.is_pointed = text.question.is_swap or text.question.is_turned  # as a change of subject is
        is_rewritten = text.answer.is_substituted or text.answer.is_turned
        is_long_and_kept = text.answer_kept >= _LONG_ANSWER and not is_rewritten
        self.answer_says_little = text.rare_answer_kept < _SHORT_ANSWER and not is_long_and_kept
        self.has_another_answer = self.answer_says_little and is_rewritten

    @property
    def is_same_section(self) -> bool:
        return self.is_same_note and self.notes.is_same_section(self.old, self.new)


Rule = Callable[[Pair], float | None]


# How alike the questions are.


def same_question(pair: Pair) -> float | None:
    """It is as it was, but for sure slips of the finger."""
    return 7.5 if pair.question.is_same else None


def question_grew_or_shrank(pair: Pair) -> float | None:
    """Words were added, removed, reordered or perhaps respelt, and none replaced."""
    return None if pair.question.is_substituted else 1.5 + 3.5 * pair.question.similarity


def like_question(pair: Pair) -> float | None:
    """It counts by the share of its words that stayed."""
    return 4.5 * pair.question.similarity


QUESTION: list[Rule] = [same_question, question_grew_or_shrank, like_question]


# How alike the answers are.


def same_answer(pair: Pair) -> float | None:
    """Many questions have one answer, so this says less than the same question does."""
    return 2.5 if pair.answer.is_same or pair.text.only_marks_moved else None


def answer_grew_or_shrank(pair: Pair) -> float | None:
    """Words were added or removed, and none that turns its sense."""
    return None if pair.answer.is_substituted or pair.answer.is_turned else 0.5 + 1.3 * pair.answer.similarity


def rewritten_answer(pair: Pair) -> float | None:
    """It speaks against the pair, unless most of its words stayed."""
    return 3.2 * pair.answer.similarity - 2


ANSWER: list[Rule] = [same_answer, answer_grew_or_shrank, rewritten_answer]


# Cards on two subjects often share a pattern: the derivatives of sin and cos, the authors of two books.


def term_renamed_throughout(pair: Pair) -> float | None:
    """The same words were replaced in other questions too, and the answer holds."""
    return 0 if pair.is_general_change and not pair.answer.is_substituted else None


def better_picture(pair: Pair) -> float | None:
    """Only the question's picture is another, and the answer is the same."""
    changed = pair.question.removed + pair.question.added
    return 0 if pair.answer.is_same and changed and all(map(is_picture, changed)) else None


def column_retitled(pair: Pair) -> float | None:
    """A table's column has a new title, which both sides show."""
    question, answer = pair.question, pair.answer
    is_in_step = pair.new.kind == "table" and ({*question.removed}, {*question.added}) == (
        {*answer.removed},
        {*answer.added},
    )
    return 0 if is_in_step else None


def short_question_on_another_subject(pair: Pair) -> float | None:
    """Its answer is too short to tell that it is the same card all the same."""
    return -5.5 if pair.is_pointed and pair.has_short_question and pair.answer_says_little else None


def another_subject_and_answer(pair: Pair) -> float | None:
    """Both sides keep their pattern, and fill it otherwise."""
    if (pair.question.is_swap and pair.answer.is_swap) or (pair.is_pointed and pair.has_another_answer):
        return -3.5 if pair.has_short_question or pair.answer_says_little else -1.5
    return None


def slight_change_and_another_answer(pair: Pair) -> float | None:
    """In a short question, a letter or the order of two words can be all that tells two subjects apart."""
    question = pair.question
    is_slight = question.may_be_respelt or question.is_reordered or question.changes_specifics
    is_another = pair.has_short_question and is_slight and question.similarity > 0.6 and pair.has_another_answer
    return -4.5 if is_another else None


def other_numbers_on_both_sides(pair: Pair) -> float | None:
    """A number or a symbol came or went in both the question and the answer."""
    question, answer = pair.question, pair.answer
    if not (pair.has_short_question and pair.answer_says_little and question.changes_specifics):
        return None
    in_step = ({*question.removed} & {*answer.removed}) | ({*question.added} & {*answer.added})
    return -4.5 if any(map(is_symbol, in_step)) else None


SUBJECT: list[Rule] = [
    term_renamed_throughout,
    better_picture,
    column_retitled,
    short_question_on_another_subject,
    another_subject_and_answer,
    slight_change_and_another_answer,
    other_numbers_on_both_sides,
]


# Where the card stands.


def look_alike_in_place_of_its_note(pair: Pair) -> float | None:
    """A short card's note is gone, and one of the same pattern on another subject has come."""
    is_short = pair.text.question_kept + pair.text.answer_kept < _SHORT_QUESTION
    return -6.5 if is_short and pair.old.source not in pair.notes.after and look_alike_note(pair) else None


def look_alike_note(pair: Pair) -> float | None:
    """It is in a note of the same pattern on another subject."""
    return -5.5 if not pair.is_same_note and pair.notes.are_look_alikes(pair.old.source, pair.new.source) else None


def another_note(pair: Pair) -> float | None:
    """Few cards are moved and edited at once."""
    return None if pair.is_same_note else -1.5


def same_slot(pair: Pair) -> float | None:
    """It stands just where the old card stood."""
    return 2.5 if pair.nearness is Nearness.SAME_SLOT else None


def beside_the_same_card(pair: Pair) -> float | None:
    """One of its neighbours is as it was."""
    return 1.5 if pair.nearness is Nearness.SAME_GAP else None


def same_section(pair: Pair) -> float | None:
    """It is under the same heading."""
    return 1 if pair.is_same_section else None


def same_note(pair: Pair) -> float | None:
    """It is elsewhere in the note."""
    return 0.5 if pair.is_same_note else None


PLACE: list[Rule] = [
    look_alike_in_place_of_its_note,
    look_alike_note,
    another_note,
    same_slot,
    beside_the_same_card,
    same_section,
    same_note,
]


# Where the answer is another, the question is all that is left to go by, and it may mean another thing there.


def more_than_the_question_to_go_by(pair: Pair) -> float | None:
    """The answer is kept, or the question is not."""
    answer = pair.answer
    is_mostly_kept = answer.similarity >= 0.5 and pair.text.rare_answer_kept >= _SHORT_ANSWER + 1
    is_kept = pair.text.only_marks_moved or not (answer.is_substituted or answer.changes_specifics) or is_mostly_kept
    return 0 if is_kept or pair.question.is_substituted else None


def asked_twice(pair: Pair) -> float | None:
    """Where a section asks one question twice, each answer is its own card."""
    return -4.5 if pair.is_same_section and pair.notes.is_asked_twice(pair.old, pair.new) else None


def answers_alike_in_words(pair: Pair) -> float | None:
    """One answer says most of what the other does."""
    return 1.5 if pair.notes.answer_alike_in_words(pair.old, pair.new) else None


def question_leans_on_its_place(pair: Pair) -> float | None:
    """It took its subject from a note or a heading that it has left."""
    old, new, notes = pair.old, pair.new, pair.notes
    is_in_place = pair.nearness and (notes.keeps_heading(old, new) or pair.text.question_kept >= _NAMES_A_SUBJECT)
    return None if pair.is_same_section or is_in_place or notes.names_its_subject(old) else -4.5


def nothing_is_as_it_was(pair: Pair) -> float | None:
    """The note, the answer and the wording of the question have all changed."""
    return -1.5 if not pair.is_same_note and pair.old.front != pair.new.front else None


def whole_question_cut_and_pasted(pair: Pair) -> float | None:
    """A question that names its subject has just left a note that is still there."""
    return 2 if not pair.is_same_note and pair.old.source in pair.notes.after and not pair.old.retired else None


LONE_QUESTION: list[Rule] = [
    more_than_the_question_to_go_by,
    asked_twice,
    answers_alike_in_words,
    question_leans_on_its_place,
    nothing_is_as_it_was,
    whole_question_cut_and_pasted,
]


# What counts whatever else does.


def long_question_kept(pair: Pair) -> float | None:
    """The more rare words two questions share, the less that is chance."""
    return 3 * pair.question.similarity * min(1, pair.text.rare_question_kept / _TELLING_QUESTION)


def long_answer_kept(pair: Pair) -> float | None:
    """The more rare words two answers share, the less that is chance."""
    return 4 * pair.answer.similarity * min(1, pair.text.rare_answer_kept / _TELLING_ANSWER)


def letter_for_letter(pair: Pair) -> float | None:
    """Both sides are written nearly as they were."""
    return 4 * (pair.text.letters - 0.75) if pair.text.letters > 0.75 else None


def hidden_texts_followed(pair: Pair) -> float | None:
    """A cloze hides what the old one hid."""
    followed = pair.text.deletions_followed
    return 0.5 * min(4, followed) * min(1, followed / pair.text.deletions) if followed else None


def deletions_untouched(pair: Pair) -> float | None:
    """One of several deletions is as it was, with its surroundings, and no name shows a twin paragraph."""
    if not (pair.text.deletions_untouched and pair.text.deletions > 1):
        return None
    question = pair.question
    return (
        None if question.is_small_substitution and question.changes_specifics and not pair.answer.is_substituted else 3
    )


def same_formula_in_the_same_note(pair: Pair) -> float | None:
    """Such a card is its formula, however it is asked."""
    return 7 if pair.is_same_note and pair.old.kind in _KNOWN_BY_ANSWER and pair.answer.is_same else None


def retired_before(pair: Pair) -> float | None:
    """The old card left in an earlier build, so this one is less likely to be its edit."""
    return -1 if pair.old.retired else None


def another_kind(pair: Pair) -> float | None:
    """One is a flashcard, say, and the other a callout."""
    return -1 if pair.old.kind != pair.new.kind else None


EXTRAS: list[Rule] = [
    long_question_kept,
    long_answer_kept,
    letter_for_letter,
    hidden_texts_followed,
    deletions_untouched,
    same_formula_in_the_same_note,
    retired_before,
    another_kind,
]


# Where a reader could take the pair either way, it is only worth asking about, whatever its points.


def turned_into_its_opposite(pair: Pair) -> bool:
    """One word was replaced in the question, and another in the answer."""
    return says_the_opposite(pair.old, pair.new, pair.notes.words)


def question_typed_over(pair: Pair) -> bool:
    """A flashcard has a new question, and an answer that fits many, as a picture, a name or a short formula does."""
    is_typed_over = pair.question.is_substituted and pair.question.similarity < _LITTLE_OF_A_QUESTION
    if pair.new.kind != "basic" or pair.is_general_change or not is_typed_over:
        return False
    words = (token for token in pair.answer.kept if not is_picture(token))
    return size(words, pair.notes.usage(pair.old.source, pair.new.source)) < _ANSWER_OF_ONE_QUESTION


DOUBTS = [turned_into_its_opposite, question_typed_over]


def weigh(pair: Pair) -> dict[str, float]:
    """The points by the name of each rule: of the first that applies in each of five tables, and of all `EXTRAS`."""
    given = {}
    for table in (QUESTION, ANSWER, SUBJECT, PLACE, LONE_QUESTION):
        for rule in table:
            if (points := rule(pair)) is not None:
                given[rule.__name__] = points
                break
    return given | {rule.__name__: points for rule in EXTRAS if (points := rule(pair))}


def points_of(pair: Pair) -> float:
    """How surely the two are one card."""
    points = sum(weigh(pair).values())
    return WORTH_ASKING if points >= SAME_CARD and any(doubt(pair) for doubt in DOUBTS) else points
