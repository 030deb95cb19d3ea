"""A card's HTML as a tree, so that it can be cut into marks and cleared of what paper must not hold."""

import base64
import mimetypes
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from drillbook.model.rendered_card import Media
from drillbook.notes.vault.vault import Vault

_VOID = frozenset(("br", "hr", "img", "wbr", "col", "source"))
_INLINE = frozenset("a b i u s em strong mark span code sub sup small del ins kbd ruby rt font wbr br".split())
_DEEPEST = 100  # tags below this are dropped, and their text is kept
_UNSEEN = ("href", "title", "alt")  # a link's target may be the answer
_SOUND = re.compile(r"\[sound:[\w.-]+\]")
FORMULA = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", re.DOTALL)


@dataclass
class Element:
    """An element with no `tag` only holds its children."""

    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)

    @property
    def is_inline(self) -> bool:
        return self.tag in _INLINE

    def has_class(self, name: str) -> bool:
        return name in self.attributes.get("class", "").split()

    def holding(self, children: Iterable["Element | str"]) -> "Element":
        """The same element with other children."""
        return Element(self.tag, self.attributes, list(children))

    def walk(self) -> Iterator["Element"]:
        """Itself, and all the elements in it."""
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def without(self, is_unwanted: Callable[["Element"], bool], instead: str = "") -> "Element":
        """A copy in which each unwanted element gives way to a text."""
        return self.holding(
            each if isinstance(each, str) else instead if is_unwanted(each) else each.without(is_unwanted, instead)
            for each in self.children
        )

    @property
    def html(self) -> str:
        inner = "".join(escape(each, quote=False) if isinstance(each, str) else each.html for each in self.children)
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes.items())
        if self.tag in _VOID:
            return f"<{self.tag}{attributes}>"
        return f"<{self.tag}{attributes}>{inner}</{self.tag}>" if self.tag else inner

    @property
    def text(self) -> str:
        """Its words, with each formula between dollar signs."""
        return FORMULA.sub(lambda found: f"${' '.join((found[1] or found[2] or '').split())}$", self._raw_text).strip()

    @property
    def _raw_text(self) -> str:
        inner = "".join(each if isinstance(each, str) else each._raw_text for each in self.children)
        return "\n" if self.tag == "br" else inner if self.is_inline or not self.tag else f"{inner}\n"


class _TreeBuilder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element()]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if len(self.open) < _DEEPEST:
            element = Element(tag, {name: value or "" for name, value in attrs if name not in _UNSEEN})
            self.open[-1].children.append(element)
            self.open += () if tag in _VOID else (element,)

    def handle_endtag(self, tag: str) -> None:
        places = [at for at, element in enumerate(self.open) if element.tag == tag]
        if places:
            del self.open[places[-1] :]

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def parse(html: str, media: Iterable[Media], vault: Vault) -> Element:
    """With its pictures in it, and with no link and no sound."""
    builder = _TreeBuilder()
    builder.feed(_SOUND.sub('<span class="missing">a recording</span>', html))
    builder.close()
    by_name = {item.name: item for item in media}
    for element in builder.open[0].walk():
        if item := by_name.get(element.attributes.get("src", "")):
            data = vault.index.path(item.source).read_bytes() if item.source else item.text.encode()
            element.attributes["src"] = (
                f"data:{mimetypes.guess_type(item.name)[0]};base64,{base64.b64encode(data).decode()}"
            )
    return builder.open[0]


def as_seen(side: Element) -> Element:
    """Less all that a card's front holds and does not show: lines to uncover, a box's key, a folded answer."""

    def is_unseen(element: Element) -> bool:
        is_folded = element.tag == "details" and "open" not in element.attributes
        is_styled_away = re.search(r"display:\s*none|visibility:\s*hidden", element.attributes.get("style", ""))
        return element.tag == "template" or "hidden" in element.attributes or is_folded or bool(is_styled_away)

    return side.without(is_unseen)


def is_printable(side: Element) -> bool:
    """Whether paper can show all of it."""
    return not any(element.has_class("missing") or element.tag in ("audio", "video") for element in side.walk())
