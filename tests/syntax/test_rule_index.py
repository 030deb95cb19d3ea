from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.notes.markdown import markdown
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import OPEN

PIECES = (
    *("word", "é", "1", " ", "    ", "\n", "\n", "\n\n", "> ", "- ", "1. ", "# ", "---", "|a|\n|-|", "[!tip]", "[^a]"),
    *("[a]: b", "[a](b)", "<b>", "<pre>", "&amp;", "https://a.b", "$x$", "```\nc\n```", "**", "==", "~~", "{川|か}"),
    *"*_+=~^![]<>&:\\`{}|#",
)


@cache
def parser_that_tries_every_rule():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markdown, "index_rules", lambda parser: parser.inline.add_terminator_char(OPEN))
        return markdown.parser.__wrapped__()


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_index_hides_no_rule(text):
    masked = mask(text)
    indexed, plain = (
        parser.parse("\n".join(masked.lines), {"spans": masked.spans, "furigana": True})
        for parser in (markdown.parser(), parser_that_tries_every_rule())
    )
    assert indexed == plain
