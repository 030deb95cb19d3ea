"""A note's pieces as something to quote: where a text stands among them, and what a quoted piece is known by."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.cards.quotes.words import Wording, sketch_of
from drillbook.model.anchor import likeness, sketch
from drillbook.model.schema import QuotedPiece
from drillbook.notes.analysis.pieces import PieceSort
from drillbook.notes.squeezed import letters_of

LOOKS_ALIKE = 0.55
_MAY_COME_TO_LOOK_ALIKE = 0.35  # after an edit
_MOST_LOOK_ALIKES, _SURROUNDING_WORDS = 6, 12


class Excerpt(NamedTuple):
    """The piece with this number or, if `part` is given, its words from the first of that up to the second."""

    number: int
    part: tuple[int, ...] = ()


class Quotable:
    """The pieces of one page, with their words."""

    def __init__(self, page: Page) -> None:
        self.page, self.pieces = page, page.analysis.pieces
        self.wordings = [Wording(piece.markdown) for piece in self.pieces]
        self.sketches = [wording.sketch for wording in self.wordings]
        self._starts = [0, *accumulate(map(len, self.sketches))]
        self._whole_sketch = "".join(self.sketches)

    def excerpt(self, number: int, first: int, end: int) -> Excerpt:
        """With no part where that is all of the piece."""
        return Excerpt(number, () if (first, end) == (0, len(self.wordings[number].words)) else (first, end))

    def markdown_of(self, excerpt: Excerpt) -> str:
        number, part = excerpt
        return self.wordings[number].markdown_between(*part) if part else self.pieces[number].markdown

    def before(self, number: int) -> str:
        """The sketch of the words before a piece."""
        return self._whole_sketch[max(0, self._starts[number] - _SURROUNDING_WORDS) : self._starts[number]]

    def after(self, number: int) -> str:
        return self._whole_sketch[self._starts[number + 1] : self._starts[number + 1] + _SURROUNDING_WORDS]

    def heading(self, number: int) -> str:
        """The sketch of the heading above a piece."""
        return sketch(self.page.headings.at(self.pieces[number].start)[0])[:_SURROUNDING_WORDS]

    def words_above(self, number: int) -> set[str]:
        """Those of the note's name, and of the headings that a piece stands under."""
        return set(Wording(" ".join(self.page.context(self.pieces[number].start))).texts)

    def words_of_headings(self) -> set[str]:
        headings = (
            words for piece, words in zip(self.pieces, self.wordings, strict=True) if piece.sort is PieceSort.HEADING
        )
        return {word for words in headings for word in words.texts}

    def alike(self, host: str, least: float = LOOKS_ALIKE) -> list[int]:
        """The pieces whose sketches are like this one, the likest first."""
        from rapidfuzz import distance, process

        scorer = distance.Indel.normalized_similarity
        found = process.extract(host, self.sketches, scorer=scorer, score_cutoff=least, limit=None)
        return [number for _, _, number in found]

    def anchored(self, excerpts: Sequence[Excerpt]) -> tuple[QuotedPiece, ...]:
        """The excerpts as the ledger keeps them."""
        return tuple(
            QuotedPiece(
                self.markdown_of(excerpt),
                self.sketches[number := excerpt.number],
                excerpt.part,
                self.before(number),
                self.after(number),
                self.heading(number),
                self._look_alikes(number),
                last is not None and last.number + 1 == number,
                self.pieces[number].markdown if excerpt.part else "",
            )
            for last, excerpt in zip([None, *excerpts], excerpts, strict=False)
        )

    def _look_alikes(self, number: int) -> tuple[str, ...]:
        others = [other for other in self.alike(self.sketches[number], _MAY_COME_TO_LOOK_ALIKE) if other != number]
        return tuple(self.sketches[other] for other in others[:_MOST_LOOK_ALIKES])

    def whole_list_around(self, excerpts: Sequence[Excerpt]) -> range:
        """The pieces of the list whose items the excerpts hold. Empty unless they hold two or more."""
        items = [number for number, _ in excerpts if self.pieces[number].sort is PieceSort.ITEM]
        if len(items) < 2:
            return range(0)
        depth, first, end = min(self.pieces[number].depth for number in items), items[0], items[-1] + 1

        def is_inside(number: int) -> bool:
            piece = self.pieces[number]
            return piece.sort is not PieceSort.HEADING and piece.depth >= depth

        while first and is_inside(first - 1):
            first -= 1
        while end < len(self.pieces) and is_inside(end):
            end += 1
        return range(first, end)

    def places_of(self, markdown: str) -> Iterator[list[Excerpt]]:
        """Each place where a text stands. Only its letters and digits count, so it may be copied from either view."""
        sought = "".join(map(letters_of, Wording(markdown).texts))
        letters, starts, places = self._letters
        found = letters.find(sought) if sought else -1
        while found >= 0:
            first, end = bisect_right(starts, found) - 1, bisect_right(starts, found + len(sought)) - 1
            if starts[first] == found and starts[end] == found + len(sought):
                yield self._excerpts_between(places[first], places[end - 1])
            found = letters.find(sought, found + 1)

    @cached_property
    def _letters(self) -> tuple[str, list[int], list[tuple[int, int]]]:
        """All the note's letters; where each word starts in them; and that word's piece, and its place in that."""
        words = [
            (letters, (number, place))
            for number, wording in enumerate(self.wordings)
            for place, letters in enumerate(map(letters_of, wording.texts))
            if letters
        ]
        starts = [0, *accumulate(len(letters) for letters, _ in words)]
        return "".join(letters for letters, _ in words), starts, [place for _, place in words]

    def _excerpts_between(self, first: tuple[int, int], last: tuple[int, int]) -> list[Excerpt]:
        """A formula or a link is taken whole."""
        excerpts = []
        for number in range(first[0], last[0] + 1):
            if words := self.wordings[number].words:
                start = words[first[1] if number == first[0] else 0].start
                end = words[last[1] if number == last[0] else -1].end
                inside = [place for place, word in enumerate(words) if start <= word.start and word.end <= end]
                excerpts.append(self.excerpt(number, inside[0], inside[-1] + 1))
        return excerpts

    def likeness_to(self, quoted: QuotedPiece, first: int, last: int) -> float:
        """How like a quoted piece the pieces from `first` to `last` are together."""
        return likeness(quoted.host or sketch_of(Wording(quoted.text).texts), "".join(self.sketches[first : last + 1]))
