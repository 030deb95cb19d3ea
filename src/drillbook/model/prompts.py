"""What we ask on a derived card, and the words in which we ask it.

The words are no part of a card's identity, so they may be improved or translated freely.
"""

from enum import StrEnum, auto
from typing import NamedTuple


class Ask(StrEnum):
    """A question or a hint that we put under the user's own words."""

    STATE = auto()  # about the sort of statement: definition, lemma…
    COMPLETE = auto()  # likewise
    QUOTE = auto()  # about the user's words that say which statement is meant
    DEFINE = auto()
    LIST = auto()  # about the number of items
    FILL_IN = auto()
    STATE_IN_SYMBOLS = auto()
    RECALL = auto()  # about the sort of callout: intuition, mnemonic
    EXPLAIN = auto()
    WHY = auto()
    WARNING = auto()
    STEPS = auto()
    WORK_THROUGH = auto()
    FIND_THE_FLAW = auto()
    NAME_THE_MISTAKE = auto()
    NEXT_LINE = auto()
    RESULT = auto()
    REMARK = auto()  # about the user's remark on a step
    LEADS_TO = auto()  # about the last line of a derivation
    MEANING = auto()  # about a symbol, with the user's name for it
    IN_TERMS_OF = auto()  # about all the symbols of the answer
    INVOLVES = auto()  # about one of them
    GIVE_VALUE = auto()


class Prompt(NamedTuple):
    """`about` is Markdown."""

    ask: Ask
    about: str = ""

    @property
    def worded(self) -> str:
        """The prompt as Markdown."""
        return WORDING[self.ask].format(self.about)

    @property
    def is_the_users(self) -> bool:
        """Whether it only quotes the note."""
        return self.ask in (Ask.QUOTE, Ask.MEANING)


WORDING = {
    Ask.STATE: "*State the {}.*",
    Ask.COMPLETE: "*Complete the {}.*",
    Ask.QUOTE: "{}",
    Ask.DEFINE: "*What does it mean?*",
    Ask.LIST: "*Give all {}.*",
    Ask.FILL_IN: "*What goes in the box?*",
    Ask.STATE_IN_SYMBOLS: "*State it in symbols.*",
    Ask.RECALL: "*What is the {}?*",
    Ask.EXPLAIN: "*Explain.*",
    Ask.WHY: "*Why?*",
    Ask.WARNING: "*What is the warning?*",
    Ask.STEPS: "*What are the steps?*",
    Ask.WORK_THROUGH: "*Work it through.*",
    Ask.FIND_THE_FLAW: "*What is wrong with this?*",
    Ask.NAME_THE_MISTAKE: "*What is the mistake here, and what is right?*",
    Ask.NEXT_LINE: "*What is the next line?*",
    Ask.RESULT: "*What does this step come to?*",
    Ask.REMARK: "> **Remark:** {}",
    Ask.LEADS_TO: "*It leads to*\n{}",
    Ask.MEANING: "{}",
    Ask.IN_TERMS_OF: "*In terms of* {}",
    Ask.INVOLVES: "*It involves* {}",
    Ask.GIVE_VALUE: "*Give its value.*",
}
