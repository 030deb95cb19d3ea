"""What a test may find missing on the machine."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def copy_shared(name, target):
    source = ROOT.parent / "shared" / name
    if not source.is_dir():
        pytest.skip(f"../shared/{name} holds other people's notes, and is not part of the project")
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for folder in (target, *target.rglob("*")):
        folder.chmod(0o755)
    return target


def copy_course(target):
    """Our user's two notes and the two of the course, as one vault."""
    for name in ("samples", "course"):
        for note in copy_shared(name, target.parent / name).iterdir():
            shutil.copy(note, target / f"{note.stem}.md")
