"""The templates that ship with Drillbook."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the templates inside the package; a checkout keeps them at its top level.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"


def template_text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")
