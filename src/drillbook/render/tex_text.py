"""The inside of `\\text{…}`. Obsidian's MathJax reads commands there, and Anki's shows them as typed."""

import re
import unicodedata

from drillbook.maths.tokens import group_end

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
_DEEPEST = 4  # \text inside \text


def with_plain_text(tex: str, depth: int = 0) -> str:
    """The formula with the commands in its text groups replaced by what they stand for."""
    pieces: list[str] = []
    position = 0
    while depth < _DEEPEST and (command := _TEXT.search(tex, position)):
        end = group_end(tex, command.end())
        if end < 0:
            break
        pieces += tex[position : command.end()], _plain(tex[command.end() : end], depth)
        position = end
    return "".join([*pieces, tex[position:]])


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
