"""Which proofs and calculations give a derivation card, what it asks, and how it is cut into lines."""

import pytest

from drillbook.cards.derived.derivation_doubts import REASONS_TO_SKIP
from drillbook.cards.derived.derivation_evidence import NEEDED_FOR_THE_DECK
from drillbook.model.card import Tier
from drillbook.notes.analysis.arguments.runs import JOINING_RULES
from tests.support.derivations import PROOF, STEPS, THEOREM, aligned
from tests.support.derived import derived_cards
from tests.support.rules import assert_is_needed, name_of

SQUARE = aligned("f &= (a+b)^2", "&= (a+b)(a+b)", "&= a(a+b) + b(a+b)", "&= a^2 + 2ab + b^2")
CLAIM = "If $n$ is even, then $n^2$ is even."
BEGUN = "Write $n = 2k$ for an integer $k$. Since $n^2 = 4k^2$, the square is twice an integer. It is $2(2k^2)$."
ARGUED = f"{BEGUN} Hence $n^2$ is even."


def derivations(note, name="Note"):
    return [card for card in derived_cards(note, name) if card.kind == "derivation"]


def lines(card):
    return [(line.hint, " ".join(line.text.split())) for line in card.content.lines]


def goal(note):
    [card] = derivations(note)
    return " ".join(card.prompts[-1].about.strip("$").split())


def test_steps_lead_from_the_formula_above_them_to_a_result_that_is_asked_by_its_name():
    [card] = derivations(STEPS)
    assert card.tier is Tier.SURE and card.location.context == ("Note", "Derivation")
    assert (
        card.front
        == "The cost of a guess $c$ is:\n\n$$J = (c - a)^2 + (c - b)^2$$\n\n*From this, derive:* **The midpoint**"
    )
    assert lines(card) == [
        ("", "$$J = (c - a)^2 + (c - b)^2$$"),
        ("**Expand the squares**", "$$J = 2c^2 - 2(a + b)c + a^2 + b^2$$ **Why this step?** It sorts the powers."),
        ("**Differentiate**", r"$$\frac{dJ}{dc} = 4c - 2(a + b)$$"),
        ("**Set it to zero**", "$$4c = 2(a + b)$$"),
        ("", r"**The midpoint** $$c = \frac{a + b}{2}$$"),
    ]
    assert all(text in card.back for line in card.content.lines for text in line)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (SQUARE, "f = a^2 + 2ab + b^2"),
        ("$$f = (a+b)^2 = (a+b)(a+b) = a^2 + 2ab + b^2.$$", "f = a^2 + 2ab + b^2"),
        (aligned("f &= (a+b)^2 =", "&= (a+b)(a+b) =", "&= a^2 + 2ab + b^2"), "f = a^2 + 2ab + b^2"),
        (aligned("f &= (a+b)^2", r"&= (a+b)(a+b) \text{ by definition}", "&= a^2 + 2ab + b^2"), "f = a^2 + 2ab + b^2"),
        (aligned("|s| &= |a + b|", r"&\le |a| + |b|", "&< 2m"), "|s| < 2m"),
        (aligned("y &= f(a + h)", r"&\approx f(a) + h f'(a)", "&= f(a)"), r"y \approx f(a)"),
        (r"$$ax + b = c \implies ax = c - b \implies x = (c - b)/a$$", "x = (c - b)/a"),
    ],
)
def test_the_goal_is_what_the_rows_add_up_to(note, expected):
    assert goal(note) == expected


def test_signs_that_point_both_ways_give_no_goal_and_so_no_card():
    assert derivations(aligned("s &= a + b", r"&\le a + c", r"&\ge c + d")) == []


def test_a_list_of_equations_is_no_derivation():
    assert derivations(aligned("s + t &= a + b", "s - t &= a - b", "st &= ab")) == []


def test_the_front_has_the_assumptions_and_the_formulas_that_the_goal_needs():
    note = """## Derivation
The force on the mass is
$$F = m a$$
where $a$ is its acceleration.

Assume that there is no friction. Substituting $F = -kx$ gives
$$-kx = m a$$
Dividing by the mass,
$$a = -kx/m$$"""
    [card] = derivations(note)
    assert card.tier is Tier.SURE and "-kx = m a" not in card.front
    assert all(part in card.front for part in ("its acceleration", "no friction", "*You may use:* $F = -kx$"))


