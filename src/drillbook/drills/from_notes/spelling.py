"""One spelling for a name that a note writes in several ways."""

import re
from collections.abc import Iterator
from functools import lru_cache

_LAYOUT = re.compile(r"\\(?:text\w*|mathrm|mbox|operatorname|left|right|displaystyle)(?![a-z])|\\[ ,;!]|[\s{}*]")


@lru_cache(maxsize=1024)
def key_of(tex: str) -> str:
    """Equal for two spellings of one name."""
    return _LAYOUT.sub("", tex).replace(r"\mid", "|")


def around(name: str, key: str) -> Iterator[tuple[str, str]]:
    """What stands before and after each place at which a formula's key has the name."""
    at = -1
    while (at := key.find(name, at + 1)) >= 0:
        yield key[:at], key[at + len(name) :]
