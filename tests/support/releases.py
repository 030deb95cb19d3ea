"""Earlier releases themselves, taken from this repository's history."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from tests.support.needs import ROOT
from tests.support.once import made_once

COMMITS = {1: "07a96fc", 2: "133c031", 4: "f96cbbb"}


def _unpack(number, folder):
    command = ["git", "-C", ROOT, "archive", "--format=zip", COMMITS[number], "src", "templates"]
    archive = subprocess.run(command, capture_output=True) if shutil.which("git") else None
    if archive is None or archive.returncode:
        pytest.skip(f"release {number} is commit {COMMITS[number]}, and this copy has no git history that holds it")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)


class Release:
    def __init__(self, number, cache):
        source = made_once(f"release-{number}", partial(_unpack, number)) / "src"
        self.environment = {**os.environ, "PYTHONPATH": str(source), "DRILLBOOK_CACHE": str(cache)}
        assert self.python("-c", "import drillbook; print(drillbook.__file__)").startswith(str(source))

    def python(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", env=self.environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def build(self, vault):
        self.python("-m", "drillbook", "build", vault.root, "-o", vault.package)
