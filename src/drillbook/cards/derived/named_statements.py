"""A definition, a theorem or a formula whose callout names it is sure, unless we can say why it is unfit."""

import re
from collections.abc import Callable

from drillbook.cards.derived.callout_sides import CalloutText
from drillbook.cards.derived.callout_titles import asserts_a_formula, is_a_sentence
from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.measures import given_away
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.notes.analysis.passages import leads_on
from drillbook.notes.analysis.sections import Role
from drillbook.notes.language import Words, any_language, word_count
from drillbook.notes.markdown.callout import HEADER, callout_type

_TITLED = frozenset((Signal.TITLED_DEFINITION, Signal.TITLED_THEOREM))
_MOST_WORDS, _MOST_WITH_FORMULAS = 110, 170
_SHARED_START = 4  # letters, as "continuity" and "continuous" have
# As in "**Proof sketch:**", "Sketch of proof.", "## Proof of the lemma" and "\begin{proof}".
_PROOF_LABEL = (
    r"(?:#{1,6} )?[*_`]*(?:\w+ of |\\begin\{)?{}(?:\}|(?<!s) of [^.:\n]{1,60}| \w+| \([^()\n]*\))?"
    r"[*_`]*(?:[.:：]|$|(?<=[*_`}]) )"
)
_A_DIRECTION = re.compile(
    r"\W*(?:\\left)?\W*(?:\\(?:implies|impliedby|(?:Long)?(?:[Rr]ight|[Ll]eft)arrow)|⇒|⇐)\s*(?:\\right|[$)\"”:])"
)
_A_PLACE_IN_A_BOOK = re.compile(r"\w[\s,]+(?:\d+\.\d|pp?\. ?\d|\[\d)|^(?:pp?\. ?\d|\[\d)")
_NAMES_A_LAW = (Words.LAW, CardWords.SORT_OF_STATEMENT)
_UNWRITTEN = re.compile(r"\b(?:TODO|TBD|FIXME)\b|\?\?\?|^\W*(?i:todo|tbd)\W*$")


def statement_alone(page: Page, body: str) -> str:
    """A statement less its proof, and less the statements that are nested below its end. Those have their own cards."""
    kept: list[str] = []
    is_left_out = False
    for line in body.split("\n"):
        if not line.startswith(">"):
            is_left_out = False
            if _opens_a_proof(page, line) and _is_complete(page, kept):
                break
        elif not is_left_out and (header := HEADER.match(line[1:].lstrip())):
            is_left_out = _stands_apart(page, header) and _is_complete(page, kept)
        if not is_left_out:
            kept.append(line)
    return "\n".join(kept).rstrip("\n ").removesuffix("\n---").rstrip("\n ") if len(kept) <= body.count("\n") else body


def _opens_a_proof(page: Page, line: str) -> bool:
    text = page.masked.markdown(line)
    return not text[:1].islower() and page.language.pattern(Words.PROOF, _PROOF_LABEL).match(text) is not None


def _stands_apart(page: Page, header: re.Match[str]) -> bool:
    name, title = callout_type(header), page.plain(header.string[header.end() :])
    is_a_proof = name.startswith(("proof", "pf")) or any_language().is_only(Words.PROOF, name)
    is_a_statement = DEFAULT_MEANINGS.get(name) in ("definition", "theorem") and page.language.telling_words(title)
    return bool(is_a_proof or is_a_statement or page.language.opens(Words.PROOF, title))


def _is_complete(page: Page, lines: list[str]) -> bool:
    last = next((line for line in reversed(lines) if line.strip("> -")), "")
    return bool(last) and not leads_on(page.language, last)


def title_is_the_claim(page: Page, callout: CalloutText, draft: Draft) -> str:
    """Then the body is as a rule its proof. A title that asks, or leads into the body, is none."""
    shows_a_notation = callout.meaning == "definition"  # as "Subset $A \subseteq B$" does
    is_a_claim = is_a_sentence(page, callout.title) or (asserts_a_formula(page, callout.title) and not shows_a_notation)
    if not is_a_claim or page.plain(callout.title).endswith(("?", "？", ":", "：")):
        return ""
    return "Its title is a whole claim and not a name, so the question would show what it asks for."


def title_is_a_citation(page: Page, callout: CalloutText, draft: Draft) -> str:
    """As in "Theorem (Rudin 3.2)"."""
    title = page.plain(callout.title, maths=False)
    if word_count(title) > 2 or not _A_PLACE_IN_A_BOOK.search(title) or page.language.has(Words.LAW, title):
        return ""
    return "Its title says where it is in a book, and not what it is about."


