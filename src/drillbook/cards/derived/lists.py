"""A list that is counted or introduced is asked whole."""

from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, row_fact
from drillbook.cards.derived.passages import Passage, Sort, is_cut_short, joined, sentences
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.derived.terms import LABEL
from drillbook.cards.page import Page
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words, word_count

_MANY_ITEMS, _MOST_ITEMS = 5, 8
_LONGEST_NAME = 5  # words


def list_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    for at, (lead, first) in enumerate(zip(passages, passages[1:], strict=False)):
        if first.sort is not Sort.ITEM or first.depth <= lead.depth or lead.sort in (Sort.BREAK, Sort.TABLE):
            continue
        end = at + 1
        while end < len(passages) and passages[end].depth >= first.depth:
            end += 1
        items = [each for each in passages[at + 1 : end] if each.sort is Sort.ITEM and each.depth == first.depth]
        if (
            lead.text
            and not is_cut_short(passages, at, end)
            and (2 <= len(items) <= _MOST_ITEMS or page.seeks_held_cards)
            and (draft := _draft(page, lead, items, passages[at + 1 : end]))
        ):
            yield draft


def _draft(page: Page, lead: Passage, items: Sequence[Passage], whole: Sequence[Passage]) -> Draft | None:
    language, question = page.language, sentences(lead.text)[-1]
    words = page.plain(question, maths=False)
    is_counted = len(items) in language.numbers_in(words.lstrip("0123456789.) "))
    has_category = language.has(Words.CATEGORY, words)
    is_introduced = words.endswith((":", "：")) and lead.sort is not Sort.HEADING
    is_a_legend = language.opens(Words.LEGEND, words) or words.endswith(("?", "？"))
    if is_a_legend or not (is_counted or has_category or (is_introduced and len(language.telling_words(words)) > 1)):
        return None
    labels = [LABEL.match(item.text) for item in items]
    names = [label["stressed"] or label["plain"] for label in labels if label]
    # Where each item opens with a name, the names are the list, and the rest may make cards of its own.
    has_names = len(names) == len(items) and all(language.telling_words(page.plain(name)) for name in names)
    shown = [item._replace(text=name) for item, name in zip(items, names, strict=True)] if has_names else whole
    asked = language.telling_words(f"{words} {page.context(lead.start)[-1]}")
    named = (language.telling_words(" ".join(page.plain(each.text).split()[:2])) for each in shown)
    signals = {
        Signal.COUNTED_LIST if is_counted else Signal.INTRODUCED_LIST: True,
        Signal.NAMES_A_CATEGORY: has_category,
        Signal.ITEMS_ARE_NAMES: all(word_count(page.plain(each.text)) <= _LONGEST_NAME for each in shown),
        Signal.ITEMS_ON_THE_FRONT: any(0 < len(each) == len(each & asked) for each in named),
        Signal.ITEMS_HAVE_PARTS: len(shown) > len(items),
        Signal.LEADS_INTO_ITS_LIST: is_introduced,
        Signal.TWO_ITEMS: len(items) == 2,
        Signal.MANY_ITEMS: len(items) > _MANY_ITEMS,
        Signal.IN_A_SUBLIST: lead.depth > 0,
        Signal.SUBJECT_IS_GENERIC: not language.telling_words(language.without(Words.CATEGORY, words)),
    }
    if not page.plain(answer := joined(shown, lead.depth)):
        return None
    return Draft(
        "list",
        lead.start,
        whole[-1].end,
        page.markdown(question.replace("**", "")),
        page.markdown(answer),
        that_hold(signals),
        (Prompt(Ask.LIST, str(len(items))),),
        facts={row_fact(lead.start)},
    )
