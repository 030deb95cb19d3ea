"""Fits the weights of the derived cards' signals to model-labelled cards, and scores them.

`card_labels.tsv` points at each labelled card by its repository, note, line, kind, and place among those of that line
and kind. `card_labels_signals.tsv` has each card's label with its signals, so only `measure` needs the notes.

Only vaults 1, 2, 3, 5 and 14 were measured with the rules for unfit statements. In the others every titled statement
counts as sure, which is the worst case for the share of fair cards. A `measure` with those vaults puts that right.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from drillbook.build.reader import Reader
from drillbook.cards.derived.signals import Signal, Weighted
from drillbook.cards.derived.tiers import WEIGHTED, WEIGHTS_FILE, Weights, tier_of
from drillbook.cards.extract import add_text_cards, finish_cards
from drillbook.model.card import Tier
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.problems import Refused
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import open_vault

POINTERS = Path(__file__).parent / "card_labels.tsv"
VECTORS = Path(__file__).parent / "card_labels_signals.tsv"
_PENALTY = 2.0  # on the square of each weight's distance from the expected one
_SETTLED = 1e-4  # a step of the fit that is smaller than this is the last
# A card with any other veto or grant is left out of the fit, since its weights are not what makes it fair or unfair.
_FITTED = frozenset((*WEIGHTED, Signal.PLAIN_FORM, Signal.NAMED_STATEMENT, Signal.UNFIT_STATEMENT))
# How cards were formed by rules that are deleted. Their labels still show what the other signals are worth, so each
# form has a weight in the fit alone, and deleting a rule moves no other card.
_DELETED_FORMS = """plain_question term_in_a_sentence stressed_label plain_label formula_in_a_sentence short_section
    section_opening""".split()
_EXPECTED = {signal: signal.effect.expected for signal in Signal if isinstance(signal.effect, Weighted)}


class CardPointer(NamedTuple):
    """Which card of a vault is meant."""

    source: str
    line: int
    kind: str
    place: int


class LabelledCard(NamedTuple):
    """A card's signals, and whether a model judged it fair."""

    vault: int
    kind: str
    is_fair: bool
    signals: frozenset[Signal]
    deleted_form: str = ""


def derived_cards(root: Path, sources: Iterable[str]) -> Iterator[tuple[CardPointer, Derived]]:
    """The derived cards of these notes, of every tier. Nothing is checked, and no drill is made."""
    vault = open_vault(root)
    reader = Reader(vault, 0)
    for source in sources:
        try:
            page = reader.page(parse_note(source, read_text(vault.index.path(source))))
        except Refused:
            continue
        if page is None:
            continue
        add_text_cards(page)
        seen: Counter[tuple[int, str]] = Counter()
        for card in finish_cards(page).cards:
            if isinstance(card.content, Derived):
                seen[card.line, card.kind] += 1
                yield CardPointer(source, card.line, card.kind, seen[card.line, card.kind]), card.content


def measure(folder: Path) -> None:
    """Writes the signals that today's code gives each labelled card. A vault that is not there keeps its rows."""
    labels: dict[str, dict[CardPointer, str]] = defaultdict(dict)
    for row in _rows(POINTERS):
        pointer = CardPointer(row["path"], int(row["line"]), row["kind"], int(row["place"]))
        labels[row["repository"]][pointer] = row["label"]
    lines = []
    for vault, (repository, own) in enumerate(labels.items(), 1):
        if not (root := folder / repository.replace("/", "+")).is_dir():
            print(f"{repository} is not in the folder, so its cards stay as they were last measured.")
            lines += ["\t".join(row.values()) for row in _rows(VECTORS) if row["vault"] == str(vault)]
            continue
        for pointer, card in derived_cards(root, sorted({p.source for p in own})):
            # Which of two cards for one fact gives way depends on the weights, so that is left aside.
            names = (name.lower() for name in card.signals if name != Signal.ASKED_ALREADY.name)
            if pointer in own:
                lines.append(f"{vault}\t{card.kind}\t{own[pointer]}\t{' '.join(names)}")
    VECTORS.write_text("\n".join(["vault\tkind\tmodel_label\tsignals", *sorted(lines), ""]), encoding="utf-8")
    print(f"{len(lines):,} of {sum(map(len, labels.values())):,} labels point at a card that is still drafted.")


def labelled_cards() -> list[LabelledCard]:
    """The cards as they were last measured, less any signal that has been deleted since."""
    known = {signal.name.lower(): signal for signal in Signal}
    return [
        LabelledCard(
            int(row["vault"]),
            row["kind"],
            row["model_label"] == "fair",
            frozenset(known[name] for name in row["signals"].split() if name in known),
            next((name for name in row["signals"].split() if name in _DELETED_FORMS), ""),
        )
        for row in _rows(VECTORS)
    ]


