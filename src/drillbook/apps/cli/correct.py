"""`drillbook correct` and `mended`."""

from argparse import Namespace
from pathlib import Path

from drillbook.apps.cli.console import complain, describe, progress_bar, say
from drillbook.apps.cli.options import Commands, UsageError, add_shared, command
from drillbook.model.problems import DrillbookError, Refused, count


def declare(commands: Commands) -> None:
    """Adds this module's commands and their flags to the parser."""
    parser = command(commands, correct)
    parser.add_argument("ids", metavar="ID", nargs="+", help="As `drillbook check` lists it.")
    add_shared(parser, "path", "--state", "--jobs")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--to", metavar="TEX", help="Your own correction: the wrong side, the equation, or the whole formula.")
    add("--keep", action="store_true", help="The line is right as it is.")
    add("--undo", action="store_true", help="Forget what you decided.")
    parser = command(commands, mended)
    parser.add_argument("note", metavar="NOTE", type=Path, help="The note's file.")
    add_shared(parser, "--state")


def correct(given: Namespace) -> int:
    """Take the correction that `check` offers for a line, or give your own. The note is not changed.

    Cards, drills and exams then use the corrected line, until you mend the note itself.
    """
    from drillbook.build import correcting
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    ids = list(dict.fromkeys(map(str.lower, given.ids)))
    if given.to is not None and len(ids) > 1:
        raise UsageError("--to corrects one line, so give one ID.")
    with progress_bar() as progress:
        plan = plan_build(given.path, Options(state=given.state, drills="none", jobs=given.jobs), progress)
    if given.undo:
        done, result = "Forgot what you decided on", correcting.undo_corrections(plan, ids)
    elif given.keep:
        done, result = "Kept", correcting.keep_lines(plan, ids)
    elif given.to is None:
        done, result = "Corrected", correcting.take_corrections(plan, ids)
    else:
        done, result = "Corrected", correcting.correct_to(plan, ids[0], given.to)
    say(f"{done} {count(len(result.ids), 'line')}. Your notes are unchanged. Build and import again.")
    if gone := [name for name in ids if name not in result.ids]:
        say(f"With that, the check no longer doubts {', '.join(gone)}.")
    if result.doubts:
        complain("A correction is checked like any line, and now the check doubts:")
        for problem in result.doubts:
            complain(describe(problem))
    return 0


def mended(given: Namespace) -> int:
    """Print a copy of a note with its lost line breaks and your corrections in, for you to paste back."""
    from drillbook.build.corrected_notes import CorrectedLibrary
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build
    from drillbook.notes.vault.rewriting import mended_text
    from drillbook.notes.vault.text import read_text

    if given.note.is_dir():
        raise DrillbookError(f"{given.note} is a folder. Name one note.")
    vault = plan_build(given.note, Options(state=given.state, drills="none")).vault
    try:
        text = read_text(given.note)
        note = CorrectedLibrary(vault).parse(vault.scope, text)
    except Refused as refusal:
        raise DrillbookError(f"{given.note} could not be read.", [refusal.problem(vault.scope)]) from None
    if not text.strip():  # as after `mended NOTE > NOTE`, where the shell has emptied it
        raise DrillbookError(f"{given.note} is empty.")
    print(text if note.is_drawing else mended_text(note), end="" if text.endswith("\n") else "\n")
    return 0
