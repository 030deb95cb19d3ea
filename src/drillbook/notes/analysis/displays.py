"""A note's display formulas, each with the text that leads into it and the legend that follows."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.passages import is_metadata, leads_on
from drillbook.notes.language import Language, Words, any_language
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.line_content import line_content
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN

_EXPLAINED_SYMBOLS = rf"(?:{OPEN}\d+{CLOSE},? *)+(?:[:=–—-]|{{}} )"
_NO_WORDS = re.compile(rf"[\s>.,]*+(?:{OPEN}\d+{CLOSE}[\s>.,]*+)++")  # as a line with one inline formula
_REMARK = re.compile(r"\(\w{1,4}\)|\d{1,2}[.)] ")
_NO_PROSE = ("table", "code", "html", "footnote", "rule", "fence")  # kinds of block
_LINES_AFTER = 40  # in which a legend or a remark is looked for


class Display(NamedTuple):
    """A formula that stands on its own, with the words around it. All text is masked."""

    formula: Formula
    row: int
    lead_in: str
    following: tuple[str, ...]  # the lines of text up to the next formula or heading
    opens_section: bool  # no formula stands between it and its heading
    legend: str

    @property
    def written(self) -> str:
        """Its TeX as the note has it."""
        return self.formula.span.text

    def remark(self, label: str) -> str:
        """What the text below says after a label such as (2), which a row of the formula carries."""
        for line in self.following:
            text = line.lstrip("-* ")
            text = text.replace("**", "", 2) if line.lstrip("- ").startswith("**") else text
            if (found := _REMARK.match(text)) and found[0].strip("(). ") == label:
                return text[found.end() :].lstrip(":.–— ")
        return ""


@dataclass(slots=True)
class _Run:
    """A display or a heading, with the lines of text up to the next."""

    row: int
    display: FormulaId | None
    lines: list[str] = field(default_factory=list)


def displays_of(
    document: Document, language: Language, written_rows: Set[int], formulas: Mapping[FormulaId, Formula]
) -> Iterator[Display]:
    """The displays outside the user's own cards, which take the `written_rows`."""
    runs = _runs(document, language, written_rows) if _may_have_displays(document) else []
    for above, run in zip(runs, runs[1:], strict=False):
        if run.display is not None and (formula := formulas.get(run.display)):
            lead_in, following = _last_paragraph(above.lines), tuple(run.lines[:_LINES_AFTER])
            yield Display(formula, run.row, lead_in, following, above.display is None, _legend(language, following))


def _may_have_displays(document: Document) -> bool:
    if any(span.kind == "display" for span in document.masked.spans):
        return True
    return bool(document.masked.spans_in("".join(filter(_NO_WORDS.fullmatch, document.lines)), "maths"))


def _runs(document: Document, language: Language, written_rows: Set[int]) -> list[_Run]:
    masked, runs = document.masked, [_Run(0, None)]
    headings = {row for block in document.blocks if block.kind == "heading" for row in range(block.start, block.end)}
    apart = {row for block in document.blocks if block.kind in _NO_PROSE for row in range(block.start, block.end)}
    for row, written in enumerate(document.lines):
        line = masked.without(written, "block_id", "schedule", "embed", "tag").lstrip("> \t").rstrip()
        if row in headings:
            runs.append(_Run(row, None))
        elif row in apart or row in written_rows or line.startswith("[!") or is_metadata(language, line):
            runs[-1].lines.append("")
        elif OPEN not in line:
            runs[-1].lines.append(line.strip())
        else:
            # Alone in its paragraph, an inline formula is displayed in all but name.
            is_alone = row and not document.lines[row - 1].strip() and masked.sole_span(line.rstrip(".,"))
            start = 0
            for mask in MASK.finditer(line):
                if (kind := masked.spans[int(mask[1])].kind) == "display" or (is_alone and kind == "maths"):
                    if line_content((text := line[start : mask.start()].strip()) + " ").strip():
                        runs[-1].lines.append(text)
                    runs.append(_Run(row, int(mask[1])))
                    start = mask.end()
            if start == 0 or line[start:].strip(" .,"):
                runs[-1].lines.append(line[start:].strip())
    return runs


def _explains_symbols(line: str) -> bool:
    return (
        line.startswith(OPEN) and any_language().pattern(Words.STANDS_FOR, _EXPLAINED_SYMBOLS).match(line) is not None
    )


def _legend(language: Language, following: tuple[str, ...]) -> str:
    """One that leads into another formula, or breaks off in mid-sentence, is left out."""
    lines: list[str] = []
    for line in following:
        content = line_content(line)
        is_listed = lines and (lines[-1].endswith(":") or lines[-1].startswith("- ")) and line.startswith(("- ", "* "))
        is_wrapped = lines and content[:1].islower() and not lines[-1].endswith((".", ":"))
        if _explains_symbols(content) or language.opens(Words.LEGEND, content) or is_listed or is_wrapped:
            lines.append(line)
        elif line or (lines and not lines[-1].endswith(":")):
            break
    return "" if lines and leads_on(language, lines[-1].removesuffix(",")) else "\n".join(lines)


def _last_paragraph(lines: list[str]) -> str:
    paragraph: list[str] = []
    for line in reversed(lines):
        if not (line or paragraph):
            continue
        if not line or _explains_symbols(line):
            break
        paragraph.append(line_content(line))
        if paragraph[-1] != line:  # a list item stands alone
            break
    return "\n".join(reversed(paragraph))
