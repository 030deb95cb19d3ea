"""Chooses the words that say which formula is wanted, without spelling it out."""

import re
from typing import NamedTuple

from drillbook.cards.derived.displays import Display
from drillbook.cards.derived.equations import Equation, has_symbols, is_lone_symbol
from drillbook.cards.derived.formula_hints import meaning_of_left
from drillbook.cards.derived.passages import sentences
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.notes.language import Words, word_count
from drillbook.notes.words import content_words

_LABEL = re.compile(r"\*\*[^*]{3,80}\*\*:?")
_WORKING_VARIABLE = re.compile(r"(?:\\[a-z]+)?[A-Za-z]_[0-9]|(?:\\dot)?x|[ab]|e\^x")
_NAMED = re.compile(r"\\(?:text|mathrm|operatorname)\{\w{3}")
_LONGEST_CUE = 360  # characters
_LONGEST_LABEL, _LONGEST_INTRODUCTION = 7, 30  # words


class Cue(NamedTuple):
    text: str  # Markdown
    signals: set[Signal]
    subject: str = ""


def section_name(page: Page, display: Display) -> str:
    """What the note calls the section that this formula opens, or nothing."""
    return nearest_name(page, display) if display.opens_section and not _is_a_numbered_part(page, display) else ""


def nearest_name(page: Page, display: Display) -> str:
    context = page.context(display.row)
    named = [part for part in context if page.language.telling_words(part)]
    return "" if not named else named[-1] if named[-1] == context[-1] else f"{named[-1]}: {context[-1]}"


def _is_a_numbered_part(page: Page, display: Display) -> bool:
    heading = page.context(display.row)[-1]
    label = page.language.opening(Words.STEP, heading)
    return bool(label) and heading[len(label) :].lstrip()[:1].isdigit()


def last_sentences(page: Page, paragraph: str) -> list[str]:
    """As many as fit a cue, less the writer's asides."""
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
    is_a_remark = page.language.opens(Words.ASIDE, words) or re.match(r"\\?[-–—] |.*!\W*$", words)
    return bool(is_a_remark) or any(".pdf" in link.text for link in links)


def cue_for(page: Page, display: Display, equation: Equation, has_rival: bool) -> Cue:
    """`has_rival`: another formula of the section has the same left side."""
    label = re.sub(r"\\text\w*|[{}$]", "", tex.tag_of(display.span.text))
    if page.language.telling_words(label):
        return Cue(label, {Signal.FORMULA_BY_TAG}, label)
    chooser = _Chooser(page, display, equation, has_rival)
    cue = chooser.by_heading() or chooser.by_lead_in() or chooser.unnamed()
    return cue._replace(signals=cue.signals | chooser.signals())


class _Chooser:
    def __init__(self, page: Page, display: Display, equation: Equation, has_rival: bool) -> None:
        self.page, self.language, self.display = page, page.language, display
        self.equation, self.has_rival = equation, has_rival
        self.said = last_sentences(page, display.lead_in)
        self.last = self.words_of(self.said[-1]) if self.said else ""
        self.is_boxed = r"\boxed" in display.span.text
        self.is_derived = self.language.has(Words.POINTS_BACK, self.last) and not self.is_boxed
        self.names_itself = _NAMED.search(equation.left) is not None

    def words_of(self, sentence: str) -> str:
        return self.page.plain(sentence, maths=False)

    def signals(self) -> set[Signal]:
        language, last, left = self.language, self.last, self.equation.left
        setting = " ".join([*self.page.context(self.display.row)[1:], last])
        is_worked_out = language.has(Words.PROCEDURE, setting) or language.opens(Words.TASK, last)
        spans = self.page.masked.spans_in(f"{self.display.lead_in} {self.display.legend}", "maths")
        mentioned = {tex.fingerprint(span.text) for span in spans}
        found = {
            Signal.BOXED: self.is_boxed,
            Signal.IS_DERIVED: self.is_derived or language.is_only(Words.PREMISE, last),
            Signal.PARTICULAR: language.has(Words.INSTANCE, last),
            Signal.IN_A_PROCEDURE: language.opens(Words.IN_SEQUENCE, last)
            or _is_a_numbered_part(self.page, self.display)
            or (is_lone_symbol(left) and is_worked_out),
            Signal.HAS_RIVAL: self.has_rival,
            Signal.FRONT_IS_DEFINING: language.has(Words.INTRODUCES, last),
            Signal.LEFT_IS_NAMED: self.names_itself,
            Signal.LEFT_IS_INTRODUCED: tex.fingerprint(left) in mentioned,
            Signal.LEFT_IS_A_LETTER: is_lone_symbol(left),
            Signal.LEFT_IS_A_VARIABLE: _WORKING_VARIABLE.fullmatch(tex.fingerprint(left)),
        }
        return that_hold(found)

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
        text = "\n\n".join(filter(None, ["" if says_name else name, page.markdown(kept)]))
        signals = {Signal.GIVEN_AWAY} if self.language.has(Words.SPELLS_OUT, name) and word_count(name) > 5 else set()
        return Cue(text, {Signal.FORMULA_BY_HEADING, *signals}, name)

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
        spells_out = self.language.has(Words.SPELLS_OUT, self.words_of(sentence).replace("sum of squared", ""))
        return spells_out or _shows_answer(self.page, sentence, self.equation)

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
        signals |= {Signal.GIVEN_AWAY} if language.has(Words.SPELLS_OUT, words) else set()
        return Cue(self.page.markdown(" ".join(self.said)), signals, words.rstrip(": ") if is_label else "")

    def unnamed(self) -> Cue:
        if self.is_boxed:
            return Cue(": ".join(self.page.context(self.display.row)[-2:]), {Signal.FORMULA_UNNAMED})
        leans = self.language.opens(Words.MID_THOUGHT, self.last) and word_count(self.last) <= _LONGEST_LABEL
        is_of_use = self.language.telling_words(self.last) and not (leans or self._gives_away(self.said[-1]))
        name = nearest_name(self.page, self.display)
        text = "\n\n".join(filter(None, [name, self.page.markdown(self.said[-1]) if is_of_use else ""]))
        return Cue(text, {Signal.FORMULA_UNNAMED})


def _shows_answer(page: Page, sentence: str, equation: Equation) -> bool:
    answer = tex.fingerprint(equation.right)
    pieces = [
        tex.fingerprint(part) for span in page.masked.spans_in(sentence, "maths") for part in span.text.split("=")
    ]
    shown = sum(
        len(piece) for piece in set(pieces) if len(piece) > 3 and piece in answer and piece not in equation.left
    )
    worded = content_words(" ".join(re.findall(r"\\text\w*\{([^{}]*)\}", equation.right))) - content_words(
        equation.left
    )
    said = worded & content_words(page.plain(sentence, maths=False))
    equations = (span.text.partition("=") for span in page.masked.spans_in(sentence, "maths"))
    return (
        answer in pieces
        or any(sign and tex.fingerprint(left) == tex.fingerprint(equation.left) for left, sign, _ in equations)
        or shown > 0.6 * len(answer)
        or 2 * len(said) > len(worded)
        or ("cases" in answer and len(pieces) > 3)
    )
