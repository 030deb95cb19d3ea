"""A quote card that waits for a decision, on the page of the last update."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from html import escape

from .schema import OpenQuestion

_LONGEST_COMPARED = 2000  # words


def open_question_html(card: OpenQuestion, vault: int, link: str) -> str:
    """Its text as it was and as it is, and the choices. Other text is selected in the preview."""
    texts = zip(("It was", "It is now"), _with_changes_marked(card.was, card.now))
    versions = "".join(f"<dt>{label}</dt><dd>{text}</dd>" for label, text in texts if text)
    with_new_text = (
        '<button data-verdict="accept">Take the new text</button><button class="opens">Reword the question</button>'
    )
    buttons = (
        f'{with_new_text if card.now else ""}<button data-action="choose {vault}">Select other text</button>'
        '<button data-verdict="forget">Remove the card</button><span class="outcome" role="status"></span>'
    )
    box = f'<textarea class="question" rows="2" aria-label="Your question">{escape(card.front)}</textarea>'
    own = (
        f'<div class="own" hidden>{box}<button data-verdict="reword">Use this question and the new text</button></div>'
    )
    choices = f'<dl class="versions">{versions}</dl><div class="toolbar">{buttons}</div>{own if card.now else ""}'
    return (
        f'<div class="problem">{link}: {escape(card.front)}<div class="quiet">Why: {escape(card.reason)}.</div>'
        f'<div class="line" data-vault="{vault}" data-id="{escape(card.id)}">{choices}</div></div>'
    )


def _with_changes_marked(was: str, now: str) -> tuple[str, str]:
    old, new = re.findall(r"\S+\s*", was), re.findall(r"\S+\s*", now)
    if not new or max(len(old), len(new)) > _LONGEST_COMPARED:
        return escape(was), escape(now)

    def shown(words: list[str], operation: str) -> str:
        text = escape("".join(words))
        return f'<span class="changed">{text}</span>' if text and operation != "equal" else text

    changes = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new]).get_opcodes()
    return (
        "".join(shown(old[start:end], operation) for operation, start, end, _, _ in changes),
        "".join(shown(new[start:end], operation) for operation, _, _, start, end in changes),
    )
