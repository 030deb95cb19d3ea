"""Finds the separator of a one-line card, and tells it from a Dataview field or a scrap of code."""

import re
from functools import cache
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.syntax.callout import HEADER
from drillbook.syntax.spans import CONTAINER, MASK, leading
from drillbook.syntax.task import CHECKBOX

# A separator inside any of these belongs to it: a link, a bracketed field, a native cloze, an address, a tag.
_ENCLOSED = (
    r"\[[^\[\]]*+\]\([^()\s]*+\)|\[[^\[\]:]*+::[^\[\]]*+\]|\([\w -]++::[^()]*+\)|\{\{c\d++::[^{}]*+|"
    r"://[^\s]*+|<[A-Za-z/][\w-]*+\s[^<>=]*+=[^<>]*+>"
)
_HEADING_MARKS = re.compile(r"#{1,6} +")
_FIELD_KEY = re.compile(r"[*_]{0,2}([^\W\d][\w/-]+)[*_]{0,2}")
_FIELD_VALUE = re.compile(r"(?:[\s,;*]|\d{4}-\d\d-\d\d[T\d:. ]*+|https?://\S++|\[[^\[\]]*+\]\([^()]*+\)|true|false)*+")
_COMMON_FIELDS = frozenset(
    """up down next prev previous parent child related source sources author authors status type tags tag
    created modified updated date due url link links rating aliases topic topics category project id course""".split()
)
_NAMESPACES = frozenset("std boost cv Eigen torch tf ros rclcpp Qt core crate self super dplyr ggplot2 tidyr".split())
_CALL = re.compile(r"[A-Za-z_]\w*+(?:\(|<|::)|[a-z]+_[a-z]")
_HEX_ADDRESS = re.compile(r"(?:^|\s)(?:[0-9a-f]{1,4}:)*+[0-9a-f]{4}$")
_SEPARATORS_OF_PROSE = ("--", "->", "=>", "==", "<>", "<->", "...", "//")


class Split(NamedTuple):
    front: str
    back: str
    reverse: bool
    spaced: bool  # written so that it could be nothing but a card


@cache
def _finder(*separators: str) -> re.Pattern[str]:
    longest_first = sorted(filter(None, separators), key=len, reverse=True)
    return re.compile(f"(?P<separator>{'|'.join(map(re.escape, longest_first)) or '(?!)'})|{_ENCLOSED}")


def line_content(line: str) -> str:
    """A line less its quote marks, bullet, checkbox, callout header and heading marks."""
    if line[:1].isalpha():
        return line
    text = line[len(leading(CONTAINER, line)) :]
    for marker in (CHECKBOX if text != line else None, HEADER, _HEADING_MARKS):
        text = text[len(leading(marker, text)) :] if marker else text
    return text


def split_line(page: Page, row: int, scheduled: bool) -> Split | None:
    syntax, line = page.syntax, page.document.lines[row]
    if (syntax.one_line or "\n") not in line and (syntax.one_line_reversed or "\n") not in line:
        return None
    text = page.document.visible(line_content(line))
    finder = _finder(syntax.one_line, syntax.one_line_reversed)
    for found in finder.finditer(text):
        separator = found["separator"]
        if separator is None:
            continue
        front, back = text[: found.start()], text[found.end() :]
        if text.startswith("|"):
            front, back = front.rpartition("|")[2], back.partition("|")[0]
        if separator == "::" and back[:1] != " " and _is_code(front[-60:], back[:60], page.marked or scheduled):
            # A later separator may still be the card's: `What is std::vector? :: A list`.
            if len(text) < 5000:
                continue
            return None
        reason = "" if scheduled else _reason_against(page, front, separator, back)
        if reason:
            page.skip("basic", row, page.plain(text), reason)
            return None
        spaced = scheduled or front[-1:] in " ?" or back[:1] == " " or separator != "::"
        return Split(*_balance_bold(front.strip(), back.strip()), separator == syntax.one_line_reversed, spaced)
    return None


def _is_code(before: str, after: str, marked: bool) -> bool:
    if after.startswith("=") or (_HEX_ADDRESS.search(before) and re.match(r"[0-9a-f]{1,4}\b|/", after) and not marked):
        return True
    name = re.search(r"[A-Za-z_]\w*+>?$", before)
    if name is None or not re.match(r"[A-Za-z_~]", after):
        return False
    if name[0] in _NAMESPACES:
        return True
    in_a_sentence = name.start() > 0 and name[0][0].isupper() and after[0].islower()
    return not marked and (in_a_sentence or _CALL.match(after) is not None)


def _reason_against(page: Page, front: str, separator: str, back: str) -> str:
    if not page.marked and (len(separator) == 1 or separator in _SEPARATORS_OF_PROSE):
        return f"{separator} is also punctuation, and the note is not marked for flashcards"
    if separator != "::" or front[-1:].isspace():
        return ""
    key = _FIELD_KEY.fullmatch(page.masked.without(front, "tag").strip())
    kinds = {span.kind for span in page.masked.spans_in(back)}
    is_data = kinds <= {"link", "tag"} and _FIELD_VALUE.fullmatch(MASK.sub("", back)) is not None
    spaced_like_a_field = back[:1] in " *"
    if key is None:
        field = not page.marked and is_data and len(front.split()) <= 3 and "?" not in front and bool(back.strip())
    elif page.tagged:
        field = spaced_like_a_field and is_data and (key[1].islower() or key[1].lower() in _COMMON_FIELDS)
    elif page.marked:
        field = key[1].lower() in _COMMON_FIELDS or (spaced_like_a_field and is_data)
    else:
        field = spaced_like_a_field or not kinds & {"maths", "display"}
    return "it looks like a Dataview field; a space before :: makes it a card" if field else ""


def _balance_bold(front: str, back: str) -> tuple[str, str]:
    """`**Term:: meaning**` and `**Term::** meaning` leave a bold open on each side."""
    if front.count("**") % 2 and back.count("**") % 2:
        return front + "**", back[2:].lstrip() if back.startswith("**") else "**" + back
    return front, back
