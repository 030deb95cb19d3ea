"""Two versions of a formula, each with what the other lacks marked for MathJax."""

import re
from difflib import SequenceMatcher

from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.tokens import TOKEN

# A group that is not read as mathematics is one piece.
_WORDS = r"\\(?:text\w*|operatorname\*?|[mh]box|tag\*?|color|label|hspace|begin\{array\})\s*\{[^{}]*\}"
_PIECE = re.compile(rf"\\\\(?:\[[^\]]*\])?|{_WORDS}|{TOKEN.pattern}", re.DOTALL)
_SIZES = re.compile(r"\\(?:left|right|middle|[Bb]igg?[lr]?)")
_SIGNS = {"+": "bin", "-": "bin", r"\cdot": "bin", r"\times": "bin", "=": "rel", r"\approx": "rel"}
_FUNCTIONS = (r"\sin", r"\cos", r"\tan", r"\ln", r"\log", r"\exp")
_GROUPING = ("{", "}")
_MOST_COMPARED = 2_000  # tokens


def marked_difference(old: str, new: str) -> tuple[str, str]:
    """The marks have the class `changed`."""
    pieces = _PIECE.findall(old), _PIECE.findall(new)
    places = [
        [at for at, piece in enumerate(each) if not piece.isspace() and piece not in _GROUPING] for each in pieces
    ]
    if max(map(len, places)) > _MOST_COMPARED or not new:
        return old, new
    tokens = [[each[at] for at in where] for each, where in zip(pieces, places, strict=True)]
    changed: tuple[set[int], set[int]] = set(), set()
    for operation, *ends in SequenceMatcher(None, tokens[0], tokens[1], autojunk=False).get_opcodes():
        runs = [places[side][ends[2 * side] : ends[2 * side + 1]] for side in (0, 1)]
        shows = any(_can_be_marked(pieces[side], at) for side in (0, 1) for at in runs[side])
        for side in (0, 1) if operation != "equal" else ():
            # A row break or a bracket cannot be marked, so what follows it is.
            following = places[side][ends[2 * side + 1] :][:1]
            changed[side].update(runs[side] if shows else following)
    return _with_marks(pieces[0], changed[0]), _with_marks(pieces[1], changed[1])


def _before(pieces: list[str], at: int) -> str:
    return next((pieces[place] for place in range(at - 1, -1, -1) if not pieces[place].isspace()), "")


def _can_be_marked(pieces: list[str], at: int) -> bool:
    """Only a token that takes no argument, and that stays the same between braces."""
    piece = pieces[at]
    is_a_symbol = (len(piece) == 1 and (piece.isalnum() or piece in ".()")) or piece in lexicon.GREEK
    is_whole = is_a_symbol or piece in _SIGNS or piece in _FUNCTIONS or piece.startswith(r"\text")
    return is_whole and not _SIZES.fullmatch(_before(pieces, at))


def _with_marks(pieces: list[str], changed: set[int]) -> str:
    marked = list(pieces)
    for at in sorted(_whole_numbers(pieces, changed)):
        if _can_be_marked(pieces, at):
            marked[at] = rf"{{\class{{changed}}{{{pieces[at]}}}}}"
            if pieces[at] in _SIGNS and _before(pieces, at) not in ("^", "_"):
                marked[at] = rf"\math{_SIGNS[pieces[at]]}{marked[at]}"
    return "".join(marked)


def _whole_numbers(pieces: list[str], changed: set[int]) -> set[int]:
    """With the other digits of each number that has changed."""
    widened = set(changed)
    for at in changed:
        for step in (-1, 1) if pieces[at].isdigit() else ():
            place = at + step
            while (
                0 <= place < len(pieces) and place not in widened and (pieces[place].isdigit() or pieces[place] == ".")
            ):
                widened.add(place)
                place += step
    return widened
