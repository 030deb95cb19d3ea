"""The words around a formula that the checks look for. `notes/languages/en/checks.toml` explains the lists."""

from enum import auto

from drillbook.notes.language import WordList, any_language


class CheckWords(WordList, topic="checks"):
    """The lists by which the checks read the words around a formula, and those of a flashcard."""

    OPENS_AN_EQUATION = auto()
    OPENS_ANOTHER_CASE = auto()
    SUPPOSES = auto()
    ROUGHLY = auto()
    QUALIFIES_A_LAW = auto()
    OFFERS_A_CHOICE = auto()


def stands_in(words: CheckWords, text: str, around: str = "{}") -> bool:
    """Whether a phrase of any language stands in the text, at the `{}` of the regular expression `around`."""
    return any_language().pattern(words, around).search(text) is not None


def stands_in_last_sentence(words: CheckWords, text: str) -> bool:
    """Whether a phrase stands in the sentence with which the text ends."""
    return stands_in(words, text, r"{}[^.]*\.?[>\s]*$")
