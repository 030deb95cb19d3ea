"""The YAML properties at the top of a note."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from drillbook.model import limits
from drillbook.notes.vault.text import clean, whole_characters

if TYPE_CHECKING:
    import yaml

_FRONTMATTER = re.compile(r"\A\s*?^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_PROPERTY = re.compile(r"^(?=[^\s#-][^:\n]*+:)", re.MULTILINE)
_TAG = re.compile(r"""[^\s,\[\]"'#]+""")
_KEY = re.compile(r"^[^\s:][^:\n]*+:(?: |$)", re.MULTILINE)


class Frontmatter(NamedTuple):
    """A note's properties, with their names in small letters. If the YAML is not `valid`, those that are."""

    properties: dict[str, object]
    tags: tuple[str, ...]
    valid: bool


def split_frontmatter(text: str) -> tuple[Frontmatter, str]:
    """The properties, and the note with blank lines in their place, so that line numbers hold."""
    found = _FRONTMATTER.match(text) if text[:200].lstrip().startswith("---") else None
    # Below a blank line, `---` is usually a rule, unless a property follows it.
    if found is None or not (text.startswith("---") or _KEY.match(found[1])):
        return Frontmatter({}, (), True), text
    source = found[1][: limits.FRONTMATTER_CHARACTERS]
    entries = _PROPERTY.split(source)
    properties = _load(source)
    valid = properties is not None
    if properties is None:
        # One bad property must not cost the note its tags or its deck.
        properties = {key: value for entry in entries[:200] for key, value in (_load(entry) or {}).items()}
    written = " ".join(_strings(properties.get("tags")) + _strings(properties.get("tag")))
    if not written:
        # To YAML, `tags: #a` is a comment and `tags: [#a]` an error.
        written = " ".join(entry.partition(":")[2] for entry in entries if entry.lower().startswith(("tags:", "tag:")))
    tags = tuple(tag for tag in _TAG.findall(written) if tag not in ("-", "null", "~"))
    return Frontmatter(properties, tags, valid), "\n" * found[0].count("\n") + text[found.end() :]


@cache
def _loader() -> "type[yaml.BaseLoader]":
    import yaml

    class Loader(yaml.BaseLoader):  # which builds only strings, lists and dicts
        def construct_scalar(self, node: yaml.ScalarNode) -> str:
            return clean(whole_characters(str(super().construct_scalar(node))))

    return Loader


def _load(source: str) -> dict[str, object] | None:
    import yaml

    try:
        loaded = yaml.load(source, Loader=_loader())
    except (yaml.YAMLError, RecursionError):
        return None
    if loaded is None:
        return {}
    return {key.lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else None


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
