"""Scores the derived cards' tiers against labelled cards, leaving one vault out at a time, and fits the weights.

python -m benchmarks.card_labels FOLDER [--fit]

FOLDER holds each repository that `card_labels.tsv` names, at its commit, as OWNER+NAME. A label points at a card by its
note, line, kind, and place among those of that line and kind.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from drillbook.build.reader import Reader
from drillbook.cards.derived.signals import Signal
from drillbook.cards.derived.tiers import BARS, WEIGHTS_FILE, chance_of, tier_of
from drillbook.cards.extract import extract_cards
from drillbook.model.card import Card, Tier
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.problems import Refused
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import open_vault

LABELS = Path(__file__).parent / "card_labels.tsv"
_PENALTY = 2.0  # on the squares of the weights
# Public vaults have too few of these to learn from, so their weights start from what we know of our user's notes.
_EXPECTED = {
    Signal.ANSWERED_BOLD_QUESTION: 3.5,
    Signal.STEP_UNDER_HEADING: 3.0,
    Signal.STEP_WITH_REMARK: 3.0,
    Signal.STARTS_A_DERIVATION: 2.0,
    Signal.TITLED_FORMULA: 2.0,
    Signal.ASKS_FOR_AN_ATTRIBUTE: 2.0,
    Signal.BOXED: 1.5,
    Signal.IN_NAVIGATION: -3.0,
}
_SETTLED = (Signal.ASKED_FOR, *BARS)
Pointer = tuple[str, int, str, int]


class Labelled(NamedTuple):
    repository: str
    kind: str
    signals: frozenset[Signal]
    is_fair: bool


def derived_cards(root: Path, sources: Iterable[str] | None = None) -> Iterator[tuple[Pointer, Card]]:
    """Of every tier. The mathematics is not checked."""
    vault = open_vault(root)
    reader = Reader(vault, 0)
    for source in vault.notes(()) if sources is None else sources:
        try:
            page = reader.page(parse_note(source, read_text(vault.index.path(source))))
        except Refused:
            continue
        seen: Counter[tuple[int, str]] = Counter()
        cards = extract_cards(page, reader.macros.extended(page.document.formulas), lambda: None).cards if page else []
        for card in (card for card in cards if card.kind in DERIVED_KINDS):
            seen[card.line, card.kind] += 1
            yield (source, card.line, card.kind, seen[card.line, card.kind]), card


def _own_signals(card: Card) -> frozenset[Signal]:
    """Which of two cards for one fact gives way depends on the weights, so that is left aside."""
    return frozenset(Signal[name] for name in card.signals) - {Signal.ASKED_ALREADY}


def labelled_cards(folder: Path) -> list[Labelled]:
    labels: dict[str, dict[Pointer, str]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labels[row["repository"]][row["path"], int(row["line"]), row["kind"], int(row["place"])] = row["label"]
    found = [
        Labelled(repository, card.kind, _own_signals(card), own[pointer] == "fair")
        for repository, own in labels.items()
        for pointer, card in derived_cards(folder / repository.replace("/", "+"), {pointer[0] for pointer in own})
        if pointer in own
    ]
    print(f"{len(found):,} of {sum(map(len, labels.values())):,} labels point at a card that is still drafted.")
    return found


def fitted(cards: Sequence[Labelled]) -> dict[Signal, float]:
    """Logistic regression by Newton's method."""
    weighed = [card for card in cards if card.signals.isdisjoint(_SETTLED)]
    seen = np.array([[signal in card.signals for signal in Signal] for card in weighed], dtype=float)
    fair, worth = np.array([card.is_fair for card in weighed], dtype=float), np.zeros(len(Signal))
    expected = np.array([_EXPECTED.get(signal, 0) for signal in Signal])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-seen @ worth))
        curvature = (seen.T * (chance * (1 - chance))) @ seen + _PENALTY * np.eye(len(Signal))
        worth += np.linalg.solve(curvature, seen.T @ (fair - chance) - _PENALTY * (worth - expected))
    return dict(zip(Signal, worth.round(2).tolist(), strict=True))


def _report(name: str, tiered: Sequence[tuple[Labelled, Tier]]) -> None:
    fair, drawn = Counter(tier for card, tier in tiered if card.is_fair), Counter(tier for _, tier in tiered)
    print(f"{name:44}", *(f"{tier} {fair[tier]:4}/{drawn[tier]:<4}" for tier in Tier))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true", help="Write the weights that fit all the vaults.")
    given = parser.parse_args()
    cards, tiered = labelled_cards(given.folder), []
    print("Fair cards in each tier, with weights fitted to the other vaults:")
    for repository in sorted({card.repository for card in cards}):
        worth = fitted([card for card in cards if card.repository != repository])
        own = [(card, tier_of(chance_of(card.signals, worth))) for card in cards if card.repository == repository]
        _report(repository, own)
        tiered += own
    for kind in DERIVED_KINDS:
        _report(kind, [each for each in tiered if each[0].kind == kind])
    _report("In all", tiered)
    if given.fit:
        lines = [
            f"{signal.name.lower()} = {worth}" for signal, worth in fitted(cards).items() if signal not in _SETTLED
        ]
        header = "# What each signal adds to the log-odds that a card is fair. Written by benchmarks/card_labels.py."
        WEIGHTS_FILE.write_text("\n".join([header, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
