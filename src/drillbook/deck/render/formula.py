"""TeX as Anki's MathJax wants it."""

import re
from html import escape

from drillbook.deck.render.tex_text import with_plain_text
from drillbook.maths.syntax.tex import without_comments
from drillbook.model.card_content import BLANK_END, BLANK_START

# A label is defined twice when the back repeats the front. A link could run a script.
_UNWANTED = re.compile(r"\\label\s*\{[^{}]*\}|\\href(?![A-Za-z])(?!\{https?://[^{}#]*\})(?:\s*\{[^{}]*\})?|\\mmlToken")
_REFERENCE = re.compile(r"\\(?:eq)?ref\s*\{([^{}\\]*)\}")
_SUSPECTS = ("\\label", "\\href", "\\mmlToken", "ref{")


def safe_tex(tex: str) -> str:
    """A formula less what would fail or be unsafe on a card."""
    tex = without_comments(tex)
    if any(map(tex.__contains__, _SUSPECTS)):
        tex = _REFERENCE.sub(r"\\text{(\1)}", _UNWANTED.sub(" ", tex))
    if "\\text" in tex or "box" in tex or "\\tag" in tex or not tex.isascii():
        tex = with_plain_text(tex)
    return tex


def formula_html(tex: str, display: bool) -> str:
    """A safe formula between MathJax's marks."""
    tex = safe_tex(tex)
    if BLANK_START in tex:  # Anki's "[...]" must not be read as an optional argument
        tex = tex.replace(BLANK_START, "{ " + BLANK_START).replace(BLANK_END, BLANK_END + " }")
    tex = escape(tex.strip(), quote=False)
    if tex.endswith("\\"):  # which would escape the closing mark
        tex += " "
    return f"\\[{tex}\\]" if display else f"\\({tex}\\)"


def text_html(text: str) -> str:
    """Text in which MathJax will find no formula."""
    html = escape(text, quote=False)
    return html.replace("\\(", "\\<span>(</span>").replace("\\[", "\\<span>[</span>") if "\\" in html else html
