"""What the preview shows of one plan."""

import hashlib
import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache, partial
from html import escape

from msgspec import json

from drillbook.apps.preview.anki_template import card_sides
from drillbook.apps.preview.excerpts import NoteExcerpts
from drillbook.apps.preview.offers import OfferRenderer
from drillbook.build.plan import Plan, Unplaced
from drillbook.build.tuned_cards import MISFIT
from drillbook.cards.deck_names import deck_path
from drillbook.cards.derived.tiers import chance_of_card
from drillbook.deck.apkg.fields import shown_fields
from drillbook.deck.apkg.note_types import NOTE_TYPES
from drillbook.deck.render.links import note_url, with_vault
from drillbook.history.issuing import Issued, Listed
from drillbook.history.ledger.decisions import is_wanted
from drillbook.history.ledger.model import note_type_of
from drillbook.model.card import Card, Skipped, Tier
from drillbook.model.card_content import Derived, Drill, Quote, front_of
from drillbook.model.problems import Problem, Refused, shorten
from drillbook.model.rendered_card import RenderedCard
from drillbook.model.schema import BUILT_IN, Decision, OpenQuestion, Tuning, Verdict
from drillbook.notes.markdown.lexer import mask

GONE = b"null"  # the JSON for a card or an excerpt that is no longer there
_SEARCHED_CHARACTERS = 2000
_NOTES_KEPT = 8
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3}|==)(?=\S)(.+?)(?<=\S)\1(?!\w)")
_WITHDRAWN = Decision(0, Verdict.WITHDRAWN)


def _place_in_its_note(note: Listed) -> tuple[object, ...]:
    card = note.card
    built_in = card.location.block_id.split("/")[1::-1] if card.location.block_id.startswith(BUILT_IN) else []
    # Suggestions follow the sure cards, best first. No choice changes a card's tier.
    rank = -chance_of_card(card) if card.tier is Tier.SUGGESTED else -1
    return card.kind == "drill", built_in, 0 if card.kind == "drill" else rank, *_place_in_the_text(card)


def _place_in_the_text(card: Card) -> tuple[int, int, str]:
    return card.line, len(card.identity[0]) if card.identity else 0, card.back


def _question_to_reword(card: Card) -> str | None:
    """As plain text with formulas. None for a card that cannot be reworded."""
    content = card.content
    if not isinstance(content, Derived):
        return content.question if isinstance(content, Quote) else None
    ours = front_of("" if content.keeps_its_start else content.question, content.prompts)
    masked = mask(ours)
    return content.own_question or " ".join(masked.markdown(_EMPHASIS.sub(r"\2", "\n".join(masked.lines))).split())


