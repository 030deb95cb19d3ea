import random

from drillbook.history.matching import matcher as matching
from tests.ledger.simulation import Simulation


def snapshot(vault):
    return {path: path.read_bytes() for path in vault.root.rglob("*.md")}


def test_histories_survive_rounds_of_edits_in_real_anki(vault, anki, record_property):
    simulation = Simulation(vault, random.Random(7), 1150)
    owners, reviews = {}, {}  # by Anki's own card id: the card it was first reviewed as, and how often
    latest, kept, lost, wrong = {}, 0, 0, 0
    for _ in range(6):
        places = simulation.save()
        notes = snapshot(vault)
        issued = vault.build().outcome.issued
        assert snapshot(vault) == notes and len(issued) == len(places) >= 1000
        anki.load(vault.package)
        rows = anki.col.db.all("SELECT guid, c.id, reps FROM notes n JOIN cards c ON nid = n.id ORDER BY ord DESC")
        in_anki = {guid: (card, reps) for guid, card, reps in rows}
        for note in issued:
            number, (card, reps) = places[note.entry.source, note.card.line], in_anki[note.entry.guid]
            wrong += owners.setdefault(card, number) != number
            if number in latest:
                survived = latest[number] == card and reps == reviews[card]
                kept, lost = kept + survived, lost + (not survived)
            latest[number], reviews[card] = card, reps + 1
        anki.review("cid:" + ",".join(str(in_anki[note.entry.guid][0]) for note in issued))
        simulation.edit(share=0.25)
    record_property("histories", (kept, lost, wrong))
    print(f"kept {kept}, lost {lost}, given to the wrong card {wrong}")
    assert wrong == 0
    assert lost <= 0.005 * len(latest)


def test_matching_compares_each_card_with_only_a_few_when_all_are_edited(vault, monkeypatch):
    simulation = Simulation(vault, random.Random(8), 10_000)
    places = simulation.save()
    before = {places[note.entry.source, note.card.line]: note.entry.guid for note in vault.build().outcome.issued}
    for card in simulation.cards():
        simulation.touch_up(card)
    places = simulation.save()
    comparisons, compare = [], matching.compare
    monkeypatch.setattr(matching, "compare", lambda *cards: comparisons.append(1) or compare(*cards))
    after = {places[note.entry.source, note.card.line]: note.entry.guid for note in vault.plan().outcome.issued}
    assert len(comparisons) <= 16 * len(after)
    kept = {number for number in after if after[number] == before[number]}
    print(f"kept {len(kept)} of {len(after)} in {len(comparisons)} comparisons")
    assert not {after[number] for number in after.keys() - kept} & set(before.values())
    assert len(kept) >= 0.995 * len(after)
