import pytest
from hypothesis import given
from hypothesis import strategies as st

from drillbook.apps.addon.plugin.decks import PRESET_NAME
from drillbook.deck.order.positions import positions_of
from drillbook.history.ledger.model import Entry
from tests.support.commands import run
from tests.support.learner import Learner, longest_runs, role

BY_POSITION, AT_RANDOM = 1, 4


def flashcards(name, count=3):
    return "".join(f"Fact {number} of {name}? :: {number}\n\n" for number in range(count))


def met(anki, days=1):
    learner = Learner(anki.col, "Vault")
    learner.study_for(days)
    return learner.met


def weeks(anki):
    return [card.note()["Front"].split()[-1].rstrip("?") for card in met(anki)]


def preset(anki, deck):
    return anki.col.decks.config_dict_for_deck_id(anki.col.decks.id_for_name(deck))["name"]


def choose_preset(anki, deck, preset_id):
    anki.col.decks.update_dict({**anki.col.decks.by_name(deck), "conf": preset_id})


def test_a_notes_definitions_come_before_its_formulas_and_drills(vault, anki):
    text = "> [!formula] Area\n> $$A = \\pi r^2$$\n\n```drill\nuse rank level 1\n```\n\n"
    vault.write("Note.md", text + "> [!definition] Radius\n> The distance from the centre to the edge.\n")
    vault.build()
    anki.load(vault.package)
    assert ["Radius" in card.question() for card in met(anki)] == [True, False, False]


def test_weeks_come_in_their_natural_order_across_decks(addon, vault, anki):
    for week in (10, 2, 1):
        vault.write(f"Week {week}/Note.md", flashcards(week))
    addon.update()
    assert weeks(anki) == ["1"] * 3 + ["2"] * 3 + ["10"] * 3


@pytest.mark.parametrize("route", ["add-on", "import"])
def test_an_inserted_note_takes_its_place_and_moves_no_other_card(addon, vault, anki, route):
    def send():
        addon.update() if route == "add-on" else anki.load(vault.build().written)

    for week in (1, 3):
        vault.write(f"Week {week}.md", flashcards(week))
    send()
    before = anki.col.db.all("SELECT * FROM cards")
    vault.write("Week 2.md", flashcards(2, 5))
    vault.write("Week 0.md", flashcards(0))
    send()
    assert anki.col.db.all("SELECT * FROM cards")[: len(before)] == before
    assert weeks(anki) == ["0"] * 3 + ["1"] * 3 + ["2"] * 5 + ["3"] * 3


def test_a_renamed_note_moves_in_the_order_but_a_card_that_the_user_placed_stays(addon, vault, anki):
    for week in (1, 2, 3):
        vault.write(f"Week {week}.md", flashcards(week))
    addon.update()
    anki.col.sched.reposition_new_cards([addon.card('"Fact 2 of 1"').id], 0, 1, False, False)
    (vault.root / "Week 1.md").rename(vault.root / "Week 4.md")
    addon.update()
    assert not addon.survey().is_needed()
    assert weeks(anki) == ["1"] + ["2"] * 3 + ["3"] * 3 + ["1"] * 2


def test_with_a_plain_import_drills_are_spread_and_levels_lie_apart(vault, anki):
    vault.write("Note.md", flashcards("it", 90))
    vault.edit("Note.md", "Fact 0", "```drill\nuse rank\nuse svd\nuse bayes\nuse entropy\nuse k-means\n```\n\nFact 0")
    anki.load(vault.build().written)
    cards = met(anki, 7)
    assert 0 < longest_runs(map(role, cards))["drill"] <= 3 and not anki.cards("is:new")
    places = [place for place, card in enumerate(cards) if card.note().has_tag("drillbook::drill::rank")]
    assert places[1] - places[0] > 20 and places[2] - places[1] > 20


def test_drills_that_join_a_note_already_learnt_are_spread_among_the_facts_to_come(addon, vault, anki):
    vault.write("A.md", flashcards("A", 20))
    vault.write("B.md", flashcards("B", 10))
    addon.update()
    met(anki)
    kinds = ("rank", "svd", "bayes", "entropy", "k-means", "confusion-matrix", "cost", "lagrange")
    vault.edit("A.md", "Fact 0", "```drill\n" + "".join(f"use {kind} level 1\n" for kind in kinds) + "```\n\nFact 0")
    addon.update()
    roles = list(map(role, met(anki)))
    assert roles.count("drill") == len(kinds) and longest_runs(roles)["drill"] == 3 and roles[-1] == "fact"


