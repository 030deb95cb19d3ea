"""The suggestions of one note as a page, on which the learner ticks those that they want."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from .runner import Suggestion

MORE_TITLE = "More Cards"
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$", re.DOTALL)
_MARKUP = re.compile(r"\*+(?=\S)|(?<=\S)\*+|\[\[(?:[^\]|]*\|)?|\]\]")
_UNSAFE = re.compile(r"\\(?:href|mmlToken)")


def more_cards_html(note: str, cards: Sequence[Suggestion]) -> str:
    """Its buttons send "add" with the places that are ticked, or "write"."""
    write = '<button data-action="write">Write your own, in your browser</button>'
    if not cards:
        return f"<p>Drillbook has no more suggestions for {escape(note)}.</p><p>{write}</p>"
    rows = "".join(
        f'<tr><td class="tick"><input type="checkbox" value="{place}" aria-label="Add this card"></td>'
        f'<td class="tex">{side_html(card.front)}</td><td class="tex">{side_html(card.back)}</td></tr>'
        for place, card in enumerate(cards)
    )
    add = '<button id="chosen" data-action="add" disabled>Add the ticked cards</button>'
    head = '<thead><tr><th class="tick"></th><th>Question</th><th>Answer</th></tr></thead>'
    toolbar = f'<div class="toolbar">{add}{write}</div>'
    return f"<p>Drillbook suggests these for {escape(note)}.</p>{toolbar}<table>{head}<tbody>{rows}</tbody></table>"


def side_html(markdown: str) -> str:
    """Its words and formulas, which is enough to choose by."""
    pieces = _FORMULA.split(markdown)
    html = ""
    for text, display, inline in zip(pieces[::3], [*pieces[1::3], None], [*pieces[2::3], None]):
        html += (
            escape(_MARKUP.sub("", text))
            .replace("\\", "\\<span></span>")
            .replace("\n", "<br>")
            .replace("<br><br>", "<br>")
        )
        tex = escape(_UNSAFE.sub(" ", display or inline or ""))
        html += f"\\[{tex} \\]" if display else f"\\({tex} \\)" if inline else ""
    return html
