"""A card as a card rule forms it, before it is weighed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import TOKEN
from drillbook.model.card_content import front_of
from drillbook.model.card_kinds import DerivedKind
from drillbook.model.prompts import Prompt
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.language import word_count
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.plain import plain
from drillbook.notes.words import content_words

_ASIDES = re.compile(r"\([^()]*\)|\$[^$]*\$")
_TOKENS_A_WORD = 2.5


class DraftSide:
    """One side of a draft, as the measures read it. `text` is masked, and `words` are plain, with no formulas."""

    def __init__(self, markdown: str) -> None:
        self.masked = mask(markdown)
        self.text = "\n".join(self.masked.lines)
        self.words = plain(self.masked, self.text, maths=False)
        self.formulas = [span.text for span in self.masked.spans if span.kind in ("maths", "display")]


@dataclass
class Draft:
    """A card to be, from the rows `start` up to `end`. `question` and `answer` are Markdown."""

    kind: DerivedKind
    start: int
    end: int
    question: str
    answer: str
    signals: set[Signal]
    prompts: tuple[Prompt, ...] = ()
    subject: str = ""  # the name by which it asks, in plain words
    facts: set[str] = field(default_factory=set)  # what it asks for; no two cards of a note ask for one
    line: int = 0  # in the file, where that is not the line of `start`
    formulas: tuple[ShownFormula, ...] | None = None  # those that it shows, if not all in its rows
    whole_question: str = ""  # by which the ledger knows it, where more or less is shown
    callout_type: str = ""
    block_id: str = ""
    reasons: dict[Signal, str] = field(default_factory=dict)  # where more can be said than the signal's own reason

    @cached_property
    def front(self) -> DraftSide:
        """The front, less the words that we add."""
        return DraftSide(front_of(self.question, [prompt for prompt in self.prompts if prompt.is_the_users]))

    @cached_property
    def back(self) -> DraftSide:
        return DraftSide(self.answer)

    @cached_property
    def bare_subject(self) -> str:
        return without_asides(self.subject)

    @cached_property
    def answer_size(self) -> float:
        """How much there is to recall, in words. A formula's legend is only there to be read."""
        has_a_legend = self.kind == "formula" and self.answer.startswith("$$")
        formulas = self.back.formulas[:1] if has_a_legend else self.back.formulas
        tokens = sum(token not in "^_" for formula in formulas for token in TOKEN.findall(tex.fingerprint(formula)))
        return tokens / _TOKENS_A_WORD + (0 if has_a_legend else word_count(self.back.words))

    def mark(self, signal: Signal, reason: str) -> None:
        """Adds a signal, with a reason that says more than its own."""
        self.signals.add(signal)
        self.reasons[signal] = reason


def draft_of(
    page: Page,
    kind: DerivedKind,
    rows: range,
    question: str,
    answer: str,
    signals: Iterable[Signal],
    prompts: tuple[Prompt, ...] = (),
    subject: str = "",
    facts: Iterable[str] = (),
) -> Draft:
    """A draft whose `question` and `answer` are masked text of the note. With no `facts`, it asks for its first row."""
    sides = page.markdown(question), page.markdown(answer)
    facts, formulas = set(facts) or {row_fact(rows.start)}, page.analysis.shown(question, answer)
    return Draft(kind, rows.start, rows.stop, *sides, set(signals), prompts, subject, facts, formulas=formulas)


def without_asides(name: str) -> str:
    """A name or a question, less what stands in brackets and less its symbols."""
    return _ASIDES.sub("", name).strip()


def formula_fact(formula: str) -> str:
    """The fact of a card that asks for this formula."""
    return f"formula {tex.fingerprint(formula)}"


def term_fact(term: str) -> str:
    """The fact of a card that asks what this term means."""
    return f"term {' '.join(sorted(content_words(term)))}"


def row_fact(row: int) -> str:
    """The fact of a card that asks for the text which starts in this row."""
    return f"row {row}"
