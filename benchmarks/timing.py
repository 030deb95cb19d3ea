"""Times whole commands, each in a new process, on Linux or macOS."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


class Program:
    """One installed command, with a folder of its own for its vaults, its cache and what it writes."""

    def __init__(self, command: Sequence[str | Path], folder: Path) -> None:
        self.command, self.folder, self.package = command, folder, folder / "deck.apkg"
        self.runs: dict[str, list[Run]] = defaultdict(list)  # by the name of the work
        folder.mkdir()

    def time(self, work: str, *arguments: str | Path) -> str:
        """Returns what it printed."""
        environment = {**os.environ, "DRILLBOOK_CACHE": str(self.folder / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
        command, log = [*self.command, *arguments], self.folder / "log"
        with log.open("wb") as file:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=file, stderr=file, env=environment, cwd=self.folder)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        printed = log.read_text(encoding="utf-8")
        if process.returncode:
            sys.exit(f"{work} failed with {self.command[0]}:\n{printed}")
        self.runs[work].append(Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)))
        return printed

    def median(self, work: str) -> float:
        return median(run.seconds for run in self.runs[work])

    def forget(self, vault: Path) -> None:
        """All that earlier builds left."""
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        (vault / "drillbook.ledger").unlink(missing_ok=True)
        self.package.unlink(missing_ok=True)

    def first_build(self, work: str, vault: Path, *flags: str) -> None:
        self.forget(vault)
        self.build(work, vault, *flags)

    def build(self, work: str, vault: Path, *flags: str) -> None:
        self.time(work, "build", vault, "-o", self.package, *flags)

    def require_notes(self, packages: Iterable[Path], fewest: int) -> None:
        found = 0
        for package in packages:
            # Through a file, since a child's peak memory starts from that of this process.
            with zipfile.ZipFile(package) as archive:
                collection = archive.extract("collection.anki2", self.folder)
            with closing(sqlite3.connect(collection)) as database:
                found += database.execute("SELECT count() FROM notes").fetchone()[0]
        if found < fewest:
            sys.exit(f"{self.command[0]} wrote only {found} of {fewest} notes.")
