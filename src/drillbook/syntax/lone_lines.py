"""Paragraphs of one line, which markdown-it need not be asked about."""

from collections.abc import Sequence


def spare_rows(lines: Sequence[str]) -> list[int]:
    """The lone lines that follow another. The first of a run stays, since it ends any list or quote above it.

    A line that opens with a letter and has a blank line on each side can only be a paragraph, unless HTML holds it.
    """
    spare: list[int] = []
    follows_one, above = False, ""
    for row, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if line:
            is_lone = not above and not below and line[0].isalpha()
            if is_lone and follows_one:
                spare.append(row)
            elif "<" in line:
                break
            follows_one = is_lone
        above = line
    return spare
