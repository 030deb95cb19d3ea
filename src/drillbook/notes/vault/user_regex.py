"""Runs the regular expressions in Obsidian_to_Anki's settings. They are JavaScript's, and may never finish."""

import re
from collections import Counter
from functools import cache
from math import prod
from typing import TYPE_CHECKING

from drillbook.model import limits

if TYPE_CHECKING:
    from regex import Match, Pattern

_PIECE = re.compile(r"\\k<\w+>|\\u\{\w+\}|\\.|\[\^\]|\[(?:\\.|[^\\\]])*+\]|\{(\d++)(?:,\d*+)?\}|\{", re.DOTALL)
# One that opens with "any text" need only be tried from the start of a line, and not from each character.
_OPENS_WITH_ANY_TEXT = re.compile(r"\((?:\(\?:(?:\[\^\\n\]\[\\n\]\?\)\+|\.\+\\n\)\*\(\?:\.\*)|\.[*+])")
_ATOM = re.compile(r"\\.|\[(?:\\.|[^\\\]])*+\]|\{[\d,]++\}|.", re.DOTALL)
_timeouts: Counter[str] = Counter()


class BadRegex(Exception):
    """The message says why it cannot be used."""


@cache
def compiled(source: str, suffix: str = "") -> "Pattern[str]":
    """The user's expression, followed by `suffix`. Raises BadRegex."""
    import regex

    if len(source) > limits.REGEX_CHARACTERS:
        raise BadRegex(f"it is over {limits.REGEX_CHARACTERS:,} characters long")
    # The time limit does not cover compiling, which writes out each counted repeat.
    if _nested_repeats(source) > limits.REGEX_REPEATS:
        raise BadRegex("its counts in braces are too large")
    anchor = r"(?:^|\G)" if _OPENS_WITH_ANY_TEXT.match(source) and r"\1" not in source else ""
    try:
        return regex.compile(anchor + _PIECE.sub(_translated, source) + suffix, regex.MULTILINE | regex.ASCII)
    except (regex.error, RecursionError, ValueError) as error:
        raise BadRegex(getattr(error, "msg", "it is not valid")) from None


def _nested_repeats(source: str) -> int:
    """No less than the copies of any one part: the largest count, times those that stand after a group."""
    counts = [(piece.start(), max(1, int(piece[1]))) for piece in _PIECE.finditer(source) if piece[1]]
    nesting = [count for at, count in counts if source[at - 1] in ")}"]
    return prod(nesting) * max((count for at, count in counts if source[at - 1] not in ")}"), default=1)


def _translated(piece: re.Match[str]) -> str:
    text = piece[0]
    if text.startswith(r"\k<"):
        return r"\g" + text[2:]
    return {"[^]": r"[\s\S]", "{": r"\{", r"\s": r"(?u:\s)", r"\S": r"(?u:\S)"}.get(text, text)


@cache
def mark_of(source: str) -> re.Pattern[str] | None:
    """Finds the text that is typed for each of its cards, such as `#flashcard` or `Q:`. None if it has none."""
    runs, depth = [""], 0
    for piece in _ATOM.findall(source):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            return None
        if depth or piece[0] in "()[.^$+" or (piece[0] == "\\" and piece[1:].isalnum()):
            runs.append("\n" if piece == "^" and not depth else "")
        elif piece[0] in "?*{":  # the character before it may be missing
            runs[-1:] = [runs[-1][:-1], ""]
        else:
            runs[-1] += piece[-1]
    run = next((run for run in runs if len(run.strip()) > 1 and not run.strip().isalnum()), "")
    if not (mark := run.strip()):
        return None
    before = "^" if run[0] == "\n" else r"(?<!\w)" if mark[0].isalnum() else ""
    after = r"(?![\w/-])" if mark[-1].isalnum() else ""
    return re.compile(before + re.escape(mark) + after)


def matches_of(source: str, suffix: str, text: str) -> "list[Match[str]]":
    """Raises TimeoutError. An expression gets less time after each, so that it cannot hold up every note of a vault."""
    seconds = max(limits.REGEX_SECONDS_AT_LEAST, limits.REGEX_SECONDS * 0.5 ** _timeouts[source])
    try:
        return list(compiled(source, suffix).finditer(text, timeout=seconds))
    except (TimeoutError, MemoryError) as error:
        _timeouts[source] += 1
        raise TimeoutError from error
