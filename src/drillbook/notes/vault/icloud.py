"""To save space, iCloud replaces a file NAME by a stub `.NAME.icloud`. That is no deletion."""

from pathlib import Path

from drillbook.model.problems import DrillbookError

EVICTED = "is in iCloud and not on this computer"
DOWNLOAD = 'Download it, and choose "Keep Downloaded" for the vault\'s folder.'
_SUFFIX = ".icloud"


def name_behind(name: str) -> str | None:
    """The name of the file that a stub stands for; None for any other name."""
    return name[1:].removesuffix(_SUFFIX) if name.startswith(".") and name[1:].endswith(_SUFFIX) else None


def is_evicted(path: Path) -> bool:
    """Whether iCloud has left only a placeholder for the file."""
    return not path.exists() and path.with_name(f".{path.name}{_SUFFIX}").exists()


def require_downloaded(path: Path) -> None:
    """For a file without which a build would lose or retire cards."""
    if is_evicted(path):
        raise DrillbookError(f"{path} {EVICTED}, so nothing was done. {DOWNLOAD}")
