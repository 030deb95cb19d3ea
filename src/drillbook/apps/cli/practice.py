"""A drill asked and marked in the terminal."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from drillbook.apps.cli.console import say
from drillbook.build.exercises import Exercise
from drillbook.drills.marking.marker import Mark, mark
from drillbook.drills.variant import Variant
from drillbook.maths.printing.terminal import terminal_text

_VERDICTS = {
    "right": "✓ right",
    "close": "≈ close, but rounded",
    "wrong": "✗ wrong",
    "unreadable": "? not understood",
    "blank": "left empty",
}


def split_cells(text: str, expected: int) -> list[str]:
    """In `1,5 2` the comma is a decimal one; in `1,5`, where two numbers are wanted, it parts them."""
    text = re.sub(r"\s*/\s*", "/", text)
    if expected == 1:
        return [text.strip("[] ")]
    pieces = re.sub(r"[\[\]{};]|,(?!\d)|(?<!\d),", " ", text).replace(")(", ") (").split()
    cells = list(filter(None, map(_unframed, pieces)))
    return cells if len(cells) == expected else list(map(_unframed, " ".join(cells).replace(",", " ").split()))


def _unframed(piece: str) -> str:
    """Less the brackets around a list. Those of sqrt(2) pair up within the piece."""
    opened = piece.count("(") - piece.count(")")
    return piece[opened:] if opened >= 0 else piece[:opened]


def practise(exercises: Sequence[Exercise]) -> None:
    """The score is given also after Ctrl+C."""
    results: list[tuple[str, bool | None]] = []
    try:
        for number, exercise in enumerate(exercises, 1):
            say(f"\n{exercise.title}  ({number} of {len(exercises)})" if exercises[1:] else f"\n{exercise.title}")
            if exercise.doubt:
                say(exercise.doubt)
            results.append((exercise.title, _is_answered_rightly(exercise.variant)))
            _show_solution(exercise.variant)
    finally:
        _show_score(results)


def _is_answered_rightly(variant: Variant) -> bool | None:
    """None if nothing is typed."""
    say(f"\n{terminal_text(variant.question)}\n")
    if hint := variant.key.get("hint"):
        say(f"{hint}\n")
    parts = variant.key["parts"]
    marks = mark(variant.key, {part["name"]: _ask(part) for part in parts})
    if not any(result.status != "blank" and part["cells"] for part, result in zip(parts, marks, strict=True)):
        return None
    for part, result in zip(parts, marks, strict=True):
        _show(part, result)
    return all(result.status == "right" for result in marks)


def _show_solution(variant: Variant) -> None:
    say(f"\nAnswer:\n{terminal_text(variant.result)}\n")
    for number, step in enumerate(variant.steps, 1):
        say(terminal_text(step, f"{number}. "))
    for name, text in (("Check", variant.check), ("Typical mistake", variant.warning)):
        if text:
            say(f"\n{name}:\n{terminal_text(text)}")


def _show_score(results: Sequence[tuple[str, bool | None]]) -> None:
    verdicts = Counter(is_right for _, is_right in results)
    if answered := verdicts[True] + verdicts[False]:
        say(
            f"\n{verdicts[True]} of {answered} right"
            + f", and {verdicts[None]} passed over" * bool(verdicts[None])
            + "."
        )
    if len({title for title, _ in results}) > 1:
        for title, times in Counter(title for title, is_right in results if is_right is False).most_common():
            say(f"  Missed: {title}" + f" ({times} times)" * (times > 1))


def _ask(part: Mapping[str, Any]) -> list[str]:
    rows, columns = part["rows"], part["columns"]
    shape = f" ({rows}×{columns}, row by row)" if columns > 1 else f" ({rows} numbers)" if rows > 1 else ""
    try:
        typed = input(terminal_text(part["label"]) + (" (yes or no) " if part["rule"] == "verdict" else f"{shape} = "))
    except EOFError:
        say()
        return []
    return split_cells(typed, rows * columns)


def _show(part: Mapping[str, Any], result: Mark) -> None:
    if part["cells"] or result.status != "right":
        message = f" {terminal_text(result.message)}" if result.message else ""
        say(f"{terminal_text(part['label'])}: {_VERDICTS[result.status]}.{message}")
