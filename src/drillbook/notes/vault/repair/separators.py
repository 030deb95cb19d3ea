"""The separators of flashcards in a flattened line."""

import re

from drillbook.notes.markdown.spans import CLOSE, OPEN

# Between two letters, `::` may be code. Beside a space, a formula or the end of a question it is not.
_CERTAIN = (
    rf"(?<=[ ?？.)*\"”{CLOSE}]):::?(?![:=])|(?<!:):::?(?=[ *{OPEN}])|：：：?|"
    r"(?<= )(?:\?\??|？？?)(?= )(?! +(?:::|[?？]{1,2} ))"
)
_SEPARATOR = re.compile(_CERTAIN)
_ANY_SEPARATOR = re.compile(rf"{_CERTAIN}|(?<=\w):::?(?=[^\s:=])")
_AFTER_A_QUESTION = re.compile(r"[?？][*_\"”)]* ?(?::::?|：：)|[?？] [?？]{1,2} ")
_SPACED = re.compile(r"(?<=\S) :::? (?=\S)")
_CODE_OR_FIELD = re.compile(
    r"\b(?:std|boost|cv|torch|self)::|\w::\w++[(<]|(?<=\w)(?:::\w++){2,}|"
    r"\[[^\[\]:]*+::[^\[\]]*+\]|\([\w -]++::|\{\{c\d++::[^{}]*+"
)


def separators_in(text: str, unspaced: bool = False) -> list[re.Match[str]]:
    """`unspaced`: the note's cards are written as `term::meaning`."""
    text = _CODE_OR_FIELD.sub(lambda found: "x" * len(found[0]), text)
    is_spaced = not unspaced or _SPACED.search(text) is not None
    return list((_SEPARATOR if is_spaced else _ANY_SEPARATOR).finditer(text))


def cards_run_together(text: str, is_tagged: bool) -> int:
    """How many cards the masked line holds, if there are plainly several. Otherwise 0."""
    asked, spaced = len(_AFTER_A_QUESTION.findall(text)), len(_SPACED.findall(text))
    cards = len(separators_in(text, is_tagged))
    if asked > 1 or (cards > 2 and (is_tagged or (asked and spaced > 2))):
        return max(asked, cards)
    # Several spaced ones are also how Haskell is written, so there must be a sentence for each.
    is_long = text.count("?") > 1 or len(text) > 200
    return spaced if spaced > 1 and is_long and len(re.findall(rf"[.?!{CLOSE}] [A-Z]", text)) >= spaced - 1 else 0
