"""A short section, or a formula inside a sentence. Such cards are seldom sure, but are often all that there is."""

from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, formula_fact, row_fact, term_fact
from drillbook.cards.derived.equations import asked_by_left_sides, equation_of
from drillbook.cards.derived.passages import Passage, Sort, joined, sentences
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import MASK, OPEN

_LONGEST_TITLE, _LONGEST_BODY, _LONGEST_SENTENCE = 6, 70, 35  # words
_SHORTEST_RIGHT_SIDE = 3  # characters


def section_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    """The heading asks, or the note's name for what stands above the first. Of a long one, the opening answers."""
    for at, first in enumerate(passages):
        if first.sort not in (Sort.TEXT, Sort.ITEM) or (at and passages[at - 1].sort is not Sort.HEADING):
            continue
        title = page.context(first.start)[-1].rstrip(": ")
        if not page.language.telling_words(title) or word_count(title) > _LONGEST_TITLE or title.endswith("?"):
            continue
        end = at
        while end < len(passages) and passages[end].sort in (Sort.TEXT, Sort.ITEM):
            end += 1
        body, form = joined(passages[at:end], 0), Signal.SHORT_SECTION
        is_whole = end == len(passages) or not passages[end].depth
        if not is_whole or word_count(body) > _LONGEST_BODY or page.masked.spans_in(body, "display"):
            body, form, end = " ".join(sentences(first.text)[:2]), Signal.SECTION_OPENING, at + 1
        if word_count(page.plain(page.masked.without(body, "link"), maths=False)) >= 4:
            facts = {term_fact(title), row_fact(first.start)}
            last_row, prompts = passages[end - 1].end, (Prompt(Ask.EXPLAIN),)
            yield Draft(
                "term", first.start, last_row, f"**{title}**", page.markdown(body), {form}, prompts, title, facts
            )


def inline_formula_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    """A sentence that holds one equation is shown with that equation's right side hidden."""
    for passage in (passage for passage in passages if OPEN in passage.text):
        has_an_equation = any("=" in span.text for span in page.masked.spans_in(passage.text))
        if not has_an_equation or passage.sort not in (Sort.TEXT, Sort.ITEM):
            continue
        for sentence in sentences(passage.text):
            if draft := _with_its_equation_hidden(page, passage, sentence):
                yield draft


def _with_its_equation_hidden(page: Page, passage: Passage, sentence: str) -> Draft | None:
    spans = [(mask, page.masked.spans[int(mask[1])]) for mask in MASK.finditer(sentence)]
    equations = [(mask, span) for mask, span in spans if span.kind in ("maths", "display") and "=" in span.text]
    if len(equations) != 1 or equations[0][1].kind != "maths":
        return None
    [(mask, span)], language = equations, page.language
    before = page.plain(sentence[: mask.start()], maths=False)
    is_a_condition = any(language.ends(words, before) for words in (Words.PREMISE, Words.LEGEND))
    if is_a_condition or len(language.telling_words(before)) < 2 or word_count(sentence) > _LONGEST_SENTENCE:
        return None
    try:
        equation = equation_of(span.text, span.text)
    except CannotMakeCard:
        return None
    if len(tex.fingerprint(equation.right)) < _SHORTEST_RIGHT_SIDE:
        return None
    shown = f"{sentence[: mask.start()]}${asked_by_left_sides([equation])}${sentence[mask.end() :]}"
    signals = {Signal.FORMULA_IN_A_SENTENCE}
    signals |= (
        {Signal.FRONT_IS_DEFINING}
        if language.has(Words.INTRODUCES, before) or language.ends(Words.IS, before)
        else set()
    )
    facts = {formula_fact(span.text)}
    return Draft("term", passage.start, passage.end, page.markdown(shown), span.markdown, signals, facts=facts)
