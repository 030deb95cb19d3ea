"""The last update as a page: the problems in the notes, what was done in Anki, and what is left to decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from .departures import Departure
from .findings_page import choices_html, decided_html, doubt_html
from .links import file_link
from .open_questions_page import open_question_html
from .schema import MODEL_DOUBT, Report, ReportedProblem
from .wording import count

REPORT_TITLE = "Last Update"
_UNFOLDED = 20  # problems, or cards that left earlier


class Outcome(NamedTuple):
    """What an update has left behind in Anki."""

    summary: str  # "4 new, 2 moved", or "up to date"
    waiting: int  # cards that are held back
    unordered_decks: list[str]  # whose preset does not follow our order
    departures: list[Departure]


def headline(reports: Sequence[Report], outcome: Outcome) -> str:
    """The line that Anki shows for a moment after an update."""
    matters = (
        (sum(report.count("error") for report in reports), "error"),
        (sum(report.count("warning") for report in reports), "warning"),
        (sum(len(report.unsure) for report in reports), "unsure rewording"),
        (sum(len(report.open_questions) for report in reports), "changed quote card"),
        (sum(len(report.unplaced) for report in reports), "unplaced choice"),
        (sum(len(report.unconfirmed) for report in reports), "unconfirmed drill"),
    )
    found = [count(number, name) for number, name in matters if number]
    if left := sum(departure.is_new for departure in outcome.departures):
        found.append(f"{count(left, 'card')} left the deck")
    pointer = f" {', '.join(found)}: see Tools › Drillbook › {REPORT_TITLE}." if found else ""
    return f"Drillbook: {outcome.summary}.{pointer}"


def report_html(reports: Sequence[Report], outcome: Outcome) -> str:
    """The page. Its buttons send "choose" with a vault's place, or "join" or "forget" with that and an item's."""
    lines = [f"Cards: {outcome.summary}."]
    if outcome.waiting:
        lines.append(f"Drillbook has suspended {count(outcome.waiting, 'card')} until you have learnt an easier one.")
    lines += [
        f"The preset of {escape(deck)} is yours, and was left as it is. For new cards in the order of your notes, set "
        "its “New card gather order” to “Ascending position”."
        for deck in outcome.unordered_decks
    ]
    lines += (line for place, report in enumerate(reports) for line in _left_out(report, place, len(reports) > 1))
    unsure = "".join(pair for place, report in enumerate(reports) for pair in _unsure(report, place))
    return "".join(
        [
            *(problems_html(report, len(reports) > 1, place) for place, report in enumerate(reports)),
            _decided_html(reports),
            f"<h2>Were these only reworded?</h2>{unsure}" if unsure else "",
            _open_questions_html(reports),
            _departures_html(reports, outcome.departures),
            _unplaced_html(reports),
            *(_unconfirmed_html(report, place) for place, report in enumerate(reports)),
            "<h2>In Anki</h2>",
            *(f"<p>{line}</p>" for line in lines),
        ]
    )


def problems_html(report: Report, names_the_vault: bool = False, vault: int | None = None) -> str:
    """The problems in one vault's notes, errors first. Given the `vault`'s place, a doubted line has its choices."""
    if not report.problems:
        return ""
    counts = [count(number, name) for name in ("error", "warning") if (number := report.count(name))]
    where = escape(f"{report.vault}/{report.folder}".rstrip("/")) if names_the_vault else "your notes"
    errors_first = sorted(report.problems, key=lambda each: each.severity != "error")
    problems = [_problem(report, each, vault) for each in errors_first]
    return f"<h2>{' and '.join(counts)} in {where}</h2>{_folded(problems)}"


def findings_html(report: Report, problems: Sequence[ReportedProblem], vault: int) -> str:
    """Some of a report's problems, with their choices."""
    return "".join(_problem(report, problem, vault) for problem in problems)


def _decided_html(reports: Sequence[Report]) -> str:
    decided = [(report, place, line) for place, report in enumerate(reports) for line in report.decided]
    lines = "".join(decided_html(line, place, _link(report, line.source)) for report, place, line in decided)
    state = " open" if any(not line.line for _, _, line in decided) else ""
    summary = f"<summary>You have corrected or kept {count(len(decided), 'line')}</summary>"
    return f"<details{state}>{summary}{lines}</details>" if decided else ""


def _open_questions_html(reports: Sequence[Report]) -> str:
    cards = [
        open_question_html(card, vault, _link(report, card.source))
        for vault, report in enumerate(reports)
        for card in report.open_questions
    ]
    if not cards:
        return ""
    meaning = "<p>Such a card is suspended until you decide, and keeps its reviews.</p>"
    return f"<h2>The text of {count(len(cards), 'quote card')} has changed or gone</h2>{meaning}{_folded(cards)}"


