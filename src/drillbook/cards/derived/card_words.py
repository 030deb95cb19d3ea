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
    SORT_OF_STATEMENT = auto()
    NAMED_RESULT = auto()
    ABOUT_A_RESULT = auto()
    VERB_OF_A_CLAIM = auto()
    OPENS_A_CLAIM = auto()
    LEANS_OUTSIDE = auto()
    OPENS_A_RULE = auto()
    VERB_OF_A_CONCLUSION = auto()
    VERB_OF_ADVICE = auto()
    ANYBODY = auto()
    STAND_IN = auto()
    WISH = auto()
    ONLY_ASKS = auto()
    ASKING_VERB = auto()
    BEFORE_MEANS = auto()
    MEANS = auto()
    WHOLE = auto()
    ENDINGS = auto()
