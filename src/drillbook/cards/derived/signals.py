"""All that we can tell of a drafted card, and what each such signal does to it.

A signal is a veto, a grant, or has a weight. Of a card's vetoes and grants, the one that is listed first counts. A card
with neither is judged by the sum of its weights, which `benchmarks/card_labels.py` fits and writes to `weights.toml`.

A `reason` is shown to a student who asks why the card is only suggested, or is skipped.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

# The chance of being fair from which a card is in the deck, and from which it is suggested.
SURE, LIKELY = 0.8, 0.7
# From here a card still displaces a worse one for its fact, and lends its words to a drill.
DOUBTFUL = 0.25


@dataclass(eq=False)
class Veto:
    """The card's chance is no higher than this, whatever its weights."""

    reason: str
    at_most: float = 0


@dataclass(eq=False)
class Grant:
    """The card has just this chance, whatever its weights."""

    chance: float
    reason: str = ""


class Offer(Grant):
    """A grant whose card is suggested, however low its chance."""


@dataclass(eq=False)
class Weighted:
    """The signal adds its weight. The fit starts from the `expected` one, and stays near it while labels are few."""

    reason: str = ""
    expected: float = 0


class Flaw(Weighted):
    """A weighted signal that shows something to be wrong. It is the first reason given, and rules out a plain form."""