def test_what_a_hint_says_of_a_given_symbol_is_on_the_front():
    rows = aligned(r"s &= (Qx)^T Qx \tag{1}", r"&= x^T Q^T Q x \tag{2}", r"&= x^T x \tag{3}")
    [card] = derivations(
        f"{rows}\n\n- (2) As $Qx$ is a product, turn it round.\n- (3) As $Q$ is orthogonal we drop it."
    )
    assert "*You may use:* $Q$ is orthogonal\n" in card.front


def test_words_that_give_a_line_away_or_need_it_are_uncovered_with_it():
    rows = [
        r"f &= (a+b)^2 \tag{1}",
        r"&= (a+b)(a+b) \tag{2}",
        r"&= a^2 + \underbrace{ab}_{P} + \underbrace{ba}_{Q} + b^2 \tag{3}",
        r"&= a^2 + 2ab + b^2 \tag{4}",
    ]
    note = (
        aligned(*rows)
        + "\n\n- (2) A square is a product.\n- (3) $P$ and $Q$ are equal.\n- (4) So $f = a^2 + 2ab + b^2$."
    )
    [card] = derivations(note)
    assert [hint for hint, _ in lines(card)] == ["", "A square is a product.", "", ""]
    assert lines(card)[2][1].endswith("$P$ and $Q$ are equal.") and card.back.count("are equal") == 1
    steps = [each for each in derived_cards(note) if each.kind == "step"]
    assert ["Remark" in step.front for step in steps] == [True, False, False]


def test_a_row_keeps_its_number_only_if_the_text_refers_to_it():
    rows = aligned(r"f &= (a+b)^2 \tag{1}", r"&= a^2 + 2ab + b^2 \tag{2}")
    [card] = derivations(f"{rows}\nSubstituting $b = a$ in (2) gives\n$$f = 4a^2$$")
    assert r"\tag{2}" in card.back and r"\tag{1}" not in card.back


@pytest.mark.parametrize(
    "note",
    [
        "We can derive the square of a sum.\n" + SQUARE.replace("&= a^2", r"&= aa + ab + ba + bb \\ &= a^2"),
        "## Derivation\n$$2ax+2b = 2c$$\n$$2ax = 2c-2b$$\n$$2ax = 2(c - b)$$\nso\n$$ax = c - b$$\n$$x = (c - b)/a$$",
    ],
)
def test_the_last_line_of_a_sure_derivation_is_a_step_in_the_deck(note):
    [whole] = derivations(note)
    [step] = [card for card in derived_cards(note) if card.kind == "step" and card.tier is Tier.SURE]
    result = whole.content.lines[-1].text.partition("=")[2].strip("$ ")
    assert result in step.back and result not in step.front and step.front.endswith("gives the result.*")


@pytest.mark.parametrize(
    "note",
    [
        f"> [!theorem]\n> {CLAIM}\n\n> [!proof]-\n> {ARGUED}\n\nAfterwards.",
        f"> [!lemma]\n> {CLAIM}\n> > [!info] Proof\n> > {ARGUED}\n\nAfterwards.",
        f"> [!thm]\n> {CLAIM}\n>\n> *Proof.* {ARGUED}\n\nAfterwards.",
        f"> [!thm]\n> {CLAIM}\n\n> [!remark]\n> Afterwards we use it.\n\n> [!pf]\n> {ARGUED}",
        f"**Theorem 2.** {CLAIM}\n\n**Proof.** {ARGUED} $\\square$\n\nAfterwards.",
        f"**Lemma.** {CLAIM} *Proof.* {ARGUED}\n\n**Remark.** Afterwards.",
        f'> <span style="color: red">Lemma</span>. {CLAIM}\n\n> <b>Proof</b>. {ARGUED}',
        f"> [!lemma]\n> {CLAIM}\n\n`\\begin{{proof}}`\n{ARGUED}\n`\\end{{proof}}`\n\nAfterwards.",
        f"$\\textbf{{Theorem.}}$ {CLAIM}\n\n$\\textit{{Proof.}}$ {ARGUED}",
        f"- Claim: {CLAIM}\n    - Proof: {ARGUED}\n- Afterwards.",
        f"# Statement\n{CLAIM}\n# Proof\n{ARGUED}\n# Uses\nAfterwards.",
        f"## Even squares\n{CLAIM}\n### Proof\n{ARGUED}\n\n---\nAfterwards.",
        f"**Lemma.** {CLAIM}\n\n**Proof)** {ARGUED}\n\n```dataview\nLIST Afterwards\n```",
        f"**Lemma.** {CLAIM}\n\n**Note:** Afterwards we use it.\n\n**Proof** of [[#^even]]\n{ARGUED}",
        f'**Lemma.** {CLAIM}\n\n**Proof.** {ARGUED} <span style="float:right">$\\square$</span>\n\nAfterwards.',
        f"**Lemma.** {CLAIM}\n\n`\\begin{{proof}}` {ARGUED}`\\end{{proof}}`\n\nAfterwards.",
        f"**Lemma 1.** {CLAIM}\n\n**Lemma 2.** Afterwards all is odd.\n\n## Proof of Lemma 1\n{ARGUED}",
    ],
)
def test_a_proof_is_asked_by_its_claim_and_ends_where_it_does(note):
    [card] = derivations(note)
    assert card.tier is Tier.SURE and card.front.endswith(f"{CLAIM}\n\n*Prove it.*")
    assert "2k" not in card.front and "Afterwards" not in card.front + card.back
    assert not any(noise in card.front + card.back for noise in ("span", "[[", "`"))
    assert [hint for hint, _ in lines(card)] == ["", "Since $n^2 = 4k^2$,", "", ""]


