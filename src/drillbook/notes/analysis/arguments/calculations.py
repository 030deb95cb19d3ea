"""Makes a task of a run of formulas: what is given, where it starts, and what is to be derived."""

from collections.abc import Iterator, Sequence

from drillbook.maths.syntax import tex
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Line, Maths
from drillbook.notes.analysis.arguments.display_rows import goes_on, outcome_of, relates, symbols_of
from drillbook.notes.analysis.arguments.hints import gives_away
from drillbook.notes.analysis.arguments.lines import lines_of, remarks_at_the_start, without_listed_reasons
from drillbook.notes.analysis.arguments.pieces import Form, Piece, in_bold, paragraphs, text_of
from drillbook.notes.analysis.arguments.reader import Reader
from drillbook.notes.analysis.arguments.runs import FEWEST_ROWS, Link, last_side, links_of, row_count, runs_of
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.passages import leads_on
from drillbook.notes.analysis.symbols import is_lone_symbol
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN

LONGEST_SETUP, _LONGEST_ANNOUNCED_SETUP = 70, 130  # words
_LONGEST_PROPERTY = 5  # words
_OF_A_SYMBOL = rf"{{}} (?P<symbol>{OPEN}\d+{CLOSE}) (?P<words>[\w -]+)(?P<stop>[,.:]?)"
_LONGEST_LEGEND = 50  # words


def calculations_in(
    reader: Reader, pieces: Sequence[Piece], is_announced: bool, above: Sequence[Piece] = ()
) -> Iterator[Argument]:
    """`is_announced`: a title says that the pieces are a derivation. `above` may state its start or its result."""
    links, earlier = links_of(reader, pieces), links_of(reader, above)
    stated = {side: link for link in earlier if is_announced and (side := last_side(reader, link))}
    if links and earlier:
        links[0].above = earlier[-1]
    for run in runs_of(reader, links, is_announced, stated.keys()):
        if row_count(reader, run) < FEWEST_ROWS:
            continue
        statement = stated.get(last_side(reader, run[-1]))
        # Further down, a derivation builds on what the card would not show.
        is_opening = is_announced and run[0] is links[0] and reader.size(run[0].leading) <= _LONGEST_ANNOUNCED_SETUP
        setup = setup_of(reader, run[0], _LONGEST_ANNOUNCED_SETUP if is_opening else LONGEST_SETUP)
        steps = sum(bool(link.steps) for link in run)
        if (run[-1].is_result and (is_opening or steps > 1)) or (statement and (is_opening or steps)):
            evidence = Evidence.MARKED_RESULT
        elif is_announced and steps > 1:
            evidence = Evidence.IN_STEPS
        elif (is_opening and run[-1] is links[-1]) or (is_announced and steps):
            evidence = Evidence.ANNOUNCED
        else:
            evidence = _evidence_in_its_words(reader, run, setup)
        if evidence is Evidence.LINKED and _opens_with_its_claim(reader, run, setup):
            yield _proof(reader, run, setup)
        elif argument := calculation(reader, run, setup, evidence, statement):
            yield argument


def _evidence_in_its_words(reader: Reader, run: list[Link], setup: Sequence[Piece]) -> Evidence:
    rows = [row for link in run for row in reader.rows(link.display)]
    unexplained = sum(not row.reason for row in rows[1:])
    if not rows[0].reason and (2 * unexplained < len(rows) if any(map(goes_on, rows)) else not unexplained):
        return Evidence.EXPLAINED
    is_said = reader.language.has(ArgumentWords.ANNOUNCES, reader.words(text_of(setup[-1:])))
    # Over several displays, nothing shows at which one the announced derivation ends.
    return Evidence.ANNOUNCED if is_said and not run[1:] and len(rows) > FEWEST_ROWS else Evidence.LINKED


def _opens_with_its_claim(reader: Reader, run: list[Link], setup: Sequence[Piece]) -> bool:
    """As after "We will show that", where the first formula is the goal and not the start."""
    is_claimed = reader.language.ends(ArgumentWords.CLAIMS, reader.words(text_of(setup[-1:])))
    return is_claimed and len(reader.rows(run[0].display)) == 1


def _proof(reader: Reader, run: list[Link], setup: Sequence[Piece]) -> Argument:
    claim = [*setup, run[0].display]
    lines = lines_of(reader, [piece for link in run[1:] for piece in (*link.leading, link.display)], is_prose=True)
    return Argument(
        range(claim[0].start, run[-1].display.end), claim[-1].start, Evidence.TEXT_ABOVE, text_of(claim), lines
    )


