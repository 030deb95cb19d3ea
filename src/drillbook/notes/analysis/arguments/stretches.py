"""Finds a calculation that runs through a section with few words such as "hence", by what its formulas take up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from drillbook.maths.syntax import tex
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Maths
from drillbook.notes.analysis.arguments.calculations import LONGEST_SETUP, calculation, setup_of
from drillbook.notes.analysis.arguments.display_rows import goes_on, is_a_consequence, relates, sides_of, symbols_of
from drillbook.notes.analysis.arguments.hints import gives_away
from drillbook.notes.analysis.arguments.pieces import Piece, text_of
from drillbook.notes.analysis.arguments.reader import Reader
from drillbook.notes.analysis.arguments.runs import DERIVING, Link, links_of, opens_something, row_count
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words

_LONGEST_GAP = 110  # words between two formulas
_MOST_ROWS = 20
_FEWEST_DERIVED = 2  # rows
_SHORTEST_SIDE = 4  # characters of a side that can be told again inside another


def stretches_in(reader: Reader, pieces: Sequence[Piece]) -> Iterator[Argument]:
    """Each reaches from a formula that later ones build on to the last that is derived."""
    reader = reader.row_by_row
    for links in _on_one_subject(reader, links_of(reader, pieces)):
        if row_count(reader, links) > _MOST_ROWS:
            continue
        derived = _derived_rows(reader, links)
        while links and not (derived[len(links) - 1][-1] and relates(reader.rows(links[-1].display)[-1].tex)):
            links.pop()
        while links and not _can_lead_to(reader, links[0], links[-1]):
            del links[0]
        derived = _derived_rows(reader, links)
        marks = [mark for rows in derived for mark in rows][1:]
        if sum(marks) < max(_FEWEST_DERIVED, len(marks) / 2) or not _shows_work(reader, links):
            continue
        setup = setup_of(reader, links[0], LONGEST_SETUP)
        if argument := calculation(reader, links, setup, Evidence.STRETCH, None):
            given = [link for link, rows in zip(links[1:-1], derived[1:], strict=False) if not any(rows)]
            yield replace(argument, tools=[*argument.tools, *_brought_in(reader, given, argument)])


def _on_one_subject(reader: Reader, links: Sequence[Link]) -> Iterator[list[Link]]:
    """A heading, a statement, an example, much text or a formula of quite other symbols begins a new group."""
    group: list[Link] = []
    known: set[str] = set()
    for link, following in zip(links, [*links[1:], None], strict=False):
        symbols = symbols_of(reader.tex(link.display))
        # A formula that is brought in from elsewhere meets the others in the next.
        ahead = symbols_of(reader.tex(following.display)) if following else set()
        is_related = symbols & known or (ahead & known and ahead & symbols)
        if group and not (is_related and _is_near(reader, link.leading)):
            yield group
            group, known = [], set()
        if group or not goes_on(reader.rows(link.display)[0]):
            group.append(link)
            known |= symbols
    if group:
        yield group


def _is_near(reader: Reader, between: Sequence[Piece]) -> bool:
    return (
        not any(opens_something(reader, piece) for piece in between)
        and reader.size(between) <= _LONGEST_GAP
        and not reader.language.has(Words.INSTANCE, reader.words(text_of(between[-1:])))
    )


def _derived_rows(reader: Reader, links: Sequence[Link]) -> list[list[bool]]:
    """For each row of each display, whether a sign, a word or a side that it repeats ties it to those above."""
    derived: list[list[bool]] = []
    sides: set[str] = set()
    for link in links:
        derived.append([])
        for at, row in enumerate(reader.rows(link.display)):
            words = reader.words(f"{'' if at else text_of(link.leading[-2:])} {row.reason}")
            is_said = reader.language.has((*DERIVING, ArgumentWords.ANNOUNCES), words)
            is_tied = is_said or goes_on(row) or is_a_consequence(row) or _takes_up(row, sides)
            is_carried_on = any(derived[-1][-1:])  # below a derived row of the same display
            derived[-1].append(bool(sides) and (is_tied or is_carried_on))
            sides.update(sides_of(row.tex))
    return derived


def _takes_up(row: Maths, sides: set[str]) -> bool:
    whole = tex.fingerprint(row.tex)
    return bool(sides.intersection(sides_of(row.tex)[:1])) or any(
        len(side) >= _SHORTEST_SIDE and side in whole for side in sides
    )


def _can_lead_to(reader: Reader, first: Link, last: Link) -> bool:
    """Whether the first says something about symbols of the last."""
    start = reader.rows(first.display)[0]
    is_shared = bool(symbols_of(reader.tex(first.display)) & symbols_of(reader.tex(last.display)))
    return is_shared and relates(start.tex) and not goes_on(start)


def _shows_work(reader: Reader, links: Sequence[Link]) -> bool:
    """A list of formulas has no chain, no arrow, no move such as "dividing", and no side that is worked on again."""
    rows = [row for link in links for row in reader.rows(link.display)]
    lefts = [side for row in rows for side in sides_of(row.tex)[:1]]
    signs = sum(goes_on(row) or is_a_consequence(row) for row in rows[1:]) + len(lefts) - len(set(lefts))
    moves = sum(reader.language.has(Words.MOVE, reader.words(text_of(link.leading[-1:]))) for link in links[1:])
    return signs + moves >= _FEWEST_DERIVED


def _brought_in(reader: Reader, given: Sequence[Link], argument: Argument) -> Iterator[str]:
    """The displays on the way that follow from nothing above them, and bring in symbols of the goal."""
    if not (argument.goal and argument.start and argument.start.maths):
        return
    front = reader.formulas(" ".join((argument.given, argument.start_legend, *argument.tools)))
    missing = symbols_of(argument.goal.tex).difference(*map(symbols_of, [*front, argument.start.maths.tex]))
    for link in given:
        formula = reader.tex(link.display)
        if missing & symbols_of(formula) and relates(formula) and not gives_away([formula], argument.goal.tex):
            missing -= symbols_of(formula)
            yield link.display.text
