"""Text with TeX in it, as lines that read well in a terminal.

It rewrites the text and builds no tree, so that it also shows what our parser does not read, such as a limit or a set.
"""

import re
import unicodedata

from drillbook.maths.syntax import lexicon

_MATRIX = re.compile(r"\\begin\{[bp]matrix\}(.*?)\\end\{[bp]matrix\}", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{[A-Za-z*]+\}(?:\{[lcr| ]+\})?|&")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
# Each matches only where no group is left inside it, so nested ones are written from the inside out.
_INNERMOST = re.compile(
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}(?= *([\w(\\‖∇√]?))|\\sqrt\{([^{}]*)\}|([\^_])\{([^{}]*)\}"
)
_SCRIPT = re.compile(r"([\^_])([\w+])")
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308", "vec": "\u20d7"}
_ACCENTS |= {"widehat": "\u0302", "overline": "\u0304", "widetilde": "\u0303", "overrightarrow": "\u20d7"}
_ACCENT = re.compile(rf"\\({'|'.join(_ACCENTS)}) ?(?:\{{((?:[^{{}}]|\{{[^{{}}]*\}})+)\}}|(\w))")
_WRAPPER = re.compile(r"\\(?:text[a-z]*|math[a-z]+|operatorname|boldsymbol|pmb|(?:under|over)brace)(?:\{([^{}]*)\})?")
_BINOMIAL = re.compile(r"\\[dt]?binom\{([^{}]*)\}\{([^{}]*)\}")
_SCRIPTS = {
    "^": dict(zip("0123456789-+T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀ", strict=True)),
    "_": dict(zip("0123456789ixj", "₀₁₂₃₄₅₆₇₈₉ᵢₓⱼ", strict=True)),
}
_NAMES_AND_SIGNS = """
    cdot · times × div ÷ pm ± mp ∓ circ ∘ ne ≠ neq ≠ le ≤ leq ≤ ge ≥ geq ≥ lt < gt > approx ≈ sim ~ equiv ≡ propto ∝
    sum Σ prod ∏ int ∫ partial ∂ nabla ∇ infty ∞ perp ⊥ angle ∠ top T dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱
    in ∈ notin ∉ cap ∩ cup ∪ subset ⊂ subseteq ⊆ emptyset ∅ forall ∀ exists ∃ to → rightarrow → mapsto ↦
    implies ⇒ Rightarrow ⇒ iff ⇔ Leftrightarrow ⇔ varepsilon ε varphi φ ell ℓ
    langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ mid | lvert | rvert | | ‖ lVert ‖ rVert ‖ \\ ;
""".split()
_SYMBOLS = {
    **{command[1:]: "" for command in (*lexicon.IGNORED, r"\left", r"\right", "\\ ") if command != r"\$"},
    **dict(zip(_NAMES_AND_SIGNS[::2], _NAMES_AND_SIGNS[1::2], strict=True)),
    "quad": "  ",
    "qquad": "    ",
}


def terminal_text(text: str, prefix: str = "") -> str:
    """The text with its formulas written out. `prefix` goes before the first words, and indents the rest."""
    paragraphs: list[str] = []
    for index, part in enumerate(text.split("$$")):
        for line in [part.replace("\n", " ")] if index % 2 else filter(str.strip, part.split("\n")):
            pieces = ["    ", line] if index % 2 else line.strip().split("$")
            columns = [box for at, piece in enumerate(pieces) for box in (_boxes(piece) if at % 2 else [[piece]])]
            paragraphs.append(_side_by_side([[" " * len(prefix) if paragraphs else prefix], *columns]))
    return "\n".join(paragraphs)


def _boxes(tex: str) -> list[list[str]]:
    return [_matrix(part) if index % 2 else [_flat(part)] for index, part in enumerate(_MATRIX.split(tex))]


def _matrix(body: str) -> list[str]:
    rows = [[_flat(cell).strip() for cell in row.split("&")] for row in body.split("\\\\") if row.strip()]
    columns = range(max(map(len, rows), default=0))
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in columns]
    ends = ["[]"] if len(rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    lines = ("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=False)) for row in rows)
    return [f"{pair[0]} {line} {pair[1]}" for line, pair in zip(lines, ends, strict=False)] or [""]


def _grouped(part: str) -> str:
    return part if re.fullmatch(r"-?[\d.]+|\w|√\d+", part.strip()) else f"({part})"


def _script(mark: str, content: str) -> str:
    table = _SCRIPTS[mark]
    if set(content) <= table.keys():
        return "".join(map(table.__getitem__, content))
    return mark + (content if content.isalnum() else f"({content})")


def _group(found: re.Match[str]) -> str:
    if found[5]:
        return _script(found[5], found[6])
    if found[4] is not None:
        return f"√{_grouped(found[4])}"
    fraction = f"{_grouped(found[1])}/{_grouped(found[2])}"
    return f"({fraction})" if found[3] else fraction  # or the next factor would seem to be below the line


def _accented(found: re.Match[str]) -> str:
    text, accent = found[2] or found[3], _ACCENTS[found[1]]
    return accent.join(text) + accent if text.isalpha() else text[0] + accent + text[1:]


def _flat(tex: str) -> str:
    tex = _WRAPPER.sub(r"\1", re.sub(r"([\^_])(\\text\{[^{}]*\})", r"\1{\2}", tex))
    tex = _BINOMIAL.sub(r"C(\1, \2)", _ENVIRONMENT.sub("", tex))
    tex = _COMMAND.sub(
        lambda found: found[0] if found[1] in (*_ACCENTS, "sqrt") or "frac" in found[1] else _symbol(found[1]), tex
    )
    tex = _ACCENT.sub(_accented, tex)
    tex = _SCRIPT.sub(lambda found: _script(found[1], found[2]), tex)
    while (shorter := _INNERMOST.sub(_group, tex)) != tex:
        tex = shorter
    return re.sub(r"‖ (.*?) ‖", r"‖\1‖", tex.replace("{", "").replace("}", "").replace("∇ ", "∇"))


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
