"""Finds what a proof proves, and cuts a long one at its own sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from drillbook.model import limits
from drillbook.notes.analysis.arguments.argument import Argument, Evidence
from drillbook.notes.analysis.arguments.display_rows import relates
from drillbook.notes.analysis.arguments.lines import lines_of
from drillbook.notes.analysis.arguments.pieces import Form, Piece, flattened, text_of
from drillbook.notes.analysis.arguments.reader import Label, Opens, Reader, displays_in
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words, any_language, word_count

_LONGEST_CLAIM, _LONGEST_UNMARKED_CLAIM = 160, 110  # words
_MOST_DISPLAYS = 3  # of an unmarked claim
_LONGEST_ASIDE = 60  # words between a theorem and its proof
_FARTHEST = 40  # pieces between them
_SHORTEST_CLAIM = 5  # words, where it has no formula
_ITEM = re.compile(r"[\s*_(]*(\d)[.)]")
_NAMES_A_CLAIM = r"{}\W*(\d[\d.]*\d|\d)"
_PART_LABEL = re.compile(r"\*\*([^*]{2,80})\*\*[:.]?\s*")


class Marked(NamedTuple):
    """A stretch that the note marks as a proof or a derivation."""

    label: Label
    opener: Piece
    body: Sequence[Piece]
    before: Sequence[Piece]  # the last pieces above it, less other proofs
    parent: Piece | None  # the callout that it stands in
    is_one_of_several: bool  # proofs that follow each other
    is_cut_short: bool

    @property
    def end(self) -> int:
        return max(piece.end for piece in (self.opener, *self.body))


class _Claim(NamedTuple):
    pieces: Sequence[Piece]
    evidence: Evidence


def proofs_of(reader: Reader, marked: Marked) -> list[Argument]:
    """The proof with its claim, or its parts if it is long. Nothing if no claim is found."""
    subject = reader.subject_of(marked.label.title)
    claim = _in_its_title(reader, marked) or _by_its_number(reader, marked) or _above(reader, marked)
    if not claim or not (lines := lines_of(reader, marked.body, is_prose=True)):
        return []
    evidence, is_about_a_part = claim.evidence, False
    if evidence not in (Evidence.THEOREM, Evidence.TITLE):
        is_on_another_subject = reader.language.telling_words(reader.words(subject)) - _words_of(reader, claim)
        if is_on_another_subject or _is_no_claim(reader, claim):
            return []  # such as a section on "Proof by induction"
    if evidence is not Evidence.TITLE:
        is_about_a_part = _names_a_part(reader, subject, claim)
    if is_about_a_part or _leaves_items_out(claim, marked.body) or (marked.is_one_of_several and not subject):
        evidence = Evidence.PART_OF_A_PROOF
    elif evidence is Evidence.TEXT_ABOVE and _reads_as_a_theorem(reader, claim):
        evidence = Evidence.CONDITIONAL
    callout = reader.callout_type(marked.opener) if marked.opener.form is Form.CALLOUT else ""
    is_a_sketch = any_language().has(ArgumentWords.HEDGES, f"{callout} {marked.label.title}")
    whole = Argument(
        range(claim.pieces[0].start, marked.end),
        claim.pieces[-1].start,
        evidence,
        text_of(claim.pieces),
        lines,
        name=subject if is_about_a_part else "",
        has_a_gap=is_a_sketch or marked.is_cut_short or any(piece.form is Form.BREAK for piece in marked.body),
    )
    return (len(lines) > limits.LINES_OF_ONE_CARD and list(_parts(reader, whole, marked.body))) or [whole]


def _words_of(reader: Reader, claim: _Claim) -> frozenset[str]:
    """The words by which the title of a proof may name its claim: the claim's own, the note's and its headings'."""
    analysis = reader.analysis
    headings = " ".join(heading.text for heading in analysis.document.headings_above(claim.pieces[0].start + 1))
    return reader.language.telling_words(reader.words(f"{text_of(claim.pieces)} {analysis.note.name} {headings}"))


