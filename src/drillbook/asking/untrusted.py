"""Makes what a model or a server says fit to store and to print."""

import re
import unicodedata

from drillbook.notes.vault.text import clean, whole_characters

_JOINERS = "\u200c\u200d"  # which Persian and the scripts of India need
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
_BACKSLASH_MATHS = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
# With one backslash, JSON reads \frac as a form feed and "rac".
_EATEN_LETTERS = {"\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}
_EATEN = re.compile(r"[\x08\f\n\r\t](?=[a-z])")
_TWICE_ESCAPED = re.compile(r"(?<!\\)\\\\(?=[A-Za-z]{2})")


def plain_line(text: str) -> str:
    """On one line, with no character that a terminal obeys or that turns the text round."""
    spaced = " ".join(clean(whole_characters(text)).split())
    return "".join(c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf")).strip()


def line_with_formulas(text: str) -> str:
    """The same, with its formulas between dollars and with the backslashes that JSON's escapes took or doubled."""

    def mended(formula: re.Match[str]) -> str:
        return _TWICE_ESCAPED.sub(r"\\", _EATEN.sub(lambda eaten: "\\" + _EATEN_LETTERS[eaten[0]], formula[0]))

    with_dollars = _BACKSLASH_MATHS.sub(lambda found: f"${(found[1] or found[2]).strip(' ')}$", text)
    return plain_line(_FORMULA.sub(mended, with_dollars))
