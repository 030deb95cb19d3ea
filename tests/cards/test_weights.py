"""The weights of the signals are those that the model-labelled cards give."""

from collections import Counter

import pytest

from benchmarks.card_labels import Regression, labelled_cards, tiers_of_vaults_left_out
from drillbook.cards.derived.tiers import WEIGHTED, WEIGHTS_FILE, fitted_weights
from drillbook.model.card import Tier


@pytest.fixture(scope="module")
def cards():
    return labelled_cards()


def test_the_weights_are_what_the_fit_gives(cards):
    """If not, run `python -m benchmarks.card_labels fit`."""
    named = [line.partition(" =")[0] for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    assert named == [signal.name.lower() for signal in WEIGHTED]
    assert fitted_weights() == pytest.approx(Regression(cards).weights(), abs=0.0051)


def test_the_tiers_are_as_fair_as_the_manual_says_on_vaults_that_the_fit_has_not_seen(cards):
    tiered = tiers_of_vaults_left_out(cards)
    drawn, fair = Counter(tier for _, tier in tiered), Counter(tier for card, tier in tiered if card.is_fair)
    assert fair[Tier.SURE] / drawn[Tier.SURE] > 0.8 and fair[Tier.SURE] / fair.total() > 0.3
    suggested = [card.is_fair for card, tier in tiered if tier is Tier.SUGGESTED and card.kind != "step"]
    assert sum(suggested) / len(suggested) > 0.7 and sum(suggested) / fair.total() > 0.15
