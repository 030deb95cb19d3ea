"""Fills a card template as Anki does, for the few marks that our templates use."""

import re
from collections.abc import Mapping

_SECTION = re.compile(r"\{\{#(\w+)\}\}(.*?)\{\{/\1\}\}", re.DOTALL)
_FIELD = re.compile(r"\{\{(cloze:)?(\w+)\}\}")
_CLOZE_MARK = re.compile(r"(\{\{c\d+::|\}\})")
_MATHS = re.compile(r"\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_SOUND = re.compile(r"\[sound:([\w.-]+)\]")


def card_sides(template: tuple[str, str], fields: Mapping[str, str], ordinal: int) -> tuple[str, str]:
    """The front and the back of one Anki card, as Anki fills in their templates."""
    front = _filled(template[0], fields, ordinal, revealed=False)
    return front, _filled(template[1], {**fields, "FrontSide": front}, ordinal, revealed=True)


def _filled(template: str, fields: Mapping[str, str], ordinal: int, revealed: bool) -> str:
    while _SECTION.search(template):
        template = _SECTION.sub(lambda section: section[2] if fields[section[1]].strip() else "", template)
    html = _FIELD.sub(
        lambda field: _clozes(fields[field[2]], ordinal + 1, revealed) if field[1] else fields[field[2]], template
    )
    return with_players(html)


def with_players(html: str) -> str:
    """A player in the place of each of Anki's marks for a sound."""
    return _SOUND.sub(r'<video class="player" controls src="\1"></video>', html)


def _clozes(text: str, asked: int, revealed: bool) -> str:
    texts: list[str] = [""]
    numbers: list[int] = []
    for piece in _CLOZE_MARK.split(text):
        if piece.startswith("{{c") and piece.endswith("::"):
            numbers.append(int(piece[3:-2]))
            texts.append("")
        elif piece == "}}" and numbers:
            answer, _, hint = texts.pop().partition("::")
            is_asked = numbers.pop() == asked
            shown = f"[{hint or '...'}]" if is_asked and not revealed else answer
            texts[-1] += f'<span class="{"cloze" if is_asked else "cloze-inactive"}">{shown}</span>'
        else:
            texts[-1] += piece
    return _MATHS.sub(lambda formula: _TAG.sub("", formula[0]), "".join(texts))
