"""A drill asked and marked in the terminal."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from drillbook.apps.cli.console import say
from drillbook.build.exercises import Exercise
from drillbook.drills.marking.formula import written
from drillbook.drills.marking.key import KeyPart
from drillbook.drills.marking.marker import Mark, PartAnswer, Status, mark, overall
from drillbook.drills.variant import Variant
from drillbook.maths.printing.terminal import terminal_text
from drillbook.model.placed_correction import CORRECTED

_VERDICTS = {
    "right": "✓ right",
    "close": "≈ close, but rounded too far",
    "wrong": "✗ wrong",
    "unreadable": "? not understood",
    "blank": "left empty",
}


def practise(exercises: Sequence[Exercise]) -> None:
    """The score is given also after Ctrl+C."""
    results: list[tuple[str, Status]] = []
    try:
        for number, exercise in enumerate(exercises, 1):
            say(f"\n{exercise.title}  ({number} of {len(exercises)})" if exercises[1:] else f"\n{exercise.title}")
            if exercise.doubt:
                say(exercise.doubt)
            if exercise.is_corrected:
                say(CORRECTED)
            results.append((exercise.title, _ask(exercise.variant)))
            _show_solution(exercise.variant)
    finally:
        _show_score(results)


def _ask(variant: Variant) -> Status:
    say(f"\n{terminal_text(variant.question)}\n")
    if how_to_type := variant.key.get("hint"):
        say(f"{how_to_type}\n")
    # The last step gives the answer, so it is no hint.
    hints = [terminal_text(step, f"{number}. ") for number, step in enumerate(variant.steps[:-1], 1)]
    if hints and sys.stdin.isatty():
        say("Type ? for a hint.\n")
    parts, unseen = variant.key["parts"], iter(hints)
    lines = {part["name"]: [_ask_part(part, unseen)] for part in parts}
    marks = mark(variant.key, lines)
    status = overall(variant.key, marks)
    for part, result in zip(parts, marks, strict=True):
        if status != "blank" and (part["cells"] or result.status != "right"):
            say(_mark_line(part, lines[part["name"]][0], result))
    return status


def _ask_part(part: KeyPart, hints: Iterator[str]) -> str:
    """A person whose line cannot be read is asked again. A pipe's next line belongs to the next part."""
    rows, columns = part["rows"], part["columns"]
    shape = f" ({rows}×{columns}, row by row)" if columns > 1 else f" ({rows} numbers)" if rows > 1 else ""
    unit = f" (in {part['unit']})" if "unit" in part else ""
    prompt = terminal_text(part["label"]) + (" (yes or no) " if part["rule"] == "verdict" else f"{shape}{unit} = ")
    while True:
        try:
            line = input(prompt)
        except EOFError:
            say()
            return ""
        if line.strip() == "?":
            say(next(hints, "There is no further hint."))
        elif sys.stdin.isatty() and (unclear := PartAnswer(part, [line], ()).unclear):
            say(f"{unclear} Type it again, or press Enter to leave it out.")
        else:
            return line


def _mark_line(part: KeyPart, line: str, result: Mark) -> str:
    sentences = [f"{terminal_text(part['label'])}: {_VERDICTS[result.status]}.", terminal_text(result.message)]
    entries = [written(term) for term in result.terms]
    if entries and entries != line.replace(", ", " ").split():
        sentences.append(f"Read as {', '.join(entries)}.")
    if result.status != "right" and "right" in result.boxes:
        places = [str(place) for place, status in enumerate(result.boxes, 1) if status != "right"]
        sentences.append(f"Look again at {'entries' if places[1:] else 'entry'} {', '.join(places)}.")
    return " ".join(filter(None, [*sentences, result.remark]))


def _show_solution(variant: Variant) -> None:
    say(f"\nAnswer:\n{terminal_text(variant.result)}\n")
    for number, step in enumerate(variant.steps, 1):
        say(terminal_text(step, f"{number}. "))
    for name, text in (("Check", variant.check), ("Typical mistake", variant.warning)):
        if text:
            say(f"\n{name}:\n{terminal_text(text)}")


def _show_score(results: Sequence[tuple[str, Status]]) -> None:
    right = sum(status == "right" for _, status in results)
    missed = Counter(title for title, status in results if status in ("wrong", "close"))
    if answered := right + missed.total():
        passed_over = len(results) - answered
        say(f"\n{right} of {answered} right" + (f", and {passed_over} passed over." if passed_over else "."))
    if len({title for title, _ in results}) > 1:
        for title, times in missed.most_common():
            say(f"  Missed: {title} ({times} times)" if times > 1 else f"  Missed: {title}")
