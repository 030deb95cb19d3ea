"""The kinds of card, and what each type of callout means for one."""

from typing import Literal, get_args

DerivedKind = Literal["callout", "formula", "step", "derivation", "statement", "question", "term", "list", "table"]
WrittenKind = Literal["basic", "cloze"]
CardKind = Literal[WrittenKind, DerivedKind, "quote", "drill"]

DERIVED_KINDS: tuple[DerivedKind, ...] = get_args(DerivedKind)
WRITTEN_KINDS: tuple[WrittenKind, ...] = get_args(WrittenKind)
KINDS: tuple[CardKind, ...] = get_args(CardKind)
DERIVED_DRILLS = ("formula", "example")  # what in a note a drill may be made from
DERIVED_DRILL_TAG = "drillbook::drill::"

_TYPES = {
    "definition": "definition define def defn dfn notation axiom ax concept term",
    "theorem": "theorem thm thrm lemma lem lma corollary cor crl proposition prop prp claim clm law rule principle "
    "property fact identity conjecture cnj criterion",
    "formula": "formula equation eq eqn math algorithm algo",
    "question": "question faq help recall card flashcard flashcards sr anki qa quiz exercise exr problem intuition "
    "mnemonic",
    "mistake": "mistake pitfall misconception",
    "example": "example ex exm exa eg",
    "note": "note tip hint important warning caution attention remark rmk rem",
}
MEANT_AS_CARDS = ("card", "flashcard", "flashcards", "sr", "anki", "qa", "recall", "quiz")  # types of callout
MEANINGS = (*_TYPES, "none")
DEFAULT_MEANINGS = {name: meaning for meaning, names in _TYPES.items() for name in names.split()}

_FULL_NAMES = {
    "Definition": "define def defn dfn",
    "Axiom": "ax",
    "Theorem": "thm thrm",
    "Lemma": "lem lma",
    "Corollary": "cor crl",
    "Proposition": "prop prp",
    "Claim": "clm",
    "Conjecture": "cnj",
    "Equation": "eq eqn",
    "Formula": "math",
    "Algorithm": "algo",
    "Exercise": "exr",
    "Example": "ex exm exa eg",
    "Remark": "rmk rem",
    "Question": "faq help sr anki qa",
}
_ABBREVIATIONS = {short: full for full, shorts in _FULL_NAMES.items() for short in shorts.split()}


def full_name(callout_type: str) -> str:
    """The title for a type of callout: "Theorem" for `thm`."""
    return _ABBREVIATIONS.get(callout_type) or callout_type.capitalize()
