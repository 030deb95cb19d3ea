"""The formulas that a card shows besides its own: in the headings above it, its footnotes and the notes it embeds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from drillbook.model import limits
from drillbook.model.card import Card
from drillbook.model.card_content import Cloze, Derived, Flashcard, Quote, front_of
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.formulas import formula_ids_in
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.excerpt import blocks_around
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import Masked
from drillbook.notes.markdown.wikilink import Wikilink, parse_wikilink
from drillbook.notes.vault.attachments import extension
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.note import Note

_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\]")
_IMAGE_ADDRESS = re.compile(r"!\[[^\]]*\]\(\s*(?:<([^<>]*)>|([^()\s]+))")


def borrowed_formulas(card: Card, row: int, note: Note, library: Library) -> Iterator[tuple[Note, FormulaId]]:
    """Each formula with the note that it stands in. The card begins at this `row` of its own `note`."""
    content, context = card.content, card.location.context
    context += content.reverse_context if isinstance(content, Flashcard) else ()
    context += (content.question,) if isinstance(content, Derived) else ()  # which may be a heading
    if context and "$" in (shown := " ".join(context)):
        yield from ((note, number) for number in _above(row, note, shown))
    front = "" if isinstance(content, Quote) else content.question  # a typed question embeds nothing
    front = front_of(front, card.prompts)
    text = f"{front}\n\n{card.back}\n\n{content.extra if isinstance(content, Cloze) else ''}"
    if "![" in text or "[^" in text:
        masked = mask(text)
        yield from _drawn_in("\n".join(masked.lines), masked, note, library, set())


def _above(row: int, note: Note, context: str) -> Iterator[FormulaId]:
    """Those of the headings, bullets and callouts around a card that its context has not left out."""
    document = note.document
    for block in (*document.headings_above(row), *blocks_around(document.root, row)):
        for number in formula_ids_in(document.masked, document.lines[block.start]) if block.start < row else ():
            if f"${document.masked.spans[number].text.strip()}$" in context:
                yield number


def _drawn_in(
    text: str, masked: Masked, note: Note, library: Library, seen: set[tuple[str, str]]
) -> Iterator[tuple[Note, FormulaId]]:
    """Through the footnotes and embeds of a masked text. `seen` are those that were followed already."""
    for other, name, excerpt in (*_footnotes(text, note), *_embedded(text, masked, note, library)):
        if (other.source, name) not in seen and len(seen) < limits.EMBEDS_PER_CARD:
            seen.add((other.source, name))
            yield from ((other, number) for number in formula_ids_in(other.document.masked, excerpt))
            yield from _drawn_in(excerpt, other.document.masked, other, library, seen)


def _footnotes(text: str, note: Note) -> Iterator[tuple[Note, str, str]]:
    for label in dict.fromkeys(_FOOTNOTE.findall(text)):
        if footnote := _footnotes_of(note.document).get(label):
            yield note, f"[^{label}]", footnote


@lru_cache(maxsize=1)  # each card of a note asks
def _footnotes_of(document: Document) -> dict[str, str]:
    return {block.info: block.text for block in document.blocks if block.kind == "footnote"}


def _embedded(text: str, masked: Masked, note: Note, library: Library) -> Iterator[tuple[Note, str, str]]:
    addresses = (unquote(bracketed or bare).partition("#") for bracketed, bare in _IMAGE_ADDRESS.findall(text))
    links = [parse_wikilink(span.text) for span in masked.spans_in(text, "embed")]
    for link in (*links, *(Wikilink(target, anchor, ()) for target, _, anchor in addresses)):
        other = _note_at(link.target, note, library) if link.target else note
        if other and (excerpt := other.excerpts.masked(link.anchor)):
            yield other, link.anchor, excerpt


def _note_at(target: str, origin: Note, library: Library) -> Note | None:
    """A picture is not read, and the card then does not depend on its content."""
    source = library.exists(target, origin.source) and library.index.resolve(target, origin.source)
    if not (source and extension(source) == ".md" and library.find(target, origin.source)):
        return None
    return origin if source == origin.source else library.note(source)
