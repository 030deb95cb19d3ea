"""HTML typed in a note may format a card, and do nothing else."""

import re
from collections.abc import Callable
from html import escape

from drillbook.notes.markdown.plain import AS_IN_A_TAG

TAGS = frozenset(
    """a abbr b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div dl dt em
    figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small
    span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var wbr audio video source""".split()
)
_ATTRIBUTES = {
    "*": {"class", "style", "dir", "lang", "title", "align", "width", "height", "data-callout"},
    "a": {"href"},
    "img": {"src", "alt"},
    "font": {"color", "size"},
    "ol": {"start", "type"},
    "li": {"value"},
    "details": {"open"},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    **{player: {"src", "controls"} for player in ("audio", "video", "source")},
}
_STYLES = {
    "color",
    "background-color",
    "font-weight",
    "font-style",
    "font-size",
    "font-family",
    "font-variant",
    "text-align",
    "text-decoration",
    "vertical-align",
    "width",
    "height",
    "max-width",
    "margin",
    "padding",
    "border",
    "border-radius",
    "display",
    "float",
    "white-space",
    "list-style-position",
}
_SCHEMES = {"http", "https", "mailto", "obsidian", "zotero"}
_ANGLE = re.compile(rf"</?(?:([A-Za-z][\w-]*+){AS_IN_A_TAG}|[A-Za-z])[^<>]*+>?|<")
_BACKGROUND = re.compile(r"\bbackground\s*:(?=\s*(?:#|rgb|hsl|[a-z]+\s*(?:;|$)))")


def known_tags_only(html: str) -> str:
    """Any other tag becomes text, so that `List<T>` or `a<b and b>c` is shown and not swallowed."""
    return _ANGLE.sub(lambda tag: tag[0] if (tag[1] or "").lower() in TAGS else escape(tag[0], quote=False), html)


def sanitize(html: str, packaged: Callable[[str], str | None]) -> str:
    """`packaged` gives the address that a `src` has on the card."""
    import nh3

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "style":
            return _BACKGROUND.sub("background-color:", value)
        return packaged(value) if name == "src" else value

    return nh3.clean(
        html,
        tags=set(TAGS),
        attributes=_ATTRIBUTES,
        attribute_filter=attribute,
        url_schemes=_SCHEMES,
        filter_style_properties=_STYLES,
        link_rel=None,
    )
