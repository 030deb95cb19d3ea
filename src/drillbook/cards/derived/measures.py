"""The signals that are measured on every draft. Each is a function with its signal's name, and a line in `MEASURES`."""

import re
from collections.abc import Callable
from functools import cache

from drillbook.cards.derived.draft import Draft, without_asides
from drillbook.cards.derived.signals import DOUBTFUL, LIKELY, Flaw, Signal
from drillbook.cards.derived.tiers import chance_of, fitted_weights
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.notes.analysis.passages import leads_on
from drillbook.notes.analysis.sections import Role
from drillbook.notes.language import WordList, Words, word_count
from drillbook.notes.markdown.plain import plain
from drillbook.notes.words import content_words

Measure = Callable[[Page, Draft], bool]

_TINY, _MEDIUM, _LONG, _HUGE = 4, 25, 45, 80  # words
_FAR = 8  # passages
_PARTICULAR_NUMBER = re.compile(r"\d(?:(?<![\w.^_{]\d)[\d.,]*\d| ?%)")
_SECOND_PART = re.compile(r"^[> \t]*(?:[-*+]|\d+[.)]) |[.!?] +[A-Z]|\n\n", re.MULTILINE)
_PLAIN_FORMS = (
    {Signal.UNTITLED_DEFINITION},
    {Signal.IN_A_QUESTION_CALLOUT},
    {Signal.FORMULA_BY_TAG},
    {Signal.FORMULA_BY_HEADING, Signal.ALONE_IN_SECTION},
)


def coursework(page: Page, draft: Draft) -> bool:
    """Its note is homework or an exam."""
    return page.analysis.is_coursework


def journal(page: Page, draft: Draft) -> bool:
    """Its note is a diary, a template or about the vault."""
    return page.analysis.is_journal


def in_an_example(page: Page, draft: Draft) -> bool:
    """It stands in an example or an exercise, and is not itself one."""
    return page.analysis.sections.is_worked(draft.start) and Signal.EXAMPLE not in draft.signals


def in_a_proof(page: Page, draft: Draft) -> bool:
    """It stands in a proof."""
    return Role.PROOF in page.analysis.sections.roles_at(draft.start)


def in_a_derivation(page: Page, draft: Draft) -> bool:
    """It stands in a derivation, where only steps, questions and statements are at home."""
    is_at_home = draft.kind in ("step", "question", "callout", "statement")
    return not is_at_home and Role.DERIVATION in page.analysis.sections.roles_at(draft.start)


def in_navigation(page: Page, draft: Draft) -> bool:
    """It stands under a heading such as "See also"."""
    return Role.NAVIGATION in page.analysis.sections.roles_at(draft.start)


def deep_in_section(page: Page, draft: Draft) -> bool:
    """Many passages stand between it and its heading."""
    headings = page.document.headings_above(draft.start)
    return page.prose.passages_between(headings[-1].end if headings else 0, draft.start) > _FAR


def names_the_note(page: Page, draft: Draft) -> bool:
    """Its subject has most of the words of the note's name or title, and few others."""
    if not (words := _subject_words(page, draft)):
        return False
    names = page.note.name, page.context(draft.start)[0]
    titles = (page.language.telling_words(without_asides(name)) for name in names)
    return any(3 * len(words & title) >= 2 * len(words | title) for title in titles)


def names_a_law(page: Page, draft: Draft) -> bool:
    """Its subject is a name such as "Hooke's law"."""
    return bool(_subject_words(page, draft)) and page.language.has(Words.LAW, draft.bare_subject)


def subject_is_one_word(page: Page, draft: Draft) -> bool:
    """Its subject is a single word."""
    return word_count(draft.bare_subject) == 1


def subject_is_generic(page: Page, draft: Draft) -> bool:
    """Its subject has only words such as "Overview"."""
    return bool(draft.subject) and not _subject_words(page, draft)


def subject_is_a_clause(page: Page, draft: Draft) -> bool:
    """Its subject is a condition, a task, a claim or an example, and no name."""
    language, subject = page.language, draft.bare_subject
    if not subject or page.note.repaired:  # where a heading ends is then our guess
        return False
    return language.opens((Words.CONDITION, Words.TASK), subject) or language.has((Words.CLAIM, Words.EXAMPLE), subject)


def front_leans(page: Page, draft: Draft) -> bool:
    """Its question opens in the middle of a thought, or points to something else."""
    language, front = page.language, draft.front
    shows_what_it_points_to = draft.kind == "question" and "\n\n" in draft.question
    lines = (plain(front.masked, line, maths=False) for line in front.masked.lines if line)
    return (
        (not shows_what_it_points_to and language.has(Words.PRONOUN, front.words))
        or language.has(Words.ELSEWHERE, front.words)
        or any(language.opens(Words.MID_THOUGHT, line) for line in (lines if "\n" in front.text else [front.words]))
    )


def particular(page: Page, draft: Draft) -> bool:
    """Its question speaks of an instance, or has a number after any that it is numbered with."""
    words = draft.front.words
    return page.language.has(Words.INSTANCE, words) or _PARTICULAR_NUMBER.search(words[8:]) is not None


def given_away(page: Page, draft: Draft) -> bool:
    """Its question and the note's name have all the formulas of its answer, and two thirds of the words."""
    if not {*map(tex.fingerprint, draft.back.formulas)} <= {*map(tex.fingerprint, draft.front.formulas)}:
        return False
    answered = page.language.telling_words(draft.back.words)
    unshown = answered - content_words(f"{draft.front.words} {page.note.name}")
    return bool(answered) and len(unshown) <= len(answered) // 3


