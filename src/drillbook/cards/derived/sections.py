"""A short section. Its card is never sure, but is often all that a note gives."""

from collections.abc import Iterator

from drillbook.cards.derived.draft import Draft, draft_of, row_fact, term_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.analysis.passages import Sort, joined, sentences
from drillbook.notes.language import word_count

_LONGEST_TITLE, _SHORTEST_BODY, _LONGEST_BODY = 6, 4, 70  # words


def short_sections(page: Page) -> Iterator[Draft]:
    """The heading asks, or the note's name for what stands above the first. Of a long section, the opening answers."""
    passages = page.prose.passages
    for at, first in enumerate(passages):
        if (at and passages[at - 1].sort is not Sort.HEADING) or first.sort not in (Sort.TEXT, Sort.ITEM):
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
        if word_count(page.plain(page.masked.without(body, "link"), maths=False)) >= _SHORTEST_BODY:
            rows, facts = range(first.start, passages[end - 1].end), [term_fact(title), row_fact(first.start)]
            yield draft_of(
                page, "term", rows, f"**{title}**", body, [form], (Prompt(PromptKind.EXPLAIN),), title, facts
            )
