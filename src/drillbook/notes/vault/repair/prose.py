"""Restores paragraphs, lists, formulas and flashcards in a stretch of a flattened line."""

import re

from drillbook.notes.markdown.spans import CLOSE, MASK, Masked
from drillbook.notes.vault.repair.questions import start_of_question
from drillbook.notes.vault.repair.sentences import lost_breaks, sentence_starts
from drillbook.notes.vault.repair.separators import separators_in

_LABEL = re.compile(rf"(?<=[.!?:\"”){CLOSE}a-z]) +(?=\*\*[A-Z][^*]{{0,60}}(?:\*\*:|[:?]\*\*))|(?<=\S) {{2,}}(?=\S)")
_BULLET = re.compile(r"(?<![^ ])[-•] (?=\S)")
_NUMBER = re.compile(r"(?<![^ ])(\d{1,2})\. (?=\S)")
ITEM = re.compile(r"(?:[-•*]|\d{1,2}\.) ")


def restore_prose(masked: Masked, text: str, below_a_deck_tag: bool = False) -> list[str]:
    """Blocks of Markdown, each to be followed by a blank line."""
    if found := separators_in(text, below_a_deck_tag):
        before, cards = _flashcards(text, found)
        return _paragraphs(masked, before) + cards
    return _paragraphs(masked, text)


def _flashcards(text: str, found: list[re.Match[str]]) -> tuple[str, list[str]]:
    separators, cuts = [each[0] for each in found], [0, *(at for each in found for at in each.span()), len(text)]
    pieces = [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    starts = [start_of_question(piece.strip(), index > 0) for index, piece in enumerate(pieces[:-1])]
    pieces = [piece.strip() for piece in pieces]
    cards = []
    for index, separator in enumerate(separators):
        question = pieces[index][starts[index] :]
        answer = pieces[index + 1][: starts[index + 1] if index + 1 < len(starts) else None].strip()
        cards.append(("\n" if separator[0] in "?？" else " ").join([question, separator, answer]))
    return pieces[0][: starts[0]], cards


def _paragraphs(masked: Masked, text: str) -> list[str]:
    blocks = []
    for stretch in split_at_blocks(masked, text):
        items = _item_starts(stretch)
        blocks += _split_at_labels(stretch[: items[0]] if items else stretch)
        if items:
            lines = [stretch[start:end].strip() for start, end in zip(items, [*items[1:], None], strict=True)]
            lines[-1], rest = end_of_item(lines[-1], lines[:-1])
            blocks.append("\n".join(line.replace("•", "-", 1) for line in lines))
            blocks += _paragraphs(masked, rest) if len(rest) < 20_000 else [rest]
    return blocks


def _split_at_labels(text: str) -> list[str]:
    return [part.strip() for part in _LABEL.split(text) if part.strip()]


def split_at_blocks(masked: Masked, text: str) -> list[str]:
    """Cuts around display formulas, fences and embeds, which stood on lines of their own."""
    parts, start = [], 0
    for found in MASK.finditer(text):
        if masked.spans[int(found[1])].kind in ("display", "fence", "embed"):
            parts += [text[start : found.start()], found[0]]
            start = found.end()
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]


def _item_starts(text: str) -> list[int]:
    """The items of the first list. A dash or a number in a sentence is told apart by what stands before it."""
    numbered: list[int] = []
    for found in _NUMBER.finditer(text):
        if int(found[1]) == len(numbered) + 1 and (numbered or _may_open_list(text, found.start())):
            numbered.append(found.start())
    bullets: list[int] = []
    for found in _BULLET.finditer(text):
        if _may_open_list(text, found.start()) or (bullets and _same_style(text, bullets[0] + 2, found.end())):
            bullets.append(found.start())
    lists = [starts for starts in (numbered, bullets) if len(starts) > 1 or starts == [0]]
    return min(lists, default=[])


def _may_open_list(text: str, position: int) -> bool:
    return position == 0 or text[max(0, position - 4) : position].rstrip(" *").endswith((":", ".", "?"))


def _same_style(text: str, first: int, other: int) -> bool:
    return text[first].islower() or not (text[other].islower() or text[other].isdigit())


def end_of_item(text: str, earlier: list[str]) -> tuple[str, str]:
    """The last item of a list, and the paragraph that ran into it."""
    marker = len(found[0]) if (found := ITEM.match(text)) else 0
    first_word = text.find(" ", marker + 4)
    ends = [end for end in lost_breaks(text) if end > first_word + 1]
    ends += [found.end() for found in _LABEL.finditer(text, marker + 1)]
    one_sentence_each = earlier and not any(sentence_starts(item[4:]) for item in earlier)
    if not ends or (one_sentence_each and all(item.endswith(".") for item in earlier)):
        ends += [end for end in sentence_starts(text) if end > marker + 1][:1]
    cut = min(ends, default=len(text))
    return text[:cut].strip(), text[cut:].strip()
