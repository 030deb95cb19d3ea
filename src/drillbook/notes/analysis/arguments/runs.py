"""Joins displays into runs, in which each formula comes from those before it."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from drillbook.model import limits
from drillbook.notes.analysis.arguments.display_rows import goes_on, sides_of, symbols_of
from drillbook.notes.analysis.arguments.lines import remarks_at_the_start, without_listed_reasons
from drillbook.notes.analysis.arguments.pieces import Form, Piece, text_of
from drillbook.notes.analysis.arguments.reader import Reader, displays_in
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words

FEWEST_ROWS = 3  # of a calculation, with its start
_LONGEST_LINK, _LONGEST_ANNOUNCED_LINK = 50, 120  # words between two formulas of one run
_REMEMBERED = 3  # displays whose symbols the next may take up
DERIVING = (Words.MOVE, ArgumentWords.FOLLOWS)


@dataclass
class Link:
    """A display, with the pieces that lead to it from the one before, and those that follow it."""

    display: Piece
    leading: list[Piece]
    steps: list[Piece]  # those of the leading pieces that number a step
    above: "Link | None" = field(repr=False, compare=False)
    following: list[Piece] = field(default_factory=list)
    name: str = ""  # the title of the callout that it is the formula of
    is_result: bool = False  # it is boxed, or has such a callout


def links_of(reader: Reader, pieces: Sequence[Piece]) -> list[Link]:
    """One for each display, and for each callout that only holds a formula up."""
    links: list[Link] = []
    leading: list[Piece] = []
    for piece in pieces:
        is_a_callout = _holds_a_result(reader, piece)
        if piece.form is not Form.DISPLAY and not is_a_callout:
            leading.append(piece)
            continue
        display = piece.inside[0] if is_a_callout else piece
        name = piece.text if is_a_callout and reader.language.telling_words(reader.words(piece.text)) else ""
        steps = [each for each in leading if reader.step_title(each) is not None]
        is_result = is_a_callout or r"\boxed" in reader.tex(display)
        links.append(Link(display, leading, steps, links[-1] if links else None, [], name, is_result))
        leading = links[-1].following
    return links


def _holds_a_result(reader: Reader, piece: Piece) -> bool:
    if not piece.inside or displays_in(piece.inside) != piece.inside[:1]:
        return False
    return reader.meaning(piece) in ("formula", "theorem") or r"\boxed" in reader.tex(piece.inside[0])


class Gap:
    """What lies between a run and the next display."""

    def __init__(self, reader: Reader, run: Sequence[Link], link: Link, is_announced: bool) -> None:
        self.reader, self.language, self.run, self.link, self.is_announced = (
            reader,
            reader.language,
            run,
            link,
            is_announced,
        )
        self.between = without_listed_reasons(reader, run[-1].display, link.leading)
        self.formula, self.last = reader.tex(link.display), reader.tex(run[-1].display)

    @cached_property
    def leading(self) -> list[Piece]:
        """The pieces between, less the remarks on the last display."""
        return self.between[remarks_at_the_start(self.reader, self.between, is_last=False) :]

    @property
    def is_in_steps(self) -> bool:
        return bool(self.run[0].steps or self.run[-1].steps) or any(
            link.steps for link in self.run[-limits.DERIVATION_ROWS :]
        )

    def words(self, pieces: Sequence[Piece]) -> str:
        return self.reader.words(text_of(pieces))


def another_subject(gap: Gap) -> bool | None:
    """A heading, a rule, a statement or an example stands between."""
    return (
        False if any(opens_something(gap.reader, each) for each in gap.between if each not in gap.link.steps) else None
    )


def numbered_step(gap: Gap) -> bool | None:
    """A step goes on from the step before it."""
    return gap.is_in_steps if gap.link.steps else None


def result_held_up(gap: Gap) -> bool | None:
    """A boxed or named formula comes straight after the last. After a legend, a named one is a new subject."""
    if gap.link.is_result and not gap.between:
        return bool(symbols_of(gap.formula) & symbols_of(gap.last))
    return False if gap.link.name and not gap.leading else None


def another_chain(gap: Gap) -> bool | None:
    """One whole chain follows another, with its own left side, and no word says that it comes from the first."""
    first, second = gap.reader.rows(gap.run[-1].display), gap.reader.rows(gap.link.display)
    are_chains = all(
        len(rows) >= FEWEST_ROWS and not goes_on(rows[0]) and goes_on(rows[-1]) for rows in (first, second)
    )
    if not are_chains or gap.is_in_steps or gap.language.has(DERIVING, gap.words(gap.between)):
        return None
    return None if set(sides_of(second[0].tex)[:1]) & {*sides_of(first[0].tex), *sides_of(first[-1].tex)} else False


def in_a_derivation(gap: Gap) -> bool | None:
    """The note says that all this is one derivation."""
    return gap.reader.size(gap.leading) <= _LONGEST_ANNOUNCED_LINK if gap.is_announced or gap.is_in_steps else None


def fresh_start(gap: Gap) -> bool | None:
    """Much is said between, or another derivation or an example is announced, or new things are given."""
    is_announced = gap.language.has((ArgumentWords.ANNOUNCES, Words.INSTANCE), gap.words(gap.leading))
    is_given = gap.language.opens(Words.PREMISE, gap.words(gap.leading[-1:]))
    is_given &= not gap.language.has(Words.MOVE, gap.words(gap.leading[-1:]))
    return False if gap.reader.size(gap.between) > _LONGEST_LINK or is_announced or is_given else None


def same_left_side(gap: Gap) -> bool | None:
    """It opens with a relation, or works on the left side that the last one has."""
    has_it = not gap.between and sides_of(gap.formula)[:1] == sides_of(gap.last)[:1]
    return True if has_it or goes_on(gap.reader.rows(gap.link.display)[0]) else None


def said_to_follow(gap: Gap) -> bool | None:
    """Words such as "substituting" or "hence" lead to it, and it takes up the symbols of the last few."""
    symbols = symbols_of(gap.formula)
    new = symbols.difference(*(symbols_of(gap.reader.tex(link.display)) for link in gap.run[-_REMEMBERED:]))
    return (
        True
        if symbols and 2 * len(new) <= len(symbols) and gap.language.has(DERIVING, gap.words(gap.leading[-2:]))
        else None
    )


def rearranged(gap: Gap) -> bool | None:
    """With no word between, it has only symbols of the last, in a run that has been said to derive something."""
    symbols = symbols_of(gap.formula)
    is_under_way = any(gap.language.has(DERIVING, gap.words(link.leading[-1:])) for link in gap.run[-_REMEMBERED:])
    return True if not gap.between and len(symbols) > 1 and symbols <= symbols_of(gap.last) and is_under_way else None


# Whether a display goes on from a run. The first rule that knows decides; if none does, it does not.
JOINING_RULES: list[Callable[[Gap], bool | None]] = [
    another_subject,
    numbered_step,
    result_held_up,
    another_chain,
    in_a_derivation,
    fresh_start,
    same_left_side,
    said_to_follow,
    rearranged,
]


def opens_something(reader: Reader, piece: Piece) -> bool:
    """Whether a piece begins another subject."""
    if piece.form is Form.CALLOUT:  # a rule that is needed may be recalled on the way
        return reader.meaning(piece) not in ("definition", "note") or bool(displays_in(piece.inside))
    return piece.form in (Form.HEADING, Form.BREAK) or bool(reader.label(piece) and not reader.opens_a_remark(piece))


def runs_of(reader: Reader, links: Sequence[Link], is_announced: bool, stated: Set[str]) -> Iterator[list[Link]]:
    """A run ends at a result: a formula that is held up, or that ends in one of the `stated` sides."""
    run: list[Link] = []
    rows = 0
    for link in links:
        if run:
            gap = Gap(reader, run, link, is_announced)
            if not next((verdict for rule in JOINING_RULES if (verdict := rule(gap)) is not None), False):
                yield from _in_parts(reader, run)
                run, rows = [], 0
        run.append(link)
        rows += len(reader.rows(link.display))
        if rows >= FEWEST_ROWS and (link.is_result or (stated and last_side(reader, link) in stated)):
            yield from _in_parts(reader, run)
            run, rows = [], 0
    yield from _in_parts(reader, run) if run else ()


def last_side(reader: Reader, link: Link) -> str:
    """The fingerprint of the side at which a display arrives, if it is long enough to be told from others."""
    sides = sides_of(reader.tex(link.display))
    return sides[-1] if sides[1:] and len(sides[-1]) > 3 else ""


def row_count(reader: Reader, run: Sequence[Link]) -> int:
    """How many lines the run's formulas make."""
    return sum(len(reader.rows(link.display)) for link in run)


