"""Fills the `<<…>>` in a block's question and working, so that each number keeps its meaning."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from drillbook.drills.blocks.reading import PLACEHOLDER, DrillBlock, refusal
from drillbook.maths.syntax.tokens import TOKEN
from drillbook.maths.syntax.tree import Node
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK

_SLOT = re.compile("\ue000([0-9]+)\ue001")  # stands for a placeholder while the lexer looks for formulas
_STANDS_ALONE = re.compile(rf"(?:^|=|\\approx) *{_SLOT.pattern} *$")  # and so is shown with its unit
_LONE_DOLLAR = re.compile(r"(?<!\\)\$")
_PRICE = re.compile(r"(?<!\\)\$(?=[0-9][0-9.,]*+(?! *[-+=^_\\\ue000]|\w))|(?<=[0-9])\$|(?<=[0-9] )\$(?!\S*[\w\ue000])")
_BEFORE_A_FACTOR = re.compile(r"(?:\\(?:cdot|times|div)|[-+/)}\]]|(?<![\\A-Za-z])[A-Za-z]|[0-9]) *$")
_JOINS_DIGITS = re.compile(r"[0-9\ue001] *$")
_ARGUMENT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|\ue000[0-9]+\ue001|\w)"
_WANTS_AN_ARGUMENT = re.compile(
    rf"(?:[\^_]|\\(?:sqrt(?:\[[^\]]*\])?|[dt]?(?:frac|binom) *{_ARGUMENT}?|bar|hat|vec|overline|mathbf|boxed)) *$"
)
_UNKNOWN_FOLLOWS = re.compile(r" *(?:[a-ei-kn-rt-z](?![A-Za-z])|\(|\\(?:left|lambda|theta|alpha|pi|sin|cos|ln|sqrt))")


class _Piece(NamedTuple):
    text: str
    dollars: str  # that enclose it, if it is a formula


class BlockProse:
    """Lines of a block with their placeholders. Raises Refused for what would break a card."""

    def __init__(self, lines: Sequence[tuple[int, str]], block: DrillBlock) -> None:
        self.lines, self.block = lines, block
        self.slots: list[tuple[Node, int]] = []  # each with its line
        text = "\n".join(self._with_slots(*line) for line in lines)
        self.pieces = list(self._pieces(text))

    def _with_slots(self, line: int, text: str) -> str:
        def slot(found: re.Match[str]) -> str:
            self.slots.append((self.block.formula(found[1], line), line))
            return f"\ue000{len(self.slots) - 1}\ue001"

        text = PLACEHOLDER.sub(slot, re.sub("[\ue000\ue001]", "", text))
        if re.search(r"<<(?! )", text):
            raise refusal(line, "This << is never closed.", "Add the closing >>.")
        return text

    def _pieces(self, text: str) -> Iterator[_Piece]:
        masked, row = mask(_PRICE.sub(r"\\$", text) if len(_LONE_DOLLAR.findall(text)) % 2 else text), 0
        for at, piece in enumerate(MASK.split("\n".join(masked.lines))):
            span = masked.spans[int(piece)] if at % 2 else None
            written = span.markdown if span else piece
            if not span and (lone := _LONE_DOLLAR.search(piece := _PRICE.sub(r"\\$", piece))):
                line = self._line(row + piece.count("\n", 0, lone.start()))
                raise refusal(line, "This $ is never closed.", r"Close the formula, or write \$ for a dollar.")
            if span and span.kind in ("maths", "display"):
                braces = [token for token in TOKEN.findall(span.text) if token in ("{", "}")]
                if 2 * braces.count("{") != len(braces):
                    raise refusal(self._line(row), "The braces of this formula do not pair up.", "Add the missing one.")
                yield _Piece(span.text, "$$" if span.kind == "display" else "$")
            else:
                yield _Piece(written if span else piece, "")
            row += written.count("\n")

    def _line(self, row: int) -> int:
        return self.lines[min(row, len(self.lines) - 1)][0]

    def filled(self, shown: Callable[[Node, int], str]) -> str:
        """`shown` gives the TeX for a placeholder's expression, and is told its line."""
        values = [shown(*slot) for slot in self.slots]
        units = [self.block.unit_in_tex(node) for node, _ in self.slots]

        def piece(text: str, dollars: str) -> str:
            if not dollars:
                return _SLOT.sub(lambda slot: f"${values[int(slot[1])]}{units[int(slot[1])]}$", text)
            alone = _STANDS_ALONE.search(text)
            formula = _in_formula(text, values) + (units[int(alone[1])] if alone else "")
            return f"{dollars}{self.block.names.macros.expand(formula)}{dollars}"

        return "".join(piece(*each) for each in self.pieces).strip()


def _in_formula(tex: str, values: Sequence[str]) -> str:
    done, start = "", 0
    for slot in _SLOT.finditer(tex):
        done, value, start = done + tex[start : slot.start()], values[int(slot[1])], slot.end()
        before, after = tex[max(0, slot.start() - 60) : slot.start()], tex[slot.end() :]
        if _WANTS_AN_ARGUMENT.search(before):
            done += f"{{{value}}}"
            continue
        is_plain = " + " not in value and " - " not in value and not after.lstrip().startswith(("^", "!"))
        if is_plain and value[0] == "-" and before.rstrip().endswith("+"):
            done, before = done.rstrip()[:-1] + "- ", ""
            value = value[1:]
        if _needs_brackets(value, before, after):
            value = rf"\left({value}\right)"
        elif value in ("1", "-1") and _UNKNOWN_FOLLOWS.match(after) and not before.rstrip().endswith("/"):
            value = value[:-1]
        if value[:1].isalpha() or (not value and done[-1:].isalpha()):  # or a letter would join a command
            done += " "
        done += value
    return done + tex[start:]


def _needs_brackets(shown: str, before: str, after: str) -> bool:
    """Without them, -3 in `<<a>>^2` or 3 in `2<<a>>` would be another number."""
    if shown.startswith(r"\begin"):
        return False
    if after.lstrip().startswith(("^", "!")) and not shown.replace(".", "").isdigit():
        return True
    if before.rstrip().endswith("/") and len(shown) > 1 and not shown.isdigit():
        return True
    joins_digits = _JOINS_DIGITS.search(before) is not None or after.lstrip()[:1].isdigit()
    is_sum, is_alone = " + " in shown or " - " in shown, before.rstrip()[-1:] in ("", "=") and not after.strip()
    return (is_sum and not is_alone) or joins_digits or (shown[0] == "-" and bool(_BEFORE_A_FACTOR.search(before)))
