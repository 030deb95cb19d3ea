"""A callout, where a question can be formed from it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from drillbook.cards.derived.callout_sides import RESULT, SIDES_BY_MEANING, CalloutSides, CalloutText
from drillbook.cards.derived.callout_titles import STATED, result_named_by, telling_title
from drillbook.cards.derived.draft import Draft, draft_of, formula_fact, row_fact, term_fact
from drillbook.cards.derived.named_statements import judge_named_statement, statement_alone
from drillbook.cards.derived.questions import what_it_asks
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.cards.skipped_callouts import callouts_of, skip_callout
from drillbook.model.card import CannotMakeCard
from drillbook.model.card_kinds import DEFAULT_MEANINGS, MEANT_AS_CARDS
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.analysis.passages import Passage, Sort, joined
from drillbook.notes.language import Words
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.wikilink import parse_wikilink

# Obsidian's own types for what is no fact, and those of proofs.
_NO_FACTS = frozenset(
    "todo quote cite bug error failure fail missing success check done proof pf solution answer".split()
)


def callouts(page: Page) -> Iterator[Draft]:
    """The meaning of a callout's type decides which of its parts asks, and which answers."""
    if not (blocks := callouts_of(page)):
        return
    passages = page.prose.passages
    closings = {passage.start: at for at, passage in enumerate(passages) if passage.start == passage.end}
    texts = [_text_of(page, block) for block in blocks]
    places = [(text.meaning, text.title, page.context(text.row)) for text in texts]
    alike = Counter(places)
    for block, callout, place in zip(blocks, texts, places, strict=True):
        if block.start in page.written_rows:  # `account_for_callouts` says so
            continue
        below = _working_below(page, callout, closings.get(block.start, len(passages)) + 1)
        try:
            yield _draft(page, block, callout._replace(has_twin=alike[place] > 1), below)
        except CannotMakeCard as reason:
            skip_callout(page, block, str(reason))


def _text_of(page: Page, block: Block) -> CalloutText:
    name, meaning = page.analysis.sections.meaning_of(block)
    body = page.document.visible(page.document.body_of(block)).strip("\n")
    is_open_to_its_title = meaning in ("note", "none") and block.info not in page.settings.callouts
    if is_open_to_its_title and (result := result_named_by(page, block)):
        name, meaning = (result, DEFAULT_MEANINGS[result]) if result in DEFAULT_MEANINGS else (RESULT, "theorem")
    return CalloutText(name, meaning, telling_title(page, block.text, meaning, body), body, block.start)


def _draft(page: Page, block: Block, callout: CalloutText, below: Sequence[Passage]) -> Draft:
    is_chosen = block.info in page.settings.callouts
    if callout.meaning == "none" and (is_chosen or callout.type in _NO_FACTS):
        raise CannotMakeCard(
            f'The type "{callout.type}" is not mapped to a kind of card. The setting "callouts" can give it one.'
        )
    if not page.written_rows.isdisjoint(range(block.start, block.end)):
        raise CannotMakeCard("The callout holds flashcards of your own, and those are its cards.")
    if below:
        callout = callout._replace(body=f"{callout.body}\n\n{joined(below, 0)}")
    if callout.meaning in STATED and callout.title and not callout.has_twin:
        callout = callout._replace(body=statement_alone(page, callout.body))
    sides, why_no_question = _sides(page, block, callout)
    _require_content(page, sides)
    signals, subject = _signals_of(page, callout, sides), page.plain(sides.subject)
    facts = {term_fact(subject) if callout.meaning == "definition" and subject else row_fact(block.start)}
    if formula := page.masked.sole_span(sides.answer):
        facts.add(formula_fact(formula.text))
    if sides.form is Signal.STATES_A_RULE:
        facts.add(f"rule {page.plain(sides.question)}")
    end = block.end + _rows_to_its_id(page, block.end)
    rows = range(block.start, below[-1].end if below else end)
    draft = draft_of(page, "callout", rows, sides.question, sides.answer, signals, sides.prompts, subject, facts)
    draft.callout_type, draft.whole_question = callout.type, page.markdown(sides.known_as)
    judge_named_statement(page, callout, draft)
    if ids := page.masked.spans_in("\n".join(page.document.lines[block.end - 1 : end]), "block_id"):
        draft.block_id = ids[-1].text
    if is_chosen or callout.type in MEANT_AS_CARDS:
        draft.signals.add(Signal.ASKED_FOR)
    if why_no_question:
        draft.reasons[Signal.NO_QUESTION] = why_no_question
    return draft


def _sides(page: Page, block: Block, callout: CalloutText) -> tuple[CalloutSides, str]:
    """The sides, and why they make no fair question if they do not. Such a card can still be accepted, or held."""
    try:
        return SIDES_BY_MEANING[callout.meaning](page, callout), ""
    except CannotMakeCard as reason:
        title = page.masked.without(block.text, "tag", "block_id").strip() or page.context(block.start)[-1]
        return CalloutSides(title, callout.body, Signal.NO_QUESTION, (Prompt(PromptKind.EXPLAIN),)), str(reason)


def _signals_of(page: Page, callout: CalloutText, sides: CalloutSides) -> set[Signal]:
    signals = {sides.form}
    if callout.has_twin and callout.meaning != "question":
        signals.add(Signal.HAS_RIVAL)
    if sides.form is Signal.CALLOUT_QUESTION:
        signals |= what_it_asks(page, page.plain(sides.question))
        if callout.meaning == "question":
            signals.add(Signal.IN_A_QUESTION_CALLOUT)
    return signals


def _working_below(page: Page, callout: CalloutText, start: int) -> list[Passage]:
    """An example's steps may follow its callout, from the passage `start` on."""
    language, passages = page.language, page.prose.passages
    if callout.meaning != "example" or start >= len(passages) or passages[start].sort is not Sort.TEXT:
        return []
    has_its_working = any(language.opens(Words.WORKING, line) for line in callout.body.split("\n"))
    if has_its_working or not language.opens(Words.WORKING, passages[start].text):
        return []
    end = next((at for at in range(start, len(passages)) if passages[at].sort not in (Sort.TEXT, Sort.ITEM)), None)
    return passages[start:end]


def _rows_to_its_id(page: Page, row: int) -> int:
    """Obsidian writes a quote's block id on a line of its own, after a blank one."""
    for distance, line in enumerate(page.document.lines[row : row + 2], start=1):
        if line.strip():
            return distance if (span := page.masked.sole_span(line)) and span.kind == "block_id" else 0
    return 0


def _require_content(page: Page, sides: CalloutSides) -> None:
    def present(text: str) -> list[bool]:
        targets = (parse_wikilink(span.text).target for span in page.masked.spans_in(text, "embed"))
        return [not target or page.has_file(target) for target in targets]

    if not all(present(sides.question)):
        raise CannotMakeCard("Its question embeds a file that is not in the vault.")
    if not page.plain(sides.answer).strip(".:-") and not any(present(sides.answer)) and "![" not in sides.answer:
        raise CannotMakeCard("The callout holds nothing that could be the answer.")
