"""For each meaning of a callout, which part asks and which part answers. All text here is masked."""

import re
from collections.abc import Callable
from typing import NamedTuple

from drillbook.cards.derived.callout_titles import STATED
from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.clauses import hypothesis_of, opening_clause, opening_of_a_rule
from drillbook.cards.derived.signals import Signal
from drillbook.cards.derived.terms import STRESSED
from drillbook.cards.page import Page
from drillbook.cards.written.reverse import is_question
from drillbook.model.card import CannotMakeCard
from drillbook.model.card_kinds import DEFAULT_MEANINGS, MEANT_AS_CARDS, full_name
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.language import Words, word_count
from drillbook.notes.words import content_words

_LABEL = re.compile(
    r"[ \t-]*(?:[❌✗✘✅✓✔]\ufe0f? *|\*\*([^*\n]{1,40}?)(?::\*\*|\*\*:|(?<=\?)\*\*) *|([A-Z][a-z]+(?: [a-z]+)?): +)"
)
_CROSS, _TICK = re.compile("[❌✗✘]"), re.compile("[✅✓✔]")
_SOLUTION_TYPE = re.compile(r"> ?\[!(?:answer|solution|success|check|done)", re.IGNORECASE)
_TITLED_CALLOUT = r"> ?\[![^\]]*+\][+-]? *{}"
_CHOICE = re.compile(r" *(?:[-*+] |\d[.)] |[*(]*[A-Ha-h][.):])")
_SECOND_CHOICE = re.compile(r"^[- *(]*[bB][.):]|^- \[ \]", re.MULTILINE)
_FOLDED = r"> ?\[!(?!(?i:hint|help))[^\]]*+\]-(?! *{})"
_TICKED = re.compile(r"^( *[-*+] \[)[xX](?=\])", re.MULTILINE)
_A_FORMULA_OR_THREE_WORDS = r"\$|(?:\w+\W+){2}\w|[^\x00-\u2fff]{4}"
_LONGEST_TERM = 4  # words
RESULT = "result"  # the type of a callout whose title names a law or the like, for which we have no type


class CalloutText(NamedTuple):
    """The parts of a callout, or of a statement that is read as one."""

    type: str
    meaning: str
    title: str  # empty unless it names a subject
    body: str
    row: int
    has_twin: bool = False  # another of its kind and title stands under the same heading


class CalloutSides(NamedTuple):
    """How a callout is asked."""

    question: str
    answer: str
    form: Signal
    prompts: tuple[Prompt, ...] = ()  # none where the user's words ask by themselves
    subject: str = ""
    known_as: str = ""  # the question by which the ledger knows it, where that is not the one shown


def _heading(page: Page, callout: CalloutText) -> str:
    named = [part for part in page.context(callout.row) if page.language.telling_words(part)]
    return named[-1] if named else page.note.name


def statement_sides(page: Page, callout: CalloutText) -> CalloutSides:
    """A definition, a theorem or a formula is asked by its title, if it has one of its own."""
    is_known = DEFAULT_MEANINGS.get(callout.type) in STATED or callout.type == RESULT
    sort = full_name(callout.type).lower() if is_known else callout.meaning
    if not callout.title or callout.has_twin:
        return _untitled_statement(page, callout, sort)
    title, words = callout.title, page.plain(callout.title, maths=False)
    form = Signal.TITLED_DEFINITION if callout.meaning == "definition" else Signal.TITLED_THEOREM
    if is_question(page.plain(title)):
        return CalloutSides(title, callout.body, form)
    if word_count(title) > 4 and page.language.has(Words.IS, words):
        return CalloutSides(title, callout.body, form, (Prompt(PromptKind.EXPLAIN),), title)
    return CalloutSides(title, callout.body, form, (Prompt(PromptKind.STATE, sort),), title)


def _untitled_statement(page: Page, callout: CalloutText, sort: str) -> CalloutSides:
    """The heading stays its question, by which the ledger knows it. The body supplies what tells it from others."""
    heading, is_a_definition = callout.title or _heading(page, callout), callout.meaning == "definition"
    if sides := (_by_its_term if is_a_definition else _by_its_hypothesis)(page, callout, heading, sort):
        return sides
    if callout.has_twin:
        raise CannotMakeCard("Nothing tells this callout from another under the same heading. Give it a title.")
    form = Signal.UNTITLED_DEFINITION if is_a_definition else Signal.UNTITLED_THEOREM
    return CalloutSides(
        heading, callout.body, form, () if is_question(heading) else (Prompt(PromptKind.STATE, sort),), heading
    )


