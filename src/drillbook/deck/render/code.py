"""Fenced code, coloured by Pygments."""

from html import escape

from drillbook.model.card_content import BLANK_START

_LONGEST_COLOURED = 20_000


def code_html(code: str, language: str) -> str:
    """A block of code, coloured where its language is known."""
    return f'<pre class="code" dir="ltr"><code>{_coloured(code, language) or escape(code, quote=False)}</code></pre>'


def _coloured(code: str, language: str) -> str:
    if not language or len(code) > _LONGEST_COLOURED or BLANK_START in code:
        return ""
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return ""
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
