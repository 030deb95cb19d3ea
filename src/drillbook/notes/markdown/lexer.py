"""Finds a note's verbatim spans in one pass from left to right, and masks them."""

import re
from collections.abc import Sequence

from drillbook.notes.markdown.backslash_maths import end_of_maths
from drillbook.notes.markdown.dollars import is_display_maths, is_inline_maths
from drillbook.notes.markdown.spans import CLOSE, CONTAINER, OPEN, Masked, Span, SpanKind, leading, quote_depth, unquote

# The commonest spans are taken whole; at any other mark, a handler decides.
_TRIGGER = re.compile(
    r"\$(?=[^\s$])(?P<maths>(?:[^\\$\n]++|\\.)++)(?<!\s)\$(?!\d)|`(?P<code>[^`\n ][^`\n]*+)`(?!`)|"
    r"\[(?<!!\[)\[(?P<link>[^\[\]\n]{1,1000}+)\]\]|\\|`|~|\$|%|<|\[|#|\^|/"
)
_KINDS: dict[str, SpanKind] = {"maths": "maths", "code": "code", "link": "link"}
_BACKTICKS = re.compile(r"`+")
_FENCE_MARKS = re.compile(r"`{3,}|~{3,}")
_UP_TO_DOLLAR = re.compile(r"(?:[^\\$]++|\\.)*+\$", re.DOTALL)
_UP_TO_DOLLARS = re.compile(r"(?:[^\\$]++|\\.|\$(?!\$))*+\$\$", re.DOTALL)
_WIKILINK = re.compile(r"\[\[([^\[\]\n]{1,1000}+)\]\]")
_TAG = re.compile(r"#((?:[\w/-]|[^\x00-\xbf\s\u2000-\u206f\u3000-\u303f\uff01-\uff20\ufdd0-\ufdef])+)")
_BLOCK_ID = re.compile(r"\^([A-Za-z0-9-]++)(?=[ \t]*+(?:\n|$|<!--))")
_BASE = re.compile(r"(?:[^$]\$|[`)]|\b[a-z]{1,2} )\Z")  # of a power, as in `$x$^2` and `cm ^3`
_HTML_TAG = re.compile(r"""</?[A-Za-z][\w-]*+(?:\s++[\w:-]++=(?:"[^"<\n]*+"|'[^'<\n]*+'))*+\s*+/?>""")
_REST_OF_URL = re.compile(r"//[^\s<>()\[\]`]*+")


def mask(text: str, numbers: Sequence[int] | None = None) -> Masked:
    """`numbers` gives the place in the file of each line of `text`, where they are not simply 1, 2, 3…"""
    return _Lexer(text, numbers or range(1, text.count("\n") + 2)).run()


