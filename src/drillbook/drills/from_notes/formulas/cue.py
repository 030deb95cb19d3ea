"""The user's words by which a drill says which formula it means: its title, and the cue that opens each question."""

import re

from drillbook.drills.from_notes.formulas.placement import StatedFormula
from drillbook.drills.from_notes.found import LONGEST_TITLE
from drillbook.drills.words import DrillWords, either
from drillbook.model.problems import shorten
from drillbook.notes.language import any_language

_WORDS_OF_A_SENTENCE = 4  # fewer are taken for a name


def title_of(stated: StatedFormula) -> str:
    """The first line of the formula's name if that is short and plain, or else its heading."""
    opening = _opening(stated)
    is_plain = 0 < len(opening) <= LONGEST_TITLE and not re.search(r"[$*\[]", opening)
    return opening if is_plain else shorten(stated.headings[-1].rstrip(":."), LONGEST_TITLE)


def cue_of(stated: StatedFormula) -> str:
    """The words led into the formula, and now stand alone. Where they cannot be closed, dots stand for the formula."""
    if stated.is_in_a_flashcard:  # whose question stands alone as it is
        question = stated.name.rstrip(":= ")
        return f"{question}." if question[-1:].isalnum() else question
    heading, _, lead = stated.name.partition("\n\n")
    cue = lead if lead.strip("*_.: ").lower() == heading.lower() else stated.name
    closed, last = _without_its_lead_in(cue), cue.rstrip(" :,").rpartition("\n")[2]
    is_a_title = last in stated.headings or (stated.card and stated.card.kind == "callout" and last == _opening(stated))
    is_a_name = is_a_title or last.istitle() or last.endswith(("*", ".")) or ": " in last
    is_a_sentence = not is_a_name and len(last.split()) >= _WORDS_OF_A_SENTENCE
    if closed.endswith(last) and (is_a_sentence or any_language().pattern(DrillWords.DANGLING, r"{}\Z").search(last)):
        return f"{closed} …"
    return f"{closed}." if closed[-1:].isalnum() or closed.endswith((")", "$", "]", "*")) else closed


def _opening(stated: StatedFormula) -> str:
    return stated.name.partition("\n")[0].strip("*_:. ")


def _without_its_lead_in(cue: str) -> str:
    """Such as ", which is given by:"."""
    which, verb, by = map(either, (DrillWords.RELATIVE, DrillWords.LEADS_ON, DrillWords.LEADS_ON_TO))
    return re.sub(rf"(?:,? (?:{which} )?{verb}(?: (?:\w+ ){{0,3}}?{by})?)?[\s:,.]*\Z|:(?=\*\*\Z)", "", cue)
