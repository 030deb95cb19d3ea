"""`drillbook.toml`, and the part of it that a note's frontmatter may override."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from drillbook.model.card_kinds import DERIVED_DRILLS, KINDS, MEANINGS
from drillbook.model.problems import CODES, DrillbookError, Refused, suggestion
from drillbook.notes.vault import icloud
from drillbook.notes.vault.text import read_text

SETTINGS_FILE = "drillbook.toml"


@dataclass(frozen=True)
class Settings:
    """The settings of a vault or of one note. docs/settings.md explains each."""

    deck: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include_tags: tuple[str, ...] = ()
    exclude_tags: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    kinds: tuple[str, ...] = KINDS
    likely_cards: bool = False
    reverse: str = "always"
    drills: tuple[str, ...] = ()
    derived_drills: tuple[str, ...] = DERIVED_DRILLS
    fixed_drills: bool = False
    skip: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    callouts: Mapping[str, str] = field(default_factory=dict)
    decks: Mapping[str, str] = field(default_factory=dict)


class _Invalid(Exception):
    pass


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise _Invalid("must be text in quotes.")
    return value.strip()


def _texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise _Invalid('must be a list of texts, such as ["a", "b"].')
    return tuple(item.strip() for item in items if item.strip())


def _words(value: object) -> tuple[str, ...]:
    return tuple(word for item in _texts(value) for word in re.findall(r"[^\s,#]+", item.lower()))


def _paths(value: object) -> tuple[str, ...]:
    return tuple(item.replace("\\", "/").removeprefix("./").strip("/") for item in _texts(value))


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _Invalid("must be true or false, without quotes.")
    return value


def _choice(known: Iterable[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := _text(value).lower()) not in known:
            raise _Invalid(f'cannot be "{word}". {suggestion(word, known)}')
        return word

    return read


def _choices(known: Iterable[str]) -> Callable[[object], tuple[str, ...]]:
    return lambda value: tuple(map(_choice(known), _words(value)))


def _table(read: Callable[[object], str]) -> Callable[[object], dict[str, str]]:
    def table(value: object) -> dict[str, str]:
        if not isinstance(value, dict):
            raise _Invalid("must be a table of names and values.")
        return {key.strip("/ ").lower(): read(item) for key, item in value.items()}

    return table


_READERS: dict[str, Callable[[object], object]] = {
    "deck": _text,
    "include": _paths,
    "exclude": _paths,
    "include_tags": _words,
    "exclude_tags": _words,
    "first": _paths,
    "kinds": _choices(KINDS),
    "likely_cards": _flag,
    "reverse": _choice(("always", "auto", "never")),
    "drills": _words,
    "derived_drills": _choices(DERIVED_DRILLS),
    "fixed_drills": _flag,
    "skip": _words,
    "ignore": _choices(CODES),
    "callouts": _table(_choice(MEANINGS)),
    "decks": _table(_text),
}
_PER_NOTE = ("deck", "kinds", "reverse", "callouts", "ignore", "derived_drills")


def _read(key: str, value: object, known: Iterable[str]) -> Any:
    if key not in known:
        raise _Invalid(f'There is no setting "{key}". {suggestion(key, known)}')
    try:
        return _READERS[key](value)
    except _Invalid as error:
        raise _Invalid(f'The setting "{key}" {error}') from None


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"^[ \t\[\"']*(?:drillbook-)?{re.escape(key)}\b", text, re.MULTILINE | re.IGNORECASE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def load_settings(root: Path) -> Settings:
    """Reads `drillbook.toml`. Raises a DrillbookError with the line of any fault."""
    path = root / SETTINGS_FILE
    icloud.require_downloaded(path)
    if not path.is_file():
        return Settings()
    try:
        text = read_text(path)
        table = tomllib.loads(text)
    except Refused as error:
        reason = error.message.replace(", so it was skipped", "").replace(" and was skipped", "")
        raise DrillbookError(f"{path}:{error.line or 1}: {reason} {error.fix}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        hint = "Write text in straight quotes, and paths with /."
        raise DrillbookError(f"{path}:{line[1] if line else 1}: This is not valid TOML: {error}. {hint}") from None
    values = {}
    for key, value in table.items():
        try:
            values[key] = _read(key, value, _READERS)
        except _Invalid as error:
            raise DrillbookError(f"{path}:{_line_of(key, text)}: {error}") from None
    return Settings(**values)


def note_settings(vault: Settings, properties: Mapping[str, object], text: str) -> Settings | None:
    """The settings for one note, where `deck` names a subdeck; None if the note opts out."""
    own = properties.get("drillbook", {})
    if isinstance(own, str):
        if own.lower() in ("false", "no", "off"):
            return None
        if own.lower() not in ("true", "yes", "on", ""):
            message = f'The property "drillbook" cannot be "{own}", so this note was skipped.'
            raise Refused("settings", message, "Write false, or a table of settings.", _line_of("drillbook", text))
    # Obsidian's property editor cannot nest, so `drillbook-deck: x` is accepted too.
    flat = {key.removeprefix("drillbook-"): value for key, value in properties.items() if key.startswith("drillbook-")}
    values: dict[str, Any] = {"deck": ""}
    for key, value in {**(own if isinstance(own, dict) else {}), **flat}.items():
        try:
            values[key] = _read(key, value, _PER_NOTE)
        except _Invalid as error:
            raise Refused("settings", str(error), "The note is skipped until then.", _line_of(key, text)) from None
    values["callouts"] = {**vault.callouts, **values.get("callouts", {})}
    values["ignore"] = vault.ignore + values.get("ignore", ())
    return replace(vault, **values)
