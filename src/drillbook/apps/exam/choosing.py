"""Chooses a paper's questions: a mix of skills, spread over the notes, that fills the time."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from math import inf

from drillbook.apps.exam.clashes import Compared, clash, common_words
from drillbook.apps.exam.question import Candidate, Question, Skill

SHARES = {Skill.DERIVATION: 0.2, Skill.COMPUTATION: 0.45, Skill.DEFINITION: 0.15, Skill.EXPLANATION: 0.2}  # of the time
_LONGEST = 0.4  # of the time, so that a short paper has room for each skill
_MOST_TOO_LONG = 12  # questions of a skill in a row. Drawing a drill is slow, and the rest will not fit either
_MOST_CLASHING = 500
_STEPS_FOR_A_DERIVATION = 3  # single steps, which stand in where the notes give no whole one


def choose_questions(
    candidates: Sequence[Candidate], seed: int, minutes: int | None, count: int | None
) -> list[Question]:
    """In the order of the paper. It is shorter than was asked for if the notes give too few."""
    dice = random.Random(seed)
    shuffled = sorted(candidates, key=lambda each: dice.expovariate(each.weight))
    paper = _Paper(minutes or inf, count or inf, [each.answer for each in candidates if each.answer])
    whole = [each for each in shuffled if not each.is_a_fragment]
    fragments = [each for each in shuffled if each.is_a_fragment]
    if not any(each.skill is Skill.DERIVATION for each in whole):
        whole += fragments[:_STEPS_FOR_A_DERIVATION]
    paper.fill(whole, longest=_LONGEST * paper.minutes_left, allows_a_topic_again=False)
    paper.fill(whole)
    paper.fill(fragments)
    # A number of questions is a promise, which drills can keep with other numbers.
    drills, variant = [each for each in paper.asked if each.is_a_drill], 1
    while count and not minutes and paper.fill(drills, variant=variant):
        variant += 1
    questions = (each.question for each in paper.questions)
    return sorted(questions, key=lambda each: (list(Skill).index(each.skill), each.level, each.minutes))


class _Paper:
    def __init__(self, minutes: float, count: float, answers: Sequence[str]) -> None:
        self.minutes_left, self._count, self._common = minutes, count, common_words(answers)
        self.questions, self.asked = list[Compared](), list[Candidate]()
        self._by_skill, self._by_note = Counter[Skill](), Counter[str]()  # minutes
        self._settled = set[tuple[Candidate, int]]()  # variants that are asked, or never will be

    def fill(
        self, candidates: Iterable[Candidate], longest: float = inf, allows_a_topic_again: bool = True, variant: int = 0
    ) -> bool:
        """Adds questions while any fit, each of the skill that is furthest behind. Returns whether it added any."""
        waiting = {skill: defaultdict[str, deque[Candidate]](deque) for skill in SHARES}
        for candidate in candidates:
            waiting[candidate.skill][candidate.note].append(candidate)
        before = len(self.questions)
        while waiting and self.minutes_left and len(self.questions) < self._count:
            skill = min(waiting, key=lambda each: self._by_skill[each] / SHARES[each])
            if not self._add_one(waiting[skill], min(longest, self.minutes_left), allows_a_topic_again, variant):
                del waiting[skill]
        return len(self.questions) > before

    def _add_one(
        self, by_note: dict[str, deque[Candidate]], longest: float, allows_a_topic_again: bool, variant: int
    ) -> bool:
        """From the note that has had least time for the weight of its next card."""
        topics = set() if allows_a_topic_again else {each.topic for each in self.asked} - {""}
        too_long = clashing = 0
        notes = [note for note, queue in by_note.items() if queue]
        for note in sorted(notes, key=lambda each: (1 + self._by_note[each]) / max(1, by_note[each][0].weight)):
            while by_note[note] and too_long < _MOST_TOO_LONG and clashing < _MOST_CLASHING:
                candidate = by_note[note].popleft()
                if candidate.topic in topics or (candidate, variant) in self._settled:
                    continue
                question = candidate.question(variant)
                if question and question.minutes > longest:
                    too_long += 1
                    continue
                self._settled.add((candidate, variant))
                if question and self._add(candidate, Compared(question, self._common), is_again=variant > 0):
                    return True
                clashing += 1
        return False

    def _add(self, candidate: Candidate, compared: Compared, is_again: bool) -> bool:
        others = (
            each for each, asked in zip(self.questions, self.asked, strict=True) if not (is_again and asked.is_a_drill)
        )
        if any(clash(compared, other) for other in others):
            return False
        minutes = compared.question.minutes
        self.questions.append(compared)
        self.asked.append(candidate)
        self.minutes_left -= minutes
        self._by_skill[candidate.skill] += minutes
        self._by_note[candidate.note] += minutes
        return True
