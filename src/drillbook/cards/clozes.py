"""A paragraph with deletions becomes one cloze, with a sibling for each thing asked."""

import re
from collections.abc import Callable, Collection

from drillbook import limits
from drillbook.cards.card import BLANK_END, BLANK_START, Blank, Sibling
from drillbook.cards.cloze_patterns import Deletion, native_deletions, pattern_deletions
from drillbook.cards.page import Page
from drillbook.syntax.spans import dedent

_FRAME = re.compile(r"#{1,6} .*|(?:[-*_] *){3,}|>? *\[!sr\|.*")
_NEIGHBOURS = 24


def add_cloze(page: Page, start: int, end: int, code_rows: Collection[int]) -> bool:
    lines, patterns = page.document.lines, page.syntax.cloze_patterns
    whole = "\n".join(lines[start:end])
    native = page.has_native_clozes and "{{c" in page.masked.markdown(page.masked.without(whole, "code", "fence"))
    if not (native or any(pattern[0] in whole for pattern in patterns)):
        return False
    rows = [r for r in range(start, end) if not _FRAME.fullmatch(lines[r]) or pattern_deletions(lines[r], patterns)]
    if not rows or all(row in code_rows for row in rows):
        return False
    text = "\n".join(dedent([lines[row] for row in rows]))
    if native and add_native_cloze(page, rows[0], end, page.markdown(text), ""):
        return True
    deletions, offset = [], 0
    for line in text.split("\n"):
        found = pattern_deletions(line, patterns)
        deletions += [d._replace(start=d.start + offset, end=d.end + offset) for d in found]
        offset += len(line) + 1
    if not deletions:
        return False
    if not (page.marked or page.masked.spans_in(whole, "schedule")):
        page.skip("cloze", rows[0], page.plain(text), "highlights make clozes only in notes tagged #flashcards")
        return False
    return _add(page, rows[0], end, text, deletions, page.markdown, "")


def add_native_cloze(page: Page, start: int, end: int, markdown: str, extra: str) -> bool:
    deletions = list(native_deletions(markdown))
    return bool(deletions) and _add(page, start, end, markdown, deletions, str.strip, extra)


def _add(
    page: Page, start: int, end: int, text: str, deletions: list[Deletion], unmask: Callable[[str], str], extra: str
) -> bool:
    if max(len(deletions), *(len(deletion.sequence) for deletion in deletions)) > limits.CLOZES_PER_CARD:
        message = f"This paragraph has more than {limits.CLOZES_PER_CARD} clozes, so it was left out."
        page.warn(start, "too-large", message, "Split it with blank lines.")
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
    page.add_written(
        "cloze",
        start,
        end,
        unmask(text),
        "; ".join(sibling.answer for sibling in siblings),
        marked=unmask(marked + text[position:]),
        extra=extra,
        blanks=tuple(blanks),
        siblings=tuple(siblings),
        schedule_places=places,
    )
    return True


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
