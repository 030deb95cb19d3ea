"""A callout that names its statement is in the deck, and every other callout gives a card or a reason."""

import random

import pytest

from drillbook.cards.derived.named_statements import UNFIT_STATEMENTS
from drillbook.model.card import Tier
from tests.support.derived import derived_cards
from tests.support.rules import assert_is_needed, name_of

STATEMENT = "Two meshing wheels turn at rates $a$ and $b$ with $a m = b n$."
LONG = "Let $G$ be a train of gears, and let $H$ be a part of it. Then\n" + "".join(
    f"> {n}. the ratio $r_{n}(G) = r_{n}(H) / r_{n}(G - H)$ is a fraction, bounded above by the count of teeth,\n"
    for n in range(1, 5)
).removesuffix(",\n")


def card_of(header, body=STATEMENT, above=""):
    return next(card for card in derived_cards(f"{above}> {header}\n> {body}") if card.kind == "callout")


@pytest.mark.parametrize(
    ("header", "question", "sort"),
    [
        ("[!theorem] Second Meshing Theorem", "Second Meshing Theorem", "theorem"),
        ("[!theorem] Theorem 3.2 (Willis)", "Willis", "theorem"),
        ("[!thm] **Theorem 3.2b** (Willis).", "Willis", "theorem"),
        ("[!lemma] Lemma A.1 – Ratio of rates", "Ratio of rates", "lemma"),
        ("[!theorem] 3.2 Willis", "3.2 Willis", "theorem"),
        ("[!theorem] No Slip Theorem", "No Slip Theorem", "theorem"),
        ("[!theorem] Factor theorem for gears", "Factor theorem for gears", "theorem"),
        ("[!theorem] Solutions of $am = bn$", "Solutions of $am = bn$", "theorem"),
        ("[!theorem|wide]- Willis #gears", "Willis", "theorem"),
        ("[!definition] Definition: Meshing", "Meshing", "definition"),
        ("[!definition] Definition (Meshing)", "Meshing", "definition"),
        ("[!note] Def. 4: Meshing", "Meshing", "definition"),
        ("[!def] Meshing, $a < b$", "Meshing, $a < b$", "definition"),
        ("[!def] Little-o", "Little-o", "definition"),
        ("[!formula] Gear ratio", "Gear ratio", "formula"),
        ("[!info] Willis's law", "Willis's law", "law"),
        ("[!important] First law of gearing (spur gears)", "First law of gearing (spur gears)", "law"),
        ("[!note] Formula: Gear ratio", "Gear ratio", "formula"),
        ("[!theorem] Satz 3 (Willis)", "Willis", "theorem"),
        ("[!teorema] Teorema 2: Willis", "Willis", "theorem"),
        ("[!theorem] 定理1（啮合定理）", "啮合定理", "theorem"),
        ("[!formel] Übersetzung", "Übersetzung", "result"),
    ],
)
def test_a_title_that_names_its_statement_makes_it_sure(header, question, sort):
    card = card_of(header)
    assert (card.front, card.back, card.tier) == (f"{question}\n\n*State the {sort}.*", STATEMENT, Tier.SURE)


@pytest.mark.parametrize(
    "header",
    [
        *(
            f"[!theorem] {title}"
            for title in ("3.2", "A.1", "IV.2", "Theorem 3.2b", "Theorem 2.1 (a)", "Satz 3", "定理 1")
        ),
        "[!theorem] $(3)$",
        "[!lemma] When would we use this?",
        "[!property] Propiedades básicas",
        "[!info] Proof of Willis's law",
        "[!info] Applying Willis's law",
        "[!info] Willis's law in practice?",
        "[!note] A handy formula",
        "[!warning] Willis's law",
    ],
)
def test_a_number_or_a_title_about_a_statement_does_not(header):
    assert card_of(header).tier is not Tier.SURE


def test_neither_length_nor_place_keeps_a_named_statement_out():
    assert card_of("[!theorem] Second Meshing Theorem", LONG, "# Gears\n" + "Wheels turn.\n\n" * 12).tier is Tier.SURE


def test_a_common_word_is_the_name_of_a_definition_that_opens_with_it():
    assert card_of("[!definition] Image", "The image of $f$ is the set of its values.").question == "Image"
    assert card_of("[!definition] Overview", "The image of $f$ is the set of its values.").question == "Note"


@pytest.mark.parametrize(
    "proof",
    [
        "**Proof.** Count the teeth.",
        "*Proof*: Count the teeth.",
        "\n> Proof of the theorem. Count the teeth.\n>\n> They agree.",
        "\n> ---\n> **Proof sketch:**\n> Count the teeth.",
        "`\\begin{proof}` Count the teeth.",
        "> [!proof]-\n> > Count the teeth.\n> >\n> > They agree.",
        "> [!note]- Proof\n> > Count the teeth.",
    ],
)
def test_a_proof_inside_the_callout_is_no_part_of_the_answer(proof):
    card = card_of("[!theorem] Willis", f"{STATEMENT}\n> {proof}{' And so on.' * 60}")
    assert (card.back, card.tier) == (STATEMENT, Tier.SURE)


@pytest.mark.parametrize("line", ["Proofs of it vary.", "Proof systems are sound.", "A proof: a list of lines."])
def test_a_line_that_only_speaks_of_proofs_stays(line):
    assert card_of("[!theorem] Willis", f"{STATEMENT}\n> {line}").back == f"{STATEMENT}\n{line}"


