"""The same flashcards, as an Obsidian vault with prose around them and in ankcompiler's format."""

import random
from pathlib import Path

CARDS_A_NOTE = 10


def _cards(dice: random.Random, note: int) -> list[tuple[str, str]]:
    cards = []
    for number in range(CARDS_A_NOTE):
        p, q, r, s = dice.choices(range(-9, 10), k=4)
        matrix = "\\begin{bmatrix} " + f"{p} & {q} \\\\ {r} & {s}" + " \\end{bmatrix}"
        question = f"Item {note}.{number}: which **determinant** belongs to $M = {matrix}$?"
        cards.append((question, f"$\\det M = {p * s - q * r}$, as [[Determinants]] and `numpy.linalg.det` agree."))
    return cards


def _prose(dice: random.Random) -> str:
    other = dice.randrange(2, 1000)
    return f"Sending $v \\mapsto {other}Mv$ changes each **area** by one factor, as [[Page {other}]] works out in full."


def _save(path: Path, *blocks: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def write_workload(vault: Path, notes: int, decks: int, peer: Path | None = None) -> None:
    dice = random.Random(0)
    for note in range(notes):
        deck, cards = f"part{note % decks}", _cards(dice, note)
        prose = [_prose(dice) for _ in cards]
        _save(
            vault / deck / f"Page {note}.md", f"# Page {note}", *prose, f"#flashcards/{deck}", *map(" :: ".join, cards)
        )
        if peer:
            blocks = [
                f"---\n\n{' ::: '.join(card)}\n\n---\n[^uid]: p{note:06}c{number:02}"
                for number, card in enumerate(cards)
            ]
            _save(peer / deck / f"Page {note}.md", f"---\ndeck: Bench::{deck}\n---", *blocks)
