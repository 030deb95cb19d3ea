"""Cuts a display into the rows that are uncovered one by one, and says what a run of rows comes to."""

import re
from collections.abc import Sequence

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import is_letter, tokenize
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.aligned_lines import aligned_lines
from drillbook.notes.analysis.arguments.argument import Maths
from drillbook.notes.analysis.arguments.words import ArgumentWords
from drillbook.notes.analysis.derivations import Derivation, DerivationLine
from drillbook.notes.analysis.rows import ARROWS, EQUALS, RELATIONS, ROUGHLY, ROW_BREAK
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.analysis.symbols import without_scripts
from drillbook.notes.language import any_language

_SIGNS = (EQUALS, ROUGHLY, r"\le", r"\leq", r"\ge", r"\geq")
_WRITTEN_ARROWS = (*ARROWS, r"\Rightarrow", r"\Leftrightarrow", r"\Longrightarrow", r"\Longleftrightarrow")
_FEWEST_SIGNS = 3  # of a chain that is cut
_HALF_A_SIGN = (":", "!", "<", ">", r"\not")
_DIRECTIONS = ({ROUGHLY}, {"<", r"\le"}, {">", r"\ge"}, {r"\subset", r"\subseteq"}, {r"\propto"})
_LOOSE_ENDS = re.compile(r"\A(?:[\s&]|\\\\(?:\[[^\]]*\])?)+|(?:\s|(?<!\\)&|\\\\(?:\[[^\]]*\])?|\\q?quad|\\[,;: ])+\Z")
_SIGN_AT_THE_END = re.compile(r"(?<=\S)\s*=\Z")
_TO_BE_CONTINUED = re.compile(r"=\s*(?:\\[lc]?dots|\.\.\.|\?)\s*\Z")
_WORDS = re.compile(r"\(?\s*\\(?:text\w*|mbox)\s*\{([^{}\\]*)\}\s*\)?[.,]?")
_LAST_WORDS = re.compile(r"\\(?:text|mbox)\s*\{([^{}\\]*)\}[.,]?\s*\Z")
_TAG = re.compile(r"\\tag\*?\s*\{(?:[^{}]|\{[^{}]*\})*+\}|\\(?:nonumber|notag)\b")
_LABEL_OF_A_TAG = 4  # characters; a longer tag is a reason
_NO_VARIABLES = frozenset(("d", "e", "i", r"\pi", r"\Delta", r"\delta"))


def rows_of_display(formula: FormulaId, written: str, aligned: Derivation | None) -> list[Maths]:
    """One for each line of an aligned derivation and each link of a long chain. Any other display is one row."""
    if aligned:
        return _with_no_empty_row([row for line in aligned.lines for row in _of_aligned(line, written)])
    lines = aligned_lines(split_formula(written)) if r"\begin" in written else []
    start, end = (lines[0].start, lines[0].end) if len(lines) == 1 else (0, len(written))
    whole = _SIGN_AT_THE_END.sub("", written.strip())  # which the next display repeats
    return _links(Extent(formula, start, end), written) or [Maths(whole, (Extent(formula, 0, len(written)),))]


def rows_as_written(formula: FormulaId, written: str) -> list[Maths]:
    """Each row of an environment, whether or not it follows from the last. A row of words is the next one's reason."""
    rows: list[Maths] = []
    reason = sign = ""
    for line in aligned_lines(split_formula(written)) if r"\begin" in written else ():
        row = _standing_alone(_TAG.sub("", line.tex))
        if words := _WORDS.fullmatch(row):
            reason = f"{reason} {words[1].strip()}".strip()
        elif row:
            extent = Extent(formula, line.start, line.end)
            first, *rest = _links(extent, written) or [Maths(_SIGN_AT_THE_END.sub("", row).strip(), (extent,))]
            rows += [first._replace(tex=first.tex if goes_on(first) else sign + first.tex, reason=reason), *rest]
            reason, sign = "", "= " if _SIGN_AT_THE_END.search(row) else ""
    return rows


