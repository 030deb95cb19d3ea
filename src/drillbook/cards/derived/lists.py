"""A list that is counted or introduced."""

from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, draft_of
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.derived.terms import LABEL
from drillbook.cards.page import Page
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.analysis.passages import Passage, Sort, is_cut_short, joined, sentences
from drillbook.notes.language import Words

_MOST_ITEMS = 8


def introduced_lists(page: Page) -> Iterator[Draft]:
    """The sentence that leads into a list asks for all its items."""
    passages = page.prose.passages
    for at, (lead, first) in enumerate(zip(passages, passages[1:], strict=False)):
        if first.depth <= lead.depth or first.sort is not Sort.ITEM or lead.sort is Sort.TABLE or not lead.text:
            continue
        end = at + 1
        while end < len(passages) and passages[end].depth >= first.depth:
            end += 1
        whole = passages[at + 1 : end]
        items = [each for each in whole if each.sort is Sort.ITEM and each.depth == first.depth]
        can_be_learnt = 2 <= len(items) <= _MOST_ITEMS or page.seeks_held_cards
        if can_be_learnt and not is_cut_short(passages, at, end) and (draft := _draft(page, lead, items, whole)):
            yield draft


def _draft(page: Page, lead: Passage, items: Sequence[Passage], whole: Sequence[Passage]) -> Draft | None:
    language, question = page.language, sentences(lead.text)[-1]
    words = page.plain(question, maths=False)
    if words.endswith(("?", "？")) or language.opens(Words.LEGEND, words):
        return None
    is_counted = len(items) in language.numbers_in(words.lstrip("0123456789.) "))
    has_category = language.has(Words.CATEGORY, words)
    is_introduced = words.endswith((":", "：")) and lead.sort is not Sort.HEADING
    if not (is_counted or has_category or (is_introduced and len(language.telling_words(words)) > 1)):
        return None
    shown = _names_of(page, items) or whole
    if not page.plain(answer := joined(shown, lead.depth)):
        return None
    signals = {
        Signal.COUNTED_LIST if is_counted else Signal.INTRODUCED_LIST: True,
        Signal.NAMES_A_CATEGORY: has_category,
        Signal.ITEMS_HAVE_PARTS: len(shown) > len(items),
        Signal.LEADS_INTO_ITS_LIST: is_introduced,
        Signal.TWO_ITEMS: len(items) == 2,
        Signal.IN_A_SUBLIST: lead.depth > 0,
        Signal.SUBJECT_IS_GENERIC: not language.telling_words(language.without(Words.CATEGORY, words)),
    }
    rows, prompts = range(lead.start, whole[-1].end), (Prompt(PromptKind.LIST, str(len(items))),)
    return draft_of(page, "list", rows, question.replace("**", ""), answer, that_hold(signals), prompts)


def _names_of(page: Page, items: Sequence[Passage]) -> list[Passage]:
    """Where each item opens with a name, the names are the list, and the rest may make cards of its own."""
    names = []
    for item in items:
        name = (label := LABEL.match(item.text)) and (label["stressed"] or label["plain"])
        if not name or not page.language.telling_words(page.plain(name)):
            return []
        names.append(item._replace(text=name))
    return names
