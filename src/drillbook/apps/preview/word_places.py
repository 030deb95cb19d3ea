"""Says of each word that the reader of a note sees, which word of which piece it is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markdown_it.token import Token
from rapidfuzz.distance import LCSseq

from drillbook.cards.quotes.quotable import Quotable
from drillbook.cards.quotes.words import Wording
from drillbook.model.anchor import WORD
from drillbook.notes.analysis.pieces import PieceSort


@dataclass(slots=True)
class Stretch:
    """A word with the signs that follow it, or something that is taken whole, such as a formula or a link."""

    words: tuple[str, ...]
    text: str = ""  # empty for what is taken whole
    piece: int = -1  # if it is in none
    first: int = 0  # it is the piece's words from `first` up to `end`
    end: int = 0
    card: str = ""  # the guid of the flashcard that it is written in, if it is in no piece


def place_words(note: Quotable, tokens: Sequence[Token], cards: Mapping[int, str]) -> None:
    """Gives the tokens that show words their "stretches". Rows are compared one by one, so a text may stand twice.

    `cards` has the guid of the flashcard that is written in each row.
    """
    shown, written = defaultdict[int, list[Stretch]](list), defaultdict[range, list[int]](list)
    for number, piece in enumerate(note.pieces):
        if piece.sort is not PieceSort.DISPLAY_ROW:
            written[range(piece.start, piece.end)].append(number)
    for row, token in _with_rows(tokens):
        if "rows" not in token.meta and (stretches := _stretches_of(token)):
            token.meta["stretches"] = stretches
            shown[row] += stretches
    for rows, numbers in written.items():
        _match(note, numbers, [stretch for row in rows for stretch in shown[row]])
    for row, guid in cards.items():
        for stretch in shown[row]:
            stretch.card = guid


def _with_rows(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    for token in tokens:
        if token.map and token.type in ("inline", "span"):
            row = token.map[0]
            for child in token.children or (token,):
                yield row, child
                is_a_break = child.type in ("softbreak", "hardbreak")
                row += 1 if is_a_break else child.content.count("\n") if child.type != "span" else 0


def _stretches_of(token: Token) -> list[Stretch]:
    match token.type:
        case "text":
            words, text = list(WORD.finditer(token.content)), token.content
            # Signs that stand before a space, as a full stop after bold text does, belong to the word before.
            first = text.rfind(" ", 0, words[0].start()) + 1 if words else len(text)
            edges = [first, *(word.start() for word in words[1:]), len(text)]
            cut = zip(words, edges, edges[1:], strict=False)
            signs = [Stretch((), text[:first])] if first else []
            return signs + [Stretch((word[0].casefold(),), text[start:end]) for word, start, end in cut]
        case "span":
            return [Stretch(Wording(token.meta["span"].markdown).texts)]
        case "image" | "code_inline":
            return [Stretch(tuple(WORD.findall(token.content.casefold())))]
        case "furigana":
            return [Stretch(tuple(WORD.findall("".join(base for base, _ in token.meta["pairs"]).casefold())))]
    return []


def _match(note: Quotable, numbers: Sequence[int], stretches: Sequence[Stretch]) -> None:
    """The two differ a little: a reader sees no text of a footnote, and a piece has no tag at its end."""
    places = [(number, place) for number in numbers for place in range(len(note.wordings[number].texts))]
    owners = [stretch for stretch in stretches for _ in stretch.words]
    written = [word for number in numbers for word in note.wordings[number].texts]
    shown = [word for stretch in stretches for word in stretch.words]
    for same in LCSseq.editops(written, shown).as_matching_blocks():
        for (number, place), stretch in zip(
            places[same.a : same.a + same.size], owners[same.b : same.b + same.size], strict=True
        ):
            if stretch.piece < 0:
                stretch.piece, stretch.first = number, place
            if stretch.piece == number:
                stretch.end = place + 1
    # To select all that is seen of a piece is to select the piece.
    placed = [stretch for stretch in stretches if stretch.piece >= 0]
    for stretch in {stretch.piece: stretch for stretch in reversed(placed)}.values():
        stretch.first = 0
    for number, stretch in {stretch.piece: stretch for stretch in placed}.items():
        stretch.end = len(note.wordings[number].texts)
    for before, stretch in zip(stretches, stretches[1:], strict=False):
        if stretch.text and not stretch.words:  # signs are marked with the word that they follow
            stretch.piece, stretch.first, stretch.end = before.piece, before.first, before.end
