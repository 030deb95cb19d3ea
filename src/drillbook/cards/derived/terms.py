"""A term that the prose defines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.draft import Draft, draft_of, formula_fact, term_fact
from drillbook.cards.derived.equations import asked_by_left_sides, equation_of
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.analysis.passages import Passage, Sort, is_cut_short, joined, sentences
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import CLOSE, OPEN, leading

STRESSED = re.compile(
    r"(?=[*_=<])(?:(\*\*\*|\*\*|__|==|(?<![*\w])\*|(?<!\w)_)(?![\s*_])(?P<term>[^*_=\n]{1,70}?)(?<!\s)\1(?!\*)"
    r"|<u>(?P<lined>[^<]{2,70})</u>)"
)
_MATHS_OR_LINK = rf"{OPEN}\d+{CLOSE}"
# Between a term and its verb: its abbreviation, its symbol, or what it is the term of.
_BESIDE = re.compile(rf"(?: ?(?:[(（][^()（）]{{1,60}}[)）]|,? ?{_MATHS_OR_LINK},?|, [^,.]{{1,70}},))*+ ?")
_OF_WHAT = r"{} [^,.:;]{1,45} "
# "**Term**: ", "**Term:** ", "**Term** (T) – ", "**Term**" alone, or "Term: ".
LABEL = re.compile(
    r"(?:(?P<mark>\*\*\*|\*\*|__|==|\*|_)(?P<stressed>[^*_=]{2,70}?)"
    rf"(?:(?P=mark)(?: ?(?:\([^()]{{1,40}}\)|{_MATHS_OR_LINK}))? ?(?:[:：]|[–—-] |->|→)|[:：] ?(?P=mark)|(?P=mark)$)"
    r"|(?P<plain>[^:：*_.,?!]{2,50})(?:[:：]| [–—-](?! \d))(?= |$)) *"
)
_IN_BRACKETS = re.compile(r"\(.*\)")
_PARTS_OF_A_CALLOUT = (Words.SETUP, Words.WORKING, Words.WRONG, Words.RIGHT, Words.ASKS_WHY, Words.EXAMPLE)
_VERBS = (Words.IS, Words.DEFINES, Words.CALLED)
_MOST_STRESSES = 8  # in one sentence
_LONGEST_TERM = 7  # words
_MOST_BEFORE_A_CONDITION, _LONGEST_ASIDE = 8, 6  # words


class _Found(NamedTuple):
    form: Signal
    term: str
    answer: str
    question: str = ""  # where the term alone does not ask
    is_last: bool = True  # in its passage, so that what follows may complete it


def defined_terms(page: Page) -> Iterator[Draft]:
    """A term asks for the sentence that defines it with a verb, or for the formula that it labels."""
    passages = page.prose.passages
    labels = [LABEL.match(passage.text) for passage in passages]
    uses = Counter(label[0].lower() for label in labels if label)
    for at, (passage, label) in enumerate(zip(passages, labels, strict=True)):
        if passage.sort not in (Sort.TEXT, Sort.ITEM):
            continue
        opens_section = not at or passages[at - 1].sort in (Sort.HEADING, Sort.BREAK)
        defined = _by_verbs(page, passage, opens_section)
        by_verbs = [found for found in defined if not (label and found.form is Signal.PLAIN_DEFINITION)]
        for found in by_verbs or _by_label(page, label, passage):
            if draft := _draft(page, at, found):
                if label and not by_verbs and uses[label[0].lower()] > 1:
                    draft.signals.add(Signal.LABEL_RECURS)
                beside = (passages[near] for near in (at - 1, at + 1) if 0 <= near < len(passages) and labels[near])
                if label and any(each.depth == passage.depth for each in beside):
                    draft.signals.add(Signal.AMONG_TERMS)
                yield draft


def _draft(page: Page, at: int, found: _Found) -> Draft | None:
    passages = page.prose.passages
    passage, subject = passages[at], page.plain(found.term)
    if not page.language.telling_words(page.plain(found.term, maths=False)) or word_count(subject) > _LONGEST_TERM:
        return None
    end = page.prose.end_of_thought(at) if found.is_last else at + 1
    answer = joined([passage._replace(text=found.answer), *passages[at + 1 : end]], passage.depth)
    if not page.plain(answer) or is_cut_short(passages, at, end):
        return None
    question, form = found.question or f"**{found.term.strip('*_')}**", found.form
    prompts = () if found.question else (Prompt(PromptKind.DEFINE),)
    facts = {term_fact(subject), *(formula_fact(span.text) for span in page.masked.spans_in(answer, "display"))}
    formula = page.masked.sole_span(answer.rstrip(".,"))
    if form is Signal.LABELLED_FORMULA:
        if not formula or formula.kind not in ("maths", "display"):
            return None  # words after a label are as often a comment as a definition
        prompts, facts = (), {formula_fact(formula.text)}
    signals = {form: True, Signal.IN_A_SUBLIST: passage.depth > 1, Signal.BACK_IS_A_NAME: _names_a_class(page, found)}
    rows = range(passage.start, passages[end - 1].end)
    draft = draft_of(page, "term", rows, question, answer, that_hold(signals), prompts, subject, facts)
    if formula and form is Signal.LABELLED_FORMULA:
        try:
            draft.question += f"\n\n$${asked_by_left_sides([equation_of(formula.text, formula.text)])}$$"
        except CannotMakeCard:
            draft.prompts = (Prompt(PromptKind.STATE_IN_SYMBOLS),)
    return draft


def _names_a_class(page: Page, found: _Found) -> bool:
    """As in "is a function that", and unlike "is often used"."""
    language, answer = page.language, found.answer
    verb = language.find(Words.IS, answer, answer.find(found.term) + len(found.term))
    return verb is not None and language.opens(Words.ARTICLES, answer[verb.end() :])


def _by_label(page: Page, label: re.Match[str] | None, passage: Passage) -> Iterator[_Found]:
    rest = passage.text[label.end() :] if label else ""
    if not label or not rest.startswith(OPEN) or "::" in passage.text:
        return
    if page.language.is_only(_PARTS_OF_A_CALLOUT, page.language.without(Words.ARTICLES, label[0])):
        return
    name = label["stressed"] or label["plain"]
    if label["stressed"] or (word_count(page.plain(name)) <= 4 and not page.language.has(Words.IS, name)):
        yield _Found(Signal.LABELLED_FORMULA, name.strip(), rest)


def _by_verbs(page: Page, passage: Passage, opens_section: bool) -> Iterator[_Found]:
    said = sentences(passage.text)
    for place, sentence in enumerate(said):
        if not page.language.has(_VERBS, sentence):
            continue
        stresses = islice(STRESSED.finditer(sentence), _MOST_STRESSES)
        found = next(filter(None, (_stressed_term(page, said, place, stress) for stress in stresses)), None)
        if found := found or _unstressed_term(page, passage, sentence, opens_section and place == 0):
            yield found._replace(is_last=place == len(said) - 1)


def _stressed_term(page: Page, said: Sequence[str], place: int, stress: re.Match[str]) -> _Found | None:
    language, sentence, term = page.language, said[place], stress["term"] or stress["lined"]
    before, after = sentence[: stress.start()], sentence[stress.end() :]
    if term.endswith((":", "：", "?", ".")):
        return None
    if _opens_its_sentence(page, before) and _verb_after_a_term(page, after):
        return _Found(Signal.TERM_THEN_VERB, term, sentence)
    lead = language.without(Words.ARTICLES, before).rstrip(' *_"“')
    is_called = language.ends(Words.CALLED, lead)
    hinge = language.find(Words.HINGE, after) if is_called or language.ends(Words.IS, lead) else None
    is_near = hinge and word_count(after[: hinge.start()]) <= _MOST_BEFORE_A_CONDITION
    if hinge and is_near and not language.has(Words.HINGE, before):
        return _Found(Signal.TERM_WITH_CONDITION, term, sentence, f"{sentence[: stress.end() + hinge.end()]} …")
    if is_called or (not lead and language.opens(Words.CALLED, after)):
        leans = place and language.opens(Words.MID_THOUGHT, sentence)
        return _Found(Signal.TERM_CALLED, term, f"{said[place - 1]} {sentence}" if leans else sentence)
    return None


def _opens_its_sentence(page: Page, before: str) -> bool:
    """Whether only an article stands before a term, after any short aside: "In geometry, a **chord** is…"."""
    if ", " in before and word_count(before) <= _LONGEST_ASIDE:
        before = before.rpartition(", ")[2]
    return not page.language.without(Words.ARTICLES, before).strip(" *_")


def _verb_after_a_term(page: Page, after: str) -> Words | None:
    """The list of the verb that follows: `DEFINES` for one such as "refers to", and `IS` for a plainer one."""
    language, rest = page.language, after[len(leading(_BESIDE, after)) :]
    for words in (Words.DEFINES, Words.IS):
        if not (verb := language.find(words, rest[:90])):
            continue
        is_its_verb = not verb.start() or language.pattern(CardWords.OF_WHAT, _OF_WHAT).fullmatch(rest[: verb.start()])
        if is_its_verb and not language.opens(Words.CLAIM, rest[verb.end() :]):
            return words
    return None


def _unstressed_term(page: Page, passage: Passage, sentence: str, opens_section: bool) -> _Found | None:
    """A sentence's subject before a defining verb. It counts for more if it is a link, or its heading names it."""
    language = page.language
    if not (verb := language.find(Words.DEFINES, sentence[:120]) or language.find(Words.IS, sentence[:120])):
        return None
    start = len(language.opening(Words.ARTICLES, sentence))
    term = sentence[start : verb.start()].strip(" ,")
    words = language.telling_words(_IN_BRACKETS.sub("", page.plain(term, maths=False))) if term else set()
    if not words or not (verbs := _verb_after_a_term(page, sentence[start + len(term) + 1 :].lstrip(","))):
        return None
    titles = map(language.telling_words, page.context(passage.start) if opens_section else ())
    is_its_subject = any(words <= title and 2 * len(words) > len(title) - 1 for title in titles)
    is_a_link = (span := page.masked.sole_span(term)) is not None and span.kind == "link"
    found = _Found(Signal.SUBJECT_THEN_VERB, term.replace("**", ""), sentence)
    if is_its_subject or is_a_link:
        return found
    if not (verbs is Words.DEFINES or (start and _names_a_class(page, found))):
        return None
    leans = language.opens((Words.MID_THOUGHT, Words.CONDITION), term) or re.search("[,:(]", term)
    return None if leans else found._replace(form=Signal.PLAIN_DEFINITION)
