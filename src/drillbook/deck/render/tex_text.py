"""Text in a formula.

Inside `\\text{…}`, Obsidian's MathJax reads commands and Anki's shows them as typed. Outside, some characters fail.
"""

import re
import unicodedata

from drillbook.maths.syntax.tokens import group_end

_TEXT_COMMAND = r"\\(?:text(?:rm|bf|it|sf|tt|up|normal)?|[mhf]box|tag\*?)\s*(?=\{)"
_TEXT = re.compile(_TEXT_COMMAND)
_ACCENTS = dict(zip("`'^~=.\"c", "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0327", strict=True))
_SYMBOLS = {
    **{character: character for character in "_%&# "},
    **{",": "\u2009", ":": "\u2005", ";": "\u2005", "!": "", "quad": "\u2003", "qquad": "\u2003\u2003"},
    **{"ldots": "…", "dots": "…", "textbackslash": "\\\\", "textunderscore": "_", "ss": "ß", "S": "§"},
}
_PIECE = re.compile(
    rf"\$(?:[^\\$]|\\.)*+\$|\\\(.*?\\\)|(?P<styled>{_TEXT_COMMAND}|\\(?:emph|underline)\s*(?=\{{))|"
    r"\\(?P<accent>[`'^~=.\"]|c(?=\{))(?:\{(?P<braced>[A-Za-z])\}|(?P<letter>[A-Za-z]))|"
    r"\\(?P<word>[A-Za-z]++)(?:\{\}| *+)|\\(?P<sign>.)",
    re.DOTALL,
)
# MathJax 3.2.2 has no class for these, and fails on the whole formula: phonetic letters, currency signs and more.
_UNCLASSED = re.compile(
    "[\x80-\x9f\u0250-\u02af\u1a21-\u1aaf\u20a0-\u20ff\u2400-\u245f\u2de1-\u2dff\u2fe0-\u2fef\ua4a0-\ua4cf"
    "\ue000-\uf8ff\U0001d260-\U0001d35f\U0001d380-\U0001d3ff\U0001d800-\U0001deff\U0001fa00-\U0001ffff"
    "\U0002fa20-\U0010ffff]"
)
_DEEPEST = 4  # \text inside \text


def with_plain_text(tex: str, depth: int = 0) -> str:
    """The formula with the commands in its text groups replaced by what they stand for, and its odd signs as text."""
    pieces: list[str] = []
    position = 0
    while depth < _DEEPEST and (command := _TEXT.search(tex, position)):
        end = group_end(tex, command.end())
        if end < 0:
            break
        pieces += _signs_as_text(tex[position : command.end()]), _plain(tex[command.end() : end], depth)
        position = end
    return "".join([*pieces, _signs_as_text(tex[position:])])


def _signs_as_text(maths: str) -> str:
    return _UNCLASSED.sub(r"{\\text{\g<0>}}", maths)


def _plain(group: str, depth: int) -> str:
    pieces: list[str] = []
    position = 0
    while found := _PIECE.search(group, position):
        text, end = found[0], found.end()
        if found["styled"]:  # which Anki reads only as maths
            end = max(end, group_end(group, end))
            inside = group[found.end() : end]
            styled = rf"\underline{{\text{inside}}}" if "underline" in text else text.replace("emph", "textit") + inside
            text = f"${with_plain_text(styled, depth + 1)}$"
        elif found["accent"]:
            text = unicodedata.normalize("NFC", (found["braced"] or found["letter"]) + _ACCENTS[found["accent"]])
        elif name := found["word"] or found["sign"]:
            text = _SYMBOLS.get(name, text)
        else:
            text = with_plain_text(text, depth + 1)
        pieces += group[position : found.start()], text
        position = end
    return "".join([*pieces, group[position:]])
