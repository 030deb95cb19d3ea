"""Pieces of a note, put together as the back of a card."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.words import QuoteWords
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.pieces import Piece, PieceSort
from drillbook.notes.markdown.lexer import mask

_PAIRED_MARKS = re.compile(r"\*\*|==|~~|(?<![\s*])\*(?![\w*])|(?<![\w*])\*(?![\s*])")
_IN_A_LINE = (PieceSort.SENTENCE, PieceSort.ITEM)


def answer_of(note: Quotable, excerpts: Sequence[Excerpt], drops_connective: bool = False) -> str:
    """Markdown that stands alone: a lone item has no bullet, and a row has the head of its table."""
    pieces = [note.pieces[number] for number, _ in excerpts]
    items = [piece.depth for piece in pieces if piece.sort is PieceSort.ITEM]
    is_a_list = len(items) > 1 or (items and pieces[0].depth < items[0])
    base, text = min(items) if is_a_list else 0, ""
    for block in _blocks(note, excerpts):
        piece, markdown = note.pieces[block[0].number], _markdown_of(note, block)
        if is_a_list and piece.sort is PieceSort.ITEM:
            bullet = f"{piece.number}." if piece.number else "-"
            indent = "    " * min(piece.depth - base, _depth_of_the_last_line(text) + 1)
            text += f"\n{indent}{bullet} " + markdown.replace("\n", f"\n{indent}    ")
        elif is_a_list and piece.depth >= base and piece.sort is not PieceSort.HEADING and _is_in_a_list(text):
            indent = "    " * min(piece.depth - base + 1, _depth_of_the_last_line(text) + 1)
            text += f"\n\n{indent}" + markdown.replace("\n", f"\n{indent}")
        else:
            text += f"\n\n{markdown}"
    text = note.page.markdown_of(text.strip("\n"))
    return _without_connective(note, text) if drops_connective else text


def formulas_of(note: Quotable, excerpts: Sequence[Excerpt]) -> tuple[ShownFormula, ...]:
    """Those that the answer shows."""
    shown, spans = [], note.page.masked.spans
    for block in _blocks(note, excerpts):
        formulas = [formula for number, _ in block for formula in note.pieces[number].formulas]
        markdown = _markdown_of(note, block)
        if note.pieces[block[0].number].sort is PieceSort.DISPLAY_ROW:
            parts = tuple(part for formula in formulas for part in formula.parts)
            shown.append(formulas[0]._replace(parts=parts, tex=markdown[2:-2]))
        else:
            shown += (formula for formula in formulas if spans[formula.id].markdown in markdown)
    return tuple(dict.fromkeys(shown))


def _blocks(note: Quotable, excerpts: Sequence[Excerpt]) -> Iterator[list[Excerpt]]:
    """Sentences of one line, rows of one table, and rows of one formula stay together."""

    def place(excerpt: Excerpt) -> tuple[object, ...]:
        piece = note.pieces[excerpt.number]
        if piece.sort is PieceSort.TABLE_ROW and not excerpt.part:
            return (piece.frame,)
        if piece.sort is PieceSort.DISPLAY_ROW:
            return (piece.formulas[0].id,)
        return ("line", piece.start) if piece.sort in _IN_A_LINE else ("alone", excerpt.number)

    return (list(block) for _, block in groupby(excerpts, place))


def _markdown_of(note: Quotable, block: Sequence[Excerpt]) -> str:
    piece: Piece = note.pieces[block[0].number]
    if piece.sort is PieceSort.DISPLAY_ROW:
        rows = " \\\\\n".join(note.pieces[number].markdown[2:-2] for number, _ in block)
        return f"$$\\begin{{{piece.frame}}}\n{rows}\n\\end{{{piece.frame}}}$$"
    texts = list(map(note.markdown_of, block))
    if piece.sort is PieceSort.TABLE_ROW and not block[0].part:
        return "\n".join([piece.frame, *texts])
    return _with_paired_marks(" ".join(texts)) if piece.sort is not PieceSort.CODE else texts[0]


def _with_paired_marks(markdown: str) -> str:
    """Emphasis may open or close in a sentence that is not quoted."""
    masked = mask(markdown)
    text = "\n".join(masked.lines)
    marks = [mark for mark in _PAIRED_MARKS.finditer(text) if not _is_a_sign(text, mark)]
    counts = Counter(mark[0] for mark in marks)
    lone = {mark.start() for mark in marks if counts[mark[0]] % 2}
    paired = _PAIRED_MARKS.sub(lambda mark: "" if mark.start() in lone else mark[0], text)
    return masked.markdown(paired) if lone else markdown


def _is_a_sign(text: str, mark: re.Match[str]) -> bool:
    """As in a == b, or A* search."""
    word_before = text[: mark.start()].rpartition(" ")[2]
    stands_apart = mark.start() > 0 and not word_before and text[mark.end() : mark.end() + 1] == " "
    return stands_apart or (mark[0] == "*" and len(word_before) == 1 and word_before.isalpha())


def _is_in_a_list(text: str) -> bool:
    return _depth_of_the_last_line(text) >= 0


def _depth_of_the_last_line(text: str) -> int:
    """From 0 for an outermost item, and -1 outside a list."""
    items = re.findall(r"\n( *)(?:-|\d+\.) (?!(?s:.*)\n\n[^ ])", text)
    return len(items[-1]) // 4 if items else -1


def _without_connective(note: Quotable, text: str) -> str:
    opening = note.page.language.opening(QuoteWords.CONNECTIVE, text)
    rest = text[len(opening) :]
    if not (opening and text.lower().startswith(opening.lower()) and rest[:1] in (",", "，")):
        return text
    rest = rest[1:].lstrip()
    word = rest.partition(" ")[0]
    return rest[0].upper() + rest[1:] if len(word) > 1 and word.isalpha() and word.islower() else rest
