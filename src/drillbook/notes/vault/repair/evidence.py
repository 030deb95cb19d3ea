"""Tells a line that is many lines run together from one that is merely long."""

import re

from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import CONTAINER, leading
from drillbook.notes.vault.repair.separators import cards_run_together

MIN_LENGTH = 60
HEADING = re.compile(r"(?<![^ ])#{1,6} (?=\S)")
CALLOUT = re.compile(r"(?<![^ >])> ?\[![^\]\n]{1,60}\][+-]?")
TABLE_RULE = re.compile(r"\|(?: ?:?-{2,}+:? ?\|){1,50}+")

_VERBATIM = re.compile(r"(?<!`)(``?)(?!`)[^`]*+\1|\$\$[^$]*+\$\$|\$[^$\s][^$]*+\$|\[\[[^\[\]]*+\]\]|\"[^\"]{0,40}+\"")
_SIGNS = (
    (2, re.compile(r"(?<=\S )#{2,6} [^\sa-z#]")),
    (1, re.compile(r"(?<=[.!?\ufffc] )# [A-Z]")),
    (2, re.compile(r"[^>\s] > ?\[!\w[^\]]{0,60}\]")),
    (2, re.compile(r"^\[![^\]]{1,60}\][^>]{0,200} > ?[^\s\d=]")),
    (2, re.compile(r"\S ```\w+ [^`]++```")),
    (2, re.compile(r"\| \|(?: ?:?-{2,}+:? ?\|){1,50}+ \|")),
    (2, re.compile(r"[.:] 1\. \S.{0,600}? 2\. ")),
    (1, re.compile(r": - \S.{0,600}? - \S")),
    (1, re.compile(r"\S --- \S")),
    (1, re.compile(r"\S #flashcards\S* \S")),
    (2, re.compile(r"^--- [\w-]+: .{0,2000}? --- ")),
)
_SEPARATOR = re.compile(r"::|：：| \?\?? | ？ ")
_CLOSERS = {"```": "```", "~~~": "~~~", "$$": "$$", "\\[": "\\]", "%%": "%%", "<!--": "-->"}
_PROOF = 4


def score(line: str) -> int:
    """Counts marks that belong at the start of a line, and stand in the middle of this one."""
    opens_as_heading = line.startswith("#") and HEADING.match(line) is not None and len(line) > 200
    text = _VERBATIM.sub("\ufffc", line[len(leading(CONTAINER, line)) :])
    total = sum(weight * len(sign.findall(text)) for weight, sign in _SIGNS)
    if _may_hold_cards(line):
        total += 2 * cards_run_together(" ".join(mask(line).lines), "#flashcards" in line)
    return total + 2 * opens_as_heading


def flattened_rows(lines: list[str]) -> list[int]:
    """The lines to restore: none, unless one of them is flattened beyond doubt."""
    scores: dict[int, int] = {}
    closer = ""
    for row, line in enumerate(lines):
        if closer:
            closer = "" if closer in line else closer
        elif opened := _opens_verbatim_block(line):
            closer = opened
        elif (_may_hold_cards(line) or (len(line) >= MIN_LENGTH and _may_hold_marks(line))) and not _is_table_row(line):
            scores[row] = score(line)
    whole = sum(map(len, lines))
    # Less evidence will do where the line is nearly all of the note.
    if any(points >= _PROOF or (points >= 3 and len(lines[row]) > 0.9 * whole) for row, points in scores.items()):
        return [row for row, points in scores.items() if points >= 1]
    return []


def _may_hold_marks(line: str) -> bool:
    return " #" in line or "[!" in line or "--" in line or "```" in line or " 1. " in line


def _may_hold_cards(line: str) -> bool:
    return len(_SEPARATOR.findall(line)) > 1


def _is_table_row(line: str) -> bool:
    return line.lstrip(" >").startswith("|") and line.rstrip().endswith("|") and not TABLE_RULE.search(line)


def _opens_verbatim_block(line: str) -> str:
    """The mark that will close the fence, formula or comment that this line leaves open."""
    bare = line.lstrip(" \t>-")
    if not bare.startswith(("`", "~", "$$", "%", "<")) and bare != "\\[":
        return ""
    for opener, closer in _CLOSERS.items():
        if bare.startswith(opener) and closer not in bare[len(opener) :].lstrip("`~"):
            return closer
    return ""