def _by_its_term(page: Page, callout: CalloutText, heading: str, sort: str) -> CalloutSides | None:
    body, state = callout.body, Prompt(PromptKind.STATE, sort)
    stressed = (found["term"] or found["lined"] for found in STRESSED.finditer(body[:600]))
    if not (terms := list(dict.fromkeys(term for term in stressed if page.language.telling_words(page.plain(term))))):
        return None
    term, all_terms = terms[0], ", ".join(terms)  # later stresses are as often a part of the answer
    if callout.has_twin:
        return CalloutSides(all_terms, body, Signal.DEFINITION_BY_TERM, (state,), all_terms)
    opening = content_words(page.plain(body.partition("\n")[0])[:60]) - content_words(page.plain(all_terms))
    if page.language.telling_words(heading) <= opening or word_count(page.plain(term)) > _LONGEST_TERM:
        return None
    is_the_heading = content_words(page.plain(term)) <= content_words(heading)
    hint = () if is_the_heading else (Prompt(PromptKind.QUOTE, f"**{page.markdown(term)}**"),)
    return CalloutSides(heading, body, Signal.DEFINITION_BY_TERM, (*hint, state), term)


def _by_its_hypothesis(page: Page, callout: CalloutText, heading: str, sort: str) -> CalloutSides | None:
    if not (hypothesis := hypothesis_of(page, callout.body)):
        return None
    form, complete = Signal.THEOREM_BY_HYPOTHESIS, Prompt(PromptKind.COMPLETE, sort)
    if callout.has_twin:
        return CalloutSides(f"{hypothesis} …", callout.body, form, (complete,))
    return CalloutSides(
        heading, callout.body, form, (Prompt(PromptKind.QUOTE, f"{page.markdown(hypothesis)} …"), complete)
    )


def _question(page: Page, callout: CalloutText) -> CalloutSides:
    """A question is asked by its title, by the question that opens it, or else by its first paragraph."""
    if quiz := _quiz(page, callout):
        return quiz
    title, body, form = "" if callout.has_twin else callout.title, callout.body, Signal.CALLOUT_QUESTION
    if is_question(page.plain(title)):
        return CalloutSides(title, body, form)
    question, rest = _opening_question(body)
    if title and not (question and rest):
        return CalloutSides(title, body, Signal.TITLED_REMARK)
    if not question and callout.type in ("intuition", "mnemonic") and not callout.has_twin:
        return CalloutSides(
            _heading(page, callout), body, Signal.TITLED_REMARK, (Prompt(PromptKind.RECALL, callout.type),)
        )
    if not question:
        question, _, rest = body.partition("\n\n" if "\n\n" in body else "\n")
        form = Signal.EXAMPLE
    if not question.strip() or not rest.strip():
        raise CannotMakeCard("The callout has a question, but no answer below it.")
    return CalloutSides(_paragraphs(title, question), rest.strip("\n"), form)


def _quiz(page: Page, callout: CalloutText) -> CalloutSides | None:
    """All above an answer that is nested or labelled is asked, the choices too. A tick on a choice is an answer."""
    lines = callout.body.split("\n")
    choices = _rows_of_choices(page, callout, lines)
    cut = _start_of_answer(page, lines, choices)
    asked, answer = "\n".join(lines[:cut]).strip(), "\n".join(lines[cut:])
    if _TICKED.search(asked) and "[ ]" in asked:
        asked, answer = _TICKED.sub(r"\1 ", asked), callout.body
    title = "" if callout.has_twin else callout.title
    # Under a title that asks, prose above "Solution:" is as often the start of the answer.
    is_labelled_late = is_question(title) and not choices and answer[:1] != ">"
    if not (asked and answer) or is_labelled_late:
        return None
    form = Signal.ASKED_FOR if choices and choices[1] < cut else Signal.CALLOUT_QUESTION
    return CalloutSides(_paragraphs(title, asked), answer, form)


