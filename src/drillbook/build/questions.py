"""Makes quote cards and rewords derived ones, and records decisions on them. Only the ledger is written."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from drillbook.build.following_questions import waiting_questions
from drillbook.build.plan import Plan
from drillbook.build.reader import Reader
from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.quote_cards import anchored_to
from drillbook.history.issuing import Listed
from drillbook.history.ledger.decisions import with_decisions
from drillbook.history.ledger.lineage import with_lineage
from drillbook.history.ledger.model import Entry, later
from drillbook.history.ledger.store import LedgerStore
from drillbook.model import limits
from drillbook.model.card_content import Derived
from drillbook.model.problems import DrillbookError, shorten
from drillbook.model.schema import Question, QuestionRole, Verdict, short_hash
from drillbook.notes.analysis.pieces import PieceSort
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import CONTAINER, leading
from drillbook.notes.vault.text import clean, whole_characters

REMOVED = Question(0, 0, "")
_CALLOUT_TYPE = re.compile(r"\A\[![^\]]*\][-+]?|\A#{1,6} ")


def question_text(typed: str) -> str:
    """What was typed, on one line. Raises a DrillbookError if it can be no question."""
    text = " ".join(clean(whole_characters(typed)).replace("\0", "").split())
    if not text:
        raise DrillbookError("The question is empty.")
    if len(text) > limits.QUESTION_CHARACTERS:
        raise DrillbookError(f"A question can have at most {limits.QUESTION_CHARACTERS:,} characters.")
    return text


def quotable(plan: Plan, source: str) -> Quotable:
    """A note as it is on disk now. Raises a DrillbookError if it can have no quote cards."""
    reading = next((each for each in plan.readings if each.source == source), None)
    if not (reading and (page := Reader(plan.vault, 0).page_of(source))):
        why = plan.notes_without_cards.get(source, "The note could not be read.")
        raise DrillbookError(f"{source} can give no cards. {why}", reading.problems if reading else ())
    if "quote" not in page.settings.kinds:
        raise DrillbookError('The setting kinds leaves out quote cards. Add "quote" to it.')
    return Quotable(page)


def excerpts_of(note: Quotable, quote: str, line: int = 0) -> list[Excerpt]:
    """Where a quoted text stands. If that is in several places, the one nearest to the `line`, or the likeliest."""
    masked = mask(clean(whole_characters(quote)))
    lines = (_CALLOUT_TYPE.sub("", each.removeprefix(leading(CONTAINER, each))) for each in masked.lines)
    places = list(note.places_of(masked.markdown("\n".join(lines)))) or list(note.places_of(quote))
    for placed in note.page.note.corrections:
        if placed.changes_its_line and not places:  # it may have been copied from the note as written
            quote = quote.replace(placed.correction.old, placed.correction.new)
            places = list(note.places_of(quote))
    source, document = note.page.note.source, note.page.document

    def line_of(place: list[Excerpt]) -> int:
        return document.number(note.pieces[place[0].number].start)

    if not places:
        raise DrillbookError(
            f'{source} does not have the text "{shorten(quote)}". Copy it from the note, in whole words.'
        )
    if line:
        return min(places, key=lambda place: abs(line_of(place) - line))
    in_text = [place for place in places if note.pieces[place[0].number].sort is not PieceSort.HEADING] or places
    whole = [place for place in in_text if not any(part for _, part in place)] or in_text
    if len(whole) > 1:
        found = ", ".join(str(line_of(place)) for place in whole[:10])
        reason = f'"{shorten(quote)}" stands in several places of {source}, on lines {found}.'
        raise DrillbookError(reason, terminal_advice="Quote more of it, or say which with --line.")
    return whole[0]


def new_question(
    plan: Plan, note: Quotable, text: str, excerpts: Iterable[Excerpt], model: str = "", doubt: str = ""
) -> tuple[str, Question]:
    """A quote card's guid and its question, which is not saved yet. With a `doubt` it is only suggested."""
    ordered = sorted(set(excerpts))
    if not 0 < len(ordered) <= limits.QUOTED_PIECES:
        raise DrillbookError(f"An answer has from 1 to {limits.QUOTED_PIECES} sentences, items or formulas.")
    question = anchored_to(note, ordered, Question(0, 0, question_text(text), model=model, doubt=doubt))
    # The same question on other text is the same card, and so keeps its reviews.
    waiting = (each for each in plan.open_questions if each.front == question.text)
    same = (
        guid
        for guid, each in plan.after.questions.items()
        if (each.text, each.source) == (question.text, question.source)
        and [piece.text for piece in each.pieces] == [piece.text for piece in question.pieces]
    )
    of_this_note = (each.id for each in waiting if each.source == question.source or not each.line)
    parts = plan.after.choices.root, question.source, question.text, question.pieces[0].text
    guid = short_hash("\x1f".join(parts))
    while guid in plan.after.questions and plan.after.questions[guid].text:  # which has been reworded since
        guid = short_hash(guid)
    return next(same, None) or next(of_this_note, guid), question