class _Lexer:
    def __init__(self, text: str, numbers: Sequence[int]) -> None:
        self.text, self.numbers = text, numbers
        self.result = Masked([], [], [], [], [])
        self.pieces: list[str] = []
        self.copied = 0
        self.row, self.row_start, self.row_end = -1, 0, -1
        self.prefix: str | None = None
        self.rows_swallowed: set[int] = set()
        self.rows_with_comments: set[int] = set()
        # A search that failed is never run again over the same text, which keeps the pass linear.
        self.absent_until: dict[str, int] = {}

    def run(self) -> Masked:
        text, spans, position = self.text, self.result.spans, 0
        while trigger := _TRIGGER.search(text, position):
            start, position = trigger.span()
            if (kind := trigger.lastgroup) is None:
                position = _HANDLERS[trigger[0]](self, start)
                continue
            if start > self.row_end:
                self.move_to(start)
            self.pieces += (text[self.copied : start], f"{OPEN}{len(spans)}{CLOSE}")
            spans.append(Span(_KINDS[kind], trigger[kind], trigger[0], self.numbers[self.row]))
            self.copied = position
        self.pieces.append(self.text[self.copied :])
        if not (self.rows_swallowed or self.rows_with_comments):
            self.result.lines.extend("".join(self.pieces).split("\n"))
            self.result.numbers.extend(self.numbers)
            return self.result
        rows = (row for row in range(len(self.numbers)) if row not in self.rows_swallowed)
        for row, line in zip(rows, "".join(self.pieces).split("\n"), strict=True):
            if row not in self.rows_with_comments or line.strip(" \t>"):
                self.result.lines.append(line)
                self.result.numbers.append(self.numbers[row])
        return self.result

    def move_to(self, position: int) -> None:
        while position > self.row_end:
            self.row, self.row_start, self.prefix = self.row + 1, self.row_end + 1, None
            self.row_end = self.end_of_line(self.row_start)

    def end_of_line(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def container(self) -> str:
        if self.prefix is None:
            self.prefix = leading(CONTAINER, self.text, self.row_start)
        return self.prefix

    def replace(self, start: int, end: int, replacement: str) -> int:
        self.move_to(start)
        self.pieces += (self.text[self.copied : start], replacement)
        self.copied = end
        if end > self.row_end:
            self.rows_swallowed.update(range(self.row + 1, self.row + 1 + self.text.count("\n", start, end)))
        return end

    def emit(self, kind: SpanKind, start: int, end: int, text: str, markdown: str = "", language: str = "") -> int:
        self.move_to(start)
        spans = self.result.spans
        spans.append(Span(kind, text, markdown or self.text[start:end], self.numbers[self.row], language))
        return self.replace(start, end, f"{OPEN}{len(spans) - 1}{CLOSE}")

    def escape(self, start: int) -> int:
        opener = self.text[start + 1 : start + 2]
        end = end_of_maths(self.text, start) if opener in ("(", "[") else None
        if end is None:
            return start + 2
        self.move_to(start)
        return self.maths(start, end, 2, opener == "[")

    def maths(self, start: int, end: int, marks: int, display: bool) -> int:
        """`marks` is the length of each delimiter. The quote marks before its later lines are no part of it."""
        first, *rest = self.text[start:end].split("\n")
        markdown = "\n".join([first, *(unquote(line, quote_depth(self.container())) for line in rest)])
        return self.emit("display" if display else "maths", start, end, markdown[marks:-marks], markdown)

    def slash(self, start: int) -> int:
        in_url = self.text[start - 1 : start] == ":"
        return start + (len(leading(_REST_OF_URL, self.text, start)) if in_url else 0) + 1

    def backtick(self, start: int) -> int:
        if (end := self.fence(start)) is not None:
            return end
        marks = leading(_BACKTICKS, self.text, start)
        inside = start + len(marks)
        if self.absent_until.get(marks, -1) < start:
            for run in _BACKTICKS.finditer(self.text, inside, self.row_end):
                if run[0] == marks:
                    code = self.text[inside : run.start()]
                    padded = code[0] == code[-1] == " " and code.strip()
                    return self.emit("code", start, run.end(), code[1:-1] if padded else code)
            self.absent_until[marks] = self.row_end
        return inside

    def tilde(self, start: int) -> int:
        return self.fence(start) or start + 1

    def fence(self, start: int) -> int | None:
        self.move_to(start)
        if start != self.row_start + len(self.container()) or not (marks := leading(_FENCE_MARKS, self.text, start)):
            return None
        info = self.text[start + len(marks) : self.row_end].strip()
        if marks[0] in info:
            return None
        depth = self.container().count(">")
        indent = len(self.container().rpartition("> " if "> " in self.container() else ">")[2])
        body: list[str] = []
        end = self.row_end
        while end < len(self.text):
            line = self.text[end + 1 : self.end_of_line(end + 1)]
            if depth and not line.strip():
                break
            end += len(line) + 1
            line = unquote(line, depth)
            if (bare := line.strip()).startswith(marks) and not bare.strip(marks[0]):
                break
            body.append(line[min(indent, len(line) - len(line.lstrip(" \t"))) :])
        else:
            self.result.unclosed.append((self.numbers[self.row], marks))
        language = info.split()[0].lower() if info else ""
        return self.emit("fence", start, end, "\n".join(body), "\n".join([marks + info, *body, marks]), language)

    def dollar(self, start: int) -> int:
        display = self.text.startswith("$$", start)
        marks = "$$" if display else "$"
        inside = start + len(marks)
        found = None
        if marks not in self.absent_until:
            found = (_UP_TO_DOLLARS if display else _UP_TO_DOLLAR).match(self.text, inside)
        self.move_to(start)
        if found is None:
            self.absent_until[marks] = len(self.text)
        else:
            content, end = found[0][: -len(marks)], found.end()
            depth = quote_depth(self.container()) if "\n" in content else 0
            if is_display_maths(content, depth > 0) if display else is_inline_maths(content, self.text[end : end + 1]):
                return self.maths(start, end, len(marks), display)
        if display:
            self.result.unclosed.append((self.numbers[self.row], marks))
        return inside

    def percent(self, start: int) -> int:
        return self.comment(start, "%%", "%%") if self.text.startswith("%%", start) else start + 1

    def angle(self, start: int) -> int:
        if self.text.startswith("<!--", start):
            return self.comment(start, "<!--", "-->")
        return start + (len(leading(_HTML_TAG, self.text, start)) or 1)

    def comment(self, start: int, opener: str, closer: str) -> int:
        inside = start + len(opener)
        stop = -1 if closer in self.absent_until else self.text.find(closer, inside)
        if stop < 0:
            self.absent_until[closer] = len(self.text)
            return inside
        content, end = self.text[inside:stop], stop + len(closer)
        if content.startswith("SR:"):
            return self.emit("schedule", start, end, content[3:])
        if content.startswith("ID:") and content[3:].strip().isdigit():
            return self.emit("block_id", start, end, content[3:].strip())
        self.move_to(start)
        self.rows_with_comments.add(self.row)
        self.result.comments.append((self.numbers[self.row], content.strip()))
        return self.replace(start, end, "")

    def bracket(self, start: int) -> int:
        link = _WIKILINK.match(self.text, start)
        if link is None:
            return start + 1
        if start > self.copied and self.text[start - 1] == "!":
            return self.emit("embed", start - 1, link.end(), link[1])
        return self.emit("link", start, link.end(), link[1])

    def hash(self, start: int) -> int:
        tag = _TAG.match(self.text, start) if start == 0 or self.text[start - 1] in " \t\n>" else None
        if tag is None or tag[1].isdigit():
            return start + 1
        return self.emit("tag", start, tag.end(), tag[1])

    def caret(self, start: int) -> int:
        block_id = _BLOCK_ID.match(self.text, start)
        if block_id is None or not (start == self.copied or self.text[start - 1] in " \t\n>"):
            return start + 1
        if len(block_id[1]) < 3 and _BASE.search(self.text, max(0, start - 4), start):
            return start + 1
        return self.emit("block_id", start, block_id.end(), block_id[1])


_HANDLERS = {
    "\\": _Lexer.escape,
    "/": _Lexer.slash,
    "`": _Lexer.backtick,
    "~": _Lexer.tilde,
    "$": _Lexer.dollar,
    "%": _Lexer.percent,
    "<": _Lexer.angle,
    "[": _Lexer.bracket,
    "#": _Lexer.hash,
    "^": _Lexer.caret,
}