def calculation(
    reader: Reader, run: list[Link], setup: Sequence[Piece], evidence: Evidence, statement: Link | None
) -> Argument | None:
    """Its goal may have had a `statement` beforehand, whose legend then explains it."""
    first, last = run[0], run[-1]
    legend = _legend(reader, last)
    between = [piece for link in run[1:] for piece in (*link.leading, link.display)]
    start, *lines = lines_of(reader, [first.display, *between, *legend], is_prose=False)
    goal = outcome_of([line.maths for line in (start, *lines) if line.maths])
    if (
        not (start.maths and goal)
        or goes_on(start.maths)
        or tex.fingerprint(goal.tex) == tex.fingerprint(start.maths.tex)
    ):
        return None
    lines[-1] = lines[-1]._replace(before=paragraphs(lines[-1].before, in_bold(last.name)))
    title = (reader.step_title(first.steps[-1]) or "") if first.steps and first.steps[-1].form is Form.HEADING else ""
    given = paragraphs(in_bold(title), text_of(setup), in_bold(first.name))
    start_legend = paragraphs(text_of(_legend(reader, first)), *_assumptions(reader, between, goal))
    goal_legend = text_of(_legend(reader, statement or last)) if statement or last is not first else ""
    shown = [first.display, last.display, *setup, *legend]
    return Argument(
        range(min(piece.start for piece in shown), max(piece.end for piece in shown)),
        next((link.steps[0].start for link in run if link.steps), first.display.start),
        evidence,
        given,
        lines,
        start,
        goal,
        last.name,
        start_legend,
        goal_legend,
        [
            *_properties(reader, start.maths, lines),
            *_tools(reader, f"{given} {start_legend} {goal_legend}", start.maths, lines, goal),
        ],
    )


def _legend(reader: Reader, link: Link) -> list[Piece]:
    """The words after a display that say what its symbols are."""
    following = without_listed_reasons(reader, link.display, link.following)
    pieces = following[: remarks_at_the_start(reader, following, is_last=True)]
    pieces = pieces[: next((at for at, piece in enumerate(pieces) if at and not piece.opening.endswith("- ")), None)]
    text = text_of(pieces)
    is_legend = (
        reader.language.opens(Words.LEGEND, text) and reader.formulas(text) and not leads_on(reader.language, text)
    )
    return pieces if is_legend and reader.size(pieces) <= _LONGEST_LEGEND else []


def setup_of(reader: Reader, start: Link, most_words: int) -> list[Piece]:
    """The last sentences before the start, as far back as they are plain text of its section."""
    leading, language = start.leading, reader.language
    setup: list[Piece] = []
    for piece in reversed(leading):
        most_words -= (size := reader.size([piece]))
        if piece.form is not Form.SENTENCE or not size or most_words < 0 or "?" in piece.text:
            # What follows a question is its answer, but for the sentence that leads to the start.
            setup = setup[-1:] if "?" in piece.text else setup
            break
        setup.insert(0, piece)
    if start.above and setup == start.above.following and language.has(Words.PRONOUN, reader.words(text_of(setup[:1]))):
        return [start.above.display, *setup]  # which "these" may mean
    while setup and (setup[0].text[:1].islower() or (setup[1:] and language.opens(Words.MID_THOUGHT, setup[0].text))):
        del setup[0]
    is_only_a_link = not setup[1:] and not reader.tells_something(text_of(setup))
    return [] if is_only_a_link else setup


def _assumptions(reader: Reader, pieces: Sequence[Piece], goal: Maths) -> Iterator[str]:
    """The sentences on the way that assume something, which the learner could not guess."""
    for piece in pieces:
        is_whole = piece.form is Form.SENTENCE and piece.text.endswith((".", "。"))
        if (
            is_whole
            and reader.language.opens(ArgumentWords.ASSUMES, piece.text)
            and not gives_away(reader.formulas(piece.text), goal.tex)
        ):
            yield piece.text


def _properties(reader: Reader, start: Maths, lines: Sequence[Line]) -> list[str]:
    """What the hints say of a symbol of the start, as in "Since $A$ is symmetric"."""
    language, text = reader.language, "\n".join(f"{line.hint}\n{line.before}" for line in lines)
    found: dict[str, str] = {}
    for reason in language.pattern(ArgumentWords.GIVES_A_REASON, _OF_A_SYMBOL).finditer(text):
        symbol, words = "".join(reader.formulas(reason["symbol"])), reason["words"]
        if narrator := language.find((Words.NARRATOR, Words.THEN, ArgumentWords.FOLLOWS), words):
            words = words[: narrator.start()]
        is_whole = (narrator or reason["stop"]) and 1 < word_count(words) <= _LONGEST_PROPERTY
        if (
            is_whole
            and is_lone_symbol(symbol)
            and symbols_of(symbol) <= symbols_of(start.tex)
            and language.opens(Words.STANDS_FOR, words)
        ):
            found.setdefault(f"{symbol} {words.strip()}", f"{reason['symbol']} {words.strip()}")
    return list(found.values())


def _tools(reader: Reader, given: str, start: Maths, lines: Sequence[Line], goal: Maths) -> list[str]:
    """The equations in the hints without which the goal's symbols would come from nowhere."""
    missing = symbols_of(goal.tex).difference(*map(symbols_of, [*reader.formulas(given), start.tex]))
    tools = []
    for mask in MASK.finditer(" ".join(f"{line.hint} {line.before}" for line in lines) if missing else ""):
        formula = "".join(reader.formulas(mask[0]))
        if missing & symbols_of(formula) and relates(formula) and not gives_away([formula], goal.tex):
            missing -= symbols_of(formula)
            tools.append(mask[0])
    return tools
