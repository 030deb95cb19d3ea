"""Whether a whole note is coursework or a journal, and so no source of facts."""

import re

from drillbook.notes.language import Language, Words, any_language
from drillbook.notes.markdown.plain import plain
from drillbook.notes.vault.note import Note

_A_DAY = re.compile(r"\W*(?:\d{4}\W\d\d?\W\d\d?|\d\d?\W\d\d?\W\d{2,4}|\d{4}-W\d+)\W*(?:\w+day)?\W*")
_A_NUMBERED_TASK = re.compile(r"\W*(?:Q?\d+[a-z]?|\d*\W?[a-h])[.)]?\W*")
_BETWEEN_WORDS = re.compile(r"(?<=[a-zA-Z])(?=\d)|[_-]")
_NAME_OF_A_TASK = 3  # telling words beside "exam" or "lab" that make the name a subject


def is_coursework(note: Note, language: Language) -> bool:
    """Whether its path says so, or most of its headings, from near its top on, only number tasks."""
    document = note.document
    titles = {heading.start: plain(document.masked, heading.text) for heading in document.headings}
    tasks = [row for row, t in titles.items() if _A_NUMBERED_TASK.fullmatch(t) or language.is_only(Words.EXERCISE, t)]
    is_a_sheet = len(tasks) > 2 and 2 * len(tasks) > len(titles) and 8 * tasks[0] < len(document.lines) + 40
    return is_a_sheet or _is_filed_as(Words.COURSEWORK, note, language)


def is_journal(note: Note, language: Language) -> bool:
    """Whether its path says so, or it is named after a day."""
    return _A_DAY.fullmatch(note.name) is not None or _is_filed_as(Words.JOURNAL, note, language)


def _is_filed_as(words: Words, note: Note, language: Language) -> bool:
    *folders, _ = note.source.split("/")
    is_in_such_a_folder = any(_is_named_as(words, folder, language, is_a_folder=True) for folder in folders)
    return is_in_such_a_folder or _is_named_as(words, note.name, language, is_a_folder=False)


def _is_named_as(words: Words, name: str, language: Language, is_a_folder: bool) -> bool:
    """A name such as "Homework 3" is. "Exam revision", "Buffer solutions" and "Template metaprogramming" are not."""
    name = _BETWEEN_WORDS.sub(" ", name)
    if not (found := language.find(words, name)):
        return any_language().is_only(words, name)
    others = language.telling_words(language.without(words, name))
    is_numbered = re.match(r"\W*\d", name[found.end() :]) is not None
    return not others or (is_numbered and (is_a_folder or len(others) <= _NAME_OF_A_TASK))
