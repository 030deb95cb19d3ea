"""Finds deletions: by the Spaced Repetition plugin's patterns, in curly brackets, and in Anki's own `{{c1::…}}`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count, repeat
from typing import NamedTuple

_GROUP = r"\[((?:\\\]|[^\]])*?%s(?:\\\]|[^\]])*?)\]"
_PARTS = re.compile(f"{_GROUP % '[0-9]+'}|{_GROUP % 'hint'}|(answer)")
_NATIVE_OPENING = re.compile(r"\{\{c([0-9]{1,3})::")
_NATIVE_MARKS = re.compile(r"\\.|[{}]|::")
_CURLY = r"(?<!\{)\{(?:c?(?P<number>[0-9]{1,3})[:|])?(?P<curly>[^{}\n]++)\}(?!\})"
_CURLY_ONLY = re.compile(_CURLY)
_CURLY_OR_HIGHLIGHT = re.compile(rf"{_CURLY}|==(?P<highlight>(?:[^=\n]|=(?!=))++)==")
_LOGSEQ = re.compile(r"\{\{cloze ([^{}\n]++)\}\}")


class Deletion(NamedTuple):
    """`sequence` is empty, a number, or one of the letters a, s and h for each sibling."""

    start: int
    end: int
    answer: str
    sequence: str
    hint: str


@cache
def _compile(pattern: str) -> tuple[re.Pattern[str], str] | None:
    """The pattern as a regular expression, and the literal text that closes it."""
    expression, position, seen = "", 0, []
    for part in _PARTS.finditer(pattern[:200]):
        expression += re.escape(pattern[position : part.start()])
        position = part.end()
        seen.append(part.lastindex)
        if part[3]:
            expression += "(?P<answer>.+?)"
            continue
        group = re.escape((part[1] or part[2]).replace("\\[", "[").replace("\\]", "]"))
        placeholder, field = ("[0-9]+", "(?P<sequence>[0-9]{1,3}|[ash]+)") if part[1] else ("hint", "(?P<hint>.+?)")
        expression += f"(?:{re.sub(placeholder, field, group, count=1)})?"
    if sorted(seen, key=str) != [1, 2, 3] or _PARTS.match(pattern):
        return None  # the plugin rejects it too
    return re.compile(expression + re.escape(pattern[position:])), pattern[position:]


def pattern_deletions(line: str, patterns: tuple[str, ...]) -> list[Deletion]:
    """The deletions in a line, by the cloze patterns of Spaced Repetition."""
    found: list[Deletion] = []
    for compiled in filter(None, map(_compile, patterns)):
        expression, closer = compiled
        # Stopping at the last closer spares each unclosed opener a search to the end of the line.
        for match in expression.finditer(line, 0, line.rfind(closer) + len(closer)):
            answer = match["answer"]
            is_operator = closer in ("==", "**") and (match[0][2].isspace() or not answer.strip(closer + " "))
            if answer.strip() and not is_operator:
                found.append(Deletion(*match.span(), answer, match["sequence"] or "", match["hint"] or ""))
    apart: list[Deletion] = []
    for deletion in sorted(found, key=lambda deletion: (deletion.start, -deletion.end)):
        if not apart or deletion.start >= apart[-1].end:
            apart.append(deletion)
    return apart


def curly_deletions(text: str, highlights: bool = False, together: bool = False) -> list[Deletion]:
    """`{answer}` and `{2:answer}`. Those with no number are counted from 1, or are all asked `together`."""
    deletions, numbers = [], repeat(1) if together else count(1)
    for found in (_CURLY_OR_HIGHLIGHT if highlights else _CURLY_ONLY).finditer(text):
        if (answer := found["curly"] or found["highlight"]).strip():
            deletions.append(Deletion(*found.span(), answer, found["number"] or str(next(numbers)), ""))
    return deletions


def numbered_deletions(text: str) -> list[Deletion]:
    """As version 2 of Flashcards reads them: `{2:answer}`, and highlights, which take the numbers that are free."""
    found = [each for each in _CURLY_OR_HIGHLIGHT.finditer(text) if each["number"] or each["highlight"]]
    taken = {int(each["number"]) for each in found if each["number"]}
    free = (number for number in count(1) if number not in taken)
    return [
        Deletion(*each.span(), each["curly"] or each["highlight"], each["number"] or str(next(free)), "")
        for each in found
    ]


def logseq_deletions(text: str) -> list[Deletion]:
    """The deletions that are written as `{{cloze …}}`."""
    return [Deletion(*found.span(), found[1], "", "") for found in _LOGSEQ.finditer(text)]


def native_deletions(markdown: str) -> Iterator[Deletion]:
    """Braces are counted, so that a fraction may end a deletion."""
    position = 0
    while opening := _NATIVE_OPENING.search(markdown, position):
        depth, hint = 0, None
        for mark in _NATIVE_MARKS.finditer(markdown, opening.end()):
            if depth == 0 and markdown.startswith("}}", mark.start()):
                break
            hint = hint or (mark if mark[0] == "::" and depth == 0 else None)
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
        else:
            return
        position = mark.start() + 2
        answer = markdown[opening.end() : (hint or mark).start()]
        if answer.strip():
            yield Deletion(
                opening.start(), position, answer, opening[1], markdown[hint.end() : mark.start()] if hint else ""
            )
