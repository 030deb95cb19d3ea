"""The page of weak spots, on which the learner also chooses what to practise."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .mistakes import MOST_COUNTED
from .weak_spots import DAYS, LAST_ANSWERS, MASTERED_DAYS, Standing, StudyArea, WeakSpots

WEAK_SPOTS_TITLE = "Weak Spots and Practice"
_KEY = {
    Standing.MASTERED: f"next due in {MASTERED_DAYS} days or more",
    Standing.LEARNING: "",
    Standing.FORGOTTEN: f"“Again” among its last {LAST_ANSWERS} answers",
    Standing.WAITING: "for an easier card to be learnt",
    Standing.NEW: "",
}


def weak_spots_html(spots: WeakSpots) -> str:
    """The page. Its buttons send "weak", or "practise" with the places of areas in the notes followed by the kinds."""
    if not (spots.notes or spots.kinds):
        return "<p>Anki holds no cards from Drillbook yet.</p>"
    forgotten = len(spots.forgotten)
    weak = f"Practise the {forgotten:,} forgotten" if forgotten else "Nothing is forgotten"
    key = " ".join(
        f'<span><i class="{standing.value}"></i>{standing.value}{": " if meaning else ""}{meaning}</span>'
        for standing, meaning in _KEY.items()
    )
    return f"""<div class="toolbar">
        <button data-action="weak"{"" if forgotten else " disabled"}>{weak}</button>
        <button data-action="practise" id="chosen" disabled>Practise the ticked</button>
        <input type="search" id="filter" placeholder="Filter, such as Week 3"></div>
        <p class="quiet">Practice changes no card’s schedule, and leaves out the cards that wait.</p>
        {_table("Notes", spots.notes, 0)}{_table("Drills", spots.kinds, len(spots.notes))}
        <p class="quiet key">{key} <span>“Again” is counted over {DAYS} days.</span></p>"""


def _table(heading: str, areas: Sequence[StudyArea], first: int) -> str:
    tick_all = f'<input type="checkbox" class="all" aria-label="All {heading.lower()} shown">'
    numbers = "".join(f'<th class="number">{name}</th>' for name in ("Mastered", "Forgotten", "“Again”"))
    body = "".join(_row(area, place) for place, area in enumerate(areas, first))
    head = f'<tr><th class="tick">{tick_all}</th><th>{heading}</th><th class="bars"></th>{numbers}<th class="act"></th>'
    return f"<table><thead>{head}</tr></thead><tbody>{body}</tbody></table>" if areas else ""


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
        f"{counts[Standing.MASTERED]} of {len(area.cards)}",
        counts[Standing.FORGOTTEN] or "",
        f"{area.failures} of {area.answers}" if area.failures else "",
    )
    cells = "".join(f'<td class="number">{number}</td>' for number in numbers)
    button = f'<button data-action="practise {place}">Practise</button>' if area.can_be_practised else "not today"
    return f"""<tr data-title="{escape(area.title.casefold())}">
        <td><input type="checkbox" value="{place}" aria-label="{escape(area.title)}"></td>
        <td>{area.link}{mistakes}</td><td><div class="bar">{bar}</div></td>
        {cells}<td class="quiet">{button}</td></tr>"""


def _times(count: int) -> str:
    """A card stops counting a mistake at its last digit."""
    return f"{count}× or more" if count >= MOST_COUNTED else f"{count}×"
