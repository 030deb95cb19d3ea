"""Whether a two-way card's answer works as a prompt."""

import re

_ASKS = re.compile(
    r"[?？؟][\s*_)\"”]*$|^[\s*_]*(?:what|why|how|when|where|which|who|derive|explain|prove|define|describe|state|list|"
    r"name|show|compute|give) ",
    re.IGNORECASE,
)
_LONGEST_PROMPT = 200


def is_question(front: str) -> bool:
    """Whether the front asks something, by its first word or by a question mark."""
    return _ASKS.search(front[:40]) is not None or front.rstrip('*_)"” \n').endswith(("?", "？", "؟"))


def works_both_ways(front: str, back: str) -> bool:
    """Whether the back makes a fair prompt for the front."""
    return not is_question(front) and len(back) <= _LONGEST_PROMPT


def wants_reverse(setting: str, front: str, back: str) -> bool:
    """Whether a card that is written as two-way gets its reverse, under the setting `reverse`."""
    return setting == "always" or (setting == "auto" and works_both_ways(front, back))
