"""One spelling for a name that a note writes in several ways."""

import re
from functools import lru_cache

_LAYOUT = re.compile(r"\\(?:text\w*|mathrm|mbox|operatorname|left|right|displaystyle)(?![a-z])|\\[ ,;!]|[\s{}*]")


@lru_cache(maxsize=1024)
def key_of(tex: str) -> str:
    """Equal for two spellings of one name."""
    return _LAYOUT.sub("", tex).replace(r"\mid", "|")