def _names_a_part(reader: Reader, subject: str, claim: _Claim) -> bool:
    """As "(2)" and "for continuous functions" do. "Theorem 2", the claim's name and "by induction" do not."""
    language = reader.language
    if not subject or language.opens(ArgumentWords.GIVES_A_REASON, subject):
        return False
    rest = reader.words(any_language().without((Words.THEOREM, ArgumentWords.CLAIM_LABEL), subject))
    is_named = rest != reader.words(subject) or (
        not language.opens(Words.CONDITION, subject) and language.telling_words(rest)
    )
    stated = reader.words(text_of(claim.pieces))
    has_its_numbers = all(number in stated for number in re.findall(r"\d+", rest))
    is_its_name = is_named and has_its_numbers and language.telling_words(rest) <= _words_of(reader, claim)
    return not is_its_name or bool(reader.formulas(subject))


def _is_no_claim(reader: Reader, claim: _Claim) -> bool:
    """A definition, a question or a few words cannot be proved."""
    first, text = claim.pieces[0], text_of(claim.pieces)
    is_defined = (
        reader.meaning(first) == "definition"
        if first.form is Form.CALLOUT
        else reader.language.opens(Words.DEFINITION, text)
    )
    return (
        is_defined or text.endswith("?") or (reader.size(claim.pieces) < _SHORTEST_CLAIM and not reader.formulas(text))
    )


def _reads_as_a_theorem(reader: Reader, claim: _Claim) -> bool:
    """It is named as one, or has a hypothesis and a conclusion and nothing after that."""
    language, first = reader.language, claim.pieces[0]
    headings = reader.analysis.document.headings_above(first.start)
    name = first.text if first.form is Form.CALLOUT else headings[-1].text if headings else reader.analysis.note.name
    if reader.is_worked(claim.pieces[-1]) or language.opens(Words.EXAMPLE, name):
        return False
    if language.has(Words.THEOREM, name):
        return True
    sentences = [reader.words(piece.text) for piece in first.inside or claim.pieces if piece.form is Form.SENTENCE]
    is_supposed = any(language.opens(Words.PREMISE, sentence) for sentence in sentences[:1])
    is_concluded = any(language.has((Words.THEN, ArgumentWords.IFF), sentence) for sentence in sentences[-2:])
    return is_supposed and is_concluded and not language.has((Words.CALLED, Words.DEFINES), " ".join(sentences))


def _leaves_items_out(claim: _Claim, body: Sequence[Piece]) -> bool:
    """Whether a claim has numbered items, and its proof goes by those numbers but stops early."""

    def numbers(pieces: Sequence[Piece]) -> set[str]:
        openings = (_ITEM.match(f"{piece.opening}{piece.text}") for piece in flattened(pieces) if piece.opens_line)
        return {found[1] for found in openings if found}

    return set() < numbers(body) < numbers(claim.pieces)


def _in_its_title(reader: Reader, marked: Marked) -> _Claim | None:
    title = marked.label.title
    subject = reader.subject_of(title)
    states = any(len(formula) > 8 and relates(formula) for formula in reader.formulas(subject))
    if not (states or (any_language().opens(ArgumentWords.THAT, subject) and word_count(subject) > 2)):
        return None
    return _Claim([replace(marked.opener, form=Form.HEADING, text=title, inside=[])], Evidence.TITLE)


def _by_its_number(reader: Reader, marked: Marked) -> _Claim | None:
    """ "Proof of Lemma 2" may stand far from that lemma."""
    pattern = any_language().pattern((Words.THEOREM, ArgumentWords.CLAIM_LABEL), _NAMES_A_CLAIM)
    if not (named := pattern.search(marked.label.title)):
        return None
    for at in reversed(range(len(marked.before))):
        label = reader.label(marked.before[at])
        if (
            label
            and label.opens is Opens.CLAIM
            and (own := pattern.search(label.title))
            and own[0].lower() == named[0].lower()
        ):
            return _stated_from(reader, marked.before[at:])
    return None


def _above(reader: Reader, marked: Marked) -> _Claim | None:
    before, parent = marked.before[-_FARTHEST:], marked.parent
    for at in reversed(range(len(before))):
        piece, label = before[at], reader.label(before[at])
        if label and label.opens is Opens.CLAIM:
            return _stated_from(reader, before[at:], is_next_to_its_proof=True) or _unmarked(reader, before)
        is_a_remark = reader.opens_a_remark(piece) or (
            piece.form is Form.CALLOUT
            and reader.meaning(piece) == "note"
            and at
            and before[at - 1].form is Form.CALLOUT
        )
        if piece.form is Form.HEADING or (label and not is_a_remark):
            return _unmarked(reader, before[at:])
    if parent and (label := reader.label(parent)) and len(before) == len(marked.before):
        stated = [replace(parent, inside=list(before))]
        if 0 < reader.size(stated) <= _LONGEST_CLAIM and label.opens in (Opens.CLAIM, Opens.OTHER):
            return _Claim(stated, Evidence.THEOREM if label.opens is Opens.CLAIM else Evidence.TEXT_ABOVE)
    return _unmarked(reader, before)


