"""The templates that ship with Drillbook."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

_PACKAGE = Path(__file__).parent
# A wheel carries the templates inside the package; a checkout keeps them at its top level.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"


def mathjax_folder() -> Path:
    """The version that Anki has, so that the preview and an exam show formulas as a card does, with no network."""
    from importlib.resources import files

    return Path(str(files("mathjax")), "static", "mathjax", "es5")


def environment(folder: str, **options: Any) -> "jinja2.Environment":
    """Braces belong to Anki and to LaTeX, so Jinja gets other delimiters."""
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / folder),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=jinja2.StrictUndefined,
        **options,
    )
