"""A definition or a theorem that stands under a label or a heading, in no callout, is asked as a callout would be."""

import re
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.callout_sides import Callout, statement_sides
from drillbook.cards.derived.draft import Draft, row_fact, term_fact
from drillbook.cards.derived.passages import Passage, Sort, end_of_thought, is_cut_short, joined
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.card import CannotMakeCard
from drillbook.notes.language import Words
from drillbook.notes.markdown.spans import leading

# After "Theorem": its number, and its name in brackets, after a colon or still in bold.
_NUMBER = re.compile(r"\.? ?(?:[A-Z]?\d[\d.]*|[IVX]+\b)?")
_AFTER_A_LABEL = re.compile(r"[*_ ]*(?:[(（\[]([^()（）]{2,80})[)）\]])?[*_ ]*(?:[.:：–—-][*_]*|\*\*|$)[.:]? *")
_NAME_IN_BOLD = re.compile(r"[:：.–— -]+([^*]{3,80}?)[.:]?\*\*[.:]? *")


def statement_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    for at, passage in enumerate(passages):
        if passage.sort in (Sort.BREAK, Sort.TABLE) or not (found := _labelled(page, passage)):
            continue
        meaning, title, rest = found
        first = at if rest else at + 1
        if first == len(passages) or (not rest and passages[first].sort not in (Sort.TEXT, Sort.ITEM)):
            continue
        end = _end(page, passages, first, passage.depth)
        if is_cut_short(passages, at, end):
            continue
        whole = [passage._replace(text=rest), *passages[at + 1 : end]] if rest else passages[first:end]
        title = title if page.language.telling_words(page.plain(title)) else ""
        try:
            sides = statement_sides(page, Callout(meaning, meaning, title, joined(whole, passage.depth), passage.start))
        except CannotMakeCard as reason:
            page.skip("statement", passage.start, page.plain(passage.text), str(reason))
            continue
        subject = page.plain(sides.subject)
        yield Draft(
            "statement",
            passage.start,
            passages[end - 1].end,
            page.markdown(sides.question),
            page.markdown(sides.answer),
            {*sides.signals, Signal.LOOSE_STATEMENT},
            sides.prompts,
            subject,
            {row_fact(passages[first].start), *([term_fact(subject)] if subject else [])},
        )


def _labelled(page: Page, passage: Passage) -> tuple[str, str, str] | None:
    """What it states, its name, and the text after its label."""
    language, text = page.language, passage.text
    for words in (Words.DEFINITION, Words.THEOREM):
        if not (label := language.opening(words, text)):
            continue
        rest = text[len(label) :]
        rest = rest[len(leading(_NUMBER, rest).rstrip(".")) :]
        if passage.sort is Sort.HEADING:
            if not (after := _AFTER_A_LABEL.match(rest)):
                return words.value, text, ""  # "Theorem of Pythagoras"
            return words.value, after[1] or rest[after.end() :].strip("*_: "), ""
        if "**" in label and (named := _NAME_IN_BOLD.match(rest)):
            return words.value, named[1].strip("()"), rest[named.end() :]
        if after := _AFTER_A_LABEL.match(rest):
            return words.value, after[1] or "", rest[after.end() :]
    is_a_named_law = passage.sort is Sort.HEADING and language.ends(Words.THEOREM, re.sub(r"\(.*\)", "", text))
    return ("theorem", text, "") if is_a_named_law and not language.has(Words.PROOF, text) else None


def _end(page: Page, passages: Sequence[Passage], first: int, depth: int) -> int:
    """A statement is its first paragraph or list, and goes on for as long as it has only set the rendering."""
    end = end_of_thought(page, passages, first)
    while end < min(len(passages), first + 12) and (following := passages[end]).sort in (Sort.TEXT, Sort.ITEM):
        is_new = _labelled(page, following) or following.text.startswith("**") or following.depth < depth
        is_new = is_new or any(page.language.opens(words, following.text) for words in (Words.PROOF, Words.EXAMPLE))
        is_in_its_list = following.depth > depth and passages[first].depth > depth
        concludes = page.language.opens(Words.THEN, following.text)
        if is_new or not (
            concludes or is_in_its_list or (not following.opens_paragraph and following.sort is Sort.TEXT)
        ):
            break
        end = end_of_thought(page, passages, end)
    return end