def _with_no_empty_row(rows: list[Maths]) -> list[Maths]:
    """A row that is only a reason goes on with the reason of the row above."""
    kept = rows[:1]
    for row in rows[1:]:
        if row.tex:
            kept.append(row)
        else:
            kept[-1] = kept[-1]._replace(reason=f"{kept[-1].reason} {row.reason}".strip())
    return kept


def _of_aligned(line: DerivationLine, written: str) -> list[Maths]:
    tag, claim = tex.tag_of(line.tex), _TAG.sub("", line.tex)
    reason = line.remark or (tag if len(tag) > _LABEL_OF_A_TAG and "\\" not in tag else "")
    said = line.reason or _reason_with_no_gap(claim)
    if said and said in claim and not reason:
        claim = claim.rpartition(said)[0]
        words = _WORDS.fullmatch(said)
        reason = words[1].strip() if words else f"${_standing_alone(said)}$"
    elif not tag and line.tex in written and (links := _links(line.extent, written)):
        return links
    return [Maths(_standing_alone(claim), (line.extent,), reason, tag if len(tag) <= _LABEL_OF_A_TAG else "")]


def _reason_with_no_gap(row: str) -> str:
    """Words such as "by symmetry" at the end of a row."""
    found = _LAST_WORDS.search(row)
    return found[0] if found and any_language().opens(ArgumentWords.GIVES_A_REASON, found[1]) else ""


def _links(extent: Extent, written: str) -> list[Maths]:
    """`a = b = c = d` as `a = b`, `= c` and `= d`; likewise a run of arrows. Nothing if it is no such chain."""
    text = _SIGN_AT_THE_END.sub("", written[extent.start : extent.end].rstrip())
    parts = tex.split_at(text, _WRITTEN_ARROWS)
    if len(parts) > 3:
        firsts = range(1, len(parts), 2)
    else:
        parts = _without_repeated_signs(tex.split_at(text, _SIGNS))
        if len(parts) <= 2 * _FEWEST_SIGNS or len(split_formula(text).statements) > 1 or "dots" in text:
            return []
        firsts = range(3, len(parts), 2)
    sides = [_standing_alone(side) for side in parts[::2]]
    if not all(sides[1:]) or any(side.endswith(_HALF_A_SIGN) or side.startswith(("_", "^")) for side in sides):
        return []
    cuts = [0, *(sum(map(len, parts[:first])) for first in firsts), len(text)]
    pieces = ((_standing_alone(text[start:end]), start, end) for start, end in zip(cuts, cuts[1:], strict=False))
    at = extent.start
    return [Maths(piece, (Extent(extent.formula, at + start, at + end),)) for piece, start, end in pieces if piece]


def _without_repeated_signs(parts: list[str]) -> list[str]:
    """Some end a row with the sign that opens the next. The two are then one part, with the break between them."""
    kept = parts[:1]
    for sign, side in zip(parts[1::2], parts[2::2], strict=True):
        if kept[1:] and kept[-2] == sign and not _standing_alone(kept[-1]):
            kept[-2:] = [f"{kept[-2]}{kept[-1]}{sign}", side]
        else:
            kept += [sign, side]
    return kept


def _standing_alone(row: str) -> str:
    """Less the marks that align it with other rows. What the writer wrapped is joined, since a card wraps it anew."""
    parts = tex.split_at(_LOOSE_ENDS.sub("", tex.without_comments(row)), (r"\cr", ROW_BREAK), brackets=False)
    rows = [_LOOSE_ENDS.sub("", part if not at else ROW_BREAK + part) for at, part in enumerate(parts[::2])]
    for at in range(1, len(rows)):
        if rows[at][:1] in ("=", "+", "-") and rows[at - 1].endswith(rows[at][:1]):  # the sign is repeated
            rows[at - 1] = rows[at - 1][:-1]
    first, *cells = tex.split_at(" ".join(rows), ("&",), brackets=False)[::2]
    # Every second & parts two columns.
    return (first + "".join((r" \quad " if at % 2 else " ") + cell for at, cell in enumerate(cells))).strip()


def goes_on(row: Maths) -> bool:
    """Whether a row opens with a relation, and so has the left side of an earlier one."""
    return any(token.text in RELATIONS for token in tokenize(row.tex)[:1])


