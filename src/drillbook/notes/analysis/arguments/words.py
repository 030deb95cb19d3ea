"""The word lists by which proofs and derivations are read. `notes/languages/en/arguments.toml` explains each."""

from enum import auto

from drillbook.notes.language import WordList


class ArgumentWords(WordList, topic="arguments"):
    """The keys of each language's `arguments.toml`."""

    PROOF_LABEL = auto()
    DERIVATION_LABEL = auto()
    BESIDE_A_LABEL = auto()
    THAT = auto()
    IFF = auto()
    CLAIM_LABEL = auto()
    STEP_OF_A_PROOF = auto()
    OTHER_LABEL = auto()
    END_OF_PROOF = auto()
    ANNOUNCES = auto()
    CLAIMS = auto()
    SETS_A_TASK = auto()
    FOLLOWS = auto()
    FILLER = auto()
    GIVES_A_REASON = auto()
    SETS_OUT = auto()
    ASSUMES = auto()
    SEVERAL_CLAIMS = auto()
    EVERY = auto()
    THEREFORE = auto()
    CONCLUDES = auto()
    HEDGES = auto()
    UNFINISHED = auto()
    STILL_TO_COME = auto()
    NUMBERED_THING = auto()
    OUTSIDE = auto()
    FIGURE = auto()
