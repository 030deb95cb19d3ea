def decks(vault, text=None):
    return [note.entry.deck for note in vault.plan(text).outcome.issued]


def test_the_nearest_earlier_tag_names_the_deck(vault):
    text = "a :: 0\n#flashcards/x\nb :: 1\n#flashcards/own c :: 2\nd :: 3\n\n#flashcards/y/z #other\ne :: 4"
    assert decks(vault, text) == ["Vault::x", "Vault::x", "Vault::own", "Vault::x", "Vault::y::z"]
    assert vault.cards()[2].front == "c"


def test_the_frontmatters_tag_comes_before_a_later_one(vault):
    assert decks(vault, "---\ntags: flashcards/top\n---\na :: 0\n\n#flashcards/x\nb :: 1") == ["Vault::top", "Vault::x"]


def test_folders_are_decks_without_a_tag_and_when_the_plugin_says_so(vault):
    vault.write("Maths/Week 2/a.md", "#flashcards\na :: 0")
    vault.write("Maths/Week 10/b.md", "#flashcards/x\nb :: 1")
    assert decks(vault) == ["Vault::Maths::Week 2", "Vault::x"]
    vault.plugin(convertFoldersToDecks=True)
    assert decks(vault) == ["Vault::Maths::Week 2", "Vault::Maths::Week 10"]


def test_other_plugins_name_decks(vault):
    assert decks(vault, "---\ncards-deck: A::B\n---\nq :: a") == ["Vault::A::B"]
    assert decks(vault, "TARGET DECK\nA::C\n\nq :: a") == ["Vault::A::C"]
    assert decks(vault, "TARGET DECK: A::D\nq :: a") == ["Vault::A::D"]


def test_settings_name_and_rename_decks(vault):
    vault.write("drillbook.toml", 'deck = "Study"\n[decks]\n"year 1/la" = "Algebra"')
    vault.write("Year 1/LA/x/a.md", "a :: 0")
    assert decks(vault, "---\ndrillbook-deck: Own\n---\nb :: 1") == ["Study::Own", "Study::Algebra::x"]


def test_tags(vault):
    first, second = vault.cards("---\ntags:\n  - math/几何/area\n---\n#shared\n\na :: 0 #own\nb :: 1")
    assert second.tags == ("drillbook::basic", "math::几何::area", "shared")
    assert set(first.tags) - set(second.tags) == {"own"}