def is_a_consequence(row: Maths) -> bool:
    """Whether a row opens with an arrow or a "therefore", and so follows from something before it."""
    return any(token.text in (*ARROWS, r"\therefore") for token in tokenize(row.tex)[:1])


def outcome_of(rows: Sequence[Maths]) -> Maths | None:
    """What the last row says, with the left side that it goes on from: `a = d` for `a = b`, `= c`, `= d`.

    None if that side is not there, or if the signs between do not add up to one.
    """
    first = next((at for at in reversed(range(len(rows))) if not goes_on(rows[at])), None)
    if first is None or _TO_BE_CONTINUED.search(rows[-1].tex):
        return None
    chain = rows[first:]
    text = " ".join(_bare(row.tex) for row in chain)
    if goes_on(Maths(text, ())):
        return None
    parts = chain[-1].parts if len(chain) == 1 else (*chain[0].parts, *chain[-1].parts)
    formula = split_formula(text)
    related = [statement for statement in formula.statements if statement.relations]
    chains = [statement for statement in related if len(statement.signs) > 1]
    if len(chain) == 1 and (
        not chains or len(related) > 1 or r"\begin" in text or not _is_equality(chains[0].relations)
    ):
        return Maths(text, parts)
    if len(chains) != 1 or (sign := _overall_sign(chains[0].relations)) is None:
        return Maths(text, parts) if len(related) == 1 and not chains else None
    if chains[0].signs[-1].start < len(text) - len(_bare(chain[-1].tex)):
        return None  # words have broken the chain before its last row
    left, right = text[: chains[0].signs[0].start], text[chains[0].signs[-1].end :]
    if not (_is_whole(left) and _is_whole(right)):
        return Maths(text, parts) if len(chain) == 1 else None
    return Maths(f"{left.strip()} {sign} {right.strip()}", parts)


def _bare(row: str) -> str:
    """Less its number, the arrow that leads to it and its full stop."""
    row = _TAG.sub("", tex.without_comments(row)).strip()
    for first in tokenize(row)[:1]:
        row = row[first.end :] if first.text in (*ARROWS, r"\therefore") and not first.start else row
    return _LOOSE_ENDS.sub("", re.sub(r"(?<![\\.])(?<!\\right)(?<!\\right )[.,;]\s*\Z", "", row))


def _is_equality(relations: Sequence[str]) -> bool:
    return set(relations) <= {EQUALS, ROUGHLY}


def _overall_sign(relations: Sequence[str]) -> str | None:
    others = set(relations) - {EQUALS, r"\coloneqq"}
    if not others:
        return EQUALS
    if not any(others <= direction for direction in _DIRECTIONS):
        return None
    return min(others, key=len)  # the strict one, if both are there


def _is_whole(side: str) -> bool:
    """Whether no group was opened or closed in what has been cut away beside it."""
    bare = re.sub(r"\\[{}]", "", side)
    sized = len(re.findall(r"\\left(?![A-Za-z])", bare)) == len(re.findall(r"\\right(?![A-Za-z])", bare))
    is_marked = r"\overset" in side or r"\stackrel" in side
    return (
        bare.count("{") == bare.count("}") and bare.count(r"\begin") == bare.count(r"\end") and sized and not is_marked
    )


def sides_of(formula: str) -> list[str]:
    """The fingerprints of the sides of its relations."""
    whole = split_formula(formula)
    related = [statement for statement in whole.statements if statement.relations] or whole.statements
    return [tex.fingerprint(whole.as_written(side)) for statement in related for side in statement.sides]


def symbols_of(formula: str) -> set[str]:
    """Its letters, less those in scripts and those that any formula may have."""
    letters = {token.text for token in without_scripts(tokenize(formula)) if is_letter(token.text)}
    return {letter for letter in letters if len(letter) == 1 or letter[0] == "\\"} - _NO_VARIABLES


def relates(formula: str) -> bool:
    """Whether it has a relation, and so says something."""
    return any(statement.relations for statement in split_formula(formula).statements)
