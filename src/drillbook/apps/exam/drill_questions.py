"""One variant of a drill as a question on paper."""

import re
from html import escape

from drillbook.apps.exam.markup import Element, as_seen, is_printable, parse
from drillbook.apps.exam.question import AnswerBox, Point, Question, Skill, Wording
from drillbook.build.exercises import Exercise
from drillbook.deck.render.card_fields import context_html
from drillbook.deck.render.drill_face import plain_html
from drillbook.drills.variant import Variant
from drillbook.model.placed_correction import CORRECTED
from drillbook.notes.vault.vault import Vault

# A drill says how to type its answer. On paper the precision still counts, and the notation does not.
_ON_PAPER = (
    (re.compile(r"Type a root as sqrt\(5\)"), "Give roots exactly"),
    (re.compile(r", (?:as in|such as) .*?(?=, or give|\.\Z)"), ""),
    (re.compile(r"\bType\b"), "Give"),
    (re.compile(r"\btype\b"), "give"),
)
_WHERE_NOTHING_IS_SAID = "Give exact values, or three significant figures."
_UNTITLED = " › Drill"
_NUMBER = re.compile(r"[0-9][0-9.]*")
_NUMBERS_A_MINUTE = 18  # in the working
_MINUTES_A_MARK = 0.7


def drill_question(exercise: Exercise, guid: str, vault: Vault, example: str = "") -> Question | None:
    """None if paper cannot show it. `example` is the heading of the worked example that it is made from."""
    variant, rendering = exercise.variant, exercise.rendering

    def tree(markdown: str) -> Element:
        if rendering is None:
            return parse(plain_html(markdown), (), vault)
        return parse(rendering.separate_html(markdown), rendering.media.values(), vault)

    def html(markdown: str) -> str:
        return tree(markdown).html

    task = as_seen(tree(variant.question))
    if not is_printable(task):
        return None
    # A built-in drill says all that it needs. One from a note may need that note's name and headings.
    context = exercise.title.removesuffix(_UNTITLED) if rendering else ""
    how, parts = how_to_answer(variant), variant.key["parts"]
    corrected = CORRECTED if exercise.is_corrected else ""
    pieces = (
        ("context", context_html([context], rendering) if rendering else ""),
        ("task", task.html),
        ("how", escape(how)),
        ("corrected", corrected),
    )
    *steps, last = map(html, variant.steps or ("",))
    asides = (("check", "Check", variant.check), ("pitfall", "Typical mistake", variant.warning))
    notes = (f'<div class="aside {role}"><b>{name}.</b> {html(text)}</div>' for role, name, text in asides if text)
    points = (
        *(Point(step, 1) for step in steps),
        Point(f'{last}<div class="result">{html(variant.result)}</div>', sum(bool(part["cells"]) for part in parts)),
        Point(variant.picture + "".join(notes), 0),
    )
    marks, numbers = sum(point.marks for point in points), len(_NUMBER.findall(" ".join(variant.steps)))
    return Question(
        guid,
        "drill",
        Skill.COMPUTATION,
        exercise.source,
        "\n\n".join(filter(None, (context, variant.question, how, corrected))),
        "".join(f'<div class="{role}" dir="auto">{piece}</div>' for role, piece in pieces if piece),
        tuple(point for point in points if point.html),
        max(2, round(_MINUTES_A_MARK * marks + numbers / _NUMBERS_A_MINUTE)),
        Wording(
            variant.question, f"{context}\n\n{task.text}", tree(variant.solution_markdown).text if rendering else ""
        ),
        boxes=tuple(
            AnswerBox(html(part["label"]), part["rule"], part["rows"], part["columns"], part.get("unit", ""))
            for part in parts
        ),
        built_in="" if rendering else exercise.kind,
        title="" if rendering else exercise.title,
        level=0 if rendering else exercise.level,
        example=example,
    )


def how_to_answer(variant: Variant) -> str:
    """The precision and the units that the answer is to have."""
    parts, hint = variant.key["parts"], variant.key.get("hint", "")
    for typed, written in _ON_PAPER:
        hint = typed.sub(written, hint)
    hint = hint or (_WHERE_NOTHING_IS_SAID if any("within" in part for part in parts) else "")
    units = dict.fromkeys(part["unit"] for part in parts if "unit" in part)
    return f"{hint} Answer in {' and '.join(units)}.".strip() if units else hint
