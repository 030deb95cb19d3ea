"""Edits that people really make, and where each card's reviews are afterwards."""

import random

import pytest

from tests.support.commands import run

SIMILAR = [
    f"Is {subject} closed under {operation}? :: {answer}"
    for subject, answers in (("P", "Yes Yes Yes"), ("NP", "Unknown Yes Yes"), ("RE", "No Yes Yes"))
    for operation, answer in zip(("complement", "union", "intersection"), answers.split(), strict=True)
]
LEAF = (
    "#flashcards\n\nIn the ==chloroplast==, light splits ==water== and releases ==oxygen==, and the ==Calvin cycle== "
    "then turns carbon dioxide into ==glucose==.\n"
)
BOOKING = (
    "When {name} buys stock worth {sum} on account, the bookkeeper writes {one} beside the inventory line, because "
    "an asset has grown, and writes {other} beside accounts payable, because the firm owes more to its supplier.\n\n"
)


def guids(vault, text):
    vault.write("Note.md", text)
    return [note.entry.guid for note in vault.build().outcome.issued]


def study(addon, **notes):
    for name, text in notes.items():
        addon.vault.write(f"{name}.md", text)
    addon.update()
    addon.anki.review("is:new")


def ids(cards):
    return {hidden: card.id for hidden, card in cards.items()}


def test_a_mended_typo_among_similar_questions_keeps_the_card(vault):
    text = "\n".join(SIMILAR)
    assert guids(vault, text.replace("NP closed under complement", "NP clsoed under complement")) == guids(vault, text)


def slips(word):
    for at in range(len(word) - 1):
        start, one, other, end = word[:at], word[at], word[at + 1], word[at + 2 :]
        yield from (start + other + one + end, start + other + end, start + one + one + other + end)
        yield start + "x" + other + end


def test_any_slip_in_any_word_of_such_a_question_can_be_mended(vault):
    words = [(row, word) for row, line in enumerate(SIMILAR) for word in line.partition("?")[0].split() if word[2:]]
    typos = [(row, word, slip) for row, word in words for slip in slips(word)]
    for row, word, slip in random.Random(1).sample(typos, 40):
        vault.ledger.unlink(missing_ok=True)
        mistyped = [line.replace(word, slip) if number == row else line for number, line in enumerate(SIMILAR)]
        assert guids(vault, "\n".join(mistyped)) == guids(vault, "\n".join(SIMILAR)), slip


def test_two_of_five_clozes_grow_and_all_five_are_kept(addon, vault, anki):
    study(addon, Leaf=LEAF)
    before = ids(anki.clozes())
    vault.write("Leaf.md", LEAF.replace("chloroplast", "chloroplast organelle").replace("oxygen", "oxygen gas"))
    assert addon.update() == "5 changed"
    assert {
        hidden.removesuffix(" gas").removesuffix(" organelle"): card for hidden, card in ids(anki.clozes()).items()
    } == before


def test_twin_paragraphs_keep_their_own_histories_when_their_clozes_change_places(addon, vault, anki):
    def books(one, other):
        firms = (("Alder", 300), ("Birch", 450))
        return "#flashcards\n\n" + "".join(BOOKING.format(name=n, sum=s, one=one, other=other) for n, s in firms)

    study(addon, Books=books("==Credit==", "==Debit=="))
    before = [anki.clozes(name)["Credit"].nid for name in ("Alder", "Birch")]
    vault.write("Books.md", books("==Debit==", "==Credit=="))
    assert addon.update() == "4 changed"
    assert [anki.clozes(name)["Credit"].nid for name in ("Alder", "Birch")] == before
    assert len(anki.cards("prop:reps=1")) == len(anki.cards()) == 4


@pytest.mark.parametrize("route", ["add-on", "import"])
def test_when_the_original_of_a_copy_is_deleted_the_studied_card_lives_on(addon, vault, anki, route):
    def send():
        addon.update() if route == "add-on" else anki.load(vault.build().written)

    text = "What is a kernel? :: The inputs sent to zero\n\nRank? :: The number of pivots\n"
    study(addon, Maps=text)
    studied = {card.note().guid for card in anki.cards()}
    vault.write("Archive/Maps 1.md", text)
    send()
    (vault.root / "Maps.md").unlink()
    send()
    assert {note.entry.guid for note in vault.plan().outcome.issued} == studied
    assert len(anki.cards("prop:reps=1 -is:suspended")) == 2


@pytest.mark.parametrize("deleted", ["Maps.md", "Copy/Maps.md"])
def test_if_it_was_the_copy_that_was_studied_its_schedule_lives_on(addon, vault, anki, deleted):
    text = "What is a kernel? :: The inputs sent to zero\n"
    vault.write("Maps.md", text)
    addon.update()
    vault.write("Copy/Maps.md", text)
    addon.update()
    anki.review("deck:Vault::Copy")
    interval = addon.card("prop:reps=1").ivl
    (vault.root / deleted).unlink()
    addon.update()
    assert addon.card("-is:suspended is:review").ivl == interval


@pytest.mark.parametrize("arrives_with_the_loss", [True, False])
def test_a_stranger_with_the_same_question_takes_no_history(addon, vault, anki, arrives_with_the_loss):
    study(addon, **{"Merge sort": "What is the time complexity? :: $O(n \\log n)$", "Other": "One? :: 1"})
    sort = addon.card("log").id
    text = (vault.root / "Merge sort.md").read_text(encoding="utf-8")
    (vault.root / "Merge sort.md").unlink()
    if not arrives_with_the_loss:
        addon.update()
    vault.write("Hash tables.md", "What is the time complexity? :: $O(1)$ on average")
    addon.update()
    assert addon.card("average").reps == 0
    vault.write("Merge sort.md", text)
    addon.update()
    assert addon.card("log -is:suspended prop:reps=1").id == sort


