"""Finds the proof that follows a task such as "Show that …", with no label of its own."""

from collections.abc import Iterator, Sequence

from drillbook.notes.analysis.arguments.argument import Argument, Evidence
from drillbook.notes.analysis.arguments.lines import lines_of
from drillbook.notes.analysis.arguments.pieces import Form, Piece, text_of
from drillbook.notes.analysis.arguments.reader import Reader, displays_in
from drillbook.notes.analysis.arguments.runs import DERIVING, opens_something
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words

_MOST_SENTENCES = 4  # that set the scene for a task


def tasks_in(reader: Reader, pieces: Sequence[Piece]) -> Iterator[Argument]:
    """Each task that is followed by reasoning, up to the next task, list item or subject."""
    starts = [at for at, piece in enumerate(pieces) if _sets_a_task(reader, piece)]
    for at, stop in zip(starts, [*starts[1:], len(pieces)], strict=False):
        task = pieces[at]
        scene = [each for each in pieces[max(0, at - _MOST_SENTENCES) : at] if each.start == task.start]
        below = _up_to_another_subject(reader, task, pieces[at + 1 : stop])
        is_open = _leads_into(reader, task, below[:1])
        claim, body = [*scene, task, *below[:is_open]], below[is_open:]
        is_argued = reader.language.has(DERIVING, reader.words(text_of(body))) or displays_in(body)[1:]
        if is_argued and (lines := lines_of(reader, body, is_prose=True)):
            yield Argument(range(claim[0].start, body[-1].end), task.start, Evidence.TASK, text_of(claim), lines)


def _sets_a_task(reader: Reader, piece: Piece) -> bool:
    if piece.form not in (Form.SENTENCE, Form.HEADING):
        return False
    language = reader.language
    label = reader.label(piece)
    text = label.rest if label and label.rest else piece.text
    text = text[len(language.opening((Words.EXAMPLE, Words.EXERCISE), text)) :].lstrip("0123456789.:) *_")
    opening = language.opening(ArgumentWords.SETS_A_TASK, text)
    return bool(opening) and not text[len(opening) :].lstrip(" (")[:1].isdigit()  # "Prove 2." states nothing


def _leads_into(reader: Reader, task: Piece, following: Sequence[Piece]) -> bool:
    """Whether the claim goes on in the next piece, as after "Show that for all $n$,"."""
    text = task.text.rstrip("*_ ")
    if task.form is Form.HEADING or text.endswith((".", "。")):
        return False
    if not reader.formulas(text):
        return True
    return bool(displays_in(following)) and not (text.endswith(":") and text[-2].isalpha())


def _up_to_another_subject(reader: Reader, task: Piece, pieces: Sequence[Piece]) -> Sequence[Piece]:
    for at, piece in enumerate(pieces):
        is_next_item = task.depth and piece.opening.strip() and piece.depth <= task.depth
        if is_next_item or opens_something(reader, piece):
            return pieces[:at]
    return pieces
