"""Keeps a user's text from being read as one of Anki's own marks."""

import re
from collections.abc import Sequence

from drillbook.model.card_content import BLANK_END, BLANK_MARKS, BLANK_START, Blank
from drillbook.model.schema import NUMBER_MARK

SOUND = "\ufdd5"  # stands in for a "[sound:" that we do mean

_ACTIVE_BRACKET = re.compile(r"\[(?=sound:|/?latex\]|/?\$\$?\]|/?anki:|\[type:)", re.IGNORECASE)
_CLOZE_MARKS = re.compile(rf"\{{(?=\{{|{BLANK_START})|\}}(?=\}}|;{BLANK_END}|$)|:(?=:|;{BLANK_END}|$)")
_BLANK = re.compile(f"{BLANK_START}([0-9]+);([^{BLANK_START}]*?);{BLANK_END}")
_SIBLING = re.compile(f"{NUMBER_MARK}([0-9]+){NUMBER_MARK}")


def inert(html: str) -> str:
    """The HTML with nothing in it that Anki would act on, such as `[sound:` or `{{c1`."""
    if "[" in html:
        html = _ACTIVE_BRACKET.sub("&#91;", html)
    return html.replace(SOUND, "[sound:").replace("{{c", "&#123;{c")


def _without_cloze_marks(html: str) -> str:
    return _CLOZE_MARKS.sub(lambda mark: f"&#{ord(mark[0])};", html)


def with_clozes(html: str, blanks: Sequence[Blank], hints: Sequence[str]) -> tuple[str, set[int]]:
    """The text with Anki's cloze marks, still to be numbered, and the siblings that have one."""
    asked: set[int] = set()

    def cloze(found: re.Match[str]) -> str:
        blank, hint, text = blanks[int(found[1])], hints[int(found[1])], found[2]
        hint = f"::{_without_cloze_marks(hint)}" if hint else ""
        asked.update(blank.asked)
        # Nested, as `{{c1,2::…}}` would need a recent Anki.
        for sibling in reversed(blank.asked):
            text = f"{{{{c{NUMBER_MARK}{sibling}{NUMBER_MARK}::{text}{hint}}}}}"
        classes = " ".join(f"hide-{NUMBER_MARK}{sibling}{NUMBER_MARK}" for sibling in blank.hidden)
        return f'<span class="{classes}">{text}</span>' if classes else text

    # A mark is left over where the other half of its blank is not shown.
    return BLANK_MARKS.sub("", _BLANK.sub(cloze, _without_cloze_marks(html))), asked


def numbered(html: str, numbers: Sequence[int]) -> str:
    """Fills in the cloze number of each sibling."""
    return _SIBLING.sub(lambda found: str(numbers[int(found[1])]), html)
