"""Signs that a formula was cut in the wrong place: two statements were read as one, or one number as two."""

import re
from collections.abc import Callable, Iterator
from itertools import product, zip_longest
from typing import NamedTuple

from drillbook.checks.link import ChainLink
from drillbook.maths.syntax.tokens import Token, is_letter, nesting
from drillbook.notes.analysis.chains import Chain, Side

AreEqual = Callable[[Side, Side], bool]
_MOST_TOKENS = 80  # of a side that is tried in two parts
_MOST_READINGS = 8  # of one side
_WIDE_SPACE = r"[\w)}] ?(?:(?<!\\)\\[ :;]|~|\\space |\\hspace\{[^{}]*\})++ ?(?!d|\\mathrm|\\text|\\cdot|\\times)[\w(\\]"
_GAP = r"\\[ ,:;]|~|\\h?space|\n|\\\\"
_COMMA = r"(?:,|\{,\})(?:\s|\\[ ,:;!]|~)*+"
_DIGITS_FOLLOW = rf"{_COMMA}(?:\d{{3}}(?!\d)|\d++(?![^,;]*(?:=|\\approx)))"
_DIGITS_PRECEDE = rf"(?<![\w.^])(\d+){_COMMA}$"
_THREE_DIGITS = r"\d{3}(?!\d)"
_BARE_COMMA = r"(?<=\d),(?=\d)"


class _Cut(NamedTuple):
    head: str
    tail: str
    is_marked: bool  # by a comma or a gap


def may_hold_two_things(link: ChainLink) -> bool:
    """Whether a side of this link may be the end of one equation and the start of the next, as in y = 0 \\; x = 4."""
    return any(
        re.search(_WIDE_SPACE, side.text) or ends_in_another_subject(side, link.chain) for side in link.middle_sides
    )


def ends_in_another_subject(side: Side, chain: Chain) -> bool:
    """As in a = 0 \\, b = 1: after a value and a gap stands a name that is built like the one that opens the chain."""
    subject = chain.sides[0].tokens
    if side is chain.sides[0] or side is chain.sides[-1] or not 0 < len(subject) < len(side.tokens):
        return False
    last, tail = side.tokens[-len(subject) - 1], side.tokens[-len(subject) :]
    is_alike = all(
        one.text == other.text or _kind(one) == _kind(other) != "" for one, other in zip(subject, tail, strict=True)
    )
    ends_a_value = last.text[-1].isdigit() or nesting(last.text) < 0
    is_apart = last.text.startswith("\\end") or _has_a_gap(side, last, tail[0])
    return is_alike and ends_a_value and is_apart and not tail[0].text[-1].isdigit()


def _kind(token: Token) -> str:
    return "letter" if is_letter(token.text) else "number" if token.text.isdigit() else ""


def _has_a_gap(side: Side, one: Token, other: Token) -> bool:
    return re.compile(_GAP).search(side.formula.tex, one.end, other.start) is not None


def may_cut_a_number(link: ChainLink) -> bool:
    """As in 1, 250, 000, which we read as three statements."""
    left, right = link.left, link.right
    goes_on = right.tokens[-1].text.replace(",", "").isdigit() and re.compile(_DIGITS_FOLLOW).match(
        right.formula.tex, right.end
    )
    return bool(goes_on or (_digits_before(left) and re.match(_THREE_DIGITS, left.text)))


def _digits_before(side: Side) -> str:
    found = re.compile(_DIGITS_PRECEDE).search(side.formula.tex, max(0, side.start - 20), side.start)
    return found[1] if found and side.text[:1].isdigit() else ""


def may_be_cut_elsewhere(link: ChainLink) -> bool:
    """Whether the link can be read in another way, true or not. It is then no certain error."""
    left, right = link.left, link.right
    may_follow_another = left.formula is not right.formula and right.formula.span.kind != "display"
    return may_follow_another or any(cut.is_marked for side in link.middle_sides for cut in _cuts(side))


def holds_if_cut_elsewhere(link: ChainLink, are_equal: AreEqual) -> bool:
    """Whether another cut makes the link true. Unless it is at a comma or a gap, the link beyond it must hold too."""
    left, right, sides, at = link.left, link.right, link.chain.sides, link.at
    left_cuts = list(_cuts(left)) if at or "," in left.text else []
    right_cuts = list(_cuts(right)) if at + 2 < len(sides) else []
    for first, cuts in ((at - 1, left_cuts if at else []), (at, right_cuts)):
        middle = sides[first + 1]
        if any(
            are_equal(sides[first], middle.rewritten(cut.head))
            and are_equal(middle.rewritten(cut.tail), sides[first + 2])
            for cut in cuts
        ):
            return True
    lefts = [left, *(left.rewritten(cut.tail) for cut in left_cuts if cut.is_marked)][:_MOST_READINGS]
    rights = [right, *(right.rewritten(cut.head) for cut in right_cuts if cut.is_marked)][:_MOST_READINGS]
    if digits := _digits_before(left):
        lefts.append(left.rewritten(f"{digits},{left.text}"))
    return any(are_equal(one, other) for one, other in product(lefts, rights) if one is not left or other is not right)


def _cuts(side: Side) -> Iterator[_Cut]:
    """Each way to cut it outside brackets."""
    tex, depth = side.formula.tex, 0
    if len(side.tokens) > _MOST_TOKENS:
        return
    for token, following in zip_longest(side.tokens, side.tokens[1:]):
        if depth := depth + nesting(token.text):
            continue
        for comma in re.compile(_BARE_COMMA).finditer(tex, token.start, token.end):
            yield _Cut(tex[side.start : comma.start()], tex[comma.end() : side.end], True)
        if following and (token.text[-1].isalnum() or nesting(token.text)):
            is_joined = following.text in ("+", "-", r"\cdot", r"\times", "/") or token.text in (r"\cdot", r"\times")
            is_marked = not is_joined and _has_a_gap(side, token, following)
            yield _Cut(tex[side.start : token.end], tex[following.start : side.end], is_marked)