def _stated_from(reader: Reader, pieces: Sequence[Piece], is_next_to_its_proof: bool = False) -> _Claim | None:
    """The statement that the first piece opens."""
    first, *rest = pieces
    if first.form is Form.CALLOUT:
        if (
            is_next_to_its_proof
            and reader.size(each for each in rest if each.form is not Form.CALLOUT) > _LONGEST_ASIDE
        ):
            return None
        labels = map(reader.label, first.inside)
        own_proof = next((at for at, label in enumerate(labels) if label and label.opens is Opens.PROOF), None)
        stated = [replace(first, inside=first.inside[:own_proof])]
    else:
        ends = (each.form is Form.HEADING or reader.label(each) for each in rest)
        end = next((at for at, is_past in enumerate(ends) if is_past), len(rest))
        stated = [first, *rest[:end]]
    return _Claim(stated, Evidence.THEOREM) if 2 < reader.size(stated) <= _LONGEST_CLAIM else None


def _unmarked(reader: Reader, pieces: Sequence[Piece]) -> _Claim | None:
    """With no theorem above it, a proof is of what its section says, or else of the last thing that it says."""
    heading = next((at for at in reversed(range(len(pieces))) if pieces[at].form is Form.HEADING), -1)
    said = [piece for piece in pieces[heading + 1 :] if piece.form is not Form.BREAK]
    said = list(takewhile(lambda piece: not reader.opens_a_remark(piece), said))
    if heading >= 0 and reader.size(said) < _SHORTEST_CLAIM and not displays_in(said):
        return _Claim([pieces[heading], *said], Evidence.LAST_WORDS_ABOVE)  # the heading may be the claim
    if said and said[-1].form is Form.CALLOUT:
        return _Claim(said[-1:], Evidence.TEXT_ABOVE) if 2 < reader.size(said[-1:]) <= _LONGEST_CLAIM else None
    if said and reader.size(said) <= _LONGEST_UNMARKED_CLAIM and len(displays_in(said)) <= _MOST_DISPLAYS:
        return _Claim(said, Evidence.TEXT_ABOVE) if reader.size(said) > 4 or displays_in(said) else None
    for at in reversed(range(len(said))):
        piece = said[at]
        if piece.form is Form.CALLOUT or reader.size(said[at:]) > _LONGEST_UNMARKED_CLAIM:
            break
        if piece.form is Form.SENTENCE and piece.opening == "\n\n" and not piece.text[:1].islower():
            return _Claim(said[at:], Evidence.LAST_WORDS_ABOVE)
    return _Claim(said[-1:], Evidence.LAST_WORDS_ABOVE) if displays_in(said[-1:]) else None


def _parts(reader: Reader, whole: Argument, body: Sequence[Piece]) -> Iterator[Argument]:
    """Each section of a proof, by its heading or bold label. What stands before the first is given with the claim."""
    starts = [at for at, piece in enumerate(body) if piece.form is Form.HEADING] or [
        at for at, piece in enumerate(body) if piece.opens_line and _PART_LABEL.match(piece.text)
    ]
    if len(starts) < 2 or reader.size(body[: starts[0]]) > _LONGEST_UNMARKED_CLAIM:
        return
    given = f"{whole.given}\n\n{text_of(body[: starts[0]])}".strip()
    for start, end in zip(starts, [*starts[1:], len(body)], strict=True):
        first, *pieces = body[start:end]
        label = _PART_LABEL.match(first.text) if first.form is Form.SENTENCE else None
        if label and (rest := first.text[label.end() :]):
            pieces.insert(0, replace(first, text=rest))
        if lines := lines_of(reader, pieces, is_prose=True):
            name = (label[1] if label else first.text.replace("**", "")).strip(" :.")
            rows = range(whole.rows.start, body[end - 1].end)
            yield replace(whole, rows=rows, evidence=Evidence.PART_OF_A_PROOF, given=given, lines=lines, name=name)
