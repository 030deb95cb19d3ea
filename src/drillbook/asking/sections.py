"""A note as a model sees it: sections of numbered pieces, several of which go into one request."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from drillbook.asking.requests import tokens_in
from drillbook.asking.sendable import Sendable, without_private_parts
from drillbook.cards.quotes.quotable import Quotable
from drillbook.model.schema import short_hash
from drillbook.notes.analysis.pieces import Piece, PieceSort
from drillbook.notes.analysis.sections import Role
from drillbook.notes.language import word_count

# With the instructions and the reply, a request then fits the 4,096 tokens that local servers often allow.
_REQUEST_TOKENS = 1_500
_SECTION_TOKENS = 500  # a longer one is cut at its next paragraph
_FEWEST_WORDS_TO_KNOW_IT_BY = 12
_WORDS_OF_PROSE = 12
_OPENINGS = {PieceSort.ITEM: "- ", PieceSort.DISPLAY_ROW: "(row of a formula) "}


class SentPiece(NamedTuple):
    """A piece, by its number in the note, with the text that is sent for it."""

    number: int
    text: str
    table_head: str = ""  # of a table's first row


class Section(NamedTuple):
    """The pieces from one heading to the next, or a stretch of them if they are many."""

    digest: str  # which changes with its words, and not with their markup or their place
    headings: tuple[str, ...]  # above its first piece
    pieces: tuple[SentPiece, ...]
    opens_with_a_heading: bool

    @property
    def tokens(self) -> int:
        return sum(tokens_in(piece.text) + 3 for piece in self.pieces)


def sections_of(note: Quotable, sendable: Sendable) -> list[Section]:
    """In order, less the lists of links to other notes."""
    ranks = {heading.start: heading.level for heading in note.page.document.headings}
    sections, above = list[Section](), dict[int, str]()
    for run in _runs(note, sendable, ranks):
        first = note.pieces[run[0].number]
        rank = ranks.get(first.start, 0) if first.sort is PieceSort.HEADING else 0
        above = {level: text for level, text in above.items() if not rank or level < rank}
        words = [word for piece in run for word in (*note.wordings[piece.number].texts, "\n")]
        # Two notes may well have the same few words on two subjects.
        subject = [note.page.note.name, *above.values()] if len(words) < _FEWEST_WORDS_TO_KNOW_IT_BY else []
        sections.append(Section(short_hash(" ".join(subject + words)), tuple(above.values()), tuple(run), bool(rank)))
        if rank:
            above[rank] = run[0].text
    return sections


def _runs(note: Quotable, sendable: Sendable, heading_rows: Container[int]) -> Iterator[list[SentPiece]]:
    run, tokens, links = list[SentPiece](), 0, set(_lists_of_links(note))
    for number, piece in enumerate(note.pieces):
        if number in links or not (text := sendable.text_of(piece)):
            continue
        is_full = tokens > _REQUEST_TOKENS or (tokens > _SECTION_TOKENS and _begins_a_thought(piece, run[-1].text))
        if run and (piece.start in heading_rows or is_full):
            yield run
            run, tokens = [], 0
        opens_a_table = piece.sort is PieceSort.TABLE_ROW and not (run and note.pieces[run[-1].number].frame)
        head = piece.frame.partition("\n")[0] if piece.sort is PieceSort.TABLE_ROW else ""
        run.append(SentPiece(number, text, without_private_parts(head) if opens_a_table or not piece.goes_on else ""))
        tokens += tokens_in(text) + 3
    if run:
        yield run


def _lists_of_links(note: Quotable) -> Iterator[int]:
    """The pieces under a heading such as "Contents", unless the note's own text goes on there."""

    def is_under_one(number: int) -> bool:
        return Role.NAVIGATION in note.page.analysis.sections.roles_at(note.pieces[number].start)

    def is_prose(number: int) -> bool:
        is_a_sentence = note.pieces[number].sort is PieceSort.SENTENCE
        return is_a_sentence and word_count(note.wordings[number].prose) >= _WORDS_OF_PROSE

    for numbers in (list(run) for is_under, run in groupby(range(len(note.pieces)), is_under_one) if is_under):
        yield from () if any(map(is_prose, numbers)) else numbers


def _begins_a_thought(piece: Piece, before: str) -> bool:
    is_a_paragraph = piece.sort is PieceSort.SENTENCE and not (piece.depth or piece.goes_on)
    return piece.sort is PieceSort.HEADING or (is_a_paragraph and not leads_in(before) and not before.endswith("$$"))


def leads_in(text: str) -> bool:
    """Whether a piece announces those after it."""
    return text.rstrip("*_ ").endswith((":", "："))


def in_groups(sections: Iterable[Section]) -> list[list[Section]]:
    """Those that go into one request. What stands under one heading stays together, if it fits.

    The groups depend on the note alone, so a reply to one request changes the id of no other.
    """
    under_headings = list[list[Section]]()
    for section in sections:
        if section.opens_with_a_heading or not under_headings:
            under_headings.append([])
        under_headings[-1].append(section)
    groups, room = list[list[Section]](), 0
    for together in under_headings:
        needed = sum(section.tokens for section in together)
        for section in together:
            if room < (needed if section is together[0] else section.tokens) or not groups:
                groups.append([])
                room = _REQUEST_TOKENS
            groups[-1].append(section)
            room -= section.tokens
    return groups


def numbers_in(sections: Iterable[Section]) -> list[int]:
    """The numbers in the note of their pieces."""
    return [piece.number for section in sections for piece in section.pieces]


def numbered(note: Quotable, sections: Sequence[Section], asked: Container[int] = ()) -> str:
    """The sections with their pieces numbered from 1. Those whose numbers in the note are `asked` get a star."""
    lines, place, shown = [f"Note: {note.page.note.source.rpartition('.')[0]}"], 0, set[str]()
    ranks = {heading.start: heading.level for heading in note.page.document.headings}
    for section in sections:
        if not shown.issuperset(section.headings):
            lines.append(f"Under: {' > '.join(section.headings)}")
        shown.update(section.headings, [section.pieces[0].text])
        for _, of_one_line in groupby(section.pieces, lambda sent: note.pieces[sent.number].start):
            parts = list[str]()
            for sent in of_one_line:
                place, piece = place + 1, note.pieces[sent.number]
                lines += [sent.table_head] if sent.table_head else []
                indent = "" if parts or piece.sort is PieceSort.HEADING else "  " * max(piece.depth - 1, 0)
                star = "*" if sent.number in asked else ""
                parts.append(f"{indent}[{place}{star}] {_opening(piece, ranks.get(piece.start, 0))}{sent.text}")
            lines.append(" ".join(parts))
    return "\n".join(lines)


def _opening(piece: Piece, rank: int) -> str:
    if piece.sort is PieceSort.HEADING:
        return "#" * rank + " " if rank else "(title of a box) "
    return f"{piece.number}. " if piece.sort is PieceSort.ITEM and piece.number else _OPENINGS.get(piece.sort, "")
