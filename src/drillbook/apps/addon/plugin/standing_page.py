"""The one page that says where the learner stands: with each exam, and with what they have studied so far."""

from __future__ import annotations

from datetime import date
from html import escape
from pathlib import Path

from .area_table import key_html, table_html
from .load_chart import chart_html
from .planning import Plan
from .standing import ExamStanding, Overview
from .wording import count, minutes, percent, short_date

STANDING_TITLE = "Exams and Weak Spots"
# Read with the code, since an upgrade replaces these files while it still runs.
_STYLE, _SCRIPT = (Path(__file__).with_name(f"standing.{end}").read_text(encoding="utf-8") for end in ("css", "js"))
_NO_EXAM = "Name a date and your minutes a day, and your daily reviews become a plan for that exam."


def standing_html(view: Overview) -> str:
    """Its buttons send "new", "weak", "practise" with places in `view.areas`, or an action with an exam's place."""
    if not (view.spots.notes or view.spots.kinds or view.exams):
        return "<p>Anki holds no cards from Drillbook yet.</p>"
    parts, first = [], 0
    for place, exam in enumerate(view.exams):
        parts.append(_exam_html(exam, place, first))
        first += len(exam.notes)
    new = f'<button data-action="new">{"Another" if view.exams else "New"} exam…</button>'
    parts.append(f'<p class="toolbar">{new} <span class="quiet">{_aside(view)}</span></p>')
    if view.other_notes or view.drills or not view.exams:
        parts.append("<h2>Weak spots</h2>")
    parts.append(table_html("Other notes" if view.exams else "Notes", view.other_notes, first))
    parts.append(table_html("Drills", view.drills, first + len(view.other_notes)))
    if not (view.areas or view.exams):
        parts.append("<p>Notes and drills appear here once you have studied them.</p>")
    if view.areas:
        parts += [key_html(), _practice_html(len(view.spots.forgotten))]
    return f"<style>{_STYLE}</style>{''.join(parts)}<script>{_SCRIPT}</script>"


def _aside(view: Overview) -> str:
    if not view.exams:
        return _NO_EXAM
    return f"Your other cards take about {minutes(view.other_seconds)} min more today." if view.other_seconds else ""


def _exam_html(standing: ExamStanding, place: int, first_row: int) -> str:
    plan, (verdict, *remedies) = standing.advice.plan, standing.advice.sentences()
    day = date.fromisoformat(plan.exam.date)
    has_cards_today = bool(plan.days and plan.days[0].seconds)
    learnt = sum(len(area.learnt) for area in standing.notes)
    proviso = "at a first guess" if plan.is_a_first_guess else "if you keep to the plan"
    tiles = (
        (f"{len(plan.days):,}", "day left" if len(plan.days) == 1 else "days left")
        if plan.days
        else ("Today", "Good luck"),
        _today(plan),
        (f"{learnt:,} of {len(plan.cards):,}", "cards learnt"),
        (percent(plan.mean_recall), f"recall on the day, {proviso}" if plan.days else "recall today"),
    )
    trouble = f'<p class="problem"><b>{escape(verdict)}</b> {escape(" ".join(remedies))}</p>'
    return f"""<section class="exam">
        <div class="toolbar"><h2>{escape(plan.exam.name)} <span class="quiet">{day:%A}, {short_date(day)}</span></h2>
        <button data-action="study {place}"{"" if has_cards_today else " disabled"}>Study now</button>
        <button data-action="mock {place}">Mock exam…</button>
        <button data-action="edit {place}">Change…</button>
        <button data-action="delete {place}">Delete</button></div>
        <div class="tiles">{"".join(f"<div><b>{figure}</b>{words}</div>" for figure, words in tiles)}</div>
        {trouble if plan.days and not standing.advice.fits else ""}
        {chart_html(plan, date.fromordinal(day.toordinal() - len(plan.days)))}
        {table_html("Notes", standing.notes, first_row)}</section>"""


def _today(plan: Plan) -> tuple[str, str]:
    done = f"{minutes(plan.spent)} min done" if plan.spent else ""
    if plan.days and plan.days[0].seconds:
        today = plan.days[0]
        cards = count(len(today.new) + len(today.due) + len(today.early), "card")
        return f"{minutes(today.seconds)} min", f"left today, for {cards}{done and '; '}{done}"
    if plan.days and plan.days[0].is_off:
        return "Day off", done or "nothing is planned"
    return ("Done", f"for today, in {minutes(plan.spent)} min") if done else ("0 min", "planned for today")


def _practice_html(forgotten: int) -> str:
    weak = f"Practise the {forgotten:,} forgotten" if forgotten else "Nothing is forgotten"
    return f"""<div class="toolbar practice" title="Practice changes no card’s schedule.">
        <button data-action="weak"{"" if forgotten else " disabled"}>{weak}</button>
        <button data-action="practise" id="chosen" disabled>Practise the ticked</button>
        <label><input type="checkbox" id="waiting"> Include the cards that wait</label>
        <input type="search" id="filter" placeholder="Filter, such as Week 3"></div>"""
