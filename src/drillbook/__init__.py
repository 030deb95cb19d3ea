"""Turn Obsidian notes into an Anki deck that stays current and makes you compute."""

from drillbook.version import VERSION as __version__

__all__ = ["__version__"]
