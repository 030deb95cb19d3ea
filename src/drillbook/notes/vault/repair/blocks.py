"""Restores the headings, callouts, tables and rules of a flattened line."""

import re

from drillbook.notes.markdown.spans import MASK, Masked
from drillbook.notes.vault.repair.evidence import CALLOUT, HEADING, TABLE_RULE
from drillbook.notes.vault.repair.prose import ITEM, end_of_item, restore_prose, split_at_blocks
from drillbook.notes.vault.repair.questions import start_of_question
from drillbook.notes.vault.repair.sentences import split_title
from drillbook.notes.vault.repair.separators import separators_in

_RULE = re.compile(r"(?<![^ ])(?<!\| )---+(?![^ ])")
_QUOTE_MARK = re.compile(r"(?<![^ ])>(?!=)")
_COMPARISON = re.compile(
    r"> ?~?-?\d++(?!\. )|(?:(?<= is )|(?<= are )|(?<= be ))> ?\d|(?<=(?<![^ (])\w )> \w(?![\w ]{2})"
)
_LIST_AFTER_TITLE = re.compile(r" (?=- |1\. )")


def restore_blocks(masked: Masked) -> list[str]:
    """The masked line as blocks of Markdown, each to be followed by a blank line."""
    text = masked.lines[0]
    cuts = {0, *(found.start() for marker in (HEADING, CALLOUT, _RULE) for found in marker.finditer(text))}
    cuts.update(found.start() for found in MASK.finditer(text) if _is_deck_tag(masked, found))
    starts = sorted(cuts)
    blocks = []
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        blocks += _section(masked, text[start:end].strip())
    return blocks


def _is_deck_tag(masked: Masked, found: re.Match[str]) -> bool:
    span = masked.spans[int(found[1])]
    return span.kind == "tag" and span.text.lower().startswith("flashcards")


def _section(masked: Masked, text: str) -> list[str]:
    if marker := HEADING.match(text):
        title, rest = _title(masked, text[marker.end() :])
        return [marker[0] + title, *_body(masked, rest)]
    if marker := CALLOUT.match(text):
        return _callout(masked, marker[0], text[marker.end() :])
    if (marker := _RULE.match(text)) or ((marker := MASK.match(text)) and _is_deck_tag(masked, marker)):
        return [marker[0], *_body(masked, text[marker.end() :].strip(), marker.re is MASK)]
    return _body(masked, text)


def _title(masked: Masked, text: str) -> tuple[str, str]:
    first = next(iter(split_at_blocks(masked, text)), "")
    first = _LIST_AFTER_TITLE.split(first.split(" |")[0].split("  ")[0].split(" > ")[0], maxsplit=1)[0]
    if cards := separators_in(first):
        first = first[: start_of_question(first[: cards[0].start()], follows_answer=True)].strip() or first
    title = split_title(first)[0]
    return title, text[len(title) :].strip()


def _body(masked: Masked, text: str, below_a_deck_tag: bool = False) -> list[str]:
    blocks: list[str] = []
    position = 0
    while rule := TABLE_RULE.search(text, position):
        bars_per_row = rule[0].count("|")
        before = [bar.start() for bar in re.finditer(r"(?<!\\)\|", text[position : rule.start()])][-bars_per_row:]
        start = position + before[0] if len(before) == bars_per_row else rule.start()
        rows, end = [text[start : rule.start()].strip(), rule[0]], rule.end()
        row_pattern = re.compile(rf" *\|(?:(?:\\\||[^|])*+\|){{{bars_per_row - 1}}}")
        while row := row_pattern.match(text, end):
            rows.append(row[0].strip())
            end = row.end()
        blocks += [*restore_prose(masked, text[position:start]), "\n".join(rows)]
        position = end
    return blocks + restore_prose(masked, text[position:].strip(), below_a_deck_tag)


def _callout(masked: Masked, marker: str, text: str) -> list[str]:
    marks = [found.start() for found in _QUOTE_MARK.finditer(text) if not _COMPARISON.match(text, found.start())]
    lines = [text[start + 1 : end].strip() for start, end in zip(marks, [*marks[1:], None], strict=False)]
    title = text[: marks[0]].strip() if marks else ""
    if not marks:
        title, body = _title(masked, text.strip())
        lines = [body]
    while len(lines) > 1 and not lines[-1]:
        lines.pop()
    lines[-1], rest = _end_of_callout(masked, lines[-1], lines[:-1])
    quoted = [f"{marker} {title}".strip()]
    for line in lines:
        blocks = [line] if ITEM.match(line) or line.startswith("|") else _body(masked, line)
        quoted += [f"> {row}".strip() for row in "\n\n".join(blocks).split("\n")]
    return ["\n".join(quoted), *_body(masked, rest)]


def _end_of_callout(masked: Masked, last: str, earlier: list[str]) -> tuple[str, str]:
    """The last quoted line has run into what follows. With no sign of its end, the callout keeps it all."""
    if ITEM.match(last):
        return end_of_item(last, [line for line in earlier if ITEM.match(line)])
    if "  " in last:
        own, _, rest = last.partition("  ")
        return own, rest.strip()
    if cards := separators_in(last):
        cut = start_of_question(last[: cards[0].start()], follows_answer=True)
        return last[:cut].strip(), last[cut:]
    first = MASK.match(last)
    if first and masked.spans[int(first[1])].kind == "display":
        rest = last[first.end() :].strip()
        if not (rest[:1].islower() or any(line.startswith("**") for line in earlier)):
            return first[0], rest
    return last, ""
