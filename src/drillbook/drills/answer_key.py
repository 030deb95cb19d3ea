"""Builds the key that a typed answer is marked against, in the terminal and on the card."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from drillbook.drills.kind import Ask, Case, Values
from drillbook.maths.exact import cells


def _cells(value: Any) -> list[str]:
    if value is None:
        return []
    return ["yes" if value else "no"] if isinstance(value, bool) else list(map(str, cells(value)))


def answer_key(asks: Sequence[Ask], case: Case, mistakes: Iterable[tuple[str, Values]]) -> dict[str, Any]:
    parts = []
    for ask in asks:
        value = getattr(case, ask.name)
        shape = (ask.blank_size(case),) if ask.blank_size else np.shape(value)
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
        parts.append({**part, "origin": _cells(getattr(case, ask.origin))} if ask.origin else part)
    wrong = [
        {"name": name, "cells": _cells(value), "message": message}
        for message, values in mistakes
        for name, value in values.items()
        if any(part["name"] == name and part["cells"] != _cells(value) for part in parts)
    ]
    return {"parts": parts, "mistakes": wrong}
