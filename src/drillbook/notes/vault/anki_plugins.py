"""The settings of two plugins that put cards into Anki: Flashcards, and Obsidian_to_Anki."""

from typing import NamedTuple

from drillbook.notes.vault.text import clean, whole_characters


class FlashcardsSyntax(NamedTuple):
    """How the Flashcards plugin is set to read notes."""

    is_set_up: bool = False
    tag: str = "card"
    one_line: str = "::"
    one_line_reversed: str = ":::"
    version: int = 0  # 1 or 2, where the settings show it


class ToAnkiSyntax(NamedTuple):
    """How Obsidian_to_Anki is set to read notes."""

    is_set_up: bool = False
    begin: str = "START"
    end: str = "END"
    begin_inline: str = "STARTI"
    end_inline: str = "ENDI"
    deck_line: str = "TARGET DECK"
    tags_line: str = "FILE TAGS"
    delete_line: str = "DELETE"
    regexes: tuple[tuple[str, str], ...] = ()  # each after the name of its note type
    fields: tuple[tuple[str, tuple[str, ...]], ...] = ()  # likewise
    curly_clozes: bool = False
    highlights_are_clozes: bool = False
    scanned: str = ""  # the only folder in which its regexes are tried
    ignored_paths: tuple[str, ...] = ()
    our_folder: str = ""  # goes before a source, to give a path like the last two


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    """JSON can spell what no note holds once it is read, such as a no-break space."""
    return clean(whole_characters(value)) if isinstance(value, str) else ""


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value))) if isinstance(value, list) else ()


def flashcards_syntax(stored: dict[str, object]) -> FlashcardsSyntax:
    """From the JSON that the plugin has stored."""
    default = FlashcardsSyntax()
    version = 1 if "flashcardsTag" in stored else 0
    if not {"hashtag", "inlineReverseSeparator", "contextStrategy"}.isdisjoint(stored):
        version = 2
    tag = _table(stored.get("hashtag")).get("basicTag") or stored.get("flashcardsTag")
    reversed_separator = stored.get("inlineReverseSeparator") or stored.get("inlineSeparatorReverse")
    return FlashcardsSyntax(
        bool(stored),
        _text(tag).strip("# ").lower() or default.tag,
        _separator(stored.get("inlineSeparator")) or default.one_line,
        _separator(reversed_separator) or default.one_line_reversed,
        version,
    )


def _separator(value: object) -> str:
    """The plugin stores it escaped for a regular expression."""
    return "\\".join(part.replace("\\", "") for part in _text(value).strip().split("\\\\"))


def to_anki_syntax(stored: dict[str, object], our_folder: str) -> ToAnkiSyntax:
    """From the JSON that the plugin has stored."""
    if not stored:
        return ToAnkiSyntax()
    settings, default = _table(stored.get("settings")) or stored, ToAnkiSyntax()
    words, options = _table(settings.get("Syntax")), _table(settings.get("Defaults"))

    def word(key: str, fallback: str) -> str:
        return _text(words.get(key)).strip() or fallback

    regexes = ((_text(name), _text(regex)) for name, regex in _table(settings.get("CUSTOM_REGEXPS")).items())
    return ToAnkiSyntax(
        is_set_up=True,
        begin=word("Begin Note", default.begin),
        end=word("End Note", default.end),
        begin_inline=word("Begin Inline Note", default.begin_inline),
        end_inline=word("End Inline Note", default.end_inline),
        deck_line=word("Target Deck Line", default.deck_line),
        tags_line=word("File Tags Line", default.tags_line),
        delete_line=word("Delete Note Line", default.delete_line),
        regexes=tuple((name, regex) for name, regex in regexes if regex.strip()),
        fields=tuple((_text(name), _texts(names)) for name, names in _table(stored.get("fields_dict")).items()),
        curly_clozes=options.get("CurlyCloze") is True,
        highlights_are_clozes=options.get("CurlyCloze - Highlights to Clozes") is True,
        scanned=_text(options.get("Scan Directory")).strip("/ "),
        ignored_paths=_texts(settings.get("IGNORED_FILE_GLOBS")),
        our_folder=our_folder,
    )
