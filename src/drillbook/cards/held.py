"""Quotes a held card from its note, where its text is still there but no rule forms it any more."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from drillbook.cards.note_text import NoteText, bullets_alike
from drillbook.cards.page import Page, Spot
from drillbook.model.anchor import is_in_its_slot, likeness, sides_alike
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.held_card import HeldCard
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK, quote_depth
from drillbook.notes.squeezed import squeezed

_OUR_OWN_TEX = re.compile(r"\\;\?|\\(?:begin|end)\{align\}|&\\;\\;\\vdots")
_ASKS_INSIDE_A_SENTENCE = re.compile(r"\\;\?\$(?!\$)")
_WORD = re.compile(r"\w+")
_ITEM = re.compile(r"([\s>]*)(?:[-*+]|\d+[.)])\s")
# Where an answer may begin or end: at the end of a line, a sentence or a label.
_BOUNDARY = re.compile(r"\A|\Z|\n|(?<=[.:?!。：？])[*_]*+(?:\s+|(?=[^\x00-\x7f]))")
# An answer may also begin after the marks of a quote or a list, or after a label and its dash.
_OPENING = re.compile(r"\A[\s>]*+(?:(?:[-*+]|\d+[.)])\s+)?|(?:[–—→]|->|(?<=[\s*_])-)\s*")
_EDITED, _SLIGHTLY_EDITED, _MISTYPED = 0.6, 0.75, 0.96  # how alike two texts are
_TELLING_ANSWER = 20  # characters; a shorter one stands in many places by chance
_COMPARED = 60  # characters at each end of an answer
_ROWS_TO_THE_QUESTION = 3  # above a short answer
_LONGEST_SEARCHED = 1_000_000  # characters of a note, for an edited answer
_MOST_PLACES = 50


def may_have_answer(held: HeldCard, markdown: str) -> bool:
    """Give or take an edit. The ledger then decides whether the two are one card."""
    ours = squeezed(held.answer[0])
    theirs = squeezed(markdown)[: len(ours) if held.answer[1:] else None]
    return likeness(ours, theirs) >= _EDITED


def quote_held_card(page: Page, note: NoteText, held: HeldCard) -> None:
    """Its answer is the note's text of today, and its question the one that was studied."""
    if held.kind not in DERIVED_KINDS:
        return
    for start, end in _likely_rows(note, held):
        answer = _answer_among(page, start, end, held)
        if answer and _is_its_place(page, note, held, start, end, answer):
            # A setting or a comment may leave out the callout that it is in.
            if callout := note.callouts_by_row.get(start):
                if page.settings.callouts.get(callout.info) == "none":
                    return
                start = callout.start
            question = held.question[0].partition("$")[0] + " …" if held.question[1:] else held.question[0]
            ask = PromptKind.NEXT_LINE if held.kind == "step" else PromptKind.EXPLAIN
            prompts = () if "?" in question else (Prompt(ask),)
            page.add_card(Spot(start, end), Derived(question, answer, held.kind, prompts, quoted_for=held.guid))
            return


def _likely_rows(note: NoteText, held: HeldCard) -> Iterator[tuple[int, int]]:
    """The first row and the one after the last, of each place that has the answer's text or nearly that."""
    from rapidfuzz import fuzz

    rows, text = note.squeezed, note.with_bullets_alike
    head, *tail = (bullets_alike(squeezed(part)) for part in held.answer)
    start = text.find(head) if head else -1
    if start < 0 and not tail and _TELLING_ANSWER <= len(head) <= len(text) <= _LONGEST_SEARCHED:
        found = fuzz.partial_ratio_alignment(head, text, score_cutoff=100 * _SLIGHTLY_EDITED)
        margin = len(head) // 20 + 1  # the ends of a near match are not exact
        yield from [rows.rows(found.dest_start + margin, found.dest_end - margin)] if found else ()
    for _ in range(_MOST_PLACES):
        last = text.find(tail[0], start + len(head)) if tail else start
        if start < 0 or last < 0:
            return
        yield rows.rows(start, last + len(tail[0] if tail else head))
        start = text.find(head, start + 1)


