"""Where a flashcard's question begins, in masked text that has run into the answer before it."""

import re

from drillbook.notes.markdown.spans import CLOSE, OPEN
from drillbook.notes.vault.repair.sentences import MINOR_WORDS, QUESTION_WORDS, STARTERS, sentence_starts

_MORE_QUESTION_WORDS = (
    "Whom|Was|Were|Has|Have|Must|Calculate|Evaluate|Simplify|Solve|Expand|Express|Sketch|Outline|Summari[sz]e|"
    "Identify|Distinguish|Contrast|Justify|True or false|Wer|Wie|Warum|Wann|Welche[mnrs]?|Quel(?:le)?s?|Pourquoi|"
    "Comment|Что|Как|Почему|Какой|Чем"
)
_PREMISES = "Let|Given|Suppose|Consider|Assume|Say|Imagine"
_LEAD_INS = "On|At|Under|From|After|Before|During|Between|Among|Without|According|Roughly|Besides"
# A colon, a comma or an opening mark shows that the sentence goes on.
_GAP = r"(?<![:,(\"“–—/=-] )(?<= )"
_ASKS = re.compile(rf"{_GAP}(?:[*_]*(?:{QUESTION_WORDS}|{_MORE_QUESTION_WORDS})\b|¿)")
_OPENS_BY_ASKING = re.compile(rf"[*_]*(?:{QUESTION_WORDS}|{_MORE_QUESTION_WORDS})\b|¿")
_OBJECTS = r"the|an?|all|one|two|three|four|five|some|and|that|how|why|it|\w+'s"
_IS_A_NOUN = re.compile(rf"(?:State|List|Name|Will|Show)\b(?! (?:{_OBJECTS})\b| [A-Z\d{OPEN}])")
_PREMISE = re.compile(rf"{_GAP}(?:{_PREMISES}) ")
# Signs of a lost line break, the surest first. The first three may overrule a full stop further back.
_BREAKS = (
    re.compile(rf"{_GAP}(?:(?!A )(?:{STARTERS}|{_PREMISES}|{_LEAD_INS}) |(?<![a-z] )A [a-z{OPEN}])"),
    re.compile(rf"(?:(?<=[{CLOSE})] )|(?<=\*\* ))(?:\*\*)?[A-Z][a-z]++['’]?s?+[*,]* "),
    re.compile(r"(?<=[a-z]{4}\. )(?<!prox\. )(?<!resp\. )[a-z]"),
    re.compile(r"(?<= )(?:\*\*)?[^\W\d_a-zß-ÿа-я][^\W\dA-Z]*+['’-]?\w*+,? "),
    re.compile(rf"(?<={CLOSE} ){OPEN}"),
    re.compile(r"(?<= )(?:what|why|how|when|where|which|who|define|state)\b"),
    re.compile(rf"(?<= )(?:{OPEN}|[A-Z])"),
)
# "How fast is it?" and "Why?", but not "What does it mean that…?", nor "What is a cam, and why is it used?".
_POINTS_BACK = re.compile(
    r"(?:(?:[A-Z][a-z]*+ (?:[a-z]++ ){0,3}?)?(?:[Ii]ts?|[Tt]hey|[Tt]heir|them|[Tt]his|[Tt]hese|[Hh]e|[Ss]he|[Hh]is|her)"
    r"\b(?!.*\b(?:to|that|for|when|if|means?|called)\b)|(?:Why(?: not)?|How so|True or false|Explain(?: why)?)\W*+$)"
)
_SETS_A_SCENE = re.compile(rf"(?:{_PREMISES}|You (?:have|are given|roll|toss|draw)) ")
_INTRODUCED = re.compile(r"(?:An?|Two|Three) ([a-z]++(?: [a-z]++)?)")
_KNOWN = re.compile(r"\b[Tt]he ([a-z]++)\b(?! of\b)")
_LEADING_ON = MINOR_WORDS - {"a", "on", "in", "is"}  # no answer ends with one of these
_LONGEST_QUESTION = 1500  # characters


def start_of_question(text: str, follows_answer: bool) -> int:
    """In text that ends with a question. If it `follows_answer`, that answer opens it."""
    offset = max(0, len(text) - _LONGEST_QUESTION)
    text = text[offset:].rstrip(" ?？")
    # Two spaces are what is left of a blank line, unless they are typed after every full stop.
    if text.count("  ") == 1 and (gap := text.find("  ")) > 0:
        return offset + gap + 2
    starts = [0, *sentence_starts(text), len(text)]
    first = len(starts) - 2
    while first and text[starts[first - 1] : starts[first]].rstrip(' *)"”').endswith(("?", "？")):
        first -= 1  # an answer seldom ends by asking
    start = _start_within(text, starts[first], starts[first + 1], follows_answer and not first)
    if start == starts[first] and first:
        premises = [found.start() for found in _PREMISE.finditer(" " + text, starts[first - 1] + 1, start)]
        start = next((at - 1 for at in premises if at > 1 or not follows_answer), start)
    # The answer keeps its first sentence at least.
    while start == starts[first] and first > follows_answer and _leans_on(text, starts[first - 1], start):
        first -= 1
        start = starts[first]
    return offset + start


def _leans_on(text: str, sentence: int, question: int) -> bool:
    """Whether the question cannot be understood without the sentence before it."""
    if _POINTS_BACK.match(text, question) or _SETS_A_SCENE.match(text, sentence):
        return True
    subject = _INTRODUCED.match(text, sentence, question)
    introduced = set(subject[1].split() if subject else ())
    new = introduced - set(re.findall(r"[a-z]+", text[:sentence].lower())) - MINOR_WORDS
    return not new.isdisjoint(_KNOWN.findall(text, question))


def _follows(words: frozenset[str], text: str, position: int) -> bool:
    return not words.isdisjoint(text[max(0, position - 20) : position].split()[-1:])


def _start_within(text: str, start: int, end: int, opens_with_answer: bool) -> int:
    """Of one sentence, which may be two that no full stop parts."""
    for asks in _ASKS.finditer(text, start + 1, end):
        if not (_follows(_LEADING_ON, text, asks.start()) or _IS_A_NOUN.match(text, asks.start())):
            return asks.start()
    if not opens_with_answer and (not start or _OPENS_BY_ASKING.match(text, start)):
        return start
    for sign in _BREAKS if opens_with_answer else _BREAKS[:3]:
        for found in sign.finditer(text, start + 1, end):
            if not _follows(MINOR_WORDS, text, found.start()):
                return found.start()
    if not opens_with_answer:
        return start
    return text.rfind(" ", 0, end - 1) + 1
