"""Results of earlier builds. The file is plain data outside the vault, and is ignored unless it is whole."""

import hashlib
import os
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Raw, msgpack

from drillbook.files import cache_folder, staged
from drillbook.resources import TEMPLATES

T = TypeVar("T")
_LIBRARIES = ("jinja2", "markdown_it", "mmdr", "mpmath", "nh3", "numpy", "pygments", "regex", "yaml")
_UNUSED_SECONDS = 90 * 24 * 3600
_CHECKSUM_BYTES = 4


def digest(*parts: bytes) -> bytes:
    """A SHA-256 of the parts, which tells where each ends."""
    return hashlib.sha256(msgpack.encode(parts)).digest()


@cache
def _installation() -> bytes:
    """Changes with our code, our templates and the libraries that shape a card, even where no version number does."""
    folders = (Path(__file__).parents[1], TEMPLATES)
    files = [
        f"{folder}/{name}"
        for top in folders
        for folder, _, names in os.walk(top)
        if not folder.endswith("__pycache__")
        for name in names
    ]
    files += [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    stamps = [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in sorted(files)]  # noqa: PTH116
    return digest(ascii((sys.version, stamps)).encode())


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(_installation())).to_bytes(_CHECKSUM_BYTES) + _installation()


class Cache:
    """One vault's results, each under a name and valid for one key. Only `save` writes."""

    def __init__(self, vault_root: Path, purpose: str = "results") -> None:
        self.path = cache_folder() / f"{digest(os.fsencode(vault_root)).hex()[:16]}.{purpose}.cache"
        self._entries: dict[str, tuple[bytes, Raw]] = {}
        self._changed = False
        with suppress(OSError, DecodeError):
            data, start = memoryview(self.path.read_bytes()), len(_checksum(b""))
            if data[:start] == _checksum(data[start:]):
                self._entries = msgpack.decode(data[start:], type=dict[str, tuple[bytes, Raw]])

    def has(self, name: str, key: bytes) -> bool:
        """Whether there is a result under this name for this key."""
        return name in self._entries and self._entries[name][0] == key

    def get(self, name: str, key: bytes, shape: type[T]) -> T | None:
        """The result under this name, or None if there is none for this key."""
        stored_key, data = self._entries.get(name, (None, b""))
        try:
            return msgpack.decode(data, type=shape) if stored_key == key else None
        except DecodeError:
            return None

    def put(self, name: str, key: bytes, encoded: bytes) -> None:
        """Keeps a result that is encoded as MessagePack."""
        self._entries[name], self._changed = (key, Raw(encoded)), True

    def computed(self, name: str, shape: type[T], compute: Callable[[], T]) -> T:
        """For a result that depends only on the installation."""
        if (result := self.get(name, b"", shape)) is None:
            self.put(name, b"", msgpack.encode(result := compute()))
        return result

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """Drops the results whose names `is_gone` accepts."""
        for name in list(filter(is_gone, self._entries)):
            del self._entries[name]

    def save(self) -> None:
        """A cache that cannot be written only makes the next build slow."""
        if not self._changed:
            return
        data = msgpack.encode(self._entries)
        with suppress(OSError):
            with staged(self.path) as draft, draft.open("wb") as file:
                file.writelines([_checksum(data), data])
            for other in self.path.parent.iterdir():
                is_a_result = other.name.endswith((".results.cache", ".receipt.cache", ".tmp"))
                if is_a_result and time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                    other.unlink()
        self._changed = False
