"""Signs that an update would lose or misplace a history, because a ledger does not know what Anki holds."""

from __future__ import annotations

from collections.abc import Sequence

from .holdings import NoteInAnki
from .package import Package
from .schema import Origin, SentCard

_CARDS_NAMED = 10


class SharedIds(Exception):
    """Two vaults of one name give the same ids to different cards."""

    def __init__(self, vaults: tuple[int, int], root: str, cards: dict[str, SentCard]) -> None:
        named = "\n".join(f"{card.source}: {card.front[:60]}" for card in list(cards.values())[:_CARDS_NAMED])
        super().__init__(f"Two vaults are both called {root}, and give one id to different cards:\n\n{named}")
        self.vaults, self.guids = vaults, list(cards)


def strangers(held: dict[str, NoteInAnki], package: Package, all_packages: Sequence[Package]) -> list[Origin]:
    """The origins of this vault's notes that its ledger does not know, or not as Anki holds them."""
    # A lost ledger may also have forgotten the root deck. Then only the vault's name is left to go by.
    is_unheard_of, choices, retired = not any(map(package.knows, held)), package.choices, package.manifest.retired

    def is_unknown(guid: str, origin: Origin) -> bool:
        same_vault = (origin.vault, origin.folder) == (choices.vault, choices.folder)
        is_ours = origin.root == choices.root or (is_unheard_of and same_vault)
        return is_ours and not any(other.knows(guid) for other in all_packages)

    def is_misjudged(guid: str, origin: Origin) -> bool:
        if guid in retired:  # by a ledger that never saw its last wording
            return origin.mod > retired[guid] and not any(guid in other.live for other in all_packages)
        has_changed = guid in package.notes and origin.hash != package.live[guid].hash
        return has_changed and _is_renumbered(origin.card, package.notes[guid].origin.card)

    origins = ((guid, note.origin) for guid, note in held.items() if note.origin)
    return [origin for guid, origin in origins if is_unknown(guid, origin) or is_misjudged(guid, origin)]


def _is_renumbered(was: SentCard, now: SentCard) -> bool:
    """Whether a cloze's reviews would be parted from its hidden text."""
    answers, current = {each.number: each.answer for each in now.deletions}, now.deletions_in_use
    for number, text, before, after in was.deletions_in_use:
        if answers.get(number) == text:
            continue
        is_in_dispute = answers.get(number) == ""
        has_moved = any(each.answer == text and (each.before == before or each.after == after) for each in current)
        # With no word rewritten, a number can only come to hide more or less of the same words.
        is_in_use = number - 1 in now.ordinals  # of a dropped number, a package has only a fingerprint
        is_taken = is_in_use and was.front == now.front and set(text.split()).isdisjoint(answers[number].split())
        if is_in_dispute or has_moved or (is_taken and text not in answers[number] and answers[number] not in text):
            return True
    return False


def refuse_shared_guids(packages: Sequence[Package]) -> None:
    """Raises `SharedIds`. A card that two vaults hold alike is one card, and the first vault speaks for it."""
    for index, package in enumerate(packages):
        for place, earlier in enumerate(packages[:index]):
            both = {
                guid: (earlier.notes[guid].origin.card, package.notes[guid].origin.card)
                for guid in earlier.notes.keys() & package.notes.keys()
            }
            if shared := {guid: ours for guid, (theirs, ours) in sorted(both.items()) if ours.back != theirs.back}:
                raise SharedIds((place, index), package.choices.root, shared)
