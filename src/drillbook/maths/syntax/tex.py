"""Cuts a formula as it is written, for the parts that a card shows."""

import re
from functools import cache, lru_cache

from drillbook.maths.syntax.tokens import COMMAND, TOKEN

_COMMENT = re.compile(r"(\\.)|%[^\n]*", re.DOTALL)
_LAYOUT = re.compile(
    r"\\(?:tag|label)\*?\s*\{(?:[^{}]|\{[^{}]*\})*+\}|\\(?:nonumber|notag|displaystyle|[Ll]arge|LARGE|[Hh]uge)\b"
)
_TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*+)\}")
_ROW_GAP = re.compile(r"\A\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")
_SPACING = re.compile(r"\\(?:left|right|q?quad|[Bb]igg?[lr]?|boxed|limits)(?![A-Za-z])|\\[,;:! ]|[\s{}&~]")
_OPENING = re.compile(r"\\(?:begin|left(?![A-Za-z]))")
_CLOSING = re.compile(r"\\(?:end|right(?![A-Za-z]))")
_OPENERS = frozenset(("{", "(", "[", r"\{", r"\langle"))
_CLOSERS = frozenset(("}", ")", "]", r"\}", r"\rangle"))
ROW_ENVIRONMENTS = frozenset(("align", "aligned", "split", "flalign", "eqnarray", "gather", "gathered", "multline"))


def without_comments(tex: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", tex) if "%" in tex else tex


def without_layout(tex: str) -> str:
    """The formula less its tags, labels and sizes."""
    return _LAYOUT.sub(" ", tex).strip()


def tag_of(tex: str) -> str:
    """What the formula's `\\tag` holds, or nothing."""
    found = _TAG.search(tex)
    return found[1].strip("() ") if found else ""


@lru_cache(maxsize=256)  # each test of a formula or of its sides asks again
def fingerprint(tex: str) -> str:
    """A text that is equal for two formulas that differ only in spacing, braces and boxes."""
    return _SPACING.sub("", without_layout(tex)).rstrip(".,;")


@cache
def _marks(separators: tuple[str, ...]) -> re.Pattern[str]:
    """The tokens that nest or may separate. A \\left or \\right comes with its delimiter, to be counted once."""
    characters = (*"{}()[]", *(separator for separator in separators if len(separator) == 1))
    sized = rf"\\(?:left|right)(?![A-Za-z])\s*+(?:{TOKEN.pattern})?"
    # With a literal at the start of each alternative, the search skips the rest of the text.
    return re.compile("|".join((sized, COMMAND, r"%[^\n]*", *map(re.escape, characters))), re.DOTALL)


@lru_cache(maxsize=4096)
def _nesting(token: str, brackets: bool) -> int:
    if token == "{" or _OPENING.match(token) or (brackets and token in _OPENERS):
        return 1
    return -1 if token == "}" or _CLOSING.match(token) or (brackets and token in _CLOSERS) else 0


def split_at(tex: str, separators: tuple[str, ...], brackets: bool = True) -> list[str]:
    """Pieces and the separators between them, alternately. Groups, environments and `brackets` are not cut."""
    if not any(map(tex.__contains__, separators)):
        return [tex]
    parts, start, depth = [], 0, 0
    for token in _marks(separators).finditer(tex):
        text = token[0]
        if step := _nesting(text, brackets):
            depth += step if depth + step >= 0 else 0
        elif not depth and text in separators:
            parts += [tex[start : token.start()], text]
            start = token.end()
    parts.append(tex[start:])
    return parts


def rows_of(body: str) -> list[str]:
    """The rows of what stands inside an environment, less the empty ones."""
    rows = (_ROW_GAP.sub("", row).strip() for row in split_at(body, (r"\\", r"\cr"), brackets=False)[::2])
    return [row for row in rows if row.strip("& \n\t")]
