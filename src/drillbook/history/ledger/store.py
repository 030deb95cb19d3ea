"""The ledger on disk: read with its conflicted copies, locked during a build, and replaced atomically."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from drillbook.files import cache_folder, remove_drafts, write_atomically
from drillbook.history.ledger import local_copies, text
from drillbook.history.ledger.decisions import with_choices_of
from drillbook.history.ledger.folders import file_name_for, folder_while_read_only, ledger_folder
from drillbook.history.ledger.lineage import catch_up, is_version_of
from drillbook.history.ledger.merge import merge_ledgers
from drillbook.history.ledger.model import Ledger
from drillbook.model.problems import DamagedLedger, DrillbookError, Problem
from drillbook.notes.vault import icloud
from drillbook.notes.vault.index import LEDGER_FILE, LEDGERS_AND_COPIES

_WAIT_SECONDS = 300
_NOT_COPIES = (".damaged", ".bak", ".tmp")
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?drillbook-ledger \d+\r?\n")
_REPAIR = "Restore it from a backup or from git, or run: drillbook recover PACKAGE PATH"


class LedgerStore:
    """The file of one vault's ledger. `problems` are the warnings from loading it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LEDGER_FILE
        self.problems: list[Problem] = []
        self._as_read: bytes | None = None
        self._other: Path | None = None
        self._replaces_other = False

    @classmethod
    def of_vault(cls, root: Path, state: Path | None) -> "LedgerStore":
        """A vault may have been read-only before, or may be now, so the ledger in its other place is read too."""
        store, away = cls(folder := ledger_folder(root, state)), folder_while_read_only(root)
        if not state:
            store._other = (root if folder == away else away) / LEDGER_FILE
            store._replaces_other = folder == root
        return store

    def load(self) -> Ledger:
        """The ledger, merged with its conflicted copies. It is empty if there is no file."""
        icloud.require_downloaded(self.path)
        if self.path.is_symlink() and not self.path.resolve().parent.is_dir():
            raise DrillbookError(f"{self.path} links to {self.path.resolve()}, which is not there. Connect its drive.")
        self._as_read = self._bytes(self.path)
        ledgers = [] if self._as_read is None else [_parse(self.path, self._as_read)]
        if self._other and (other := self._bytes(self._other)):
            ledgers.append(_parse(self._other, other))
        for copy in sorted(self.path.parent.glob(LEDGERS_AND_COPIES)):
            if copy != self.path and _is_a_copy(copy):
                ledgers.append(_parse(copy, self._bytes(copy) or b""))
                message = "This conflicted copy of the ledger is merged into it by each build."
                self.problems.append(Problem(copy.name, 1, "warning", "ledger", message, "After a build, delete it."))
        return merge_ledgers(ledgers) if ledgers else Ledger()

    def save(self, ledger: Ledger) -> bytes:
        """Replaces the file, unless it has changed since it was loaded. Returns what it now holds."""
        data = text.dump(ledger)
        if self._bytes(self.path) != self._as_read:
            raise DrillbookError(f"{self.path} changed during the build, so nothing was written. Build again.")
        if data != self._as_read:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path, data)
            except OSError as error:
                reason = f"{self.path} could not be written ({error.strerror}). Nothing was changed."
                advice = "Make room, or keep the ledger elsewhere with --state DIR."
                raise DrillbookError(reason, terminal_advice=advice) from error
            self._as_read = data
        if self._other and self._replaces_other:
            with suppress(OSError):
                self._other.unlink()
        local_copies.keep(self.path, ledger.choices.root, data)
        return data

    def caught_up(self, ledger: Ledger, root: str) -> Ledger:
        """With what this computer knew when it last saved the file, which a sync or git may have replaced since.

        From a ledger that was begun apart only the choices are taken, since the user may mean to start afresh.
        """
        if (copy := self.last_saved_here(ledger.choices.root or root)) is None:
            return ledger
        return catch_up(ledger, copy) if is_version_of(ledger, copy) else with_choices_of(ledger, copy)

    def last_saved_here(self, root: str) -> Ledger | None:
        """The ledger as this computer last saved it, if it has been replaced since."""
        data = local_copies.last_saved(self.path, root)
        with suppress(DrillbookError):
            return _parse(self.path, data) if data and data != self._as_read else None
        return None

    def load_caught_up(self, root: str = "") -> Ledger:
        """Loads and catches up. A command that saved without that would save over the only copy of a choice."""
        return self.caught_up(self.load(), root)

    def others_with_root(self, root: str) -> Iterator[Ledger]:
        """The other ledgers on this computer with this root deck. One that cannot be read is its vault's trouble."""
        for path in local_copies.others_with_root(self.path, root):
            with suppress(DrillbookError):
                if (data := self._bytes(path)) and (other := _parse(path, data)).choices.root == root:
                    yield other

    def keep_damaged(self) -> Path:
        """Copies the file as it was last read to a name of its own, before it is replaced."""
        kept = self.path.with_name(f"{self.path.name}.{time.time_ns()}.damaged")
        write_atomically(kept, self._as_read or b"")
        return kept

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other commands on this computer from writing the ledger meanwhile."""
        from filelock import FileLock, Timeout

        name = f"drillbook-{file_name_for(self.path.resolve())}.lock"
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
            raise DrillbookError(f"{folder} cannot hold the lock ({error.strerror}).", (), advice) from error
        try:
            remove_drafts(self.path)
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


def _is_a_copy(path: Path) -> bool:
    """Sync tools put their mark before the extension or after it. A note may have such a name too."""
    if not path.is_file() or path.name.endswith(_NOT_COPIES):
        return False
    with path.open("rb") as file:
        return path.suffix == ".ledger" or _OPENING.match(file.read(100)) is not None


def _parse(path: Path, data: bytes) -> Ledger:
    try:
        return text.parse(data)
    except text.DamagedText as damage:
        line, reason = damage.line, str(damage)
    except text.NewerFormat:
        raise DrillbookError(
            f"{path} was written by a newer Drillbook, and was left as it is. Upgrade Drillbook."
        ) from None
    if path.name != LEDGER_FILE:
        raise DrillbookError(f"{path}:{line}: This copy of the ledger is damaged: {reason}. Move it out of the vault.")
    raise DamagedLedger(f"{path}:{line}: The ledger is damaged: {reason}. It was left as it is.", (), _REPAIR)
