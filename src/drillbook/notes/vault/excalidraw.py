"""The drawings and scripts that Excalidraw keeps in `.md` files."""

import re

from drillbook.notes.vault.frontmatter import Frontmatter

DRAWING = "it is an Excalidraw drawing"
SCRIPT = "it is an Excalidraw script"

# A drawing whose properties were lost or damaged still has this.
_DRAWING_DATA = re.compile(r'^#{1,2} Drawing\n+```(?:compressed-json\n|json\n\{\s*"type": ?"excalidraw")', re.MULTILINE)
_CALL = re.compile(r"\bea\.[a-z]\w++[(.]")  # `ea` is the object that the plugin gives a script


def excalidraw_file(source: str, frontmatter: Frontmatter, body: str) -> str:
    """`DRAWING`, `SCRIPT`, or nothing for a note."""
    if "excalidraw-plugin" in frontmatter.properties or ("# Drawing\n" in body and _DRAWING_DATA.search(body)):
        return DRAWING
    is_code = body.lstrip().startswith(("/*", "//", "const ", "let ", "await ", "ea."))
    return SCRIPT if "/excalidraw/scripts/" in f"/{source.lower()}" or (is_code and _CALL.search(body)) else ""
