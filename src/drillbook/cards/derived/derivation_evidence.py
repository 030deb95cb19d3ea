"""What a note must show before its derivation card enters the deck: a finished argument that stands alone."""

import re
from collections.abc import Callable

from drillbook.cards.derived.derivation_text import ArgumentText, text_of_line
from drillbook.maths.syntax import tex
from drillbook.model import limits
from drillbook.notes.analysis.arguments.argument import Evidence
from drillbook.notes.analysis.arguments.display_rows import goes_on, is_a_consequence, relates, sides_of, symbols_of
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.language import Words, word_count

_MOST_WORDS = 260
_LONGEST_HEADING = 16  # words and formulas
_FEWEST_LINES = 4  # after the claim or the start
_MOST_UNEXPLAINED_SYMBOLS = 2  # of a claim with no hypothesis
_NUMBERED = r"{}\.?\s*\(?(\d+(?:[.-]\d+)*)"
_NUMBER_OF_AN_EQUATION = re.compile(r"(?<=[a-z,] )\$?\((\d+(?:\.\d+)*|\\?\*+|\\star|\\ast)\)|\\(?:eq)?ref\{([^{}]*)\}")
# A tag, a title or an item.
_MAY_HOLD_A_NUMBER = re.compile(r"\\(?:tag|label)\*?\{[^{}]*\}|^\*\*[^*\n]+\*\*|^\W*\d+[.)]", re.MULTILINE)
_ITEM = re.compile(r"^[ *_]*(?:- |\(?(?:\d|[a-d]|[ivIV]{1,3})[.)])| \(?i{1,3}\) ", re.MULTILINE)
_EQUIVALENCE = re.compile(r"\\(?:iff|Leftrightarrow|Longleftrightarrow)(?![A-Za-z])|[⇔⟺]")
_DISPLAY, _DISPLAY_ENDED = re.compile(r"\$\$.*?\$\$", re.DOTALL), "$$."
_NEXT_SENTENCE = re.compile(r"[.\n]\s+[*_]*(\w)")
_NO_TEXT = re.compile(r"!\[|```|~~~|<img")
_INTO_ITS_NOTE = re.compile(r"\[\[#|\]\(#|\[\^\w+\]")  # a link or a footnote
_UNMARKED = {
    Evidence.TEXT_ABOVE: "No theorem is marked above this proof, so the front may not say exactly what is proved.",
    Evidence.LAST_WORDS_ABOVE: "No theorem is marked above this proof, so Drillbook had to guess what it proves.",
    Evidence.PART_OF_A_PROOF: "It proves only a part of the claim, and may lean on the other parts.",
    Evidence.LINKED: "The note does not say what is derived here, so the last line may not be a result worth deriving.",
    Evidence.STRETCH: "The formulas build on each other, but Drillbook guessed where the argument starts and ends.",
    Evidence.TASK: "It is set as a task, and nothing marks the text below it as the proof.",
}


def a_marked_task(read: ArgumentText) -> str:
    """The note marks what is proved or derived."""
    return _UNMARKED.get(read.argument.evidence, "")


def titles_above(read: ArgumentText) -> str:
    """No heading on its front is a paragraph, as one is that has a rule straight below it."""
    page = read.page
    headings = (each.text for each in page.document.headings_above(read.argument.title_row))
    sizes = (word_count(page.plain(text, maths=False)) + len(read.formulas(text)) for text in headings)
    is_met = all(size <= _LONGEST_HEADING for size in sizes)
    return "" if is_met else "A heading above it is a passage of text, which may give the answer away."


def one_sitting(read: ArgumentText) -> str:
    """It is no more than one would write out in a review."""
    is_met = len(read.argument.lines) <= limits.LINES_OF_ONE_CARD and word_count(read.words) <= _MOST_WORDS
    return "" if is_met else "It is long for one card."


def all_in_writing(read: ArgumentText) -> str:
    """No part of it is a picture, an embed or code, which we cannot read."""
    shown = read.page.markdown(f"{read.argument.given}\n{read.text}" if read.argument.is_a_proof else read.text)
    return "A part of it is a picture, an embed or code." if _NO_TEXT.search(shown) else ""