def _rows_of_choices(page: Page, callout: CalloutText, lines: list[str]) -> list[int]:
    """The rows of a list of two or more, if something says that one is to be chosen."""
    rows, text = [row for row, line in enumerate(lines) if _CHOICE.match(line)], f"{callout.title}\n{callout.body}"
    if len(rows) < 2:
        return []
    asks_to_choose = page.language.pattern(CardWords.CHOOSE, "(?m:^){}").search(text)
    return rows if asks_to_choose or callout.type in MEANT_AS_CARDS or _SECOND_CHOICE.search(text) else []


def _start_of_answer(page: Page, lines: list[str], choices: list[int]) -> int:
    """The row that is marked as the answer, or else the first folded callout below the choices, or else the end."""
    titled = page.language.pattern(CardWords.SOLUTION_TITLE, _TITLED_CALLOUT)
    labelled = page.language.pattern(CardWords.SOLUTION_LABEL, "[*_]*{}[*_]*:")
    for row, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        is_a_first_choice = _CHOICE.match(line) and following.lstrip("*").startswith("B:")  # "A:" is then no label
        if not is_a_first_choice and (_SOLUTION_TYPE.match(line) or titled.match(line) or labelled.match(line)):
            return row
    below_choices = range(choices[1] + 1, len(lines)) if choices else ()
    folded = (row for row in below_choices if page.language.pattern(CardWords.HINT, _FOLDED).match(lines[row]))
    return next(folded, len(lines))


def _opening_question(body: str) -> tuple[str, str]:
    """Up to the question mark of the first paragraph."""
    paragraph = body.partition("\n\n")[0]
    marks = [found.end() for found in re.finditer(r"[?？][*_\"”]*(?=\s|$)", paragraph[:400])]
    first_line = len(paragraph.partition("\n")[0])
    cut = max((mark for mark in marks if mark <= first_line), default=marks[0] if marks else 0)
    return body[:cut], body[cut:].strip()


def _label(line: str) -> str:
    return found[0] if (found := _LABEL.match(line)) else ""


def _mistake(page: Page, callout: CalloutText) -> CalloutSides:
    """A mistake is asked by the belief that is labelled as wrong, quoted, or followed by a correction."""
    lines, language = callout.body.split("\n"), page.language
    labels = [_label(line) for line in lines]
    wrong = (at for at, label in enumerate(labels) if _CROSS.search(label) or language.has(Words.WRONG, label))
    start = next((at for at in wrong if not language.has(Words.ASKS_WHY, labels[at])), None)
    is_corrected = any(_TICK.search(label) or language.has(Words.RIGHT, label) for label in labels[1:])
    quoted = re.match(r"[*_]*[\"“][^\"”]+[\"”][*_.]*", callout.body)
    if start is None and quoted:
        belief, rest = quoted[0], callout.body[quoted.end() :].strip()
    elif start is not None or (not labels[0] and is_corrected):
        start = start or 0
        end = next((i for i in range(start + 1, len(lines)) if labels[i] or not lines[i].strip()), start + 1)
        belief = "\n".join(lines[start:end])[len(labels[start]) :]
        rest = "\n".join(lines[:start] + lines[end:]).strip("\n")
    elif callout.title:
        # Unlabelled, the body may be stating the truth, which must never be called wrong.
        return CalloutSides(callout.title, callout.body, Signal.TITLED_REMARK, (Prompt(PromptKind.NAME_THE_MISTAKE),))
    else:
        raise CannotMakeCard('The callout does not mark what is wrong. Put that in quotes, or after "**Wrong:**".')
    answer = _paragraphs(_in_bold(callout.title), rest)
    return CalloutSides(belief.strip(), answer, Signal.ASKED_FOR, (Prompt(PromptKind.FIND_THE_FLAW),))


