"""Masked text as the words that a reader sees, for comparing and measuring."""

import re

from drillbook.notes.markdown.spans import MASK, OPEN, Masked, Span
from drillbook.notes.markdown.wikilink import parse_wikilink

# What follows the name in a tag of HTML, and does not in `a<b and b>c`.
AS_IN_A_TAG = r"""(?=\s*+/?(?:>|$)|\s++(?:[\w:-]++\s*+=|(?:open|controls|nowrap|hidden)\b|[^<>=]*+=["']))"""
_LINK = re.compile(r"(!?)\[([^\[\]\n]*+)\]\([^()\s]*+(?:\([^()\s]*+\))?[^()\n]*+\)")
# Each alternative opens with a fixed character, which the search skips to.
_DECORATION = re.compile(rf"\*\**|==|~~|_(?:(?<!\w_)_*|_*(?!\w))|</?[a-z][\w-]*+{AS_IN_A_TAG}[^<>\n]*+>", re.MULTILINE)
_OPENING_MARKS = re.compile(r"\n[ \t>]*+(?:#{1,6} |[-+] )?")


def plain(masked: Masked, text: str, maths: bool = True) -> str:
    """Links become their labels; embeds, tags and emphasis go. Maths keeps its dollars, or goes too."""

    def shown(span: Span) -> str:
        if span.kind == "link":
            return parse_wikilink(span.text).label
        if span.kind in ("maths", "display"):
            return f"${span.text.strip()}$" if maths else " "
        return span.text if span.kind in ("code", "fence") else ""

    if "](" in text:
        text = _LINK.sub(lambda link: "" if link[1] else link[2], text)
    text = _DECORATION.sub("", _OPENING_MARKS.sub("\n", f"\n{text}"))
    if OPEN in text:
        text = MASK.sub(lambda mask: shown(masked.spans[int(mask[1])]), text)
    return " ".join(text.split())
