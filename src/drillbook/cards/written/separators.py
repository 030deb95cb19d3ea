"""Finds the separator of a one-line card, and tells it from a Dataview field or a scrap of code."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.notes.markdown.comparison import comparison_sign
from drillbook.notes.markdown.line_content import line_content
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.vault.obsidian import CardSyntax

# A separator inside any of these belongs to it: a link, a bracketed field, a native cloze, an address, a tag.
_ENCLOSED = (
    r"\[[^\[\]]*+\]\([^()\s]*+\)|\[[^\[\]():]*+::[^\[\]]*+\]|\([\w -]++::[^()]*+\)|\{++[cC]\d++::[^{}]*+|"
    r"://[^\s]*+|<[A-Za-z/][\w-]*+\s[^<>=]*+=[^<>]*+>"
)
LIKE_A_FIELD = "it looks like a Dataview field; a space before :: makes it a card"
ITEM = re.compile(r"[ \t>]*+(?:[-*+]|\d{1,9}[.)])[ \t]")
CELL_EDGE = re.compile(r"(?<!\\)\|")
_YEAR = re.compile(r"\d{4,}+[.)] +$")
_NAMES_A_DECK = re.compile(r"[*_]*+(?:cards-deck|(?:target )?deck|(?:file )?tags)[*_]*+ ?:.*\S$", re.IGNORECASE)
_FIELD_KEY = re.compile(r"[*_]{0,2}([^\W\d][\w/-]+)[*_]{0,2}")
_FIELD_VALUE = re.compile(r"(?:[\s,;*]|\d{4}-\d\d-\d\d[T\d:. ]*+|https?://\S++|\[[^\[\]]*+\]\([^()]*+\)|true|false)*+")
COMMON_FIELDS = frozenset(
    """up down next prev previous parent child related source sources author authors status type tags tag
    created modified updated date due url link links rating aliases topic topics category project id course""".split()
)
_NAMESPACES = frozenset("std boost cv Eigen torch tf ros rclcpp Qt core crate self super dplyr ggplot2 tidyr".split())
_CALL = re.compile(r"[A-Za-z_]\w*+(?:\(|<|::)|[a-z]+_[a-z]")
_HEX_ADDRESS = re.compile(r"(?:^|\s)(?:[0-9a-f]{1,4}:)*+[0-9a-f]{4}$")
_SEPARATORS_OF_PROSE = ("--", "->", "=>", "==", "<>", "<->", "...", "//")


class Split(NamedTuple):
    """A one-line card, cut at its separator."""

    front: str
    back: str
    reverse: bool
    spaced: bool  # written so that it could be nothing but a card


@cache
def _finder(*separators: str) -> re.Pattern[str]:
    longest_first = sorted(filter(None, separators), key=len, reverse=True)
    return re.compile(f"(?P<separator>{'|'.join(map(re.escape, longest_first)) or '(?!)'})|{_ENCLOSED}")


def question_line(lines: Sequence[str], row: int, separator: re.Pattern[str]) -> str:
    """The line's content, but with a sign that is a part of its question: `>38 °C :: fever`, or `+ :: plus`."""
    line = lines[row]
    content = line_content(line)
    markers = line[: len(line) - len(content)]
    if not markers:
        return content
    if (sign := comparison_sign(lines, row)) is not None:
        return line[sign:]
    is_a_sign = separator.match(content) and separator.sub("", content, count=1).strip(" :") and "[!" not in markers
    if markers.strip() and (is_a_sign or _YEAR.search(markers)):
        return line[markers.rindex(markers.split()[-1]) :]
    return content


class Separators:
    """Spaced Repetition's, then those of Flashcards, then the first as a Chinese or Japanese keyboard types them."""

    def __init__(self, syntax: CardSyntax) -> None:
        own, plugin = (syntax.one_line, syntax.one_line_reversed), syntax.flashcards
        flashcards = [(plugin.one_line, plugin.one_line_reversed)] if plugin.is_set_up else []
        self.pairs = list(dict.fromkeys([own, *flashcards, (_full_width(own[0]), _full_width(own[1]))]))
        self.of_flashcards = {separator for pair in flashcards for separator in pair}
        self.any = re.compile("|".join(re.escape(each) for pair in self.pairs for each in pair if each) or "(?!)")
        self.multi_line_reversed = _on_any_keyboard(syntax.multi_line_reversed)
        self.multi_line = _on_any_keyboard(syntax.multi_line) | self.multi_line_reversed


separators_of = cache(Separators)


