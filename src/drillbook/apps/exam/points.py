"""Cuts a written answer into the points that earn a mark: its items, its paragraphs and its sentences."""

import re
from collections.abc import Iterator
from itertools import groupby

from drillbook.apps.exam.markup import FORMULA, Element
from drillbook.notes.language import Words, any_language

_MOST_POINTS = 12
_SHORTEST_SENTENCE = 4  # words
_INLINE, _DISPLAYED = "\0", "\1"  # stand for each character of a formula
_ITEM = re.compile(r"\w+ \([2-9]\) ")  # as in "and (3)"
_BREAK = re.compile(
    r"(?:(?<=[^\W\d_]{4}[.!?])|(?<=[)\0][.!?])) +(?=[A-ZÀ-ÞА-Я])|(?<=。)"  # "e.g." and "Fig." end no sentence
    r"|(?P<sure>(?<=[,;.]) +(?=(?:\w+ )?\([2-9]\) )|(?<=\x01)\s+)"  # before a "(2)", and after a displayed formula
)


def points_of(answer: Element) -> list[Element]:
    """Together they are the whole answer. A title or a lead-in stays with what it leads to."""
    pieces = list(_pieces(answer))
    points: list[list[Element]] = []
    for at, piece in enumerate(pieces):
        is_joined = at > 0 and (_leads_on(pieces[at - 1], piece) or _only_adds(piece))
        points += [] if is_joined else [[]]
        points[-1].append(piece)
    size = -(-len(points) // _MOST_POINTS) or 1
    return [
        Element(children=[each for point in points[at : at + size] for each in point])
        for at in range(0, len(points), size)
    ]


def what_puts_it_right(points: list[Element]) -> list[Element]:
    """Of the points of a mistake, those under a label such as "The fix". All of them, if there is no such label."""
    language, right, is_right = any_language(), [], False
    for point in points:
        openings = (each.children[0] for each in point.walk() if each.tag in ("p", "li") and each.children)
        if labels := [each.text for each in openings if isinstance(each, Element) and each.tag == "strong"]:
            # "Why it feels right" is the mistake itself.
            is_right = language.has(Words.RIGHT, labels[-1]) and not language.has(Words.ASKS_WHY, labels[-1])
        right += [point] if is_right else []
    return right or points


def _pieces(element: Element) -> Iterator[Element]:
    for is_inline, run in groupby(element.children, lambda child: isinstance(child, str) or child.is_inline):
        if is_inline:
            yield from _sentences(list(run))
            continue
        for block in (each for each in run if isinstance(each, Element)):
            if block.tag in ("ul", "ol") and not block.has_class("footnotes"):
                yield from _items(block)
            elif block.tag == "p":
                yield from _pieces(block)
            elif block.tag == "div" and set(block.attributes) <= {"dir"}:
                yield from (block.holding([piece]) for piece in _pieces(block))
            else:
                yield block


def _items(listing: Element) -> Iterator[Element]:
    start = listing.attributes.get("start", "")
    items = (each for each in listing.children if isinstance(each, Element))
    for number, item in enumerate(items, int(start) if start.isdecimal() else 1):
        yield Element(listing.tag, {**listing.attributes, "start": str(number)}, [item])


def _sentences(run: list[Element | str]) -> Iterator[Element]:
    """A line that opens with a label in bold is a point of its own too."""
    sentences = [Element("p")]
    for at, child in enumerate(run):
        if isinstance(child, str):
            first, *others = _split(child)
            sentences[-1].children += [first] if first else []
            sentences += (Element("p", children=[other]) for other in others)
        elif child.tag == "br" and any(
            isinstance(each, Element) and each.tag == "strong" for each in run[at + 1 : at + 2]
        ):
            sentences.append(Element("p"))
        else:
            sentences[-1].children.append(child)
    return (sentence for sentence in sentences if sentence.text)


def _split(text: str) -> list[str]:
    masked = FORMULA.sub(lambda formula: (_INLINE if formula[1] else _DISPLAYED) * len(formula[0]), text)
    cuts = [0]
    for found in _BREAK.finditer(masked):
        if found["sure"] or not masked.isascii() or len(masked[cuts[-1] : found.start()].split()) >= _SHORTEST_SENTENCE:
            cuts.append(found.end())
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _leads_on(piece: Element, following: Element) -> bool:
    if piece.tag in ("ul", "ol"):
        return False
    bold = "".join(each.text for each in piece.walk() if each.tag == "strong")
    is_a_title = piece.text == bold or re.fullmatch("h[1-6]|hr", piece.tag) is not None
    leads_to_a_formula = "\\[" not in piece.html and following.text.startswith("$") and "\\[" in following.html
    return is_a_title or piece.text.endswith((":", "：")) or leads_to_a_formula


def _only_adds(piece: Element) -> bool:
    """A picture, the footnotes, a legend, or the rest of a sentence."""
    if not piece.text or piece.has_class("footnotes"):
        return True
    goes_on = piece.text[0].islower() or piece.text[0] in ".,;" or any_language().opens(Words.LEGEND, piece.text)
    return piece.tag == "p" and goes_on and not _ITEM.match(piece.text)
