"""markdown-it tries every rule at every place. With this index it tries only those that can start there."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from drillbook.notes.markdown.spans import OPEN

Rule = Callable[..., bool]
Picker = Callable[[dict[str, list[Rule]], list[Rule]], Rule]  # from the rules by character, and the others

# A rule that is not listed is tried everywhere.
_BLOCK_OPENERS = {
    "callout_title": "[",
    "fenced_block": OPEN,
    "blockquote": ">",
    "hr": "*-_",
    "list": "*-+0123456789",
    "footnote_definition": "[",
    "reference": "[",
    "html_block": "<",
    "heading": "#",
}
_INLINE_OPENERS = {
    "inline_span": OPEN,
    "newline": "\n",
    "typed_code": "\\*_[",
    "escape": "\\",
    "backticks": "`",
    "strikethrough": "~",
    "emphasis": "*_",
    "footnote_reference": "[^",
    "link": "[",
    "image": "!",
    "autolink": "<",
    "html_inline": "<",
    "entity": "&",
    "furigana": "{",
    "highlight": "=",
    "bare_url": ":",
}
# Where a run of plain text ends. A link's label ends at its bracket.
_END_OF_TEXT = re.compile(rf"[{OPEN}\n\\`*_\[\]<&{{]|~~|==|\^\[|!\[|://")


def index_rules(markdown: MarkdownIt) -> None:
    """Call it last: a rule that is added later is not used."""
    markdown.block.ruler = _IndexedRuler(markdown.block.ruler, _BLOCK_OPENERS, _block_picker)
    markdown.inline.ruler = _IndexedRuler(markdown.inline.ruler, _INLINE_OPENERS, _inline_picker)
    markdown.inline.terminator_re = _END_OF_TEXT


class _IndexedRuler(Ruler[Any]):
    """Gives markdown-it one rule for each chain, which picks among those of `ruler`."""

    def __init__(self, ruler: Ruler[Any], openers: dict[str, str], picker: Picker) -> None:
        super().__init__()
        self._names = ruler.get_active_rules()
        name_of = dict(zip(ruler.getRules(""), self._names, strict=True))
        self._chains: dict[str, list[Rule]] = {}
        for chain in ("", "paragraph", "reference", "blockquote", "list"):
            rules = [(rule, openers.get(name_of[rule])) for rule in ruler.getRules(chain)]
            by_character = {
                character: [rule for rule, own in rules if own is None or character in own]
                for character in "".join(openers.values())
            }
            self._chains[chain] = [picker(by_character, [rule for rule, own in rules if own is None])]

    def getRules(self, chainName: str = "") -> list[Rule]:
        return self._chains[chainName]

    def get_active_rules(self) -> list[str]:
        return self._names


def _block_picker(by_character: dict[str, list[Rule]], others: list[Rule]) -> Rule:
    def pick(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        first = state.bMarks[start] + state.tShift[start]
        for rule in by_character.get(state.src[first : first + 1], others):  # noqa: SIM110 - quicker than any()
            if rule(state, start, end, silent):
                return True
        return False

    return pick


def _inline_picker(by_character: dict[str, list[Rule]], others: list[Rule]) -> Rule:
    def pick(state: StateInline, silent: bool) -> bool:
        for rule in by_character.get(state.src[state.pos], others):  # noqa: SIM110
            if rule(state, silent):
                return True
        return False

    return pick
