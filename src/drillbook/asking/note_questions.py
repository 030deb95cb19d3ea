"""The two requests on one note: a model writes questions, and then finds their answers again without the numbers."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from msgspec import Struct

from drillbook.asking import prompts
from drillbook.asking.failures import Cause, Failure
from drillbook.asking.question_checks import Proposal, first_fault
from drillbook.asking.replies import Reply
from drillbook.asking.requests import Prompt, Request
from drillbook.asking.saving import Records
from drillbook.asking.sections import Section, leads_in, numbered, numbers_in
from drillbook.asking.tally import Tally
from drillbook.asking.untrusted import line_with_formulas
from drillbook.build.plan import Plan
from drillbook.build.questions import new_question
from drillbook.cards.quotes.answer import answer_of
from drillbook.cards.quotes.asked import cards_asking
from drillbook.cards.quotes.model_doubts import doubted_excerpts, new_doubt
from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.quote_cards import anchored_to, where_it_stands
from drillbook.model import limits
from drillbook.model.card import Card
from drillbook.model.problems import shorten
from drillbook.model.schema import QuestionRole, short_hash
from drillbook.notes.analysis.pieces import PieceSort

UNCHECKED = "The model has not checked this question yet. Run drillbook ask again."
OTHER_PIECES = "Asked a second time, the model pointed at other text."
_FEWEST_WORDS = 3  # that are worth a request
_FEW_DOUBTS = 2
_LONGEST_DOUBT = 300  # characters


class _Written(Struct):
    question: str
    pieces: list[int]


class _Doubt(Struct):
    piece: int
    reason: str


class _Answer(Struct):
    question: int
    pieces: list[int]
    flaw: str | None = None


class NoteQuestions:
    """`cards` are those of the note that are in the deck or rejected, and `questions` the guids of those on it."""

    def __init__(
        self,
        plan: Plan,
        note: Quotable,
        groups: Sequence[Sequence[Section]],
        cards: Mapping[str, Card],
        questions: Iterable[str],
        records: Records,
        tally: Tally,
    ) -> None:
        self._plan, self._note, self._records, self._tally = plan, note, records, tally
        self._groups = groups
        self._texts = {piece.number: piece.text for group in self._groups for each in group for piece in each.pieces}
        self._asked = set(cards_asking(note, {guid: card for guid, card in cards.items() if card.kind != "quote"}))
        self._pieces_of: dict[str, list[int]] = {}  # by the guid of each question that makes a card
        self._doubted: set[int] = set()
        self._lapsed: set[str] = set()  # suggestions whose text has changed, and which a model may write anew
        waiting = {each.id for each in plan.open_questions}
        for guid in questions:
            question = records.questions[guid]
            if question.role is not QuestionRole.ASKS:
                self._doubted.update(number for number, _ in doubted_excerpts(note, question))
                continue
            excerpts, why_open = where_it_stands(note, question)
            numbers = [number for number, _ in excerpts]
            if why_open and guid not in waiting and not plan.after.choice_on(guid):
                self._lapsed.add(guid)
            else:
                self._asked.update(numbers)
                self._pieces_of |= {} if why_open else {guid: numbers}

    def first_requests(self) -> list[Request]:
        """For the sections that no model has seen, and that hold something which no card asks."""
        return [request for group in self._groups for request in self._first_request(group)]

    def second_requests(self) -> list[Request]:
        """For the questions that are not checked yet."""
        return [request for group in self._groups for request in self._second_request(group)]

    def _first_request(self, group: Sequence[Section]) -> list[Request]:
        sections = [section for section in group if section.digest not in self._records.seen]
        unasked = (n for n in numbers_in(sections) if n not in self._asked and not self._is_a_heading(n))
        if sum(len(self._note.wordings[number].words) for number in unasked) < _FEWEST_WORDS:
            return []
        text, take = numbered(self._note, sections, self._asked), partial(self._take_questions, sections)
        return [self._request(prompts.QUESTIONS, sections, (), text, take, self._first_request)]

    def _second_request(self, group: Sequence[Section]) -> list[Request]:
        known, inside = self._records.questions, set(numbers_in(group))
        guids = [g for g, numbers in self._pieces_of.items() if known[g].doubt == UNCHECKED and inside >= {*numbers}]
        # In the order of their guids, which says nothing of where their answers are.
        guids = sorted(guids)[: limits.QUESTIONS_A_REPLY]
        if not guids:
            return []
        listed = [f"Q{place}. {known[guid].text}" for place, guid in enumerate(guids, 1)]
        answering = {number for guid in guids for number in self._pieces_of[guid]}
        sections = [section for section in group if not answering.isdisjoint(numbers_in([section]))]
        text = "\n".join([numbered(self._note, sections), "", "Questions:", *listed])
        take = partial(self._take_answers, sections, guids)
        return [self._request(prompts.CHECK, sections, listed, text, take, self._second_request)]

    def _request(
        self,
        prompt: Prompt,
        sections: Sequence[Section],
        questions: Sequence[str],
        text: str,
        take: Callable[[Reply], None],
        request_on: Callable[[Sequence[Section]], list[Request]],
    ) -> Request:
        def halves() -> list[Request]:
            middle = len(sections) // 2
            return request_on(sections[:middle]) + request_on(sections[middle:]) if middle else []

        page, digest = self._note.page, short_hash("\n".join([*(each.digest for each in sections), *questions]))
        line = page.document.number(self._note.pieces[sections[0].pieces[0].number].start)
        return Request(prompt, digest, page.note.source, line, text, take, len(sections), halves)

    def _take_questions(self, sections: Sequence[Section], reply: Reply) -> None:
        numbers, asked_before = numbers_in(sections), set(self._asked)
        written = reply.items("questions", _Written)[: limits.QUESTIONS_A_REPLY]
        proposed = [(line_with_formulas(each.question), _chosen(each.pieces, numbers)) for each in written]
        usable = [(text, pieces) for text, pieces in proposed if pieces and _may_be_a_question(text)]
        self._tally.unusable += len(proposed) - len(usable)
        if proposed and not usable and not reply.is_cut_off:
            raise Failure(Cause.NONSENSE)
        seen = "\n".join(map(self._texts.__getitem__, numbers))
        for text, pieces in usable:
            if asked_before >= self._core(pieces) or not self._add_question(text, pieces, seen, reply.model):
                self._tally.repeated += 1
        doubts = reply.items("doubts", _Doubt, is_required=False)
        # A weak model fills that list with every piece, which would keep all the note's cards out of the deck.
        is_indiscriminate = len(doubts) > max(_FEW_DOUBTS, 2 * len(numbers) / 3)
        for doubt in () if is_indiscriminate else doubts[: limits.DOUBTS_A_REPLY]:
            for number in _chosen([doubt.piece], numbers):
                self._add_doubt(shorten(line_with_formulas(doubt.reason), _LONGEST_DOUBT), number, reply.model)
        reply.require_whole()
        self._records.mark_seen(*(section.digest for section in sections))

    def _add_question(self, text: str, pieces: list[int], seen: str, model: str) -> bool:
        """False if the note has that question already."""
        known, excerpts = self._records.questions, list(map(Excerpt, pieces))
        fault = first_fault(Proposal(text, answer_of(self._note, excerpts), seen, self._note.page.language))
        guid, question = new_question(self._plan, self._note, text, excerpts, model, fault or UNCHECKED)
        is_known = guid in known and guid not in self._lapsed
        if is_known or any(known[other].text.casefold() == text.casefold() for other in self._pieces_of):
            return False
        self._records.put(guid, question)
        self._pieces_of[guid] = pieces
        self._asked.update(pieces)
        self._tally.questions += 1
        self._tally.failed_cheap_checks.update([fault] if fault else [])
        return True

    def _add_doubt(self, reason: str, number: int, model: str) -> None:
        """A line is doubted once, so a doubt that the learner has dismissed does not come back."""
        if reason and number not in self._doubted:
            doubt = new_doubt(self._note, number, reason, model)
            name = short_hash(f"{self._note.page.note.source}\n{self._texts[number]}")[:10]
            self._records.put(name, doubt)
            self._doubted.add(number)
            self._tally.doubts += 1

    def _take_answers(self, sections: Sequence[Section], guids: Sequence[str], reply: Reply) -> None:
        numbers, by_place = numbers_in(sections), {each.question: each for each in reply.items("answers", _Answer)}
        answers = {guid: by_place[place] for place, guid in enumerate(guids, 1) if place in by_place}
        for guid, answer in answers.items():
            self._judge(guid, _chosen(answer.pieces, numbers), answer.flaw or "")
        reply.require_whole()
        if len(answers) < len(guids):
            raise Failure(Cause.INCOMPLETE if answers else Cause.NONSENSE)

    def _judge(self, guid: str, again: list[int], flaw: str) -> None:
        question, first, second = self._records.questions[guid], self._core(self._pieces_of[guid]), self._core(again)
        if fault := prompts.FLAWS.get(flaw, "") or ("" if agree(first, second) else OTHER_PIECES):
            self._tally.caught[fault] += 1
        elif first == second:
            self._tally.same_pieces += 1
        else:
            self._tally.nearly_the_same_pieces += 1
            # Either request may have missed an item, so the answer has what both have found.
            both = sorted({*self._pieces_of[guid], *second})[: limits.QUOTED_PIECES]
            question = anchored_to(self._note, list(map(Excerpt, both)), question)
        self._records.put(guid, question._replace(doubt=fault))

    def _core(self, pieces: Collection[int]) -> set[int]:
        """Less the headings and lead-ins, which one reader takes along and another does not."""
        return {n for n in pieces if not (self._is_a_heading(n) or leads_in(self._texts[n]))} or set(pieces)

    def _is_a_heading(self, number: int) -> bool:
        return self._note.pieces[number].sort is PieceSort.HEADING


def agree(first: set[int], second: set[int]) -> bool:
    """Whether two choices of pieces are the same answer: at least half of all that either has, both have."""
    return bool(second) and 2 * len(first & second) >= len(first | second)


def _chosen(places: Collection[int], numbers: Sequence[int]) -> list[int]:
    """The numbers in the note of the pieces that a model has pointed at. None, if one of them is not there."""
    is_sound = len(places) <= limits.QUOTED_PIECES and all(0 < place <= len(numbers) for place in places)
    return sorted({numbers[place - 1] for place in places}) if is_sound else []


def _may_be_a_question(text: str) -> bool:
    return any(map(str.isalpha, text)) and len(text) <= limits.QUESTION_CHARACTERS
