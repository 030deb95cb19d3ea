"""Where a title, a sentence or a paragraph ended, in masked text that has lost its line breaks."""

import re

from drillbook.notes.markdown.spans import CLOSE, OPEN

QUESTION_WORDS = (
    "What|Why|How|When|Where|Which|Who|Whose|Is|Are|Does|Do|Did|Can|Could|Should|Would|Will|"
    "Define|Derive|State|Name|Give|List|Explain|Describe|Prove|Show|Write|Compute|Find|Compare"
)
STARTERS = (
    f"{QUESTION_WORDS}|The|A|An|This|That|These|Those|There|Here|We|You|It|They|If|In|For|To|Let|Given|Suppose|"
    "Since|As|So|Now|Then|Thus|Therefore|Hence|Finally|Next|First|Note|Consider|Every|Each|Any|By|With|Use|Using"
)
STARTER = re.compile(rf"(?<= )(?:{STARTERS})\b")
_SENTENCE_END = re.compile(
    rf"(?<!\b[a-z]\.[a-z])(?<!\bvs)(?<!\bcf)(?<!\betc)[.!?][\"”’)*]* +(?=[^\sa-z(\d]|{OPEN})|[。！？] +"
)
# A capital after a formula or a bracket, with no full stop between them, began a new line.
_UNPUNCTUATED = re.compile(
    rf"(?<=[{CLOSE})]) (?=[A-Z][a-z]+,? |A [a-z]|\*\*[A-Z])|(?<=[a-z\d]) (?=(?:{STARTERS}) [a-z])"
)
MINOR_WORDS = frozenset("a an and as at by for from in is of on or the to vs vs. via with & - – —".split())


def sentence_starts(text: str) -> list[int]:
    """Where a sentence begins after another has ended."""
    return [found.end() for found in _SENTENCE_END.finditer(text)]


def lost_breaks(text: str) -> list[int]:
    """Where a sentence seems to begin though no mark has ended the last."""
    return [found.end() for found in _UNPUNCTUATED.finditer(text)]


def split_title(text: str) -> tuple[str, str]:
    """A heading, and the paragraph that ran into it."""
    head = text[:300].split(" ")
    if len(head) <= 10 and not text.endswith((".", ":", "!")) and not sentence_starts(text):
        return text, ""
    cut = _end_of_title(head)
    return " ".join(head[:cut]), text[len(" ".join(head[:cut])) :].strip()


def _end_of_title(words: list[str]) -> int:
    def opens(position: int) -> bool:
        return words[position].lstrip('*"“=')[:1].isupper() or words[position].startswith((OPEN, "**"))

    for position, word in enumerate(words[1:16], start=1):
        if words[position - 1].endswith("?") or word.startswith("**"):
            return position
        if STARTER.fullmatch(" " + word, 1) and not words[position - 1].endswith((":", ".")):
            return position
        if word[:1].islower() and word not in MINOR_WORDS:
            # A title in Title Case has run out, so its last capital began the sentence.
            if capitals := [earlier for earlier in range(1, position) if opens(earlier)]:
                return capitals[-1]
        elif opens(position) and any(w[:1].islower() and w not in MINOR_WORDS for w in words[1:position]):
            return position
    return 1
