"""Each line of an aligned derivation is asked from the lines before it."""

from collections.abc import Iterator, Sequence

from drillbook.cards.derived.draft import Draft, row_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import split
from drillbook.model import limits
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import ShownFormula
from drillbook.notes.analysis.arguments.hints import gives_away, names_what_is_hidden
from drillbook.notes.analysis.derivations import Derivation, DerivationLine
from drillbook.notes.analysis.rows import EQUALS
from drillbook.notes.analysis.symbols import has_symbols, is_particular

_LONGEST_LEAD_IN = 300  # characters
_MOST_LINES_SHOWN = 2  # above the one that is asked
_LINES_LEFT_OUT = r"&\;\;\vdots"


def aligned_steps(page: Page) -> Iterator[Draft]:
    """A line of a derivation that is written as one formula is asked from the lines before it."""
    for derivation in page.prose.derivations(page.seeks_held_cards).aligned.values():
        display = derivation.start.display
        if reason := _why_no_steps(page, derivation):
            page.skip("step", display.row, display.written, reason)
            continue
        said = page.plain(display.lead_in)
        lead_in = display.lead_in if len(said) <= _LONGEST_LEAD_IN and not said[:1].islower() else ""
        yield from (_step(page, derivation, index, lead_in) for index in range(1, len(derivation.lines)))


def _why_no_steps(page: Page, derivation: Derivation) -> str:
    if not page.seeks_held_cards:
        is_worked = page.analysis.sections.is_worked(derivation.start.display.row)
        if is_worked or not any(has_symbols(line.tex.partition(EQUALS)[2]) for line in derivation.lines):
            return "It is a calculation with particular numbers."
    if len(derivation.lines) > limits.DERIVATION_ROWS * (2 if page.seeks_held_cards else 1):
        return f"It has more than {limits.DERIVATION_ROWS} rows."
    return ""


def _step(page: Page, derivation: Derivation, index: int, lead_in: str) -> Draft:
    line, earlier, display = derivation.lines[index], derivation.lines[:index], derivation.start.display
    if len(earlier) > _MOST_LINES_SHOWN:  # the first says what is being worked on, and the last where it stands
        asking = _shown([earlier[0], earlier[-1]], is_on_front=True, between=_LINES_LEFT_OUT)
    else:
        asking = _shown(earlier, is_on_front=True)
    said = page.markdown(line.remark) or (line.reason and f"${line.reason}$")
    named = [span.text for span in page.masked.spans_in(line.remark, "maths")]
    # A remark that needs the line to be understood, or that states it, is no hint.
    is_a_hint = bool(said) and not (names_what_is_hidden(named, line.tex, asking.tex) or gives_away(named, line.tex))
    words = f"{lead_in} {line.remark}" if is_a_hint else lead_in
    formulas, prompts = [*page.analysis.shown(words, ""), asking], [Prompt(PromptKind.NEXT_LINE)]
    if said:
        prompts.append(Prompt(PromptKind.REMARK if is_a_hint else PromptKind.UNSHOWN_REMARK, said))
    if not is_a_hint and tex.fingerprint(line.tex) not in tex.fingerprint(derivation.goal.tex):
        # With no remark, only the goal says which of many true lines is wanted.
        formulas.append(_shown([derivation.goal], is_on_front=True))
        prompts.append(Prompt(PromptKind.INSTEAD_LEADS_TO if said else PromptKind.LEADS_TO, f"$${formulas[-1].tex}$$"))
    answer, opening = _shown([line], is_on_front=False), f"{page.markdown(lead_in)}\n\n".lstrip("\n")
    return Draft(
        "step",
        display.row,
        display.row + 1,
        f"{opening}$${asking.tex}$$",
        f"$${answer.tex}$$",
        set(_signals(earlier[-1], line, is_a_hint)),
        tuple(prompts),
        facts={f"{row_fact(display.row)} {index}"},
        line=display.formula.span.line,
        formulas=(*formulas, answer),
        whole_question=f"{opening}$${_shown(earlier, is_on_front=True).tex}$$",
    )


def _shown(lines: Sequence[DerivationLine], is_on_front: bool, between: str = "") -> ShownFormula:
    """The lines as one formula, with a row `between` each two if one is given."""
    rows = (f" \\\\\n{between} \\\\\n" if between else " \\\\\n").join(line.tex for line in lines)
    parts = tuple(line.extent for line in lines)
    return ShownFormula(parts[0].formula, is_on_front, parts, f"\\begin{{align}}\n{rows}\n\\end{{align}}")


def _signals(before: DerivationLine, line: DerivationLine, has_a_hint: bool) -> Iterator[Signal]:
    if not has_a_hint:
        yield Signal.STEP_WITH_GOAL
    else:
        yield Signal.STEP_WITH_REMARK if line.remark else Signal.STEP_WITH_REASON
    only_writes_out = _holds(line, r"\dots") and _holds(before, r"\sum")
    if only_writes_out or not (_is_one_move(before) and _is_one_move(line)):
        yield Signal.NO_SINGLE_MOVE
    if is_particular(line.tex):
        yield Signal.PARTICULAR


def _is_one_move(line: DerivationLine) -> bool:
    """A row of several equations could stop anywhere, and a statement of logic has many equivalents."""
    return len(split(line.claim, (EQUALS,))[1]) <= 1 and not _holds(line, r"\forall", r"\exists")


def _holds(line: DerivationLine, *texts: str) -> bool:
    return any(token.text in texts for token in line.claim)
