"""A formula's tokens as a drill reads them: TP is one name, sen is a sine, and a bare sum runs over the data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.words import DrillWords
from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.cursor import Cursor, text_of
from drillbook.maths.syntax.tokens import Token, word_of
from drillbook.maths.syntax.tree import NotUnderstood
from drillbook.notes.analysis.rows import LINKS
from drillbook.notes.analysis.statements import Statement, split_formula, statements_of
from drillbook.notes.language import any_language

ANGLE_LETTERS = (r"\theta", r"\phi", r"\varphi", r"\alpha", r"\beta", r"\gamma")
_ABBREVIATIONS = frozenset("TP TN FP FN SE SD SS MS df std var avg err acc lr pH".split())
_OTHER_SPELLINGS = {
    **{"sen": r"\sin", "senh": r"\sinh", "arcsen": r"\arcsin", "tg": r"\tan", "tgh": r"\tanh", "arctg": r"\arctan"},
    **{"ctg": r"\cot", "cotg": r"\cot", "cotan": r"\cot", "cosec": r"\csc"},
}
_BEFORE_ONE_LETTER = frozenset(("_", "^", *lexicon.DECORATIONS))


def statements_in(tex: str, note: Surroundings) -> list[Statement]:
    """The analysis's own, unless a drill reads the tokens otherwise. The note decides which letters are one name."""
    split = split_formula(tex)
    tokens = list(split.tokens)
    if any(spelling in tex for spelling in _OTHER_SPELLINGS):
        tokens = _with_usual_functions(tokens)
    if r"\sum" in tex or "1" in tex:
        tokens = _with_plain_sums(tokens)
    tokens = _with_words_joined(_with_letters_joined(tokens, note))
    return split.statements if tokens == split.tokens else statements_of(tokens, tex)


def triples(tokens: Sequence[Token]) -> Iterator[tuple[str, str, str]]:
    """The text of each token with those of the next two, which are empty at the end."""
    texts = [*(token.text for token in tokens), "", ""]
    return zip(texts, texts[1:], texts[2:], strict=False)


def _with_usual_functions(tokens: Sequence[Token]) -> list[Token]:
    """sen θ is sin θ, and tg θ no product of three letters."""
    changed: list[Token] = []
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.text.isalpha())]
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        spelled = _OTHER_SPELLINGS.get("".join(token.text for token in run))
        if spelled and following and following[0].text in ("(", *ANGLE_LETTERS):
            changed.append(Token(spelled, run[0].start, run[-1].end))
        else:
            changed += (
                Token(_OTHER_SPELLINGS.get(word_of(each.text), each.text), each.start, each.end) for each in run
            )
    return changed


def _with_plain_sums(tokens: Sequence[Token]) -> list[Token]:
    """In statistics, a bare sum runs over the data x. P(1 + r) is a product."""
    has_indices = any(text == "_" and not {*"ijkn"}.isdisjoint(after) for text, *after in triples(tokens))
    changed: list[Token] = []
    for token, (text, following, third) in zip(tokens, triples(tokens), strict=True):
        changed.append(token)
        if text == r"\sum" and following not in ("_", "^") and not has_indices:
            changed += (Token("_", token.end, token.end), Token("x", token.end, token.end))
        elif text in ("P", "E") and (following, third) == ("(", "1"):
            changed.append(Token(r"\cdot", token.end, token.end))
    return changed


def _with_letters_joined(tokens: list[Token], note: Surroundings) -> list[Token]:
    """TP is one quantity, and IR two."""
    runs: list[list[Token]] = []  # of letters with no space between them
    for token in tokens:
        is_glued = runs and runs[-1][-1].end == token.start and token.text.isalpha() and runs[-1][-1].text.isalpha()
        if is_glued and not (len(runs) > 1 and len(runs[-1]) == 1 and runs[-2][-1].text in _BEFORE_ONE_LETTER):
            runs[-1].append(token)
        else:
            runs.append([token])
    if len(runs) == len(tokens):
        return tokens
    alone = {run[0].text for run in runs if len(run) == 1} | note.names
    joined: list[Token] = []
    for at, run in enumerate(runs):
        if len(run) > 1 and _is_one_name(runs, at, alone, note):
            joined.append(Token(rf"\text{{{''.join(token.text for token in run)}}}", run[0].start, run[-1].end))
        else:
            joined += run
    return joined


def _is_one_name(runs: list[list[Token]], at: int, alone: set[str], note: Surroundings) -> bool:
    """RC is a product in a note on RC circuits, since R and C stand `alone` there too."""
    letters = "".join(token.text for token in runs[at])
    if [run[-1].text for run in runs[max(0, at - 2) : at]] == ["_", "{"]:
        return False
    is_left = not at and len(runs) > 1 and runs[1][0].text in (*LINKS, "_", "(") and letters not in ("PV", "pV")
    is_defined = letters in note.left_sides and not is_left
    is_a_word = (letters in alone or len(letters) > 2) and not set(letters) <= alone
    if letters in _ABBREVIATIONS or (letters.isupper() and (is_defined or is_a_word)):
        return True
    may_be_one = alone.isdisjoint(letters) and letters[0] not in "dD"
    return may_be_one and note.explains(letters + _subscript_in(runs[at + 1 : at + 12]))


def _subscript_in(following: list[list[Token]]) -> str:
    rest = Cursor([token for run in following for token in run])
    with suppress(NotUnderstood):
        return "_" + text_of(rest.argument()) if rest.accept("_") else ""
    return ""


def _with_words_joined(tokens: list[Token]) -> list[Token]:
    """Words in a row are one name too."""
    joined: list[Token] = []
    for is_a_name, group in groupby(tokens, _is_part_of_a_name):
        run = list(group)
        if is_a_name and run[1:]:
            run = [Token(rf"\text{{{' '.join(word_of(token.text) for token in run)}}}", run[0].start, run[-1].end)]
        joined += run
    return joined


def _is_part_of_a_name(token: Token) -> bool:
    word = word_of(token.text) if token.text[-1] == "}" else ""
    return bool(word) and word == word.strip() and not any_language().pattern(DrillWords.JOINS_A_REMARK).match(word)
