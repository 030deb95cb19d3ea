"""A question that the learner typed or a model wrote. It is text with formulas, and nothing in it links or loads."""

import re
from collections.abc import Callable
from html import escape

from drillbook.deck.render.anki_text import inert
from drillbook.deck.render.formula import formula_html, text_html

_FORMULA_OR_CODE = re.compile(r"\$\$(.+?)\$\$|\$(?![\s$])((?:[^$\\]|\\.)+?)(?<!\s)\$(?!\d)|`([^`]+)`")
# These can load a file, restyle the card, or change what later cards show.
_UNSAFE = re.compile(
    r"\\(?:style|bbox|class|cssId|href|require|unicode|data|[egx]?def|let|(?:re)?new\w+|Declare\w+)\b|url"
)


def question_html(question: str, expand: Callable[[str], str]) -> str:
    """`expand` expands the note's macros."""
    pieces = _FORMULA_OR_CODE.split(question)
    html = [text_html(pieces[0])]
    for at in range(1, len(pieces), 4):
        display, inline, code, after = pieces[at : at + 4]
        if code or _UNSAFE.search(tex := display or inline):
            html.append(f"<code>{escape(code or tex, quote=False)}</code>")
        else:
            html.append(formula_html(expand(tex), display=inline is None))
        html.append(text_html(after))
    return inert("".join(html))
