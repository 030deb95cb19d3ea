"""Keeps a user's text from being read as one of Anki's own marks."""

import re
from collections.abc import Sequence

from drillbook.model.card_content import BLANK_END, BLANK_START, Blank

# These stand in for marks that we do mean, and for values that are known only later.
VAULT, SOUND, NUMBER = "\ufdd4", "\ufdd5", "\ufdd6"

_ACTIVE_BRACKET = re.compile(r"\[(?=sound:|/?latex\]|/?\$\$?\]|/?anki:|\[type:)", re.IGNORECASE)
_CLOZE_MARKS = re.compile(rf"\{{(?=\{{|{BLANK_START})|\}}(?=\}}|;{BLANK_END}|$)|:(?=:|;{BLANK_END}|$)")
_BLANK = re.compile(f"{BLANK_START}([0-9]+);([^{BLANK_START}]*?);{BLANK_END}")
_HALF_A_BLANK = re.compile(f"{BLANK_START}[0-9]+;|;{BLANK_END}")  # where the other half is not shown
_SIBLING = re.compile(f"{NUMBER}([0-9]+){NUMBER}")


def inert(html: str) -> str:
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
        asked.update(blank.asked)
        # Nested, as `{{c1,2::…}}` would need a recent Anki.
        for sibling in reversed(blank.asked):
            text = f"{{{{c{NUMBER}{sibling}{NUMBER}::{text}{'::' * bool(hint)}{_without_cloze_marks(hint)}}}}}"
        classes = " ".join(f"hide-{NUMBER}{sibling}{NUMBER}" for sibling in blank.hidden)
        return f'<span class="{classes}">{text}</span>' if classes else text

    return _HALF_A_BLANK.sub("", _BLANK.sub(cloze, _without_cloze_marks(html))), asked


def numbered(html: str, numbers: Sequence[int]) -> str:
    return _SIBLING.sub(lambda found: str(numbers[int(found[1])]), html)
