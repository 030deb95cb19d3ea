"""The headings that stand above a card, as its front shows them."""

from bisect import bisect_right
from collections.abc import Set
from functools import cached_property
from itertools import pairwise

from drillbook.cards.plugin_marks.card_tags import CardTags
from drillbook.model.problems import shorten
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.language import Words
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.outline import Outline
from drillbook.notes.markdown.plain import plain
from drillbook.notes.words import content_words

_LONGEST_HEADING = 200  # characters


class Headings:
    """Of one note. `deck_tags` are the masks of its tags that name a deck."""

    def __init__(self, analysis: NoteAnalysis, card_tags: CardTags, deck_tags: Set[str]) -> None:
        self._analysis, self._document = analysis, analysis.note.document
        self._card_tags, self._deck_tags = card_tags, deck_tags
        self.outline = Outline(self._document.headings)
        self.one_line_card_rows: set[int] = set()  # such a heading holds an answer, which no other card may show
        self._titles: dict[str, str] = {}
        self._contexts: dict[tuple[int, ...], tuple[str, ...]] = {}

    def at(self, row: int) -> tuple[str, tuple[str, ...]]:
        """The nearest heading above a row, and its context: the note's name and all the headings above it."""
        closed = self._closed_at(row)
        above = [heading for heading in self.outline.above(row) if heading.start not in self.one_line_card_rows]
        nearest = above[-1].text if above and above[-1].start > closed else ""
        if nearest not in self._titles:
            self._titles[nearest] = plain(self._document.masked, nearest)
        shown = [heading for heading in above if heading.start > closed or heading.level == 1]
        if (key := tuple([heading.start for heading in shown])) not in self._contexts:
            self._contexts[key] = self._without_repeats(shown)
        return self._titles[nearest], self._contexts[key]

    def _without_repeats(self, headings: list[Block]) -> tuple[str, ...]:
        parts = [self._analysis.note.name]
        for heading in headings:
            untagged, _ = self._card_tags.without_unspaced(heading.text)
            title = shorten(plain(self._document.masked, untagged), _LONGEST_HEADING)
            words, before = content_words(title), content_words(parts[-1])
            # Properties in the middle of a note are a heading to Markdown, by the rule below them.
            if title == parts[-1] or self._analysis.language.is_only(Words.NAVIGATION, title) or "cards-deck:" in title:
                continue
            if before and before <= words and len(parts) == 1:
                parts[0] = title
            elif not words <= before or 0 < 2 * len(words) <= len(before):  # a part of a name narrows it
                parts.append(title)
        return tuple(parts)

    def _closed_at(self, row: int) -> int:
        """A rule with a deck's tag below it closes the sections above. The last such rule above `row`, or -1."""
        count = bisect_right(self._closing_rows, row)
        return self._closing_rows[count - 1] if count else -1

    @cached_property
    def _closing_rows(self) -> list[int]:
        blocks, tags = self._document.root.children if self._deck_tags else [], tuple(self._deck_tags)
        return [rule.start for rule, below in pairwise(blocks) if rule.kind == "rule" and below.text.startswith(tags)]
