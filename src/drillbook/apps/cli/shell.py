"""Commands that we print for the user to paste. A path in one stays a path, whatever it holds."""

import re
import shlex
import sys
from pathlib import Path

_NEEDS_NO_QUOTES = re.compile(r"--[a-z]+|[\w\\][\w:\\.-]*")
# Between double quotes, PowerShell acts on the first four and cmd.exe on a pair of the last.
_ACTS_IN_DOUBLE_QUOTES = re.compile(r"[$`“”„]|%.*%")
_INDENT = "    "
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def command_lines(*arguments: str | Path) -> list[str]:
    """One line or, where Windows' two shells need other quotes, a labelled line for each."""
    words = ["drillbook", *map(str, arguments)]
    if sys.platform != "win32":
        return [_INDENT + shlex.join(words)]
    words = [f"{word}." if word.endswith("\\") else word for word in words]  # or it would escape the closing quote
    if not any(map(_ACTS_IN_DOUBLE_QUOTES.search, words)):
        return [_INDENT + " ".join(map(_double_quoted, words))]
    return [
        f"{_INDENT}In PowerShell:",
        f"{_INDENT}  {' '.join(map(_for_powershell, words))}",
        f"{_INDENT}In cmd.exe:",
        f"{_INDENT}  {' '.join(map(_for_cmd, words))}",
    ]


def _double_quoted(word: str) -> str:
    """No path on Windows holds a double quote."""
    return word if _NEEDS_NO_QUOTES.fullmatch(word) else f'"{word}"'


def _for_powershell(word: str) -> str:
    return word if _NEEDS_NO_QUOTES.fullmatch(word) else "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"


def _for_cmd(word: str) -> str:
    """A % is set between quotes, so that no variable's name stands between two of them."""
    return re.sub(r"(\\*)(%+)", r'\1\1"\2"', _double_quoted(word))
