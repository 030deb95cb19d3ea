"""Signs that an update would lose or misplace a history, because a ledger does not know what Anki holds."""

from __future__ import annotations

from collections.abc import Sequence

from .holdings import HeldNote, SentCard
from .package import Package

_CARDS_NAMED = 10


class SharedIds(Exception):
    """Two vaults of one name give the same ids to different cards."""

    def __init__(self, vaults: tuple[int, int], root: str, cards: dict[str, SentCard]) -> None:
        named = "\n".join(f"{card.source}: {card.front[:60]}" for card in list(cards.values())[:_CARDS_NAMED])
        super().__init__(f"Two vaults are both called {root}, and give one id to different cards:\n\n{named}")
        self.vaults, self.guids = vaults, list(cards)


def strangers(held: dict[str, HeldNote], package: Package, all_packages: Sequence[Package]) -> list[HeldNote]:
    """The notes of this vault that its ledger does not know, or not as Anki holds them."""
    # A lost ledger may also have forgotten the root deck. Then only the vault's name is left to go by.
    is_unheard_of = not any(map(package.knows, held))

    def is_unknown(guid: str, origin: dict[str, object]) -> bool:
        same_vault = (origin["vault"], origin.get("folder", "")) == (package.vault, package.folder)
        is_ours = origin["root"] == package.root or (is_unheard_of and same_vault)
        return is_ours and not any(other.knows(guid) for other in all_packages)

    def is_misjudged(guid: str, note: HeldNote) -> bool:
        if guid in package.retired:  # by a ledger that never saw its last wording
            return note.origin["mod"] > package.retired[guid] and not any(guid in p.live for p in all_packages)
        has_changed = guid in package.notes and note.origin["hash"] != package.live[guid]["hash"]
        return has_changed and _is_renumbered(SentCard(*note.origin["card"]), package.notes[guid].card)

    return [n for guid, n in held.items() if n.origin and (is_unknown(guid, n.origin) or is_misjudged(guid, n))]


def _is_renumbered(was: SentCard, now: SentCard) -> bool:
    """Whether a cloze's reviews would be parted from its hidden text."""
    texts = {number: text for number, text, *_ in now.deletions}
    current = [deletion for deletion in now.deletions if deletion[0] - 1 in now.ordinals]
    for number, text, before, after in was.deletions:
        if number - 1 not in was.ordinals or texts.get(number) == text:
            continue
        is_in_dispute = texts.get(number) == ""
        has_moved = any(other == text and (left == before or right == after) for _, other, left, right in current)
        # With no word rewritten, a number can only come to hide more or less of the same words.
        is_in_use = number - 1 in now.ordinals  # of a dropped number, a package has only a fingerprint
        is_taken = is_in_use and was.front == now.front and set(text.split()).isdisjoint(texts[number].split())
        if is_in_dispute or has_moved or (is_taken and text not in texts[number] and texts[number] not in text):
            return True
    return False


def refuse_shared_guids(packages: Sequence[Package]) -> None:
    """A card that two vaults hold alike is one card, and the first vault speaks for it."""
    for index, package in enumerate(packages):
        for place, earlier in enumerate(packages[:index]):
            both = {
                guid: (earlier.notes[guid].card, package.notes[guid].card)
                for guid in earlier.notes.keys() & package.notes.keys()
            }
            if shared := {guid: ours for guid, (theirs, ours) in sorted(both.items()) if ours.back != theirs.back}:
                raise SharedIds((place, index), package.root, shared)