def test_a_note_may_be_one_proof_that_its_name_states():
    [card] = derivations(ARGUED, name="Proof that even numbers have even squares")
    assert card.tier is Tier.SURE and "even numbers have even squares" in card.front


@pytest.mark.parametrize(
    ("theorem", "proof", "words"),
    [
        ("Sætning", "Bevis", "Vi har at det er og"),
        ("Satz", "Beweis", "Die Zahl ist das und"),
        ("Teorema", "Demostración", "El número es que los"),
        ("Théorème", "Démonstration", "Le nombre est une des"),
        ("Teorema", "Dimostrazione", "Il numero che di per"),
        ("Teorema", "Demonstração", "Um número não uma com"),
        ("Теорема", "Доказательство", "Это число и не на"),
        ("定理", "证明", "这个数是一个偶数的和"),
    ],
)
def test_a_proof_is_found_in_each_language(theorem, proof, words):
    rows = "$$n = 2k$$\n$$n^2 = 4k^2$$\n$$m = 2k^2$$\n$$n^2 = 2m$$"
    [card] = derivations(f"**{theorem}.** {words} $n^2 = 2m$.\n\n**{proof}.** {words}\n{rows}")
    assert card.tier is Tier.SURE and "2m" in card.front and "4k^2" in card.back


@pytest.mark.parametrize(
    "note",
    [
        f"Some claims are about all numbers at once.\n## Proof by induction\n{ARGUED}",
        f"> [!definition] Even\n> A number that two divides with no rest.\n\n## Proof\n{ARGUED}",
        f"{THEOREM}Proof by cases is a method that we meet later on. {ARGUED}",
    ],
)
def test_what_only_speaks_of_proofs_gives_no_card(note):
    assert derivations(note) == []


def test_a_highlight_in_a_proof_leaves_no_hole_in_it():
    [card] = derivations(f"#flashcards\n\n{THEOREM}**Proof.** {ARGUED}\n\nSo it is ==odd== as well, as we said.")
    assert card.tier is Tier.SURE and "==odd==" in card.back


def test_a_long_derivation_is_cut_at_its_steps_and_each_part_starts_where_the_last_ended():
    steps = "".join(f"### Step {n}: Expand\n$$f = g_{{{n}}}(x) + a$$\n" for n in range(1, 23))
    first, second = derivations(f"## Derivation\n{steps}")
    assert lines(first)[-1][1] == lines(second)[0][1] and len(lines(first)) + len(lines(second)) == 23


def test_a_long_proof_is_cut_at_its_own_sections():
    cards = derivations(f"{THEOREM}## Proof\n### Existence\n{f'{ARGUED} ' * 3}\n### Uniqueness\n{f'{ARGUED} ' * 3}")
    assert [card.prompts[-1].about for card in cards] == ["**Existence**", "**Uniqueness**"]
    assert [len(lines(card)) for card in cards] == [12, 12]


@pytest.mark.parametrize(
    "note",
    [
        f"> [!theorem]\n> 1. {CLAIM}\n> 2. Its cube is even too.\n\n> [!proof]\n> 1. {ARGUED}",
        f"{THEOREM}> [!proof] Proof for small numbers\n> {ARGUED}",
        f"{THEOREM}{PROOF}\n\n{PROOF}",
    ],
)
def test_the_proof_of_a_part_is_only_suggested(note):
    assert {(card.tier, card.doubt[:21]) for card in derivations(note)} == {(Tier.SUGGESTED, "It proves only a part")}


