"""Turns the `drill` blocks of a note into cards."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drillbook.cards.page import Page
from drillbook.drills.blocks.reading import Block, read_block
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Problem, Refused
from drillbook.notes.markdown.spans import Span

_TITLE_WORDS = 6
_WORDS_END = re.compile(r"[$.,:?!]|<<")
_DANGLING = re.compile(r"(?: (?:with|for|and|of|the|an?|if|where|at|in|is|to))+$")


class NoteDrill(NamedTuple):
    """`variants` is empty where the block only places built-in kinds."""

    row: int
    span: Span
    block: Block
    variants: list[Variant]

    @property
    def has_variants(self) -> bool:
        return bool(self.variants)

    @property
    def sample(self) -> Variant:
        return self.variants[0]

    def pool(self) -> list[Variant]:
        """It is drawn already, since only drawing shows the mistakes in a block."""
        return self.variants


def note_drills(page: Page, macros: Macros, seed: int, count: int = POOL_SIZE) -> Iterator[NoteDrill]:
    """A block that cannot be used is reported on the page."""
    source = page.note.source
    for row, line in enumerate(page.document.lines if "drill" in page.note.text.lower() else ()):
        for span in page.masked.spans_in(line, "fence"):
            if span.language != "drill":
                continue
            try:
                block = read_block(span.text, span.line + 1, macros)
                if block.uses:
                    yield NoteDrill(row, span, block, [])
                    continue
                from drillbook.drills.blocks.kind import block_variants

                variants, doubt = block_variants(block, macros, seed, count)
            except Refused as refusal:
                problem = refusal.problem(source, span.line)
                written = span.text.split("\n")[problem.line - span.line - 1] if problem.line > span.line else ""
                page.problems.append(problem._replace(text=written.strip()[:160]))
                continue
            if doubt:
                check = block.of("check")[0]
                message, fix = f"The checks also accept {doubt}.", "Add a check that only the right answer passes."
                page.problems.append(Problem(source, check.line, "warning", "weak-check", message, fix, check.written))
            yield NoteDrill(row, span, block, variants)


def add_drill(page: Page, drill: NoteDrill) -> None:
    """The ledger knows the card by its question and its formulas, which stay when the numbers change."""
    block, first = drill.block, drill.variants[0]
    question = " ".join(text for _, text in block.question)
    formulas = " ".join(f"${step.label} = {step.written}$" for step in block.of("let", "answer"))
    below = page.masked.spans_in("\n".join(page.document.lines[drill.row + 1 : drill.row + 3]), "block_id")
    alone = below and any(
        page.masked.sole_span(line) == below[0] for line in page.document.lines[drill.row + 1 : drill.row + 3]
    )
    details = {"identity": (question, formulas), "block_id": below[0].text if alone else "", "line": drill.span.line}
    page.add("drill", drill.row, drill.row + 1, first.question, "\n\n".join((first.result, *first.steps)), **details)


def titles_of(drills: Sequence[NoteDrill]) -> dict[int, str]:
    """By each block's line. Of several, one with no title is named by the first words of its question.

    A lone block is known by its note. A new name would send its card again, and a plain import replaces its tags.
    """
    titles: dict[int, str] = {}
    own = [drill for drill in drills if drill.variants]
    for drill in own:
        opening = _WORDS_END.split(" ".join(text for _, text in drill.block.question).strip())[0] if own[1:] else ""
        title = drill.block.title or _DANGLING.sub("", " ".join(opening.split()[:_TITLE_WORDS])).strip("*_ ") or "Drill"
        number = sum(each.partition(" #")[0] == title for each in titles.values()) + 1
        titles[drill.span.line] = title + f" #{number}" * (number > 1)
    return titles
