"""A callout becomes a card where a question can be formed from it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.callout_sides import SIDES_BY_MEANING, Callout, Sides, telling_title
from drillbook.cards.derived.draft import Draft, formula_fact, row_fact, term_fact
from drillbook.cards.derived.passages import Passage, Sort, joined
from drillbook.cards.derived.questions import what_it_asks
from drillbook.cards.derived.setting import meaning_of
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.cards.written.schedule import METADATA_CALLOUT
from drillbook.model.card import CannotMakeCard
from drillbook.model.card_kinds import MEANT_AS_CARDS
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words
from drillbook.notes.markdown.document import Block
from drillbook.notes.markdown.wikilink import parse_wikilink

# Obsidian's own types for what is no fact, and those of proofs.
_NO_FACTS = frozenset(
    "todo quote cite bug error failure fail missing success check done proof pf solution answer".split()
)


def callout_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    blocks = [block for block in page.document.blocks if block.kind == "callout" and not is_metadata(page, block)]
    closings = {passage.start: at for at, passage in enumerate(passages) if passage.start == passage.end}

    def place(block: Block) -> tuple[str, str, tuple[str, ...]]:
        return meaning_of(page, block)[1], telling_title(page, block.text), page.context(block.start)

    alike = Counter(map(place, blocks))
    for block in blocks:
        if block.start in page.written_rows:
            continue
        try:
            yield _draft(page, block, alike[place(block)] > 1, _working_below(page, block, passages, closings))
        except CannotMakeCard as reason:
            page.skip("callout", block.start, f"[!{block.info}] {page.plain(block.text)}", str(reason))


def is_metadata(page: Page, callout: Block) -> bool:
    return METADATA_CALLOUT in page.document.lines[callout.start]


def _draft(page: Page, block: Block, has_twin: bool, below: Sequence[Passage]) -> Draft:
    name, meaning = meaning_of(page, block)
    is_chosen = block.info in page.settings.callouts
    if meaning == "none" and (is_chosen or name in _NO_FACTS):
        raise CannotMakeCard(f"the type {name} is not mapped to a kind of card")
    if not page.written_rows.isdisjoint(range(block.start, block.end)):
        raise CannotMakeCard("it holds flashcards of its own")
    body = page.document.visible(page.document.body_of(block)).strip("\n")
    body = f"{body}\n\n{joined(below, 0)}" if below else body
    callout = Callout(name, meaning, telling_title(page, block.text), body, block.start, has_twin)
    try:
        sides, trouble = SIDES_BY_MEANING[meaning](page, callout), ""
    except CannotMakeCard as reason:  # it can still be accepted, and stays if the ledger holds it
        title = page.masked.without(block.text, "tag", "block_id").strip() or page.context(block.start)[-1]
        sides, trouble = Sides(title, body, (Signal.NO_QUESTION,), (Prompt(Ask.EXPLAIN),)), str(reason)
    _require_content(page, sides.question, sides.answer)
    end = block.end + _id_below(page, block.end)
    ids = page.masked.spans_in("\n".join(page.document.lines[block.end - 1 : end]), "block_id")
    signals = {
        Signal.UNKNOWN_CALLOUT: meaning == "none",
        Signal.ASKED_FOR: is_chosen or name in MEANT_AS_CARDS,
        Signal.HAS_RIVAL: has_twin and meaning != "question",
    }
    subject = page.plain(sides.subject)
    if Signal.CALLOUT_QUESTION in sides.signals:
        signals[Signal.IN_A_QUESTION_CALLOUT] = meaning == "question"
        signals |= dict.fromkeys(what_it_asks(page, page.plain(sides.question)), True)
    facts = {term_fact(subject) if meaning == "definition" and subject else row_fact(block.start)}
    facts |= {formula_fact(formula.text)} if (formula := page.masked.sole_span(sides.answer)) else set()
    return Draft(
        "callout",
        block.start,
        below[-1].end if below else end,
        page.markdown(sides.question),
        page.markdown(sides.answer),
        {*sides.signals, *that_hold(signals)},
        sides.prompts,
        subject,
        facts,
        trouble=trouble,
        flavour=name,
        block_id=ids[-1].text if ids else "",
    )


def _working_below(page: Page, block: Block, passages: Sequence[Passage], closings: dict[int, int]) -> list[Passage]:
    """An example's steps may follow its callout."""
    start = closings.get(block.start, len(passages)) + 1
    if meaning_of(page, block)[1] != "example" or start >= len(passages) or passages[start].sort is not Sort.TEXT:
        return []
    has_its_working = any(page.language.opens(Words.WORKING, line) for line in page.document.body_of(block).split("\n"))
    if has_its_working or not page.language.opens(Words.WORKING, passages[start].text):
        return []
    end = next((at for at in range(start, len(passages)) if passages[at].sort not in (Sort.TEXT, Sort.ITEM)), None)
    return list(passages[start:end])


def _id_below(page: Page, row: int) -> int:
    """Obsidian writes a quote's block id on a line of its own, after a blank one."""
    for distance, line in enumerate(page.document.lines[row : row + 2], start=1):
        if line.strip():
            return distance if (span := page.masked.sole_span(line)) and span.kind == "block_id" else 0
    return 0


def _require_content(page: Page, front: str, back: str) -> None:
    def present(text: str) -> list[bool]:
        targets = (parse_wikilink(span.text).target for span in page.masked.spans_in(text, "embed"))
        return [not target or page.has_file(target) for target in targets]

    if not all(present(front)):
        raise CannotMakeCard("its question needs a file that is missing")
    if not page.plain(back).strip(".:-") and not any(present(back)) and "![" not in back:
        raise CannotMakeCard("it has no answer")
