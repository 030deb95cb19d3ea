"""Turns the pieces of a proof or a calculation into lines, each with its reason as a hint."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from drillbook.notes.analysis.arguments.argument import Line, Maths
from drillbook.notes.analysis.arguments.hints import gives_away, names_what_is_hidden
from drillbook.notes.analysis.arguments.pieces import Form, Piece, in_bold, paragraphs, text_of
from drillbook.notes.analysis.arguments.reader import Reader, is_a_tombstone
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import CLOSE

_ENDED = re.compile(r"[.!?。！？][*_\"”)]*\Z")
_BOLD_QUESTION = re.compile(r"\*\*[^*]+[?？]\*\*")
_BOLD_LABEL = re.compile(r"\*\*[^*]{2,60}(?:[:.]\*\*|\*\*[:.])\s*")
_FIRST_CLAUSE = re.compile(r"[^,，(\[*_]+[,，]\s*")
_SHORTEST_LINE = 4  # words and formulas; a shorter sentence is uncovered with its neighbour


def lines_of(reader: Reader, pieces: Sequence[Piece], is_prose: bool) -> list[Line]:
    """In an argument that `is_prose`, a sentence is a line too. Otherwise all words are hints and remarks."""
    lines: list[Line] = []
    waiting: list[Piece] = []
    above: Piece | None = None
    for piece in _with_callouts_opened(pieces) if is_prose else pieces:
        if piece.form is not Form.DISPLAY:
            waiting += [piece] if piece.form is not Form.BREAK else []
            continue
        leading = _after_remarks(reader, lines, without_listed_reasons(reader, above, waiting))
        if is_prose:
            is_led_into = leading and leading[-1].form is Form.SENTENCE and not _ENDED.search(leading[-1].text)
            cut = len(leading) - bool(is_led_into)
            while cut and leading[cut - 1].form is Form.HEADING:
                cut -= 1
            lines += _of_prose(reader, leading[:cut])
            leading = leading[cut:]
        rows = reader.rows(piece)
        for at, row in enumerate(rows):
            shown = lines[-1].maths.tex if lines and lines[-1].maths else ""
            lines.append(_line(reader, piece.start, "" if at else _said(reader, leading), row, shown))
        waiting, above = [], piece
    rest = _after_remarks(reader, lines, without_listed_reasons(reader, above, waiting), is_last=True)
    if is_prose:
        lines += _of_prose(reader, rest)
    return _with_numbers(reader, _without_scraps(reader, lines))


def without_listed_reasons(reader: Reader, display: Piece | None, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces below a display, less a list such as "(2) Multiply out", which gives its rows their hints."""
    aligned = reader.prose.derivations(is_lenient=True).aligned.get(display.formula) if display else None
    remarks = [line.remark for line in aligned.lines if line.remark] if aligned else []
    rows = {each.start for each in pieces if any(map(reader.masked.lines[each.start].rstrip().endswith, remarks))}
    kept = [piece for piece in pieces if piece.start not in rows]
    is_led_into = rows and kept and reader.language.is_only(Words.LEGEND, kept[0].text)
    return kept[1:] if is_led_into else kept


def _with_numbers(reader: Reader, lines: list[Line]) -> list[Line]:
    """A row keeps its number if the text speaks of it."""
    text = reader.masked.markdown(" ".join(f"{line.hint} {line.before} {line.after}" for line in lines))
    for at, line in enumerate(lines):
        if (row := line.maths) and row.number and f"({row.number})" in text:
            lines[at] = line._replace(maths=row._replace(tex=rf"{row.tex} \tag{{{row.number}}}"))
    return lines


