"""Follows each quote card as its note is edited or renamed, and lists those that wait for a decision."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from drillbook.build.reading import Reading
from drillbook.history.ledger.model import Ledger
from drillbook.history.matching.notes import file_name
from drillbook.model.placed_question import CHANGED, PlacedQuestion
from drillbook.model.problems import Refused
from drillbook.model.schema import OpenQuestion, Question, Verdict
from drillbook.notes.squeezed import letters_of
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import Vault, within

NOTE_GONE = "its note is gone"
_MOST_OTHER_NOTES = 5  # that are parsed in the search for one quote
_PROBED_LETTERS = 24


def waiting_questions(vault: Vault, readings: Sequence[Reading]) -> list[PlacedQuestion]:
    """Those that make no card, though their notes are not excluded or unreadable."""
    placed = [each for reading in readings for each in reading.questions if each.why_open]
    homeless = (
        item for item in vault.questions.items() if item[1].is_anchored and item[1].source not in vault.index.on_disk
    )
    unread = [problem.source for problem in vault.index.problems]
    return placed + [
        PlacedQuestion(guid, each, 0, "", NOTE_GONE)
        for guid, each in homeless
        if not any(within(each.source, folder) for folder in unread)
    ]


def moved_questions(vault: Vault, readings: Sequence[Reading]) -> dict[str, Question]:
    """The questions whose text has left their notes and now stands in others, each with its new note."""
    lost = {
        each.id: vault.questions[each.id] for each in waiting_questions(vault, readings) if each.why_open != CHANGED
    }
    if not lost:
        return {}
    from drillbook.build.reader import Reader
    from drillbook.cards.quotes.quotable import Quotable
    from drillbook.cards.quotes.quote_cards import has_moved_to

    reader, sources = Reader(vault, 0), [reading.source for reading in readings if reading.gives_cards]
    quotable = cache(lambda source: (page := reader.page_of(source)) and Quotable(page))
    renamed = Counter[tuple[str, str]]()

    @cache
    def letters_in(source: str) -> str:
        with suppress(Refused):
            return letters_of(read_text(vault.index.path(source)))
        return ""

    def home_of(question: Question) -> str | None:
        is_homeless = question.source not in vault.index.on_disk
        namesakes = [source for source in sources if is_homeless and file_name(source) == file_name(question.source)]
        probes = list(_probes(question))
        holding = [source for source in sources if any(probe in letters_in(source) for probe in probes)]
        with_its_fellows = [new for (old, new), _ in renamed.most_common() if old == question.source]
        others = [
            source for source in dict.fromkeys([*with_its_fellows, *namesakes, *holding]) if source != question.source
        ]
        notes = ((source, quotable(source)) for source in others[:_MOST_OTHER_NOTES])
        return next((source for source, note in notes if note and has_moved_to(note, question, is_homeless)), None)

    moved: dict[str, Question] = {}
    for _ in ("by their text", "and those that were edited too, by where the others of their note went"):
        for guid, question in lost.items():
            if guid not in moved and (source := home_of(question)):
                moved[guid] = question._replace(source=source, moves=question.moves + 1)
                renamed[question.source, source] += 1
        if not moved:
            break
    return moved


def _probes(question: Question) -> Iterator[str]:
    """The two ends of its longest piece, since one of them may have been edited."""
    letters = letters_of(max((piece.text for piece in question.pieces), key=len))
    yield from {letters[:_PROBED_LETTERS], letters[-_PROBED_LETTERS:]}


def questions_as_found(questions: Mapping[str, Question], readings: Sequence[Reading]) -> dict[str, Question]:
    """For the ledger: each with today's text and surroundings, unless it waits for a decision."""
    placed = (each for reading in readings for each in reading.questions if not each.why_open)
    changed = (each for each in placed if each.question != questions[each.id])
    return {**questions, **{each.id: each.question._replace(moves=each.question.moves + 1) for each in changed}}


def open_questions(vault: Vault, waiting: Sequence[PlacedQuestion], ledger: Ledger) -> list[OpenQuestion]:
    """Those of the `waiting` that the learner cares about: a mere suggestion, or a rejected card, goes quietly."""

    def is_wanted(guid: str) -> bool:
        entry, choice = ledger.entries.get(guid), ledger.choice_on(guid)
        return (
            choice is Verdict.ACCEPTED if choice else not vault.questions[guid].doubt or bool(entry and entry.was_sent)
        )

    return [
        OpenQuestion(guid, asked.source, asked.text, line, " ".join(piece.text for piece in asked.pieces), now, why)
        for guid, _, line, now, why in waiting
        if is_wanted(guid) and vault.in_scope((asked := vault.questions[guid]).source)
    ]
