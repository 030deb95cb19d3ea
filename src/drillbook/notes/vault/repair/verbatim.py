"""Mends the maths and the fences of a flattened line, and masks them."""

import itertools
import re

from drillbook.notes.markdown.dollars import reads_as_prose
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN, Masked, Span

_FENCE = re.compile(r"```([\w+-]*) (.*?) ?```")
_DOLLARS = re.compile(r"(?<!\\)\$\$")
_BARE_TEX = re.compile(r"\\[A-Za-z]{2,}|[\^_]\{|\\\\")
_INLINE = re.compile(r"\$[^$]*+\$|`[^`]*+`")
_END_OF_PROSE = re.compile(r"[^\W\d_]{3}\)?[.:] ")
_MERMAID_STATEMENT = re.compile(
    r"\[[^\]]*+\]|\([^)]*+\)|\{[^}]*+\}|\|[^|]*+\|"
    r"|(?P<gap>(?<![>|&-]) (?=(?:\w++(?:\[[^\]]*+\]|\([^)]*+\)+|\{[^}]*+\}+)? ?(?:--|==|-\.|->)|subgraph |end\b)))"
)


def reopen_formulas(line: str) -> tuple[str, int]:
    """Puts back each lost opening `$$`, without which all later prose would pair up as maths. Counts them."""
    pieces = _DOLLARS.split(line)
    restored, lost, inside = [], 0, False
    for piece, following in itertools.pairwise(pieces):
        if not inside and _is_prose(following) and (tail := _tex_at_end(piece)):
            restored += [piece.removesuffix(tail), "$$", tail, "$$"]
            lost += 1
        else:
            restored += [piece, "$$"]
            inside = not inside
    return "".join([*restored, pieces[-1]]), lost


def _is_prose(text: str) -> bool:
    return not text.strip() or text.lstrip().startswith(("**", "#", ">")) or reads_as_prose(text)


def _tex_at_end(text: str) -> str:
    start = max((found.end() for pattern in (_INLINE, _END_OF_PROSE) for found in pattern.finditer(text)), default=0)
    return text[start:] if _BARE_TEX.search(text, start) and not reads_as_prose(text[start:]) else ""


def mask_line(line: str, dollars_were_halved: bool) -> Masked:
    """The line with its verbatim spans masked. Where `$$ x $$` became `$ x $`, that is display maths again."""
    fences: list[Span] = []

    def set_aside(fence: re.Match[str]) -> str:
        code = _restore_code(fence[1], fence[2])
        fences.append(Span("fence", code, f"```{fence[1]}\n{code}\n```", 1, fence[1]))
        return "\ufdd9"

    masked = mask(_FENCE.sub(set_aside, line))
    spans = masked.spans
    if dollars_were_halved:
        spans = [_as_display(span) for span in spans]
    numbers = iter(range(len(spans), len(spans) + len(fences)))
    text = re.sub("\ufdd9", lambda _: f"{OPEN}{next(numbers)}{CLOSE}", " ".join(masked.lines))
    return masked._replace(lines=[text], spans=[*spans, *fences])


def unmask(masked: Masked, line: str) -> str:
    """The line as Markdown, with block ids and schedules kept, and a quoted fence quoted throughout."""
    text = MASK.sub(lambda found: masked.spans[int(found[1])].markdown, line)
    return text.replace("\n", "\n> ") if line.startswith(">") else text


def _as_display(span: Span) -> Span:
    if span.kind == "maths" and span.text[0] == span.text[-1] == " ":
        return span._replace(kind="display", markdown=f"$${span.text.strip()}$$")
    return span


def _restore_code(language: str, code: str) -> str:
    if language == "mermaid":
        return _MERMAID_STATEMENT.sub(lambda found: "\n" if found["gap"] else found[0], code)
    if language == "drill":
        return re.sub(r" (?=(?:pick|let|need|answer|trap|check|use|Q:|A:) )", "\n", code)
    # Code has no marks to go by. A comment that opens a line would otherwise hide all that follows it.
    return code.replace(" # ", "\n# ") if code.startswith("# ") else code
