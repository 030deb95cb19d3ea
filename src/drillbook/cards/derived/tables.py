"""A table that compares things is asked a row at a time."""

import re
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, row_fact
from drillbook.cards.derived.passages import Passage, Sort
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.notes.language import Words

_MANY_ROWS, _MOST_ROWS, _MOST_COLUMNS = 8, 20, 5
_ONLY_A_NUMBER = re.compile(r"[\W\d_]*|\$[^a-zA-Z]*\$|\w")


def table_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    for table in (passage for passage in passages if passage.sort is Sort.TABLE):
        header, _, *rows = (_cells(line) for line in page.document.lines[table.start : table.end])
        rows = [(row + [""] * len(header))[: len(header)] for row in rows]
        if (reason := _why_not(page, header, rows)) and not page.seeks_held_cards:
            page.skip("table", table.start, page.plain(" | ".join(header)), reason)
            continue
        for place, row in enumerate(rows, table.start + 2):
            asked = [at for at, cell in enumerate(row) if at and page.plain(cell)]
            if not (asked and page.plain(row[0])):
                continue
            titles = [header[0], *(header[at] for at in asked)]
            signals = {
                Signal.TABLE_ROW: True,
                Signal.ONE_CELL: len(asked) == 1,
                Signal.ASKS_FOR_AN_ATTRIBUTE: page.language.has(Words.ATTRIBUTE, page.plain(titles[1])),
                Signal.MANY_ITEMS: len(rows) > _MANY_ROWS,
                Signal.BACK_HAS_PARTS: len(asked) > 2,
            }
            yield Draft(
                "table",
                place,
                place + 1,
                page.markdown(_table(titles, [row[0], *"?" * len(asked)])),
                page.markdown("\n".join(_answer(header[at], row[at], len(asked)) for at in asked)),
                that_hold(signals),
                facts={row_fact(place)},
            )


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("> \t").removeprefix("|").removesuffix("|"))]


def _why_not(page: Page, header: list[str], rows: list[list[str]]) -> str:
    if not (2 <= len(header) <= _MOST_COLUMNS and 2 <= len(rows) <= _MOST_ROWS):
        return "it is too small or too large to be learnt"
    if not all(map(page.plain, header[1:])):
        return "its columns have no titles"
    names = [page.plain(row[0]) for row in rows]
    cells = [page.plain(cell) for row in rows for cell in row[1:]]
    if any(2 * sum(bool(_ONLY_A_NUMBER.fullmatch(each)) for each in part) > len(part) for part in (names, cells)):
        return "it holds data, and compares nothing"
    return "its first column does not tell the rows apart" if len(set(names)) < len(names) else ""


def _table(titles: list[str], row: list[str]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(row), row))


def _answer(title: str, cell: str, asked: int) -> str:
    title = title.replace("**", "")
    return cell if asked == 1 else f"- **{title}{':' * (not title.endswith(('?', ':')))}** {cell}"