def standing_alone(read: ArgumentText) -> str:
    """It speaks of no figure and no other passage, in words, by a link or by a number, and is no "Claim 2"."""
    argument, language = read.argument, read.language
    # In a calculation, "above" mostly means an earlier line.
    said = f"{read.given_words} {read.words}" if argument.is_a_proof else read.given_words
    lacks_a_figure = language.has(ArgumentWords.FIGURE, f"{read.given_words} {read.words}") and (
        "![" not in read.page.markdown(argument.given)
    )
    is_inside_a_proof = language.pattern(ArgumentWords.STEP_OF_A_PROOF, _NUMBERED).match(read.given_words)
    is_linked = _INTO_ITS_NOTE.search(read.page.markdown(read.text))
    is_met = not (language.has(ArgumentWords.OUTSIDE, said) or lacks_a_figure or is_linked or _cites_by_number(read))
    is_met &= not is_inside_a_proof
    return "" if is_met else "It refers to something that is not on the card."


def nothing_left_open(read: ArgumentText) -> str:
    """It has no gap, and its writer neither hedges nor passes over a part."""
    argument, language = read.argument, read.language
    is_hedged = argument.is_a_proof and (
        language.has((ArgumentWords.HEDGES, Words.PERSONAL), read.words) or "?" in read.given_words + read.words
    )
    is_open = (
        argument.has_a_gap or is_hedged or "??" in read.words or language.has(ArgumentWords.UNFINISHED, read.words)
    )
    return "It may be a sketch, or leave a part out." if is_open else ""


def a_single_claim(read: ArgumentText) -> str:
    """Of a list or an equivalence, a note often proves only some, and we cannot tell which."""
    given = read.argument.given
    has_parts = (
        len(_ITEM.findall(given)) > 1
        or read.language.has((ArgumentWords.IFF, ArgumentWords.SEVERAL_CLAIMS), read.given_words)
        or any(map(_EQUIVALENCE.search, read.formulas(given)))
        or _goes_on_after_its_conclusion(read)
        or _concludes_twice(read)
    )
    return (
        "Its claim has several parts, and the proof may not cover all."
        if read.argument.is_a_proof and has_parts
        else ""
    )


def a_stated_setting(read: ArgumentText) -> str:
    """A claim about several symbols says "let", "if" or "for all". Otherwise the text around it says what they are."""
    formulas = read.formulas(read.argument.given)
    is_met = (
        not read.argument.is_a_proof
        or read.language.has((Words.PREMISE, ArgumentWords.EVERY), read.given_words)
        or any(r"\forall" in each for each in formulas)
        or len(set().union(*map(symbols_of, formulas))) <= _MOST_UNEXPLAINED_SYMBOLS
    )
    return "" if is_met else "Its claim has no hypothesis, so the front may not say what its symbols are."


def several_steps(read: ArgumentText) -> str:
    """A calculation may be shorter if its writer numbers its steps, holds its result up, or names every move."""
    argument = read.argument
    is_laid_out = not argument.is_a_proof and (
        argument.evidence is not Evidence.ANNOUNCED
        or all(read.language.has(Words.MOVE, line.hint) for line in read.lines)
    )
    is_met = is_laid_out or len(read.lines) >= _FEWEST_LINES
    return "" if is_met else "It has few steps, and may be only a remark."


def a_link_at_each_line(read: ArgumentText) -> str:
    """Under a bare "Derivation", or beside rows that are no chain, words must say that a formula follows."""
    evidence = read.argument.evidence
    is_a_chain = any(line.maths and (goes_on(line.maths) or is_a_consequence(line.maths)) for line in read.lines)
    if evidence is not Evidence.ANNOUNCED and (evidence is not Evidence.EXPLAINED or is_a_chain):
        return ""
    starts = (f"{line.hint} {line.before}" for line in read.lines if line.maths and not goes_on(line.maths))
    said = filter(None, (read.page.plain(text, maths=False) for text in starts))
    is_met = all(
        read.language.has((Words.MOVE, ArgumentWords.FOLLOWS), words)
        or (evidence is Evidence.EXPLAINED and _is_a_reason(read, words))
        for words in said
    )
    return "" if is_met else "Nothing says that each of its formulas follows from those before it."


