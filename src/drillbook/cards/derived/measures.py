"""The signals that any draft gives by its two sides."""

import re
from functools import cached_property

from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.passages import leads_on
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.plain import plain
from drillbook.notes.words import content_words

_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|[^\s^_]")
_TOKENS_A_WORD = 2.5
_TINY, _MEDIUM, _LONG, _HUGE, _LONG_FRONT = 4, 25, 45, 80, 45  # words
_MANY_PARTS = 4
_WORDY_CUE = 10  # words
_LONGEST_NAME = 5  # words
_PARTICULAR = re.compile(r"(?<![\w.^_{])\d[\d.,]*\d|\d ?%")
_PART = re.compile(r"^[> \t]*(?:[-*+]|\d+[.)]) |[.!?] +[A-Z]|\n\n", re.MULTILINE)
_ACTIVITY = re.compile(r"[A-Z]?[a-z]{2,}ing (?:an?|the|with|of|for|to|in|from)\b|(?i:how) ")


def _size_of(formulas: list[str]) -> float:
    return sum(len(_TEX_TOKEN.findall(tex.fingerprint(formula))) for formula in formulas) / _TOKENS_A_WORD


class Side:
    """One side of a card, from its Markdown."""

    def __init__(self, markdown: str) -> None:
        self.markdown, self.masked = markdown, mask(markdown)
        self.text = "\n".join(self.masked.lines)
        self.words = plain(self.masked, self.text, maths=False)
        self.formulas = [span.text for span in self.masked.spans if span.kind in ("maths", "display")]

    @cached_property
    def size(self) -> float:
        """In words, to which its formulas are converted."""
        return word_count(self.words) + _size_of(self.formulas)

    def has(self, *kinds: str) -> bool:
        return any(span.kind in kinds for span in self.masked.spans)


def measured(page: Page, draft: Draft, front: Side, back: Side) -> set[Signal]:
    found = {**_of_the_front(page, draft, front, back), **_of_the_back(page, draft, front, back)}
    if draft.subject:
        found |= _of_the_subject(page, draft, back)
    if page.note.repaired:  # where a heading ends is then our guess
        found[Signal.SUBJECT_IS_A_CLAUSE] = False
    return that_hold(found)


def _of_the_subject(page: Page, draft: Draft, back: Side) -> dict[Signal, object]:
    language, context = page.language, page.context(draft.start)
    subject = re.sub(r"\([^()]*\)|\$[^$]*\$", "", draft.subject).strip()
    words, said = language.telling_words(subject), back.words.lower()
    repeats = said.count(subject.lower(), 0, len(subject) + 10)  # where the answer is the whole sentence

    def names(title: str) -> bool:
        theirs = language.telling_words(re.sub(r"\([^()]*\)", "", title))
        return bool(words) and 3 * len(words & theirs) >= 2 * len(words | theirs)

    return {
        Signal.NAMES_THE_NOTE: names(page.note.name) or names(context[0]),
        Signal.NAMES_THE_HEADING: len(context) > 1 and names(context[-1]),
        Signal.NAMES_A_LAW: words and language.has(Words.LAW, subject),
        Signal.SUBJECT_IS_ONE_WORD: word_count(subject) == 1,
        Signal.SUBJECT_IS_A_PHRASE: word_count(subject) > _LONGEST_NAME,
        Signal.SUBJECT_IS_GENERIC: not words,
        Signal.SUBJECT_IS_AN_ACTIVITY: _ACTIVITY.match(subject),
        Signal.BACK_IS_ON_THE_SUBJECT: words and draft.kind != "term" and words <= content_words(back.words),
        Signal.SUBJECT_IS_A_CLAUSE: any(language.opens(each, subject) for each in (Words.CONDITION, Words.TASK))
        or language.has(Words.CLAIM, subject)
        or language.has(Words.EXAMPLE, subject),
        Signal.BACK_IS_CIRCULAR: draft.kind == "term" and words and all(said.count(word) > repeats for word in words),
        Signal.BACK_DEFINES: draft.kind != "formula"
        and any(language.has(each, back.words) for each in (Words.DEFINES, Words.CALLED, Words.HINGE)),
        Signal.BACK_SAYS_WHICH: draft.kind != "formula" and language.has(Words.RELATIVE, back.words),
        Signal.BACK_IS_EVASIVE: draft.kind != "formula" and language.has(Words.EVASIVE, back.words[:120]),
        Signal.SUBJECT_RECURS: words and page.lowered.count(subject.lower().rstrip("s")) > 2,
    }


def _of_the_front(page: Page, draft: Draft, front: Side, back: Side) -> dict[Signal, object]:
    language = page.language
    answered = language.telling_words(back.words)
    shown = content_words(f"{front.words} {page.note.name}")
    has_new_maths = bool({*map(tex.fingerprint, back.formulas)} - {*map(tex.fingerprint, front.formulas)})
    shows_what_it_means = draft.kind == "question" and "\n\n" in draft.question
    lines = (plain(front.masked, line, maths=False) for line in front.masked.lines)
    return {
        Signal.FRONT_LEANS: any(language.opens(Words.MID_THOUGHT, line) for line in lines)
        or (language.has(Words.PRONOUN, front.words) and not shows_what_it_means)
        or language.has(Words.ELSEWHERE, front.words),
        Signal.FRONT_IS_LONG: front.size > _LONG_FRONT,
        Signal.CUE_IS_WORDY: draft.kind == "formula" and word_count(front.words) > _WORDY_CUE,
        Signal.FRONT_NARRATES: language.has(Words.NARRATOR, front.words),
        Signal.PARTICULAR: language.has(Words.INSTANCE, front.words) or _PARTICULAR.search(front.words[8:]),
        Signal.GIVEN_AWAY: answered and not has_new_maths and len(answered - shown) <= len(answered) // 3,
    }


def _of_the_back(page: Page, draft: Draft, front: Side, back: Side) -> dict[Signal, object]:
    language = page.language
    # A formula's legend is there to be read, not to be recalled.
    has_a_legend = draft.kind == "formula" and draft.answer.startswith("$$")
    size = _size_of(back.formulas[:1]) if has_a_legend else back.size
    return {
        Signal.BACK_IS_TINY: size < _TINY and draft.kind != "table",
        Signal.BACK_IS_MEDIUM: size > _MEDIUM,
        Signal.BACK_IS_LONG: size > _LONG,
        Signal.BACK_IS_HUGE: size > _HUGE,
        Signal.BACK_IS_ONE_SENTENCE: draft.kind not in ("formula", "step") and not _PART.search(back.text),
        Signal.BACK_HAS_PARTS: draft.kind != "formula" and len(_PART.findall(back.text)) >= _MANY_PARTS,
        Signal.BACK_HAS_MATHS: draft.kind not in ("formula", "step") and any("=" in each for each in back.formulas),
        Signal.BACK_HAS_CODE: back.has("fence", "code") or front.has("fence", "code"),
        Signal.BACK_HAS_PICTURE: back.has("embed") or "![" in back.text,
        Signal.BACK_LEANS: language.has(Words.ELSEWHERE, back.words) or "http" in back.text,
        Signal.BACK_IS_CUT: leads_on(page, back.text),
        Signal.BACK_IS_PERSONAL: language.has(Words.PERSONAL, back.words)
        or ("?" in back.words and draft.kind != "table"),
        Signal.BACK_HAS_NUMBERS: len(_PARTICULAR.findall(back.markdown)) > 1,
    }
