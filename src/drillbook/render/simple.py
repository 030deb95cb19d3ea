"""A short cut past markdown-it for the commonest side of a card: one line of words, bold words and spans."""

import re
from collections.abc import Callable, Sequence

from drillbook.syntax.spans import MASK, Span

_INLINE = ("maths", "code", "link")
_BOLD = re.compile(r"\*\*(?<![^ (]\*\*)([^\W_]++(?:[ -][^\W_]++)*+)\*\*(?![^ ,.:;?)])")
_MARKUP = re.compile(r"[\n\\`*_\[\]<>&~^|#$%]|==|://")
_OPENS_A_BLOCK = re.compile(r"[-+\s]|\d+[.)]")


def simple_html(text: str, spans: Sequence[Span], span_html: Callable[[Span], str]) -> str | None:
    """None where the masked `text` may hold any other markup."""
    bold = _BOLD.split(text) if "*" in text else [text]
    if _MARKUP.search("x".join(bold[::2])) or _OPENS_A_BLOCK.match(text) or text[-1].isspace():
        return None
    bold[1::2] = [f"<strong>{words}</strong>" for words in bold[1::2]]
    pieces = MASK.split("".join(bold))
    held = [spans[int(index)] for index in pieces[1::2]]
    if not all(span.kind in _INLINE for span in held):
        return None
    pieces[1::2] = map(span_html, held)
    return "".join(pieces)
