"""Chooses the words that say which formula is wanted, without spelling it out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.cards.derived.equations import AskedEquation
from drillbook.cards.derived.formula_hints import meaning_of_left
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import TOKEN, tokenize, word_of
from drillbook.notes.analysis.displays import Display
from drillbook.notes.analysis.passages import sentences
from drillbook.notes.analysis.rows import EQUALS
from drillbook.notes.analysis.symbols import has_symbols, is_lone_symbol
from drillbook.notes.language import Words, word_count
from drillbook.notes.words import content_words

_LABEL = re.compile(r"\*\*[^*]{3,80}\*\*:?")
_EXCLAIMED = re.compile(r"\\?[-–—] |.*!\W*$")
_NO_WORDS = (r"\text", "{", "}", "$")  # in a tag
_NAMING = (r"\text", r"\mathrm", r"\operatorname")
_LONGEST_CUE = 360  # characters
_LONGEST_LABEL, _LONGEST_INTRODUCTION = 7, 30  # words


class Cue(NamedTuple):
    """What asks for a formula: a `name` in Markdown, and below it what is `said` of it, in masked text."""

    name: str
    said: str
    signals: set[Signal]
    subject: str = ""

    def with_signals(self, *signals: Signal) -> "Cue":
        """The same cue with these signals too."""
        return self._replace(signals={*self.signals, *signals})


def section_name(page: Page, display: Display) -> str:
    """What the note calls the section that this formula opens, or nothing."""
    return nearest_name(page, display) if display.opens_section and not _is_a_numbered_part(page, display) else ""


def nearest_name(page: Page, display: Display) -> str:
    """The nearest heading that names a subject, followed by the nearest of all if that names none."""
    context = page.context(display.row)
    named = [part for part in context if page.language.telling_words(part)]
    return "" if not named else named[-1] if named[-1] == context[-1] else f"{named[-1]}: {context[-1]}"


def _is_a_numbered_part(page: Page, display: Display) -> bool:
    heading = page.context(display.row)[-1]
    label = page.language.opening(Words.STEP, heading)
    return bool(label) and heading[len(label) :].lstrip()[:1].isdigit()


def last_sentences(page: Page, paragraph: str) -> list[str]:
    """As many of a paragraph's last sentences as fit a cue, less the writer's asides."""
    said = sentences(paragraph.strip()[-4000:])
    kept = said[-1:]
    for sentence in reversed(said[:-1]):
        if _LABEL.match(kept[0]) or len(page.plain(" ".join([sentence, *kept]))) > _LONGEST_CUE:
            break
        kept.insert(0, sentence)
    return [sentence for sentence in kept if not _is_aside(page, sentence)]


def _is_aside(page: Page, sentence: str) -> bool:
    """Such as "See [[lecture.pdf|the slides]]."."""
    words, links = page.plain(sentence), page.masked.spans_in(sentence, "link")
    is_a_remark = page.language.opens(Words.ASIDE, words) or _EXCLAIMED.match(words)
    return bool(is_a_remark) or any(".pdf" in link.text for link in links)


def cue_for(page: Page, display: Display, equation: AskedEquation, has_rival: bool) -> Cue:
    """The cue for an equation. `has_rival`: another formula of the section has the same left side."""
    label = "".join(each for each in TOKEN.findall(tex.tag_of(display.written)) if not each.startswith(_NO_WORDS))
    if page.language.telling_words(label):
        return Cue(label, "", {Signal.FORMULA_BY_TAG}, label)
    chooser = _Chooser(page, display, equation, has_rival)
    cue = chooser.by_heading() or chooser.by_lead_in() or chooser.unnamed()
    return cue.with_signals(*chooser.signals())


class _Chooser:
    def __init__(self, page: Page, display: Display, equation: AskedEquation, has_rival: bool) -> None:
        self.page, self.language, self.display = page, page.language, display
        self.equation, self.has_rival = equation, has_rival
        self.said = last_sentences(page, display.lead_in)
        self.last = self.words_of(self.said[-1]) if self.said else ""
        self.is_boxed = r"\boxed" in display.written
        self.is_derived = self.language.has(Words.POINTS_BACK, self.last) and not self.is_boxed
        self.names_itself = _holds_a_name(equation.left)

    def words_of(self, sentence: str) -> str:
        return self.page.plain(sentence, maths=False)

    def signals(self) -> Iterator[Signal]:
        if self.is_derived or self.language.is_only(Words.PREMISE, self.last):
            yield Signal.IS_DERIVED
        if self.language.has(Words.INSTANCE, self.last):
            yield Signal.PARTICULAR
        if self.has_rival:
            yield Signal.HAS_RIVAL
        if self.names_itself:
            yield Signal.LEFT_IS_NAMED

    def by_heading(self) -> Cue | None:
        """The name asks. Of the text, only what sets the rendering or introduces the formula stays."""
        page, said, name = self.page, self.said, section_name(self.page, self.display)
        is_only_the_notes = len(page.context(self.display.row)) == 1 and len(said) >= 3 and self.names_itself
        if not name or is_only_the_notes or self.is_derived:
            return None
        only_describes = self.last.endswith(".") and word_count(self.last) > 4
        if only_describes and not self.language.opens(Words.PREMISE, self.last) and self._name_suffices(name):
            said = [sentence for sentence in said[:-1] if self.language.opens(Words.PREMISE, page.plain(sentence))]
        kept = " ".join(sentence for sentence in said if self._belongs_on_the_front(sentence, sentence is said[-1]))
        says_name = content_words(name) <= content_words(page.plain(kept))
        signals = {Signal.GIVEN_AWAY} if self.language.has(Words.SPELLS_OUT, name) and word_count(name) > 5 else set()
        return Cue("" if says_name else name, kept, {Signal.FORMULA_BY_HEADING, *signals}, name)

    def _name_suffices(self, name: str) -> bool:
        equation = self.equation
        is_tied = not is_lone_symbol(equation.left) or self.language.has(Words.LAW, name)
        is_tied = is_tied or bool(meaning_of_left(self.page, self.display, equation))
        return is_tied and has_symbols(equation.right) and not self.has_rival

    def _belongs_on_the_front(self, sentence: str, is_last: bool) -> bool:
        language, words = self.language, self.words_of(sentence)
        concludes = language.has(Words.THEN, words) and word_count(words) > 12
        if concludes or self._gives_away(sentence) or language.opens(Words.MID_THOUGHT, words):
            return False
        introduces = is_last and language.telling_words(words) and word_count(words) <= _LONGEST_INTRODUCTION
        return bool(introduces) or language.opens(Words.PREMISE, words)

    def _gives_away(self, sentence: str) -> bool:
        words = self.language.without(Words.ONLY_NAMES, self.words_of(sentence))
        return self.language.has(Words.SPELLS_OUT, words) or _shows_answer(self.page, sentence, self.equation)

    def by_lead_in(self) -> Cue | None:
        language, words = self.language, self.words_of(" ".join(self.said))
        is_label = 0 < word_count(words) <= _LONGEST_LABEL and not language.has(Words.NARRATOR, words)
        introduces = is_label or language.has(Words.INTRODUCES, self.last) or language.ends(Words.IS, self.last)
        leans = self.is_derived or language.opens(Words.MID_THOUGHT, words)
        if leans or not (introduces or self.names_itself) or not language.telling_words(words):
            return None
        if any(_shows_answer(self.page, sentence, self.equation) for sentence in self.said):
            return None
        signals = {Signal.FORMULA_BY_LABEL if is_label else Signal.FORMULA_BY_SENTENCE}
        if language.has(Words.SPELLS_OUT, words):
            signals.add(Signal.GIVEN_AWAY)
        return Cue("", " ".join(self.said), signals, words.rstrip(": ") if is_label else "")

    def unnamed(self) -> Cue:
        if self.is_boxed:
            return Cue(": ".join(self.page.context(self.display.row)[-2:]), "", {Signal.FORMULA_UNNAMED})
        leans = self.language.opens(Words.MID_THOUGHT, self.last) and word_count(self.last) <= _LONGEST_LABEL
        is_of_use = self.language.telling_words(self.last) and not (leans or self._gives_away(self.said[-1]))
        return Cue(nearest_name(self.page, self.display), self.said[-1] if is_of_use else "", {Signal.FORMULA_UNNAMED})


def _holds_a_name(side: str) -> bool:
    """Such as `\\text{Precision}`, which needs no other cue."""
    commands = (side[token.start : token.end].partition("{") for token in tokenize(side))
    return any(command in _NAMING and len(word) > 3 and word[:3].isalnum() for command, _, word in commands)


def _shows_answer(page: Page, sentence: str, equation: AskedEquation) -> bool:
    answer, left = tex.fingerprint(equation.right), tex.fingerprint(equation.left)
    formulas = [tex.fingerprint(span.text).split(EQUALS) for span in page.masked.spans_in(sentence, "maths")]
    sides = [side for formula in formulas for side in formula]
    shown = sum(len(side) for side in set(sides) if len(side) > 3 and side in answer and side not in equation.left)
    worded = content_words(" ".join(_words_in(equation.right))) - content_words(equation.left)
    said = worded & content_words(page.plain(sentence, maths=False))
    return (
        answer in sides
        or any(formula[1:] and formula[0] == left for formula in formulas)
        or shown > 0.6 * len(answer)
        or 2 * len(said) > len(worded)
        or ("cases" in answer and len(sides) > 3)
    )


def _words_in(side: str) -> Iterator[str]:
    return (word_of(token.text) for token in tokenize(side) if side.startswith(r"\text", token.start))
