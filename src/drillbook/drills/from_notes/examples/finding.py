"""Finds the worked examples of a note that get a drill, and decides which of those drills are sure."""

from collections.abc import Iterator

from drillbook.drills.from_notes.examples.example import WorkedExample, examples_of
from drillbook.drills.from_notes.examples.numerals import numerals_of
from drillbook.drills.from_notes.examples.task import NO_TASK, Task, task_ends
from drillbook.drills.from_notes.found import LONGEST_TITLE, DerivedDrill, DrillSearch, tier_of
from drillbook.drills.from_notes.pools import LazyPool
from drillbook.drills.from_notes.reasons import DOUBTED_EXAMPLE, NOT_ASSERTED
from drillbook.model.card import CannotMakeCard
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import chains_of


def example_drills(search: DrillSearch) -> Iterator[DerivedDrill]:
    """Of each example that computes something. Where it gives no drill, the page is told why."""
    for example in examples_of(search.page, search.note.formulas):
        why_skipped = _why_doubted(example, search)
        try:
            drill = _drill_of(example, search, why_skipped)
        except CannotMakeCard as reason:
            why_skipped = f"{reason} {DOUBTED_EXAMPLE}" if why_skipped else str(reason)
        else:
            if not why_skipped or search.is_held(drill.identity[1]):
                yield drill
                continue
        search.page.skip("drill", example.rows.start, f"{example.title}: {example.text}", why_skipped)


def _why_doubted(example: WorkedExample, search: DrillSearch) -> str:
    """A matrix that has lost its row breaks is no reason: the drill mends it or leaves it out."""
    formulas = [each.formula for each in example.formulas]
    if any(each.id in search.note.doubted and "matrix}" not in each.tex for each in formulas):
        return "The check of the note doubts a line of this example."
    return "" if all(each.is_ordinary for each in formulas) else NOT_ASSERTED


def _drill_of(example: WorkedExample, search: DrillSearch, why_skipped: str) -> DerivedDrill:
    """Raises CannotMakeCard."""
    if example.obstacle:
        raise CannotMakeCard(example.obstacle)
    numerals, chains = numerals_of(example), chains_of([each.formula for each in example.formulas], wants_all=True)
    if not (tasks := [Task(example, numerals, end) for end in task_ends(example, chains)]):
        raise CannotMakeCard(NO_TASK)
    from drillbook.drills.from_notes.examples.recipes import recipes_of  # which loads NumPy

    recipes = recipes_of(tasks, chains, search.note, search.seed)
    is_held = any(search.is_held(_identity(task)[1]) for task in tasks)
    # The ledger knows the drill by its task, so a trial must not choose between two ends of the task.
    pool = LazyPool(recipes, search.size, draws_now=len(recipes) > 1 or not recipes[0].why_unsure, is_held=is_held)
    doubt = why_skipped or pool.recipe.why_unsure
    return DerivedDrill(
        "example",
        example.rows,
        search.page.document.number(example.rows.start),
        shorten(example.title, LONGEST_TITLE),
        _identity(pool.recipe.template.task),
        tuple(each.formula.id for each in example.formulas),
        tier_of(why_skipped, doubt),
        doubt,
        pool.sample,
        pool.variants,
    )


def _identity(task: Task) -> tuple[str, str]:
    return f"{task.example.title}\n\n{task.text.strip()}", task.example.text[task.end :].strip()
