"""Cuts a statement where its reader could go on from memory. All text here is masked."""

import re

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.page import Page
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.words import content_words

_CLAUSE_END = r"\([^()]*+\)|(?P<end>[,:，](?= |\n|$)| (?=(?![A-Z]){} ))|(?P<stop>[.!?](?= |\n|$)|\n)"
_SENTENCE_END = re.compile(r"[.!?] |\n")
_LONGEST_HYPOTHESIS = 400  # characters
_END_OF_A_CONDITION = r"(?:,? (?=(?![A-Z]){} )\w+|,) "
_LONGEST_CONDITION, _LONGEST_SUBJECT, _LONGEST_RULE = 25, 6, 60  # words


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


def opening_of_a_rule(page: Page, body: str) -> str:
    """Of "When A, then B is C", all up to "is"; or nothing.

    Many things follow from a condition. With its subject and verb, the front says which of them is wanted.
    """
    language, sentence = page.language, _SENTENCE_END.split(body, maxsplit=1)[0]
    if not language.opens(CardWords.OPENS_A_RULE, sentence) or not _is_a_short_fact(page, body):
        return ""
    ends = list(language.pattern(CardWords.BEFORE_A_CONCLUSION, _END_OF_A_CONDITION).finditer(sentence))
    # Without a "then", a second comma leaves open where the condition ends.
    end = next((end for end in ends if end[0] != ", "), ends[0] if len(ends) == 1 else None)
    if end is None or not _is_a_general_condition(page, sentence[: end.start()]):
        return ""
    verb = language.find((CardWords.VERB_OF_A_CONCLUSION, CardWords.VERB_OF_ADVICE), sentence, end.end())
    if verb is None or not _says_what_is_concluded(page, sentence[end.end() : verb.start()], verb[0]):
        return ""
    opening, rest = sentence[: verb.end()], page.plain(sentence[verb.end() :])
    is_news = language.telling_words(rest) - content_words(page.plain(opening)) or re.search(r"[$\d]", rest)
    return _closed(opening) if is_news and not language.opens(Words.EVASIVE, rest) else ""


def _is_a_short_fact(page: Page, body: str) -> bool:
    words = page.plain(body, maths=False)
    is_an_aside = "?" in words or "http" in body or page.language.has((Words.PERSONAL, Words.ASIDE), words)
    is_one_paragraph = "\n" not in body and not body.startswith(("- ", "* ", "+ ", "1"))  # a list answers much more
    return (
        is_one_paragraph
        and not is_an_aside
        and word_count(words) <= _LONGEST_RULE
        and not page.masked.spans_in(body, "fence", "embed")
    )


def _is_a_general_condition(page: Page, condition: str) -> bool:
    language, words = page.language, page.plain(condition, maths=False)
    leans = language.has((Words.PRONOUN, Words.ELSEWHERE, Words.INSTANCE, CardWords.WISH), words)
    named = len(language.telling_words(language.without(CardWords.OPENS_A_RULE, words)))
    has_a_subject = named + len(page.masked.spans_in(condition, "maths")) > 1
    return has_a_subject and not leans and word_count(words) <= _LONGEST_CONDITION


def _says_what_is_concluded(page: Page, subject: str, verb: str) -> bool:
    """ "The mean is" and "we should" do. "It is" and "we have" could be followed by anything."""
    language, words = page.language, page.plain(subject)
    if language.is_only(CardWords.ANYBODY, words):
        return language.is_only(CardWords.VERB_OF_ADVICE, verb)
    is_vague = language.opens((CardWords.STAND_IN, CardWords.ANYBODY, Words.MID_THOUGHT), words)
    is_one_phrase = word_count(subject) <= _LONGEST_SUBJECT and not language.has(Words.RELATIVE, words)
    return is_one_phrase and not is_vague and bool("$" in words or language.telling_words(words))
