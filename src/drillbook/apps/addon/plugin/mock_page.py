"""The page on which a mock exam is ordered, and its mistakes are ticked. mock_page.js sends what its buttons say."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from .mock_papers import MOST_MINUTES, USUAL_MINUTES, Paper, Subject
from .more_cards_page import side_html
from .runner import ExamQuestion
from .wording import count

MOCK_TITLE = "Mock Exams"
# Read with the code, since an upgrade replaces these files while it still runs.
_STYLE, _SCRIPT = (Path(__file__).with_name(f"mock_page.{end}").read_text(encoding="utf-8") for end in ("css", "js"))


def mock_html(subjects: Sequence[Subject], chosen: int, papers: Sequence[Paper]) -> str:
    """The subject at the place `chosen` is selected, and the latest paper is unfolded."""
    listed = "".join(_paper_html(paper, is_open=not at) for at, paper in enumerate(papers))
    earlier = f"<h2>Your papers</h2>{listed}" if papers else ""
    body = f'<div id="mock">{_order_html(subjects, chosen)}{earlier}</div>'
    return f"<style>{_STYLE}</style>{body}<script>{_SCRIPT}</script>"


def _order_html(subjects: Sequence[Subject], chosen: int) -> str:
    if not subjects:
        return "<p>There are no cards to ask. Add a vault under Tools › Drillbook › Vaults.</p>"
    groups = "".join(
        f'<optgroup label="{group}">'
        + "".join(
            f'<option value="{at}"{" selected" if at == chosen else ""}>{escape(each.name)}</option>'
            for at, each in its
        )
        + "</optgroup>"
        for group, its in groupby(enumerate(subjects), lambda pair: pair[1].group)
    )
    minutes = f'<input name="minutes" type="number" min="5" max="{MOST_MINUTES}" value="{USUAL_MINUTES}" required>'
    return (
        f'<form class="order"><label>On <select name="subject">{groups}</select></label>'
        f"<label>for {minutes} minutes</label><button>Write a paper</button></form>"
        '<p class="quiet">It leans on what you forget, and opens in your browser to be printed.</p>'
    )


def _paper_html(paper: Paper, is_open: bool) -> str:
    questions = paper.questions
    marks, minutes = sum(each.marks for each in questions), sum(each.minutes for each in questions)
    number = f"no. {questions[0].seed}" if questions else ""
    about = " · ".join((number, paper.day, count(marks, "mark"), count(minutes, "minute")))
    unfolded = " open" if is_open else ""
    rows = "".join(_row_html(at, question) for at, question in enumerate(questions))
    head = '<thead><tr><th class="wrong">Wrong</th><th>Question</th><th class="number">Marks</th></tr></thead>'
    return (
        f'<details data-paper="{escape(paper.id)}"{unfolded}>'
        f'<summary><b>{escape(paper.name)}</b> <span class="quiet">{escape(about)}</span></summary>'
        '<div class="toolbar">'
        '<button data-do="paper">Open the paper</button><button data-do="solutions">Open the solutions</button>'
        '<button data-do="review" disabled>Review the ticked ones</button><span class="outcome" role="status"></span>'
        f"</div><table>{head}<tbody>{rows}</tbody></table></details>"
    )


def _row_html(place: int, question: ExamQuestion) -> str:
    return (
        f'<tr><td><label><input type="checkbox" value="{place}"> {place + 1}</label></td>'
        f'<td><div class="tex">{side_html(question.question)}</div></td><td class="number">{question.marks}</td></tr>'
    )
