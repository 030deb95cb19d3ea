"""Goes through a note for its arguments: first what it marks as a proof or a derivation, then the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from drillbook.model import limits
from drillbook.notes.analysis.arguments.argument import Argument, Evidence
from drillbook.notes.analysis.arguments.calculations import calculations_in
from drillbook.notes.analysis.arguments.pieces import Form, Piece, pieces_of
from drillbook.notes.analysis.arguments.proofs import Marked, proofs_of
from drillbook.notes.analysis.arguments.reader import Label, Opens, Reader, ends_in_a_tombstone
from drillbook.notes.analysis.arguments.stretches import stretches_in
from drillbook.notes.analysis.arguments.tasks import tasks_in
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.prose import Prose
from drillbook.notes.language import Words, any_language
from drillbook.notes.markdown.spans import CLOSE, OPEN

_ARGUED = (Opens.PROOF, Opens.DERIVATION)
_TAKEN_OUT = "an argument"  # the text of the break that is left in its place
_START_OF_AN_ENVIRONMENT, _END_OF_AN_ENVIRONMENT = r"`\begin{proof}`", r"`\end{proof}`"
_OF_A_LINK = rf"{{}} [^\n{OPEN}]{{0,80}}{OPEN}\d+{CLOSE}\)?[.:]?\s*"
_LOOKED_BACK = 200  # pieces, for what a proof proves


def arguments_of(analysis: NoteAnalysis, prose: Prose) -> list[Argument]:
    """All the proofs and calculations of a note. The wide guesses among them may overlap the others."""
    document, everywhere = analysis.document, any_language()
    labels = (ArgumentWords.PROOF_LABEL, ArgumentWords.DERIVATION_LABEL)
    names = f"{analysis.note.name}\n{analysis.note.body}".lower()
    if not prose.displays and not any(
        everywhere.mentions(words, names) for words in (*labels, ArgumentWords.SETS_A_TASK)
    ):
        return []
    reader = Reader(analysis, prose)
    pieces = pieces_of(document, prose.passages)
    is_announced = everywhere.has(labels, analysis.note.name)
    found = list(_among(reader, pieces, None, is_announced))
    has_a_proof = any(argument.is_a_proof and not argument.is_a_wide_guess for argument in found)
    return found if has_a_proof or not pieces else _as_one_proof(reader.in_an_argument, pieces) or found


def _as_one_proof(reader: Reader, pieces: Sequence[Piece]) -> list[Argument]:
    """A note whose name or title is "Proof that …" may be nothing but that proof."""
    has_a_title = _is_the_notes_title(pieces[0], pieces)
    title = (
        pieces[0]
        if has_a_title
        else Piece(Form.HEADING, pieces[0].start, pieces[0].start, reader.analysis.note.name, level=1)
    )
    if not (label := reader.label(title)) or label.opens is not Opens.PROOF:
        return []
    body, _ = _body(reader, label, [title, *pieces[has_a_title:]], 0)
    return proofs_of(reader, Marked(label, title, body, (), None, is_one_of_several=False, is_cut_short=False))


def _among(reader: Reader, pieces: Sequence[Piece], parent: Piece | None, is_announced: bool) -> Iterator[Argument]:
    unmarked: list[Piece] = []
    rest: list[Piece] = []  # the same, with a break where something marked was taken out
    at = 0
    while at < len(pieces):
        piece, label = pieces[at], reader.label(pieces[at])
        if label and label.opens in _ARGUED and not _is_the_notes_title(piece, pieces):
            body, at = _body(reader, label, pieces, at)
            following = reader.label(pieces[at]) if at < len(pieces) else None
            is_one_of_several = bool(rest and rest[-1].text == _TAKEN_OUT) or _is_more_of_it(following)
            is_cut_short = piece.level > 0 and at < len(pieces) and _is_a_claim_inside(reader, piece, pieces[at])
            marked = Marked(label, piece, body, unmarked[-_LOOKED_BACK:], parent, is_one_of_several, is_cut_short)
            yield from _of_marked(reader.in_an_argument, marked)
            rest.append(Piece(Form.BREAK, piece.start, piece.end, _TAKEN_OUT))
            continue
        is_announced |= bool(label and label.opens in _ARGUED)
        if piece.form is Form.CALLOUT:
            yield from _among(reader, piece.inside, piece, False)
        unmarked.append(piece)
        rest.append(piece)
        at += 1
    yield from calculations_in(reader, rest, is_announced)
    yield from tasks_in(reader.in_an_argument, rest)
    yield from stretches_in(reader, rest)


def _is_more_of_it(following: Label | None) -> bool:
    """Whether the next proof is of the same claim."""
    if following is None or following.opens is not Opens.PROOF:
        return False
    return not any_language().has((Words.THEOREM, ArgumentWords.CLAIM_LABEL), following.title)


def _is_a_claim_inside(reader: Reader, heading: Piece, piece: Piece) -> bool:
    """Whether a proof's section goes on with a claim of its own, which the proof then rests on."""
    label = reader.label(piece)
    return piece.level > heading.level and label is not None and label.opens is Opens.CLAIM


def _is_the_notes_title(piece: Piece, pieces: Sequence[Piece]) -> bool:
    """Then the proof and its claim are both further down."""
    return piece is pieces[0] and piece.level == 1 and not any(each.level == 1 for each in pieces[1:])


