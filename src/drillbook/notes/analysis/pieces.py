"""A note cut into the pieces that can answer a question: sentences, items, rows, formulas and code."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from drillbook.model.shown_formula import Extent, FormulaId, ShownFormula
from drillbook.notes.analysis.aligned_lines import aligned_lines
from drillbook.notes.analysis.formulas import formula_ids_in
from drillbook.notes.analysis.passages import Passage, PassageReader, Sort, sentences
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.language import Language
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import CONTAINER, MASK, leading

_SAYS_SOMETHING = re.compile(r"[^\W_]")
_FEWEST_ROWS = 3  # of a formula that is cut into its rows


class PieceSort(Enum):
    """What sort of piece one is."""

    HEADING = auto()  # or the title of a callout
    SENTENCE = auto()
    ITEM = auto()  # the first sentence of one
    TABLE_ROW = auto()
    DISPLAY = auto()
    DISPLAY_ROW = auto()
    CODE = auto()


class Piece(NamedTuple):
    """One piece, in the rows from `start` up to `end`. It holds no comment, and no mark of a quote or a list."""

    sort: PieceSort
    markdown: str
    start: int
    end: int
    depth: int = 0  # in how many lists it stands; of a heading, its rank
    number: int = 0  # of an item of a numbered list
    goes_on: bool = False  # in the line, the table or the formula of the piece before it
    frame: str = ""  # of a table's row, the two rows that head the table; of a formula's, the name of its environment
    formulas: tuple[ShownFormula, ...] = ()


class PieceReader:
    """Finds the pieces of one note."""

    def __init__(self, document: Document, language: Language) -> None:
        self._document, self._masked, self._language = document, document.masked, language
        self._blocks = {block.start: block for block in document.blocks if block.kind in ("callout", "heading")}

    def pieces(self) -> list[Piece]:
        """In order. A piece's place in this list is its number."""
        passages = PassageReader(self._document, self._language, frozenset()).within(self._document.root)
        pieces = (piece for passage in passages for piece in self._of(passage))
        return [piece for piece in pieces if _SAYS_SOMETHING.search(piece.markdown)]

    def _of(self, passage: Passage) -> Iterator[Piece]:
        if passage.sort in (Sort.TEXT, Sort.ITEM):
            yield from self._of_text(passage)
        elif passage.sort is Sort.TABLE:
            yield from self._of_table(passage)
        elif block := self._blocks.pop(passage.start, None):  # a callout has a break at each end, and one title
            yield self._piece(PieceSort.HEADING, block.text, passage._replace(end=passage.start + 1, depth=block.level))
        elif passage.start < passage.end:
            for span in self._masked.spans_in(self._document.lines[passage.start], "fence"):
                yield Piece(PieceSort.CODE, span.markdown, passage.start, passage.end, passage.depth)

    def _piece(self, sort: PieceSort, text: str, passage: Passage, goes_on: bool = False) -> Piece:
        formulas = tuple(map(ShownFormula, formula_ids_in(self._masked, text)))
        place = passage.start, passage.end, passage.depth, passage.number
        return Piece(sort, self._masked.markdown(text), *place, goes_on, formulas=formulas)

    def _of_text(self, passage: Passage) -> Iterator[Piece]:
        goes_on = False
        for part in self._cut_at_displays(passage.text):
            span, is_first_of_an_item = self._masked.sole_span(part), passage.sort is Sort.ITEM and not goes_on
            if span and span.kind == "display" and not is_first_of_an_item:
                yield from self._of_display(formula_ids_in(self._masked, part)[0], part, passage, goes_on)
            else:
                yield self._piece(PieceSort.ITEM if is_first_of_an_item else PieceSort.SENTENCE, part, passage, goes_on)
            goes_on = True

    def _cut_at_displays(self, text: str) -> Iterator[str]:
        start = 0
        for mask in MASK.finditer(text):
            if self._masked.spans[int(mask[1])].kind == "display":
                yield from _sentences_of(text[start : mask.start()])
                yield mask[0]
                start = mask.end()
        yield from _sentences_of(text[start:])

    def _of_display(self, number: FormulaId, text: str, passage: Passage, goes_on: bool) -> Iterator[Piece]:
        whole, tex = self._piece(PieceSort.DISPLAY, text, passage, goes_on), self._masked.spans[number].text
        lines = aligned_lines(split_formula(tex)) if r"\begin" in tex else []
        if len(lines) < _FEWEST_ROWS:
            yield whole
            return
        for place, line in enumerate(lines):
            shown = ShownFormula(number, parts=(Extent(number, line.start, line.end),))
            row = whole._replace(sort=PieceSort.DISPLAY_ROW, markdown=f"$${line.tex}$$", formulas=(shown,))
            yield row._replace(goes_on=goes_on or place > 0, frame="align" if "&" in tex else "gather")

    def _of_table(self, table: Passage) -> Iterator[Piece]:
        lines = [line.removeprefix(leading(CONTAINER, line)) for line in self._document.lines[table.start : table.end]]
        head = "\n".join(self._masked.markdown(line) for line in self._document.lines[table.start : table.start + 2])
        frame = "\n".join(line.lstrip("> \t") for line in head.split("\n"))
        for row, line in enumerate(lines[2:], table.start + 2):
            piece = self._piece(
                PieceSort.TABLE_ROW, line, table._replace(start=row, end=row + 1), row > table.start + 2
            )
            in_head = tuple(map(ShownFormula, formula_ids_in(self._masked, lines[0])))
            yield piece._replace(frame=frame, formulas=in_head + piece.formulas)


def _sentences_of(text: str) -> list[str]:
    """Less the full stop that follows a displayed formula. A remark in brackets stays with its sentence."""
    found: list[str] = []
    for sentence in map(str.strip, sentences(text.lstrip(" .,;").strip())):
        if found and found[-1].count("(") > found[-1].count(")") and sentence.count(")") > sentence.count("("):
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found
