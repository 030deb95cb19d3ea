"""Costly things that several tests start from, made once in a run for all its processes."""

import hashlib
import os
import shutil
from pathlib import Path

from filelock import FileLock

from drillbook.build.cache import Cache
from drillbook.build.options import Options
from drillbook.build.stages import plan_build

FOLDER_VARIABLE = "DRILLBOOK_TESTS_MADE_ONCE"


def made_once(name, make):
    """The folder that `make(folder)` has filled. Copy it before you change it."""
    folder = Path(os.environ[FOLDER_VARIABLE], name)
    is_whole = folder.with_name(f"{name}.whole")
    with FileLock(folder.with_name(f"{name}.lock")):
        if not is_whole.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            is_whole.touch()
    return folder


def warm_cache(root):
    """Leaves in this test's cache what reading these notes and drawing their drills gives. Call it before any build."""
    notes = sorted((str(file.relative_to(root)), file.stat().st_size) for file in root.rglob("*") if file.is_file())
    cache = Cache(root)
    cache.path.parent.mkdir(exist_ok=True)

    def read(folder):
        plan_build(root, Options(), cache=cache)
        cache.save()
        shutil.copy(cache.path, folder / "cache")

    # The cache checks each note's bytes itself, so a likeness by name and size can at worst cost time.
    shutil.copy(made_once(hashlib.sha256(repr((root.name, notes)).encode()).hexdigest(), read) / "cache", cache.path)
