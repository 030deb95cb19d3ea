"""Builds the key that a typed answer is marked against, in the terminal and on the card."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from drillbook.drills.drill import AnswerPart, WrongAnswer
from drillbook.drills.marking.key import AnswerKey, KeyPart, KnownMistake
from drillbook.drills.values import as_fraction
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.values import Value


def answer_key(parts: Sequence[AnswerPart], mistakes: Iterable[WrongAnswer], hint: str) -> AnswerKey:
    """The key of one variant. A mistake is listed for each part that is asked, and that it gets wrong."""
    key: AnswerKey = {"parts": list(map(_key_part, parts)), "mistakes": []}
    right = {part["name"]: part["cells"] for part in key["parts"]}
    for message, values in mistakes:
        for name, value in values.items():
            if name in right and (wrong := _cells(value)) != right[name]:
                key["mistakes"].append(KnownMistake(name=name, cells=wrong, message=message))
    if hint:
        key["hint"] = hint
    return key


def _key_part(part: AnswerPart) -> KeyPart:
    shape = (part.blank_size,) if part.blank_size else getattr(part.value, "shape", ())
    rows, columns = (1, 1) if part.rule == "expression" else (*shape, 1, 1)[:2]
    key_part: KeyPart = {
        "name": part.name,
        "label": part.label,
        "rows": rows,
        "columns": columns,
        "rule": "verdict" if isinstance(part.value, bool) else part.rule,
        "cells": _cells(part.value),
    }
    if part.origin is not None:
        key_part["origin"] = _cells(part.origin)
    if part.rule == "expression":
        key_part["points"] = list(map(dict, part.points))
    elif part.within and any(within := list(map(part.within, cells(part.value)))):
        key_part["within"] = list(map(str, within))
    if part.unit:
        key_part["unit"] = part.unit
    return key_part


def _cells(value: Value | None) -> list[str]:
    if value is None:
        return []
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [str(cell if type(cell) is int or type(cell) is Fraction else as_fraction(cell)) for cell in cells(value)]
