"""A card as an extractor forms it, before it is weighed."""

import re
from dataclasses import dataclass, field

from drillbook.cards.derived.signals import Signal
from drillbook.maths.syntax import tex
from drillbook.model.prompts import Prompt
from drillbook.notes.words import content_words


@dataclass
class Draft:
    """`question` and `answer` are Markdown. It comes from the rows `start` up to `end`."""

    kind: str
    start: int
    end: int
    question: str
    answer: str
    signals: set[Signal]
    prompts: tuple[Prompt, ...] = ()
    subject: str = ""  # the name by which it asks, in plain words
    facts: set[str] = field(default_factory=set)  # what it asks for; no two cards of a note ask for one
    line: int = 0
    whole_question: str = ""  # by which the ledger knows it, where less is shown
    trouble: str = ""  # why no fair question could be formed
    asked_by: str = ""  # names another card that asks for the same
    flavour: str = ""
    block_id: str = ""


def formula_fact(formula: str) -> str:
    return f"formula {tex.fingerprint(formula)}"


def formula_facts(markdown: str) -> set[str]:
    return set(map(formula_fact, re.split(r"\$+", markdown)[1::2]))


def term_fact(term: str) -> str:
    return f"term {' '.join(sorted(content_words(term)))}"


def row_fact(row: int) -> str:
    return f"row {row}"
