"""Finds the `drill` blocks of a note, and records their drills as cards."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from drillbook.cards.page import Page, Spot
from drillbook.drills.blocks.reading import DrillBlock, read_block
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.drills.words import DrillWords, either
from drillbook.model.card_content import Drill
from drillbook.model.problems import Problem, Refused
from drillbook.notes.markdown.spans import Span

_TITLE_WORDS = 6
_WORDS_END = re.compile(r"[$.,:?!]|<<")


class BlockDrill(NamedTuple):
    """A block with its variants, which are drawn at once, since only drawing shows the mistakes in a block."""

    row: int
    line: int
    block: DrillBlock
    variants: list[Variant]  # none if the block only places built-in kinds
    title: str = ""


def block_drills(page: Page, seed: int, size: int = POOL_SIZE) -> list[BlockDrill]:
    """A block that cannot be used is reported on the page.

    Of several blocks, one with no title is named by the first words of its question. A lone block is known by its
    note: a new name would send its card again, and a plain import replaces its tags.
    """
    drills = list(_untitled_drills(page, seed, size))
    has_several, titles = sum(bool(drill.variants) for drill in drills) > 1, Counter[str]()
    for at, drill in enumerate(drills):
        if drill.variants:
            title = drill.block.title or (_first_words(drill.block) if has_several else "") or "Drill"
            titles[title] += 1
            drills[at] = drill._replace(title=f"{title} #{titles[title]}" if titles[title] > 1 else title)
    return drills


def add_block_drill(page: Page, drill: BlockDrill) -> None:
    """The ledger knows the card by its question and its formulas, which stay when the numbers change."""
    formulas = " ".join(f"${step.label} = {step.written}$" for step in drill.block.of("let", "answer"))
    below = (page.masked.sole_span(line) for line in page.document.lines[drill.row + 1 : drill.row + 3])
    block_id = next((span.text for span in below if span and span.kind == "block_id"), "")
    first, identity = drill.variants[0], (_question(drill.block), formulas)
    content = Drill(first.question, first.solution_markdown, "block", identity)
    page.add_card(Spot(drill.row, drill.row + 1, drill.line, block_id=block_id), content)


def _untitled_drills(page: Page, seed: int, size: int) -> Iterator[BlockDrill]:
    for row, line in enumerate(page.document.lines if "drill" in page.note.text.lower() else ()):
        for span in (span for span in page.masked.spans_in(line, "fence") if span.language == "drill"):
            try:
                block = read_block(span.text, span.line + 1, page.analysis.macros)
                yield BlockDrill(row, span.line, block, [] if block.uses else _variants(block, page, seed, size))
            except Refused as refusal:
                page.problems.append(_problem(refusal, span, page))


def _variants(block: DrillBlock, page: Page, seed: int, size: int) -> list[Variant]:
    from drillbook.drills.blocks.kind import block_variants  # which loads NumPy

    variants, doubt = block_variants(block, seed, size)
    if doubt:
        check = block.of("check")[0]
        message, fix = f"The checks also accept {doubt}.", "Add a check that only the right answer passes."
        page.problems.append(
            Problem(page.note.source, check.line, "warning", "weak-check", message, fix, check.written)
        )
    return variants


def _problem(refusal: Refused, span: Span, page: Page) -> Problem:
    problem = refusal.problem(page.note.source, span.line)
    written = span.text.split("\n")[problem.line - span.line - 1] if problem.line > span.line else ""
    return problem._replace(text=written.strip()[:160])


def _question(block: DrillBlock) -> str:
    return " ".join(text for _, text in block.question)


def _first_words(block: DrillBlock) -> str:
    words = " ".join(_WORDS_END.split(_question(block).strip())[0].split()[:_TITLE_WORDS])
    return re.sub(rf"(?: {either(DrillWords.CUT_OFF)})+$", "", words).strip("*_ ")
