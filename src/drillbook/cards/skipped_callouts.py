"""Sees to it that every callout of a note gives a card, or is listed with the reason why it gives none."""

from drillbook.cards.page import Page
from drillbook.cards.plugin_marks.schedule import METADATA_CALLOUT
from drillbook.notes.markdown.block import Block


def callouts_of(page: Page) -> list[Block]:
    """Nested ones too, but not those in which Spaced Repetition keeps its schedules."""
    lines = page.document.lines
    return [b for b in page.document.blocks if b.kind == "callout" and METADATA_CALLOUT not in lines[b.start]]


def skip_callout(page: Page, callout: Block, reason: str) -> None:
    """Records that it made no card, and why."""
    page.skip("callout", callout.start, f"[!{callout.info}] {page.plain(callout.text)}", reason)


def account_for_callouts(page: Page) -> None:
    """Lists each callout that has neither a card nor a reason by now, whatever the rules have done with it."""
    with_a_card = {
        start for start, _, card in page.cards if card.kind == "callout" and card.kind in page.settings.kinds
    }
    for callout in callouts_of(page):
        if callout.start not in with_a_card and ("callout", callout.start) not in page.skipped_rows:
            skip_callout(page, callout, _why_no_card(page, callout))


def _why_no_card(page: Page, callout: Block) -> str:
    if callout.start in page.written_rows:
        return "The callout is a flashcard of your own, or a part of one."
    if "callout" not in page.settings.kinds:
        return 'The setting "kinds" leaves out callouts.'
    return "The callout holds nothing that could be the answer."