TWO = "$$ax + b = c$$\nSubtracting $b$ gives\n$$ax = c - b$$\n"
LAST = "$$x = (c - b)/a$$"
# Each with the number of lines of its derivations.
JOININGS = {
    "another_subject": (f"{TWO}## Next\nDividing gives\n{LAST}", []),
    "numbered_step": (f"## Step 1: Start\n{TWO}## Step 2: The unknown\n{'Words and more words. ' * 40}\n{LAST}", [3]),
    "result_held_up": ("$$ax + b = c$$\n$$ax + b = c + 0$$\n$$ax + b = 0 + c$$\n$$\\boxed{x = (c - b)/a}$$", [4]),
    "another_chain": (
        f"## Derivation\n{SQUARE}\nThe same with a minus:\n{SQUARE.replace('f', 'g').replace('+', '-')}",
        [4, 4],
    ),
    "in_a_derivation": (f"## Derivation\n{TWO}The unknown:\n{LAST}", [3]),
    "fresh_start": (f"{TWO}For example, dividing gives\n{LAST}", []),
    "same_left_side": ("$$f = (a+b)^2$$\n$$f = (a+b)(a+b)$$\n$$= a^2 + 2ab + b^2$$", [3]),
    "said_to_follow": (f"{TWO}Hence\n{LAST}", [3]),
    "rearranged": (f"{TWO}{LAST}", [3]),
}


@pytest.mark.parametrize("rule", JOINING_RULES, ids=name_of)
def test_each_rule_for_joining_displays_is_needed(rule):
    note, sizes = JOININGS[name_of(rule)]
    assert_is_needed(JOINING_RULES, rule, lambda: [len(lines(card)) for card in derivations(note)], sizes)


NUMBERS = aligned(r"s &= 12 \cdot 34 + 56", "&= 408 + 56", "&= 464")
EVEN = f"> [!theorem]\n> {CLAIM}\n\n"
SKIPPED = {
    "no_source_of_facts": ("Homework 3", THEOREM + PROOF),
    "unwanted_callout": ("Note", f"---\ndrillbook-callouts: {{proof: none}}\n---\n{THEOREM}{PROOF}"),
    "particular_numbers": ("Note", f"## Derivation\n{NUMBERS}"),
    "not_written_out": ("Note", f"{EVEN}> [!proof]\n> A factor of two stays when we square. So the square is even."),
    "far_too_long": ("Note", f"{EVEN}**Proof.** {f'{ARGUED} ' * 11}"),
    "slight_rearrangement": ("Note", f"{TWO}Hence\n{LAST}"),
    "fragment": ("Note", SQUARE.replace("f &=", r"\implies f &=")),
    "loose_formulas": ("Note", "$$a = b + c$$\nso\n$$b = a + p$$\nso\n$$c = a + p$$\nthus\n$$a = b p + q$$"),
}
SUGGESTED = {
    "a_marked_task": SQUARE,
    "titles_above": f"{ARGUED} {ARGUED}\n---\n{EVEN}**Proof.** {ARGUED}",
    "one_sitting": f"{EVEN}**Proof.** {f'{ARGUED} ' * 5}",
    "all_in_writing": f"{EVEN}**Proof.** {ARGUED} ![[squares.png]]",
    "standing_alone": f"{EVEN}**Proof.** We use the previous lemma. {ARGUED}",
    "nothing_left_open": f"{EVEN}**Proof sketch.** {ARGUED}",
    "a_single_claim": f"**Lemma.** A number is even if and only if its square is even.\n\n**Proof.** {ARGUED}",
    "a_stated_setting": f"**Lemma.** The number $n^2 + a b$ is even.\n\n**Proof.** {ARGUED}",
    "several_steps": f"{EVEN}**Proof.** Write $n = 2k$. Then $n^2 = 4k^2$. Hence $n^2$ is even.",
    "a_link_at_each_line": f"## Derivation\n{SQUARE}\nAnother matter is the difference:\n$$f = a^2 - b^2$$",
    "an_end_at_the_claim": f"{EVEN}**Proof.** {BEGUN} Now put $m = 2k^2$. $\\square$",
    "a_goal_from_the_front": f"## Derivation\n{TWO}Dividing gives\n$$x = k/a$$",
}


