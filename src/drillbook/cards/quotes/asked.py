"""Which pieces of a note its cards already ask for."""

from collections import defaultdict
from collections.abc import Mapping

from drillbook.cards.quotes.quotable import Quotable
from drillbook.cards.quotes.words import Wording
from drillbook.model.card import Card
from drillbook.model.card_content import Cloze
from drillbook.notes.analysis.pieces import PieceSort

_ASKED = 0.6  # the share of a piece's words that a card's answer has, in their order


def cards_asking(note: Quotable, cards: Mapping[str, Card]) -> dict[int, list[str]]:
    """By a piece's number, the keys of those cards of the note whose answer is that piece, or most of it."""
    from rapidfuzz.distance import LCSseq

    document, asking = note.page.document, defaultdict[int, list[str]](list)
    by_line = defaultdict[int, list[int]](list)
    for number, piece in enumerate(note.pieces):
        if piece.sort is not PieceSort.HEADING and note.wordings[number].texts:
            for line in range(document.number(piece.start), note.page.last_line(piece.end) + 1):
                by_line[line].append(number)
    for key, card in cards.items():
        if card.kind == "drill":
            continue
        # The question of a card that was written in the note, or cut from one sentence, is a part of the piece.
        shows_its_piece = isinstance(card.content, Cloze) or card.kind in ("basic", "term", "table", "question")
        answer = Wording(f"{card.question}\n{card.back}" if shows_its_piece else card.back).texts
        lines = range(card.line, card.location.last_line + 1)
        for number in dict.fromkeys(number for line in lines for number in by_line.get(line, ())):
            words = note.wordings[number].texts
            if _holds(answer, words, LCSseq.similarity(words, answer)):
                asking[number].append(key)
    return dict(asking)


def _holds(answer: tuple[str, ...], words: tuple[str, ...], shared: int) -> bool:
    """A long answer has the words of a short piece by chance, so pairs of neighbours must agree too."""
    pairs = set(zip(words, words[1:], strict=False))
    return shared >= _ASKED * len(words) and 2 * len(pairs & set(zip(answer, answer[1:], strict=False))) >= len(pairs)