def _on_any_keyboard(separator: str) -> set[str]:
    return {separator, _full_width(separator), separator.replace("?", "؟")} - {""}


def _full_width(separator: str) -> str:
    """A single colon is left alone, since in full width it is in every other sentence."""
    return separator if separator == ":" else separator.replace(":", "：").replace("?", "？")


def split_line(page: Page, separators: Separators, row: int, scheduled: bool) -> Split | None:
    """`scheduled`: a plugin has put a schedule or an id beside it, so it is known to be a card."""
    line = page.document.lines[row]
    for pair in separators.pairs:
        if any(each and each in line for each in pair) and (split := _split(page, separators, pair, row, scheduled)):
            return split
    return None


def _split(page: Page, separators: Separators, pair: tuple[str, str], row: int, scheduled: bool) -> Split | None:
    text = page.document.visible(question_line(page.document.lines, row, separators.any))
    finder = _finder(*pair)
    for found in finder.finditer(text):
        separator = found["separator"]
        if separator is None:
            continue
        front, back = text[: found.start()], text[found.end() :]
        if text.startswith("|"):
            front, back = CELL_EDGE.split(front)[-1], CELL_EDGE.split(back)[0]
        if (
            separator in ("::", "：：")
            and back[:1] != " "
            and _is_code(front[-60:], back[:60], page.marked or scheduled)
        ):
            # A later separator may still be the card's: `What is std::vector? :: A list`.
            if len(text) < 5000:
                continue
            return None
        # Flashcards marks no notes, so a separator chosen in it counts everywhere, unless it is a single character.
        was_chosen = separator in separators.of_flashcards and separator != "::" and len(separator) > 1
        has_list = not back.strip() and any(map(ITEM.match, page.document.lines[row + 1 : row + 2]))
        reason = "" if scheduled or was_chosen else _reason_against(page, front, separator, back, has_list)
        if reason:
            page.skip("basic", row, page.plain(text), reason)
            return None
        spaced = scheduled or front[-1:] in " ?" or back[:1] == " " or separator != "::"
        return Split(*_balance_bold(front.strip(), back.strip()), separator == pair[1], spaced)
    return None


def _is_code(before: str, after: str, marked: bool) -> bool:
    if before.endswith(("?", "？")):
        return False
    if after.startswith("=") or (_HEX_ADDRESS.search(before) and re.match(r"[0-9a-f]{1,4}\b|/", after) and not marked):
        return True
    name = re.search(r"[A-Za-z_]\w*+>?$", before)
    if name is None or not re.match(r"[A-Za-z_~]", after):
        return False
    if name[0] in _NAMESPACES:
        return True
    in_a_sentence = name.start() > 0 and name[0][0].isupper() and after[0].islower()
    return not marked and (in_a_sentence or _CALL.match(after) is not None)


def _reason_against(page: Page, front: str, separator: str, back: str, has_list: bool) -> str:
    if front.startswith("cards-deck:") or _NAMES_A_DECK.match(front):
        return "it names a deck or a tag"
    if not page.marked and (len(separator) == 1 or separator in _SEPARATORS_OF_PROSE):
        return f"{separator} is also punctuation, and the note is not marked for flashcards"
    if separator != "::" or front[-1:].isspace():
        return ""
    key = _FIELD_KEY.fullmatch(page.masked.without(front, "tag").strip())
    kinds = {span.kind for span in page.masked.spans_in(back)}
    is_data = kinds <= {"link", "tag"} and _FIELD_VALUE.fullmatch(MASK.sub("", back)) is not None
    spaced_like_a_field = back[:1] in " *"
    if key is None:
        is_a_key = len(front.split()) <= 3 and "?" not in front and (bool(back.strip()) or front[:1].islower())
        field = not page.marked and is_data and is_a_key
    elif page.tagged:
        is_common = key[1].lower() in COMMON_FIELDS
        field = spaced_like_a_field and is_data and (is_common or (key[1].islower() and not has_list))
    elif page.marked:
        field = key[1].lower() in COMMON_FIELDS or (spaced_like_a_field and is_data)
    else:
        field = spaced_like_a_field or not kinds & {"maths", "display"}
    return LIKE_A_FIELD if field else ""


def _balance_bold(front: str, back: str) -> tuple[str, str]:
    """`**Term:: meaning**` and `**Term::** meaning` leave a bold open on each side."""
    if front.count("**") % 2 and back.count("**") % 2:
        return front + "**", back[2:].lstrip() if back.startswith("**") else "**" + back
    return front, back
