"""Pieces of a formula's TeX, known by their characters alone, so that white space may change."""

from collections.abc import Iterable
from typing import NamedTuple

from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.schema import short_hash
from drillbook.model.shown_formula import Extent


def bare(tex: str) -> str:
    """Without white space."""
    return "".join(tex.split())


def digest_of(tex: str) -> str:
    return short_hash(bare(tex))[:12]


def stretch_at(formula: str, at: int, piece: str) -> tuple[int, int]:
    """The start and the end of a piece that follows `at` characters which are no white space."""
    places = [place for place, character in enumerate(formula) if not character.isspace()]
    return places[at], places[at + len(bare(piece)) - 1] + 1


def trimmed(extent: Extent, formula: str) -> Extent:
    """Less the white space at its ends."""
    piece = formula[extent.start : extent.end]
    return Extent(extent.formula, extent.end - len(piece.lstrip()), extent.start + len(piece.rstrip()))


class Traced(NamedTuple):
    """A piece of a corrected formula, widened to take in the corrections that it touches."""

    in_cards: Extent
    in_note: Extent
    touched: list[PlacedCorrection]


def traced_to_the_note(piece: Extent, corrections: Iterable[PlacedCorrection]) -> Traced:
    """Where a piece of a corrected formula stands in the formula that the note has."""
    changes = [each for each in corrections if each.changes_its_line and each.in_cards.formula == piece.formula]
    touched = [each for each in changes if each.in_cards.overlaps(piece)]
    start = min([piece.start, *(each.in_cards.start for each in touched)])
    end = max([piece.end, *(each.in_cards.end for each in touched)])

    def in_note(place: int) -> int:
        earlier = (each for each in changes if each.in_cards.end <= place)
        last = max(earlier, key=lambda each: each.in_cards.end, default=None)
        return place if last is None else place - last.in_cards.end + last.in_note.end

    return Traced(Extent(piece.formula, start, end), Extent(piece.formula, in_note(start), in_note(end)), touched)
