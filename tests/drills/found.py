"""The drills that one note's formulas and examples give, without building a vault."""

from fractions import Fraction

from drillbook.cards.extract import add_text_cards
from drillbook.cards.page import Page
from drillbook.checks.inspection import inspection_of
from drillbook.drills.from_notes.derived_drills import derived_drills
from drillbook.maths.syntax.macros import Macros
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.obsidian import CardSyntax
from drillbook.notes.vault.settings import Settings


def note(title, formula, prose=""):
    return f"> [!formula] {title}\n> $${formula}$$\n\n{prose}\n"


def example(*lines, title="Example 1"):
    return "\n".join(f"> {line}" for line in (f"[!example] {title}", *lines)) + "\n"


def search(text, source="Note.md", is_held=False, seed=0):
    """The drills, and the reasons of those that are skipped."""
    page = Page(parse_note(source, text), Settings(), CardSyntax(), lambda link: True, Macros())
    add_text_cards(page)
    inspection = inspection_of(page.analysis, ())
    drills = derived_drills(page, inspection.maths, inspection.by_formula.keys(), seed, lambda back: is_held)
    return drills, [skipped.reason for skipped in page.skipped if skipped.kind == "drill"]


def drills_in(text, source="Note.md"):
    return search(text, source)[0]


def numbers_in(value):
    """The numbers of a given or an answer as JSON has it, in one flat list."""
    return [number for each in value for number in numbers_in(each)] if isinstance(value, list) else [Fraction(value)]
