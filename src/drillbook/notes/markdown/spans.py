"""Text whose verbatim parts (maths, code, links) are each replaced by a short mask.

Obsidian lets maths cross blank lines, quotes and list items, which no block rule of CommonMark can see.
With the masks in place a formula is one character of one line, for markdown-it and for the card extractors.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

# Unicode reserves these code points for a program's own use, so no note has a reason to hold them.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
MASK = re.compile(f"{OPEN}([0-9]+){CLOSE}")
CONTAINER = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*+")
QUOTES = re.compile(r"(?:[ \t]*+>)*+")
_NOT_A_QUOTE_MARK = re.compile(r"[^>\s]")

SpanKind = Literal["maths", "display", "code", "fence", "link", "embed", "tag", "block_id", "schedule"]
BOOKKEEPING: tuple[SpanKind, ...] = ("block_id", "schedule")


class Span(NamedTuple):
    """A stretch that Markdown leaves as it is. `text` is its content, and `markdown` also has its marks."""

    kind: SpanKind
    text: str
    markdown: str
    line: int
    language: str = ""


class Masked(NamedTuple):
    """`numbers` gives each line's number in the file; `comments` and `unclosed` start with one too."""

    lines: list[str]
    numbers: list[int]
    spans: list[Span]
    comments: list[tuple[int, str]]
    unclosed: list[tuple[int, str]]

    def spans_in(self, text: str, *kinds: SpanKind) -> list[Span]:
        """The spans whose masks are in the text: those of these kinds, or all."""
        found = [self.spans[int(index)] for index in MASK.findall(text)]
        return [span for span in found if span.kind in kinds] if kinds else found

    def sole_span(self, text: str) -> Span | None:
        """The span whose mask is all of the text, if there is one."""
        match = MASK.fullmatch(text.strip())
        return self.spans[int(match[1])] if match else None

    def without(self, text: str, *kinds: SpanKind) -> str:
        """The text less the masks of these kinds."""
        if OPEN not in text:
            return text
        return MASK.sub(lambda mask: "" if self.spans[int(mask[1])].kind in kinds else mask[0], text)

    def markdown(self, text: str) -> str:
        """`text` as Markdown again, less its block ids and schedule comments."""
        if "\n" not in text:
            return self._unmask(text).strip()
        lines = ((line, self._unmask(line)) for line in text.split("\n"))
        kept = (unmasked for line, unmasked in lines if unmasked.strip(" >") or OPEN not in line)
        return "\n".join(line.rstrip() for line in kept).strip("\n")

    def _unmask(self, line: str) -> str:
        parts = MASK.split(line)
        for position in range(1, len(parts), 2):
            span = self.spans[int(parts[position])]
            parts[position] = "" if span.kind in BOOKKEEPING else span.markdown
        text = "".join(parts)
        if "\n" in text and (container := leading(CONTAINER, line)):
            text = text.replace("\n", "\n" + continuation(container))
        return text


def leading(pattern: re.Pattern[str], text: str, start: int = 0) -> str:
    """What the pattern matches at `start`, or nothing."""
    match = pattern.match(text, start)
    return match[0] if match else ""


def continuation(container: str) -> str:
    """What opens the later lines of a block whose first line opens with these bullets and quote marks."""
    return _NOT_A_QUOTE_MARK.sub(" ", container)


def quote_depth(line: str) -> int:
    """How many quote marks open the line."""
    return leading(QUOTES, line).count(">")


def unquote(line: str, depth: int) -> str:
    """`line` less its first `depth` quote marks, or as many as it has."""
    for _ in range(depth):
        stripped = line.lstrip(" \t")
        if not stripped.startswith(">"):
            break
        line = stripped[1:].removeprefix(" ")
    return line


def dedent(lines: Sequence[str]) -> Iterable[str]:
    """The lines less the indentation of the first, so that an indented card is not read as code."""
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return (line.removeprefix(indent) for line in lines)
