"""What of a note a model may see. All text that is sent comes through here."""

import re
from collections.abc import Iterator

from drillbook.cards.extract import is_a_skip_comment
from drillbook.cards.page import Page
from drillbook.maths.syntax.tex import without_comments
from drillbook.model import limits
from drillbook.notes.analysis.pieces import Piece, PieceSort
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK, Span
from drillbook.notes.markdown.wikilink import parse_wikilink

_COMMENT_MARK = re.compile(r"%%|<!--")
_WHOLE_COMMENT = re.compile(r"%%.*?%%|<!--.*?-->", re.DOTALL)
_PICTURE = re.compile(r"!\[[^\[\]]*+\]\([^()]*+\)|<img\b[^<>]*+>")
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\s]*+(?:\([^()\s]*+\))?[^()]*+\)")
_PROPERTY = re.compile(r"[\w -]+:")
_NOT_SHOWN = "[not shown]"


class Sendable:
    """One note, less its comments, its embeds and the lines that a comment says to skip."""

    def __init__(self, page: Page) -> None:
        self._page, self._document = page, page.document
        end = len(self._document.lines)
        # Obsidian hides all that follows a comment which is never closed.
        self.unclosed_comment = next((row for row in range(end) if self._opens_a_comment(row)), None)
        hidden = range(0) if self.unclosed_comment is None else range(self.unclosed_comment, end)
        self._withheld = {*hidden, *self._skipped_rows(), *self._stray_frontmatter()}

    def allows(self, rows: range) -> bool:
        return self._withheld.isdisjoint(rows)

    def text_of(self, piece: Piece) -> str:
        """On one line, but for code. Empty for a piece that is not to be sent."""
        formulas = (self._page.masked.spans[formula.id].text for formula in piece.formulas)
        if not self.allows(range(piece.start, piece.end)) or any(map(_COMMENT_MARK.search, formulas)):
            return ""
        if piece.sort is PieceSort.CODE:
            text = "" if _COMMENT_MARK.search(piece.markdown) else piece.markdown
        else:
            text = without_private_parts(piece.markdown)
        says_something = any(map(str.isalnum, text.replace(_NOT_SHOWN, "")))
        return text if says_something and len(text) <= limits.SENT_PIECE_CHARACTERS else ""

    def _opens_a_comment(self, row: int) -> bool:
        line = self._document.lines[row]
        inside = (span.text for span in self._page.masked.spans_in(line, "maths", "display", "link", "embed"))
        return any(_COMMENT_MARK.search(_WHOLE_COMMENT.sub("", text)) for text in (line, *inside))

    def _skipped_rows(self) -> Iterator[int]:
        """The marked row, and all of the section, callout, list or table that begins there."""
        document = self._document
        lines = (line for line, comment in self._page.masked.comments if is_a_skip_comment(comment))
        stands_alone = {(row := document.row_marked_by(line)): document.number(row) > line for line in lines}
        yield from stands_alone
        for block in document.blocks:
            if block.start in stands_alone and (block.kind != "list" or stands_alone[block.start]):
                yield from range(block.start, document.section_end(block) if block.kind == "heading" else block.end)

    def _stray_frontmatter(self) -> range:
        """Properties below a blank line, or with no closing line, are text to Markdown."""
        lines = self._document.lines
        first = next((row for row, line in enumerate(lines) if line.strip()), len(lines))
        if not (lines[first + 1 :] and lines[first].strip() == "---" and _PROPERTY.match(lines[first + 1])):
            return range(0)
        below = range(first + 1, len(lines))
        ends = (row for mark in ("---", "") for row in below if lines[row].strip() == mark)
        return range(first, next(ends, len(lines)))


def without_private_parts(markdown: str) -> str:
    """On one line, with no comment, no embed and no link's address. Empty if a comment cannot be told from the rest."""
    masked = mask(markdown)
    if any(_COMMENT_MARK.search(span.text) for span in masked.spans if span.kind != "code"):
        return ""
    text = _LINK.sub(r"\1", _PICTURE.sub(_NOT_SHOWN, " ".join(masked.lines)))
    if _COMMENT_MARK.search(text):
        return ""
    return " ".join(MASK.sub(lambda found: _shown(masked.spans[int(found[1])]), text).split())


def _shown(span: Span) -> str:
    if span.kind in ("maths", "display"):
        marks = "$" if span.kind == "maths" else "$$"
        return marks + without_comments(span.text).strip() + marks
    if span.kind == "link":
        return parse_wikilink(span.text).label
    return {"embed": _NOT_SHOWN, "block_id": "", "schedule": ""}.get(span.kind, span.markdown)
