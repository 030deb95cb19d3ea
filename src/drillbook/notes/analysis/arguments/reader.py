"""What the finders of proofs and calculations ask about a piece of one note."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from drillbook.notes.analysis.arguments.argument import Maths
from drillbook.notes.analysis.arguments.display_rows import rows_as_written, rows_of_display
from drillbook.notes.analysis.arguments.pieces import Form, Piece, flattened
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.derivations import Derivation
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.prose import Prose
from drillbook.notes.language import WordLists, Words, any_language, word_count
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.plain import plain
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN

_LABELS = (ArgumentWords.PROOF_LABEL, ArgumentWords.DERIVATION_LABEL)
_CLAIMS = (Words.THEOREM, ArgumentWords.CLAIM_LABEL)
_OTHERS = (Words.DEFINITION, Words.EXAMPLE, ArgumentWords.OTHER_LABEL)
# The label that opens a line: stressed, or plain and up to a colon or a full stop.
_LABEL = re.compile(
    r"(?:(\*{1,3}|_{1,3}|==)(?P<stressed>[^*_=]{1,120}?)\1|"
    r"[*_]*<(\w+)[^<>]{0,200}>[*_]*(?P<tagged>[^<>*]{1,120})[*_]*</\3>[*_]*|"
    r"(?P<plain>[^:：.*]{1,60}?(?:\d\.[\d.]*[^:：.*]{0,40}?)?)(?=[:：.]|\Z))(?P<mark>[\s:：.]*)"
)
_ABBREVIATION = 4  # bytes, so one Chinese character
# A label may be set as a formula, or in a plugin's way as the code `\begin{proof}`.
_SET_AS_TEX = re.compile(r"(?:\\(?:text\w*|math\w+|underline|begin)\s*\{)+([^{}\\$]{2,40})\}+[.:]?")
_LEAD_IN = 150  # characters
_TOMBSTONE = re.compile(
    r"(?:[∎□■◻◼▢]|\\(?:blacksquare|square|qed|Box)(?![A-Za-z]))[\s$.}]*(?:(?:\\end\{\w+\*?\}|</\w+>)\s*)?\Z"
)
_END_OF_PROOF = re.compile(r"`?\\end\{proof\}`?\Z")
_NUMBERING = re.compile(r"[\W\d_]*")


class Opens(Enum):
    """What a heading, a callout or a label opens."""

    PROOF = auto()
    DERIVATION = auto()
    CLAIM = auto()
    OTHER = auto()  # a definition, an example, a remark


class Label(NamedTuple):
    """`rest` is the text that follows it in its sentence."""

    opens: Opens
    title: str
    rest: str = ""


class Reader:
    """Reads the pieces of one note. Where it `is_in_an_argument`, aligned equations are taken to follow each other."""

    def __init__(self, analysis: NoteAnalysis, prose: Prose, is_in_an_argument: bool = False) -> None:
        self._is_in_an_argument = is_in_an_argument
        self.analysis, self.language, self.masked = analysis, analysis.language, analysis.document.masked
        self.prose = prose
        self._rows: dict[int, list[Maths]] = {}
        self._labels: dict[tuple[int, str], Label | None] = {}

    def words(self, text: str) -> str:
        """Masked text as plain words, with no formulas."""
        return plain(self.masked, text, maths=False)

    def formulas(self, text: str) -> list[str]:
        """The TeX of the formulas in masked text."""
        return [span.text for span in self.masked.spans_in(text, "maths", "display")]

    def size(self, pieces: Iterable[Piece]) -> int:
        """In words. A formula counts as one."""
        return sum(word_count(self.words(each.text)) + len(self.formulas(each.text)) for each in flattened(pieces))

    def tex(self, display: Piece) -> str:
        return self.masked.spans[display.formula].text

    def rows(self, display: Piece) -> list[Maths]:
        """The rows in which a display is uncovered."""
        if (number := display.formula) not in self._rows:
            aligned = self.prose.derivations(is_lenient=True).aligned.get(number)
            if aligned and not self._is_in_an_argument and not self._is_derived(aligned):
                aligned = None
            self._rows[number] = rows_of_display(number, self.tex(display), aligned)
        return self._rows[number]

    def _is_derived(self, aligned: Derivation) -> bool:
        """Whether its own form or the words before it show that it is no mere list of equations."""
        display = aligned.start.display
        is_said = self.language.has((Words.MOVE, ArgumentWords.ANNOUNCES), display.lead_in[-_LEAD_IN:])
        return is_said or display.formula.id in self.prose.derivations().aligned

    @cached_property
    def in_an_argument(self) -> "Reader":
        """The reader for what the note marks as a proof or a derivation."""
        return self if self._is_in_an_argument else Reader(self.analysis, self.prose, is_in_an_argument=True)

    @cached_property
    def row_by_row(self) -> "Reader":
        """The reader that cuts every display into its rows."""
        return _RowByRow(self.analysis, self.prose, is_in_an_argument=True)

    def is_worked(self, piece: Piece) -> bool:
        return self.analysis.sections.is_worked(piece.start)

    def tells_something(self, text: str) -> bool:
        """As "and so we get" and "Notice that" do not."""
        language, words = self.language, self.words(text)
        rest = language.without((ArgumentWords.FOLLOWS, Words.MID_THOUGHT, Words.THEN, ArgumentWords.FILLER), words)
        return bool(self.formulas(text) or language.has(Words.MOVE, words) or language.telling_words(rest))

    def meaning(self, callout: Piece) -> str:
        """Which of `card_kinds.MEANINGS` a callout has."""
        return self.analysis.sections.meaning_of(self._callouts[callout.start]).meaning

    def callout_type(self, callout: Piece) -> str:
        return self._callouts[callout.start].info

    @cached_property
    def _callouts(self) -> dict[int, Block]:
        return {block.start: block for block in self.analysis.document.blocks if block.kind == "callout"}

    def label(self, piece: Piece) -> Label | None:
        """What a piece opens, if its title or its first words say so."""
        if (key := (piece.start, piece.text)) not in self._labels:
            self._labels[key] = self._label(piece)
        return self._labels[key]

    def opens_a_remark(self, piece: Piece) -> bool:
        """As a sentence does that begins with "**Note:**"."""
        label = self.label(piece) if piece.form is Form.SENTENCE else None
        return bool(label and label.opens is Opens.OTHER and self._opens(ArgumentWords.OTHER_LABEL, label.title))

    def _label(self, piece: Piece) -> Label | None:
        if piece.form is Form.CALLOUT:
            opens = self._argument_in(self.callout_type(piece)) or self._argument_in(piece.text)
            is_a_claim = self.meaning(piece) in ("theorem", "formula") or self._opens(_CLAIMS, piece.text)
            return Label(opens or (Opens.CLAIM if is_a_claim else Opens.OTHER), piece.text)
        if piece.form is Form.HEADING:
            opens = self._argument_in(piece.text) or self._statement_in(piece.text)
            return Label(opens, piece.text) if opens else None
        if piece.form is not Form.SENTENCE or not (piece.opens_line or piece.text.startswith(("*", "_"))):
            return None
        text = self._with_its_label_in_bold(piece.text)
        if not (found := _LABEL.match(text)):
            return None
        title = found["stressed"] or found["tagged"] or found["plain"]
        if not self._opens((*_LABELS, *_CLAIMS, *_OTHERS, ArgumentWords.BESIDE_A_LABEL), title):
            return None
        # Unstressed, "Proof by cases is a method" and "Note that" are only sentences.
        is_bare = any_language().is_only((*_LABELS, *_CLAIMS, *_OTHERS), re.sub(r"\(.*\)", "", title))
        if not (is_bare or piece.opens_line):
            return None
        is_a_title = ":" in found["mark"] or (
            found.end() == len(text) and title.endswith(CLOSE) and word_count(title) < 5
        )
        if found["plain"] and not is_bare and not (is_a_title and self._opens(_LABELS, title)):
            return None
        opens = self._argument_in(title) or self._statement_in(title)
        return Label(opens, title.strip(" .:："), text[found.end() :]) if opens else None

    def _with_its_label_in_bold(self, text: str) -> str:
        first = MASK.match(text)
        words = first and _SET_AS_TEX.fullmatch(self.masked.spans[int(first[1])].text.strip())
        return f"**{words[1]}**{text[first.end() :]}" if first and words else text

    def _opens(self, words: WordLists, title: str) -> bool:
        return any_language().opens(words, title[len(_leading_numbers(title)) :])

    def _statement_in(self, title: str) -> Opens | None:
        if self._opens(_CLAIMS, title):
            return Opens.CLAIM
        return Opens.OTHER if self._opens(_OTHERS, title) else None

    def _argument_in(self, title: str) -> Opens | None:
        everywhere, words = any_language(), self.words(title)
        if not (found := everywhere.find(_LABELS, words)):
            return None
        before, after = words[: found.start()], words[found.end() :]
        is_first = not re.search(r"[^\W\d_]", everywhere.without(ArgumentWords.BESIDE_A_LABEL, before))
        is_last = not re.search(r"[^\W\d_]", after) and word_count(before) < 7
        if len(found[0].encode()) <= _ABBREVIATION and (before.strip() or after.strip(" .:：")):
            return None  # "dim" and "dem" are labels only on their own
        if not (is_first or is_last):
            return None
        return Opens.PROOF if everywhere.has(ArgumentWords.PROOF_LABEL, found[0]) else Opens.DERIVATION

    def subject_of(self, title: str) -> str:
        """What the title of a proof says besides that it is one: "Claim 2", "by induction"."""
        everywhere = any_language()
        rest = everywhere.without(_LABELS, title.replace("**", ""))
        while label := everywhere.opening(ArgumentWords.BESIDE_A_LABEL, rest):
            rest = rest[len(label) :]
        rest = rest.strip(" :：.-*_" if "(" in rest else " :：.-*_)")
        return rest[1:-1].strip("*_") if rest.startswith("(") and rest.find(")") == len(rest) - 1 else rest

    def step_title(self, heading: Piece) -> str | None:
        """What a heading such as "Step 2: Take the gradient" says is done, which may be nothing. None for any other."""
        if heading.form not in (Form.HEADING, Form.SENTENCE) or not heading.opens_line:
            return None
        pattern = self.language.pattern(Words.STEP, r"[\W_]*{}\s*\d+[\s.:：)–—*-]*(.*)")
        found = pattern.match(heading.text)
        return found[1].strip("* ") if found and self.language.opens(Words.PROCEDURE, heading.text) else None


class _RowByRow(Reader):
    def rows(self, display: Piece) -> list[Maths]:
        if (number := display.formula) not in self._rows and len(super().rows(display)) == 1:
            written = rows_as_written(number, self.tex(display))
            self._rows[number] = written if written[1:] else self._rows[number]
        return self._rows[number]


def _leading_numbers(title: str) -> str:
    """The marks and numbers before a title's first word."""
    found = _NUMBERING.match(title)
    return found[0] if found and OPEN not in found[0] else ""


def ends_in_a_tombstone(markdown: str) -> bool:
    """Whether a text ends with the square that closes a proof."""
    return bool(_TOMBSTONE.search(markdown[-80:]) or _END_OF_PROOF.search(markdown[-80:]))


def is_a_tombstone(formula: str) -> bool:
    """Whether a formula is only that square."""
    return _TOMBSTONE.match(formula.strip()) is not None


def displays_in(pieces: Sequence[Piece]) -> list[Piece]:
    """Also those in callouts."""
    return [piece for piece in flattened(pieces) if piece.form is Form.DISPLAY]
