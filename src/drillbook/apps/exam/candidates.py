"""The cards that an exam may ask."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from drillbook.apps.exam.card_questions import card_question, skill_of
from drillbook.apps.exam.drill_questions import drill_question
from drillbook.apps.exam.named_notes import NamedNotes
from drillbook.apps.exam.question import Candidate, Question, Skill
from drillbook.build.exercises import (
    DrillPlace,
    Exercise,
    built_in_guids,
    of_drills,
    place_of,
    taught_but_placed_elsewhere,
)
from drillbook.build.plan import Plan
from drillbook.history.issuing import Issued
from drillbook.model.card import Tier
from drillbook.model.card_content import Drill
from drillbook.model.schema import BUILT_IN, Verdict

Weights = Mapping[str, Mapping[int, float]]  # by a card's id, then by its ordinal
_LESS_LIKE_AN_EXAM = {"cloze": 0.25, "table": 0.25, "question": 0.6}


def candidates_of(notes: NamedNotes, seed: int, variants: int, weights: Weights | None) -> Iterator[Candidate]:
    """Those in the deck that we are sure of or the learner accepted, and that show no doubted line.

    With `weights`, only the cards that they name. A drill may be asked with so many `variants`.
    """
    plan, drills = notes.plan, dict[DrillPlace, tuple[str, str]]()

    def weights_of(guid: str, ordinals: list[int]) -> dict[int, float]:
        known = dict.fromkeys(ordinals, 1.0) if weights is None else weights.get(guid, {})
        return {ordinal: known[ordinal] for ordinal in ordinals if ordinal in known}

    for note in (each for each in plan.outcome.issued if each.card.source in notes.sources and _is_trusted(plan, each)):
        card, guid = note.card, note.entry.guid
        asked = weights_of(guid, list(note.ordinals) if card.kind == "cloze" else [0])
        if isinstance(card.content, Drill) and asked:
            drills.setdefault(place_of(note), (guid, card.location.heading if card.content.origin == "example" else ""))
            continue
        for ordinal, weight in asked.items():
            yield Candidate(
                skill_of(card),
                str(plan.vault.root / card.source),
                weight * _LESS_LIKE_AN_EXAM.get(card.kind, 1) / len(asked),
                partial(_of_card, plan, note, ordinal),
                is_a_fragment=card.kind == "step",
                answer=card.back,
            )
    guids = built_in_guids(plan)
    for place in taught_but_placed_elsewhere(plan, notes.sources.__contains__):
        drills[place] = guids.get((place.kind, place.level), f"{BUILT_IN}{place.kind}/{place.level}"), ""
    exercises_of = _drawer(plan, list(drills), seed, variants)
    for place, (guid, example) in drills.items():
        for weight in weights_of(guid, [0]).values():
            question = partial(_of_drill, plan, partial(exercises_of, place), guid, example)
            yield Candidate(
                Skill.COMPUTATION, str(plan.vault.root / place.source), weight, question, place.kind, is_a_drill=True
            )


def _is_trusted(plan: Plan, note: Issued) -> bool:
    """A deck keeps a card that it holds, also one that is only a guess today."""
    return not note.card.findings and (note.card.tier is Tier.SURE or plan.verdict_on(note) is Verdict.ACCEPTED)


def _of_card(plan: Plan, note: Issued, ordinal: int, variant: int) -> Question | None:
    return None if variant else card_question(plan, note, ordinal)


def _of_drill(
    plan: Plan, exercises: Callable[[], list[Exercise]], guid: str, example: str, variant: int
) -> Question | None:
    drawn = exercises()
    return drill_question(drawn[variant], guid, plan.vault, example) if variant < len(drawn) else None


def _drawer(plan: Plan, places: list[DrillPlace], seed: int, count: int) -> Callable[[DrillPlace], list[Exercise]]:
    """Gives a drill's different exercises. A note is read once for all its own drills, and only if one is wanted."""
    own = defaultdict[str, list[DrillPlace]](list)
    for place in (each for each in places if not each.kind):
        own[place.source].append(place)

    @cache
    def of_note(source: str) -> list[Exercise]:
        return of_drills(plan, own[source], seed, count)

    @cache
    def exercises_of(place: DrillPlace) -> list[Exercise]:
        drawn = of_drills(plan, [place], seed, count) if place.kind else of_note(place.source)
        mine = (each for each in drawn if (each.line, each.identity) == (place.line, place.identity))
        return list({each.variant.question: each for each in mine}.values())

    return exercises_of
