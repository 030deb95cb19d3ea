"""What the preview shows of one plan."""

from collections import defaultdict
from typing import Any

from msgspec import json

from drillbook.cards.card import Skipped, Tier
from drillbook.cards.deck_names import deck_path
from drillbook.ledger.decisions import is_wanted
from drillbook.ledger.issuing import Issued
from drillbook.ledger.model import BUILT_IN, note_type_of
from drillbook.package.fields import shown_fields
from drillbook.package.note_types import NOTE_TYPES
from drillbook.pipeline.plan import Plan
from drillbook.preview.anki_template import card_sides
from drillbook.problems import Problem, shorten
from drillbook.render.links import note_url, with_vault

_SEARCHED_CHARACTERS = 2000


def _place_in_its_note(note: Issued) -> tuple[object, ...]:
    card = note.face.card
    built_in = card.block_id.split("/")[1::-1] if card.block_id.startswith(BUILT_IN) else []
    return card.kind == "drill", built_in, card.line, len(card.identity[0]) if card.identity else 0, card.back


class Snapshot:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.notes = {note.entry.guid: note for note in (*plan.outcome.issued, *plan.outcome.left_out)}
        self.media = {item.name: item for note in self.notes.values() for item in note.face.media}
        self.index = json.encode(self._index())

    def _findings(self) -> dict[str, list[Problem]]:
        """By guid. A finding goes with the cards that show it, or else with the one card that holds its line."""
        tiled = (n for n in self.notes.values() if not (n.entry.retired and n.face.card.tier is Tier.SKIPPED))
        found = defaultdict(list, {n.entry.guid: list(n.face.card.findings) for n in tiled if n.face.card.findings})
        shown = {problem for problems in found.values() for problem in problems}
        holders: dict[tuple[str, int], list[Issued]] = {(p.source, p.line): [] for p in self.plan.problems}
        for note in self.plan.outcome.issued if holders else ():
            card = note.face.card
            for line in range(0) if note.entry.key.startswith(BUILT_IN) else range(card.line, card.last_line + 1):
                holders.get((card.source, line), []).append(note)
        for problem in self.plan.problems:
            notes = [] if problem in shown else holders[problem.source, problem.line]
            if len(notes) > 1:  # a note that lost its line breaks has many cards on a line
                notes = [note for note in notes if shorten(note.face.card.front) == problem.text]
            for note in notes:
                found[note.entry.guid].append(problem)
        return found

    def _index(self) -> dict[str, Any]:
        plan, findings, choices = self.plan, self._findings(), self.plan.after.choices
        placed = {problem for problems in findings.values() for problem in problems}
        decks = {reading.source: "::".join((choices.root, *reading.deck)) for reading in plan.own_readings}

        def in_its_deck(item: Problem | Skipped) -> dict[str, Any]:
            folder = "::".join((choices.root, *deck_path(item.source.rpartition("/")[0])))
            return {**item._asdict(), "deck": folder if item.source in unread else decks.get(item.source, folder)}

        unread = {reading.source for reading in plan.own_readings if reading.failed}
        # A card keeps its place whatever is decided about it.
        notes = sorted(self.notes.values(), key=_place_in_its_note)
        return {
            "root": choices.root,
            "noteAddress": with_vault(note_url(""), choices.vault, choices.folder).replace("&amp;", "&"),
            "notes": [*decks, ""],
            "cards": [self._listed(note, findings.get(note.entry.guid, [])) for note in notes],
            "findings": [in_its_deck(problem) for problem in plan.problems if problem not in placed],
            "passedOver": [in_its_deck(skipped) for reading in plan.own_readings for skipped in reading.skipped],
            "problems": len(plan.problems),
        }

    def _listed(self, note: Issued, findings: list[Problem]) -> dict[str, Any]:
        (card, *_, digest), entry = note.face, note.entry
        is_barred = entry.guid in self.plan.vault.settings.skip
        is_built_in = entry.key.startswith(BUILT_IN)
        return {
            "id": entry.guid,
            "hash": digest,
            "kind": card.kind,
            "builtIn": entry.key.removeprefix(BUILT_IN).partition("/")[0] if is_built_in else "",
            "deck": entry.deck,
            "source": card.source,
            "line": card.line,
            "ordinals": note.ordinals,
            "text": shorten(card.front),
            "sides": f"{card.front[:_SEARCHED_CHARACTERS]} {card.back[:_SEARCHED_CHARACTERS]}",
            "about": " ".join((*card.context, *card.tags)),
            "findings": [problem._asdict() for problem in findings],
            "verdict": self.plan.verdict_on(note),
            "unchosen": "deck" if is_wanted(card.tier, self.plan.before.entries.get(entry.guid), None) else card.tier,
            "barred": is_barred,
            "reason": self.plan.why_out(note) if is_barred else card.doubt,
        }

    def card(self, guid: str) -> bytes:
        """Both sides of each of its Anki cards."""
        note = self.notes[guid]
        name = note_type_of(note.entry.kind)
        look = self.plan.looks[name]
        values = [*shown_fields(note, self.plan.after.choices), guid]
        fields = dict(zip(NOTE_TYPES[name].fields, values, strict=False))
        sides = {
            ordinal: card_sides(look.sides[0 if name == "cloze" else ordinal], fields, ordinal)
            for ordinal in note.ordinals
        }
        return json.encode({"css": look.css, "sides": sides})

    def file(self, name: str) -> bytes:
        item = self.media[name]
        return self.plan.vault.index.path(item.source).read_bytes() if item.source else item.text.encode()
