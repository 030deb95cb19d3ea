from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.markdown import is_unmarked, parser
from drillbook.notes.markdown.spans import MASK

PIECES = (
    *("word", "é", "1", " ", "    ", "\n", "\n", "\n\n", "> ", "- ", "1. ", "# ", "---", "|a|\n|-|", "[!tip]", "[^a]"),
    *("[a]: b", "[a](b)", "<b>", "<pre>", "&amp;", "https://a.b", "$x$", "```\nc\n```", "**", "==", "~~", "{川|か}"),
    *"*_+=~^![]<>&:\\`{}|#",
)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_the_parser_finds_only_words_and_masks_in_unmarked_text(written):
    masked = mask(written)
    text = "\n".join(masked.lines)
    [inline] = parser().parseInline(text, {"spans": masked.spans, "furigana": True})
    only_words = [token.content for token in inline.children if token.type != "span"] == list(
        filter(None, MASK.split(text)[::2])
    )
    assert (only_words and {token.type for token in inline.children} <= {"text", "span"}) or not is_unmarked(text)


def test_a_sentence_with_a_formula_and_a_link_is_unmarked():
    assert is_unmarked(mask("It is $x_1$, by [[Bayes' rule]] (50%)!").lines[0])