def test_a_cloze_added_in_front_is_noticed_by_the_add_on_after_the_ledger_is_lost(addon, vault, anki, new_computer):
    study(addon, Note="#flashcards\n\nThe capital of France is ==Paris==")
    paris = anki.clozes()["Paris"].id
    vault.edit("Note.md", "France", "==France==")
    addon.update()
    vault.ledger.unlink()
    vault.package.unlink()
    new_computer()
    addon.recover()
    addon.update()
    clozes = anki.clozes("-is:suspended")
    assert (clozes["Paris"].id, clozes["Paris"].reps, clozes["France"].reps) == (paris, 1, 0)


@pytest.mark.parametrize("was_built", [True, False])
def test_and_by_the_rescue_of_the_last_package(addon, vault, anki, was_built):
    study(addon, Note="#flashcards\n\nThe capital of France is ==Paris==")
    vault.edit("Note.md", "France", "==France==")
    if was_built:
        vault.build()
    vault.ledger.unlink()
    said = run("build", vault.root, "-o", vault.package).stdout
    [rescued] = vault.package.parent.glob("deck.*.apkg")
    assert "do not import yet" in said and run("recover", rescued, vault.root).returncode == 0
    anki.load(vault.build().written)
    assert {hidden: card.reps for hidden, card in anki.clozes().items()} == {"Paris": 1, "France": 0}


@pytest.mark.parametrize(("studied", "other"), [("France", "Europe"), ("Europe", "France")])
def test_two_computers_each_add_a_deletion(addon, vault, anki, new_computer, studied, other):
    text = "#flashcards\n\nThe capital of France, a country in Europe, is ==Paris=="
    study(addon, Note=text)
    common = vault.ledger.read_bytes()
    ledgers = []
    for word in ("France", "Europe"):
        new_computer()
        vault.package.unlink()
        vault.ledger.write_bytes(common)
        vault.write("Note.md", text.replace(word, f"=={word}=="))
        study(addon) if word == studied else vault.build()
        ledgers.append(vault.ledger.read_bytes())
    vault.ledger.write_bytes(ledgers[0])
    vault.write("drillbook (conflicted copy).ledger", ledgers[1])
    vault.write("Note.md", text.replace("France", "==France==").replace("Europe", "==Europe=="))
    said = run("build", vault.root, "-o", vault.package).stdout
    assert said.count("drillbook recover") == 1 and "EXPORT" in said and "Next:" not in said
    addon.recover()
    addon.update()
    reviews = {hidden: card.reps for hidden, card in anki.clozes("-is:suspended").items()}
    assert reviews == {"Paris": 1, studied: 1, other: 0}


def test_a_paragraph_that_is_split_hands_its_schedules_to_the_new_one(addon, vault, anki):
    study(addon, Leaf=LEAF)
    anki.review("glucose card:5")
    before = {hidden: (card.ivl, card.due) for hidden, card in anki.clozes().items()}
    vault.edit("Leaf.md", ", and the ==Calvin", ".\n\nThe ==Calvin")
    assert "live on in another Anki note: 2." in run("build", vault.root, "-o", vault.package).stdout
    addon.update()
    assert {hidden: (card.ivl, card.due) for hidden, card in anki.clozes("-is:suspended").items()} == before
    assert addon.update() == "up to date"


def test_split_parts_a_card_from_a_history_that_is_not_its_own(addon, vault, anki):
    study(addon, Note="What is a kernel? :: The inputs sent to zero")
    vault.edit("Note.md", "The inputs sent to zero", "The core of an operating system")
    addon.update()
    assert run("split", addon.card("prop:reps=1 core").note().guid, vault.root).returncode == 0
    assert addon.update() == "1 new, 1 retired" and addon.card("core -is:suspended").reps == 0


@pytest.mark.parametrize("forms", [1, -1])
def test_a_cloze_that_becomes_a_flashcard_hands_over_its_schedule_and_so_does_the_reverse(addon, vault, anki, forms):
    before, after = ("The capital of Peru is ==Lima==.", "Capital of Peru? :: Lima")[::forms]
    study(addon, Note=f"#flashcards\n\n{before}\n")
    interval = addon.card("Lima").ivl
    vault.write("Note.md", f"#flashcards\n\nLargest city of the desert? :: Lima\n\n{after}\n")
    addon.update()
    assert addon.card("is:review -is:suspended").ivl == interval and addon.card("desert is:new")


def test_of_two_cards_that_are_joined_one_lives_on(vault):
    like, unlike = "Both walk the tree from its root", "A checker always stops and never runs the body of a function"
    before = guids(vault, f"How is checking like running? :: {like}\nHow do checking and running differ? :: {unlike}")
    [joined] = guids(vault, f"How is checking like running, and how do they differ? :: {like}. {unlike}")
    assert joined in before


def test_of_a_paragraph_that_is_cut_in_half_one_half_keeps_its_anki_note(vault):
    text = "#flashcards\n\nThe ==mean== is pulled by outliers, and the ==median== ignores them."
    [before] = guids(vault, text)
    assert before in guids(vault, text.replace(", and the", ".\n\nThe"))
