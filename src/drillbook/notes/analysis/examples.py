"""Where a worked example begins. Its names keep their values until the next one does."""

import re

from drillbook.notes.markdown.document import Document

WORKED_WORDS = (
    "examples? exercises? problems? solutions? homework assignments? tasks? questions? quiz exams? e\\.g "
    "eks eksemp\\w+ opgaver? løsning beispiele? aufgaben? exemples? exercices? ejemplos? ejercicios?"
)
_GOES_ON = re.compile(
    r"[\W_]*(?:step|solution|answer|løsning|lösung|schritt|étape|paso|passo|trin|шаг|решение|verif)", re.IGNORECASE
)
_NAMES_AN_EXAMPLE = re.compile(rf"[\W_]*(?:{'|'.join(WORKED_WORDS.split())}|case|another)\b|[-*_ ]{{3,}}$", re.I)
_WORD_AND_NUMBER = re.compile(r"[\W_]*[^\W\d_]+\.? ?[0-9][0-9.]*[\W_]*$")  # "Esempio 2", in any language


def scope_starts(document: Document, flashcard_rows: set[int]) -> list[int]:
    """The rows of each heading, callout, flashcard and example, and those just after a callout or a flashcard."""
    lines = document.lines
    starts = {0, *(heading.start for heading in document.headings if not _GOES_ON.match(heading.text))}
    for block in document.root.children:
        if block.kind == "callout":
            below = next((line for line in lines[block.end : block.end + 3] if line.strip()), "")
            starts.update((block.start,) if _GOES_ON.match(below) else (block.start, block.end))
    starts.update(row + step for row in flashcard_rows if "::" in lines[row] for step in (0, 1))
    starts.update(row for row, line in enumerate(lines) if opens_an_example(line))
    return sorted(starts - {len(lines)})


def opens_an_example(line: str) -> bool:
    is_labelled = _NAMES_AN_EXAMPLE.match(line) or (len(line) < 40 and _WORD_AND_NUMBER.match(line))
    return bool(is_labelled) and not _GOES_ON.match(line)
