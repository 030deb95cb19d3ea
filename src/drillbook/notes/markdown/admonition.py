"""The Admonition plugin's fences, such as ```ad-question, rewritten as the callouts that they show."""

import re
from collections.abc import Sequence

from drillbook.model import limits
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import CONTAINER, Span, continuation, leading

_OPENING = re.compile(r"(?:```|~~~) *ad-", re.IGNORECASE)
_PARAMETER = re.compile(r"(title|collapse|icon|color|metadata):(.*)")


def with_callouts(text: str, numbers: Sequence[int] | None) -> tuple[str, Sequence[int] | None]:
    """The text with a callout for each admonition, and the number in the file of each of its lines."""
    for _ in range(limits.NESTED_ADMONITIONS):
        if "ad-" not in text or not _OPENING.search(text):
            break
        fences = [span for span in mask(text).spans if span.kind == "fence" and span.language.startswith("ad-")]
        if not fences:
            break
        lines = text.split("\n")
        rewritten: list[str | None] = list(lines)
        for fence in fences:
            rows = _callout(fence, lines)
            rewritten[fence.line - 1 : fence.line - 1 + len(rows)] = rows
        numbered = zip(numbers or range(1, len(lines) + 1), rewritten, strict=True)
        numbers = [number for number, line in numbered if line is not None]
        text = "\n".join(line for line in rewritten if line is not None)
    return text, numbers


def _callout(fence: Span, lines: list[str]) -> list[str | None]:
    """A line for each of the fence's, or None where one is dropped. A fence that is never closed stays as it is."""
    _, *body, marks = fence.markdown.split("\n")
    first = fence.line - 1
    last = first + len(body) + 1
    if last >= len(lines) or marks not in lines[last]:
        return []
    parameters: dict[str, str] = {}
    for line in body:
        if (found := _PARAMETER.match(line)) is None or found[1] in parameters:
            break
        parameters[found[1]] = found[2].strip()
    container = leading(CONTAINER, lines[first])
    indent = continuation(container)
    fold = "" if parameters.get("collapse", "none") in ("none", "open") else "-"
    header = f"{container}> [!{fence.language.removeprefix('ad-')}]{fold} {parameters.get('title', '')}"
    # Only a blank line parts two quotes, but before anything else it would end the answer that holds this one.
    following = lines[last + 1].removeprefix(indent).lstrip() if last + 1 < len(lines) else ""
    closing = indent if following.startswith((">", "```", "~~~")) else f"{indent}>" if following else None
    quoted = (f"{indent}> {line}" for line in body[len(parameters) :])
    return [header, *[None] * len(parameters), *quoted, closing]