class Regression:
    """A logistic regression of the labels on the weighted signals."""

    def __init__(self, cards: Sequence[LabelledCard]) -> None:
        cards = [card for card in cards if card.signals <= _FITTED]
        signals = [[signal in card.signals for signal in WEIGHTED] for card in cards]
        forms = [[card.deleted_form == form for form in _DELETED_FORMS] for card in cards]
        self._seen = np.hstack([signals, forms], dtype=float)
        self._is_fair = np.array([card.is_fair for card in cards], dtype=float)
        self._vaults = np.array([card.vault for card in cards])
        self._expected = np.array([_EXPECTED[signal] for signal in WEIGHTED] + [0] * len(_DELETED_FORMS), dtype=float)

    def weights(self, without_vault: int = 0) -> Weights:
        """The weights that fit all the vaults, or all but one."""
        return dict(zip(WEIGHTED, self._fit(without_vault)[0].tolist(), strict=False))

    def worth_of_signals(self) -> Weights:
        """For each signal, by how much the log loss on the vaults left out would rise without it."""
        rise = np.zeros(len(self._expected))
        for vault in np.unique(self._vaults):
            weights, covariance = self._fit(vault)
            seen, sign = self._seen[self._vaults == vault], 1 - 2 * self._is_fair[self._vaults == vault, None]
            odds = (seen @ weights)[:, None]
            # One step of Newton's method says how the other weights would make up for each one that is set to zero.
            odds_without = odds - (seen @ covariance) * weights / covariance.diagonal()
            rise += (np.logaddexp(0, sign * odds_without) - np.logaddexp(0, sign * odds)).sum(axis=0)
        return dict(zip(WEIGHTED, rise.tolist(), strict=False))

    def _fit(self, without_vault: int) -> tuple[np.ndarray, np.ndarray]:
        """The weights and their covariance, by Newton's method."""
        seen, is_fair = self._seen[self._vaults != without_vault], self._is_fair[self._vaults != without_vault]
        weights = np.zeros(len(self._expected))
        while True:
            chance = 1 / (1 + np.exp(-seen @ weights))
            covariance = np.linalg.inv((seen.T * (chance * (1 - chance))) @ seen + _PENALTY * np.eye(len(weights)))
            step = covariance @ (seen.T @ (is_fair - chance) - _PENALTY * (weights - self._expected))
            weights += step
            if np.abs(step).max() < _SETTLED:
                return weights, covariance


def fit() -> None:
    """Writes the weights that fit all the vaults."""
    header = "# What each signal adds to the log-odds that a card is fair. Written by benchmarks/card_labels.py."
    weights = Regression(labelled_cards()).weights()
    lines = [f"{signal.name.lower()} = {weight:z.2f}" for signal, weight in weights.items()]
    WEIGHTS_FILE.write_text("\n".join([header, *lines, ""]), encoding="utf-8")


def tiers_of_vaults_left_out(cards: Sequence[LabelledCard]) -> list[tuple[LabelledCard, Tier]]:
    """Each card that is still formed, with its tier by the weights that fit the other vaults."""
    regression = Regression(cards)
    weights = {vault: regression.weights(without_vault=vault) for vault in {card.vault for card in cards}}
    return [(card, tier_of(card.signals, weights[card.vault])) for card in cards if not card.deleted_form]


def score() -> None:
    """Prints how many cards of each tier are fair, and what each signal is worth."""
    cards = labelled_cards()
    tiered = tiers_of_vaults_left_out(cards)
    print("Labelled cards with each signal, and the rise in log loss without it. Under 2 is no more than noise.")
    for signal, worth in sorted(Regression(cards).worth_of_signals().items(), key=lambda each: -each[1]):
        print(f"{signal.name.lower():24} {sum(signal in card.signals for card in cards):5} {worth:z6.1f}")
    print("\nFair cards in each tier (model-labelled), with weights fitted to the other vaults:")
    for kind in DERIVED_KINDS:
        _print_shares(kind, [(card, tier) for card, tier in tiered if card.kind == kind])
    _print_shares("In all", tiered)


def _print_shares(name: str, tiered: Sequence[tuple[LabelledCard, Tier]]) -> None:
    fair, drawn = Counter(tier for card, tier in tiered if card.is_fair), Counter(tier for _, tier in tiered)
    print(f"{name:12}", *(f"{tier} {fair[tier]:4}/{drawn[tier]:<4}" for tier in Tier))


def _rows(table: Path) -> Iterator[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("score", help=score.__doc__)
    commands.add_parser("fit", help=fit.__doc__)
    measuring = commands.add_parser("measure", help=measure.__doc__)
    measuring.add_argument("folder", type=Path, help="It holds each repository at its commit, as OWNER+NAME.")
    given = parser.parse_args()
    if given.command == "measure":
        measure(given.folder)
    elif given.command == "fit":
        fit()
    else:
        score()


if __name__ == "__main__":
    main()