def tiers_in(vault, name, note):
    edits = iter(range(2))

    def tiers():
        vault.write(f"{name}.md", note + "\n" * next(edits))  # so that the note is read again
        outcome = vault.plan().outcome
        return [each.card.tier for each in (*outcome.issued, *outcome.left_out) if each.card.kind == "derivation"]

    return tiers


@pytest.mark.parametrize("rule", REASONS_TO_SKIP, ids=name_of)
def test_each_reason_to_skip_is_needed(rule, vault):
    assert_is_needed(REASONS_TO_SKIP, rule, tiers_in(vault, *SKIPPED[name_of(rule)]), [Tier.SKIPPED])


@pytest.mark.parametrize("rule", NEEDED_FOR_THE_DECK, ids=name_of)
def test_each_piece_of_evidence_is_needed(rule, vault):
    assert_is_needed(NEEDED_FOR_THE_DECK, rule, tiers_in(vault, "Note", SUGGESTED[name_of(rule)]), [Tier.SUGGESTED])


@pytest.mark.parametrize(
    ("ending", "tier"),
    [
        ("Hence the square is even.", Tier.SURE),
        ("This proves the claim.", Tier.SURE),
        ("We are left with $n^2 = 2(2k^2) = 2m$.", Tier.SURE),
        ("We are left with $k^2 + k^2 = m$.", Tier.SUGGESTED),
        ("Hence the cube is large.", Tier.SUGGESTED),
        ("Hence the square is even, by the following:", Tier.SUGGESTED),
        ("Hence the square is even, by Lemma 7.", Tier.SUGGESTED),
        ("Hence the square is even, by [[#^parity]].", Tier.SUGGESTED),
        ("Hence the square is even, I think.", Tier.SUGGESTED),
    ],
)
def test_a_proof_in_the_deck_ends_at_its_claim_and_leans_on_nothing(ending, tier):
    [card] = derivations(f"**Lemma.** If $n$ is even, its square is even: $n^2 = 2m$.\n\n**Proof.** {BEGUN} {ending}")
    assert card.tier is tier


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (f"**Lemma.** {CLAIM} Its cube is even too.", "Its claim has several parts"),
        ("**Lemma.** For an even $n$,\n$$n^2 = 2m$$\nIts cube is even too.", "Its claim has several parts"),
        ("**Lemma.** If $n$ is even, then i) $n^2$ is even and ii) $n^3$ is even.", "Its claim has several parts"),
        (f"**Lemma.** If $n$ is odd, then $n^2$ is odd. {CLAIM}", "Its claim has several parts"),
        (f"**Claim 2.** {CLAIM}", "It refers to something"),
        ("**Lemma.** Two divides each power of such an $n^2$.", "Its last line does not state the claim"),
    ],
)
def test_a_claim_that_the_proof_may_not_match_is_only_suggested(claim, reason):
    [card] = derivations(f"{claim}\n\n**Proof.** {ARGUED}")
    assert card.tier is Tier.SUGGESTED and card.doubt.startswith(reason)


def test_a_row_that_is_only_a_reason_is_no_line():
    rows = (r"f &= (a+b)^2", r"&= (a+b)(a+b) && \text{a square}", r"&&& \text{is a product}", "&= a^2 + 2ab + b^2")
    [card] = derivations(f"## Derivation\n{aligned(*rows)}")
    assert [hint for hint, _ in lines(card)] == ["", "a square is a product", ""]
    assert card.front.endswith("$$f = a^2 + 2ab + b^2$$")


def test_a_claim_on_the_way_does_not_end_a_proof_environment():
    inner = "> [!claim]\n> Twice an integer is even."
    [card] = derivations(f"{EVEN}`\\begin{{proof}}`\n{BEGUN}\n\n{inner}\n\nHence $n^2$ is even.\n`\\end{{proof}}`")
    assert card.back.endswith("Hence $n^2$ is even.")


def test_a_plain_line_may_say_what_is_proved():
    [card] = derivations(f"Proof of $(a+b)^2 = a^2 + 2ab + b^2$\n\n{SQUARE}")
    assert card.front.endswith("*Prove it.*")


def test_an_example_with_no_particular_numbers_is_suggested():
    note = "## Example\n" + SQUARE.replace("&= a^2", r"&= aa + ab + ba + bb \\ &= a^2")
    assert [card.tier for card in derivations(note)] == [Tier.SUGGESTED]
    assert [card.tier for card in derivations(note.replace("b)", "7b)"))] == [Tier.SKIPPED]