def add_question(plan: Plan, note: Quotable, text: str, excerpts: Iterable[Excerpt]) -> str:
    """Makes a quote card of the learner's own, and returns its guid."""
    guid, question = new_question(plan, note, text, excerpts)
    rejected = [plan.after.entries[guid]] if plan.after.choice_on(guid) is Verdict.REJECTED else []
    save_questions(plan, {guid: question}, accepted=rejected)
    return guid


def reword(plan: Plan, guid: str, text: str) -> None:
    """Gives a derived card or a quote card this question, and accepts it. With no text, ours is shown again."""
    card: Listed | None = next(
        (n for n in (*plan.outcome.issued, *plan.outcome.left_out) if n.entry.guid == guid), None
    )
    asked = plan.after.questions.get(guid, REMOVED)
    if asked.is_anchored and asked.role is QuestionRole.ASKS:
        today = _with_todays_text(plan, guid) if card is None else asked
        question = today._replace(text=question_text(text), doubt="")
    elif card is None:
        advice = "See the ids with: drillbook cards PATH, and with --suggested"
        raise DrillbookError(f"No card has the id {guid}, so nothing was changed.", terminal_advice=advice)
    elif isinstance(card.card.content, Derived):
        question = Question(0, 0, question_text(text), written_for=card.card.derived_text) if text.strip() else REMOVED
    else:
        what = "A drill has no one question" if card.card.kind == "drill" else "You wrote this card in your note"
        raise DrillbookError(f"{what}, so it cannot be reworded here.")
    save_questions(plan, {guid: question}, accepted=[card.entry] if card and question.text else [])


def decided_questions(plan: Plan, verdicts: Mapping[str, Verdict]) -> dict[str, Question]:
    """For the quote cards that wait for a decision. To accept one takes today's text, and all else removes it."""
    waiting = {each.id for each in plan.open_questions}
    return {
        guid: _with_todays_text(plan, guid)._replace(doubt="") if verdict is Verdict.ACCEPTED else REMOVED
        for guid, verdict in verdicts.items()
        if guid in waiting
    }


def _with_todays_text(plan: Plan, guid: str) -> Question:
    placed = next((each for each in waiting_questions(plan.vault, plan.readings) if each.id == guid), None)
    if not (placed and placed.line):
        advice = "Give it other text with drillbook add and the same question, or remove it with drillbook forget."
        raise DrillbookError(f"The text of {guid} is no longer found, so nothing was changed.", terminal_advice=advice)
    return placed.question


def save_questions(plan: Plan, questions: Mapping[str, Question], accepted: Sequence[Entry] = ()) -> None:
    """Adds them to the ledger as it is on disk now."""
    store, now = LedgerStore.of_vault(plan.vault.root, plan.options.state), int(time.time())
    with store.locked():
        ledger = store.load_caught_up(plan.after.choices.root)
        ledger = with_decisions(ledger, dict.fromkeys(accepted, Verdict.ACCEPTED), {}, plan.after.choices, now)
        timed = {
            guid: each._replace(touched=later(now, ledger.questions.get(guid, each).touched))
            for guid, each in questions.items()
        }
        store.save(with_lineage(replace(ledger, questions={**ledger.questions, **timed})))
