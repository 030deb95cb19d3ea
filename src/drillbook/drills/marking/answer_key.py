"""Builds the key that a typed answer is marked against, in the terminal and on the card."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from drillbook.drills.kind import Ask, Case, Values
from drillbook.drills.values import as_fraction
from drillbook.maths.evaluation.exact import cells


def _cells(value: Any) -> list[str]:
    if value is None:
        return []
    return ["yes" if value else "no"] if isinstance(value, bool) else [str(as_fraction(cell)) for cell in cells(value)]


def answer_key(asks: Sequence[Ask], case: Case, mistakes: Iterable[tuple[str, Values]], hint: str) -> dict[str, Any]:
    parts = [_part(ask, case) for ask in asks]
    wrong = [
        {"name": name, "cells": _cells(value), "message": message}
        for message, values in mistakes
        for name, value in values.items()
        if any(part["name"] == name and part["cells"] != _cells(value) for part in parts)
    ]
    return {"parts": parts, "mistakes": wrong} | ({"hint": hint} if hint else {})


def _part(ask: Ask, case: Case) -> dict[str, Any]:
    value = getattr(case, ask.name)
    shape = (ask.blank_size(case),) if ask.blank_size else () if ask.rule == "expression" else np.shape(value)
    rows, columns = (*shape, 1, 1)[:2]
    rule = "verdict" if isinstance(value, bool) else ask.rule
    part = {
        "name": ask.name,
        "label": ask.label,
        "rows": rows,
        "columns": columns,
        "rule": rule,
        "cells": _cells(value),
    }
    if ask.origin:
        part["origin"] = _cells(getattr(case, ask.origin))
    if ask.rule == "expression" and ask.points:
        part["points"] = ask.points(case)
    elif ask.within and any(within := list(map(ask.within, cells(value)))):
        part["within"] = list(map(str, within))
    return part
