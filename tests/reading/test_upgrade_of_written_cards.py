"""A card that an earlier release read in another way keeps its place in Anki."""

import pytest

from tests.support.anki import wait_for_the_next_second
from tests.support.releases import Release

TABLE = "| Metal | g |\n|---|---|\n| Tin | 7 |"
NOTES = {
    "Signs": ">= 30 :: obese\n\n>38 °C :: fever\n\n# of moles :: n\n\n1945. What ended? :: war\n\n- > 90 :: fast",
    "Blocks": f"Which of the metals below would you pick for a light frame, and why?\n\n{TABLE}\n?\nTin\n\n"
    "Simplify this as far as you can:\n\n$$x+x$$\n?\n$2x$",
    "Quiz": "> [!quiz] Which is a metal?\n> - tin\n> - neon\n> - argon\n> > [!success]- Answer\n> > tin",
    "Sections": "## Kidneys #card\nFilter.\n\nThey also make hormones such as renin.\n\nUnit :: nephron\n\n"
    "> [!def] Cortex\n> The outer layer\n\n^q-k3m6\n\n## Bones\n- Elbow?::Three\n  - humerus\n  - Knee?::Two\n^q-aaaa",
    "Flat": "#flashcards What is heat? :: Energy in transit. It flows. A cart rolls down a long and steep slope. "
    "How fast is it? :: See the book. What is work? :: A push.",
    "Longer": "How?\n?\nTwo reasons:\n\nHeat and cost, which both rise.\n\n## See also\nWhich? :: These:\n- tin\n\n"
    "---\n#flashcards/x\n\nWho? :: Me\n\nPair? :: \\(\\{a\\}\\)\n\nWhat does #include do? #card\nPastes",
}


@pytest.mark.parametrize("number", [1, 2])
def test_every_card_keeps_its_guid_and_gains_no_twin(vault, anki, tmp_path, number):
    for name, text in NOTES.items():
        vault.write(f"{name}.md", text)
    Release(number, tmp_path / "release").build(vault)
    anki.load(vault.package)
    held = set(anki.col.db.list("select guid from notes"))
    issued = {note.entry.guid: note.entry.front for note in vault.build().outcome.issued}
    assert len(held) >= 18 and held <= issued.keys()
    assert [front for guid, front in issued.items() if guid not in held] == []


FILLER = (
    "Nothing in this paragraph is asked, though it goes on about shafts, keys, nuts, bolts and bearings for a while."
)
LONG_CALLOUTS = "#flashcards\n\n" + "\n\n".join(
    f"> [!example] {title}\n> {first}\n>\n> {FILLER}\n>\n> {second}\n>\n> {FILLER}"
    for title, first, second in [
        ("Worn gears", "The teeth are ==pitted==.", "Add ==oil== or ==grease==."),
        ("Belts", "Worn belts {{c3::slip}}.", "Use {{c1::rosin}}."),
    ]
)


@pytest.mark.parametrize("keeps_its_ledger", [True, False])
def test_a_cloze_in_a_long_callout_keeps_its_card_and_its_reviews(vault, anki, tmp_path, keeps_its_ledger):
    def clozes():
        return {hidden: (card.note().guid, card.id, card.ord, card.reps) for hidden, card in anki.clozes().items()}

    vault.write("Gears.md", LONG_CALLOUTS)
    Release(4, tmp_path / "release").build(vault)
    anki.load(vault.package)
    anki.review()
    before = clozes()
    assert len(before) == 5 and all("shafts" in card.question() and card.reps for card in anki.clozes().values())
    if not keeps_its_ledger:
        vault.ledger.unlink()
    wait_for_the_next_second()
    vault.build()
    anki.load(vault.package)
    assert clozes() == before and not anki.empty_cards()
    assert not any("shafts" in card.question() for card in anki.clozes().values())


def test_a_held_card_stays_though_a_flashcard_asks_it_or_its_proof_is_no_longer_shown(vault, anki, tmp_path):
    vault.write("Cams.md", "> [!definition] Cam\n> A lobe on a shaft.\n\nWhat is a cam? :: A lobe.")
    vault.write(
        "Rates.md",
        "> [!theorem] Willis\n> Meshing wheels have $a m = b n$.\n> **Proof.** Count all their teeth, one by one.",
    )
    Release(4, tmp_path / "release").build(vault)
    anki.load(vault.package)
    held = set(anki.col.db.list("select guid from notes"))
    assert len(held) == 3 and {note.entry.guid for note in vault.build().outcome.issued} == held
