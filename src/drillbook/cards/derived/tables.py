"""A table that compares things."""

import re
from collections.abc import Iterator

from drillbook.cards.derived.draft import Draft, draft_of
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.notes.analysis.passages import Sort
from drillbook.notes.language import Words

_MOST_ROWS, _MOST_COLUMNS = 20, 5
_ONLY_A_NUMBER = re.compile(r"[\W\d_]*|\$[^a-zA-Z]*\$|\w")


def table_rows(page: Page) -> Iterator[Draft]:
    """The first cell of each row asks for the others."""
    for table in (passage for passage in page.prose.passages if passage.sort is Sort.TABLE):
        header, _, *rows = (_cells(line) for line in page.document.lines[table.start : table.end])
        rows = [(row + [""] * len(header))[: len(header)] for row in rows]
        if not page.seeks_held_cards and (reason := _why_not(page, header, rows)):
            page.skip("table", table.start, page.plain(" | ".join(header)), reason)
            continue
        for place, row in enumerate(rows, table.start + 2):
            asked = {at: cell for at, cell in enumerate(row) if at and page.plain(cell)}
            if not (asked and page.plain(row[0])):
                continue
            titles, signals = [header[at] for at in asked], {Signal.TABLE_ROW}
            if page.language.has(Words.ATTRIBUTE, page.plain(titles[0])):
                signals.add(Signal.ASKS_FOR_AN_ATTRIBUTE)
            question = _table([header[0], *titles], [row[0], *("?" for _ in asked)])
            yield draft_of(
                page, "table", range(place, place + 1), question, _answer(titles, [*asked.values()]), signals
            )


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("> \t").removeprefix("|").removesuffix("|"))]


def _why_not(page: Page, header: list[str], rows: list[list[str]]) -> str:
    if not (2 <= len(header) <= _MOST_COLUMNS and 2 <= len(rows) <= _MOST_ROWS):
        return f"A table gives cards only if it has 2 to {_MOST_COLUMNS} columns and 2 to {_MOST_ROWS} rows."
    if not all(map(page.plain, header[1:])):
        return "A column of the table has no title, so a card could not say what it asks for."
    names = [page.plain(row[0]) for row in rows]
    cells = [page.plain(cell) for row in rows for cell in row[1:]]
    if any(2 * sum(bool(_ONLY_A_NUMBER.fullmatch(each)) for each in part) > len(part) for part in (names, cells)):
        return "The table holds mostly numbers, which are data and not facts to learn."
    if len(set(names)) < len(names):
        return "Two rows of the table start alike, so a card could not say which one it asks for."
    return ""


def _table(titles: list[str], row: list[str]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(row), row))


def _answer(titles: list[str], cells: list[str]) -> str:
    if len(cells) == 1:
        return cells[0]
    bare = (title.replace("**", "") for title in titles)
    labels = (title if title.endswith(("?", ":")) else f"{title}:" for title in bare)
    return "\n".join(f"- **{label}** {cell}" for label, cell in zip(labels, cells, strict=True))
