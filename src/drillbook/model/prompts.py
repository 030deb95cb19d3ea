"""What we ask on a derived card, and the words in which we ask it.

The words are no part of a card's identity, so they may be improved or translated freely.
"""

from enum import StrEnum, auto
from typing import NamedTuple


class PromptKind(StrEnum):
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
    CONCLUDE = auto()
    UNSHOWN_REMARK = auto()  # about one that is no fair hint, and from which the guid is still derived
    INSTEAD_LEADS_TO = auto()  # as LEADS_TO, in the place of such a remark
    PROVE = auto()
    PROVE_PART = auto()  # about the user's title for that part
    USING = auto()  # about formulas that a derivation draws on
    DERIVE = auto()  # about the formula at which it arrives
    DERIVE_NAMED = auto()  # about the user's name for that formula


class Prompt(NamedTuple):
    """`about` is Markdown."""

    ask: PromptKind
    about: str = ""

    @property
    def worded(self) -> str:
        """The prompt as Markdown."""
        return WORDING[self.ask].format(self.about)

    @property
    def is_the_users(self) -> bool:
        """Whether it only quotes the note."""
        return self.ask in (PromptKind.QUOTE, PromptKind.MEANING)


WORDING = {
    PromptKind.STATE: "*State the {}.*",
    PromptKind.COMPLETE: "*Complete the {}.*",
    PromptKind.QUOTE: "{}",
    PromptKind.DEFINE: "*What does it mean?*",
    PromptKind.LIST: "*Give all {}.*",
    PromptKind.FILL_IN: "*What goes in the box?*",
    PromptKind.STATE_IN_SYMBOLS: "*State it in symbols.*",
    PromptKind.RECALL: "*What is the {}?*",
    PromptKind.EXPLAIN: "*Explain.*",
    PromptKind.WHY: "*Why?*",
    PromptKind.WARNING: "*What is the warning?*",
    PromptKind.STEPS: "*What are the steps?*",
    PromptKind.WORK_THROUGH: "*Work it through.*",
    PromptKind.FIND_THE_FLAW: "*What is wrong with this?*",
    PromptKind.NAME_THE_MISTAKE: "*What is the mistake here, and what is right?*",
    PromptKind.NEXT_LINE: "*What is the next line?*",
    PromptKind.RESULT: "*What does this step come to?*",
    PromptKind.REMARK: "> **Remark:** {}",
    PromptKind.LEADS_TO: "*It leads to*\n{}",
    PromptKind.MEANING: "{}",
    PromptKind.IN_TERMS_OF: "*In terms of* {}",
    PromptKind.INVOLVES: "*It involves* {}",
    PromptKind.GIVE_VALUE: "*Give its value.*",
    PromptKind.CONCLUDE: "*It is the last one, and gives the result.*",
    PromptKind.UNSHOWN_REMARK: "",
    PromptKind.INSTEAD_LEADS_TO: "*It leads to*\n{}",
    PromptKind.PROVE: "*Prove it.*",
    PromptKind.PROVE_PART: "*Prove this part:* {}",
    PromptKind.USING: "*You may use:* {}",
    PromptKind.DERIVE: "*From this, derive*\n\n{}",
    PromptKind.DERIVE_NAMED: "*From this, derive:* {}",
}