def test_a_nested_definition_has_its_own_card():
    note = "> [!definition] Gear\n> A toothed wheel.\n> > [!definition] Pinion\n> > The smaller of two gears."
    sure = [(card.question, card.back) for card in derived_cards(note) if card.tier is Tier.SURE]
    assert sure == [("Gear", "A toothed wheel."), ("Pinion", "The smaller of two gears.")]


# For each reason: a callout's header, its body, what stands above it, and some words of the reason.
UNFIT = {
    "title_is_the_claim": ("[!theorem] Every idler keeps the ratio", "Let $n$ be its teeth. They cancel.", "", "claim"),
    "title_is_a_citation": ("[!theorem] Theorem (Shigley 13.2)", STATEMENT, "", "in a book"),
    "title_may_be_an_author": ("[!definition] Definition (Shigley)", "A wheel with teeth.", "", "its source"),
    "holds_only_a_proof": ("[!theorem] Willis", "($\\implies$) Count the teeth.", "", "holds a proof"),
    "is_unfinished": ("[!theorem] Willis", "Meshing wheels obey this rule:", "", "breaks off"),
    "only_points_elsewhere": ("[!definition] Cam", "See [[Lobes and followers]].", "", "points to"),
    "leans_on_other_text": ("[!theorem] Willis", "With $a$ as above, $a m = b n$.", "", '"as above"'),
    "serves_a_proof_or_an_example": ("[!claim] Balance", STATEMENT, "## Example 2\n", "in an example"),
    "title_gives_it_away": ("[!definition] Toothed wheel", "A wheel, toothed.", "", "gives away"),
    "is_too_long": ("[!definition] Cam", "A lobe. " + "It turns round. " * 40, "", "about 120 words"),
}


@pytest.mark.parametrize("rule", UNFIT_STATEMENTS, ids=name_of)
def test_an_unfit_statement_is_offered_with_its_reason(rule):
    *callout, reason = UNFIT[name_of(rule)]

    def fate():
        card = card_of(*callout)
        return card.tier, reason in card.doubt

    assert_is_needed(UNFIT_STATEMENTS, rule, fate, (Tier.SUGGESTED, True))


@pytest.mark.parametrize(
    "title",
    [
        "$am = bn$",
        "**Willis**: $am = bn$",
        "$r$ is rational",
        "Meshing $\\implies$ equal pitch",
        "If wheels mesh, their pitch agrees",
    ],
)
def test_a_title_that_is_the_claim_is_no_name(title):
    assert "whole claim" in card_of(f"[!theorem] {title}").doubt


@pytest.mark.parametrize(
    ("body", "front"),
    [
        ("When a belt runs hot, then we should slacken it or slow it.", "When a belt runs hot, then we should …"),
        ("If $m = n$ for two wheels, the ratio is 1. So both turn alike.", "If $m = n$ for two wheels, the ratio is …"),
        (
            "If teeth are worn, dry or bent, then the drive is noisy.",
            "If teeth are worn, dry or bent, then the drive is …",
        ),
    ],
)
def test_an_untitled_rule_is_asked_up_to_the_verb_of_its_conclusion(body, front):
    card = card_of("[!note]", body)
    assert (card.front, card.back, card.tier) == (front, body, Tier.SURE)


@pytest.mark.parametrize(
    "body",
    [
        "When a belt runs hot, it is slack.",
        "When a belt runs hot, we have trouble with pulleys.",
        "When a belt runs hot, pulleys glaze over.",
        "If you want quiet gears, you should buy helical ones.",
        "If this belt runs hot, the pulley is glazed.",
        "When a belt runs hot, the pulley is important for cooling.",
        "When a belt runs hot, the pulley is glazed, I think.",
        "When a belt runs hot, the pulley is glazed.\n> When it runs cold, the pulley is wet.",
    ],
)
def test_an_untitled_remark_that_could_go_on_in_many_ways_is_not_sure(body):
    assert card_of("[!note]", body).tier is not Tier.SURE


TYPES = "definition theorem formula note tip question example mistake todo proof quote card made-up".split()
TITLES = ["", "Cam", "3.2", "Why oil?", "$x$", "Cam :: A lobe"]
BODIES = [
    "",
    "…",
    "<br>",
    "[[Cam]]",
    "![[gone.png]]",
    STATEMENT,
    "Cam :: A lobe",
    "Cam\n> ?\n> A lobe",
    "A ==lobe== lifts.",
]


@pytest.mark.parametrize("kinds", ["", 'kinds = ["basic", "term"]', 'kinds = ["basic"]'])
def test_every_callout_gives_a_card_or_a_reason(vault, kinds):
    chance, callouts = random.Random(1), set()
    vault.write("drillbook.toml", kinds)
    for number in range(30):
        parts = ["#flashcards"]
        for _ in range(6):
            callout = f"> [!{chance.choice(TYPES)}] {chance.choice(TITLES)}\n> {chance.choice(BODIES)}"
            around = chance.choice(
                ["{}", "{}", "Name it.\n?\n{}", "%% drillbook: skip %%\n{}", "> [!note] Outer\n> {}"]
            )
            parts.append(around.format(callout.replace("\n", "\n> ") if "Outer" in around else callout))
        text = "\n\n".join(parts)
        vault.write(f"{number}.md", text)
        callouts |= {(f"{number}.md", at) for at, line in enumerate(text.split("\n"), 1) if "> [!" in line}
    plan = vault.plan()
    cards = [*plan.listing(False), *plan.listing(True), *(each._asdict() for each in plan.skipped if each.reason)]
    assert callouts == {(card["source"], card["line"]) for card in cards if card["kind"] == "callout"}