def _folded(items: list[str]) -> str:
    first, rest = "".join(items[:_UNFOLDED]), items[_UNFOLDED:]
    return f"{first}<details><summary>The other {len(rest):,}</summary>{''.join(rest)}</details>" if rest else first


def _departures_html(reports: Sequence[Report], departures: list[Departure]) -> str:
    retired = {card.id: (report, card) for report in reports for card in report.retired}
    now: list[str] = []
    earlier: list[str] = []
    for guid, link, front, reason, is_new in departures:
        if guid in retired and not reason:
            report, card = retired[guid]
            link, front, reason = _link(report, card.source) or link, front or card.front, card.reason
        (now if is_new else earlier).append(
            _card_html(link, front, f"Why: {reason or 'it is no longer in the notes'}.")
        )
    parts = [f"<h2>{count(len(now), 'card')} left the deck in this update</h2>", *now] if now else []
    if earlier:
        parts += [f"<h2>{count(len(earlier), 'card')} left the deck earlier</h2>", _folded(earlier)]
    if parts:
        parts.append("<p>A card that has left is suspended. It has its history again if it comes back.</p>")
    return "".join(parts)


def _unplaced_html(reports: Sequence[Report]) -> str:
    choices = [
        _card_html(_link(report, choice.source), choice.front, f"You {choice.verdict} this card.")
        + f'<button data-action="forget {vault} {place}">Forget this choice</button>'
        for vault, report in enumerate(reports)
        for place, choice in enumerate(report.unplaced)
    ]
    if not choices:
        return ""
    meaning = "<p>These cards are not found in your notes. Each choice holds again if its card comes back.</p>"
    return f"<h2>{count(len(choices), 'choice')} could not be placed</h2>{meaning}{_folded(choices)}"


def _unconfirmed_html(report: Report, vault: int) -> str:
    remark = "Compare it with its formula, and accept or reject it."
    drills = [_card_html(_link(report, drill.source), drill.front, remark) for drill in report.unconfirmed]
    if not drills:
        return ""
    button = f'<button data-action="choose {vault}">Choose in your browser</button>'
    meaning = f"<p>Such a drill stays only because your deck has it. {button}</p>"
    return f"<h2>Drillbook is not sure of {count(len(drills), 'drill')}</h2>{meaning}{_folded(drills)}"


def _card_html(link: str, front: str, remark: str) -> str:
    card = f"{link}: {escape(front)}" if link else escape(front)
    return f'<div class="problem">{card}<div class="quiet">{escape(remark)}</div></div>'


def _link(report: Report, source: str) -> str:
    """A built-in drill may have no note."""
    return file_link(report.vault, report.folder + source, source) if source else ""


def _problem(report: Report, problem: ReportedProblem, vault: int | None) -> str:
    place = _link(report, problem.source)
    choices = choices_html(problem, vault) if problem.written and vault is not None else ""
    details = (
        "" if choices else problem.text and f"<code>{escape(problem.text)}</code>",
        "" if choices and problem.correction else escape(problem.fix),
    )
    below = "".join(f'<div class="quiet">{detail}</div>' for detail in details if detail)
    if problem.code == MODEL_DOUBT and vault is not None:
        choices = doubt_html(problem, vault)
    text = f"{place}, line {problem.line}: {escape(problem.message)}{below}{choices}"
    return f'<div class="problem {escape(problem.severity)}">{text}</div>'


def _unsure(report: Report, vault: int) -> Iterator[str]:
    for place, pair in enumerate(report.unsure):
        link = _link(report, pair.new.source)
        button = f'<button data-action="join {vault} {place}">Yes, keep its history</button>'
        yield f"<p>{link}<br>Was: {escape(pair.old.front)}<br>Now: {escape(pair.new.front)}<br>{button}</p>"


def _left_out(report: Report, vault: int, names_the_vault: bool) -> Iterator[str]:
    opening = f"{escape(report.vault)}: " if names_the_vault else ""
    if report.withheld:
        yield f"{opening}Drillbook leaves out {count(report.withheld, 'card')} until you decide on a problem above."
    if report.suggested:
        button = f'<button data-action="choose {vault}">Choose in your browser</button>'
        yield f"{opening}Drillbook suggests {count(report.suggested, 'more card')} for your deck. {button}"
    if not report.keeps_ledger:
        yield (
            f"{opening}The vault is read-only, so its ledger is kept on this computer alone. "
            "To use another too, give it a synced ledger folder under Tools › Drillbook › Vaults."
        )
