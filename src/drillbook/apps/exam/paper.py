"""Writes an exam and its solutions, each as one HTML file that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path

from drillbook import resources
from drillbook.apps.exam.question import Question, Skill
from drillbook.files import write_atomically
from drillbook.model.problems import DrillbookError, count
from drillbook.notes.vault.index import note_name

_PARTS = {
    Skill.DEFINITION: "Short answers",
    Skill.EXPLANATION: "Short answers",
    Skill.COMPUTATION: "Computations",
    Skill.DERIVATION: "Derivations",
}


def write_exam(output: Path, title: str, seed: int, questions: Sequence[Question]) -> Path:
    """Returns the file of the solutions."""
    solutions = output.with_name(f"{output.stem}-solutions{output.suffix}")
    templates = resources.environment("", autoescape=True, trim_blocks=True)
    parts: dict[str, list[tuple[int, Question]]] = {}
    for number, question in enumerate(questions, 1):
        parts.setdefault(_PARTS[question.skill], []).append((number, question))
    looks = resources.environment("cards", trim_blocks=True).get_template("style.css").render(note_type="drill")
    mathjax = (resources.mathjax_folder() / "tex-svg-full.js").read_text(encoding="utf-8")  # which needs no fonts
    shared = {"title": title, "seed": seed, "questions": questions, "parts": parts, "looks": looks, "mathjax": mathjax}
    for path, name in ((output, "exam/questions.html"), (solutions, "exam/solutions.html")):
        page = templates.get_template(name).render(shared, count=count, note_name=note_name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, page.encode(errors="replace"))
        except OSError as error:
            raise DrillbookError(f"{path} could not be written ({error.strerror}).") from error
    return solutions