def _with_callouts_opened(pieces: Sequence[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if piece.form is Form.CALLOUT:
            yield from [replace(piece, form=Form.HEADING, inside=[])] if piece.text.strip() else ()
            yield from _with_callouts_opened(piece.inside)
        else:
            yield piece


def _said(reader: Reader, pieces: Sequence[Piece]) -> str:
    """Of a step's heading, only what it says is done."""
    titles = (reader.step_title(piece) if piece.form is Form.HEADING else None for piece in pieces)
    return text_of(
        [each if title is None else replace(each, text=title) for each, title in zip(pieces, titles, strict=True)]
    )


def _after_remarks(reader: Reader, lines: list[Line], pieces: list[Piece], is_last: bool = False) -> list[Piece]:
    """Gives the last line the words that are about it, and returns those that lead on."""
    count = remarks_at_the_start(reader, pieces, is_last) if lines else 0
    if count:
        lines[-1] = lines[-1]._replace(after=paragraphs(lines[-1].after, text_of(pieces[:count])))
    return pieces[count:]


def remarks_at_the_start(reader: Reader, pieces: Sequence[Piece], is_last: bool) -> int:
    """How many of the pieces after a display are about it: the rest of its sentence, a legend, a "Why?" answered."""
    heading = next((at for at, piece in enumerate(pieces) if piece.form is Form.HEADING), None)
    if heading is not None and reader.step_title(pieces[heading]) is not None:
        return heading
    count, is_an_answer = 0, False
    for at, piece in enumerate(pieces):
        leads_on = not is_last and at == len(pieces) - 1 and not _ENDED.search(piece.text)
        if piece.form is not Form.SENTENCE or leads_on:
            break
        is_an_answer = bool(_BOLD_QUESTION.match(piece.text)) or (is_an_answer and not piece.opens_line)
        is_legend = not at and (piece.text[:1].islower() or reader.language.opens(Words.LEGEND, piece.text))
        is_listed = (
            at and piece.opening.endswith("- ") and (pieces[0].text.endswith(":") or word_count(pieces[0].text) == 1)
        )
        if not (is_an_answer or is_legend or is_listed):
            break
        count += 1
    return count


def _line(reader: Reader, row: int, said: str, maths: Maths, shown: str) -> Line:
    """Words that would give the line away, or make no sense without it, are uncovered with it."""

    def can_come_first(text: str) -> bool:
        formulas = reader.formulas(text)
        return not (gives_away(formulas, maths.tex) or names_what_is_hidden(formulas, maths.tex, shown))

    is_a_hint = reader.tells_something(said) and can_come_first(said)
    if said.endswith(f"{CLOSE}:"):
        said = said[:-1]  # after a long formula, the colon would have a line to itself
    hint, before = (said, "") if is_a_hint else ("", said)
    if maths.reason and can_come_first(maths.reason) and not before:
        return Line(row, paragraphs(hint, maths.reason), "", maths)
    return Line(row, hint, before, maths, maths.reason)


def _of_prose(reader: Reader, pieces: Sequence[Piece]) -> Iterator[Line]:
    """A heading, a label such as "Base case:" or a clause such as "Since G is finite," is its sentence's hint."""
    title = ""
    for piece in pieces:
        if piece.form is Form.HEADING:
            title = paragraphs(title, in_bold(piece.text))
            continue
        number = piece.opening.strip() if piece.opening.strip()[:1].isdigit() else ""
        hint, text = _reason_and_rest(reader, piece.text) if piece.form is Form.SENTENCE else ("", piece.text)
        if hint and not text:
            title = paragraphs(title, hint)
            continue
        if number:
            hint, text = (f"({number[:-1]}) {hint}", text) if hint else ("", f"({number[:-1]}) {text}")
        yield Line(piece.start, paragraphs(title, hint), text)
        title = ""
    if title:
        yield Line(pieces[-1].start, "", title)


def _reason_and_rest(reader: Reader, sentence: str) -> tuple[str, str]:
    found = _BOLD_LABEL.match(sentence)
    if not found and reader.language.opens(ArgumentWords.GIVES_A_REASON, sentence):
        found = _FIRST_CLAUSE.match(sentence)
        if found and _size(reader, sentence[found.end() :]) < 1:
            found = None
    return (found[0].strip(), sentence[found.end() :]) if found else ("", sentence)


def _without_scraps(reader: Reader, lines: Sequence[Line]) -> list[Line]:
    """A few words with no formula, such as "Conversely:" or "as required.", are no line of their own."""
    kept: list[Line] = []
    scrap = ""
    for line in lines:
        has_maths = line.maths or any(not is_a_tombstone(formula) for formula in reader.formulas(line.before))
        if not (has_maths or line.hint) and _size(reader, line.before) < _SHORTEST_LINE:
            scrap = paragraphs(scrap, line.before)
        elif scrap:
            kept.append(
                line._replace(hint=paragraphs(scrap, line.hint))
                if line.hint
                else line._replace(before=paragraphs(scrap, line.before))
            )
            scrap = ""
        else:
            kept.append(line)
    if scrap and kept:
        kept[-1] = kept[-1]._replace(after=paragraphs(kept[-1].after, scrap))
    return kept


def _size(reader: Reader, text: str) -> int:
    return word_count(reader.words(text)) + len(reader.formulas(text))