def _in_parts(reader: Reader, links: list[Link]) -> Iterator[list[Link]]:
    """A long run is cut at its steps, and each part starts where the one before it ends."""
    run = _with_its_start(reader, links)
    part, left = run[:1], row_count(reader, run[1:])
    starts = [at for at, link in enumerate(run) if at > 1 and link.steps]
    for start, end in zip([1, *starts], [*starts, len(run)], strict=True):
        taken, more = row_count(reader, part[1:]), row_count(reader, run[start:end])
        if taken + more > limits.LINES_OF_ONE_CARD and min(taken, left) >= FEWEST_ROWS - 1:
            yield part
            part = [replace(part[-1], leading=[], steps=[])]
        part, left = [*part, *run[start:end]], left - more
    yield part


def _with_its_start(reader: Reader, run: list[Link]) -> list[Link]:
    """A first step may repeat the formula above it, or work on it at once. That formula is then the start."""
    first, above = run[0], run[0].above
    if not (above and first.steps):
        return run
    if set(sides_of(reader.tex(first.display))) <= set(sides_of(reader.tex(above.display))) and run[1:]:
        second = replace(run[1], leading=[*first.steps, *run[1].leading], steps=[*first.steps, *run[1].steps])
        return [above, second, *run[2:]]
    title, language = reader.step_title(first.steps[-1]) or "", reader.language
    is_a_move = language.has(Words.MOVE, f"{title} {reader.words(text_of(first.leading[-1:]))}")
    is_near = reader.size(above.following) <= _LONGEST_ANNOUNCED_LINK and not reader.is_worked(above.display)
    if not (is_a_move and is_near) or language.opens(ArgumentWords.SETS_OUT, title):
        return run
    return [above, replace(first, leading=first.leading[first.leading.index(first.steps[0]) :]), *run[1:]]
