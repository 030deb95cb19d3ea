"""The word lists that only the card rules use. `notes/languages/en/cards.toml` explains each."""

from enum import auto

from drillbook.notes.language import WordList


class CardWords(WordList, topic="cards"):
    """The keys of each language's `cards.toml`."""

    QUESTION_LABEL = auto()
    ANSWER_LABEL = auto()
    SOLUTION_LABEL = auto()
    SOLUTION_TITLE = auto()
    HINT = auto()
    CHOOSE = auto()
    OF_WHAT = auto()
    BEFORE_A_CONCLUSION = auto()
