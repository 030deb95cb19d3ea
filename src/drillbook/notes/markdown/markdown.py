"""The markdown-it parser with Obsidian's rules. It reads text that the lexer has masked."""

import re
from functools import cache

from markdown_it import MarkdownIt

from drillbook.model import limits
from drillbook.notes.markdown.bare_url import bare_url
from drillbook.notes.markdown.callout import callout_title
from drillbook.notes.markdown.emphasis import emphasis_marks
from drillbook.notes.markdown.footnote import footnote_definition, footnote_reference
from drillbook.notes.markdown.furigana import furigana
from drillbook.notes.markdown.highlight import highlight
from drillbook.notes.markdown.reference import link_definition
from drillbook.notes.markdown.spans import OPEN
from drillbook.notes.markdown.table import table_anywhere
from drillbook.notes.markdown.task import task_boxes
from drillbook.notes.markdown.typed_code import typed_code
from drillbook.notes.markdown.verbatim import fenced_block, inline_span

_INLINE_MARK = re.compile(r"[\n\\`*_\[<&{]|~~|==|://")  # with which some inline rule starts


@cache
def parser() -> MarkdownIt:
    """The one parser, made when it is first needed."""
    # A list level is two levels of tokens. The margin lets us see that the limit was passed.
    markdown = MarkdownIt("commonmark", {"breaks": True, "xhtmlOut": False, "maxNesting": 2 * limits.NESTING + 6})
    markdown.enable(["table", "strikethrough"]).disable(["fence", "normalize"])
    block, inline = markdown.block.ruler, markdown.inline.ruler
    block.at("table", table_anywhere, {"alt": ["paragraph", "reference"]})
    block.at("reference", link_definition)
    block.before("table", "callout_title", callout_title)
    block.before("code", "fenced_block", fenced_block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    block.before("reference", "footnote_definition", footnote_definition, {"alt": ["paragraph", "reference"]})
    markdown.core.ruler.before("inline", "task_boxes", task_boxes)
    inline.before("text", "inline_span", inline_span)
    inline.before("escape", "typed_code", typed_code)
    inline.before("link", "footnote_reference", footnote_reference)
    inline.at("emphasis", emphasis_marks)
    inline.push("furigana", furigana)
    inline.push("highlight", highlight)
    inline.push("bare_url", bare_url)
    markdown.inline.add_terminator_char(OPEN)
    return markdown


def is_unmarked(text: str) -> bool:
    """Whether masked text holds only words and masks, so that the inline rules have nothing to parse."""
    return _INLINE_MARK.search(text) is None
