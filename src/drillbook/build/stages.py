"""The pipeline: from a path to a plan, and from the plan to a package and a ledger."""

import shutil
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from drillbook.build.built_in import with_drills
from drillbook.build.cache import Cache
from drillbook.build.drill_places import places_of, without_rivals
from drillbook.build.following_corrections import corrections_as_found, moved_corrections
from drillbook.build.following_questions import moved_questions, questions_as_found
from drillbook.build.held_cards import where_to_look
from drillbook.build.memory import recall
from drillbook.build.notes import READER_MODULES, CachedNotes
from drillbook.build.options import Options, with_chosen_drills
from drillbook.build.plan import Plan, excluded_notes, failed_notes, revise_note_types, scope_of, sources_to_read
from drillbook.build.progress import Progress, quietly
from drillbook.build.reading import Reading
from drillbook.build.selected_cards import likely_wanted, with_html
from drillbook.build.standby import Standby, standby
from drillbook.build.subfolders import set_aside
from drillbook.build.tuned_cards import with_misfit_warnings, with_tunings
from drillbook.deck.apkg.note_types import Design, designs
from drillbook.deck.order.course import course_of
from drillbook.files import remove_drafts, staged
from drillbook.history.keeping import lost_entries, with_kept_cards
from drillbook.history.ledger.lineage import with_lineage, would_lose_history
from drillbook.history.ledger.model import Ledger
from drillbook.history.ledger.questions import with_rewordings_handed_on
from drillbook.history.ledger.store import LedgerStore
from drillbook.history.pairing import pair, with_successors
from drillbook.history.reconcile import reconcile
from drillbook.history.selection import select
from drillbook.model.problems import DrillbookError
from drillbook.notes.vault.vault import Vault, open_vault


def plan_build(
    path: Path, options: Options, progress: Progress = quietly, cache: Cache | None = None, output: Path | None = None
) -> Plan:
    """What a build would do. Nothing is written, not even the cache."""
    vault = open_vault(path)
    return _plan(
        vault, LedgerStore.of_vault(vault.root, options.state), options, output, cache or Cache(vault.root), progress
    )


def build(
    path: Path, output: Path | None, options: Options, progress: Progress = quietly, vault: Vault | None = None
) -> Plan:
    """Plans a build and writes its ledger and its package, with the ledger locked meanwhile.

    Give the `vault` if the path has been opened already.
    """
    vault = vault or open_vault(path)
    store = LedgerStore.of_vault(vault.root, options.state)
    with standby(READER_MODULES, options.jobs) as reader, store.locked():
        import_module("drillbook.deck.apkg.apkg")  # now, while the standby loads its own
        cache = Cache(vault.root)
        plan = _plan(vault, store, options, output, cache, progress, reader)
        cache.save()
        plan.require_cards(path)
        return _write(plan, store)


def _plan(
    vault: Vault,
    store: LedgerStore,
    options: Options,
    output: Path | None,
    cache: Cache,
    progress: Progress,
    reader: Standby | None = None,
) -> Plan:
    now = int(time.time())
    memory = recall(vault, store, options, output, now)
    before, choices = memory.ledger, memory.choices
    vault = replace(with_chosen_drills(vault, choices), corrections=before.corrections, questions=before.questions)

    def read(vault: Vault) -> tuple[CachedNotes, list[Reading]]:
        notes = CachedNotes(vault, choices.seed, cache, options.jobs, progress, reader)
        return notes, notes.read(sources_to_read(vault, before), likely_wanted(before))

    # Parse, analyse and extract each note.
    notes, readings = read(vault)
    corrections, questions = moved_corrections(vault, readings), moved_questions(vault, readings)
    if corrections or questions:
        vault = replace(
            vault, corrections={**vault.corrections, **corrections}, questions={**vault.questions, **questions}
        )
        notes, readings = read(vault)
    places = places_of(readings, choices, vault, before)
    readings = without_rivals(readings, places)
    found = with_drills(readings, places, choices.seed, vault.settings.fixed_drills, cache, options.jobs, progress)

    # Say which card is which of the ledger's.
    pairing = pair(before, found, failed_notes(vault, readings), memory.outdated_entries)
    sought = where_to_look(vault, readings, lost_entries(pairing))
    again = notes.read_for_held_cards(sought)
    pairing = with_kept_cards(pairing, [card for reading in again for card in reading.cards])
    pairing = with_successors(pairing, before, excluded_notes(vault, readings))

    # Select, render, reconcile and order.
    scope = scope_of(vault, [*readings, *again], memory, options)
    selection = select(before, pairing, choices.root, scope, now)
    followed = with_rewordings_handed_on(questions_as_found(vault.questions, readings), selection.decisions, now)
    selection = with_tunings(selection, followed, notes, sought)
    selection = with_html(selection, pairing.cards, notes)
    readings = with_misfit_warnings(readings, selection, followed, vault.settings.ignore)
    outcome = reconcile(before, pairing, selection, choices.root, scope, now)
    looks = cache.computed("designs", dict[str, Design], designs)
    course = course_of(outcome, vault.settings.callouts, vault.comes_first)
    entries = course.recorded_in(outcome.entries)
    note_types, corrections = revise_note_types(before, looks, now), corrections_as_found(vault.corrections, readings)
    after = with_lineage(Ledger(choices, note_types, entries, outcome.decisions, corrections, followed, before.asked))
    return Plan(vault, options, readings, outcome, memory, after, looks, course)


def _write(plan: Plan, store: LedgerStore) -> Plan:
    from drillbook.deck.apkg.apkg import write_package

    if plan.options.strict and plan.problems:
        raise DrillbookError("Nothing was written, because --strict makes every problem fatal.", plan.problems)
    output = plan.memory.output
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        rescued = _rescue(plan)
        remove_drafts(output)
        # The ledger lands first: a package must never carry a guid or a `mod` that the ledger has not recorded.
        with staged(output) as draft:
            write_package(draft, plan.outcome.issued, plan.after, plan.course, plan.looks, plan.vault.index)
            saved = store.save(plan.after)
    except OSError as error:
        reason = f"The package could not be written ({error.strerror}). An earlier one is intact."
        raise DrillbookError(reason, terminal_advice=f"Choose another place than {output} with -o.") from error
    if not plan.options.state:
        set_aside(plan.memory.taken_over)
    is_in_its_place = store.path.parent == (plan.options.state or plan.vault.root)
    away = None if is_in_its_place else store.path
    return replace(plan, written=output, ledger_away=away, saved_ledger=saved, rescued=rescued)


def _rescue(plan: Plan) -> Path | None:
    """The package that is about to be replaced may be the only record of a card's guid or its cloze numbers."""
    output, sent = plan.memory.output, plan.memory.last_package
    if sent is None or not (plan.memory.recovered_guids or would_lose_history(sent, plan.after)):
        return None
    return Path(shutil.copy(output, output.with_suffix(f".{int(time.time())}.apkg")))