def title_may_be_an_author(page: Page, callout: CalloutText, draft: Draft) -> str:
    """As in "Definition (Rudin)". A theorem is known by its author, and a definition is not."""
    title = callout.title
    is_a_proper_name = title.isalpha() and title.istitle() and f"({title})" in page.document.lines[callout.row]
    if callout.meaning != "definition" or not is_a_proper_name or draft.back.formulas:
        return ""
    is_used = title[:_SHARED_START].lower() in " ".join((draft.back.words, *page.context(callout.row))).lower()
    return "" if is_used else f'"{title}" is not in its text, so that may be its source and not its subject.'


def holds_only_a_proof(page: Page, callout: CalloutText, draft: Draft) -> str:
    """It opens with "Proof.", or with one direction of an equivalence."""
    first = callout.body.partition("\n")[0]
    header = HEADER.match(first.lstrip("> "))
    is_nested = header is not None and any_language().opens(Words.PROOF, callout_type(header))
    if is_nested or _opens_a_proof(page, first) or _A_DIRECTION.match(page.plain(first)[:60]):
        return "The callout holds a proof, and not the statement that is proved."
    return ""


def is_unfinished(page: Page, callout: CalloutText, draft: Draft) -> str:
    """It ends with a colon, or says "TODO"."""
    if _UNWRITTEN.search(draft.back.words):
        return "Its text is marked as not yet written."
    ends_open = draft.back.text.rstrip("*_ \n").endswith((":", "："))
    return "Its text breaks off, and what should follow is outside the callout." if ends_open else ""


def only_points_elsewhere(page: Page, callout: CalloutText, draft: Draft) -> str:
    """It has a link, and hardly a word beside it."""
    masked, text = page.masked, callout.body
    if not (masked.spans_in(text, "link") or "http" in text) or draft.back.formulas or masked.spans_in(text, "embed"):
        return ""
    words = page.plain(re.sub(r"https?://\S+", "", masked.without(text, "link")))
    is_a_pointer = not word_count(words) or (page.language.opens(Words.ASIDE, words) and word_count(words) < 6)
    return "It only points to another note or page, and states nothing itself." if is_a_pointer else ""


def leans_on_other_text(page: Page, callout: CalloutText, draft: Draft) -> str:
    """As in "With the notation above", or in the title "When is this used?"."""
    title = page.plain(callout.title, maths=False)
    if title.endswith("?") and page.language.has(Words.PRONOUN, title):
        return Signal.FRONT_LEANS.effect.reason
    found = page.language.find(CardWords.LEANS_OUTSIDE, draft.back.words[:80])
    return f'It says "{found[0]}", which refers to text that is not on the card.' if found else ""


def serves_a_proof_or_an_example(page: Page, callout: CalloutText, draft: Draft) -> str:
    """A claim that is made on the way, unlike a definition or a law with a name."""
    if callout.meaning == "definition" or page.language.has(_NAMES_A_LAW, page.plain(callout.title)):
        return ""
    if Role.PROOF in page.analysis.sections.roles_at(draft.start):
        return Signal.IN_A_PROOF.effect.reason
    return Signal.IN_AN_EXAMPLE.effect.reason if page.analysis.sections.is_worked(draft.start) else ""


def title_gives_it_away(page: Page, callout: CalloutText, draft: Draft) -> str:
    """Its text adds next to nothing."""
    shows_more = page.masked.spans_in(callout.body, "embed", "fence") or "![" in callout.body
    return Signal.GIVEN_AWAY.effect.reason if given_away(page, draft) and not shows_more else ""


def is_too_long(page: Page, callout: CalloutText, draft: Draft) -> str:
    """A theorem with all its hypotheses is longer than other answers, and is still learnt whole."""
    if word_count(draft.back.words) <= _MOST_WORDS and draft.answer_size <= _MOST_WITH_FORMULAS:
        return ""
    return f"It is as long as about {round(draft.answer_size, -1):.0f} words, which is too much to recall in one go."


# Each gives the reason why a statement is unfit, or nothing. The learner is shown the first.
UNFIT_STATEMENTS: list[Callable[[Page, CalloutText, Draft], str]] = [
    title_is_the_claim,
    title_is_a_citation,
    title_may_be_an_author,
    holds_only_a_proof,
    is_unfinished,
    only_points_elsewhere,
    leans_on_other_text,
    serves_a_proof_or_an_example,
    title_gives_it_away,
    is_too_long,
]


def judge_named_statement(page: Page, callout: CalloutText, draft: Draft) -> None:
    """Marks the draft of a titled statement as sure, or as unfit with the reason. Any other draft is left as it is."""
    if _TITLED.isdisjoint(draft.signals):
        return
    if reason := next(filter(None, (rule(page, callout, draft) for rule in UNFIT_STATEMENTS)), ""):
        draft.mark(Signal.UNFIT_STATEMENT, reason)
    else:
        draft.signals.add(Signal.NAMED_STATEMENT)
