"""The second copy of a note that a sync tool makes when two devices have changed it."""

import re
from collections.abc import Iterator

from drillbook.model.problems import Problem, Refused
from drillbook.notes.vault.index import FileIndex
from drillbook.notes.vault.text import read_text

_CONFLICT = r"conflict|konflikt|conflit|конфликт|競合|冲突|衝突|충돌"
# What each tool puts at the end of the name.
_MARKS = (
    # Obsidian Sync, Dropbox, Nextcloud, Seafile and Proton Drive
    rf" ?\((?=[^()]*(?:\d{{4}}-?\d\d-?\d\d|copy))[^()]*(?:{_CONFLICT})(?:[^()]|\([^()]*\))*\)",
    r" ?[(\[]conflict(?:ed)?(?: \d+)?[)\]]",  # pCloud, Google Drive
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w+)?",  # Syncthing
    r"_conflict-\d{8}-\d{6}",  # ownCloud
    r"_[^_]+_[A-Z][a-z]{2}-\d\d-\d+-\d{4}_\w*Conflict",  # Synology Drive
    r"-(?-i:(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8})(?:-\d+)?",  # OneDrive, with the name that Windows gives a computer
    r"-[^-/]*[’']s (?-i:MacBook|iMac|Mac mini)[\w -]*",  # OneDrive on a Mac
)
_MARKED = re.compile(rf"(?:{'|'.join(_MARKS)})(?=\.md$)", re.IGNORECASE)
# iCloud and Google Drive only add a number, and OneDrive any computer's name, as people also name their notes.
_PERHAPS_MARKED = re.compile(r"(?: [2-9]| ?\([1-9]\)|-[^-/.]+)(?=\.md$)", re.IGNORECASE)


def conflicted_copies(index: FileIndex) -> Iterator[Problem]:
    """A warning for each. A copy whose original is gone is a note like any other."""
    for source in (source for source in index.on_disk if source.lower().endswith(".md")):
        original = _MARKED.sub("", source)
        if original != source and original in index.on_disk:
            message = f"This is a conflicted copy of {original}, so it gives no cards."
        elif (original := _PERHAPS_MARKED.sub("", source)) != source and _adds_nothing(index, source, original):
            message = f"This is a copy of {original} with no line of its own, so it gives no cards."
        else:
            continue
        fix = "Move what you want to keep into that note, and delete the copy."
        yield Problem(source, 1, "warning", "conflicted-copy", message, fix)


def _adds_nothing(index: FileIndex, copy: str, original: str) -> bool:
    if original not in index.on_disk:
        return False
    try:
        own, others = (set(read_text(index.path(source)).split("\n")) - {""} for source in (copy, original))
    except Refused:
        return False  # reading it as a note reports that
    return bool(own) and own <= others