def test_the_setting_kinds_leaves_out_derivations_or_steps_alone(vault):
    vault.write("drillbook.toml", 'kinds = ["derivation"]')
    assert [card.kind for card in vault.cards(STEPS)] == ["derivation"]
    vault.write("drillbook.toml", 'kinds = ["step"]')
    assert {card.kind for card in vault.cards()} == {"step"}


def test_a_comment_that_skips_a_theorem_keeps_it_off_its_proofs_card(vault):
    assert vault.cards(THEOREM + PROOF, "derivation")
    assert not vault.offers(f"%% drillbook: skip %%\n{THEOREM}{PROOF}", "derivation")


def test_a_list_of_conditions_with_a_word_beside_each_is_only_suggested():
    rows = (r"u_t &= k u_{xx}", r"k u_x(1) &= 0 && \text{insulated end}", r"u(0) &= 0 && \text{cold end}")
    assert [card.tier for card in derivations(aligned(*rows))] == [Tier.SUGGESTED]


ORBIT = r"""The pull on a satellite is
$$F = G M m / r^2$$
A circular path needs the acceleration
$$a = v^2 / r$$
Newton's second law ties the two together:
$$G M m / r^2 = m a$$
The mass of the satellite plays no part.
$$\implies G M / r^2 = v^2 / r$$
The speed on the orbit is
$$\implies v = \sqrt{G M / r}$$
The field has a name of its own:
$$g = -M G / r^2$$"""


def test_formulas_that_build_on_each_other_are_suggested_whole_with_what_is_brought_in():
    [card] = derivations(ORBIT)
    assert card.tier is Tier.SUGGESTED and len(lines(card)) == 5
    assert "*You may use:* $$a = v^2 / r$$" in card.front and card.front.endswith(r"$$v = \sqrt{G M / r}$$")


def test_a_whole_calculation_replaces_its_unannounced_piece_but_no_sure_card():
    piece = SQUARE.replace("&= a^2", r"&= aa + ab + ba + bb \\ &= a^2")
    remark = "\nWith equal terms:\n$$f = 4a^2$$"
    rest = "\nWith equal terms:\n$$f = a^2 + 2aa + a^2 = 2a^2 + 2a^2 = 2(2a^2) = 4a^2$$"
    assert goal(piece + rest) == "f = 4a^2" and goal(piece + remark) == "f = a^2 + 2ab + b^2"
    sure, *_ = derivations(f"We can derive it.\n{piece}{rest}")
    assert sure.tier is Tier.SURE and "4a^2" not in sure.back


def test_formulas_that_only_share_symbols_give_no_card():
    note = "Speed:\n$$v = s/t$$\nThen the momentum:\n$$p = m v$$\nThen the energy:\n$$E = p v/2$$\nSo:\n$$P = E/t$$"
    assert derivations(note) == []


def test_rows_may_end_in_the_sign_and_have_words_between_them():
    rows = r"f = (a+b)^2 \\ \text{Multiply out} \\ f = a(a+b) + b(a+b) = \\ aa + ab + ba + bb = \\ a^2 + 2ab + b^2"
    [card] = derivations(rf"$$\begin{{gather}}{rows}\end{{gather}}$$")
    assert card.front.endswith("$$f = a^2 + 2ab + b^2$$")
    assert [hint for hint, _ in lines(card)] == ["", "Multiply out", "", ""]


@pytest.mark.parametrize(
    ("note", "claim"),
    [
        (
            f"> [!example]\n> Let $n$ be even. Prove that $n^2$ is even.\n>\n> {ARGUED}\n\nAfterwards.",
            "Let $n$ be even.",
        ),
        (f"## Example: Show that even squares are even\n{ARGUED}\n## Next\nAfterwards.", "even squares are even"),
        (f"Show that for even $n$,\n$$2 \\mid n^2$$\n{ARGUED}\n\nShow that afterwards all is odd.", r"2 \mid n^2"),
    ],
)
def test_the_text_below_a_task_is_suggested_as_its_proof(note, claim):
    [card] = derivations(note)
    assert card.tier is Tier.SUGGESTED and claim in card.front and "2k" not in card.front
    assert card.back.endswith("Hence $n^2$ is even.")


@pytest.mark.parametrize("note", [f"1. Show that $n^2$ is even.\n2. {ARGUED}", f"**Prove 2.**\n{ARGUED}"])
def test_a_task_with_no_answer_or_no_claim_gives_no_card(note):
    assert derivations(note) == []
