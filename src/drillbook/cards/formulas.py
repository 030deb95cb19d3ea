"""A display formula with a cue becomes a card: the cue and the left side ask, the right side answers."""

import re
from collections import Counter
from typing import NamedTuple

from drillbook.cards import cues
from drillbook.cards.callout_prompts import Unfair
from drillbook.cards.displays import Display
from drillbook.cards.page import Page
from drillbook.maths import tex

_EQUALS = ("=", r"\coloneqq", r"\triangleq", r"\equiv", r"\approx", r"\doteq", r"\propto", r"\sim")
_EQUIVALENCES = (r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")
_INEQUALITIES = (r"\le", r"\leq", r"\ge", r"\geq", r"\leqslant", r"\geqslant")
_IMPLICATIONS = (r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\therefore", r"\Updownarrow", r"\Downarrow")
_GAPS = (",", ";", r"\quad", r"\qquad", r"\land", r"\wedge", r"\\")
_SYMBOL = re.compile(
    r"\\(?:[dt]?frac|sqrt|cdot|times|left|right|text\w*\{[^}]*\}|begin\{\w+\}|end\{\w+\})|(\\?[A-Za-z]+)"
)
_SENTENCE_START = re.compile(r"(?<=[.!?]) +(?=[A-Z*\ufdd0])|\n")
_LABEL = re.compile(r"\*\*[^*]{3,80}\*\*:?")
_LONGEST_CUE = 360
_LONGEST_ANSWER = 320


class Equation(NamedTuple):
    left: str
    relation: str
    right: str


def add_formulas(page: Page, formulas: list[Display], expanded: dict[int, str]) -> None:
    """`expanded` holds each formula's TeX with its macros expanded, by its place in `formulas`."""
    held = {
        tex.fingerprint(part) for _, _, card in page.cards for part in re.split(r"\$+", card.back + "$" + card.front)
    }
    equations: dict[int, Equation | Unfair] = {}
    for index in expanded:
        try:
            equations[index] = _equation(formulas[index].span.text, expanded[index])
        except Unfair as reason:
            equations[index] = reason

    def question(index: int, equation: Equation) -> tuple[tuple[str, ...], str]:
        return page.context(formulas[index].row), tex.fingerprint(equation.left)

    rivals = Counter(question(index, found) for index, found in equations.items() if isinstance(found, Equation))
    asked = set()
    for index, equation in equations.items():
        display = formulas[index]
        try:
            if isinstance(equation, Unfair):
                raise equation
            if tex.fingerprint(display.span.text) in held:
                raise Unfair("a card already holds it")
            cue = _cue(page, display, equation, rivals[question(index, equation)] > 1)
            if (key := (cue, *question(index, equation))) in asked:
                raise Unfair("another formula has the same cue and left side")
        except Unfair as reason:
            page.skip("formula", display.row, display.span.text, str(reason))
            continue
        asked.add(key)
        held.add(tex.fingerprint(display.span.text))
        front = f"{cue}\n\n$${equation.left} {equation.relation} \\;?$$".lstrip()
        back = f"$${display.span.text.strip()}$$\n\n{page.markdown(display.legend)}".rstrip()
        ids = page.masked.spans_in(page.document.lines[display.row], "block_id")
        details = {"line": display.span.line, "block_id": ids[-1].text if ids else ""}
        page.add("formula", display.row, display.row + 1, front, back, **details)


def _equation(written: str, expanded: str) -> Equation:
    _split(expanded)  # a macro may hide a second statement
    equation = _split(written)
    if not any(_SYMBOL.findall(equation.right)) and not (any(_SYMBOL.findall(equation.left)) and r"\boxed" in written):
        is_identity = len(tex.fingerprint(equation.left)) > 12 and len(re.findall(r"\d", equation.left)) < 3
        if not is_identity or tex.fingerprint(equation.right) == "0":
            raise Unfair("its right side is only numbers")
    if len(re.findall(r"\d\d|\d[.,]\d|[3-9]", re.sub(r"[\^_](?:\{[^{}]*\}|\d)", "", written))) > 3:
        raise Unfair("it is a calculation with particular numbers")
    if len(tex.fingerprint(equation.right)) > _LONGEST_ANSWER or len(tex.fingerprint(equation.left)) > 120:
        raise Unfair("it is too long to recall as one answer")
    return equation


def _split(formula: str) -> Equation:
    body = tex.unwrap(tex.unbox(tex.without_layout(tex.without_comments(formula))))[1]
    if len(tex.rows_of(body)) > 1:
        raise Unfair("it has several rows")
    body = "".join(tex.split_at(body, ("&", r"\\"), brackets=False)[::2])
    for relations in (_EQUIVALENCES, _EQUALS, _INEQUALITIES):
        left, *rest = tex.split_at(body, relations)
        if rest:
            break
    else:
        raise Unfair("it is not an equation")
    relation, right = rest[0], "".join(rest[1:]).strip()
    if left.rstrip().endswith(":"):
        left, relation = left.rstrip().rstrip(":"), ":" + relation
    if not tex.fingerprint(left) or not tex.fingerprint(right) or left.lstrip().startswith(("+", r"\cdot")):
        raise Unfair("it continues another formula")
    is_equivalence = relation in _EQUIVALENCES
    several = len(rest) > 2 and (is_equivalence or any(len(tex.split_at(part, _GAPS)) > 1 for part in rest[1:-1:2]))
    if several or len(rest) > 6 or len(tex.split_at(body, _IMPLICATIONS)) > 1:
        raise Unfair("it holds several statements")
    return Equation(left.strip(), relation, right)


def _cue(page: Page, display: Display, equation: Equation, has_rival: bool) -> str:
    """Markdown that says which formula is wanted. It is empty where the heading, in the context line, says so."""
    label = re.sub(r"\\text\w*|[{}$]", "", tex.tag_of(display.span.text))
    boxed = r"\boxed" in display.span.text
    if (display.worked or display.argued) and not boxed:
        raise Unfair("it is a line of a worked example or a proof")
    if cues.word_count(label) and cues.telling_words(label):
        return label
    lead_in = _lead_in(page, display.lead_in)
    words = page.plain(lead_in, maths=False)
    if tex.fingerprint(equation.right) in map(tex.fingerprint, re.split(r"[$=]", page.plain(lead_in))):
        raise Unfair("the text before it gives it away")
    last_sentence = _SENTENCE_START.split(words)[-1]
    leans = cues.POINTS_BACK.search(last_sentence) or cues.OPENS_MID_THOUGHT.match(words)
    if cues.WORKED.search(words) and not boxed and re.search(r"(?i)example|e\.g|eks", words):
        raise Unfair("it is a line of a worked example or a proof")
    if cues.telling_words(words) and not leans:
        return page.markdown(lead_in)
    heading = page.context(display.row)[-1]
    if boxed or (display.opens_section and not leans and not has_rival):
        named = [part for part in page.context(display.row) if cues.telling_words(part)]
        if named and not re.match(r"(?i)step\b", heading):
            return named[-1] if named[-1] == heading else f"{named[-1]}: {heading}"
        if boxed:
            return heading
    raise Unfair("nothing before it says which formula is wanted")


def _lead_in(page: Page, paragraph: str) -> str:
    """The last sentences of the paragraph, as many as fit a cue."""
    sentences = _SENTENCE_START.split(paragraph.strip()[-4000:])
    kept = sentences[-1:]
    for sentence in reversed(sentences[:-1]):
        if _LABEL.fullmatch(kept[0]) or len(page.plain(" ".join([sentence, *kept]))) > _LONGEST_CUE:
            break
        kept.insert(0, sentence)
    return " ".join(kept)
