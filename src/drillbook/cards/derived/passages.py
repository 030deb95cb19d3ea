"""TEMP: use notes.analysis.passages and page.prose."""

from collections.abc import Sequence

from drillbook.cards.page import Page
from drillbook.notes.analysis import passages as _new
from drillbook.notes.analysis.passages import Passage as Passage
from drillbook.notes.analysis.passages import Sort as Sort
from drillbook.notes.analysis.passages import is_cut_short as is_cut_short
from drillbook.notes.analysis.passages import joined as joined
from drillbook.notes.analysis.passages import sentences as sentences
from drillbook.notes.analysis.prose import Prose


def _prose(page: Page) -> Prose:
    return page.prose


def is_metadata(page: Page, line: str) -> bool:
    return _new.is_metadata(page.language, line)


def passages_of(page: Page) -> list[Passage]:
    return _prose(page).passages


def opens_with_a_display(page: Page, passage: Passage) -> bool:
    return _prose(page).opens_with_a_display(passage)


def leads_on(page: Page, text: str) -> bool:
    return _new.leads_on(page.language, text)


def end_of_thought(page: Page, passages: Sequence[Passage], at: int) -> int:
    return page.prose.end_of_thought(at)
