"""Derives the cards of a note that is only a text, with no vault and no checks."""

from drillbook.cards.extract import add_text_cards
from drillbook.cards.page import Page
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card_content import Derived
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.obsidian import CardSyntax
from drillbook.notes.vault.settings import Settings


def derived_cards(text, name="Note"):
    """Those of every tier, in the order of the rules."""
    page = Page(parse_note(f"{name}.md", text), Settings(), CardSyntax(), lambda link: True, Macros())
    add_text_cards(page)
    return [card for _, _, card in page.cards if isinstance(card.content, Derived)]
