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