class Signal(Enum):
    """Something that holds of a draft. Its card rule sets it, or a function of the same name in `measures.py`."""

    __hash__ = object.__hash__  # Enum's own is slow, and every draft has a set of these

    def __init__(self, effect: Veto | Grant | Weighted) -> None:
        self.effect = effect

    # Vetoes and grants, the strongest first.
    NO_QUESTION = Veto("No fair question can be formed from it.")
    ASKED_FOR = Grant(1)  # written as a question and its answer
    COURSEWORK = Veto("The note looks like homework or an exam, so no cards are made from its text.")
    JOURNAL = Veto("The note looks like a diary, a template or a page about your vault, so no cards are made from it.")
    OWN_FLASHCARD = Veto("One of your own flashcards already asks this.")
    ASKED_ALREADY = Veto("Another card of this note already asks this.")
    LIKE_OWN_FLASHCARD = Veto("One of your own flashcards may already ask this.", DOUBTFUL)
    CONCLUSION = Grant(SURE)  # the line at which a derivation arrives
    NO_SINGLE_MOVE = Veto("This line takes several steps at once, so it has no single right answer.")
    STRAY_STEP = Veto("Nothing names this step, and it is no part of a derivation that Drillbook is sure of.")
    UNFIT_STATEMENT = Offer(DOUBTFUL, "The statement has a name, but does not make a fair card.")
    NAMED_STATEMENT = Grant(SURE)  # a callout with a definition, a theorem or a formula, whose title names it
    STATES_A_RULE = Grant(SURE)  # an untitled callout that opens "When A, then B is"
    PLAIN_FORM = Grant(SURE)
    # Few of these are fair. The steps of a sure derivation are suggested all the same, for whoever wants each line.
    UNTITLED_THEOREM = Grant(DOUBTFUL, "The theorem has no name, and the heading may not tell you which one is meant.")
    COMPLETION = Grant(DOUBTFUL, "The callout has no title, and its opening words could be finished in many ways.")
    FORMULA_PART = Grant(DOUBTFUL, "The formula is too long to learn whole, so only one of its terms is asked.")
    STEP_WITH_REASON = Offer(DOUBTFUL, "The words that describe this step may fit several different next lines.")
    STEP_WITH_GOAL = Offer(DOUBTFUL, "The note does not say what this step does, so other lines may be right too.")
    MNEMONIC = Offer(DOUBTFUL, "It is your memory aid, but its title may not say what you should recall.")

    # How a callout or a statement asks.
    TITLED_DEFINITION = Weighted()
    TITLED_THEOREM = Weighted()  # or formula
    UNTITLED_DEFINITION = Weighted("The definition has no title, and the heading may not say what it defines.")
    DEFINITION_BY_TERM = Weighted("The definition has no title, and the stressed word may not be what it defines.")
    THEOREM_BY_HYPOTHESIS = Weighted("The theorem has no name, and other conclusions may follow from how it opens.")
    EXAMPLE = Weighted("It is a worked example, and you may come to remember its numbers instead of its method.")
    TITLED_REMARK = Flaw("The callout's title is not a question, so it may be unclear what you should answer.")
    UNTITLED_REMARK = Flaw("The callout has no title, and the heading does not say what you should answer.")
    CALLOUT_QUESTION = Weighted("The callout's question may have more than one good answer.")
    IN_A_QUESTION_CALLOUT = Weighted()
    LOOSE_STATEMENT = Flaw("The statement is not in a callout, so Drillbook had to guess where it ends.")

    # How a question is put.
    ANSWERED_BOLD_QUESTION = Weighted(expected=3.5)  # the answer is in the same line
    BOLD_QUESTION = Flaw("The text below this question may not be its answer.")
    HEADING_QUESTION = Weighted("The text below this heading may not be the whole answer to its question.")
    ASKS_WHAT = Weighted()
    ASKS_WHY = Weighted()

    # How a formula or a step is asked.
    FORMULA_BY_TAG = Weighted()
    FORMULA_BY_LABEL = Weighted("The label above the formula may not say clearly which formula is wanted.")
    FORMULA_BY_HEADING = Weighted("Only the heading names this formula, and it may fit other formulas too.")
    FORMULA_BY_SENTENCE = Weighted("The sentence before the formula may not say clearly which formula is wanted.")
    FORMULA_UNNAMED = Weighted("No heading or label names this formula, so it may be unclear which one is wanted.")
    FORMULA_WHOLE = Flaw("The formula has no single left side to show, so you would have to recall all of it.")
    FORMULA_SEVERAL = Weighted("The card asks for several formulas at once.")
    STEP_WITH_REMARK = Weighted(expected=3)  # a numbered one, below the derivation
    STEP_UNDER_HEADING = Weighted(expected=3)
    STARTS_A_DERIVATION = Weighted(expected=2)
    ALONE_IN_SECTION = Weighted()
    LEFT_IS_NAMED = Weighted()
    HAS_LEGEND = Weighted()
    HAS_DOTS = Flaw("The formula leaves terms out with dots, so it can be written in many ways.")
    IS_DERIVED = Flaw("The formula follows from the lines before it, which the card does not show.")
    UNREADABLE_MATHS = Weighted()  # by our parser

    # How a term is defined.
    TERM_THEN_VERB = Weighted("The sentence may only say something about the term, and not define it.")
    TERM_CALLED = Weighted("The sentence names the term, but may not say all that it means.")
    TERM_WITH_CONDITION = Weighted("The condition in this sentence may not be the term's whole definition.")
    SUBJECT_THEN_VERB = Weighted("It is the first sentence on its subject, but it may not be a definition.")
    PLAIN_DEFINITION = Flaw("The sentence reads like a definition, but no term in it is bold or in italics.")
    LABELLED_FORMULA = Weighted("The label before the formula may not say clearly which formula is wanted.")
    AMONG_TERMS = Weighted()  # that are labelled alike
    LABEL_RECURS = Flaw("The note uses this label in several places, so the question has several answers.")
    BACK_IS_A_NAME = Weighted()  # as in "is a function that"

    # How a list or a table is asked.
    COUNTED_LIST = Weighted("The line above the list may not say clearly which items are wanted.")
    INTRODUCED_LIST = Flaw("The note does not say how many items there are, so the list may not be complete.")
    NAMES_A_CATEGORY = Weighted()
    LEADS_INTO_ITS_LIST = Weighted()
    TWO_ITEMS = Flaw("The list has only two items, which are often just examples.")
    ITEMS_HAVE_PARTS = Flaw("The items have points of their own, which makes the list hard to recall.")
    IN_A_SUBLIST = Flaw("It stands under another bullet, and may make no sense without that one.")
    TABLE_ROW = Weighted("It is one row of a table, and such a table is often only meant for looking things up.")
    ASKS_FOR_AN_ATTRIBUTE = Weighted(expected=2)

    # Where it stands.
    IN_AN_EXAMPLE = Flaw("It stands in an example or an exercise, so it may hold only for that case.")
    IN_A_PROOF = Flaw("It stands in a proof, so it may make no sense on its own.")
    IN_A_DERIVATION = Flaw("It is a line of a derivation, and may not be a result worth learning.")
    IN_NAVIGATION = Flaw("It stands in a section of links or references.", expected=-3)
    DEEP_IN_SECTION = Flaw("It stands far below its heading, so the heading may not tell you what it is about.")

    # Its front.
    NAMES_THE_NOTE = Weighted()
    NAMES_A_LAW = Weighted()
    SUBJECT_IS_ONE_WORD = Weighted()
    SUBJECT_IS_GENERIC = Flaw("Its question does not name a subject, so you would not know what is being asked.")
    SUBJECT_IS_A_CLAUSE = Flaw("It asks by a piece of a sentence, and not by a name.")
    HAS_RIVAL = Flaw("The same question would fit another answer under this heading.")
    FRONT_LEANS = Flaw("Its question refers to text that is not on the card.")
    PARTICULAR = Flaw("It is about one particular case, and may not be a general fact.")
    GIVEN_AWAY = Flaw("Its question gives away most of the answer.")

    # Its back.
    BACK_IS_TINY = Weighted("Its answer is so short that there may be little to learn.")
    BACK_IS_MEDIUM = Weighted()
    BACK_IS_LONG = Flaw("Its answer is long, which makes it hard to recall.")
    BACK_IS_HUGE = Flaw("Its answer is too long to recall in one go.")
    BACK_IS_ONE_SENTENCE = Weighted()
    BACK_IS_CUT = Flaw("Its answer breaks off before the thought is finished.")
    BACK_LEANS = Flaw("Its answer refers to something that is not on the card.")
    BACK_IS_PERSONAL = Flaw("Its answer reads like a remark or a question to yourself, and not like a fact.")
    BACK_IS_EVASIVE = Weighted("Its answer may only comment on the subject, and not say what it is.")
    BACK_HAS_NUMBERS = Flaw("Its answer has particular numbers, which may not be worth learning by heart.")
    BACK_HAS_MATHS = Weighted()
    BACK_HAS_PICTURE = Weighted()
    BACK_SAYS_WHICH = Weighted()
    BACK_IS_ON_THE_SUBJECT = Weighted()
    BACK_REPEATS_THE_TERM = Weighted()


# Each says that a card fails a test of fairness. So a card that is not sure in spite of one is skipped.
BARS_A_SUGGESTION = frozenset(
    {
        Signal.TWO_ITEMS,
        Signal.HAS_RIVAL,
        Signal.FRONT_LEANS,
        Signal.GIVEN_AWAY,
        Signal.BACK_IS_HUGE,
        Signal.BACK_LEANS,
        Signal.BACK_IS_EVASIVE,
    }
)


def that_hold(tested: Mapping[Signal, object]) -> set[Signal]:
    """The signals whose tests are true."""
    return {signal for signal, holds in tested.items() if holds}
