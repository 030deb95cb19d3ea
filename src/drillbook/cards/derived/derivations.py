"""A whole proof or calculation as one card, whose lines are uncovered one at a time."""

import re
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.derivation_doubts import Doubt
from drillbook.cards.page import Page, Spot
from drillbook.model.card import Tier
from drillbook.model.card_content import Derived, WorkedLine
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.arguments.argument import Argument, Evidence, Line, Maths
from drillbook.notes.analysis.arguments.finding import arguments_of
from drillbook.notes.analysis.arguments.pieces import in_bold, paragraphs

_STYLING = re.compile(r"</?(?:span|font|div)\b[^<>]{0,200}>")
_AFTERTHOUGHT = 2  # lines; so few beside a calculation are mostly a remark on it
Judged = tuple[Argument, Doubt | None]


def arguments_on(page: Page) -> list[Argument]:
    """Those outside the user's own cards. A highlight in a proof is a cloze, and still a part of the proof."""
    highlighted = {
        row
        for start, end, card in page.cards
        if card.kind == "cloze" and "{{" not in card.question
        for row in range(start, end)
    }
    prose = page.analysis.prose(page.written_rows - highlighted) if highlighted else page.prose
    return arguments_of(page.analysis, prose)


def without_overlaps(judged: Sequence[Judged]) -> list[Judged]:
    """A wide guess that can be offered replaces the unannounced pieces inside it, and yields to any other card."""
    narrow = [each for each in judged if not each[0].is_a_wide_guess]
    offered = {formula: argument for argument, doubt in narrow if _is_offered(doubt) for formula in _displays(argument)}
    wide: list[Judged] = []
    replaced: set[int] = set()
    for argument, doubt in judged:
        if not (argument.is_a_wide_guess and _is_offered(doubt)):
            continue
        displays = _displays(argument)
        rivals = (offered[formula] for formula in displays if formula in offered)
        if replaced.isdisjoint(displays) and all(_is_a_piece_of(rival, argument) for rival in rivals):
            wide.append((argument, doubt))
            replaced |= displays
    return [*(each for each in narrow if replaced.isdisjoint(_displays(each[0]))), *wide]


def _is_a_piece_of(piece: Argument, whole: Argument) -> bool:
    is_inside = _displays(piece) <= _displays(whole) and len(piece.lines) + _AFTERTHOUGHT < len(whole.lines)
    return piece.evidence is Evidence.LINKED and is_inside


def _is_offered(doubt: Doubt | None) -> bool:
    return doubt is None or doubt.tier is Tier.SUGGESTED


def _displays(argument: Argument) -> set[int]:
    return {line.maths.parts[0].formula for line in (argument.start, *argument.lines) if line and line.maths}


def add_derivation_card(page: Page, argument: Argument, doubt: Doubt | None) -> None:
    """Records the card of an argument, in the tier that the strongest doubt about it allows."""
    start = argument.start
    question = paragraphs(
        _shown(page, argument.given), _display(start and start.maths), _shown(page, argument.start_legend)
    )
    lines = [WorkedLine(_shown(page, line.hint), _uncovered(page, line)) for line in argument.lines]
    whole = [WorkedLine("", _uncovered(page, start)), *lines] if start else lines
    back = paragraphs(*(text for line in whole for text in line))
    formulas, prompts = tuple(_formulas(page, argument)), tuple(_prompts(page, argument))
    # The parts of one proof share their claim, and two calculations may share their start.
    known_by = paragraphs(question, *(prompt.about for prompt in prompts))
    content = Derived(
        question, back, "derivation", prompts, whole_question=known_by, formulas=formulas, lines=tuple(whole)
    )
    spot = Spot(argument.rows.start, argument.rows.stop, headings=page.context(argument.title_row))
    page.add_card(spot, content, doubt.tier if doubt else Tier.SURE, doubt.reason if doubt else "")


def _prompts(page: Page, argument: Argument) -> Iterator[Prompt]:
    name = _shown(page, in_bold(argument.name))
    if argument.goal is None:
        yield Prompt(PromptKind.PROVE_PART, name) if name else Prompt(PromptKind.PROVE)
        return
    if argument.tools:
        yield Prompt(PromptKind.USING, _shown(page, "; ".join(argument.tools)))
    if name:
        yield Prompt(PromptKind.DERIVE_NAMED, name)
    else:
        yield Prompt(PromptKind.DERIVE, paragraphs(_display(argument.goal), _shown(page, argument.goal_legend)))


def _uncovered(page: Page, line: Line) -> str:
    return paragraphs(_shown(page, line.before), _display(line.maths), _shown(page, line.after))


def _shown(page: Page, text: str) -> str:
    """Less the tags that colour a label or set a closing square aside, which lines would cut in two."""
    return page.markdown(_STYLING.sub("", text))


def _display(maths: Maths | None) -> str:
    return f"$${maths.tex}$$" if maths else ""


def _formulas(page: Page, argument: Argument) -> Iterator[ShownFormula]:
    """In the order in which they are uncovered, so that a doubt about a step stands beside the later of its lines."""
    start = argument.start
    yield from page.analysis.shown(f"{argument.given} {argument.name} {argument.goal_legend}", "")
    for line in [start, *argument.lines] if start else argument.lines:
        yield from page.analysis.shown("", f"{line.hint} {line.before} {line.after}")
        if line.maths:
            number = line.maths.parts[0].formula
            is_whole = line.maths.tex == page.masked.spans[number].text.strip()
            yield ShownFormula(number) if is_whole else ShownFormula(number, False, line.maths.parts, line.maths.tex)