def test_our_preset_is_given_once_and_passed_on_to_new_decks(addon, vault, anki):
    vault.write("Old/Note.md", flashcards(1))
    addon.update()
    assert preset(anki, "Vault") == preset(anki, "Vault::Old") == PRESET_NAME and preset(anki, "Default") == "Default"
    choose_preset(anki, "Vault", anki.col.decks.add_config_returning_id("Mine"))
    choose_preset(anki, "Vault::Old", 1)
    vault.write("New/Deep/Note.md", flashcards(2))
    addon.update()
    decks = ("Vault", "Vault::Old", "Vault::New", "Vault::New::Deep")
    assert [preset(anki, deck) for deck in decks] == ["Mine", "Default", "Mine", "Mine"]
    choose_preset(anki, "Vault", 1)
    vault.write("Newer.md", flashcards(3))
    addon.update()
    assert preset(anki, "Vault") == "Default" and addon.survey().outcome().unordered_decks == ["Vault"]


@pytest.mark.parametrize("choice", ["a preset", "an order"])
def test_what_the_user_chose_before_the_addon_came_stays(addon, vault, anki, choice):
    vault.write("Sub/Note.md", flashcards(1))
    anki.load(vault.build().written)
    if choice == "a preset":
        choose_preset(anki, "Vault", anki.col.decks.add_config_returning_id("Mine"))
    else:
        anki.col.decks.update_config({**anki.col.decks.get_config(1), "newGatherPriority": AT_RANDOM})
    before = anki.col.decks.all_config(), preset(anki, "Vault"), preset(anki, "Vault::Sub")
    addon.update()
    assert (anki.col.decks.all_config(), preset(anki, "Vault"), preset(anki, "Vault::Sub")) == before


def entries(numbers, known):
    return [Entry(str(n), "basic", f"{n // 10}.md", "", "", "", position=known.get(str(n), 0)) for n in numbers]


@given(st.lists(st.lists(st.integers(0, 300), unique=True, max_size=60), min_size=1, max_size=5))
def test_positions_always_rise_and_stay_while_the_order_does(builds):
    known = {}
    for order in builds:
        known |= positions_of(entries(order, known))
        numbers = [known[str(card)] for card in order]
        assert numbers == sorted(set(numbers)) and all(0 < number < 1_000_000 for number in numbers)
        assert positions_of(entries(order[::2], known)).items() <= known.items()


def test_the_largest_deck_fits_below_ankis_limit():
    assert max(positions_of(entries(range(400_000), {})).values()) < 1_000_000


def test_so_do_a_thousand_notes_that_were_added_one_by_one():
    known = {}
    for count in range(10, 10_001, 10):
        known |= positions_of(entries(range(count - 20 if known else 0, count), known))
    assert known["9999"] < 1_000_000 and known["1000"] - known["999"] > 100


def test_folders_that_are_built_apart_keep_their_order(vault):
    for week in (3, 1, 2):
        vault.write(f"Week {week}/Note.md", flashcards(week))
        entries = vault.build(f"Week {week}").after.entries.values()
    by_position = {entry.position: entry.source[5] for entry in entries}
    assert "".join(by_position[position] for position in sorted(by_position)) == "111222333"


def test_the_setting_first_puts_an_exams_notes_ahead_also_after_an_earlier_import(vault, anki):
    for name in ("Algebra/One", "Statistics/Two", "Zoology/Three"):
        vault.write(f"{name}.md", f"{name} a? :: 1\n\n{name} b? :: 2\n")
    anki.load(vault.build().written)
    vault.write("drillbook.toml", 'first = ["Statistics"]')
    said = run("build", vault.root, "-o", vault.package).stdout
    order = sorted(vault.plan().after.entries.values(), key=lambda entry: entry.position)
    assert [entry.source[0] for entry in order] == list("SSAAZZ")

    search = next(line.strip() for line in said.splitlines() if "is:new" in line)
    anki.col.sched.reposition_new_cards(anki.col.find_cards(search, order="c.due"), 0, 1, False, True)
    cards = [anki.col.get_card(card).note()["Front"] for card in anki.col.find_cards("", order="c.due")]
    assert cards[:2] == ["Statistics/Two a?", "Statistics/Two b?"]
