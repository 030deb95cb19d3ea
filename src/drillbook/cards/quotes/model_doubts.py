"""A model's doubts of a note's lines. Each is a warning, and keeps its line's new cards among the suggestions."""

from collections.abc import Mapping

from drillbook.cards.page import CardInRows, Page
from drillbook.cards.quotes.finding import find_again
from drillbook.cards.quotes.quotable import Excerpt, Quotable
from drillbook.cards.quotes.quote_cards import anchored_to, where_it_stands
from drillbook.model.card import Tier
from drillbook.model.card_content import Derived, Drill, Quote
from drillbook.model.placed_question import GONE, PlacedQuestion
from drillbook.model.problems import Problem, shorten
from drillbook.model.schema import MODEL_DOUBT, Question, QuestionRole

_FIX = "A model can be wrong. Mend the line in your note, or say that it is right."
_LONGEST_QUOTE = 160  # characters


def new_doubt(note: Quotable, number: int, reason: str, model: str) -> Question:
    """Of the piece with this number."""
    doubt = Question(0, 0, reason, model=model, doubt=f"A model doubts this line: {reason}", role=QuestionRole.DOUBTS)
    return anchored_to(note, [Excerpt(number)], doubt)


def doubted_excerpts(note: Quotable, doubt: Question) -> list[Excerpt]:
    """None once a word of the line has been edited, since the model has not seen the new one."""
    found = find_again(note, doubt.pieces[0])
    return found.excerpts if found and found.is_untouched else []


def add_doubts(page: Page, doubts: Mapping[str, Question], questions: Mapping[str, Question]) -> list[PlacedQuestion]:
    """Returns what has become of each. `questions` are those of the page's quote cards, by guid."""
    note, placed = Quotable(page), []
    for name, doubt in doubts.items():
        if not (excerpts := doubted_excerpts(note, doubt)):
            placed.append(PlacedQuestion(name, doubt, 0, "", GONE))
            continue
        piece = note.pieces[excerpts[0].number]
        line = page.document.number(piece.start)
        placed.append(PlacedQuestion(name, anchored_to(note, excerpts, doubt), line, piece.markdown))
        if doubt.role is QuestionRole.DISMISSED or MODEL_DOUBT in page.settings.ignore:
            continue
        text = shorten(piece.markdown, _LONGEST_QUOTE)
        page.problems.append(Problem(page.note.source, line, "warning", MODEL_DOUBT, doubt.doubt, _FIX, text, id=name))
        for place, each in enumerate(page.cards):
            if each.card.tier is Tier.SURE and _shows(note, each, excerpts[0].number, questions):
                page.cards[place] = each._replace(card=each.card.with_tier(Tier.SUGGESTED, doubt.doubt))
    return placed


def _shows(note: Quotable, placed: CardInRows, number: int, questions: Mapping[str, Question]) -> bool:
    """Whether the card shows that piece, and is not the learner's own work."""
    content, piece = placed.card.content, note.pieces[number]
    if placed.end <= piece.start or piece.end <= placed.start:
        return False
    if isinstance(content, Quote):
        question = questions[content.id]
        return bool(question.model) and any(each.number == number for each in where_it_stands(note, question)[0])
    return isinstance(content, Derived) or (isinstance(content, Drill) and content.origin != "block")
