"""`drillbook drill`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.apps.cli.console import report, say, say_json
from drillbook.apps.cli.options import Commands, UsageError, between, command, fresh_seed
from drillbook.drills.builtin.catalogue import catalogue, is_a_kind, require_kind
from drillbook.model.card_kinds import DERIVED_DRILLS
from drillbook.model.problems import DrillbookError

if TYPE_CHECKING:
    from drillbook.build.exercises import Exercise

_MOST = 100_000
_MEASURED = 200
_ORIGINS = ("formula", "example", "block", "built-in")
_FIELDS = ("given", "answer", "question", "steps", "result", "check")


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, drill, "--json").add_argument
    add("targets", metavar="KIND|PATH", nargs="*", help="Kinds of drill, notes or folders. Several are mixed.")
    add("--from", dest="origin", choices=_ORIGINS, help="Of a note or a folder: only these drills.")
    add("--level", metavar="N", type=between(1, 3), help="1, 2 or 3. By default 1 of a kind, and all in a note.")
    add("--count", metavar="N", type=between(1, _MOST), help="How many of each drill.")
    add("--limit", metavar="N", type=between(1, _MOST), help="Ask no more than this in all.")
    add("--seed", metavar="N", type=int, help="The same seed gives the same drills.")
    add("--list", action="store_true", help="Name the kinds.")
    add("--quality", action="store_true", help="Measure variety and guessability.")


def drill(given: Namespace) -> int:
    """Practise in the terminal. Type an answer to have it marked, or press Enter to see the working."""
    targets = [target for typed in given.targets for target in _targets(typed, given)]
    kinds = [target for target in targets if isinstance(target, str)]
    for kind in kinds:
        if given.level and given.level not in (levels := catalogue()[kind].level_numbers):
            raise UsageError(f"The drill {kind} has only {len(levels)} levels.")
    if given.list:
        _list_kinds(given.json)
    elif given.quality:
        from drillbook.apps.cli.quality import show_quality

        show_quality(kinds or list(catalogue()), given.level, given.seed or 0, given.count or _MEASURED, given.json)
    elif not targets:
        raise UsageError("Name a kind of drill, or a note. To see the kinds: drillbook drill --list")
    else:
        _ask(targets, given)
    return 0


def _targets(typed: str, given: Namespace) -> Sequence[str | Path]:
    """A path, or kinds joined by commas."""
    is_path = _is_a_note(typed) or given.origin or (not is_a_kind(typed) and Path(typed).is_dir())
    try:
        return [Path(typed)] if is_path and not given.quality else [require_kind(kind) for kind in typed.split(",")]
    except DrillbookError as error:
        raise UsageError(str(error)) from None


def _is_a_note(name: str) -> bool:
    return name.lower().endswith((".md", ".txt"))


def _of_path(path: Path, given: Namespace, seed: int, count: int) -> list["Exercise"]:
    """With no origin, a note that has drill blocks gives those alone."""
    from drillbook.build.exercises import of_blocks, of_plan
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    origin = given.origin
    exercises, problems = of_blocks(path, seed, count) if _is_a_note(path.name) and not origin else ([], [])
    if not (exercises or problems):
        # Whoever asks for the formulas gets those too that a built-in kind replaces in the deck.
        plan = plan_build(path, Options(drills=origin if origin in DERIVED_DRILLS else None, jobs=0))
        exercises, problems = of_plan(plan, [origin] if origin else None, seed, count, given.level)
    if not exercises and not (origin and given.json):
        advice = "" if problems else " To see why: drillbook cards PATH --skipped"
        wanted = f"{origin} drill" if origin else "drill block" if problems else "drill"
        raise DrillbookError(f"{path} has no {wanted} that can be used.{advice}", problems)
    report(problems)
    return exercises


def _ask(targets: Sequence[str | Path], given: Namespace) -> None:
    from drillbook.apps.cli.practice import practise
    from drillbook.build.exercises import in_turns, mixed, of_kind

    seed, count = fresh_seed() if given.seed is None else given.seed, given.count or 1
    groups = [
        _of_path(target, given, seed, count)
        if isinstance(target, Path)
        else of_kind(target, given.level or 1, seed, count)
        for target in dict.fromkeys(targets)
    ]
    if not given.json:
        # Within a limit, each kind, note or folder that was named has its share.
        chosen = in_turns(mixed(group, seed, given.limit) for group in groups)[: given.limit]
        practise(mixed(chosen, seed))
        return
    say_json(
        {"kind": item.kind, "level": item.level, **{field: getattr(item.variant, field) for field in _FIELDS}}
        | ({"source": item.source, "line": item.line} if item.line else {})
        | ({"doubt": item.doubt} if item.doubt else {})
        | ({"corrected": True} if item.is_corrected else {})
        for item in [item for group in groups for item in group][: given.limit]
    )


def _list_kinds(as_json: bool) -> None:
    if as_json:
        say_json(
            {"kind": name, "title": about.title, "levels": [*about.level_numbers], "prerequisites": about.prerequisites}
            for name, about in catalogue().items()
        )
        return
    for name, about in catalogue().items():
        levels = "; ".join(f"{number}: {text}" for number, text in enumerate(about.levels, 1))
        say(f"{name:24}{about.title}\n{'':26}{levels}")
        if about.prerequisites:
            say(f"{'':26}builds on {', '.join(about.prerequisites)}")
