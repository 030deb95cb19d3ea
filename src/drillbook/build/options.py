"""What a build is asked for, and what it chooses where it was not asked."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from drillbook.cards.deck_names import deck_path
from drillbook.drills.choice import is_chosen, parse_choice
from drillbook.history.ledger.model import later
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Choices
from drillbook.notes.vault.text import nfc, whole_characters
from drillbook.notes.vault.vault import Vault


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the settings, then to the ledger."""

    deck: str | None = None
    state: Path | None = None
    drills: str | None = None
    seed: int | None = None
    refresh: tuple[str, ...] = ()
    strict: bool = False
    jobs: int = 1  # processes; 0 for as many as help


def choose(vault: Vault, last: Choices, options: Options, now: int) -> Choices:
    """The choices of this build: from the flags, else from the settings, else those of the `last` build."""
    settings = vault.settings
    named = options.deck or settings.deck or last.root or vault.name
    chosen = replace(
        last,
        root="::".join(deck_path(nfc(whole_characters(named)))) or "Drillbook",
        vault=vault.name_in_obsidian,
        folder=vault.folder_in_obsidian,
        drills=parse_choice([options.drills] if options.drills is not None else settings.drills or [last.drills]),
        seed=last.seed if options.seed is None else options.seed,
    )
    return chosen if chosen == last else replace(chosen, touched=later(now, last.touched))


def with_chosen_drills(vault: Vault, choices: Choices) -> Vault:
    """A choice of kinds leaves out the drills from formulas and examples, unless it names them."""
    wanted = tuple(origin for origin in vault.settings.derived_drills if is_chosen(origin, choices.drills))
    return replace(vault, settings=replace(vault.settings, derived_drills=wanted))


def package_path(root: str, chosen: Path | None) -> Path:
    """Where the package goes: to the `chosen` file, or into `output/` under the root deck's name."""
    name = re.sub(r'[<>:"/\\|?*]+', "-", root).strip(". ")
    output = chosen or Path("output", f"{name[:100] or 'deck'}.apkg")
    # This also keeps a slip of the hand from overwriting a note.
    if output.suffix.lower() != ".apkg" or output.is_dir():
        raise DrillbookError(f"{output} cannot be the package. Name a file that ends in .apkg.")
    return output
