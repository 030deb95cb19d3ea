"""The Markdown Furigana plugin's `{漢字|かんじ}` and `{漢字|かん|じ}`. Read only if `env["furigana"]`."""

import re
from functools import cache

from markdown_it.rules_inline import StateInline


@cache
def _ruby() -> re.Pattern[str]:
    """Slow to compile, and seldom needed."""
    return re.compile(r"\{([\u2e80-\ua4cf\uff00-\uffef]++)((?:\\?\|[^ -/:-@\[-`{-~\n\ufdd0-\ufdef]*+)++)\}")


def furigana(state: StateInline, silent: bool) -> bool:
    """The inline rule for `{base|reading}`."""
    found = _ruby().match(state.src, state.pos, state.posMax) if state.env.get("furigana") else None
    if found is None:
        return False
    readings = found[2].replace("\\", "").split("|")[1:]
    bases = [found[1]] if len(readings) == 1 else list(found[1])
    if len(bases) != len(readings):
        return False
    if not silent:
        state.push("furigana", "ruby", 0).meta["pairs"] = list(zip(bases, readings, strict=True))
    state.pos = found.end()
    return True
