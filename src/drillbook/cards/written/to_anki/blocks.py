"""Notes from `START` to `END`, and from `STARTI` to `ENDI` on one line."""

import re
from collections.abc import Iterator

from drillbook.cards.page import Page
from drillbook.cards.written.to_anki.fields import ID, Fields, Place, add_card, split_id
from drillbook.cards.written.to_anki.note_types import FieldRole, NoteType
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import dedent

_ANY_LABEL = re.compile(r"([^\W\d][\w -]{0,24}): ?")
_TYPE_IN_BRACKETS = re.compile(r"\s*\[([^\[\]]{1,100})\]")
_LONGEST_NAME = 4  # words, of a note type that we do not know
_LIST_THE_FIELDS = "Keep the plugin's data.json in the vault, since it lists the fields, or write Front: and Back:."


def add_blocks(page: Page) -> None:
    """Adds to the page the cards between `START` and `END`, and between `STARTI` and `ENDI`."""
    syntax, body = page.syntax.to_anki, page.note.body
    if syntax.begin in body or "START" in body:
        for place, text in _blocks(page):
            _add_block(page, place, text)
    if syntax.begin_inline in body:
        for number, line in enumerate(page.file_lines, 1):
            _add_inline_notes(page, number, line)


def _blocks(page: Page) -> Iterator[tuple[Place, str]]:
    syntax, lines = page.syntax.to_anki, page.file_lines
    closers = {"START": "END", syntax.begin: syntax.end}
    first, closer = 0, None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line == closer and page.verbatim_lines.get(number, first) <= first:
            place, text = Place(first, number), "\n".join(lines[first : number - 1])
            if _is_meant(page, first, text):
                yield place, text
            closer = None
        elif line in closers and not (closer and page.verbatim_lines.get(number, first) > first):
            _warn_if_left_open(page, first, closer)
            first, closer = number, closers[line]
    _warn_if_left_open(page, first, closer)


def _is_meant(page: Page, line: int, text: str) -> bool:
    """In code or in a comment it is an example or is put aside, unless the plugin has made a note of it."""
    if page.document.rows_of(line, line) or page.file_lines[line - 1].lstrip().startswith(("%%", "<!--")):
        return True
    return (page.syntax.to_anki.is_set_up or line not in page.verbatim_lines) and ID.search(text) is not None


def _warn_if_left_open(page: Page, line: int, closer: str | None) -> None:
    name = "".join(page.file_lines[line : line + 1]).strip()
    if closer and NoteType(name, page.syntax.to_anki).is_known and _is_meant(page, line, ""):
        page.warn_of_lost_card(line, f"This card has no {closer}, so it was left out.", f"Add the line {closer}.")


def _add_block(page: Page, place: Place, text: str) -> None:
    text, anki_id = split_id(text)
    name, _, text = text.strip().partition("\n")
    fields = Fields(NoteType(name.strip(), page.syntax.to_anki), anki_id)
    masked = mask(text)
    roles = fields.note_type.roles()
    labels = [found[1] for found in map(_ANY_LABEL.match, masked.lines) if found]
    has_sides = any(roles.get(label) is FieldRole.BACK for label in labels) or "{{c" in text
    if not (fields.note_type.is_known or has_sides or anki_id):
        rows = page.document.rows_of(*place)
        page.skip("basic", rows.start, name, "this START block names no note type or field that is known")
        if page.syntax.to_anki.is_set_up or (labels and len(name.split()) <= _LONGEST_NAME):
            page.warn_of_lost_card(
                place.first, f'The note type "{name}" is not known, so this card was left out.', _LIST_THE_FIELDS
            )
        return
    if not (has_sides or fields.note_type.fields or fields.note_type.is_cloze):
        roles = roles | _guessed_roles(masked.lines, roles)
    for label, lines in _by_label(masked.lines, roles):
        fields.add(
            roles.get(label, FieldRole.FRONT),
            page.markdown_of(masked.markdown("\n".join(dedent(lines)).strip())),
            label,
        )
    _add(page, fields, place)


def _guessed_roles(lines: list[str], known: dict[str, FieldRole]) -> dict[str, FieldRole]:
    """Where just one line after the first has a label, the back begins there."""
    first, *later = [found[1] if (found := _ANY_LABEL.match(line)) else "" for line in lines]
    labels = [label for label in later if label and label not in known]
    return {labels[0]: FieldRole.BACK} if len(labels) == 1 and labels[0] != first else {}


def _by_label(lines: list[str], roles: dict[str, FieldRole]) -> list[tuple[str, list[str]]]:
    fields: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        label, colon, rest = line.partition(":")
        # Once both sides have begun, "Text:" is a word of the answer, and does not lead back to the question.
        has_a_front = any(
            roles.get(name, FieldRole.FRONT) is FieldRole.FRONT and any(text) for name, text in fields[:2]
        )
        is_too_late = roles.get(label) is FieldRole.FRONT and has_a_front and roles.get(fields[-1][0]) is FieldRole.BACK
        if colon and label in roles and not is_too_late:
            fields.append((label, [rest.removeprefix(" ")]))
        else:
            fields[-1][1].append(line)
    return fields


def _add_inline_notes(page: Page, number: int, line: str) -> None:
    syntax = page.syntax.to_anki
    before, *pieces = line.split(syntax.begin_inline)
    backticks = before.count("`")
    for piece in pieces:
        text, closer, _ = piece.partition(syntax.end_inline)
        named, is_code = _TYPE_IN_BRACKETS.match(text), backticks % 2
        backticks += piece.count("`")
        if named is None or is_code or not _is_meant(page, number, text):
            continue
        if not closer:
            message = f"This card has no {syntax.end_inline} on its line, so it was left out."
            page.warn_of_lost_card(number, message, f"Add {syntax.end_inline}.")
            continue
        text, anki_id = split_id(text[named.end() :])
        fields = Fields(NoteType(named[1], syntax), anki_id)
        masked, roles = mask(text), fields.note_type.roles()
        labels = "|".join(map(re.escape, sorted(roles, key=len, reverse=True)))
        lines = re.sub(rf"(?<!\S)({labels}):(?!\S)", r"\n\1:", " ".join(masked.lines)).split("\n")
        for label, parts in _by_label(lines, roles):
            fields.add(roles.get(label, FieldRole.FRONT), page.markdown_of(masked.markdown(" ".join(parts))), label)
        _add(page, fields, Place(number, number))


def _add(page: Page, fields: Fields, place: Place) -> None:
    rows, syntax, front = page.document.rows_of(*place), page.syntax.to_anki, fields.text(FieldRole.FRONT)
    page.written_rows.update(rows)
    page.headings.outline.hide(rows.start, rows.stop)
    page.headings.outline.hide_underlined(rows.start, rows.stop)
    # Highlights that the plugin would not hide are still the only thing that this cloze can be asking.
    if add_card(page, fields, place, True, syntax.highlights_are_clozes or "{" not in "".join(mask(front).lines)):
        return
    if fields.note_type.fields or fields.note_type.name.lower().startswith(("basic", "cloze")):
        message = "This START block has an empty side, so it was left out."
        page.warn(rows.start, "empty-side", message, "Fill it in.", front)
    else:
        message = "The sides of this card could not be told apart, so it was left out."
        page.warn_of_lost_card(place.first, message, _LIST_THE_FIELDS)
