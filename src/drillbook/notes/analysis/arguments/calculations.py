"""Finds calculations: runs of formulas that lead from a start to a goal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from drillbook.maths.syntax import tex
from drillbook.model import limits
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Line
from drillbook.notes.analysis.arguments.display_rows import goes_on, outcome_of, relates, sides_of, symbols_of
from drillbook.notes.analysis.arguments.hints import gives_away
from drillbook.notes.analysis.arguments.lines import lines_of, remarks_at_the_start, without_listed_reasons
from drillbook.notes.analysis.arguments.pieces import Form, Piece, in_bold, text_of
from drillbook.notes.analysis.arguments.reader import Opens, Reader, displays_in
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words
from drillbook.notes.markdown.spans import MASK

_LONGEST_LINK, _LONGEST_ANNOUNCED_LINK = 50, 120  # words between two formulas of one calculation
_LONGEST_SETUP, _LONGEST_ANNOUNCED_SETUP = 60, 110  # words
_LONGEST_LEGEND = 50  # words
_FEWEST_LINES = 2  # after the start


@dataclass
class _Link:
    """A display, with the pieces that lead to it from the one before, and those that follow it."""

    display: Piece
    leading: list[Piece]
    following: list[Piece] = field(default_factory=list)
    name: str = ""  # the title of the callout that it is the formula of
    is_result: bool = False  # it is boxed, or has such a callout


def calculations_in(
    reader: Reader, pieces: Sequence[Piece], is_announced: bool, above: Sequence[Piece] = ()
) -> Iterator[Argument]:
    """`is_announced`: a title says that the pieces are a derivation. `above` may state its start or its result."""
    links = _links_of(reader, pieces)
    earlier = _links_of(reader, above)
    stated = {sides[-1]: link for link in earlier if len(sides := sides_of(reader.tex(link.display))) > 1}
    run: list[_Link] = []
    before = earlier[-1] if earlier else None
    for link in links:
        if run and not _goes_on(reader, run, link, is_announced):
            yield from _of_run(reader, run, before, is_announced, stated)
            before, run = run[-1], []
        run.append(link)
        is_stated = is_announced and any(side in stated for side in sides_of(reader.tex(link.display))[-1:])
        if (link.is_result or is_stated) and _row_count(reader, run) > _FEWEST_LINES:
            yield from _of_run(reader, run, before, is_announced, stated)
            before, run = link, []
    yield from _of_run(reader, run, before, is_announced, stated)


def _links_of(reader: Reader, pieces: Sequence[Piece]) -> list[_Link]:
    links: list[_Link] = []
    leading: list[Piece] = []
    for piece in pieces:
        displays = [each for each in piece.inside if each.form is Form.DISPLAY]
        if piece.form is Form.DISPLAY:
            links.append(_Link(piece, leading, is_result=r"\boxed" in reader.tex(piece)))
        elif len(displays) == 1 and piece.inside[0] is displays[0] and _holds_a_result(reader, piece):
            name = piece.text if reader.language.telling_words(reader.words(piece.text)) else ""
            links.append(_Link(displays[0], leading, name=name, is_result=True))
        else:
            leading.append(piece)
            continue
        leading = links[-1].following
    return links


def _holds_a_result(reader: Reader, callout: Piece) -> bool:
    return reader.meaning(callout) in ("formula", "theorem") or r"\boxed" in reader.tex(callout.inside[0])


def _row_count(reader: Reader, run: Sequence[_Link]) -> int:
    return sum(len(reader.rows(link.display)) for link in run)


def _steps_in(reader: Reader, pieces: Sequence[Piece]) -> list[Piece]:
    """The headings and labels that number a step."""
    return [
        each
        for each in pieces
        if each.form is not Form.CALLOUT and each.opens_line and reader.step_title(each) is not None
    ]


def _goes_on(reader: Reader, run: Sequence[_Link], link: _Link, is_announced: bool) -> bool:
    """Whether a display belongs to the calculation that has run up to it."""
    language, between = reader.language, without_listed_reasons(reader, run[-1].display, link.leading)
    steps = _steps_in(reader, between)
    if any(_parts_two_calculations(reader, piece) for piece in between if piece not in steps):
        return False
    if steps:
        return any(_steps_in(reader, each.leading) for each in run)
    leading = between[remarks_at_the_start(reader, between, is_last=False) :]
    words, formula, last = reader.words(text_of(leading)), reader.tex(link.display), reader.tex(run[-1].display)
    if link.is_result and not between:
        return bool(symbols_of(formula) & symbols_of(last))
    if link.name and not leading:
        return False
    if is_announced or any(_steps_in(reader, each.leading) for each in run):
        return reader.size(leading) <= _LONGEST_ANNOUNCED_LINK
    if reader.size(between) > _LONGEST_LINK or language.has((ArgumentWords.ANNOUNCES, Words.INSTANCE), words):
        return False
    first = reader.rows(link.display)[0]
    if goes_on(first) or (not between and sides_of(formula)[:1] == sides_of(last)[:1]):
        return True
    last_words = reader.words(text_of(leading[-2:]))
    is_said_to_follow = language.has((Words.MOVE, ArgumentWords.FOLLOWS), last_words) and not language.opens(
        Words.PREMISE, reader.words(text_of(leading[-1:]))
    )
    shared = symbols_of(formula) & set().union(*(symbols_of(reader.tex(each.display)) for each in run[-3:]))
    is_rearranged = (
        not between
        and len(shared) > 1
        and symbols_of(formula) <= symbols_of(last)
        and _opens_with_a_move(reader, run[-1])
    )
    return (is_said_to_follow and 2 * len(shared) >= len(symbols_of(formula)) > 0) or is_rearranged


def _opens_with_a_move(reader: Reader, link: _Link) -> bool:
    return reader.language.has((Words.MOVE, ArgumentWords.FOLLOWS), reader.words(text_of(link.leading[-1:])))


def _parts_two_calculations(reader: Reader, piece: Piece) -> bool:
    if piece.form is Form.CALLOUT:
        return reader.meaning(piece) not in ("definition", "note") or bool(displays_in(piece.inside))
    label = reader.label(piece)
    return (
        piece.form in (Form.HEADING, Form.BREAK)
        or (label is not None and label.opens is not Opens.OTHER)
        or (label is not None and reader.language.opens((Words.EXAMPLE, Words.DEFINITION), label.title))
    )


def _of_run(
    reader: Reader, run: list[_Link], before: _Link | None, is_announced: bool, stated: dict[str, _Link]
) -> Iterator[Argument]:
    if not run:
        return
    if before and _sets_out_from(reader, run[0], before):
        if _repeats(reader, run[0], before):
            first = run.pop(0)
            if run:
                run[0] = replace(run[0], leading=[*_steps_in(reader, first.leading), *run[0].leading])
        else:
            run[0] = replace(
                run[0], leading=run[0].leading[run[0].leading.index(_steps_in(reader, run[0].leading)[0]) :]
            )
        run.insert(0, before)
    for part in _cut_at_steps(reader, run):
        if argument := _calculation(reader, part, before if part[0] is not before else None, is_announced, stated):
            yield argument


def _sets_out_from(reader: Reader, first: _Link, before: _Link) -> bool:
    """Whether a first step already works on the formula above it, and does not write down a start of its own."""
    if not (steps := _steps_in(reader, first.leading)):
        return False
    title = reader.step_title(steps[-1]) or ""
    works_on_it = reader.language.has(Words.MOVE, f"{title} {reader.words(text_of(first.leading[-1:]))}")
    is_near = reader.size(before.following) <= _LONGEST_ANNOUNCED_LINK and bool(symbols_of(reader.tex(before.display)))
    return _repeats(reader, first, before) or (
        works_on_it and is_near and not reader.language.opens(ArgumentWords.SETS_OUT, title)
    )


def _repeats(reader: Reader, link: _Link, before: _Link) -> bool:
    return set(sides_of(reader.tex(link.display))) <= set(sides_of(reader.tex(before.display)))


def _cut_at_steps(reader: Reader, run: list[_Link]) -> Iterator[list[_Link]]:
    """A long run in parts, each of which starts where the one before it ends."""
    part = run[:1]
    starts = [at for at, link in enumerate(run) if at > 1 and _steps_in(reader, link.leading)]
    for start, end in zip([1, *starts], [*starts, len(run)], strict=True):
        is_full = _row_count(reader, [*part[1:], *run[start:end]]) > limits.LINES_OF_ONE_CARD
        if is_full and min(_row_count(reader, part[1:]), _row_count(reader, run[start:])) >= _FEWEST_LINES:
            yield part
            part = [replace(part[-1], leading=[])]
        part += run[start:end]
    yield part


def _calculation(
    reader: Reader, run: list[_Link], before: _Link | None, is_announced: bool, stated: dict[str, _Link]
) -> Argument | None:
    if _row_count(reader, run) <= _FEWEST_LINES:
        return None
    first, last = run[0], run[-1]
    legend = _legend(reader, last)
    pieces = [first.display, *(piece for link in run[1:] for piece in (*link.leading, link.display))]
    start, *lines = lines_of(reader, [*pieces, *legend], is_prose=False)
    rows = [line.maths for line in (start, *lines) if line.maths]
    if not start.maths or goes_on(start.maths) or not (goal := outcome_of(rows)):
        return None
    if tex.fingerprint(goal.tex) == tex.fingerprint(start.maths.tex):
        return None
    setup = _setup(reader, first.leading, _LONGEST_ANNOUNCED_SETUP if is_announced else _LONGEST_SETUP)
    is_said = reader.language.has(ArgumentWords.ANNOUNCES, reader.words(text_of(setup[-2:])))
    if before and setup == before.following and reader.language.has(Words.PRONOUN, reader.words(text_of(setup[:1]))):
        setup = [before.display, *setup]  # which "these" may mean
    statement = next((stated[side] for side in sides_of(goal.tex)[-1:] if is_announced and side in stated), None)
    given, goal_legend = _given(reader, first, setup), text_of(_legend(reader, statement) if statement else legend)
    start_legend = text_of(_legend(reader, first))
    is_in_steps = sum(bool(_steps_in(reader, link.leading)) for link in run) > 1
    evidence = Evidence.LINKED
    if statement or (
        last.is_result
        and (is_announced or is_said or is_in_steps or 2 * sum(bool(line.hint) for line in lines) >= len(lines))
    ):
        evidence = Evidence.MARKED_RESULT
    elif is_announced or is_said:
        evidence = Evidence.ANNOUNCED
    elif 2 * sum(bool(row.reason) for row in rows) >= len(lines):
        evidence = Evidence.EXPLAINED
    lines[-1] = lines[-1]._replace(before=f"{lines[-1].before}\n\n{in_bold(last.name)}".strip())
    title_row = next((step.start for link in run for step in _steps_in(reader, link.leading)), first.display.start)
    return Argument(
        range(
            min(piece.start for piece in (first.display, *setup)), max(piece.end for piece in (last.display, *legend))
        ),
        title_row,
        evidence,
        given,
        lines,
        start,
        goal,
        last.name,
        start_legend,
        goal_legend,
        _tools(reader, f"{given} {start_legend} {goal_legend}", start, lines, goal.tex),
    )


def _given(reader: Reader, first: _Link, setup: Sequence[Piece]) -> str:
    titles = [
        replace(step, text=reader.step_title(step) or "")
        for step in _steps_in(reader, first.leading)[-1:]
        if step.form is Form.HEADING
    ]
    name = [replace(first.display, form=Form.HEADING, text=first.name)] if first.name else []
    return text_of([*titles, *setup, *name])


def _legend(reader: Reader, link: _Link) -> list[Piece]:
    """The words after a display that say what its symbols are."""
    following = without_listed_reasons(reader, link.display, link.following)
    pieces = following[: remarks_at_the_start(reader, following, is_last=True)]
    pieces = pieces[: next((at for at, piece in enumerate(pieces) if at and not piece.opening.endswith("- ")), None)]
    is_legend = pieces and reader.language.opens(Words.LEGEND, pieces[0].text) and reader.formulas(text_of(pieces))
    leads_on = len(pieces) == len(link.following) and not text_of(pieces).endswith((".", "。")) and len(pieces) == 1
    return pieces if is_legend and not leads_on and reader.size(pieces) <= _LONGEST_LEGEND else []


def _setup(reader: Reader, leading: Sequence[Piece], most_words: int) -> list[Piece]:
    """The last sentences before the start, as far back as they are plain text of its section."""
    first = len(leading)
    while first and _is_plain_text(reader, leading[first - 1]) and reader.size(leading[first - 1 :]) <= most_words:
        first -= 1
    setup = list(leading[first:])
    asides = [at for at, piece in enumerate(setup) if "?" in piece.text]
    if asides:  # a question and its answer are about something else, unless they lead to the start
        setup = setup[max(asides[-1] + 1, len(setup) - 1) :]
    while setup and setup[0].text[:1].islower():
        del setup[0]
    return setup


def _is_plain_text(reader: Reader, piece: Piece) -> bool:
    return piece.form is Form.SENTENCE and reader.size([piece]) > 0


def _tools(reader: Reader, given: str, start: Line, lines: Sequence[Line], goal: str) -> list[str]:
    """The equations in the hints without which the goal's symbols would come from nowhere."""
    known = set().union(*map(symbols_of, [*reader.formulas(given), start.maths.tex if start.maths else ""]))
    missing, tools = symbols_of(goal) - known, []
    for line in lines:
        for mask in MASK.finditer(f"{line.hint} {line.before}"):
            formula = "".join(reader.formulas(mask[0]))
            if missing & symbols_of(formula) and relates(formula) and not gives_away([formula], goal):
                missing -= symbols_of(formula)
                tools.append(mask[0])
    return tools