def _example(page: Page, callout: CalloutText) -> CalloutSides:
    """An example is asked by its setup, and answered by its working."""
    lines, language = callout.body.split("\n"), page.language
    labelled = language.has(Words.SETUP, _label(lines[0]))
    marked_end = next((i for i, line in enumerate(lines) if i and language.has(Words.WORKING, _label(line))), None)
    end = marked_end or _end_of_setup(page, lines)
    setup, working = "\n".join(lines[:end]).strip("\n"), "\n".join(lines[end:]).strip("\n")
    if callout.title and not working.strip() and not re.search(r"[$\d?]", page.plain(setup)):
        return _remark(page, callout)
    if not working.strip() or not page.plain(setup) or any(line.startswith("#") for line in lines):
        raise CannotMakeCard("The example is not one task followed by its working, so it cannot be split in two.")
    task = page.plain(f"{callout.title} {setup}", maths=False)
    if not (labelled or marked_end or "?" in task or language.has(Words.TASK, task)):
        if callout.title and word_count(callout.title) <= _LONGEST_TERM:
            return _remark(page, callout)  # the type was chosen for its colour
        raise CannotMakeCard("The example does not open with a task or a question.")
    if not (labelled or marked_end or re.search(r"[$\d?]", page.plain(setup))):
        raise CannotMakeCard("The example opens with a task, but with no numbers or formulas to work on.")
    form = Signal.ASKED_FOR if labelled and (marked_end or callout.type == "example") else Signal.EXAMPLE
    return CalloutSides(_paragraphs(_in_bold(callout.title), setup), working, form, (Prompt(PromptKind.WORK_THROUGH),))


def _end_of_setup(page: Page, lines: list[str]) -> int:
    """The first line of text, with the formula that it introduces."""
    has_givens = re.search(r"[$\d]", page.plain(lines[0])) and lines[0].rstrip("*_ ").endswith((".", "?"))
    following = next((i for i in range(1, len(lines)) if lines[i].strip()), None)
    return following + 1 if following and not has_givens and page.masked.sole_span(lines[following]) else 1


def _remark(page: Page, callout: CalloutText) -> CalloutSides:
    """Any other callout is asked by its title, by its opening clause, or else by the heading above it."""
    language, body = page.language, callout.body
    title, words = page.plain(callout.title), page.plain(body, maths=False)
    unlinked = page.plain(page.masked.without(body, "link"))
    if not re.search(_A_FORMULA_OR_THREE_WORDS, unlinked):
        raise CannotMakeCard("The callout holds little but links or pictures.")
    if not (callout.title or callout.has_twin or opening_clause(page, body)) and word_count(words) > 5:
        heading = _heading(page, callout)
        return CalloutSides(heading, body, Signal.UNTITLED_REMARK, (Prompt(PromptKind.EXPLAIN),), heading)
    if not callout.title or callout.has_twin:
        return _completion(page, body)
    if is_question(title):
        return _quiz(page, callout) or CalloutSides(callout.title, body, Signal.CALLOUT_QUESTION)
    if not page.plain(page.masked.without(body, "fence")):
        raise CannotMakeCard("The callout holds only code, and its title is not a question.")
    if "!" in title or language.has(Words.CLAIM, title):
        # A title such as "No negative weights" is the answer, so the reason is asked, if there is one.
        has_reason = language.has(Words.REASON, words) and not title.endswith("!")
        is_bare = ("$" not in unlinked and word_count(words) < 25) or title.endswith("!") or not words.strip(" .")
        if is_bare and not has_reason and opening_clause(page, body):
            return _completion(page, body)
        if has_reason or is_bare:
            return CalloutSides(callout.title, body, Signal.TITLED_REMARK, (Prompt(PromptKind.WHY),))
    if body.startswith("1. "):
        ask = PromptKind.STEPS
    elif not words.strip(" ."):
        ask = PromptKind.STATE_IN_SYMBOLS
    else:
        ask = PromptKind.WARNING if callout.type in ("warning", "caution", "attention") else PromptKind.EXPLAIN
    return CalloutSides(callout.title, body, Signal.TITLED_REMARK, (Prompt(ask),), callout.title)


def _completion(page: Page, body: str) -> CalloutSides:
    if not (opening := opening_clause(page, body)):
        raise CannotMakeCard("The callout has no title that names its subject, so there is nothing to ask by.")
    if rule := opening_of_a_rule(page, body):
        return CalloutSides(f"{rule} …", body, Signal.STATES_A_RULE, known_as=f"{opening} …")
    return CalloutSides(f"{opening} …", body, Signal.COMPLETION)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _in_bold(title: str) -> str:
    return title and f"**{title.replace('**', '')}**"


SIDES_BY_MEANING: dict[str, Callable[[Page, CalloutText], CalloutSides]] = {
    "definition": statement_sides,
    "theorem": statement_sides,
    "formula": statement_sides,
    "question": _question,
    "mistake": _mistake,
    "example": _example,
    "note": _remark,
    "none": _remark,
}
