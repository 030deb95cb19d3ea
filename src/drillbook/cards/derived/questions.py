"""A question that the note puts and answers: in bold, as a heading, or at the start of a paragraph."""

import re
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, row_fact, term_fact
from drillbook.cards.derived.passages import (
    Passage,
    Sort,
    end_of_thought,
    is_cut_short,
    joined,
    opens_with_a_display,
    sentences,
)
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.notes.language import Words, word_count

_ASKED = re.compile(r"(?:[*_]*(?:Q|Question)[*_]*:[*_]* *)?([*_]*)([^?？.!。\[]{3,200}[?？])([*_]*):? *(.*)")
_ANSWER_LABEL = re.compile(r"\A(?:- )?[*_]*(?:A|Ans|Answer)[*_]*:[*_]* *")
_NUMBERING = re.compile(r"\A\d+(?:\.\d+)*[.)]? +")


def question_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    for at, passage in enumerate(passages):
        text = _NUMBERING.sub("", passage.text) if passage.sort is Sort.HEADING else passage.text
        if not (("?" in text or "？" in text) and (asked := _ASKED.fullmatch(text))):
            continue
        question, rest = asked[2].replace("**", ""), asked[4]
        answer = _answer(page, passages, at, rest)
        if not answer or is_cut_short(passages, at, at + len(answer) + (not rest)):
            continue
        is_bold = asked[1].startswith(("**", "__")) and bool(asked[3])
        words, language = page.plain(question, maths=False), page.language
        in_bold = Signal.ANSWERED_BOLD_QUESTION if word_count(rest) > 3 else Signal.BOLD_QUESTION
        form = in_bold if is_bold else Signal.PLAIN_QUESTION
        signals = {Signal.HEADING_QUESTION if passage.sort is Sort.HEADING else form}
        signals |= what_it_asks(page, words)
        is_vague = not language.telling_words(words) or language.has(Words.PRONOUN, words)
        rendering = _scene(page, passages, at) if is_vague and passage.sort is not Sort.HEADING else ""
        question = "\n\n".join(filter(None, [rendering, question]))
        if not (rendering or language.telling_words(words)):
            signals.add(Signal.SUBJECT_IS_GENERIC)
        back = page.markdown(_ANSWER_LABEL.sub("", joined(answer, passage.depth)))
        facts = {row_fact(answer[0].start)}
        facts |= {term_fact(language.without(Words.ASKS_WHAT, words))} if Signal.ASKS_WHAT in signals else set()
        yield Draft("question", passage.start, answer[-1].end, page.markdown(question), back, signals, facts=facts)


def what_it_asks(page: Page, question: str) -> set[Signal]:
    openings = ((Words.ASKS_WHY, Signal.ASKS_WHY), (Words.ASKS_WHAT, Signal.ASKS_WHAT))
    return {signal for words, signal in openings if page.language.opens(words, question)}


def _answer(page: Page, passages: Sequence[Passage], at: int, rest: str) -> list[Passage]:
    passage = passages[at]
    if rest:
        said = sentences(rest)
        # A last sentence that leads into the next formula belongs to that.
        if said[1:] and said[-1].rstrip("*").endswith(":"):
            return [passage._replace(text=" ".join(said[:-1]))]
        return [passage._replace(text=rest), *passages[at + 1 : end_of_thought(page, passages, at)]]
    first = end = at + 1
    if first == len(passages) or passages[first].sort not in (Sort.TEXT, Sort.ITEM):
        return []
    if passages[first].depth > passage.depth:
        while end < len(passages) and passages[end].depth > passage.depth:
            end += 1
    elif passages[first].sort is Sort.TEXT and passages[first].depth == passage.depth:
        end = first if _ASKED.fullmatch(passages[first].text) else end_of_thought(page, passages, first)
    return list(passages[first:end])


def _scene(page: Page, passages: Sequence[Passage], at: int) -> str:
    """What a "Why?" is about: the formula or the sentence before it."""
    if not at or (before := passages[at - 1]).sort not in (Sort.TEXT, Sort.ITEM):
        return ""
    if opens_with_a_display(page, before):
        return before.text
    last = sentences(before.text)[-1]
    return "" if page.masked.spans_in(last, "embed") or last.count("**") % 2 else last
