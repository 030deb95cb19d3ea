"""A term that the prose defines, by a verb or as a label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from drillbook.cards.derived.draft import Draft, formula_fact, term_fact
from drillbook.cards.derived.equations import asked_by_left_sides, equation_of
from drillbook.cards.derived.passages import Passage, Sort, end_of_thought, is_cut_short, joined, sentences
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.model.card import CannotMakeCard
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import CLOSE, OPEN, leading

STRESSED = re.compile(
    r"(?=[*_=<])(?:(\*\*\*|\*\*|__|==|(?<![*\w])\*|(?<!\w)_)(?![\s*_])(?P<term>[^*_=\n]{1,70}?)(?<!\s)\1(?!\*)"
    r"|<u>(?P<lined>[^<]{2,70})</u>)"
)
_MATHS_OR_LINK = rf"{OPEN}\d+{CLOSE}"
# Between a term and its verb: its abbreviation, its symbol, or what it is the term of.
_BESIDE = re.compile(rf"(?: ?(?:[(（][^()（）]{{1,60}}[)）]|,? ?{_MATHS_OR_LINK},?|, [^,.]{{1,70}},))*+ ?")
_OF_WHAT = re.compile(r"(?:(?:of|for|between|on|in|de|du|d'|di|del\w*|von|eine[rs]|af) [^,.:;]{1,45}? )??")
# "**Term**: ", "**Term:** ", "**Term** (T) – ", "**Term**" alone, or "Term: ".
LABEL = re.compile(
    r"(?:(?P<mark>\*\*\*|\*\*|__|==|\*|_)(?P<stressed>[^*_=]{2,70}?)"
    rf"(?:(?P=mark)(?: ?(?:\([^()]{{1,40}}\)|{_MATHS_OR_LINK}))? ?(?:[:：]|[–—-] |->|→)|[:：] ?(?P=mark)|(?P=mark)$)"
    r"|(?P<plain>[^:：*_.,?!]{2,50})(?:[:：]| [–—-](?! \d))(?= |$)) *"
)
_IN_BRACKETS = re.compile(r"\(.*\)")
_PARTS_OF_A_CALLOUT = (Words.SETUP, Words.WORKING, Words.WRONG, Words.RIGHT, Words.ASKS_WHY, Words.EXAMPLE)
_WEAK = (Signal.PLAIN_DEFINITION, Signal.TERM_IN_A_SENTENCE)  # beside a label
_MOST_STRESSES = 8  # in one sentence
_LONGEST_TERM = 7  # words
_MOST_BEFORE_A_CONDITION = 8  # words


class _Found(NamedTuple):
    form: Signal
    term: str
    answer: str
    is_last: bool  # in its passage, so that what follows may complete it
    question: str = ""  # where the term alone does not ask
    is_defining: bool = False


def term_drafts(page: Page, passages: Sequence[Passage]) -> Iterator[Draft]:
    labelled = [LABEL.match(passage.text) for passage in passages]
    labels = Counter(label[0].lower() for label in labelled if label)
    for at, (passage, label) in enumerate(zip(passages, labelled, strict=True)):
        if passage.sort not in (Sort.TEXT, Sort.ITEM):
            continue
        opens_section = not at or passages[at - 1].sort in (Sort.HEADING, Sort.BREAK)
        by_verbs = list(_by_verbs(page, passage, opens_section))
        by_verbs = [found for found in by_verbs if not (label and found.form in _WEAK)]
        for found in by_verbs or _by_label(page, label, passage):
            if draft := _draft(page, passages, at, found):
                if label and not by_verbs and labels[label[0].lower()] > 1:
                    draft.signals.add(Signal.LABEL_RECURS)
                beside = (passages[near] for near in (at - 1, at + 1) if 0 <= near < len(passages) and labelled[near])
                if label and any(each.depth == passage.depth for each in beside):
                    draft.signals.add(Signal.AMONG_TERMS)
                yield draft


def _draft(page: Page, passages: Sequence[Passage], at: int, found: _Found) -> Draft | None:
    passage, language, subject = passages[at], page.language, page.plain(found.term)
    if not language.telling_words(page.plain(found.term, maths=False)) or word_count(subject) > _LONGEST_TERM:
        return None
    end = end_of_thought(page, passages, at) if found.is_last else at + 1
    if not found.answer and end == at + 1 and passage.sort is Sort.ITEM:
        while end < len(passages) and passages[end].depth > passage.depth:
            end += 1
    answer = joined([passage._replace(text=found.answer), *passages[at + 1 : end]], passage.depth)
    if not page.plain(answer) or is_cut_short(passages, at, end):
        return None
    question, form = found.question or f"**{found.term.strip('*_')}**", found.form
    prompts = () if found.question else (Prompt(Ask.DEFINE),)
    facts = {term_fact(subject)}
    facts |= {formula_fact(span.text) for span in page.masked.spans_in(answer, "display")}
    question = page.markdown(question)
    if (formula := page.masked.sole_span(answer.rstrip(".,"))) and formula.kind in ("maths", "display"):
        if not found.answer:
            return None  # a display with a label is a formula's card
        form, prompts, facts = Signal.LABELLED_FORMULA, (), {formula_fact(formula.text)}
        try:
            question += f"\n\n$${asked_by_left_sides([equation_of(formula.text, formula.text)])}$$"
        except CannotMakeCard:
            prompts = (Prompt(Ask.STATE_IN_SYMBOLS),)
    signals = {
        form: True,
        Signal.FRONT_IS_DEFINING: found.is_defining,
        Signal.IN_A_SUBLIST: passage.depth > 1,
        Signal.BACK_IS_A_NAME: _names_a_class(page, found),
    }
    held = that_hold(signals)
    last_row = passages[end - 1].end
    return Draft("term", passage.start, last_row, question, page.markdown(answer), held, prompts, subject, facts)


def _names_a_class(page: Page, found: _Found) -> bool:
    """As in "is a function that", and unlike "is often used"."""
    is_a_label = found.form in (Signal.STRESSED_LABEL, Signal.PLAIN_LABEL)
    verb = (
        None
        if is_a_label
        else page.language.find(Words.IS, found.answer, found.answer.find(found.term) + len(found.term))
    )
    return page.language.opens(Words.ARTICLES, found.answer[verb.end() if verb else 0 :]) and bool(verb or is_a_label)


def _by_label(page: Page, label: re.Match[str] | None, passage: Passage) -> Iterator[_Found]:
    if label is None or "::" in passage.text:
        return
    rest = passage.text[label.end() :]
    name = page.language.without(Words.ARTICLES, label[0])
    if any(page.language.is_only(words, name) for words in _PARTS_OF_A_CALLOUT):
        return
    if label["stressed"]:
        yield _Found(Signal.STRESSED_LABEL, label["stressed"].strip(), rest, True)
    elif rest and word_count(page.plain(label["plain"])) <= 4 and not page.language.has(Words.IS, label["plain"]):
        yield _Found(Signal.PLAIN_LABEL, label["plain"].strip(), rest, True)


def _by_verbs(page: Page, passage: Passage, opens_section: bool) -> Iterator[_Found]:
    said = sentences(passage.text)
    for place, sentence in enumerate(said):
        is_last = place == len(said) - 1
        stressed = (
            _stressed_term(page, said, place, each) for each in islice(STRESSED.finditer(sentence), _MOST_STRESSES)
        )
        found = next(filter(None, stressed), None)
        found = found or _unstressed_term(page, passage, sentence, opens_section and place == 0)
        found = found or _opening_term(page, sentence)
        if found:
            yield found._replace(is_last=is_last)


def _stressed_term(page: Page, said: Sequence[str], place: int, stress: re.Match[str]) -> _Found | None:
    language, sentence, term = page.language, said[place], stress["term"] or stress["lined"]
    before, after = sentence[: stress.start()], sentence[stress.end() :]
    if term.endswith((":", "：", "?", ".")):
        return None
    lead = language.without(Words.ARTICLES, before)
    # "In geometry, a **chord** is…"
    has_an_aside = ", " in before and word_count(before) < 7
    opening = language.without(Words.ARTICLES, before.rpartition(", ")[2]) if has_an_aside else lead
    if not opening.strip(" *_") and (verb := _defining_verb(page, after)) is not None:
        return _Found(Signal.TERM_THEN_VERB, term, sentence, True, is_defining=verb)
    lead = lead.rstrip(' *_"“')
    is_called, hinge = language.ends(Words.CALLED, lead), language.find(Words.HINGE, after)
    is_predicate = hinge and (is_called or language.ends(Words.IS, lead))
    if hinge and is_predicate and word_count(after[: hinge.start()]) <= _MOST_BEFORE_A_CONDITION:
        question = sentence[: stress.end() + hinge.end()]
        if not language.has(Words.HINGE, before):
            return _Found(Signal.TERM_WITH_CONDITION, term, sentence, True, f"{question} …")
    if is_called or (not lead and language.opens(Words.CALLED, after)):
        leans = place and language.opens(Words.MID_THOUGHT, sentence)
        return _Found(Signal.TERM_CALLED, term, " ".join(said[place - bool(leans) : place + 1]), True)
    return None


def _defining_verb(page: Page, after: str) -> bool | None:
    """True for a verb such as "refers to", False for a plain "is", and None where no such verb follows."""
    rest = after[len(leading(_BESIDE, after)) :]
    for words in (Words.DEFINES, Words.IS):
        verb = page.language.find(words, rest[:90])
        if (
            verb
            and _OF_WHAT.fullmatch(rest[: verb.start()])
            and not page.language.opens(Words.CLAIM, rest[verb.end() :])
        ):
            return words is Words.DEFINES
    return None


def _opening_term(page: Page, sentence: str) -> _Found | None:
    """As in "**Tax credits** reduce the bill"."""
    if "** " not in sentence:
        return None
    stress = STRESSED.match(sentence, len(page.language.opening(Words.ARTICLES, sentence)) + 1) or STRESSED.match(
        sentence
    )
    if (
        stress
        and stress[1] == "**"
        and re.match(r" [^\W\d]", sentence[stress.end() :])
        and stress["term"][-1].isalpha()
    ):
        return _Found(Signal.TERM_IN_A_SENTENCE, stress["term"], sentence, True)
    return None


def _unstressed_term(page: Page, passage: Passage, sentence: str, opens_section: bool) -> _Found | None:
    """It counts for more if it is a link, or what the heading or the note is named for."""
    language = page.language
    if not (verb := language.find(Words.DEFINES, sentence[:120]) or language.find(Words.IS, sentence[:120])):
        return None
    start = len(language.opening(Words.ARTICLES, sentence))
    term = sentence[start : verb.start()].strip(" ,")
    words = language.telling_words(_IN_BRACKETS.sub("", page.plain(term, maths=False))) if term else set()
    if not words or (is_defining := _defining_verb(page, sentence[start + len(term) + 1 :].lstrip(","))) is None:
        return None
    titles = map(language.telling_words, page.context(passage.start) if opens_section else ())
    is_its_subject = any(words <= title and 2 * len(words) > len(title) - 1 for title in titles)
    is_a_link = (span := page.masked.sole_span(term)) is not None and span.kind == "link"
    found = _Found(Signal.SUBJECT_THEN_VERB, term.replace("**", ""), sentence, True, is_defining=is_defining)
    if is_its_subject or is_a_link:
        return found
    if not (is_defining or (start and _names_a_class(page, found))):
        return None
    leans = any(language.opens(each, term) for each in (Words.MID_THOUGHT, Words.CONDITION)) or re.search("[,:(]", term)
    return None if leans else found._replace(form=Signal.PLAIN_DEFINITION)
