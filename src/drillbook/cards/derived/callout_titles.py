"""What a callout's title says: a number, a sort of statement, a name, or a whole claim. All text here is masked."""

import re

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.page import Page
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.notes.language import Words, any_language, word_count
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.words import content_words

STATED = ("definition", "theorem", "formula")  # the meanings of callouts that state something
_NUMBER = r"(?:[A-Z]\.?)?\d[\d.]*+[a-z]?\b|[IVX]+\b(?:\.\d+)*"
_NUMBERING = re.compile(rf"[*_]*([^\W\d]+)\.?(?: *(?:{_NUMBER})\.?)?[*_]*(?: *[:：.–—-]+[*_]* *| *(?=[(（])|$)")
_ANY_NUMBER = re.compile(rf"(?<![A-Za-z])(?:{_NUMBER})|\((?:[a-z]|[ivx]+)\)")
_NUMBER_AS_A_FORMULA = re.compile(r"\$(?:\\left)?\([\d. ]+(?:\\right)?\)\$")
_IN_BRACKETS = re.compile(r"[(（]((?:[^()（）]|\([^()]*\))*)[)）][*_]*[.:：]?")
_HYPHENATED = re.compile(r"[^\W\d]-[^\W\d]")  # as "Little-o" is
_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）")
_RELATION = re.compile(
    r"[=<>]|\\(?:iff|implies|equiv|forall|[lg]eq?|in|cong|subseteq|Rightarrow|Leftrightarrow)(?![A-Za-z])"
)
_SORTS = (Words.DEFINITION, Words.THEOREM, CardWords.SORT_OF_STATEMENT)
# Types that say nothing of what the callout holds. A tip or a warning with the name of a law is about that law.
_PLAIN_TYPES = ("note", "info", "important", "abstract", "summary", "tldr")
_LONGEST_NAME, _LONGEST_EPITHET, _SHORTEST_CLAIM = 12, 4, 3  # words
_OPENING = 120  # characters of a definition, in which its term is sought


def telling_title(page: Page, title: str, meaning: str, body: str) -> str:
    """The title less "Theorem 2.1:"; nothing if no subject is left.

    A word such as "Image" names no subject, unless it is the title of a definition that opens with it.
    """
    title = page.masked.without(title, "tag", "block_id").strip()
    if (numbering := _NUMBERING.match(title)) and _is_a_sort(numbering[1]):
        title = title[numbering.end() :].strip()
        title = bracketed[1] if (bracketed := _IN_BRACKETS.fullmatch(title)) else title
    text = page.plain(title)
    if _NUMBER_AS_A_FORMULA.fullmatch(text):
        return ""
    if "$" in text or (text.endswith("?") and word_count(text) > 3):
        return title
    name = any_language().without(_SORTS, _ANY_NUMBER.sub(" ", text)) if meaning in STATED else text
    if page.language.telling_words(name) or (meaning in STATED and _HYPHENATED.search(name)):
        return title
    words = {word for word in content_words(name) if word.isalpha() and len(word) > 1}
    return title if meaning == "definition" and words and words <= content_words(page.plain(body)[:_OPENING]) else ""


def _is_a_sort(word: str) -> bool:
    return word.lower() in DEFAULT_MEANINGS or any_language().is_only(_SORTS, word)


def result_named_by(page: Page, callout: Block) -> str:
    """The word "law" for a plain callout with the title "Ohm's law" or "Law of cosines"; or nothing."""
    if any_language().is_only(CardWords.NAMED_RESULT, callout.info):
        return callout.info if telling_title(page, callout.text, "theorem", "") else ""
    language, title = page.language, _ASIDE.sub("", page.plain(callout.text, maths=False)).strip(" .:")
    if callout.info not in _PLAIN_TYPES or not (found := language.find(CardWords.NAMED_RESULT, title)):
        return ""
    before, after = title[: found.start()], title[found.end() :]
    speaks_of_it = language.has((CardWords.ABOUT_A_RESULT, Words.PROOF, Words.DERIVATION, Words.MOVE), before)
    ends_its_name = not after or (not before and after.startswith(":")) or language.opens(CardWords.OF_WHAT, after)
    is_a_name = ends_its_name and word_count(before) <= _LONGEST_EPITHET and not is_a_sentence(page, callout.text)
    has_a_subject = language.telling_words(before + after) and not language.has((Words.PROOF, Words.EXAMPLE), after)
    return found[0].lower() if is_a_name and has_a_subject and not speaks_of_it and "?" not in title else ""


def is_a_sentence(page: Page, title: str) -> bool:
    """Whether a title is a sentence, such as "Every field is a ring", and no name."""
    language, words = page.language, _ASIDE.sub("", page.plain(title, maths=False))
    length = word_count(words) + len(page.masked.spans_in(title, "maths", "display"))
    has_a_verb = language.has(CardWords.VERB_OF_A_CLAIM, words) or language.opens(CardWords.OPENS_A_CLAIM, words)
    is_named_so = language.ends(CardWords.NAMED_RESULT, words)
    return length > _LONGEST_NAME or (has_a_verb and length >= _SHORTEST_CLAIM and not is_named_so)


def asserts_a_formula(page: Page, title: str) -> bool:
    """Whether a title has an equation or an implication that is not the object of a word, as in "Roots of $p = 0$"."""
    pieces = MASK.split(title)
    for before, number in zip(pieces[::2], pieces[1::2], strict=False):
        span = page.masked.spans[int(number)]
        is_an_object = page.language.ends((CardWords.OF_WHAT, CardWords.ABOUT_A_RESULT), before) or before.endswith("(")
        is_a_claim = _RELATION.search(span.text) or span.text.strip() == r"\to"
        if span.kind in ("maths", "display") and is_a_claim and not is_an_object:
            return True
    return "⇒" in title
