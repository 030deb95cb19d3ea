"""A card that is no drill, as a question on paper."""

import re
from math import ceil

from drillbook.apps.exam.markup import Element, as_seen, is_printable, parse
from drillbook.apps.exam.points import points_of, what_puts_it_right
from drillbook.apps.exam.question import Point, Question, Skill, Wording
from drillbook.apps.preview.anki_template import card_sides
from drillbook.build.plan import Plan
from drillbook.deck.apkg.fields import shown_fields
from drillbook.history.issuing import Issued
from drillbook.model.card import Card
from drillbook.model.card_content import Cloze, Derived
from drillbook.model.prompts import PromptKind
from drillbook.notes.language import Words, any_language

_OF_A_MISTAKE = (PromptKind.FIND_THE_FLAW, PromptKind.NAME_THE_MISTAKE)
_EXPLAINING = frozenset((PromptKind.EXPLAIN, PromptKind.WHY, PromptKind.WARNING, PromptKind.RECALL, *_OF_A_MISTAKE))
_PROVING = (PromptKind.PROVE, PromptKind.PROVE_PART)
_FILL_IN, _COMPLETE = "Fill in the gap.", "Complete the {}."
_CHARACTERS_A_MINUTE = 130  # of an answer that is written by hand
_MINUTES_A_LINE = 3  # at most, for one line of a derivation


def skill_of(card: Card) -> Skill:
    prompts = {prompt.ask for prompt in card.prompts}
    if card.kind in ("derivation", "step"):
        return Skill.DERIVATION
    if PromptKind.WORK_THROUGH in prompts:
        return Skill.COMPUTATION
    asks_why = card.kind != "cloze" and any_language().has(Words.ASKS_WHY, card.front)
    return Skill.EXPLANATION if asks_why or prompts & _EXPLAINING else Skill.DEFINITION


def card_question(plan: Plan, note: Issued, ordinal: int) -> Question | None:
    """None if paper cannot show it, as with a recording or a missing picture."""
    card, fields, skill = note.card, shown_fields(note, plan.after.choices), skill_of(note.card)
    content = card.content

    def tree(html: str) -> Element:
        return parse(html, note.rendered.media, plan.vault)

    context, remarks = tree(fields[2]), tree(fields[-1])
    if isinstance(content, Cloze):
        sides = card_sides(("{{cloze:Text}}", "{{cloze:Text}}"), {"Text": fields[0]}, ordinal)
        front, back = (_one_cloze(tree(side), ordinal) for side in sides)
        whole, front = front, _with_prompt(_FILL_IN, as_seen(front))
        text, asks = front.text, as_seen(whole).text
        answer = content.siblings[list(note.ordinals).index(ordinal)].answer
        points, minutes = [Point(back.html, 1), Point(tree(fields[1]).html, 0)], 1
    else:
        whole, back = tree(fields[0]), tree(fields[1])
        front, answer = as_seen(whole), back.text
        # Its Markdown would show what a fold hides, or where a link leads.
        hides_text = any(element.tag in ("details", "a") for element in whole.walk())
        text = front.text if hides_text else card.front
        asks = (isinstance(content, Derived) and content.own_question) or (text if hides_text else card.question)
        front, text = _as_a_task(card, front, text)
        points, minutes = _lines(card, back) if card.kind == "derivation" else _written(card, back, skill)
    if not (is_printable(front) and is_printable(back) and any(point.marks for point in points)):
        return None
    heading = f'<div class="context" dir="auto">{context.html}</div>' if context.text else ""
    return Question(
        note.entry.guid,
        card.kind,
        skill,
        card.source,
        f"{context.text}\n\n{text}".strip(),
        f'{heading}<div dir="auto">{front.html}</div>',
        tuple(point for point in (*points, Point(remarks.html, 0)) if point.html),
        minutes,
        Wording(asks, f"{context.text}\n\n{front.text}", answer),
        ordinal,
        example=card.location.heading if skill is Skill.COMPUTATION else "",
    )


def _as_a_task(card: Card, front: Element, text: str) -> tuple[Element, str]:
    """A card may leave unsaid what is to be done, or say twice what sort it is."""
    content = card.content
    if not isinstance(content, Derived) or content.own_question:
        return front, text
    if content.callout_type and card.prompts:
        title = next(each for each in front.walk() if each.has_class("callout-title"))
        front = front.without(lambda each: each is title)
    if "| ? |" in content.question or "\\;?" in content.question:
        prompt = _COMPLETE.format("table" if card.kind == "table" else "formula")
        return _with_prompt(prompt, front), f"{prompt}\n\n{text}"
    return front, text


def _with_prompt(prompt: str, front: Element) -> Element:
    return Element(children=[Element("p", children=[Element("em", children=[prompt])]), front])


def _one_cloze(side: Element, ordinal: int) -> Element:
    """Cuts out what the style of a cloze card only hides."""

    def asks(element: Element) -> bool:
        return any(each.has_class("cloze") for each in element.walk())

    if asks(side):
        side = side.without(lambda each: each.has_class("cloze-paragraph") and not asks(each))
    return side.without(lambda each: each.has_class(f"hide-{ordinal + 1}"), "…")


def _written(card: Card, back: Element, skill: Skill) -> tuple[list[Point], int]:
    """The legend below a formula is only there to be read, so it earns nothing."""
    pieces = [back] if card.kind in ("formula", "step") else points_of(back)
    is_a_mistake = any(prompt.ask in _OF_A_MISTAKE for prompt in card.prompts)
    earning = what_puts_it_right(pieces) if is_a_mistake else pieces
    to_think = 0 if skill is Skill.DEFINITION else 1
    minutes = to_think + ceil(sum(len(piece.text) for piece in earning) / _CHARACTERS_A_MINUTE)
    return [Point(piece.html, 1 if piece in earning else 0) for piece in pieces], max(minutes, ceil(len(earning) / 2))


def _lines(card: Card, back: Element) -> tuple[list[Point], int]:
    """A line with a displayed formula earns two marks. The one from which a calculation sets out is in the question."""
    listing = next(each for each in back.walk() if each.has_class("derivation"))
    lines = [Element("div", {"class": "line"}, each.children) for each in listing.children if isinstance(each, Element)]
    lines = lines if card.prompts[-1].ask in _PROVING else lines[1:]
    points = [Point(line.html, 2 if "\\[" in line.html else 1) for line in lines]
    footnotes = [Point(each.html, 0) for each in back.walk() if each.has_class("footnotes")]
    lengths = (len(re.sub(r"\s", "", line.text)) for line in lines)
    writing = sum(min(_MINUTES_A_LINE, ceil(2 * each / _CHARACTERS_A_MINUTE)) for each in lengths)
    return points + footnotes, max(2 + writing, sum(point.marks for point in points))
