"""Puts a flattened note's lines back, and remembers which line of the file each came from."""

import re
from typing import NamedTuple

from drillbook.notes.vault.repair.evidence import flattened_rows

_FRONTMATTER = re.compile(r"--- ([\w-]+: .{0,2000}?) --- ")
_PROPERTY_OR_ITEM = re.compile(r" +(?=[\w-]+:(?: |$)|- )")
_BARE_TITLE = re.compile(r"[A-Z][^.$*\[\]|>=]{2,60}(?<![:,;])")


class Repair(NamedTuple):
    """A note with its line breaks restored. `numbers` has the line of the file for each line of `text`."""

    text: str
    numbers: list[int]
    first_line: int
    lost_openers: list[int]
    frontmatter: str


def restore_line_breaks(text: str) -> Repair | None:
    """None for a well-formed note, which is never altered."""
    lines = text.split("\n")
    flattened = set(flattened_rows(lines))
    if not flattened:
        return None
    # Few vaults need these, and their patterns take a while to compile.
    from drillbook.notes.vault.repair.blocks import restore_blocks
    from drillbook.notes.vault.repair.verbatim import mask_line, reopen_formulas, unmask

    restored: list[str] = []
    numbers: list[int] = []
    lost_openers: list[int] = []
    frontmatter = ""
    dollars_were_halved = "$$" not in text
    for row, line in enumerate(lines):
        if row not in flattened:
            rows = [_unflattened_line(lines, row)]
        else:
            if row == 0 and (found := _FRONTMATTER.match(line)):
                frontmatter = "\n".join(["---", *_PROPERTY_OR_ITEM.split(found[1]), "---"])
                line = line[found.end() :]
            line, lost = reopen_formulas(line)
            lost_openers += [row + 1] * lost
            masked = mask_line(line, dollars_were_halved)
            blocks = "\n\n".join(restore_blocks(masked)).split("\n")
            rows = "\n".join(unmask(masked, part) for part in blocks).split("\n")
        restored += rows
        numbers += [row + 1] * len(rows)
    return Repair("\n".join(restored), numbers, min(flattened) + 1, lost_openers, frontmatter)


def _unflattened_line(lines: list[str], row: int) -> str:
    """Lines that survived were copied as the page showed them: bullets as dots, headings as bare titles."""
    line = lines[row]
    if line.startswith("• "):
        return "-" + line[1:]
    alone = not any(lines[other].strip() for other in (row - 1, row + 1) if 0 <= other < len(lines))
    return f"## {line}" if alone and "::" not in line and _BARE_TITLE.fullmatch(line) else line
