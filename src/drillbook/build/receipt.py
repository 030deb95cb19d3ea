"""What the last build read, wrote and said. While all of that stands, another build would only repeat it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack

from drillbook.build.cache import Cache, digest
from drillbook.build.options import Options
from drillbook.files import NOTE_SUFFIXES
from drillbook.history.ledger import local_copies
from drillbook.history.ledger.folders import ledger_folder
from drillbook.model.problems import Problem, Refused
from drillbook.model.schema import Report
from drillbook.notes.vault.index import LEDGER_FILE, LEDGERS_AND_COPIES
from drillbook.notes.vault.text import read_bytes
from drillbook.notes.vault.vault import Vault, is_declared_root


class BuildOutput(NamedTuple):
    """All that a build says."""

    problems: list[Problem]
    summary: list[str]
    report: Report


class _Stored(NamedTuple):
    root_deck: str
    package: bytes  # its path
    output_digest: bytes  # of the ledgers and the package
    said: BuildOutput


class Receipt:
    """The receipt for one request. Make it before the build, so that a note saved meanwhile counts as changed."""

    def __init__(self, vault: Vault, output: Path | None, options: Options) -> None:
        self._ledger = ledger_folder(vault.root, options.state) / LEDGER_FILE
        self._cache = Cache(vault.root, "receipt")
        request = (Path.cwd(), output, replace(options, jobs=0))
        self._input_digest = digest(ascii((request, {**vars(vault), "index": None})).encode(), *_files(vault))

    def output_if_unchanged(self) -> BuildOutput | None:
        """What a build would say, if it would change nothing."""
        if stored := self._cache.get("", self._input_digest, _Stored):
            with suppress(OSError):
                package = Path(os.fsdecode(stored.package))
                if stored.output_digest == self._output_digest(self._ledger.read_bytes(), stored.root_deck, package):
                    return stored.said
        return None

    def keep(self, said: BuildOutput, ledger: bytes, root_deck: str, package: Path) -> None:
        """Stores what the same build would say next time, with the ledger and the package that this one wrote."""
        stored = _Stored(root_deck, os.fsencode(package), self._output_digest(ledger, root_deck, package), said)
        with suppress(UnicodeEncodeError):  # a path that is not Unicode
            self._cache.put("", self._input_digest, msgpack.encode(stored))
            self._cache.save()

    def _output_digest(self, ledger: bytes, root_deck: str, package: Path) -> bytes:
        copies = sorted(path for path in self._ledger.parent.glob(LEDGERS_AND_COPIES) if path != self._ledger)
        namesakes = local_copies.others_with_root(self._ledger, root_deck)
        own_copy = local_copies.path_of(self._ledger, root_deck)
        return digest(ledger, *map(_stamp, (package, own_copy, *copies, *namesakes)))


def _files(vault: Vault) -> Iterator[bytes]:
    """Notes are read too, since two saves can fall within one tick of a disk's clock."""
    for source, path in vault.index.on_disk.items():
        name = source.lower()
        if not name.endswith(".apkg"):  # the package itself may lie in the vault
            yield _stamp(path)
        if name.endswith(LEDGER_FILE):  # a subfolder's, which is taken over unless that is a vault of its own
            yield bytes([is_declared_root(Path(path).parent)])
        elif name.endswith(NOTE_SUFFIXES):
            with suppress(Refused):
                yield read_bytes(path)


def _stamp(path: Path | str) -> bytes:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return os.fsencode(path)
    return os.fsencode(f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
