"""A note as a run of sentences, displays, headings and callouts, from which an argument is cut. All text is masked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from drillbook.notes.analysis.passages import Passage, Sort, sentences
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN, dedent, quote_depth

NEW_PARAGRAPH = "\n\n"
_SHOWN_AS_THEY_ARE = ("table", "fence")  # kinds of block
_LONGEST_ASIDE = 600  # characters; after that, a bracket is taken to be left open
_RELATES = re.compile(r"[=<>]|\\(?:[lg]eq?|approx|implies|iff|Rightarrow|equiv|sim|propto)(?![A-Za-z])")
_ONLY_MARKS = re.compile(r"[\s.,;:*_>。，]*")


class Form(Enum):
    """What sort of piece one is."""

    SENTENCE = auto()  # or the part of one before or after a display
    DISPLAY = auto()
    HEADING = auto()
    CALLOUT = auto()  # its text is its title
    BLOCK = auto()  # a table, or code
    BREAK = auto()  # a rule, a flashcard or metadata


@dataclass(frozen=True, slots=True)
class Piece:
    """One piece, from the row `start` up to `end`."""

    form: Form
    start: int
    end: int
    text: str = ""
    opening: str = NEW_PARAGRAPH  # what joins it to the piece before, such as a space or a bullet
    level: int = 0  # of a heading
    depth: int = 0  # in how many lists it stands
    inside: list["Piece"] = field(default_factory=list)  # of a callout

    @property
    def opens_line(self) -> bool:
        return self.opening != " "

    @property
    def formula(self) -> int:
        """The id of a display."""
        return int(self.text[1:-1])


def pieces_of(document: Document, passages: Iterable[Passage]) -> list[Piece]:
    """The pieces at the top of a note. Each callout holds its own."""
    callouts = {block.start: block for block in document.blocks if block.kind == "callout"}
    blocks = {block.start: block for block in document.blocks if block.kind in (*_SHOWN_AS_THEY_ARE, "heading")}
    open_callouts = [Piece(Form.CALLOUT, -1, 0)]
    for passage in passages:
        start, end, inside = passage.start, passage.end, open_callouts[-1].inside
        if passage.sort in (Sort.TEXT, Sort.ITEM):
            inside += _of_text(document, passage)
        elif passage.sort is Sort.HEADING:
            inside.append(Piece(Form.HEADING, start, end, document.visible(passage.text), level=blocks[start].level))
        elif start == end and open_callouts[-1].start == start:
            open_callouts.pop()
        elif start == end:
            inside.append(Piece(Form.CALLOUT, start, callouts[start].end, document.visible(callouts[start].text)))
            open_callouts.append(inside[-1])
        elif passage.sort is Sort.TABLE or (start in blocks and blocks[start].kind == "fence"):
            text = document.text_of(start, end, quote_depth(document.lines[start]))
            inside.append(Piece(Form.BLOCK, start, end, "\n".join(dedent(text.split("\n")))))
        else:
            inside.append(Piece(Form.BREAK, start, end))
    return open_callouts[0].inside


def _of_text(document: Document, passage: Passage) -> Iterator[Piece]:
    opening = NEW_PARAGRAPH
    if passage.sort is Sort.ITEM:
        opening = f"\n{'   ' if passage.depth > 1 else ''}{f'{passage.number}.' if passage.number else '-'} "
    for form, text in _cut_at_displays(document, passage.text):
        for part in _whole_sentences(text) if form is Form.SENTENCE else [text]:
            yield Piece(form, passage.start, passage.end, part, opening, depth=passage.depth)
            opening = " "


def _cut_at_displays(document: Document, text: str) -> Iterator[tuple[Form, str]]:
    masked, start = document.masked, 0
    alone = masked.sole_span(text.rstrip(".,"))
    for mask in MASK.finditer(text):
        span = masked.spans[int(mask[1])]
        if span.kind == "display" or (span is alone and span.kind == "maths" and _RELATES.search(span.text)):
            if not _ONLY_MARKS.fullmatch(before := text[start : mask.start()]):
                yield Form.SENTENCE, before.strip().lstrip(".,; ")
            if span.text.strip():
                yield Form.DISPLAY, f"{OPEN}{mask[1]}{CLOSE}"
            start = mask.end()
    if not _ONLY_MARKS.fullmatch(rest := text[start:]):
        yield Form.SENTENCE, rest.strip().lstrip(".,; ") if start else rest


def _whole_sentences(text: str) -> list[str]:
    """None ends inside brackets or emphasis."""
    whole: list[str] = []
    is_open = False
    for sentence in sentences(text):
        if is_open:
            whole[-1] += f" {sentence}"
        else:
            whole.append(sentence)
        last = whole[-1]
        is_stressed = last.count("**") % 2 or last.count("*") % 2 or last.count("==") % 2
        is_bracketed = last.count("(") > last.count(")") or last.count("[") > last.count("]")
        is_open = bool(is_stressed or is_bracketed) and len(last) < _LONGEST_ASIDE
    return whole


def text_of(pieces: Sequence[Piece]) -> str:
    """The pieces as masked Markdown. Headings and the titles of callouts are set in bold."""
    text, before = "", Form.SENTENCE
    for piece in pieces:
        shown = piece.text
        if piece.form in (Form.HEADING, Form.CALLOUT):
            shown = f"{in_bold(piece.text)}{NEW_PARAGRAPH}{text_of(piece.inside)}".strip()
        is_apart = Form.DISPLAY in (before, piece.form) and not piece.opens_line
        text += f"{NEW_PARAGRAPH if is_apart else piece.opening}{shown}" if shown else ""
        before = piece.form
    return text.strip()


def paragraphs(*texts: str) -> str:
    """The texts that are not empty, each as a paragraph."""
    return NEW_PARAGRAPH.join(filter(None, texts))


def in_bold(title: str) -> str:
    """A title as a line of text."""
    bare = title.replace("**", "").strip()
    return f"**{bare}**" if bare else ""


def flattened(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces, and after each callout all that it holds."""
    for piece in pieces:
        yield piece
        yield from flattened(piece.inside)
