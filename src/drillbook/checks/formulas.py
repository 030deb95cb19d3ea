"""A note's formulas in order, each with what the text around it says."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.checks.caveats import OTHER_ARITHMETIC, SAID_TO_BE_WRONG
from drillbook.maths.macros import Macros
from drillbook.problems import Refused, Severity
from drillbook.syntax.spans import MASK, OPEN, Span
from drillbook.vault.note import Note

_NEW_EXAMPLE = re.compile(
    r"[\W_]*(?:example|exercise|problem|question|case|eksempel|opgave|beispiel|aufgabe|another)\b|[-*_ ]{3,}$", re.I
)
_QUESTION_MARK = re.compile(r"[*_ ]*\?")


class Fault(NamedTuple):
    code: str
    message: str
    fix: str
    text: str
    severity: Severity = "error"


class Formula(NamedTuple):
    """Formulas with one `scope` belong to one example, and share their names."""

    span: Span
    tex: str  # with macros expanded
    scope: int
    before: str  # the words since the last formula
    after: str
    asserted: bool = True  # it is an equation that is meant to be true, in ordinary arithmetic
    doubted: bool = False


def formulas_of(note: Note, macros: Macros) -> Iterator[Formula | tuple[Span, Refused]]:
    document, lowered = note.document, f"{note.name}\n{note.text}".lower()
    may_doubt = "[!" in lowered or SAID_TO_BE_WRONG.occur_in(lowered)
    all_ordinary = not (may_doubt or OTHER_ARITHMETIC.occur_in(lowered))
    lines, spans = document.lines, document.masked.spans
    callouts = [block for block in document.root.children if block.kind == "callout"]
    starts = {heading.start for heading in document.headings if not re.match(r"(?i)\W*(?:step|solution)", heading.text)}
    starts.update(row for block in callouts for row in (block.start, block.end))
    cards = {row for row, line in enumerate(lines) if "::" in line}
    starts.update(
        cards, (row + 1 for row in cards), (row for row, line in enumerate(lines) if _NEW_EXAMPLE.match(line))
    )
    bounds = sorted({0, *starts, len(lines)})
    for scope, (start, end) in enumerate(zip(bounds, bounds[1:], strict=False)):
        text = "\n".join(lines[start:end])
        if OPEN not in text:
            continue
        pieces = MASK.split(text)
        ordinary: bool | None = all_ordinary or None
        for at in range(1, len(pieces), 2):
            if (span := spans[int(pieces[at])]).kind not in ("maths", "display"):
                continue
            try:
                tex = macros.expand(span.text)
            except Refused as refusal:
                yield span, refusal
                continue
            before, after, asserted = pieces[at - 1][-200:], pieces[at + 1][:80], False
            doubted = len(tex) > 2 and bool(
                _QUESTION_MARK.match(pieces[at + 1]) or (may_doubt and _is_called_wrong(pieces, at))
            )
            if "=" in tex or span.kind == "display":
                if ordinary is None:
                    headings = " ".join(heading.text for heading in document.headings_above(start + 1)).lower()
                    whole = document.masked.markdown(f"{note.name}\n{headings}\n{text}").lower()
                    ordinary = not (OTHER_ARITHMETIC.occur_in(whole) or SAID_TO_BE_WRONG.occur_in(headings))
                asserted = ordinary and not doubted
            yield Formula(span, tex, scope, before, after, asserted, doubted)


def _is_called_wrong(pieces: list[str], at: int) -> bool:
    before = " ".join(pieces[max(0, at - 7) : at : 2])[-300:].rstrip("> \n")
    after = " ".join(pieces[at + 1 : at + 6 : 2])[:200].lstrip("> \n")
    line, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    in_a_mistake = re.match(r"[>\s]*\[!(?:mistake|pitfall|misconception|fail|error|bug)", pieces[0], re.IGNORECASE)
    corrected = re.search(r"(?i)\b(?:fix|right|correct|reality|instead)\b", line)
    return bool((in_a_mistake and not corrected) or SAID_TO_BE_WRONG.occur_in(f"{line} {rest}".lower()))
