"""The built-in kinds. Each is one module under `builtin/`, in the folder of its subject."""

import ast
import re
from functools import cache
from pathlib import Path

from drillbook.drills.about import About
from drillbook.model.problems import DrillbookError, suggestion

_SUBJECTS = (
    "linear_algebra",
    "calculus",
    "probability",
    "statistics",
    "least_squares",
    "components",
    "clustering",
    "classification",
    "networks",
)
_DECLARATION = re.compile(r"^ABOUT = (About\(.*?^\))", re.DOTALL | re.MULTILINE)


@cache
def _files() -> dict[str, Path]:
    folders = (Path(__file__).parent / "builtin" / subject for subject in _SUBJECTS)
    return {path.stem.replace("_", "-"): path for folder in folders for path in sorted(folder.glob("[a-z]*.py"))}


def module_of(kind: str) -> str:
    path = _files()[kind]
    return f"drillbook.drills.builtin.{path.parent.name}.{path.stem}"


def _read_about(path: Path) -> About:
    """Every build needs these, and running the modules would load NumPy."""
    [declaration] = _DECLARATION.findall(path.read_text(encoding="utf-8"))
    call = ast.parse(declaration, mode="eval").body
    assert isinstance(call, ast.Call)
    return About(**{keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords if keyword.arg})


@cache
def catalogue() -> dict[str, About]:
    """In teaching order: by subject, but each kind after its prerequisites."""
    declared = {kind: _read_about(path) for kind, path in _files().items()}
    ordered: dict[str, About] = {}

    def add(kind: str) -> None:
        if kind not in ordered:
            for prerequisite in declared[kind].prerequisites:
                add(prerequisite)
            ordered[kind] = declared[kind]

    for kind in declared:
        add(kind)
    return ordered


def is_a_kind(name: str) -> bool:
    return name in _files()


def require_kind(name: str) -> str:
    if not is_a_kind(name):
        raise DrillbookError(f'There is no drill "{name}". {suggestion(name, _files())}')
    return name
