"""A definition or a theorem that stands under a label or a heading, in no callout."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.cards.derived.callout_sides import CalloutText, statement_sides
from drillbook.cards.derived.draft import Draft, draft_of, row_fact, term_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.notes.analysis.passages import Passage, Sort, is_cut_short, joined
from drillbook.notes.language import Words
from drillbook.notes.markdown.spans import leading

# After "Theorem": its number, and its name in brackets, after a colon or still in bold.
_NUMBER = re.compile(r"\.? ?(?:[A-Z]?\d[\d.]*|[IVX]+\b)?")
_AFTER_A_LABEL = re.compile(r"[*_ ]*(?:[(（\[]([^()（）]{2,80})[)）\]])?[*_ ]*(?:[.:：–—-][*_]*|\*\*|$)[.:]? *")
_NAME_IN_BOLD = re.compile(r"[:：.–— -]+([^*]{3,80}?)[.:]?\*\*[.:]? *")
_LONGEST_STATEMENT = 12  # passages


class _Label(NamedTuple):
    meaning: str  # "definition" or "theorem"
    title: str
    rest: str = ""  # of its passage


def labelled_statements(page: Page) -> Iterator[Draft]:
    """What follows "Definition" or "Theorem" is asked as it would be in a callout."""
    passages = page.prose.passages
    for at, passage in enumerate(passages):
        if not passage.text or passage.sort is Sort.TABLE or not (label := _label_of(page, passage)):
            continue
        first = at if label.rest else at + 1
        if first == len(passages) or passages[first].sort not in (Sort.TEXT, Sort.ITEM):
            continue
        end = _end(page, first, passage.depth)
        if is_cut_short(passages, at, end):
            continue
        opening = [passage._replace(text=label.rest)] if label.rest else []
        body = joined([*opening, *passages[at + 1 : end]], passage.depth)
        title = label.title if page.language.telling_words(page.plain(label.title)) else ""
        sides = statement_sides(page, CalloutText(label.meaning, label.meaning, title, body, passage.start))
        subject, signals = page.plain(sides.subject), [sides.form, Signal.LOOSE_STATEMENT]
        facts = [row_fact(passages[first].start), *([term_fact(subject)] if subject else [])]
        rows = range(passage.start, passages[end - 1].end)
        yield draft_of(page, "statement", rows, sides.question, sides.answer, signals, sides.prompts, subject, facts)


def _label_of(page: Page, passage: Passage) -> _Label | None:
    language, text = page.language, passage.text
    for words in (Words.DEFINITION, Words.THEOREM):
        if not (label := language.opening(words, text)):
            continue
        rest = text[len(label) :]
        rest = rest[len(leading(_NUMBER, rest).rstrip(".")) :]
        after = _AFTER_A_LABEL.match(rest)
        if passage.sort is Sort.HEADING:  # which may also read "Theorem of Pythagoras"
            return _Label(words.value, after[1] or rest[after.end() :].strip("*_: ") if after else text)
        if "**" in label and (named := _NAME_IN_BOLD.match(rest)):
            return _Label(words.value, named[1].strip("()"), rest[named.end() :])
        if after:
            return _Label(words.value, after[1] or "", rest[after.end() :])
    is_a_named_law = passage.sort is Sort.HEADING and language.ends(Words.THEOREM, re.sub(r"\(.*\)", "", text))
    return _Label("theorem", text) if is_a_named_law and not language.has(Words.PROOF, text) else None


def _end(page: Page, first: int, depth: int) -> int:
    """A statement is its first paragraph or list, and goes on for as long as it has only set the scene."""
    language, passages, end = page.language, page.prose.passages, page.prose.end_of_thought(first)
    while end < min(len(passages), first + _LONGEST_STATEMENT) and passages[end].sort in (Sort.TEXT, Sort.ITEM):
        following = passages[end]
        is_new = _label_of(page, following) or following.text.startswith("**") or following.depth < depth
        if is_new or language.opens((Words.PROOF, Words.EXAMPLE), following.text):
            break
        is_in_its_list = following.depth > depth and passages[first].depth > depth
        is_in_its_paragraph = following.sort is Sort.TEXT and not following.opens_paragraph
        if not (is_in_its_list or is_in_its_paragraph or language.opens(Words.THEN, following.text)):
            break
        end = page.prose.end_of_thought(end)
    return end
