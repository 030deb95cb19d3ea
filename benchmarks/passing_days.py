"""Lets a day pass in a collection, with no change to the clock."""

import time
from dataclasses import replace
from datetime import date, timedelta

from anki.collection import Collection

from drillbook.apps.addon.plugin.exams import Exam, load_exams, store_exams
from drillbook.model.schema import DAY


def pass_a_day(col: Collection) -> None:
    """Moves all that has happened, and every exam, one day into the past."""
    assert col.db
    col.db.execute("UPDATE col SET crt = crt - ?", DAY)
    col.db.execute("UPDATE revlog SET id = -id")  # so that no two meet on the way
    col.db.execute("UPDATE revlog SET id = -id - ?", DAY * 1000)
    for column in ("due", "odue"):
        col.db.execute(f"UPDATE cards SET {column} = {column} - ? WHERE {column} > ?", DAY, time.time() / 2)
    earlier = "json_set(data, '$.lrt', json_extract(data, '$.lrt') - ?)"
    col.db.execute(f"UPDATE cards SET data = {earlier} WHERE data LIKE '%lrt%'", DAY)
    if exams := load_exams(col):
        store_exams(col, map(_a_day_earlier, exams))
    col.close()
    col.reopen()
    col.sched.deck_due_tree()  # the list of decks, which wakes yesterday's buried cards


def _a_day_earlier(exam: Exam) -> Exam:
    day, since, *off = (
        str(date.fromisoformat(each) - timedelta(1)) for each in (exam.date, exam.since, *exam.dates_off)
    )
    weekdays = tuple((weekday - 1) % 7 for weekday in exam.weekdays_off)
    return replace(exam, date=day, since=since, dates_off=tuple(off), weekdays_off=weekdays)
