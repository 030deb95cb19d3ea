"""A question that the note puts and answers."""

import re
from collections.abc import Iterator

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.draft import Draft, draft_of, row_fact, term_fact
from drillbook.cards.derived.signals import Signal
from drillbook.cards.page import Page
from drillbook.notes.analysis.passages import Passage, Sort, is_cut_short, joined, sentences
from drillbook.notes.language import Words, word_count

# A label has a capital, since "a:" may explain a symbol.
_LABEL = r"[*_]*(?=[A-Z]){}[*_]*:[*_]* *"
_ASKED = r"(?P<opening>[*_]*)(?P<question>[^?？.!。\[]{3,200}[?？])(?P<closing>[*_]*):? *(?P<rest>.*)"
_NUMBERING = re.compile(r"\A\d+(?:\.\d+)*[.)]? +")


def answered_questions(page: Page) -> Iterator[Draft]:
    """A question in bold, as a heading or after "Q:" is answered by the text after it."""
    passages = page.prose.passages
    for at, passage in enumerate(passages):
        if not (asked := _question_opening(page, passage)) or not _is_set_apart(passage, asked):
            continue
        answer = _answer_after(page, at, asked["rest"]) if asked["rest"] else _answer_below(page, at)
        end = at + len(answer) if asked["rest"] else at + 1 + len(answer)
        if answer and not is_cut_short(passages, at, end):
            yield _draft(page, at, asked, answer)


def what_it_asks(page: Page, question: str) -> set[Signal]:
    """The signals of a question's opening words."""
    openings = ((Words.ASKS_WHY, Signal.ASKS_WHY), (Words.ASKS_WHAT, Signal.ASKS_WHAT))
    return {signal for words, signal in openings if page.language.opens(words, question)}


def _question_opening(page: Page, passage: Passage) -> re.Match[str] | None:
    if "?" not in passage.text and "？" not in passage.text:
        return None
    text = _NUMBERING.sub("", passage.text) if passage.sort is Sort.HEADING else passage.text
    return page.language.pattern(CardWords.QUESTION_LABEL, f"(?:{_LABEL})?{_ASKED}").fullmatch(text)


def _draft(page: Page, at: int, asked: re.Match[str], answer: list[Passage]) -> Draft:
    language, passage, question = page.language, page.prose.passages[at], asked["question"].replace("**", "")
    words = page.plain(question, maths=False)
    signals, facts = {_form(passage, asked), *what_it_asks(page, words)}, {row_fact(answer[0].start)}
    if Signal.ASKS_WHAT in signals:
        facts.add(term_fact(language.without(Words.ASKS_WHAT, words)))
    is_vague = not language.telling_words(words) or language.has(Words.PRONOUN, words)
    if is_vague and passage.sort is not Sort.HEADING and (scene := _scene(page, at)):
        question = f"{scene}\n\n{question}"
    elif not language.telling_words(words):
        signals.add(Signal.SUBJECT_IS_GENERIC)
    back = language.pattern(CardWords.ANSWER_LABEL, rf"\A(?:- )?{_LABEL}").sub("", joined(answer, passage.depth))
    return draft_of(page, "question", range(passage.start, answer[-1].end), question, back, signals, facts=facts)


def _is_set_apart(passage: Passage, asked: re.Match[str]) -> bool:
    """A question in running text is mostly rhetorical."""
    is_labelled = asked.start("opening") > 0
    return passage.sort is Sort.HEADING or is_labelled or _is_bold(asked)


def _is_bold(asked: re.Match[str]) -> bool:
    return asked["opening"].startswith(("**", "__")) and bool(asked["closing"])


def _form(passage: Passage, asked: re.Match[str]) -> Signal:
    if passage.sort is Sort.HEADING:
        return Signal.HEADING_QUESTION
    return Signal.ANSWERED_BOLD_QUESTION if _is_bold(asked) and word_count(asked["rest"]) > 3 else Signal.BOLD_QUESTION


def _answer_after(page: Page, at: int, rest: str) -> list[Passage]:
    """The answer that begins in the question's own line."""
    passages, said = page.prose.passages, sentences(rest)
    # A last sentence that leads into the next formula belongs to that.
    if said[1:] and said[-1].rstrip("*").endswith(":"):
        return [passages[at]._replace(text=" ".join(said[:-1]))]
    return [passages[at]._replace(text=rest), *passages[at + 1 : page.prose.end_of_thought(at)]]


def _answer_below(page: Page, at: int) -> list[Passage]:
    """The list under the question, or the next thought if that is not another question."""
    passages = page.prose.passages
    first = end = at + 1
    if first == len(passages) or passages[first].sort not in (Sort.TEXT, Sort.ITEM):
        return []
    depth, below = passages[at].depth, passages[first]
    if below.depth > depth:
        while end < len(passages) and passages[end].depth > depth:
            end += 1
    elif below.sort is Sort.TEXT and below.depth == depth and not _question_opening(page, below):
        end = page.prose.end_of_thought(first)
    return passages[first:end]


def _scene(page: Page, at: int) -> str:
    """What a "Why?" is about: the formula or the sentence before it."""
    if not at or (before := page.prose.passages[at - 1]).sort not in (Sort.TEXT, Sort.ITEM):
        return ""
    if page.prose.opens_with_a_display(before):
        return before.text
    last = sentences(before.text)[-1]
    return "" if page.masked.spans_in(last, "embed") or last.count("**") % 2 else last
