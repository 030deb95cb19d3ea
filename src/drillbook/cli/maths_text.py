"""Text with TeX in it, as lines that read well in a terminal."""

import re
import unicodedata

_MATRIX = re.compile(r"\\begin\{[bp]matrix\}(.*?)\\end\{[bp]matrix\}", re.DOTALL)
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_SCRIPT = re.compile(r"([\^_])(?:\{([^{}]*)\}|(\w))")
_ACCENT = re.compile(r"\\(hat|bar|tilde) ?\{?(\\?\w+?\b|\w)\}?")
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_SCRIPTS = {
    "^": dict(zip("0123456789-+T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀ", strict=True)),
    "_": dict(zip("0123456789ixj", "₀₁₂₃₄₅₆₇₈₉ᵢₓⱼ", strict=True)),
}
_SYMBOLS = {
    **{"cdot": "·", "times": "×", "neq": "≠", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "approx": "≈", "sum": "Σ"},
    **{"nabla": "∇", "sqrt": "√", "perp": "⊥", "pm": "±", "dots": "…", "top": "T", "quad": "  ", "|": "‖", "%": "%"},
    **dict.fromkeys(("left", "right", "operatorname", "text", "mathbf", "mathrm", ",", ";", "!", " "), ""),
}


def terminal_text(text: str) -> str:
    paragraphs = []
    for index, part in enumerate(text.split("$$")):
        for line in [part.replace("\n", " ")] if index % 2 else filter(str.strip, part.split("\n")):
            pieces = ["    ", line] if index % 2 else line.strip().split("$")
            columns = [box for at, piece in enumerate(pieces) for box in (_boxes(piece) if at % 2 else [[piece]])]
            paragraphs.append(_side_by_side(columns))
    return "\n".join(paragraphs)


def _boxes(tex: str) -> list[list[str]]:
    return [_matrix(part) if index % 2 else [_flat(part)] for index, part in enumerate(_MATRIX.split(tex))]


def _matrix(body: str) -> list[str]:
    rows = [[_flat(cell).strip() for cell in row.split("&")] for row in body.split("\\\\") if row.strip()]
    widths = [
        max(len(row[column]) for row in rows if column < len(row)) for column in range(max(map(len, rows), default=0))
    ]
    ends = ["[]"] if len(rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    lines = ("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=False)) for row in rows)
    return [f"{pair[0]} {line} {pair[1]}" for line, pair in zip(lines, ends, strict=False)] or [""]


def _flat(tex: str) -> str:
    def grouped(part: str) -> str:
        return part if re.fullmatch(r"-?[\w.]+", part) else f"({part})"

    def script(found: re.Match[str]) -> str:
        content, table = found[2] or found[3] or "", _SCRIPTS[found[1]]
        return "".join(map(table.__getitem__, content)) if set(content) <= table.keys() else found[1] + grouped(content)

    tex = re.sub(
        r"\\([A-Za-z]+|.)",
        lambda found: found[0] if found[1] in _ACCENTS or "frac" in found[1] else _symbol(found[1]),
        tex,
    )
    tex = _SCRIPT.sub(script, _ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], tex))
    while (shorter := _FRACTION.sub(lambda found: f"{grouped(found[1])}/{grouped(found[2])}", tex)) != tex:
        tex = shorter
    return tex.replace("{", "").replace("}", "")


def _symbol(name: str) -> str:
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return _SYMBOLS.get(name, name)


def _side_by_side(boxes: list[list[str]]) -> str:
    height = max(map(len, boxes))
    rows = [""] * height
    for box in boxes:
        width, top = sum(not unicodedata.combining(letter) for letter in box[0]), (height - len(box)) // 2
        for row in range(height):
            rows[row] += box[row - top] if 0 <= row - top < len(box) else " " * width
    return "\n".join(row.rstrip() for row in rows)
