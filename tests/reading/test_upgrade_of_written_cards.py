"""A card that an earlier release read in another way keeps its place in Anki."""

import pytest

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
