"""Cuts a statement where its reader could go on from memory. All text here is masked."""

import re

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.page import Page
from drillbook.notes.language import Words
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.words import content_words

_CLAUSE_END = r"\([^()]*+\)|(?P<end>[,:，](?= |\n|$)| (?=(?![A-Z]){} ))|(?P<stop>[.!?](?= |\n|$)|\n)"
_SENTENCE_END = re.compile(r"[.!?] |\n")
_LONGEST_HYPOTHESIS = 400  # characters


def _closed(opening: str) -> str:
    return f"{opening}**" if opening.count("**") % 2 else opening


def hypothesis_of(page: Page, statement: str) -> str:
    """A statement up to the "then" or the "if and only if" that opens its conclusion, with that word; or nothing."""
    language, text = page.language, statement[:_LONGEST_HYPOTHESIS]
    hinge = language.find(Words.HINGE, text, 12)
    is_two_way = hinge is not None and (" " in hinge[0] or not language.opens(Words.PREMISE, text))
    cut = language.find(Words.THEN, text, 8) or (hinge if is_two_way else None)
    if cut is None and language.opens(Words.CONDITION, text):
        return opening_clause(page, statement)
    return _closed(text[: cut.end()]) if cut and page.plain(statement[cut.end() :]).strip(".:, ") else ""


def opening_clause(page: Page, body: str) -> str:
    """The opening clause of the first sentence, where the rest of that says something new; or nothing."""
    language = page.language
    is_conditional = language.opens(Words.CONDITION, body)
    if language.opens(Words.MID_THOUGHT, page.plain(body[:200])) and not is_conditional:
        return ""
    ends = language.pattern(CardWords.BEFORE_A_CONCLUSION, _CLAUSE_END).finditer(body)
    clause = next((found for found in ends if found.lastgroup), None)
    sentence = _SENTENCE_END.split(body, maxsplit=1)[0]
    hinges = (language.find(words, sentence, 1) for words in (Words.HINGE, Words.DEFINES, Words.BECAUSE))
    hinge = min((found.end() for found in hinges if found), default=0)
    cuts = clause.end() if clause and clause.lastgroup == "end" else 0, hinge
    for cut in filter(None, cuts if is_conditional else reversed(cuts)):
        opening, rest = body[:cut].rstrip(), body[cut:]
        answer = page.plain(rest.partition("\n")[0] or rest)
        echoes = len(content_words(answer) & content_words(page.note.name)) * 3 >= len(content_words(answer))
        # Anything could follow "such as", and "X is best," does not say that a reason is wanted.
        justifies = opening.endswith(",") and language.opens(Words.REASON, rest)
        says_more = "$" in answer or (language.telling_words(answer) and not echoes)
        is_long_enough = len(MASK.sub(" x ", opening).split()) >= 4 and language.telling_words(page.plain(opening))
        if is_long_enough and says_more and not (justifies or language.ends(Words.INSTANCE, opening)):
            return _closed(opening)
    return ""