def _body(reader: Reader, label: Label, pieces: Sequence[Piece], at: int) -> tuple[list[Piece], int]:
    """The pieces of what the one `at` opens, and the place after them."""
    opener = pieces[at]
    if opener.inside:
        return _trimmed(reader, opener.inside), at + 1
    rest = _without_its_subject(reader, label.rest)
    body = [replace(opener, text=rest)] if rest else []
    end = _end_of_its_environment(reader, pieces, at)
    body += pieces[at + 1 : end]
    while (
        end < len(pieces)
        and not (body and _closes_a_proof(reader, body[-1]))
        and not _is_past(reader, opener, pieces, end)
    ):
        body.append(pieces[end])
        end += 1
    if body and reader.masked.markdown(body[-1].text).endswith(_END_OF_AN_ENVIRONMENT):
        last = body.pop()
        body += [replace(last, text=text)] if (text := last.text.rpartition(OPEN)[0].strip()) else []
    return _trimmed(reader, body), end


def _without_its_subject(reader: Reader, rest: str) -> str:
    """What follows a label, less "of [[the theorem]]", which only says whose proof it is."""
    found = any_language().pattern(ArgumentWords.BESIDE_A_LABEL, _OF_A_LINK).match(rest)
    is_a_link = found and rest[:1].islower() and reader.masked.spans_in(found[0], "link")
    return rest[found.end() :] if found and is_a_link else rest


def _end_of_its_environment(reader: Reader, pieces: Sequence[Piece], at: int) -> int:
    """All between `\\begin{proof}` and its end is the proof, a claim on the way too. With no such pair, `at` + 1."""
    if reader.masked.markdown(pieces[at].text).startswith(_START_OF_AN_ENVIRONMENT):
        for end in range(at, min(len(pieces), at + _LOOKED_BACK)):
            text = reader.masked.markdown(pieces[end].text)
            if end > at and _START_OF_AN_ENVIRONMENT in text:
                break
            if text.endswith(_END_OF_AN_ENVIRONMENT):
                return end + 1
    return at + 1


def _trimmed(reader: Reader, body: Sequence[Piece]) -> list[Piece]:
    """Less the breaks around it, and the code after it, such as a query that ends every note of a vault."""
    kept = [at for at, piece in enumerate(body) if piece.form is not Form.BREAK]
    while kept and body[kept[-1]].form is Form.BLOCK and reader.masked.spans_in(body[kept[-1]].text, "fence"):
        kept.pop()
    return list(body[kept[0] : kept[-1] + 1]) if kept else []


def _closes_a_proof(reader: Reader, piece: Piece) -> bool:
    if piece.form not in (Form.SENTENCE, Form.DISPLAY):
        return False
    has_the_mark = ends_in_a_tombstone(reader.masked.markdown(piece.text))
    return has_the_mark or any_language().ends(ArgumentWords.END_OF_PROOF, reader.words(piece.text))


def _is_past(reader: Reader, opener: Piece, pieces: Sequence[Piece], at: int) -> bool:
    """Whether the piece `at` is the first that does not belong to what `opener` opens."""
    piece, label = pieces[at], reader.label(pieces[at])
    if opener.form is not Form.HEADING:
        is_next_item = piece.opening.strip() and piece.depth <= opener.depth
        leaves_its_item = opener.depth and (is_next_item or piece.depth < opener.depth)
        is_apart = piece.form in (Form.HEADING, Form.CALLOUT, Form.BREAK)
        return bool(is_apart or label or leaves_its_item)
    if piece.form is Form.BREAK:  # a rule may part two steps
        return not any(reader.step_title(each) is not None for each in pieces[at + 1 : at + 2])
    if piece.form is Form.HEADING:
        return piece.level <= opener.level or label is not None
    is_an_example = label is not None and (
        reader.meaning(piece) == "example"
        if piece.form is Form.CALLOUT
        else reader.language.opens(Words.EXAMPLE, label.title)
    )
    is_another_claim = (
        label is not None
        and label.opens is Opens.CLAIM
        and any((each := reader.label(later)) and each.opens is Opens.PROOF for later in pieces[at + 1 : at + 2])
    )
    return is_an_example or is_another_claim or (label is not None and label.opens in _ARGUED)


def _of_marked(reader: Reader, marked: Marked) -> Iterator[Argument]:
    """A proof is asked by its claim, and a derivation by its start and goal. Where that fails, the other way serves."""
    proofs = proofs_of(reader, marked)
    is_too_long = any(len(proof.lines) > limits.DERIVATION_ROWS for proof in proofs)
    is_claimed = bool(proofs) and proofs[0].evidence in (Evidence.THEOREM, Evidence.TITLE)
    is_in_steps = any(piece.form is Form.HEADING and reader.step_title(piece) is not None for piece in marked.body)
    if marked.label.opens is Opens.DERIVATION:
        prefers_proofs = is_claimed and not is_in_steps
    else:
        prefers_proofs = bool(proofs) and proofs[0].evidence is not Evidence.LAST_WORDS_ABOVE
    calculations = []
    if is_too_long or not prefers_proofs:
        heading = max((at for at, piece in enumerate(marked.before) if piece.form is Form.HEADING), default=0)
        calculations = list(calculations_in(reader, marked.body, not is_too_long, marked.before[heading:]))
    for argument in calculations or proofs:
        # With its claim unknown, nothing shows that a proof's last formula is what was to be proved.
        is_aimless = marked.label.opens is Opens.PROOF and not (argument.is_a_proof or is_in_steps)
        yield replace(argument, evidence=Evidence.LINKED) if is_aimless else argument
    for piece in marked.body:
        if piece.form is Form.CALLOUT and is_too_long:
            yield from _among(reader, piece.inside, piece, False)
