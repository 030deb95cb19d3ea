"""Gives a corrected piece of TeX the layout of the piece that it replaces."""

import re
from collections import defaultdict
from difflib import SequenceMatcher

from drillbook.maths.syntax.tokens import TOKEN

_PIECE = re.compile(rf"\\\\(?:\[[^\]]*\])?|\\tag\*?\{{[^{{}}]*\}}|\\\n|{TOKEN.pattern}", re.DOTALL)
_ALIGNMENT = ("&", "\\\\", r"\tag")


def on_one_line(tex: str) -> str:
    """Without comments, which would hide the rest of that line."""
    kept = (piece for piece in _PIECE.findall(tex) if not piece.startswith("%"))
    return " ".join("".join(kept).split())


def with_alignment_of(old: str, new: str) -> str:
    """`new` with the row breaks, alignment marks and tags of `old`, unless it has its own."""
    marks = _alignment_marks(_PIECE.findall(old))
    return new if not marks or _alignment_marks(_PIECE.findall(new)) else _with_marks(old, new, marks)


def with_lines_of(old: str, new: str) -> str:
    """`new`, which is one line, with the line breaks and comments of `old`. So no line of the note moves."""
    pieces = enumerate(_PIECE.findall(old)) if "\n" in old else ()
    marks = {at: piece.lstrip("\\") for at, piece in pieces if piece.endswith("\n") or piece.startswith("%")}
    return _with_marks(old, new, marks) if marks else new


def _alignment_marks(pieces: list[str]) -> dict[int, str]:
    """By their places. Those inside a matrix or a group are part of the mathematics."""
    marks, depth = {}, 0
    for at, piece in enumerate(pieces):
        if piece == "{" or piece.startswith(r"\begin"):
            depth += 1
        elif piece == "}" or piece.startswith(r"\end"):
            depth -= 1
        elif depth <= 0 and piece.startswith(_ALIGNMENT):
            marks[at] = piece if piece == "&" else f"{piece} "
    return marks


def _with_marks(old: str, new: str, marks: dict[int, str]) -> str:
    """Each mark goes before the token of `new` that answers to the one after it in `old`."""
    old_pieces, new_pieces = _PIECE.findall(old), _PIECE.findall(new)
    old_places = [at for at, piece in enumerate(old_pieces) if at not in marks and not piece.isspace()]
    new_places = [at for at, piece in enumerate(new_pieces) if not piece.isspace()]
    tokens = [old_pieces[at] for at in old_places], [new_pieces[at] for at in new_places]
    answers_to = {len(old_pieces): len(new_pieces)}
    for _, start, end, new_start, new_end in SequenceMatcher(None, *tokens).get_opcodes():
        for step in range(end - start):
            place = min(new_start + step, new_end)
            answers_to[old_places[start + step]] = new_places[place] if place < len(new_places) else len(new_pieces)
    before, following = defaultdict[int, str](str), len(old_pieces)
    for at in reversed(range(len(old_pieces))):
        if at in marks:
            before[answers_to[following]] = marks[at] + before[answers_to[following]]
        elif at in answers_to:
            following = at
    return "".join(before[at] + piece for at, piece in enumerate([*new_pieces, ""]))
