"""An argument as the rules that judge its card read it."""

import re
from functools import cached_property

from drillbook.cards.page import Page
from drillbook.notes.analysis.arguments.argument import Argument, Line
from drillbook.notes.analysis.arguments.display_rows import relates, symbols_of
from drillbook.notes.analysis.arguments.reader import is_a_tombstone

_END_OF_A_PROOF = re.compile(r"\\(?:blacksquare|square|qed|Box)(?![A-Za-z])")


class ArgumentText:
    """Its words and formulas, each worked out once."""

    def __init__(self, page: Page, argument: Argument) -> None:
        self.page, self.argument, self.language = page, argument, page.language
        self.lines = [line for line in argument.lines if line.before or not _is_only_the_square(line)]

    @cached_property
    def text(self) -> str:
        """All that its lines say besides their displays, masked."""
        return "\n".join(map(text_of_line, self.argument.lines))

    @cached_property
    def words(self) -> str:
        return self.page.plain(self.text, maths=False)

    @cached_property
    def given_words(self) -> str:
        return self.page.plain(self.argument.given, maths=False)

    @cached_property
    def steps(self) -> int:
        """One for each line, or for each relation that it states, since some write a whole proof as one sentence."""
        return sum(max(1, sum(map(relates, self.formulas_of_line(line)))) for line in self.lines)

    @cached_property
    def new_symbols(self) -> set[str]:
        """Those of the goal that nothing else on the front has. One alone on its left side is what the goal defines."""
        argument = self.argument
        if not (argument.goal and argument.start and argument.start.maths):
            return set()
        said = " ".join((argument.given, argument.start_legend, argument.goal_legend, *argument.tools))
        new = symbols_of(argument.goal.tex).difference(
            *map(symbols_of, [argument.start.maths.tex, *self.formulas(said)])
        )
        right = argument.goal.tex.partition("=")[2] or argument.goal.tex
        return new if len(new) > 1 else new & symbols_of(right)

    def formulas(self, text: str) -> list[str]:
        """The TeX in masked text, less the square that closes a proof."""
        spans = self.page.masked.spans_in(text, "maths", "display")
        return [bare for span in spans if (bare := _END_OF_A_PROOF.sub("", span.text).strip())]

    def formulas_of_line(self, line: Line) -> list[str]:
        """In the order in which they are read."""
        display = [_END_OF_A_PROOF.sub("", line.maths.tex)] if line.maths else []
        return [*self.formulas(f"{line.hint} {line.before}"), *display, *self.formulas(line.after)]


def text_of_line(line: Line) -> str:
    """What it says besides its display, masked."""
    return "\n".join(filter(None, (line.hint, line.before, line.after)))


def _is_only_the_square(line: Line) -> bool:
    return line.maths is not None and is_a_tombstone(line.maths.tex) and not line.hint
