"""The request on a note's suggested formula drills: a model says what their symbols mean, and which numbers suit."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from drillbook.asking import prompts
from drillbook.asking.failures import Cause, Failure
from drillbook.asking.replies import Reply
from drillbook.asking.requests import Request
from drillbook.asking.saving import Records
from drillbook.asking.sections import Section, numbered, numbers_in
from drillbook.asking.tally import Tally
from drillbook.asking.untrusted import line_with_formulas, plain_line
from drillbook.build.plan import Plan
from drillbook.build.reader import Reader
from drillbook.cards.quotes.quotable import Quotable
from drillbook.drills.from_notes.found import SymbolInUse, TunedPool
from drillbook.history.identity import address_of
from drillbook.history.issuing import Listed
from drillbook.history.ledger.model import Entry
from drillbook.model.card_content import Drill
from drillbook.model.problems import shorten
from drillbook.model.schema import Tuning, TypedRange, short_hash

NOT_NUMBERS = "A model says that its symbols are not numbers."
_MOST_FORMULAS = 8  # in one request, whose reply must fit a small context


class _Symbol(Struct):
    symbol: int
    meaning: str = ""
    range: str = ""
    is_whole: bool = False


class _Formula(Struct):
    formula: int
    is_about_numbers: bool
    symbols: list[_Symbol] = []
    conditions: str = ""


class _Drill(NamedTuple):
    entry: Entry
    digest: str
    piece: int  # the number of the one that holds its formula
    result: str
    symbols: Sequence[SymbolInUse]
    tune: Callable[[Tuning], TunedPool]


def drills_to_set_up(plan: Plan) -> defaultdict[str, list[Listed]]:
    """By note, the suggested drills of formulas that neither the learner nor a model has looked at."""
    by_note = defaultdict[str, list[Listed]](list)
    for each in plan.suggested:
        is_of_a_formula = isinstance(each.card.content, Drill) and each.card.content.origin == "formula"
        if is_of_a_formula and each.entry.guid not in plan.after.decisions and _digest(each) not in plan.after.asked:
            by_note[each.card.source].append(each)
    return by_note


def _digest(drill: Listed) -> str:
    return short_hash("\n".join(drill.card.identity))


class NoteDrills:
    """`offers` are the note's drills to set up."""

    def __init__(
        self,
        reader: Reader,
        note: Quotable,
        groups: Sequence[Sequence[Section]],
        offers: Sequence[Listed],
        records: Records,
        tally: Tally,
    ) -> None:
        self._note, self._records, self._tally = note, records, tally
        self._sections = [section for group in groups for section in group]
        self._groups, self._drills = groups, list(self._sendable(reader, offers))

    def _sendable(self, reader: Reader, offers: Sequence[Listed]) -> Iterator[_Drill]:
        page = self._note.page
        # A drill is known by its formula, written in this way.
        pieces = {
            f"$${page.masked.spans[formula.id].text.strip()}$$": number
            for number in reversed(numbers_in(self._sections))
            for formula in self._note.pieces[number].formulas
        }
        # Cards are recorded on their page, and so are taken from another.
        fresh = reader.page(page.note)
        pools = {address_of(each.card): each.pool for each in reader.extract(fresh).cards} if fresh else {}
        for offer in offers:
            pool, piece = pools.get(address_of(offer.card)), pieces.get(offer.card.identity[1])
            if pool and pool.tune and piece is not None:
                symbols, _, variants = pool.tune(Tuning())
                result = f"${next(iter(variants[0].answer))}$"
                yield _Drill(offer.entry, _digest(offer), piece, result, symbols, pool.tune)

    def requests(self) -> Iterator[Request]:
        for group in self._groups:
            inside = set(numbers_in(group))
            drills = [each for each in self._drills if each.piece in inside]
            for start in range(0, len(drills), _MOST_FORMULAS):
                yield from self._request(drills[start : start + _MOST_FORMULAS])

    def _request(self, drills: Sequence[_Drill]) -> list[Request]:
        if not (drills := [each for each in drills if each.digest not in self._records.seen]):
            return []
        sections = [each for each in self._sections if any(drill.piece in numbers_in([each]) for drill in drills)]
        numbers, listed = numbers_in(sections), []
        for place, drill in enumerate(drills, 1):
            symbols = (f"S{n} {each.name} (now {each.guessed})" for n, each in enumerate(drill.symbols, 1))
            listed.append(
                f"F{place}. {drill.result} in piece {numbers.index(drill.piece) + 1}, from: {'; '.join(symbols)}"
            )
        text = "\n".join([numbered(self._note, sections), "", "Formulas:", *listed])
        digest = short_hash("\n".join([*(each.digest for each in sections), *listed]))
        page, middle = self._note.page, len(drills) // 2
        line = page.document.number(self._note.pieces[drills[0].piece].start)

        def halves() -> list[Request]:
            return self._request(drills[:middle]) + self._request(drills[middle:]) if middle else []

        return [Request(prompts.SYMBOLS, digest, page.note.source, line, text, partial(self._take, drills), 0, halves)]

    def _take(self, drills: Sequence[_Drill], reply: Reply) -> None:
        """A drill that the model passes over stays as it is, and is not sent again."""
        by_place = {each.formula: each for each in reply.items("formulas", _Formula)}
        answered = [(drill, by_place[place]) for place, drill in enumerate(drills, 1) if place in by_place]
        if by_place and not answered:
            raise Failure(Cause.NONSENSE)
        for drill, said in answered:
            self._set_up(drill, said)
            self._records.mark_seen(drill.digest)
        reply.require_whole()
        self._records.mark_seen(*(drill.digest for drill in drills))

    def _set_up(self, drill: _Drill, said: _Formula) -> None:
        if not said.is_about_numbers:
            self._records.set_up_drill(drill.entry, Tuning(), NOT_NUMBERS)
            self._tally.drills_not_numbers += 1
            return
        by_place = {each.symbol: each for each in said.symbols}
        given = [(ours, by_place[place]) for place, ours in enumerate(drill.symbols, 1) if place in by_place]
        ranges = (TypedRange(ours.symbol, plain_line(its.range), its.is_whole) for ours, its in given)
        tuning = Tuning(tuple(each for each in ranges if each.typed or each.is_whole), plain_line(said.conditions))
        if not drill.tune(tuning).variants:
            self._tally.drills_unfit += 1
            return
        meanings = (f"{ours.name}: {shorten(line_with_formulas(its.meaning))}" for ours, its in given if its.meaning)
        remark = "A model has chosen its numbers" + (
            f", and reads {said_of}" if (said_of := "; ".join(meanings)) else ""
        )
        self._records.set_up_drill(drill.entry, tuning, f"{remark.rstrip('.')}.")
        self._tally.drills_set_up += 1
