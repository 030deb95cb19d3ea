"""An equation inside a sentence."""

from collections.abc import Iterator

from drillbook.cards.derived.draft import Draft, draft_of, formula_fact
from drillbook.cards.derived.equations import asked_by_left_sides, equation_of
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.passages import Passage, Sort, sentences
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import MASK, OPEN

_LONGEST_SENTENCE = 35  # words
_SHORTEST_RIGHT_SIDE = 3  # characters


def inline_formulas(page: Page) -> Iterator[Draft]:
    """A sentence that holds one equation is shown with that equation's right side hidden."""
    for passage in page.prose.passages:
        has_an_equation = OPEN in passage.text and any("=" in span.text for span in page.masked.spans_in(passage.text))
        if has_an_equation and passage.sort in (Sort.TEXT, Sort.ITEM):
            yield from filter(None, (_draft(page, passage, sentence) for sentence in sentences(passage.text)))


def _draft(page: Page, passage: Passage, sentence: str) -> Draft | None:
    spans = [(mask, page.masked.spans[int(mask[1])]) for mask in MASK.finditer(sentence)]
    equations = [(mask, span) for mask, span in spans if span.kind in ("maths", "display") and "=" in span.text]
    if len(equations) != 1 or equations[0][1].kind != "maths" or word_count(sentence) > _LONGEST_SENTENCE:
        return None
    [(mask, span)], language = equations, page.language
    before = page.plain(sentence[: mask.start()], maths=False)
    if len(language.telling_words(before)) < 2:
        return None
    if language.ends((Words.PREMISE, Words.LEGEND), before):
        return None  # it is a condition
    try:
        equation = equation_of(span.text, span.text)
    except CannotMakeCard:
        return None
    if len(tex.fingerprint(equation.right)) < _SHORTEST_RIGHT_SIDE:
        return None
    shown = f"{sentence[: mask.start()]}${asked_by_left_sides([equation])}${sentence[mask.end() :]}"
    rows = range(passage.start, passage.end)
    return draft_of(page, "term", rows, shown, mask[0], [Signal.FORMULA_IN_A_SENTENCE], facts=[formula_fact(span.text)])
