"""Everything that one note gives. It depends only on the note, the settings, and the look-ups that it lists."""

from functools import cached_property
from typing import NamedTuple

from drillbook.cards.card import Card, Skipped
from drillbook.cards.extract import extract_cards
from drillbook.cards.page import Page, has_tag
from drillbook.drills.topics import topic_scores
from drillbook.maths.macros import Macros
from drillbook.problems import Problem, Refused
from drillbook.render.card_face import card_face
from drillbook.render.face import Face
from drillbook.render.scene import Scene
from drillbook.vault.library import Library, Lookup
from drillbook.vault.note import Note, parse_note
from drillbook.vault.settings import note_settings
from drillbook.vault.text import decode
from drillbook.vault.vault import Vault


class Reading(NamedTuple):
    """A note that `failed` says nothing about its cards, so none of them is retired."""

    source: str
    faces: tuple[Face, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[Problem, ...] = ()
    topics: tuple[tuple[str, int], ...] = ()
    deck: tuple[str, ...] = ()
    last_line: int = 1
    lookups: tuple[Lookup, ...] = ()
    failed: bool = False


class Reader:
    def __init__(self, vault: Vault) -> None:
        self.vault, self.library = vault, Library(vault.index)

    @cached_property
    def macros(self) -> Macros:
        return Macros(self.vault.preamble)

    def read(self, source: str, data: bytes) -> Reading:
        self.library.lookups.clear()
        try:
            return self._read(parse_note(source, decode(data)))
        except Refused as refusal:
            return Reading(source, problems=(refusal.problem(source),), failed=True)
        except Exception as error:  # a bug of ours must not cost the user the rest of the deck
            message = f"Drillbook failed on this note ({type(error).__name__}: {error}), so it was skipped."
            problem = Problem(source, 1, "error", "internal", message, "Please report this.")
            return Reading(source, problems=(problem,), failed=True)

    def _read(self, note: Note) -> Reading:
        vault, source = self.vault, note.source
        settings = note_settings(vault.settings, note.frontmatter.properties, note.text)
        if settings is None or note.is_drawing:
            return Reading(source)
        page = Page(note, settings, vault.syntax, lambda link: self.library.find(link, source) is not None)
        unwanted = has_tag(page.all_tags, settings.exclude_tags + vault.syntax.ignored_tags)
        if unwanted or (settings.include_tags and not has_tag(page.all_tags, settings.include_tags)):
            return Reading(source)
        macros = self.macros.extended(note.document.formulas)
        found = extract_cards(page, macros)
        problems = [*note.problems, *found.problems, *_unclosed(note)]
        faces = [face for card in found.cards if (face := self._render(card, note, macros, problems))]
        prose = "\n".join([*note.document.lines, *note.document.formulas])
        return Reading(
            source,
            tuple(faces),
            tuple(found.skipped),
            tuple(sorted({problem for problem in problems if problem.code not in settings.ignore})),
            tuple(topic_scores(note.name, prose).items()) if "drill" in settings.kinds else (),
            found.deck,
            note.text.rstrip("\n").count("\n") + 1,
            tuple(sorted(self.library.lookups)),
        )

    def _render(self, card: Card, note: Note, macros: Macros, problems: list[Problem]) -> Face | None:
        scene = Scene(note, macros, self.library)
        try:
            face = card_face(card, scene)
        except Refused as refusal:
            problems.append(refusal.problem(note.source, card.line))
            return None
        for written, trouble in scene.troubles:
            spans = (span for span in note.document.masked.spans if span.markdown == written and span.line >= card.line)
            line = next((span.line for span in spans), card.line)
            problems.append(trouble.problem(note.source, line)._replace(severity="warning"))
        return face


def _unclosed(note: Note) -> list[Problem]:
    return [
        Problem(
            note.source, line, "warning", "delimiter", f"This {marks} is never closed.", f"Add the closing {marks}."
        )
        for line, marks in note.document.masked.unclosed
    ]