def back_is_tiny(page: Page, draft: Draft) -> bool:
    """Its answer is a few words, and no cell of a table."""
    return draft.answer_size < _TINY and draft.kind != "table"


def back_is_medium(page: Page, draft: Draft) -> bool:
    """Its answer is more than one short fact."""
    return draft.answer_size > _MEDIUM


def back_is_long(page: Page, draft: Draft) -> bool:
    """Its answer is a paragraph or more."""
    return draft.answer_size > _LONG


def back_is_huge(page: Page, draft: Draft) -> bool:
    """Its answer is too long to recall."""
    return draft.answer_size > _HUGE


def back_is_one_sentence(page: Page, draft: Draft) -> bool:
    """Its answer is prose, with no second sentence and no list."""
    return draft.kind not in ("formula", "step") and not _SECOND_PART.search(draft.back.text)


def back_is_cut(page: Page, draft: Draft) -> bool:
    """Its answer ends as no sentence does."""
    return leads_on(page.language, draft.back.text)


def back_leans(page: Page, draft: Draft) -> bool:
    """Its answer points to a figure, a page or a web address."""
    return "http" in draft.back.text or page.language.has(Words.ELSEWHERE, draft.back.words)


def back_is_personal(page: Page, draft: Draft) -> bool:
    """In its answer the writer speaks of themselves, or asks something."""
    words = draft.back.words
    return ("?" in words and draft.kind != "table") or page.language.has(Words.PERSONAL, words)


def back_is_evasive(page: Page, draft: Draft) -> bool:
    """Its answer opens by saying that the subject is useful, common or the like."""
    return _explains_with(Words.EVASIVE, page, draft, draft.back.words[:120])


def back_says_which(page: Page, draft: Draft) -> bool:
    """Its answer sets the subject apart with a "that" or an "if", as a definition does."""
    return _explains_with(Words.RELATIVE, page, draft, draft.back.words)


def back_has_numbers(page: Page, draft: Draft) -> bool:
    """Its answer has several percentages, or numbers of more than one digit."""
    return len(_PARTICULAR_NUMBER.findall(draft.answer)) > 1


def back_has_maths(page: Page, draft: Draft) -> bool:
    """Its answer is prose with an equation."""
    return draft.kind not in ("formula", "step") and any("=" in formula for formula in draft.back.formulas)


def back_has_picture(page: Page, draft: Draft) -> bool:
    """Its answer embeds something."""
    return "![" in draft.back.text or any(span.kind == "embed" for span in draft.back.masked.spans)


def back_is_on_the_subject(page: Page, draft: Draft) -> bool:
    """Its answer uses all the words of the title that asks."""
    words = _subject_words(page, draft)
    return draft.kind != "term" and bool(words) and words <= content_words(draft.back.words)


def back_repeats_the_term(page: Page, draft: Draft) -> bool:
    """Its answer uses all the words of the term, other than to open with it."""
    if draft.kind != "term" or not (words := _subject_words(page, draft)):
        return False
    said, term = draft.back.words.lower(), draft.bare_subject.lower()
    at_the_start = said.count(term, 0, len(term) + 10)
    return all(said.count(word) > at_the_start for word in words)


def plain_form(page: Page, draft: Draft) -> bool:
    """It is written in a form of which its writer expects a card, and has no flaw."""
    is_plain = any(map(draft.signals.issuperset, _PLAIN_FORMS))
    return is_plain and not any(isinstance(signal.effect, Flaw) for signal in draft.signals)


def mnemonic(page: Page, draft: Draft) -> bool:
    """It is a memory aid, which was written to be learnt, and its weights alone would not get it suggested."""
    return draft.callout_type == "mnemonic" and DOUBTFUL <= chance_of(draft.signals, fitted_weights()) < LIKELY


MEASURES: list[Measure] = [
    coursework,
    journal,
    in_an_example,
    in_a_proof,
    in_a_derivation,
    in_navigation,
    deep_in_section,
    names_the_note,
    names_a_law,
    subject_is_one_word,
    subject_is_generic,
    subject_is_a_clause,
    front_leans,
    particular,
    given_away,
    back_is_tiny,
    back_is_medium,
    back_is_long,
    back_is_huge,
    back_is_one_sentence,
    back_is_cut,
    back_leans,
    back_is_personal,
    back_is_evasive,
    back_says_which,
    back_has_numbers,
    back_has_maths,
    back_has_picture,
    back_is_on_the_subject,
    back_repeats_the_term,
    # These two come last, since they look at the other signals.
    plain_form,
    mnemonic,
]


def add_measured_signals(page: Page, draft: Draft) -> None:
    """Adds the signal of each measure that holds."""
    for measure in MEASURES:
        if measure(page, draft):
            draft.signals.add(signal_of(measure))


@cache
def signal_of(measure: Measure) -> Signal:
    """The signal that has a measure's name."""
    return Signal[measure.__name__.upper()]


def _subject_words(page: Page, draft: Draft) -> frozenset[str]:
    return page.language.telling_words(draft.bare_subject)


def _explains_with(words: WordList, page: Page, draft: Draft, answer: str) -> bool:
    return bool(draft.subject) and draft.kind != "formula" and page.language.has(words, answer)
