"""A chart of the minutes that are planned for each day before an exam."""

from __future__ import annotations

import math
from datetime import date, timedelta

from .planning import Day, Plan
from .wording import count, minutes, short_date

_MOST_LABELS = 11
_HEADROOM = 1.15
_PARTS = {"done": "done today", "due": "reviews", "fresh": "new cards", "early": "last pass"}  # from the bottom up


def chart_html(plan: Plan, today: date) -> str:
    if not plan.days:
        return ""
    stated, spent = plan.exam.minutes * 60, [plan.spent, *[0.0] * (len(plan.days) - 1)]
    top = _HEADROOM * max(stated, *(day.seconds + done for day, done in zip(plan.days, spent)))
    every = math.ceil(len(plan.days) / _MOST_LABELS)
    columns = []
    for number, (day, done) in enumerate(zip(plan.days, spent)):
        when = short_date(today + timedelta(number)) if number else "Today"
        has_label = number % every == 0 and len(plan.days) - number >= every
        columns.append(_column(day, done, top, when, when if has_label else ""))
    key = " ".join(f'<span><i class="{name}"></i>{meaning}</span>' for name, meaning in _PARTS.items())
    return f"""<div class="chart{" dense" if len(plan.days) > 90 else ""}" role="img" aria-label="Minutes for each day">
        <div class="stated" style="bottom: {stated / top:.1%}"><span>{plan.exam.minutes} min</span></div>
        {"".join(columns)}<div class="day last"><label>Exam</label></div></div>
        <p class="quiet key">{key} <span><i class="off"></i>day off</span></p>"""


def _column(day: Day, done: float, top: float, when: str, label: str) -> str:
    seconds = (done, *(sum(part.values()) for part in (day.due, day.new, day.early)))
    bars = "".join(f'<i class="{name}" style="height: {each / top:.2%}"></i>' for name, each in zip(_PARTS, seconds))
    cards = f"{len(day.new):,} new, {count(len(day.due), 'review')}, {len(day.early):,} early"
    title = f"{when}: day off" if day.is_off else f"{when}: {minutes(day.seconds)} min for {cards}"
    return f'<div class="day{" off" if day.is_off else ""}" title="{title}">{bars}<label>{label}</label></div>'
