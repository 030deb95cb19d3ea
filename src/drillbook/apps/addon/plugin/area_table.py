"""A table of notes or of drills, in which the learner also chooses what to practise."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .mistakes import MOST_COUNTED
from .weak_spots import DAYS, LAST_ANSWERS, MASTERED_DAYS, Standing, StudyArea
from .wording import percent

_WORRYING = 0.9  # recall
_KEY = {
    Standing.MASTERED: f"next due in {MASTERED_DAYS} days or more",
    Standing.LEARNING: "",
    Standing.FORGOTTEN: f"“Again” among its last {LAST_ANSWERS} answers",
    Standing.WAITING: "for an easier card to be learnt",
    Standing.NEW: "",
}


def key_html() -> str:
    """What the bars' colours mean."""
    key = " ".join(
        f'<span><i class="{standing.value}"></i>{standing.value}{": " if meaning else ""}{meaning}</span>'
        for standing, meaning in _KEY.items()
    )
    return f'<p class="quiet key">{key} <span>“Again” is counted over {DAYS} days.</span></p>'


def table_html(heading: str, areas: Sequence[StudyArea], first: int) -> str:
    """A row's button sends "practise" with its place, counted from `first`."""
    if not areas:
        return ""
    tick_all = f'<input type="checkbox" class="all" aria-label="All {heading.lower()} shown">'
    names = ("Learnt", "Forgotten", "“Again”", "" if areas[0].recall is None else "On the day")
    numbers = "".join(f'<th class="number">{name}</th>' for name in names)
    body = "".join(_row(area, place) for place, area in enumerate(areas, first))
    head = f'<tr><th class="tick">{tick_all}</th><th>{heading}</th><th class="bars"></th>{numbers}<th class="act"></th>'
    return f"<table><thead>{head}</tr></thead><tbody>{body}</tbody></table>"


def _row(area: StudyArea, place: int) -> str:
    counts = {standing: area.count(standing) for standing in Standing}
    bar = "".join(
        f'<i class="{standing.value}" style="flex: {count}" title="{count} {standing.value}"></i>'
        for standing, count in counts.items()
        if count
    )
    mistakes = "".join(
        f'<div class="mistake">{escape(message)} <b>{_times(count)}</b></div>'
        for message, count in area.mistakes.most_common(1)
    )
    numbers = (
        f"{len(area.learnt)} of {len(area.cards)}",
        counts[Standing.FORGOTTEN] or "",
        f"{area.failures} of {area.answers}" if area.failures else "",
        ""
        if area.recall is None
        else f'<b class="{"low" if area.recall < _WORRYING else ""}">{percent(area.recall)}</b>',
    )
    cells = "".join(f'<td class="number">{number}</td>' for number in numbers)
    needs = "" if area.can_be_practised else " data-needs-waiting disabled"
    can_ever = area.can_be_practised or counts[Standing.WAITING]
    button = f'<button data-action="practise {place}"{needs}>Practise</button>' if can_ever else "not today"
    return f"""<tr data-title="{escape(area.title.casefold())}">
        <td><input type="checkbox" value="{place}" aria-label="{escape(area.title)}"></td>
        <td>{area.link}{mistakes}</td><td><div class="bar">{bar}</div></td>
        {cells}<td class="quiet">{button}</td></tr>"""


def _times(count: int) -> str:
    """A card stops counting a mistake at its last digit."""
    return f"{count}× or more" if count >= MOST_COUNTED else f"{count}×"
