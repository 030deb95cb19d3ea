"""Every file of a vault by name, and Obsidian's way of resolving a link to one."""

import os
import posixpath
from collections import defaultdict
from pathlib import Path

from drillbook.model.problems import Problem
from drillbook.notes.vault import icloud
from drillbook.notes.vault.text import nfc, whole_characters

LEDGER_FILE = "drillbook.ledger"
LEDGERS_AND_COPIES = "drillbook*.ledger*"  # a glob


class FileIndex:
    """A file's `source` is its path from the vault's root, in NFC and with `/`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.on_disk: dict[str, str] = {}
        self.problems: list[Problem] = []  # of what was not read
        self.twins: list[Problem] = []  # of files that were read in place of another
        self._scan()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for source in self.on_disk:
            self._by_name[source.rpartition("/")[2].casefold()].append(source)

    def _scan(self) -> None:
        folders = [(str(self.root), "")]
        while folders:
            folder, prefix = folders.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                message = f"This folder could not be read ({error.strerror}), so it was skipped."
                self.problems.append(Problem(prefix.rstrip("/"), 1, "error", "unreadable", message))
                continue
            for entry in entries:
                name = icloud.name_behind(entry.name) or entry.name
                source = prefix + nfc(whole_characters(name))
                if name.startswith(".") or name == "node_modules" or source == LEDGER_FILE:
                    continue
                if name != entry.name:  # the file counts as there, and reading it says what is wrong
                    self.on_disk.setdefault(source, str(Path(folder, name)))
                elif entry.is_symlink() and not Path(os.path.realpath(entry.path)).is_relative_to(self.root):
                    message = "This is a link to something outside the vault, so it was not read."
                    self.problems.append(Problem(source, 1, "warning", "outside-vault", message))
                elif entry.is_dir(follow_symlinks=False):
                    folders.append((entry.path, source + "/"))
                elif entry.is_file(follow_symlinks=False) or (entry.is_symlink() and not Path(entry.path).is_dir()):
                    self._add(source, entry.path)

    def _add(self, source: str, path: str) -> None:
        twin = self.on_disk.get(source)
        if twin and twin != path and os.path.lexists(twin):
            message = "Two files have this name, with its accents encoded in two ways. Only one of them was read."
            self.twins.append(Problem(source, 1, "warning", "unreadable", message, "Rename one, or delete it."))
        self.on_disk[source] = path

    def path(self, source: str) -> Path:
        """Where the file with this path in the vault lies on disk."""
        return Path(self.on_disk[source])

    def resolve(self, link: str, origin: str) -> str | None:
        """The file that `link` names when written in the note `origin`: by path, then by name, nearest first."""
        link = link.replace("\\", "/").strip()
        here = posixpath.dirname(origin)
        for target in (link, link + ".md"):
            wanted = target.casefold()
            named = self._by_name.get(wanted.rpartition("/")[2], ())
            exact = [posixpath.normpath(posixpath.join(here.casefold(), wanted)), wanted.lstrip("/")]
            if "/" in wanted and not wanted.startswith("."):
                exact.reverse()
            for path in exact:
                if same := [source for source in named if source.casefold() == path]:
                    return min(same, key=lambda source: (not source.endswith(target), source))
            if ending := [source for source in named if source.casefold().endswith("/" + wanted)]:
                return min(ending, key=lambda source: (*_distance(here, source), source))
        return None


def note_name(source: str) -> str:
    """A note's name, without its folder and its ending."""
    return posixpath.splitext(posixpath.basename(source))[0]


def _distance(folder: str, source: str) -> tuple[int, int]:
    ours, theirs = folder.split("/"), source.split("/")[:-1]
    shared = next(
        (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), min(len(ours), len(theirs))
    )
    return -shared, len(theirs)
