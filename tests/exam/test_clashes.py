import pytest

from drillbook.apps.exam.clashes import CLASHES, Compared, clash
from drillbook.apps.exam.question import Question, Skill, Wording
from tests.exam.support import STOPPING, listed
from tests.support.rules import assert_is_needed, name_of


def asked(front, back, **details):
    question = Question(front, "basic", Skill.DEFINITION, "Note.md", front, "", (), 1, Wording(front, front, back))
    return Compared(question._replace(**details), set())


FIXTURES = {
    "same_card": (asked("Who hums?", "Bees", id="1"), asked("Who digs?", "Moles", id="1")),
    "same_question": (asked("What is a cam?", "A lump on a shaft"), asked("Define cam.", "An eccentric wheel")),
    "same_example": (
        asked("Halve 8.", "4", example="Halving"),
        asked("Halve 6.", "3", example="Halving", kind="drill"),
    ),
    "same_formula": (
        asked("How far does it slide?", r"$s = \frac{v^2}{2 \mu g}$"),
        asked("Solve the balance.", r"$$d = \dfrac{v^{2}}{2\mu g}$$"),
    ),
    "same_answer": (
        asked("Why do gears need oil?", "It carries heat away and lowers friction."),
        asked("What does oil do for gears?", "Friction is lowered, and heat is carried off."),
    ),
    "formula_is_shown": (asked("State the second law.", "$F = ma$"), asked("Why is $F = m a$ of use?", "It predicts.")),
    "formula_is_nearly_shown": (
        asked("State the estimate.", "$w = (A^TA)^{-1} A^T b$"),
        asked(r"Name $u = (A^TA + \lambda I)^{-1} A^T b$.", "Ridge"),
    ),
    "formula_is_given_by_a_drill": (
        asked("State the ridge solution.", r"$\theta = (X^TX + \lambda I)^{-1} X^T y$"),
        asked(r"Minimise $J = \|Xw - t\|^2 + 3\|w\|^2$.", "", built_in="ridge", kind="drill"),
    ),
    "words_are_shown": (
        asked("What lifts a valve?", "The camshaft"),
        asked("Why is a camshaft hardened?", "It wears."),
    ),
}


@pytest.mark.parametrize("rule", CLASHES, ids=name_of)
def test_each_rule_is_needed(rule):
    one, other = FIXTURES[name_of(rule)]
    assert_is_needed(CLASHES, rule, lambda: (clash(one, other), clash(other, one)), (True, True))


@pytest.mark.parametrize(
    "pair",
    [
        (asked("What is a cam?", "A lump on a shaft"), asked("What is a cog?", "A tooth on a wheel")),
        (asked("Is steel magnetic?", "Yes"), asked("Does wood float?", "Yes")),
        (asked("Where is the root?", "$x = 0$"), asked("Find the slope at $x = 0$.", "$2$")),
        (asked("What is the force?", "$F = ma$"), asked("What is the weight?", "$F = mg$")),
    ],
)
def test_other_facts_on_one_subject_do_not_clash(pair):
    assert not clash(*pair)


def test_a_derivation_never_stands_beside_its_steps_or_a_card_on_its_goal(vault, tmp_path):
    vault.write("Braking.md", STOPPING)
    vault.write("Revision.md", "How far does a car slide? :: $s = \\frac{v^2}{2\\mu g}$\n\nWho hums? :: Bees")
    paper = listed(tmp_path, vault.root)
    assert [each["kind"] for each in paper] == ["basic", "derivation"] and "hums" in paper[0]["question"]
