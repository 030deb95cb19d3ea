"""A learner who studies with Anki's own scheduler, day after day, as the add-on would see it."""

import itertools
import json
from collections import Counter

from anki.cards import Card
from anki.scheduler.v3 import CardAnswer

from benchmarks.passing_days import pass_a_day
from drillbook.apps.addon.plugin.exam_plans import keep_planned
from drillbook.apps.addon.plugin.locks import free_after_answer
from drillbook.apps.addon.plugin.marking import MESSAGE, read_marked, remember_mistakes
from drillbook.apps.addon.plugin.sweep import sweep

_TRIES_A_DAY = 3


def role(card):
    roles = {"drill": "drill", "step": "step", "derivation": "step"}
    return next((role for kind, role in roles.items() if card.note().has_tag(f"drillbook::{kind}")), "fact")


def longest_runs(roles):
    """Of steps and of drills, while facts remain."""
    roles = list(roles)
    last_fact = max((place for place, each in enumerate(roles) if each == "fact"), default=0)
    runs = [(each, len(list(run))) for each, run in itertools.groupby(roles[:last_fact])]
    return {each: max((length for name, length in runs if name == each), default=0) for each in ("step", "drill")}


class Learner:
    def __init__(self, col, deck, fails=lambda card: False):
        self.col, self.deck, self.fails = col, deck, fails
        self.day = 1
        self.met = []  # each new card, as it was first shown
        self.met_on, self.learnt_on = {}, {}  # the day, by guid

    def next_card(self):
        queued = self.col.sched.get_queued_cards().cards
        if not queued:
            return None, None
        card = Card(self.col, backend_card=queued[0].card)
        card.start_timer()
        return card, queued[0].states

    def answer(self, card, states, rating=CardAnswer.GOOD, mistakes=()):
        if mistakes:
            remember_mistakes(card, read_marked(MESSAGE + json.dumps(["wrong", mistakes])), states)
        self.col.sched.answer_card(self.col.sched.build_answer(card=card, states=states, rating=rating))
        return free_after_answer(self.col, card.id)

    def study(self, until=lambda card: False):
        """Today's cards. One that is failed again and again is put off until tomorrow."""
        sweep(self.col)
        keep_planned(self.col)
        self.col.decks.select(self.col.decks.id_for_name(self.deck))
        failures = Counter()
        while (found := self.next_card())[0] and not until(found[0]):
            card, guid = found[0], found[0].note().guid
            if card.type == 0 and not card.odid:
                self.met.append(card)
                self.met_on.setdefault(guid, self.day)
            self.answer(*found, CardAnswer.AGAIN if (fails := self.fails(card)) else CardAnswer.GOOD)
            failures[card.id] += fails
            assert failures[card.id] <= _TRIES_A_DAY, "a card that was put off came again"
            if failures[card.id] == _TRIES_A_DAY:
                self.col.sched.bury_cards([card.id])
            if self.col.get_card(card.id).type == 2:
                self.learnt_on.setdefault(guid, self.day)
        return found

    def sleep(self):
        pass_a_day(self.col)
        self.day += 1

    def study_for(self, days):
        for _ in range(days):
            self.study()
            self.sleep()
