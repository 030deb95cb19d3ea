"""Reads a user's file as text, so that how it was saved makes no difference."""

import os
import re
import unicodedata
from pathlib import Path

from drillbook.model import limits
from drillbook.model.problems import Refused
from drillbook.notes.vault import icloud

# A terminal's colour codes, which come with pasted output, and control characters.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*+m|[\x01-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ufdd0-\ufdef]")
_SAVE_AS_UTF8 = "Open it in a text editor and save it with the encoding UTF-8."


def read_bytes(path: Path | str) -> bytes:
    """Raises Refused for a file that is too large or cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            if os.fstat(file.fileno()).st_size > limits.NOTE_BYTES:
                message = f"This file is over {limits.NOTE_BYTES // 2**20} MB, so it was skipped."
                raise Refused("too-large", message, "Split it into smaller ones.")
            return file.readall()
    except OSError as error:
        if isinstance(error, FileNotFoundError) and icloud.is_evicted(Path(path)):
            message = f"This file {icloud.EVICTED}, so it was skipped and its cards were left as they are."
            raise Refused("unreadable", message, icloud.DOWNLOAD) from error
        message = f"This file could not be read ({error.strerror}), so it was skipped."
        raise Refused("unreadable", message, "Check that it exists and that you may read it.") from error


def decode(data: bytes) -> str:
    """The cleaned text of a file in UTF-8. Raises Refused for any other."""
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused("encoding", "This file is not UTF-8, so it was skipped.", _SAVE_AS_UTF8, line) from error
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        fix = f"Remove the invisible character from this line. Or: {_SAVE_AS_UTF8}"
        raise Refused("encoding", "This file holds zero bytes, so it is not UTF-8 text and was skipped.", fix, line)
    return clean(text)


def clean(text: str) -> str:
    """The text with plain line ends and spaces, and without invisible marks."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\u202f", " ")
    return nfc(_INVISIBLE.sub("", text))


def whole_characters(text: str) -> str:
    """An escape, or a name that is not Unicode, can leave halves of characters, which no ledger or package can hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def nfc(text: str) -> str:
    """The text with each accent joined to its letter, as Anki stores it."""
    return unicodedata.normalize("NFC", text)


def read_text(path: Path) -> str:
    """The cleaned text of a file. Raises Refused."""
    return decode(read_bytes(path))
