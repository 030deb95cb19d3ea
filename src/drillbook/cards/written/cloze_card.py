"""Text with deletions becomes one cloze, with a sibling for each thing asked."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from drillbook.cards.page import Page, Spot
from drillbook.cards.written.cloze_paragraphs import without_other_paragraphs
from drillbook.cards.written.cloze_patterns import Deletion, native_deletions
from drillbook.model import limits
from drillbook.model.card_content import BLANK_END, BLANK_MARKS, BLANK_START, Blank, Cloze, Flashcard, Sibling

_NEIGHBOURS = 24
_NO_FLASHCARD = Flashcard("", "")


def add_native_cloze(page: Page, spot: Spot, sides: Flashcard) -> bool:
    """False if the front has none of Anki's own deletions. The back is shown below the answer."""
    return add_deletions(page, spot, sides.question, list(native_deletions(sides.question)), str.strip, sides)


def add_deletions(
    page: Page,
    spot: Spot,
    text: str,
    deletions: list[Deletion],
    unmask: Callable[[str], str],
    sides: Flashcard = _NO_FLASHCARD,
) -> bool:
    """False if they make no card. `unmask` turns a part of `text` into Markdown.

    Where `text` is the front of a flashcard, `sides` is that flashcard, and its back is shown below the answer.
    """
    if not deletions:
        return False
    if max(len(deletions), *(len(deletion.sequence) for deletion in deletions)) > limits.CLOZES_PER_CARD:
        message = f"This paragraph has more than {limits.CLOZES_PER_CARD} clozes, so it was left out."
        page.warn(spot.start, "too-large", message, "Split it with blank lines.")
        return False
    deletions, asked_on, hidden_on = _roles(deletions)
    places = sorted({place for asked in asked_on for place in asked})
    if not places:
        return False
    sibling_at = {place: index for index, place in enumerate(places)}
    marked, bare, position, blanks, spans = "", "", 0, [], []
    for index, (deletion, asked, hidden) in enumerate(zip(deletions, asked_on, hidden_on, strict=True)):
        between = text[position : deletion.start]
        marked += f"{between}{BLANK_START}{index};{deletion.answer};{BLANK_END}"
        bare += between
        spans.append((bare[-_NEIGHBOURS * 4 :], deletion.end))
        bare += deletion.answer
        position = deletion.end
        on_cards = (tuple(sibling_at[place] for place in group if place in sibling_at) for group in (asked, hidden))
        blanks.append(Blank(unmask(deletion.hint), *on_cards))
    siblings = []
    for sibling in range(len(places)):
        own = [index for index, blank in enumerate(blanks) if sibling in blank.asked]
        before, after = spans[own[0]][0], text[spans[own[-1]][1] :][: _NEIGHBOURS * 4]
        answer = ", ".join(unmask(deletions[index].answer) for index in own)
        siblings.append(Sibling(answer, _words(before)[-_NEIGHBOURS:], _words(after)[:_NEIGHBOURS]))
    cloze = Cloze(
        question=unmask(text),
        back=_listed(siblings),
        marked=unmask(marked + text[position:]),
        blanks=tuple(blanks),
        siblings=tuple(siblings),
        extra=sides.back,
        text_is_inline=sides.front_is_inline,
        extra_is_inline=sides.back_is_inline,
    )
    if not sides.back and (shorter := without_other_paragraphs(page, spot, cloze)):
        cloze, spot = shorter, spot._replace(whole_text=BLANK_MARKS.sub("", cloze.marked))
    page.add_written(spot, cloze, schedule_places=places)
    return True


def with_only(cloze: Cloze, kept: Sequence[int]) -> Cloze:
    """The cloze with only these of its siblings."""
    new = {sibling: place for place, sibling in enumerate(kept)}

    def renumbered(siblings: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(new[sibling] for sibling in siblings if sibling in new)

    siblings = tuple(cloze.siblings[sibling] for sibling in kept)
    blanks = tuple(Blank(blank.hint, renumbered(blank.asked), renumbered(blank.hidden)) for blank in cloze.blanks)
    return replace(cloze, back=_listed(siblings), blanks=blanks, siblings=siblings)


def _listed(siblings: Sequence[Sibling]) -> str:
    return "; ".join(sibling.answer for sibling in siblings)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text))


def _roles(deletions: list[Deletion]) -> tuple[list[Deletion], list[list[int]], list[list[int]]]:
    """The deletions that count, and for each the cards that ask it and that hide it.

    As in the plugin, numbered deletions put the others aside, and lettered ones the plain.
    """
    if numbered := [deletion for deletion in deletions if deletion.sequence.isdigit()]:
        return numbered, [[max(0, int(deletion.sequence) - 1)] for deletion in numbered], [[] for _ in numbered]
    if lettered := [deletion for deletion in deletions if deletion.sequence]:
        asked, hidden = ([[i for i, x in enumerate(d.sequence) if x == role] for d in lettered] for role in "ah")
        return lettered, asked, hidden
    return deletions, [[index] for index in range(len(deletions))], [[] for _ in deletions]