def _answer_among(page: Page, start: int, end: int, held: HeldCard) -> str:
    """The whole sentences of these rows that are the held answer. Empty if it is only a piece of them."""
    lines = page.document.lines
    if _list_has_grown(lines, start if _ITEM.match(held.answer[0]) else start + 1, end) and end > start + 1:
        return ""
    text = page.document.text_of(start, end, min(map(quote_depth, lines[start:end])))
    first_end, last_start = len(text.partition("\n")[0]), text.rfind("\n") + 1
    sorts = ("display", "maths") if _ASKS_INSIDE_A_SENTENCE.search(" ".join(held.question)) else ("display",)
    formulas = (found.span() for found in MASK.finditer(text) if page.masked.spans[int(found[1])].kind in sorts)
    cuts = sorted({*(found.end() for found in _BOUNDARY.finditer(text)), *chain.from_iterable(formulas)})
    inside = () if _ITEM.match(held.answer[0]) else _OPENING.finditer(text, 0, first_end)
    openings = sorted({*cuts, *(found.end() for found in inside)})
    head, tail = squeezed(held.answer[0])[:_COMPARED], squeezed(held.answer[-1])[-_COMPARED:]

    def shown(part: str) -> str:
        return squeezed(page.markdown(part))

    near = 4 * _COMPARED
    opening = max(
        (c for c in openings if c <= first_end), key=lambda c: likeness(head, shown(text[c : c + near])[: len(head)])
    )
    closings = [cut for cut in cuts if cut >= last_start and cut > opening] or [len(text)]
    closing = max(closings, key=lambda c: likeness(tail, shown(text[opening:c])[-len(tail) :]))
    answer, stored = page.markdown(text[opening:closing]).strip(), squeezed(held.answer[0])
    needed = _SLIGHTLY_EDITED if len(stored) >= _TELLING_ANSWER else 1
    return answer if held.answer[1:] or likeness(stored, squeezed(answer)) >= needed else ""


def _list_has_grown(lines: Sequence[str], start: int, end: int) -> bool:
    """Whether another item follows these rows, and is not one of the list around theirs."""
    following = _ITEM.match(lines[end]) if end < len(lines) and _ITEM.match(lines[end - 1]) else None
    indents = (len(item[1]) for item in map(_ITEM.match, lines[start:end]) if item)
    return following is not None and len(following[1]) >= min(indents, default=0)


def _is_its_place(page: Page, note: NoteText, held: HeldCard, start: int, end: int, answer: str) -> bool:
    """The same words may stand elsewhere by chance, and an old question may not fit a new answer."""
    is_telling = len(squeezed(answer)) >= _TELLING_ANSWER
    first = 0 if is_telling else note.squeezed.start_of(max(0, start - _ROWS_TO_THE_QUESTION))
    around = note.squeezed.text[first : note.squeezed.start_of(end)] + squeezed(" ".join(page.context(start)))
    masked = mask(" ".join(held.question))
    formulas = (_OUR_OWN_TEX.split(span.text) for span in masked.spans if span.kind in ("maths", "display"))
    rows = {squeezed(row).rstrip("=") for parts in formulas for part in parts for row in part.split(r"\\")}
    words = _WORD.findall(masked.without(" ".join(masked.lines), *{span.kind for span in masked.spans}))
    missing = [word for word in words if word not in around]
    if any(map(str.isdigit, missing)) or not all(row in around for row in rows):
        return False
    has_its_words = 5 * len(missing) <= len(words)
    anchor = note.anchor(note.callouts_by_row[start].start if start in note.callouts_by_row else start, end)
    if not held.is_from_here:
        return has_its_words and is_telling and held.anchor is not None and sides_alike(held.anchor, anchor) > 0
    stored, found = squeezed(held.answer[0]), squeezed(answer)
    if found == stored:
        return has_its_words or is_telling
    has_a_heading = any(start < heading.start < end for heading in page.document.headings)
    if has_a_heading or not page.written_rows.isdisjoint(range(start, end)):
        return False  # other things have been put into its middle
    if held.answer[1:]:  # its ends are as they were, and the ledger has no more of it
        return True
    # A near twin, such as the definition of the null space beside that of the column space, is no edit of it.
    is_only_touched_up = found.startswith(stored.rstrip(".")) or likeness(stored, found) >= _MISTYPED
    has_its_own_card = any(card.kind == held.kind and a < end and start < b for a, b, card in page.cards)
    is_an_edit = held.anchor is not None and is_in_its_slot(held.anchor, anchor) and not has_its_own_card
    return is_an_edit and (has_its_words or is_only_touched_up)
