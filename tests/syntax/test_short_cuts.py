"""Each short cut gives what the long way gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.pipeline.reader import Reader
from drillbook.render import scene
from drillbook.syntax import document
from drillbook.vault.vault import open_vault
from tests.support.vault import TestVault


def texts(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=9).map("".join)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(open_vault(TestVault(tmp_path_factory.mktemp("vault")).root), 0)


@settings(max_examples=1500)
@given(
    texts("word", "é", "1", " ", " ", "**b**", "**b c**", "$x$", "`c`", "[[N]]", "**", *"*_-+.()!:=\"'{/;?,\t\u2003")
)
def test_a_simple_side_is_rendered_as_markdown_it_would(reader, text):
    note = f"Why? :: {text}".encode()
    quick = reader.read("Note.md", note)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scene, "simple_html", lambda *arguments: None)
        assert reader.read("Note.md", note) == quick


@settings(max_examples=1500)
@given(
    texts("word", "word\n\n", "a\n\nb\n\n", "\n", " ", "    ", "> ", "- ", "1. ", "===", "|-|", "# ", "[a]: b", "<pre>")
)
def test_a_lone_line_is_the_paragraph_that_markdown_it_finds(text):
    quick = document.Document(text).root
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document, "spare_rows", lambda lines: [])
        assert document.Document(text).root == quick
