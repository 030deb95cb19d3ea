"""Asks for an exam, and says while it is filled in whether its cards fit."""

from __future__ import annotations

import calendar
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from aqt import qt
from aqt.main import AnkiQt

from .dialogs import plain_label, push_button
from .exams import MOST_DAYS_AHEAD, MOST_MINUTES, Exam
from .plan_advice import Advice, advise
from .planning import plan_exams
from .study_reading import Studies
from .topic_tree import TopicTree
from .wording import short_date

_Buttons = qt.QDialogButtonBox.StandardButton
_LEVELS = ("All levels", "Only level 1", "Levels 1 and 2")  # by `Exam.top_level`
_LONGEST_NAME = 80
_PAUSE_MILLISECONDS = 150  # after a change, before the plan is made


class ExamDialog(qt.QDialog):
    """If it is accepted, the caller saves `exam()`. `others` are the other exams, with which this one shares cards."""

    def __init__(self, mw: AnkiQt, studies: Studies, exam: Exam, others: Sequence[Exam]) -> None:
        super().__init__(mw)
        self.mw, self.studies, self.given, self.others = mw, studies, exam, others
        self.advice: Advice | None = None  # for what is filled in now
        self.is_planning = self.is_closed = False
        self.dates_off = {date.fromisoformat(each) for each in exam.dates_off}
        self.setWindowTitle("Drillbook: Exam")
        self.timer = qt.QTimer(self)
        self.timer.setSingleShot(True)
        self.timer.timeout.connect(self.plan)
        self._make_fields(exam)
        self._arrange()
        for signal in (
            self.day.dateChanged,
            self.minutes.valueChanged,
            self.levels.currentIndexChanged,
            self.tree.itemChanged,
            *(box.toggled for box in self.weekdays),
        ):
            signal.connect(lambda *_: self.changed())
        self.changed()

    def _make_fields(self, exam: Exam) -> None:
        today = self.studies.today
        self.name = qt.QLineEdit(exam.name)
        self.name.setPlaceholderText("Such as Linear algebra")
        self.name.setMaxLength(_LONGEST_NAME)
        day, self.day, self.calendar = date.fromisoformat(exam.date), qt.QDateEdit(), qt.QCalendarWidget()
        self.day.setCalendarPopup(True)
        self.day.setDisplayFormat("ddd d MMM yyyy")
        self.day.setDateRange(min(day, today + timedelta(1)), today + timedelta(MOST_DAYS_AHEAD))
        self.day.setDate(day)
        self.calendar.setMinimumDate(today)
        self.calendar.clicked.connect(lambda clicked: self.toggle_day_off(clicked.toPyDate()))
        self.minutes = qt.QSpinBox()
        self.minutes.setRange(1, MOST_MINUTES)
        self.minutes.setSingleStep(5)
        self.minutes.setValue(exam.minutes)
        self.weekdays = [qt.QCheckBox(name) for name in calendar.day_abbr]
        for number, box in enumerate(self.weekdays):
            box.setChecked(number in exam.weekdays_off)
        self.levels = qt.QComboBox()
        self.levels.addItems(_LEVELS)
        self.levels.setCurrentIndex(exam.top_level if 0 <= exam.top_level < len(_LEVELS) else 0)
        self.tree = TopicTree((card.origin for card in self.studies.cards.values()), exam.topics)
        self.listed_off, self.verdict, self.remedies = plain_label(), plain_label(), plain_label()
        self.verdict.setStyleSheet("font-weight: bold")
        self.take_minutes = push_button("", lambda: self.minutes.setValue(self.advice.minutes if self.advice else 0))
        self.take_level = push_button(
            "", lambda: self.levels.setCurrentIndex(self.advice.top_level if self.advice else 0)
        )
        self.buttons = qt.QDialogButtonBox(_Buttons.Save | _Buttons.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def _calendar_button(self) -> qt.QPushButton:
        button, menu, action = qt.QPushButton("Choose"), qt.QMenu(self), qt.QWidgetAction(self)
        action.setDefaultWidget(self.calendar)
        menu.addAction(action)
        button.setMenu(menu)
        button.setAutoDefault(False)
        return button

    def _arrange(self) -> None:
        form = qt.QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Date", _in_a_row(self.day))
        form.addRow("Minutes a day", _in_a_row(self.minutes))
        form.addRow("Days off", _in_a_row(*self.weekdays, spacing=20))
        dates_off = qt.QHBoxLayout()
        dates_off.addWidget(self._calendar_button())
        dates_off.addWidget(self.listed_off, 1)
        form.addRow("Dates off", dates_off)
        form.addRow("Drills", _in_a_row(self.levels))
        layout = qt.QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.tree, 1)
        layout.addWidget(self.verdict)
        layout.addWidget(self.remedies)
        layout.addLayout(_in_a_row(self.take_minutes, self.take_level))
        layout.addWidget(self.buttons)
        self.resize(620, 620)

    def exam(self) -> Exam:
        """As it is filled in now."""
        return replace(
            self.given,
            name=self.name.text().strip() or "Exam",
            date=self.day.date().toPyDate().isoformat(),
            topics=self.tree.topics(),
            minutes=self.minutes.value(),
            weekdays_off=tuple(number for number, box in enumerate(self.weekdays) if box.isChecked()),
            dates_off=tuple(day.isoformat() for day in sorted(self.dates_off)),
            top_level=self.levels.currentIndex(),
        )

    def toggle_day_off(self, day: date) -> None:
        self.dates_off ^= {day}
        self.changed()

    def changed(self) -> None:
        self.listed_off.setText(", ".join(map(short_date, sorted(self.dates_off))) or "None")
        struck_out = qt.QTextCharFormat()
        struck_out.setFontStrikeOut(True)
        struck_out.setBackground(qt.QColor(224, 160, 48, 140))
        self.calendar.setDateTextFormat(qt.QDate(), qt.QTextCharFormat())  # which clears them all
        for day in self.dates_off:
            self.calendar.setDateTextFormat(day, struck_out)
        self.show_advice(None)
        self.timer.start(_PAUSE_MILLISECONDS)

    def plan(self) -> None:
        """In the background, and one at a time, since a large exam takes seconds."""
        exam = self.exam()
        if save := self.buttons.button(_Buttons.Save):
            save.setEnabled(bool(exam.topics))
        if not exam.topics:
            self.verdict.setText("Tick the folders or notes that the exam is on.")
        elif not self.is_planning:
            self.is_planning = True
            task = partial(_advice_on, exam, self.others, self.studies)
            self.mw.taskman.run_in_background(task, self.planned, uses_collection=False)

    def planned(self, future: Future[Advice]) -> None:
        self.is_planning, advice = False, future.result()
        if self.is_closed:
            return
        if replace(advice.plan.exam, name="") == replace(self.exam(), name=""):
            self.show_advice(advice)
        else:
            self.plan()

    def done(self, result: int) -> None:
        self.is_closed = True
        self.timer.stop()
        super().done(result)

    def show_advice(self, advice: Advice | None) -> None:
        self.advice = advice
        verdict, *remedies = advice.sentences() if advice else ["Planning…"]
        self.verdict.setText(verdict)
        self.remedies.setText(" ".join(remedies))
        minutes, level = (advice.minutes, advice.top_level) if advice else (0, 0)
        self.take_minutes.setText(f"Use {minutes} minutes")
        self.take_level.setText(f"Leave out the drills above level {level}")
        for widget, is_needed in ((self.remedies, remedies), (self.take_minutes, minutes), (self.take_level, level)):
            widget.setVisible(bool(is_needed))


def _advice_on(exam: Exam, others: Sequence[Exam], studies: Studies) -> Advice:
    earlier = [other for other in others if (other.date, other.id) < (exam.date, exam.id)]
    plans = plan_exams([*earlier, exam], studies.cards, studies.today)
    return advise(plans[-1], studies.cards, studies.today, plans)


def _in_a_row(*widgets: qt.QWidget, spacing: int = 6) -> qt.QHBoxLayout:
    row = qt.QHBoxLayout()
    row.setSpacing(spacing)
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    return row
