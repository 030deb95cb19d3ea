"""Finds the vault around a path, and the notes in it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from drillbook.files import NOTE_SUFFIXES
from drillbook.model.problems import DrillbookError, Problem, Refused
from drillbook.model.schema import Correction, Question
from drillbook.notes.vault import icloud, obsidian
from drillbook.notes.vault.copies import conflicted_copies
from drillbook.notes.vault.index import LEDGER_FILE, FileIndex
from drillbook.notes.vault.settings import SETTINGS_FILE, Settings, load_settings
from drillbook.notes.vault.text import nfc, read_text, whole_characters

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
    obsidian_root: Path
    copies: Mapping[str, str]  # each conflicted copy of a note, and a sentence that says why it gives no cards
    corrections: Mapping[str, Correction] = field(default_factory=dict)  # the learner's, from the ledger
    questions: Mapping[str, Question] = field(default_factory=dict)  # likewise

    @property
    def name(self) -> str:
        """The name of the root folder."""
        return _name_of(self.root)

    @property
    def name_in_obsidian(self) -> str:
        """The name of the vault that Obsidian opens, of which ours may be a part."""
        return _name_of(self.obsidian_root)

    @property
    def folder_in_obsidian(self) -> str:
        """Empty, or the root's path in Obsidian's vault with a closing slash."""
        return _folder_below(self.obsidian_root, self.root)

    def in_scope(self, source: str) -> bool:
        """Whether the note is in what the user named."""
        return within(source, self.scope)

    def notes(self, known: Collection[str]) -> list[str]:
        """The whole vault's notes in reading order. `known` are those that the ledger has cards from."""
        sources = [source for source in self.index.on_disk if not (self.excludes(source) or source in self.copies)]
        plain_text_only = not any(source.lower().endswith(".md") and self.in_scope(source) for source in sources)

        def is_note(source: str) -> bool:
            if source.lower().endswith(".txt"):
                return source in known or (plain_text_only and self.in_scope(source))
            return source.lower().endswith(".md")

        return sorted(filter(is_note, sources), key=reading_order)

    def comes_first(self, source: str) -> bool:
        """Whether the setting `first` puts the note's new cards before all others."""
        return matches(source, self.settings.first)

    def excludes(self, source: str) -> bool:
        """By the settings, which a note that the user named overrules."""
        included = not self.settings.include or matches(source, self.settings.include)
        return source != self.scope and (not included or matches(source, self.settings.exclude + self.ignored))


def _name_of(folder: Path) -> str:
    return nfc(whole_characters(folder.name)) or "Drillbook"


def _folder_below(top: Path, folder: Path) -> str:
    return "".join(f"{nfc(whole_characters(part))}/" for part in folder.relative_to(top).parts)


def within(source: str, scope: str) -> bool:
    """Whether a path is the `scope` or lies below it. An empty scope holds everything."""
    return not scope or source == scope or source.startswith(scope + "/")


def reading_order(source: str) -> tuple[str, str]:
    """Sorts "Week 2" before "Week 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), source.casefold()).replace("/", "\0"), source


def matches(source: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a folder, a note or a glob."""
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
    """The nearest folder at or above the path that has a ledger, settings or `.obsidian`; else its own folder."""
    if not path.exists():
        raise DrillbookError(f"{path} does not exist. Give the path of a vault, a folder in one, or a note.")
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    roots = (above for above in (folder, *folder.parents) if _is_there(above / LEDGER_FILE) or is_declared_root(above))
    return next(roots, folder)


def is_declared_root(folder: Path) -> bool:
    """Whether the folder has `.obsidian` or `drillbook.toml`."""
    return _is_there(folder / ".obsidian") or _is_there(folder / SETTINGS_FILE)


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink() or icloud.is_evicted(path)


def open_vault(path: Path) -> Vault:
    """Lists the files of the vault around a path, and reads its settings."""
    root = find_root(path)
    if not path.is_dir() and path.suffix.lower() not in NOTE_SUFFIXES:
        raise DrillbookError(f"{path} is not a note. Drillbook reads .md and .txt files.")
    named = path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name
    scope = "" if named == root else nfc(named.relative_to(root).as_posix())
    index = FileIndex(root)
    scope = _as_stored(scope, index)
    top = obsidian.vault_around(root)
    folder = _folder_below(top, root)
    syntax = obsidian.card_syntax(top, folder)
    templates = _seen_from(folder, obsidian.template_folders(top)) or obsidian.DEFAULT_TEMPLATE_FOLDERS
    ignored = _seen_from(folder, syntax.ignored_paths) + templates
    has_own_preamble = top != root and (root / obsidian.DEFAULT_PREAMBLE).is_file()
    preamble, problems = _preamble(root if has_own_preamble else top)
    found = (*index.problems, *index.twins, *problems, *obsidian.regex_problems(top, syntax.to_anki))
    vault = Vault(root, scope, index, load_settings(root), syntax, ignored, preamble, found, top, {})
    copies = [copy for copy in conflicted_copies(index) if not vault.excludes(copy.source)]
    return replace(vault, problems=(*found, *copies), copies={copy.source: copy.message for copy in copies})


def _as_stored(scope: str, index: FileIndex) -> str:
    """On Windows and macOS a folder or a note is found though typed in another case."""
    if any(within(source, scope) for source in index.on_disk):
        return scope
    openings = ("/".join(source.split("/")[: scope.count("/") + 1]) for source in index.on_disk)
    return next((opening for opening in openings if opening.casefold() == scope.casefold()), scope)


def _seen_from(folder: str, patterns: Iterable[str]) -> tuple[str, ...]:
    """Of patterns written for Obsidian's whole vault, those that name something inside our part of it."""
    inside = [pattern for pattern in patterns if pattern.casefold().startswith((folder.casefold(), "*"))]
    return tuple(filter(None, (pattern if pattern.startswith("*") else pattern[len(folder) :] for pattern in inside)))


def _preamble(root: Path) -> tuple[str, list[Problem]]:
    name = obsidian.preamble_name(root)
    path = (root / name.replace("\0", "")).resolve()
    if not path.is_relative_to(root):
        return "", [
            Problem(name, 1, "warning", "outside-vault", "The preamble is outside the vault, so it was not read.")
        ]
    icloud.require_downloaded(path)
    try:
        return (read_text(path) if path.is_file() else ""), []
    except Refused as error:
        return "", [error.problem(name)]
