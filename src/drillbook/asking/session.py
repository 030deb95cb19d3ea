"""One run of asking: what is open for a vault, a folder or a note, and what becomes of each reply."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from drillbook.asking.failures import Failure
from drillbook.asking.note_drills import NoteDrills, drills_to_set_up
from drillbook.asking.note_questions import NoteQuestions
from drillbook.asking.replies import Reply
from drillbook.asking.requests import Purpose, Request, tokens_in
from drillbook.asking.saving import Records
from drillbook.asking.sections import in_groups, sections_of
from drillbook.asking.sendable import Sendable
from drillbook.asking.tally import Failed, Tally
from drillbook.build.plan import Plan
from drillbook.build.progress import Progress, quietly
from drillbook.build.reader import Reader
from drillbook.cards.page import Page
from drillbook.cards.quotes.quotable import Quotable
from drillbook.model.card import Card
from drillbook.model.problems import count
from drillbook.model.schema import Verdict
from drillbook.notes.vault.vault import within

_SECOND_REQUEST = 0.9  # its size, as a share of the first one's


class Outlook(NamedTuple):
    """What is open, to be shown before anything is sent. Tokens are estimates of what goes out."""

    notes: int
    sections: int  # that are new or changed
    requests: int
    tokens: int
    second_requests: int  # of those requests
    later_requests: int  # the second requests that the first ones will lead to, at most
    later_tokens: int

    def in_words(self) -> str:
        """Such as "12 sections of 3 notes, in 3 requests of about 4,000 tokens"."""
        parts = [count(self.sections, "section")] if self.sections else []
        parts += ["the questions"] if self.second_requests else []
        parts += ["the suggested drills"] if self.requests > self.later_requests + self.second_requests else []
        what = f"{' and '.join(parts)} of {count(self.notes, 'note')}"
        return f"{what}, in {count(self.requests, 'request')} of about {self.tokens:,} tokens"


class Asking:
    """The notes of a plan that lie in `scope`, a folder or a note. By default, all that the plan was made for.

    Making one sends nothing and writes nothing. Use it for one run, on one thread.
    """

    def __init__(self, plan: Plan, scope: str | None = None, progress: Progress = quietly) -> None:
        self.tally, self.withheld = Tally(), list[str]()  # sentences on what is not sent, though one might expect it
        self._plan, self._records, self._notes = plan, Records(plan), dict[str, NoteQuestions]()
        self._reader = Reader(plan.vault, plan.after.choices.seed)
        cards, questions = defaultdict[str, dict[str, Card]](dict), defaultdict[str, list[str]](list)
        rejected = (each for each in plan.outcome.left_out if plan.verdict_on(each) is Verdict.REJECTED)
        skipped = (each for each in plan.outcome.left_out if each.entry.guid in plan.vault.settings.skip)
        for each in (*plan.outcome.issued, *rejected, *skipped):
            cards[each.card.source][each.entry.guid] = each.card
        for guid, question in plan.after.questions.items():
            questions[question.source] += [guid] if question.text and question.pieces else []
        self._drills, drills = list[NoteDrills](), drills_to_set_up(plan)
        for page in self._pages(plan.vault.scope if scope is None else scope, progress):
            source, sendable = page.note.source, Sendable(page)
            if sendable.unclosed_comment is not None:
                line = page.document.number(sendable.unclosed_comment)
                self.withheld.append(f"{source}:{line}: A comment is never closed, so nothing from here on is sent.")
            groups = in_groups(sections_of(note := Quotable(page), sendable))
            self._notes[source] = NoteQuestions(
                plan, note, groups, cards[source], questions[source], self._records, self.tally
            )
            if drills[source]:
                self._drills.append(NoteDrills(self._reader, note, groups, drills[source], self._records, self.tally))

    def _pages(self, scope: str, progress: Progress) -> Iterator[Page]:
        # For a build, naming a note overrules the settings that exclude it. Here it does not.
        is_excluded, journals = replace(self._plan.vault, scope="").excludes, 0
        sources = [each.source for each in self._plan.own_readings if within(each.source, scope)]
        for done, source in enumerate(sources):
            progress("Cutting notes into pieces", done, len(sources))
            page = None if is_excluded(source) else self._reader.page_of(source)
            if page is None or "quote" not in page.settings.kinds:
                why = "The setting kinds leaves out quote cards" if page else "It is excluded, or cannot be read"
                self.withheld += [f"{source}: {why}, so it is not sent."] if page or source == scope else []
            elif page.analysis.is_journal and not scope:
                journals += 1
            else:
                yield page
        if journals:
            what = f"Not sent: {count(journals, 'note')} named or filed like a diary."
            self.withheld.append(f"{what} To ask on such notes, give their folder as the path.")

    def open_requests(self) -> list[Request]:
        """All that can be sent now. Of two notes with the same text, the first is asked on."""
        requests = (each for note in self._notes.values() for each in (*note.second_requests(), *note.first_requests()))
        by_id: dict[str, Request] = {}
        for request in chain(requests, *(drills.requests() for drills in self._drills)):
            by_id.setdefault(request.id, request)
        return list(by_id.values())

    def second_requests_on(self, source: str) -> list[Request]:
        return self._notes[source].second_requests()

    def outlook(self) -> Outlook:
        requests = self.open_requests()
        first = [each for each in requests if each.prompt.purpose is Purpose.QUESTIONS]
        return Outlook(
            notes=len({each.source for each in requests}),
            sections=sum(each.sections for each in first),
            requests=len(requests),
            tokens=sum(each.tokens for each in requests),
            second_requests=sum(each.prompt.purpose is Purpose.CHECK for each in requests),
            later_requests=len(first),
            later_tokens=round(_SECOND_REQUEST * sum(each.tokens for each in first)),
        )

    def take(self, request: Request, reply: Reply) -> None:
        """Records what a reply holds, for `save` to write. Raises a Failure if the request is still open."""
        cost = self.tally.costs[request.prompt.purpose]
        cost.requests += 1
        cost.tokens_in += reply.tokens_in or request.tokens
        cost.tokens_out += reply.tokens_out or tokens_in(reply.text)
        cost.is_estimated |= not (reply.tokens_in and reply.tokens_out)
        request.take(reply._replace(model=reply.model or "a model"))
        self._records.mark_seen(request.id)

    def has_taken(self, request_id: str) -> bool:
        """Whether a whole reply to that request was taken, in this run or an earlier one."""
        return request_id in self._records.seen

    def note_failure(self, request: Request, failure: Failure) -> None:
        self.tally.failed.append(Failed(request.source, request.line, str(failure)))

    def save(self) -> None:
        """Writes what was taken to the ledger. Raises a DrillbookError, and may then be called again."""
        self._records.save()
