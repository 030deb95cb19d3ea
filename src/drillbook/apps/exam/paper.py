"""Writes an exam and its solutions, each as one HTML file that needs nothing else."""

import base64
import mimetypes
from collections.abc import Sequence
from pathlib import Path

from drillbook import resources
from drillbook.build.exercises import Exercise
from drillbook.deck.render.drill_face import plain_html, solution_html
from drillbook.deck.render.links import with_vault
from drillbook.files import write_atomically
from drillbook.model.placed_correction import CORRECTED
from drillbook.model.problems import DrillbookError
from drillbook.model.rendered_card import Media
from drillbook.notes.vault.index import note_name
from drillbook.notes.vault.vault import Vault


def write_exam(output: Path, title: str, seed: int, exercises: Sequence[Exercise], vault: Vault) -> Path:
    """Returns the file of the solutions."""
    solutions = output.with_name(f"{output.stem}-solutions{output.suffix}")
    template = resources.environment("", autoescape=True, trim_blocks=True).get_template("exam/exam.html")
    questions = [_question(exercise, vault) for exercise in exercises]
    looks = resources.environment("cards", trim_blocks=True).get_template("style.css").render(note_type="drill")
    mathjax = (resources.mathjax_folder() / "tex-svg-full.js").read_text(encoding="utf-8")  # which needs no fonts
    for path in (output, solutions):
        page = template.render(
            title=title, seed=seed, questions=questions, is_solved=path == solutions, looks=looks, mathjax=mathjax
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, page.encode(errors="replace"))
        except OSError as error:
            raise DrillbookError(f"{path} could not be written ({error.strerror}).") from error
    return solutions


def _question(exercise: Exercise, vault: Vault) -> dict[str, object]:
    variant, rendering = exercise.variant, exercise.rendering

    def html(markdown: str) -> str:
        if rendering is None:
            return plain_html(markdown)
        text = with_vault(rendering.separate_html(markdown), vault.name_in_obsidian, vault.folder_in_obsidian)
        for item in rendering.media.values():
            text = (
                text.replace(f'src="{item.name}"', f'src="{_data_address(item, vault)}"') if item.name in text else text
            )
        return text

    return {
        "title": exercise.title,
        "note": note_name(exercise.source),
        "text": html(variant.question),
        "parts": [{**part, "label": html(part["label"])} for part in variant.key["parts"]],
        "solution": solution_html(variant, html),
        "remark": CORRECTED if exercise.is_corrected else "",
    }


def _data_address(item: Media, vault: Vault) -> str:
    data = vault.index.path(item.source).read_bytes() if item.source else item.text.encode()
    return f"data:{mimetypes.guess_type(item.name)[0]};base64,{base64.b64encode(data).decode()}"
