"""Replays a vault's git history with quote cards on its notes, and says what became of each at each commit.

A text survives if its letters and digits still stand in its note, or in a note that the commit changed. That test
shares nothing with the way in which a quote is found. Every card whose answer changed, and every one that was listed
for a decision, is printed for someone to read.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.git_history import play
from benchmarks.history_command import print_fates
from drillbook.build.cache import Cache
from drillbook.build.options import Options
from drillbook.build.plan import Plan
from drillbook.build.questions import REMOVED, new_question, quotable, save_questions
from drillbook.build.stages import plan_build
from drillbook.cards.quotes.quotable import Excerpt
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Question
from drillbook.notes.analysis.pieces import PieceSort

_NOTES_A_STEP, _CARDS_A_NOTE, _FEWEST_WORDS = 4, 3, 5


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def texts_in(vault: Path) -> dict[str, str]:
    return {path.relative_to(vault).as_posix(): path.read_text(errors="replace") for path in vault.rglob("*.md")}


def new_questions(plan: Plan, edited: list[str], dice: random.Random) -> Iterator[tuple[str, Question]]:
    """On one to three pieces of the notes that the last commit edited, since the next one is likely to edit those.

    Each question is the first words of its answer, which mostly name its subject.
    """
    for source in dice.sample(edited, min(_NOTES_A_STEP, len(edited))):
        try:
            note = quotable(plan, source)
        except DrillbookError:
            continue
        text = [number for number, piece in enumerate(note.pieces) if piece.sort is not PieceSort.HEADING]
        firsts = [number for number in text if len(note.wordings[number].words) >= _FEWEST_WORDS]
        for first in dice.sample(firsts, min(_CARDS_A_NOTE, len(firsts))):
            numbers = [number for number in range(first, first + dice.choice((1, 1, 2, 3))) if number in text]
            yield new_question(plan, note, " ".join(note.wordings[first].texts[:3]) + "?", map(Excerpt, numbers))


def fates(plan: Plan, old: dict[str, str], new: dict[str, str]) -> Iterator[dict[str, object]]:
    """Of the cards whose notes the commit changed."""
    changed = [letters(text) for source, text in new.items() if old.get(source) != text]
    placed = {each.id: each for reading in plan.readings for each in reading.questions}
    for guid, question in plan.before.questions.items():
        if not question.is_anchored or old.get(question.source) == new.get(question.source):
            continue
        was, now = [piece.text for piece in question.pieces], placed.get(guid)
        survives = any(all(letters(piece) in text for piece in was) for text in changed)
        today = [piece.text for piece in now.question.pieces] if now and now.line else []
        is_attached = now is not None and not now.why_open
        fate = (
            "listed"
            if not is_attached
            else "untouched"
            if letters("".join(was)) == letters("".join(today))
            else "followed"
        )
        sources = [question.source, now.question.source if now else ""]
        yield {"fate": fate, "survives": survives, "sources": sources, "was": was, "now": today, "id": guid}


def replay(repository: Path, vault: Path, first: int, most: int) -> Iterator[dict[str, object]]:
    (vault / ".obsidian").mkdir(parents=True)
    cache, dice, options = Cache(vault), random.Random(0), Options(drills="none")
    old: dict[str, str] = {}
    for number, commit in enumerate(play(repository, "", vault)):
        if number >= first + most:
            break
        if number < first:
            continue
        # Other cards would only make it slow.
        (vault / "drillbook.toml").write_text('kinds = ["quote"]\n', encoding="utf-8")
        plan, new = plan_build(vault, options, cache=cache), texts_in(vault)
        records = list(fates(plan, old, new))
        yield from ({"commit": commit[:10], **record} for record in records)
        (store := LedgerStore(vault)).load()
        store.save(plan.after)
        # A card that was listed is counted once.
        removed = {str(record["id"]): REMOVED for record in records if record["fate"] == "listed"}
        edited = sorted(source for source, text in new.items() if old.get(source) != text)
        save_questions(plan, removed | dict(new_questions(plan, edited, dice)))
        old = new


if __name__ == "__main__":
    print_fates(
        __doc__, replay, lambda record: f"{'survives' if record['survives'] else 'edited or gone'}, {record['fate']}"
    )
