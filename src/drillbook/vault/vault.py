"""Finds the vault around a path, and the notes in it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from drillbook.problems import DrillbookError, Problem, Refused
from drillbook.vault import obsidian
from drillbook.vault.index import FileIndex
from drillbook.vault.settings import SETTINGS_FILE, Settings, load_settings
from drillbook.vault.text import nfc, read_text, whole_characters

LEDGER_FILE = "drillbook.ledger"
_MARKERS = (LEDGER_FILE, ".obsidian", SETTINGS_FILE)
_DIGITS = re.compile(r"[0-9]{1,20}")


@dataclass(frozen=True)
class Vault:
    """`scope` is the folder or note that the user named, from the root; it is empty for the whole vault."""

    root: Path
    scope: str
    index: FileIndex
    settings: Settings
    syntax: obsidian.CardSyntax
    ignored: tuple[str, ...]
    preamble: str
    problems: tuple[Problem, ...]

    @property
    def name(self) -> str:
        return nfc(whole_characters(self.root.name)) or "Drillbook"

    def in_scope(self, source: str) -> bool:
        return within(source, self.scope)

    def notes(self, known: Collection[str]) -> list[str]:
        """The whole vault's notes in reading order. `known` are those that the ledger has cards from."""
        sources = [source for source in self.index.on_disk if source == self.scope or self._wanted(source)]
        plain_text_only = not any(source.lower().endswith(".md") and self.in_scope(source) for source in sources)

        def is_note(source: str) -> bool:
            if source.lower().endswith(".txt"):
                return source in known or (plain_text_only and self.in_scope(source))
            return source.lower().endswith(".md")

        return sorted(filter(is_note, sources), key=reading_order)

    def _wanted(self, source: str) -> bool:
        included = not self.settings.include or _matches(source, self.settings.include)
        return included and not _matches(source, self.settings.exclude + self.ignored)


def within(source: str, scope: str) -> bool:
    return not scope or source == scope or source.startswith(scope + "/")


def reading_order(source: str) -> tuple[str, str]:
    """Sorts "Week 2" before "Week 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), source.casefold()).replace("/", "\0"), source


def _matches(source: str, patterns: Iterable[str]) -> bool:
    source = source.casefold()
    for pattern in map(str.casefold, patterns):
        if within(source, pattern.rstrip("/")) or source == pattern + ".md":
            return True
        if "*" in pattern or "?" in pattern:
            forms = (pattern, pattern.removeprefix("**/"), pattern + "/*", pattern.removeprefix("**/") + "/*")
            if any(fnmatchcase(source, form) for form in forms):
                return True
    return False


def find_root(path: Path) -> Path:
    if not path.exists():
        raise DrillbookError(f"{path} does not exist. Give the path of a vault, a folder in one, or a note.")
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    return next((above for above in (folder, *folder.parents) if any((above / m).exists() for m in _MARKERS)), folder)


def open_vault(path: Path) -> Vault:
    root = find_root(path)
    if not path.is_dir() and path.suffix.lower() not in (".md", ".txt"):
        raise DrillbookError(f"{path} is not a note. Drillbook reads .md and .txt files.")
    named = path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name
    scope = "" if named == root else nfc(named.relative_to(root).as_posix())
    index = FileIndex(root)
    if not path.is_dir() and scope not in index.on_disk:
        scope = index.resolve("/" + scope, "") or scope  # typed in another case, on Windows or macOS
    syntax = obsidian.card_syntax(root)
    ignored = syntax.ignored_paths + obsidian.template_folders(root)
    preamble, problems = _preamble(root)
    return Vault(root, scope, index, load_settings(root), syntax, ignored, preamble, (*index.problems, *problems))


def _preamble(root: Path) -> tuple[str, list[Problem]]:
    name = obsidian.preamble_name(root)
    path = (root / name.replace("\0", "")).resolve()
    if not path.is_relative_to(root):
        return "", [
            Problem(name, 1, "warning", "outside-vault", "The preamble is outside the vault, so it was not read.")
        ]
    try:
        return (read_text(path) if path.is_file() else ""), []
    except Refused as error:
        return "", [error.problem(name)]
