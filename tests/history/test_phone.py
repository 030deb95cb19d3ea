"""A phone that reviews, and syncs late, through a real sync server."""

import pytest

from tests.support.anki import Anki, wait_for_the_next_second
from tests.support.sync import log_in, sync, sync_fully, sync_server

CARDS = "#flashcards/Old\n\nCapital of Peru? :: Lima\n\nCapital of Chile? :: Santiago\n"


class Phone:
    def __init__(self, anki, desktop, auth):
        self.anki, self.desktop, self.auth = anki, desktop, auth

    def sync_all(self):
        for col in (self.desktop.col, self.anki.col, self.desktop.col):
            sync(col, self.auth)

    def review_earlier(self, search, button):
        """Before whatever the desktop does next: Anki compares whole seconds."""
        self.anki.review(search, button)
        wait_for_the_next_second()
        return schedule(*self.anki.cards(search))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of one server for all tests. Each replaces its collection by a full sync."""
    with sync_server(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture
def phone(addon, vault, anki, tmp_path, address):
    vault.write("Note.md", CARDS)
    addon.update()
    with Anki(tmp_path / "phone") as other:
        auth = log_in(anki.col, address)
        sync_fully(anki.col, auth, upload=True)
        sync_fully(other.col, auth, upload=False)
        yield Phone(other, anki, auth)


def schedule(card):
    is_learning = card.due > 1_000_000_000  # and due at a time to which Anki adds a random part
    return card.type, card.ivl, card.reps, card.lapses, None if is_learning else card.due


@pytest.mark.parametrize("fsrs", [False, True])
@pytest.mark.parametrize(("known", "button"), [(False, 4), (False, 3), (True, 3), (True, 1)])
def test_a_review_survives_our_move_of_the_card(addon, vault, anki, phone, known, button, fsrs):
    anki.col.set_config("fsrs", fsrs)
    if known:
        anki.review("Peru")
    phone.sync_all()
    reviewed = phone.review_earlier("Peru", button)
    vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    assert addon.update() == "2 moved"
    phone.sync_all()
    assert addon.card("Peru").reps == known  # the sync took the review from the card
    assert addon.update() == "1 mended"
    phone.sync_all()
    [on_phone] = phone.anki.cards("Peru deck:Vault::New")
    assert schedule(on_phone) == reviewed and (on_phone.memory_state is not None) == fsrs
    assert addon.update() == "up to date"


def move_the_cards(addon):
    addon.vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    assert addon.update() == "2 moved"


TWO_DAYS = 2 * 24 * 60  # a step that ends on another day, at whatever hour the test runs


@pytest.mark.parametrize("fsrs", [False, True])
@pytest.mark.parametrize(
    ("before", "buttons"),
    [
        ([], [1]),
        ([], [2]),
        ([], [3]),
        ([3], [2]),
        ([], [3, 3]),
        ([3], [3]),
        ([4], [1]),
        ([4, 1], [3]),
        ([4], [1, 3, 3]),
    ],
)
def test_a_learning_step_that_ends_on_another_day_is_still_a_step(addon, anki, phone, before, buttons, fsrs):
    anki.col.set_config("fsrs", fsrs)
    anki.set_steps([TWO_DAYS, 2 * TWO_DAYS], [TWO_DAYS, 2 * TWO_DAYS])
    for button in before:
        anki.review("Peru", button)
    phone.sync_all()
    for button in buttons[:-1]:
        phone.anki.review("Peru", button)
    phone.review_earlier("Peru", buttons[-1])
    [reviewed] = phone.anki.cards("Peru")
    move_the_cards(addon)
    phone.sync_all()
    assert addon.update() == "1 mended"
    mended = addon.card("Peru")
    for name in ("type", "queue", "due", "reps", "lapses", *(("left",) if reviewed.type != 2 else ("ivl",))):
        assert getattr(mended, name) == getattr(reviewed, name), name


@pytest.mark.parametrize("fsrs", [False, True])
def test_a_lapse_counts_though_the_card_is_reviewed_again_before_the_next_update(addon, anki, phone, fsrs):
    anki.col.set_config("fsrs", fsrs)
    anki.review("Peru")
    anki.col.sched.set_due_date(anki.col.find_cards("Peru"), "60!")
    phone.sync_all()
    phone.review_earlier("Peru", 1)
    move_the_cards(addon)
    phone.sync_all()
    phone.review_earlier("Peru", 3)
    phone.sync_all()
    unmended = addon.card("Peru")
    assert (unmended.reps, unmended.lapses) == (2, 0)
    assert addon.update() == "1 mended" and addon.update() == "up to date"
    card = addon.card("Peru")
    assert (card.reps, card.lapses, card.type) == (3, 1, 2) and card.ivl < unmended.ivl
    assert card.due == anki.col.sched.today + card.ivl


@pytest.mark.parametrize("moved_first", [False, True])
def test_a_review_counts_beside_a_later_one_on_the_computer(addon, anki, phone, moved_first):
    anki.set_steps([1, 10, 20, 30])
    anki.review("Peru", 3)
    phone.sync_all()
    phone.review_earlier("Peru", 3)
    if moved_first:
        move_the_cards(addon)
    anki.review("Peru", 3)
    if not moved_first:
        move_the_cards(addon)
    later = addon.card("Peru")
    phone.sync_all()
    assert addon.update() == "1 mended"
    card = addon.card("Peru")
    assert (card.reps, card.left, card.due) == (3, later.left, later.due)


def test_a_review_survives_though_our_marks_were_cleared(addon, anki, phone):
    reviewed = phone.review_earlier("Peru", 4)
    move_the_cards(addon)
    anki.clear_custom_data()
    phone.sync_all()
    assert addon.update() == "1 mended" and schedule(addon.card("Peru")) == reviewed


@pytest.mark.parametrize("change", ["review", "bury"])
def test_what_a_phones_later_change_took_back_is_done_again(addon, vault, anki, phone, change):
    vault.write("Stays.md", "#flashcards/Old\n\nRoot of 81? :: 9")
    vault.write("Note.md", "#flashcards/New\n\nCapital of Peru? :: Lima")
    addon.update()
    wait_for_the_next_second()
    phone.anki.review() if change == "review" else phone.anki.col.sched.bury_cards(phone.anki.col.find_cards(""))
    phone.sync_all()
    assert addon.update() == "1 moved, 1 retired"
    assert addon.card("Peru deck:Vault::New") and addon.card("Chile is:suspended")


def test_a_review_survives_our_retirement_of_the_card(addon, vault, phone):
    reviewed = phone.review_earlier("Peru", 4)
    vault.edit("Note.md", "Capital of Peru? :: Lima", "")
    assert addon.update() == "1 retired"
    phone.sync_all()
    assert addon.update() == "1 mended" and schedule(addon.card("Peru is:suspended")) == reviewed
    vault.write("Note.md", CARDS)
    assert addon.update() == "1 back" and schedule(addon.card("Peru -is:suspended")) == reviewed


def test_a_review_made_after_our_move_keeps_both(addon, vault, phone):
    vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    addon.update()
    wait_for_the_next_second()
    reviewed = phone.review_earlier("Peru", 4)
    phone.sync_all()
    addon.update()
    assert schedule(addon.card("Peru deck:Vault::New")) == reviewed


def test_a_card_that_the_user_reset_is_not_mended(addon, vault, anki):
    vault.write("Note.md", CARDS)
    addon.update()
    vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    addon.update()
    anki.review("Peru")
    anki.col.sched.schedule_cards_as_new([addon.card("Peru").id], reset_counts=True)
    assert addon.update() == "up to date" and addon.card("Peru is:new")


@pytest.mark.parametrize("reviews_before_the_move", [0, 2])
def test_nor_is_one_that_was_reset_and_studied_again(addon, vault, anki, reviews_before_the_move):
    vault.write("Note.md", CARDS)
    addon.update()
    for _ in range(reviews_before_the_move):
        anki.review("Peru")
    move_the_cards(addon)
    anki.review("Peru")
    anki.col.sched.schedule_cards_as_new([addon.card("Peru").id], reset_counts=True)
    for reps in range(1, 5):
        anki.review("Peru")
        assert addon.update() == "up to date" and addon.card("Peru").reps == reps


def test_a_deleted_note_stays_away_when_the_phone_erases_our_key(addon, vault, anki, phone):
    anki.col.remove_notes(anki.col.find_notes("Peru"))
    addon.update()
    sync(anki.col, phone.auth)
    phone.anki.col.remove_config("drillbook")
    phone.review_earlier("Chile", 4)
    phone.sync_all()
    assert anki.col.get_config("drillbook") is None
    assert addon.update() == "up to date" and not anki.cards("Peru")


def test_and_so_does_one_deleted_after_that(addon, vault, anki, phone):
    vault.write("More.md", "Root of 81? :: 9")
    addon.update()
    sync(anki.col, phone.auth)
    phone.review_earlier("Chile", 4)
    record = anki.col.get_config("drillbook")
    phone.sync_all()
    assert anki.col.get_config("drillbook") != record
    anki.col.remove_notes(anki.col.find_notes("81"))
    assert addon.update() == "up to date" and not anki.cards("81")
