"""Whether a two-way card's answer works as a prompt."""

import re

_ASKS = re.compile(
    r"[?？؟][\s*_)\"”]*$|^[\s*_]*(?:what|why|how|when|where|which|who|derive|explain|prove|define|describe|state|list|"
    r"name|show|compute|give) ",
    re.IGNORECASE,
)
_LONGEST_PROMPT = 200


def is_question(front: str) -> bool:
    return _ASKS.search(front[:40]) is not None or front.rstrip('*_)"” \n').endswith(("?", "？", "؟"))


def works_both_ways(front: str, back: str) -> bool:
    return not is_question(front) and len(back) <= _LONGEST_PROMPT


def wants_reverse(setting: str, front: str, back: str) -> bool:
    return setting == "always" or (setting == "auto" and works_both_ways(front, back))
