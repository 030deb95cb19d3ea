"""Finds the formulas that the words around a formula attach to it: "For x > 0, …" and "…, where 0 ≤ u < b"."""

import re
from collections.abc import Iterator

from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.words import DrillWords, either
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.language import any_language
from drillbook.notes.markdown.spans import MASK

_ROWS_BEFORE, _ROWS_AFTER = 3, 12
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)|\n\s*\n(?!\s*[-*+] )|\n#")
_OPENS_AN_ITEM = re.compile(r"\n\s*[-*+][\s*_]*\Z")
_QUOTE_MARKS = re.compile(r"^[> ]+", re.MULTILINE)


def provisos_of(formula: Formula, note: Surroundings) -> Iterator[Formula]:
    """Those of its own sentence, or of the next if that opens as a proviso does."""
    row = note.document.row_at(formula.span.line)
    text = "\n".join(note.document.lines[max(0, row - _ROWS_BEFORE) : row + _ROWS_AFTER])
    pieces = MASK.split(_QUOTE_MARKS.sub("", text))
    words, found = pieces[::2], [note.formulas.get(int(number)) for number in pieces[1::2]]
    if formula not in found:
        return
    own = found.index(formula)
    for at in reversed(range(own)):
        earlier = found[at]
        if _SENTENCE_END.search(words[at + 1].rstrip()) or (earlier and earlier.span.kind == "display"):
            break
        if earlier and (_ends_in(DrillWords.PROVIDED, words[at]) or _ends_in(DrillWords.SUPPOSE, words[at])):
            yield earlier
    if own + 1 == len(found) or not _opens_a_proviso(words[own + 1]):
        return
    after_an_if: list[Formula] = []
    for at in range(own + 1, len(found)):
        later, before = found[at], words[at].lstrip(" \n.") if at == own + 1 else words[at]
        if _SENTENCE_END.search(before.rstrip() if later and later.span.kind == "display" else before):
            break
        # "- r > 0 means …" and "steep if r > 0, flat if r < 0" list cases, and no draw could meet them all.
        is_a_listed_case = _OPENS_AN_ITEM.search(before) and words[at + 1].partition("\n")[0].strip(" ,.;")
        if later and any_language().pattern(DrillWords.IF, r"{}[\s*_]*\Z").search(before):
            after_an_if.append(later)
        elif later and not is_a_listed_case:
            yield later
    if len(after_an_if) == 1:
        yield after_an_if[0]


def _ends_in(words: DrillWords, text: str) -> bool:
    return bool(any_language().pattern(words, rf"{{}}(?: {either(DrillWords.ALL)})?[\s*_]*\Z").search(text[-60:]))


def _opens_a_proviso(text: str) -> bool:
    """As "where", "This holds only if" and "The last term must satisfy" do."""
    pattern, marks = any_language().pattern, r"[\s*_,.(:;-]*"
    at_once = pattern(DrillWords.PROVIDED, rf"(?i){marks}(?:{either(DrillWords.STILL_THE_FORMULA)} )*{{}}")
    return bool(at_once.match(text) or pattern(DrillWords.REQUIRES, marks + r"[^.\n]{0,60}{}").match(text))
