"""The ledger on disk: read with its conflicted copies, locked during a build, and replaced atomically."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from drillbook.files import cache_folder, write_atomically
from drillbook.ledger import text
from drillbook.ledger.merge import merge_ledgers
from drillbook.ledger.model import Ledger
from drillbook.problems import DrillbookError, Problem
from drillbook.vault.vault import LEDGER_FILE

_WAIT_SECONDS = 300
_NOT_COPIES = (".damaged", ".bak", ".tmp")
_REPAIR = "Restore it from a backup or from git, or run: drillbook recover PACKAGE PATH. It was left as it is."


class DamagedLedger(DrillbookError):
    pass


class LedgerStore:
    def __init__(self, folder: Path) -> None:
        self.path = folder / LEDGER_FILE
        self.problems: list[Problem] = []
        self._as_read: bytes | None = None

    @property
    def writable(self) -> bool:
        """A probe file is the only test that every file system answers truly, but it would disturb the vault."""
        folder = next(above for above in self.path.absolute().parents if above.exists())
        # The superuser passes every check of access, but should still respect a folder that was made read-only.
        return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222 or os.name == "nt")

    def load(self) -> Ledger:
        self._as_read = self._bytes(self.path)
        ledgers = [] if self._as_read is None else [_parse(self.path, self._as_read)]
        for copy in sorted(self.path.parent.glob("drillbook*.ledger*")):
            if copy != self.path and not copy.name.endswith(_NOT_COPIES):
                ledgers.append(_parse(copy, self._bytes(copy) or b""))
                message = "This conflicted copy of the ledger is merged into it by each build."
                self.problems.append(Problem(copy.name, 1, "warning", "ledger", message, "After a build, delete it."))
        return merge_ledgers(ledgers) if ledgers else Ledger()

    def save(self, ledger: Ledger) -> None:
        data = text.dump(ledger)
        if self._bytes(self.path) != self._as_read:
            raise DrillbookError(f"{self.path} changed during the build, so nothing was written. Build again.")
        if data != self._as_read:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path, data)
            except OSError as error:
                advice = "Nothing was changed. Make room, or keep the ledger elsewhere with --state DIR."
                raise DrillbookError(f"{self.path} could not be written ({error.strerror}). {advice}") from error
            self._as_read = data

    def keep_damaged(self) -> Path:
        """Copies the file as it was last read to a name of its own, before it is replaced."""
        kept = self.path.with_name(f"{self.path.name}.{time.time_ns()}.damaged")
        write_atomically(kept, self._as_read or b"")
        return kept

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        name = f"drillbook-{hashlib.sha256(os.fsencode(self.path.resolve())).hexdigest()[:16]}.lock"
        try:
            (folder := cache_folder()).mkdir(parents=True, exist_ok=True)
        except OSError:
            folder = Path(tempfile.gettempdir())
        lock = FileLock(folder / name, timeout=_WAIT_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise DrillbookError("Another build of this vault is still running. Try again when it ends.") from None
        except OSError as error:
            advice = "Set DRILLBOOK_CACHE to a folder that you may write to."
            raise DrillbookError(f"{folder} cannot hold the lock ({error.strerror}). {advice}") from error
        try:
            yield
        finally:
            lock.release()

    @staticmethod
    def _bytes(path: Path) -> bytes | None:
        try:
            return path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise DrillbookError(f"{path} could not be read ({error.strerror}).") from error


def _parse(path: Path, data: bytes) -> Ledger:
    try:
        return text.parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line, reason = data.count(b"\n", 0, error.start) + 1, "it is not UTF-8"
    except text.Damaged as damage:
        line, reason = damage.line, str(damage)
    except text.Newer:
        raise DrillbookError(
            f"{path} was written by a newer Drillbook, and was left as it is. Upgrade Drillbook."
        ) from None
    if path.name != LEDGER_FILE:
        raise DrillbookError(f"{path}:{line}: This copy of the ledger is damaged: {reason}. Move it out of the vault.")
    raise DamagedLedger(f"{path}:{line}: The ledger is damaged: {reason}. {_REPAIR}")
