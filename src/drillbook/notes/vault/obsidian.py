"""What Obsidian and its plugins have been told about this vault, under `.obsidian`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from drillbook.model.problems import DrillbookError, Problem, Refused
from drillbook.notes.vault import icloud
from drillbook.notes.vault.anki_plugins import FlashcardsSyntax, ToAnkiSyntax, flashcards_syntax, to_anki_syntax
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.user_regex import BadRegex, compiled

_SPACED_REPETITION = ".obsidian/plugins/obsidian-spaced-repetition/data.json"
_TEMPLATES = ".obsidian/templates.json"
_TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
_EXTENDED_MATHJAX = ".obsidian/plugins/obsidian-latex/data.json"
_FLASHCARDS = ".obsidian/plugins/flashcards-obsidian/data.json"
_TO_ANKI = ".obsidian/plugins/obsidian-to-anki-plugin/data.json"
_ENABLED_PLUGINS = ".obsidian/community-plugins.json"
_FURIGANA = ".obsidian/plugins/obsidian-markdown-furigana/manifest.json"
SETTINGS_FILES = (
    *(_SPACED_REPETITION, _FLASHCARDS, _TO_ANKI),
    *(_TEMPLATES, _TEMPLATER, _EXTENDED_MATHJAX, _ENABLED_PLUGINS, _FURIGANA),
)
DEFAULT_PREAMBLE = "preamble.sty"
DEFAULT_TEMPLATE_FOLDERS = ("templates", "_templates")
_LEGACY_CLOZES = (
    ("convertHighlightsToClozes", True, "==[123;;]answer[;;hint]=="),
    ("convertBoldTextToClozes", False, "**[123;;]answer[;;hint]**"),
    ("convertCurlyBracketsToClozes", False, "{{[123;;]answer[;;hint]}}"),
)


@dataclass(frozen=True)
class CardSyntax:
    """How this vault writes cards. Down to `cloze_patterns`, these are the Spaced Repetition plugin's settings.

    An empty separator matches nothing.
    """

    tags: tuple[str, ...] = ("flashcards",)
    ignored_tags: tuple[str, ...] = ()
    folders_are_decks: bool = False
    ignored_paths: tuple[str, ...] = ("**/*.excalidraw.md",)
    one_line: str = "::"
    one_line_reversed: str = ":::"
    multi_line: str = "?"
    multi_line_reversed: str = "??"
    end_marker: str = ""
    cloze_patterns: tuple[str, ...] = (_LEGACY_CLOZES[0][2],)
    flashcards: FlashcardsSyntax = field(default_factory=FlashcardsSyntax)
    to_anki: ToAnkiSyntax = field(default_factory=ToAnkiSyntax)
    furigana: bool = False


def _load(root: Path, name: str) -> dict[str, object]:
    path = root / name
    icloud.require_downloaded(path)
    if not path.is_file():
        return {}
    try:
        loaded = json.loads(read_text(path).strip() or "{}")
    except (Refused, ValueError, RecursionError) as error:
        # Going on with the defaults could retire every card written with another separator.
        line = getattr(error, "lineno", 1)
        advice = "Change a setting in Obsidian to have it written again, or restore it from a backup."
        raise DrillbookError(f"{path}:{line}: These Obsidian settings cannot be read ({error}). {advice}") from None
    return loaded if isinstance(loaded, dict) else {}


def vault_around(root: Path) -> Path:
    """The folder that Obsidian opens: ours, unless ours is a part of it with a ledger or settings of its own."""
    return next((above for above in (root, *root.parents) if (above / ".obsidian").is_dir()), root)


def card_syntax(root: Path, folder: str) -> CardSyntax:
    """`folder` is where our notes are in Obsidian's vault: empty, or a path with a closing slash."""
    stored = _load(root, _SPACED_REPETITION).get("settings")
    settings: dict[str, object] = stored if isinstance(stored, dict) else {}
    default = CardSyntax()

    def text(key: str, fallback: str) -> str:
        return value.strip() if isinstance(value := settings.get(key), str) else fallback

    def texts(key: str, fallback: tuple[str, ...]) -> tuple[str, ...]:
        if not isinstance(value := settings.get(key), list):
            return fallback
        return tuple(item.strip() for item in value if isinstance(item, str) and item.strip())

    def tags(key: str, fallback: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(tag.strip("#/").lower() for tag in texts(key, fallback))

    return CardSyntax(
        tags=tags("flashcardTags", default.tags),
        ignored_tags=tags("flashcardTagsToIgnore", ()),
        folders_are_decks=settings.get("convertFoldersToDecks") is True,
        ignored_paths=texts("noteFoldersToIgnore", default.ignored_paths),
        one_line=text("singleLineCardSeparator", default.one_line),
        one_line_reversed=text("singleLineReversedCardSeparator", default.one_line_reversed),
        multi_line=text("multilineCardSeparator", default.multi_line),
        multi_line_reversed=text("multilineReversedCardSeparator", default.multi_line_reversed),
        end_marker=text("multilineCardEndMarker", ""),
        cloze_patterns=texts("clozePatterns", tuple(form for key, on, form in _LEGACY_CLOZES if settings.get(key, on))),
        flashcards=flashcards_syntax(_load(root, _FLASHCARDS)),
        to_anki=to_anki_syntax(_load(root, _TO_ANKI), folder),
        furigana=_has_furigana(root),
    )


def regex_problems(root: Path, syntax: ToAnkiSyntax) -> Iterator[Problem]:
    """A warning for each regular expression of Obsidian_to_Anki that we cannot use."""
    for name, regex in syntax.regexes:
        try:
            compiled(regex)
        except BadRegex as reason:
            text = read_text(root / _TO_ANKI)
            line = text.count("\n", 0, max(0, text.find(json.dumps(regex, ensure_ascii=False)))) + 1
            message = f'The regex for "{name}" cannot be used ({reason}), so its cards were left out.'
            yield Problem(_TO_ANKI, line, "warning", "other-plugin", message, "Mend it in Obsidian_to_Anki's settings.")


def _has_furigana(root: Path) -> bool:
    """Whether the plugin is on or, where Obsidian's list of those cannot be read, installed."""
    try:
        return "furigana" in read_text(root / _ENABLED_PLUGINS)
    except Refused:
        return (root / _FURIGANA).is_file()


def template_folders(root: Path) -> tuple[str, ...]:
    """The folders that the plugins Templates and Templater are set to."""
    chosen = (
        _load(root, _TEMPLATES).get("folder"),
        _load(root, _TEMPLATER).get("templates_folder"),
    )
    return tuple(folder.strip("/") for folder in chosen if isinstance(folder, str) and folder.strip("/"))


def preamble_name(root: Path) -> str:
    """The path of the file with the vault's TeX macros."""
    name = _load(root, _EXTENDED_MATHJAX).get("preamblePath")
    return name.strip("/") if isinstance(name, str) and name.strip() else DEFAULT_PREAMBLE
