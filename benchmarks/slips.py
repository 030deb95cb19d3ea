"""Changes one token in true symbolic links of a vault's notes, and counts how many of the changes `check` finds.

A link is taken if it holds in letters with no definition. The change is drawn from the link's own tokens, and knows
nothing of the edits that the checker tries. A change after which the link still holds is no slip, and is not counted.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from drillbook.checks.judging import JudgedLink, judge_links
from drillbook.checks.mathematics import check_mathematics
from drillbook.checks.verdicts import LinkVerdict
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.tokens import Token, is_letter
from drillbook.model.problems import Refused
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import open_vault

_SWAPS = {"+": "-", "-": "+", r"\sin": r"\cos ", r"\cos": r"\sin "}


def notes_of(path: Path) -> Iterator[list[Formula]]:
    """The formulas of each note of a vault."""
    vault = open_vault(path)
    macros = Macros(vault.preamble)
    for source in vault.notes(()):
        try:
            note = parse_note(source, read_text(vault.index.path(source)))
        except Refused:
            continue
        yield list(NoteAnalysis(note, macros, {}).formulas.values())


def changes(link: JudgedLink, dice: random.Random) -> Iterator[tuple[str, Token, str]]:
    """For each token of the right side that can change: the kind of change, the token, and what replaces it."""
    tokens = link.right.tokens
    texts = [link.right.formula.tex[token.start : token.end] for token in tokens]
    letters = sorted({token.text for side in (link.left, link.right) for token in side.tokens if is_letter(token.text)})
    for at, (token, written) in enumerate(zip(tokens, texts, strict=True)):
        if written == "T" and at and tokens[at - 1].text == "^":
            yield "transpose", Token(token.text, tokens[at - 1].start, token.end), " "
        elif written in _SWAPS:
            yield "sign" if written in "+-" else "function", token, _SWAPS[written]
        elif written.isdigit():
            yield "number", token, written[:-1] + dice.choice([d for d in "123456789" if d != written[-1]])
        elif is_letter(written) and (others := [letter for letter in letters if letter != token.text]):
            yield "letter", token, f"{dice.choice(others)} "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaults", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=1000, help="Links to change, drawn at random.")
    parser.add_argument("--list", action="store_true", help="Print the changes that are missed.")
    given, dice = parser.parse_args(), random.Random(0)
    links = [
        (formulas, number, link)
        for vault in given.vaults
        for formulas in notes_of(vault)
        for number, link in enumerate(judge_links(NoteMaths(formulas)))
        if link.verdict is LinkVerdict.IDENTITY
    ]
    made, caught = Counter[str](), Counter[str]()
    for formulas, number, link in dice.sample(links, min(len(links), given.most)):
        if not (options := list(changes(link, dice))):
            continue
        (kind, token, text), formula = dice.choice(options), link.right.formula
        changed = formula._replace(tex=formula.tex[: token.start] + text + formula.tex[token.end :])
        nearby = [changed if each is formula else each for each in formulas]
        judged = list(judge_links(NoteMaths(nearby)))
        if number < len(judged) and judged[number].verdict is LinkVerdict.IDENTITY:
            continue
        before = {(each.formula.id, fault.text) for each, fault in check_mathematics(NoteMaths(formulas))[0]}
        after = check_mathematics(NoteMaths(nearby))[0]
        is_caught = any((each.formula.id, fault.text) not in before for each, fault in after)
        made[kind], caught[kind] = made[kind] + 1, caught[kind] + is_caught
        if given.list and not is_caught and number < len(judged):
            print(kind, "|", " ".join(f"{judged[number].left.text} = {judged[number].right.text}".split()))
    print(f"Caught {caught.total()} of {made.total()} changes to {len(links):,} true links.")
    print(", ".join(f"{kind}: {caught[kind]} of {number}" for kind, number in made.most_common()))


if __name__ == "__main__":
    main()
