"""Each line of an aligned derivation is asked from the lines before it."""

import re
from collections.abc import Iterator

from drillbook.cards.derived.displays import Display
from drillbook.cards.derived.draft import Draft, row_fact
from drillbook.cards.derived.equations import has_symbols, is_lone_symbol, is_particular
from drillbook.cards.derived.signals import Signal, that_hold
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.model import limits
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.language import Words

_RELATION = (
    r"(?:=|<|>|\\(?:le|leq|ge|geq|approx|equiv|propto|iff|implies|Rightarrow|Leftrightarrow|overset|stackrel)\b)"
)
_CONTINUES = re.compile(rf"(?:[\s&]|\\[,;: ]|\\q?quad)*+{_RELATION}")
_REASON = re.compile(
    r"(?:&&|&?\\q?quad\b)\s*+(\(?\\text\w*\{(?! *(?:for|if|where|and|or|hvis)\b).*?)(?:\\tag\{[^{}]*\})?\s*$"
)
_WRAPS = re.compile(r"(?:[\s&]|\\[,;: ]|\\q?quad)*+(?:[-+]|\\(?:cdot|times)\b)")
_LONGEST_LEAD_IN = 300  # characters
_MANY_ROWS = 4


def _parted(row: str) -> tuple[str, str]:
    """A row, and the reason that is written at its end."""
    found = _REASON.search(row)
    return (row[: found.start()], found[1].strip()) if found else (row, "")


def derivation_rows(page: Page, display: Display) -> list[str]:
    is_announced = page.language.has(Words.DERIVATION, f"{page.context(display.row)[-1]} {display.lead_in[-200:]}")
    is_announced = is_announced or page.seeks_held_cards  # its heading may have said so
    return _rows(display.span.text, is_announced) or _rows(display.expanded, is_announced)


def _rows(formula: str, is_announced: bool) -> list[str]:
    """The rows, if each follows from the one before; none for a list of separate equations.

    `is_announced`: the words around it say that something is being derived or solved.
    """
    environment, body = tex.unwrap(tex.without_comments(formula))
    rows: list[str] = []
    for row in tex.rows_of(body) if environment else ():
        if rows and _WRAPS.match(row) and row.lstrip().startswith("&"):
            rows[-1] += rf" \\ {row}"
        else:
            rows.append(row)
    continuing = sum(_CONTINUES.match(row) is not None for row in rows[1:])
    one_subject = len({tex.fingerprint(row.partition("=")[0]) for row in rows}) == 1
    one_subject = one_subject and not all(r"\iff" in row for row in rows)  # that is a list of equivalences
    # An equation may be transformed as a whole, each row with a left side of its own; then it is numbered.
    numbered = all(tex.tag_of(row).isdigit() for row in rows) and len(rows) > 2
    # A list may name each of its rules, but only a derivation has a reason on every row except the first.
    reasons = [bool(_parted(row)[1]) for row in rows]
    reasoned = len(rows) > 2 and not reasons[0] and 2 * sum(reasons) > len(rows) - 1
    lefts = [row.partition("=")[0] for row in rows]
    rearranged = (
        is_announced and len(rows) > 2 and all("=" in row for row in rows) and not all(map(is_lone_symbol, lefts))
    )
    is_chain = 2 * continuing > len(rows) - 1 and not any("vdots" in row and "matrix" not in row for row in rows)
    return (
        rows
        if len(rows) > 1 and (one_subject or is_chain or reasoned or rearranged or (numbered and continuing))
        else []
    )


def aligned_steps(page: Page, display: Display, rows: list[str], is_worked: bool) -> Iterator[Draft]:
    reason = ""
    has_only_numbers = not any(has_symbols(row.partition("=")[2]) for row in rows)
    if is_worked or (has_only_numbers and not page.seeks_held_cards):
        reason = "it is a calculation with particular numbers"
    elif len(rows) > limits.DERIVATION_ROWS * (2 if page.seeks_held_cards else 1):
        reason = f"it has more than {limits.DERIVATION_ROWS} rows"
    if reason:
        page.skip("step", display.row, display.span.text, reason)
        return
    remarks = [page.markdown(display.remark(tex.tag_of(row))) if tex.tag_of(row) else "" for row in rows]
    remarks = [
        remark or (reason and f"${reason}$") for remark, (_, reason) in zip(remarks, map(_parted, rows), strict=True)
    ]
    said = page.plain(display.lead_in)
    lead_in = page.markdown(display.lead_in) if len(said) <= _LONGEST_LEAD_IN and not said[:1].islower() else ""
    for index, row in enumerate(rows[1:], start=1):
        remark, prompts = remarks[index], [Prompt(Ask.NEXT_LINE)]
        if remark:
            prompts.append(Prompt(Ask.REMARK, remark))
        elif tex.fingerprint(row) not in tex.fingerprint(rows[-1]):
            # With no remark, only the goal says which of many true lines is wanted.
            prompts.append(Prompt(Ask.LEADS_TO, _aligned(rows[-1:])))
        is_remarked = bool(tex.tag_of(row) and display.remark(tex.tag_of(row)))
        only_writes_out = re.search(r"\\[cl]?dots", row) and r"\sum" in rows[index - 1]
        signals = {
            Signal.STEP_WITH_REMARK: is_remarked,
            Signal.STEP_WITH_REASON: remark and not is_remarked,
            Signal.STEP_WITH_GOAL: not remark,
            Signal.NO_SINGLE_MOVE: only_writes_out or not all(map(_is_one_move, rows[index - 1 : index + 1])),
            Signal.MANY_STEPS: len(rows) > _MANY_ROWS and not remark,
            Signal.PARTICULAR: is_particular(row),
        }
        # The first row says what is being worked on, and the last where it stands.
        shown = rows[:index] if index < 3 else [rows[0], r"&\;\;\vdots", rows[index - 1]]
        yield Draft(
            "step",
            display.row,
            display.row + 1,
            "\n\n".join(filter(None, [lead_in, _aligned(shown)])),
            _aligned([row]),
            that_hold(signals),
            tuple(prompts),
            facts={row_fact(display.row) + f" {index}"},
            line=display.span.line,
            whole_question="\n\n".join(filter(None, [lead_in, _aligned(rows[:index])])),
        )


def _is_one_move(row: str) -> bool:
    """A row of several equations could stop anywhere, and a statement of logic has many equivalents."""
    return len(tex.split_at(_parted(row)[0], ("=",))) <= 3 and not re.search(r"\\(?:forall|exists)", row)


def _aligned(rows: list[str]) -> str:
    return "$$\\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}$$"
