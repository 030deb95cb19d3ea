"""The fields of an Anki note, and the record in one of them from which a lost ledger is recovered."""

from msgspec import json

from drillbook.deck.order.course import Course
from drillbook.deck.render.anki_text import numbered
from drillbook.deck.render.links import with_vault
from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Ledger
from drillbook.history.ledger.sealing import shareable_deletions
from drillbook.model.schema import (
    ORIGIN_FORMAT,
    SPARE_FIELDS,
    Choices,
    Correction,
    DrillChoice,
    Origin,
    Question,
    QuotedPiece,
    SentCard,
    field_checksums,
)

_SPARES = [""] * len(SPARE_FIELDS)


def shown_fields(issued: Issued, choices: Choices) -> list[str]:
    """The first fields of a note, which are all that its cards show."""
    # A field in plain ASCII has no mark to fill in.
    fields = [
        text if text.isascii() else with_vault(text, choices.vault, choices.folder) for text in issued.rendered.fields
    ]
    if issued.entry.kind == "cloze":
        fields[0] = numbered(fields[0], [ordinal + 1 for ordinal in issued.ordinals])
    return fields


def note_fields(issued: Issued, ledger: Ledger, course: Course) -> list[str]:
    """All fields of a note, in the order of its note type."""
    choices, entry = ledger.choices, issued.entry
    fields, decision = shown_fields(issued, choices), ledger.decisions.get(entry.guid)
    origin = Origin(
        ORIGIN_FORMAT,
        choices.root,
        choices.vault,
        entry.digest,
        SentCard(*entry.text, entry.ordinals, entry.siblings and shareable_deletions(entry)),
        entry.deck,
        issued.card.placement.tags,
        entry.mod,
        course.positions[entry.guid],
        field_checksums(fields),
        DrillChoice(choices.drills, choices.seed) if entry.kind == "drill" else None,
        course.prerequisites.get(entry.guid, ()),
        entry.refreshed,
        choices.folder,
        decision if decision and decision.tuning.is_set and not decision.remark else None,
        _shown_corrections(issued, ledger),
        _shown_question(ledger.questions.get(entry.guid)),
    )
    return [*fields, entry.guid, origin.as_field(json.encode), *_SPARES]


def _shown_corrections(issued: Issued, ledger: Ledger) -> dict[str, Correction]:
    """Without their anchors, which are made of text that the card does not show."""
    known = ledger.corrections
    return {name: known[name]._replace(anchor=(), row="") for name in issued.card.corrections if name in known}


def _shown_question(question: Question | None) -> Question | None:
    """Likewise."""
    if not (question and question.text):
        return None
    pieces = (
        QuotedPiece(each.text, part=each.part, follows_the_last=each.follows_the_last) for each in question.pieces
    )
    return question._replace(pieces=tuple(pieces), doubt="", topic=(), written_for="")