def an_end_at_the_claim(read: ArgumentText) -> str:
    """A proof's last line states its claim, or says that it is proved. A closing square alone shows too little."""
    if not read.argument.is_a_proof:
        return ""
    language, words = read.language, read.page.plain(text_of_line(read.lines[-1]), maths=False)
    is_restated = language.has(ArgumentWords.THEREFORE, words) and (
        language.telling_words(language.without(ArgumentWords.FOLLOWS, words))
        & language.telling_words(read.given_words)
    )
    is_reached = is_restated or language.has(ArgumentWords.CONCLUDES, words) or _ends_in_a_claimed_formula(read)
    is_met = is_reached and not language.has(ArgumentWords.STILL_TO_COME, words)
    return "" if is_met else "Its last line does not state the claim, so the proof may be unfinished."


def a_goal_from_the_front(read: ArgumentText) -> str:
    """The front brings in each symbol of the goal."""
    is_met = read.argument.evidence is Evidence.MARKED_RESULT or not read.new_symbols
    return "" if is_met else "Its goal has symbols that its start has not, so the front may not give all that you need."


# Each gives nothing if the note shows it, and else the reason why the card is only suggested.
NEEDED_FOR_THE_DECK: list[Callable[[ArgumentText], str]] = [
    a_marked_task,
    titles_above,
    one_sitting,
    all_in_writing,
    standing_alone,
    nothing_left_open,
    a_single_claim,
    a_stated_setting,
    several_steps,
    a_link_at_each_line,
    an_end_at_the_claim,
    a_goal_from_the_front,
]


def _goes_on_after_its_conclusion(read: ArgumentText) -> bool:
    """Whether a new sentence follows the claim's last "then" and its last display."""
    given = _DISPLAY.sub(_DISPLAY_ENDED, read.page.markdown(read.argument.given))
    marks = [found.end() for found in read.language.find_all(Words.THEN, given)]
    last = max(given.rfind(_DISPLAY_ENDED), *marks, -1)
    return last >= 0 and any(found[1].isupper() for found in _NEXT_SENTENCE.finditer(given, last))


def _is_a_reason(read: ArgumentText, words: str) -> bool:
    """Words beside a row are a reason, and not its name, if they open like one or speak of a symbol."""
    return read.language.opens(ArgumentWords.GIVES_A_REASON, words) or "$" in words


def _concludes_twice(read: ArgumentText) -> bool:
    """Whether a sentence with a new hypothesis follows a "then"."""
    language, given = read.language, _DISPLAY.sub(_DISPLAY_ENDED, read.page.markdown(read.argument.given))
    first = language.find(Words.THEN, given)
    starts = (found.start(1) for found in _NEXT_SENTENCE.finditer(given, first.end())) if first else ()
    return any(given[at].isupper() and language.opens(Words.PREMISE, given[at:]) for at in starts)


def _cites_by_number(read: ArgumentText) -> bool:
    """Whether it uses "Lemma 3" or "(2)", and shows nothing that has this number."""
    argument, page = read.argument, read.page
    text = f"{argument.given}\n{read.text}"
    numbers = read.language.pattern((Words.THEOREM, ArgumentWords.NUMBERED_THING), _NUMBERED).findall(read.words)
    numbers += ["".join(found) for found in _NUMBER_OF_AN_EQUATION.findall(page.plain(text))]
    maths = " ".join(line.maths.tex for line in (argument.start, *argument.lines) if line and line.maths)
    shown = " ".join(_MAY_HOLD_A_NUMBER.findall(f"{page.markdown(text)} {maths}"))
    return any(number not in shown for number in numbers)


def _ends_in_a_claimed_formula(read: ArgumentText) -> bool:
    """Whether the last line arrives at one end of the claim's last relation, and some line has the other end."""
    stated = read.formulas(read.argument.given)
    claimed = next((each for each in reversed(stated) if relates(each)), stated[-1] if stated else "")
    if not relates(claimed) and len(symbols_of(claimed)) < 2:
        return False
    reached = read.formulas_of_line(read.lines[-1])
    if tex.fingerprint(claimed) in map(tex.fingerprint, reached):
        return True
    sides = sides_of(claimed)
    ends = {*sides[:1], *sides[-1:]}
    arrivals = {side for each in reached if relates(each) for side in sides_of(each)[-1:]}
    written = {side for line in read.lines for each in read.formulas_of_line(line) for side in sides_of(each)}
    return bool(ends & arrivals) and ends <= written
