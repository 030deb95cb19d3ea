"""Plays a repository's notes into a folder, one commit at a time. The repository is only read."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from drillbook.notes.vault.obsidian import SETTINGS_FILES

_FILE_MODES = (b"100644", b"100755")
_LONGEST_NAME = 255  # bytes, on Linux; macOS counts characters


def _git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], input=given, capture_output=True, check=True).stdout


def play(repository: Path, folder: str, target: Path) -> Iterator[str]:
    """Yields each commit of the main line that changed a note under `folder`, once `target` holds its notes."""
    before = _git(repository, "hash-object", "-t", "tree", "--stdin").decode().strip()  # the empty tree
    for commit in _git(repository, "rev-list", "--first-parent", "--reverse", "HEAD").decode().split():
        fields = _git(repository, "diff-tree", "-r", "-z", "--no-renames", before, commit).split(b"\0")
        written: dict[Path, bytes] = {}
        before, has_changed = commit, False
        for status, name in zip(fields[::2], fields[1::2], strict=False):
            path = PurePosixPath(os.fsdecode(name))
            if ".." in path.parts or not path.is_relative_to(folder):
                continue
            inside = path.relative_to(folder)
            if inside.suffix == ".md" or str(inside) in SETTINGS_FILES:
                has_changed = True
                _, mode, _, blob, _ = status.split()
                if max(len(os.fsencode(part)) for part in inside.parts) > _LONGEST_NAME:
                    continue
                (target / inside).unlink(missing_ok=True)
                if mode in _FILE_MODES:
                    written[target / inside] = blob
        _write(repository, written)
        if has_changed:
            yield commit


def _write(repository: Path, blobs: dict[Path, bytes]) -> None:
    contents, position = _git(repository, "cat-file", "--batch", given=b"\n".join(blobs.values())), 0
    for path in blobs:
        start = contents.index(b"\n", position) + 1
        header = contents[position:start].split()
        if header[1] == b"missing":  # as in a partial clone
            position = start
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[start : start + int(header[2])])
        position = start + int(header[2]) + 1
