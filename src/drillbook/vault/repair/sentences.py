"""Where a title, a sentence or a paragraph ended, in masked text that has lost its line breaks."""

import re

from drillbook.syntax.spans import CLOSE, OPEN

_QUESTION_WORDS = (
    "What|Why|How|When|Where|Which|Who|Whose|Is|Are|Does|Do|Did|Can|Could|Should|Would|Will|"
    "Define|Derive|State|Name|Give|List|Explain|Describe|Prove|Show|Write|Compute|Find|Compare"
)
_STARTERS = (
    f"{_QUESTION_WORDS}|The|A|An|This|That|These|Those|There|Here|We|You|It|They|If|In|For|To|Let|Given|Suppose|"
    "Since|As|So|Now|Then|Thus|Therefore|Hence|Finally|Next|First|Note|Consider|Every|Each|Any|By|With|Use|Using"
)
STARTER = re.compile(rf"(?<= )(?:{_STARTERS})\b")
_QUESTION_WORD = re.compile(rf"(?<= )(?:{_QUESTION_WORDS})\b")
_SENTENCE_END = re.compile(rf"(?<!\b[a-z]\.[a-z])(?<!\bvs)(?<!\bcf)(?<!\betc)[.!?][\"”’)*]* +(?=[^\sa-z(\d]|{OPEN})")
# A capital after a formula or a bracket, with no full stop between them, began a new line.
_UNPUNCTUATED = re.compile(
    rf"(?<=[{CLOSE})]) (?=[A-Z][a-z]+,? |A [a-z]|\*\*[A-Z])|(?<=[a-z\d]) (?=(?:{_STARTERS}) [a-z])"
)
_PREMISE = re.compile(r"(?:Let|Given|Suppose|Consider|Assume) ")
_MINOR_WORDS = frozenset("a an and as at by for from in is of on or the to vs vs. via with & - – —".split())


def sentence_starts(text: str) -> list[int]:
    return [found.end() for found in _SENTENCE_END.finditer(text)]


def lost_breaks(text: str) -> list[int]:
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
        if word[:1].islower() and word not in _MINOR_WORDS:
            # A title in Title Case has run out, so its last capital began the sentence.
            if capitals := [earlier for earlier in range(1, position) if opens(earlier)]:
                return capitals[-1]
        elif opens(position) and any(w[:1].islower() and w not in _MINOR_WORDS for w in words[1:position]):
            return position
    return 1


def start_of_question(text: str, follows_answer: bool) -> int:
    """Where the question begins, in text that ends with one."""
    text = text.rstrip(" ?")
    asked = [found.start() for found in _QUESTION_WORD.finditer(text)]
    sentences = sentence_starts(text)
    last = sentences[-1] if sentences else 0
    if last in asked or not (later := [start for start in asked if start > last]):
        start = last or (max(lost_breaks(text), default=0) if follows_answer else 0)
    else:
        start = later[0]
    earlier = [position for position in ([] if follows_answer else [0]) + sentences if position < start]
    if earlier and _PREMISE.match(text, earlier[-1]):
        return earlier[-1]
    if not start and follows_answer:
        capitals = [found.start() for found in re.finditer(r"(?<= )[A-Z]", text)]
        return capitals[-1] if capitals else text.rfind(" ") + 1
    return start
