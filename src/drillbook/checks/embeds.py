"""Embeds whose file is missing, also where no card shows them."""

from collections.abc import Iterator

from drillbook.cards.page import Page
from drillbook.model.problems import Problem
from drillbook.notes.markdown.wikilink import parse_wikilink
from drillbook.notes.vault.attachments import missing_file


def missing_embeds(page: Page) -> Iterator[Problem]:
    """A warning for each embed of a note whose file is missing."""
    for span in page.masked.spans:
        if span.kind == "embed" and (target := parse_wikilink(span.text).target) and not page.has_file(target):
            yield missing_file(target).problem(page.note.source, span.line)._replace(severity="warning")
