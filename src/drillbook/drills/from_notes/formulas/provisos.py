"""Finds the formulas that the words around a formula attach to it: "For x > 0, …" and "…, where 0 ≤ u < b"."""

import re
from collections.abc import Iterator

from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.markdown.spans import MASK

_ROWS_BEFORE, _ROWS_AFTER = 3, 12
_PROVIDED = (
    r"where|with|for|if|when|whenever|provided|assuming|such that|subject to|valid|as long as|here|wobei|mit|für|falls|"
    r"où|avec|pour|si|donde|con|para|dove|per|se|onde|com|hvor|где|при"
)
_OPENS_ONE = re.compile(
    rf"[\s*_,.(:;-]*(?:(?:(?:this|it|which|that|only|is|holds|applies) )*(?:{_PROVIDED})\b|"
    r"[^.\n]{0,60}\b(?:satisf|must\b|requir|assum))",
    re.I,
)
_LEADS_INTO_ONE = re.compile(rf"\b(?:{_PROVIDED}|let|suppose|given|and)(?: all| any| every)?[\s*_]*\Z", re.I)
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)|\n\s*\n(?!\s*[-*+] )|\n#")
_OPENS_AN_ITEM = re.compile(r"\n\s*[-*+][\s*_]*\Z")
_ENDS_IN_IF = re.compile(r"\b(?:if|when|for|wenn|falls|für|si|pour|para|se|per|hvis|если)[\s*_]*\Z", re.I)
_QUOTE_MARKS = re.compile(r"^[> ]+", re.MULTILINE)


def provisos_of(formula: Formula, note: Surroundings) -> Iterator[Formula]:
    row, spans = note.document.row_at(formula.span.line), note.document.masked.spans
    text = "\n".join(note.document.lines[max(0, row - _ROWS_BEFORE) : row + _ROWS_AFTER])
    pieces = MASK.split(_QUOTE_MARKS.sub("", text))
    words, found = pieces[::2], [note.formula_by_span.get(id(spans[int(index)])) for index in pieces[1::2]]
    own = next((at for at, each in enumerate(found) if each is formula), None)
    if own is None:
        return
    for at in reversed(range(own)):
        earlier = found[at]
        if _SENTENCE_END.search(words[at + 1].rstrip()) or (earlier and earlier.span.kind == "display"):
            break
        if earlier and _LEADS_INTO_ONE.search(words[at]):
            yield earlier
    if not _OPENS_ONE.match(words[own + 1]):
        return
    after_an_if: list[Formula] = []
    for at in range(own + 1, len(found)):
        later, before = found[at], words[at].lstrip(" \n.") if at == own + 1 else words[at]
        if _SENTENCE_END.search(before.rstrip() if later and later.span.kind == "display" else before):
            break
        # "- r > 0 means …" and "steep if r > 0, flat if r < 0" list cases, and no draw could meet them all.
        is_a_listed_case = _OPENS_AN_ITEM.search(before) and words[at + 1].partition("\n")[0].strip(" ,.;")
        if later and _ENDS_IN_IF.search(before):
            after_an_if.append(later)
        elif later and not is_a_listed_case:
            yield later
    if len(after_an_if) == 1:
        yield after_an_if[0]