class Snapshot:
    """Answers the page's requests from one plan. `index` is the JSON that lists all cards and findings."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.notes = {note.entry.guid: note for note in (*plan.outcome.issued, *plan.outcome.left_out)}
        rendered = (note.rendered for note in self.notes.values() if note.rendered)
        self.media = {item.name: item for each in rendered for item in each.media}
        self._lookups = {reading.source: reading.lookups for reading in plan.readings}
        self._offers = OfferRenderer(plan.vault, plan.after.choices.seed)
        # All that the page can choose on.
        self.entries = {guid: note.entry for guid, note in self.notes.items()}
        self.entries.update((choice.id, plan.after.entries[choice.id]) for choice in plan.unplaced)
        self._excerpted: dict[str, Skipped | Unplaced | OpenQuestion] = {}
        self._excerpts_of = lru_cache(_NOTES_KEPT)(partial(NoteExcerpts, plan.vault))
        self.index = json.encode(self._index())

    def _findings(self) -> dict[str, list[Problem]]:
        """By guid. A finding goes with the cards that show it, or else with the one card that holds its line."""
        cards = {guid: note.card for guid, note in self.notes.items()}
        found = defaultdict(list, {guid: list(card.findings) for guid, card in cards.items() if card.findings})
        shown = {problem for problems in found.values() for problem in problems}
        holders: dict[tuple[str, int], list[Issued]] = {(p.source, p.line): [] for p in self.plan.problems}
        for note in self.plan.outcome.issued if holders else ():
            card = note.card
            for line in (
                range(0) if note.entry.key.startswith(BUILT_IN) else range(card.line, card.location.last_line + 1)
            ):
                holders.get((card.source, line), []).append(note)
        for problem in self.plan.problems:
            notes = [] if problem in shown else holders[problem.source, problem.line]
            if len(notes) > 1:  # a note that lost its line breaks has many cards on a line
                notes = [note for note in notes if shorten(note.card.front) == problem.text]
            for note in notes:
                found[note.entry.guid].append(problem)
        return found

    def _index(self) -> dict[str, object]:
        plan, findings, choices = self.plan, self._findings(), self.plan.after.choices
        placed = {problem for problems in findings.values() for problem in problems}
        # A note that failed, or is switched off, names no deck, and is listed with its folder.
        read = (each for each in plan.own_readings if not each.failed and (each.cards or each.skipped or each.problems))
        decks = {reading.source: "::".join((choices.root, *reading.deck)) for reading in read}

        def deck_of(source: str) -> str:
            folder = "::".join((choices.root, *deck_path(source.rpartition("/")[0])))
            return decks.get(source, folder)

        def in_its_deck(item: Problem | Skipped | Unplaced) -> dict[str, object]:
            return {**item._asdict(), "deck": deck_of(item.source)}

        passed_over = [skipped for reading in plan.own_readings for skipped in reading.skipped]
        without_cards = plan.notes_without_cards
        # A card keeps its place whatever is decided about it.
        notes = sorted(self.notes.values(), key=_place_in_its_note)
        return {
            "root": choices.root,
            "noteAddress": with_vault(note_url(""), choices.vault, choices.folder).replace("&amp;", "&"),
            "notes": [*(reading.source for reading in plan.own_readings), *without_cards, ""],
            "cards": [self._listed(note, findings.get(note.entry.guid, [])) for note in notes],
            "findings": [in_its_deck(problem) for problem in plan.problems if problem not in placed],
            "decided": [vars(each) | {"deck": deck_of(each.source)} for each in plan.decided_lines],
            "passedOver": [in_its_deck(skipped) | self._excerpt_of(skipped) for skipped in passed_over],
            "unplaced": [in_its_deck(each) | self._excerpt_of(each) | {"text": each.front} for each in plan.unplaced],
            "waiting": [
                vars(each) | self._excerpt_of(each) | {"deck": deck_of(each.source), "kind": "quote"}
                for each in plan.open_questions
            ],
            "withoutCards": [
                {"source": source, "deck": deck_of(source), "reason": why} for source, why in without_cards.items()
            ],
            "heirs": {guid: each.heir for guid, each in plan.after.decisions.items() if each.heir},
            "tunings": {guid: each.tuning for guid, each in plan.after.decisions.items() if each.tuning.is_set},
            "problems": len(plan.problems),
        }

    def _excerpt_of(self, item: Skipped | Unplaced | OpenQuestion) -> dict[str, str]:
        """The name by which the page asks for its HTML, and a mark that changes when that may have."""
        name, saved = hashlib.sha256(ascii(item).encode()).hexdigest()[:16], 0
        self._excerpted[name] = item
        if isinstance(item, Skipped):
            with suppress(OSError):
                saved = self.plan.vault.index.path(item.source).stat().st_mtime_ns
        return {"excerpt": name, "hash": str(saved)}

    def _listed(self, note: Listed, findings: list[Problem]) -> dict[str, object]:
        card, entry = note.card, note.entry
        is_barred = entry.guid in self.plan.vault.settings.skip
        is_built_in = entry.key.startswith(BUILT_IN)
        # The finding itself stands below the card.
        doubt = "It shows a line that may be wrong." if card.placement.tier_but_for_a_finding else card.doubt
        held, decision = self.plan.before.entries.get(entry.guid), self.plan.after.decisions.get(entry.guid)

        def state_after(no_choice: Decision | None) -> str:
            return "deck" if is_wanted(card.tier, held, no_choice) else card.tier

        return {
            "id": entry.guid,
            "hash": note.rendered.digest if note.rendered and card.tier is Tier.SURE else self._mark_of_offer(note),
            "kind": card.kind,
            "builtIn": entry.key.removeprefix(BUILT_IN).partition("/")[0] if is_built_in else "",
            "deck": entry.deck,
            "source": card.source,
            "line": card.line,
            "ordinals": note.ordinals,
            "text": shorten(card.front),
            "sides": f"{card.front[:_SEARCHED_CHARACTERS]} {card.back[:_SEARCHED_CHARACTERS]}",
            "about": " ".join((*card.location.context, *card.tags)),
            "findings": [problem._asdict() for problem in findings],
            "verdict": self.plan.verdict_on(note),
            "unchosen": state_after(None if decision and decision.is_a_choice else decision),
            "withdrawn": state_after(_WITHDRAWN),
            "barred": is_barred,
            "isTunable": isinstance(card.content, Drill) and card.content.origin == "formula",
            "question": _question_to_reword(card),
            "isReworded": isinstance(card.content, Derived) and bool(card.content.own_question),
            "misfit": entry.why_out == MISFIT,
            "reason": self.plan.why_out(note) if is_barred else doubt,
        }

    def _mark_of_offer(self, note: Listed) -> str:
        """It changes when the card's HTML may have, and stays when the card is accepted."""
        card = note.card
        text = (card.identity, self.plan.after.tuning_of(note.entry.guid)) if card.kind == "drill" else card.content
        shown = (
            text,
            card.location.context,
            card.findings,
            card.tags,
            self._lookups.get(card.source),
            self.plan.after.choices.seed,
        )
        return hashlib.sha256(json.encode(shown)).hexdigest()[:16]

    def card(self, guid: str) -> bytes:
        """Both sides of each of its Anki cards."""
        note = self.notes[guid]
        try:
            rendered = note.rendered or self._offers.render(note.card)
        except Refused as refusal:
            html = f'<div class="db">This card cannot be shown. {escape(refusal.message)}</div>'
            return json.encode(
                {"css": self.plan.looks["basic"].css, "sides": dict.fromkeys(note.ordinals, (html, html))}
            )
        return GONE if rendered is None else json.encode(self._sides(note, rendered))

    def trial(self, guid: str, tuning: Tuning) -> bytes:
        """A formula's drill as it would be under a tuning: its symbols, some variants, and its card."""
        note = self.notes.get(guid)
        try:
            trial = note and self._offers.tune(note.card, tuning)
        except Refused:
            return GONE
        if not (note and trial):
            return GONE
        tuned, samples, rendered = trial
        return json.encode(
            {
                "symbols": [symbol._asdict() for symbol in tuned.symbols],
                "fault": tuned.fault,
                "variants": len(tuned.variants),
                "samples": samples,
                "card": rendered and self._sides(note, rendered),
            }
        )

    def _sides(self, note: Listed, rendered: RenderedCard) -> dict[str, object]:
        guid, name = note.entry.guid, note_type_of(note.entry.kind)
        look = self.plan.looks[name]
        self.media.update((item.name, item) for item in rendered.media)
        values = [*shown_fields(Issued(note.card, note.entry, note.ordinals, rendered), self.plan.after.choices), guid]
        fields = dict(zip(NOTE_TYPES[name].fields, values, strict=False))
        sides = {
            ordinal: card_sides(look.sides[0 if name == "cloze" else ordinal], fields, ordinal)
            for ordinal in note.ordinals
        }
        return {"css": look.css, "sides": sides}

    def excerpt(self, name: str) -> bytes:
        """The HTML of a piece of a note that is on no card, as JSON."""
        if (item := self._excerpted.get(name)) is None:
            return GONE
        excerpts = self._excerpts_of(item.source)
        if isinstance(item, OpenQuestion):
            html, media = excerpts.then_and_now(item)
        else:
            html, media = excerpts.html(excerpts.markdown_of(item) if isinstance(item, Skipped) else item.front)
        self.media.update(media)
        return json.encode({"css": self.plan.looks["basic"].css, "html": html})

    def file(self, name: str) -> bytes:
        """The media file that a card shows under this name."""
        item = self.media[name]
        return self.plan.vault.index.path(item.source).read_bytes() if item.source else item.text.encode()
