"""Media files: their names in Anki, and the HTML that shows them."""

import posixpath
import re
from collections.abc import Iterable
from html import escape

from drillbook.deck.render.anki_text import SOUND
from drillbook.notes.vault.attachments import extension

_SIZE = re.compile(r"([0-9]{1,4})(?:x([0-9]{1,4}))?(?:px)?")


def media_name(source: str, digest: str) -> str:
    """Anki never replaces a file under a name that it knows, so the name holds the content's hash."""
    stem = re.sub(r"[^a-z0-9]+", "-", posixpath.splitext(posixpath.basename(source))[0].lower()).strip("-")
    return f"{stem[:40] or 'media'}-{digest}{extension(source)}"


def image_html(address: str, options: Iterable[str]) -> str:
    """A picture, at the size that an option such as `300x200` gives."""
    attributes = ""
    for option in options:
        if size := _SIZE.fullmatch(option.strip()):
            attributes = f' width="{size[1]}"' + (f' height="{size[2]}"' if size[2] else "")
    # A file's name or caption as alt text could give the answer away.
    return f'<img src="{escape(address)}"{attributes}>'


def sound_html(name: str) -> str:
    """Anki's mark for a sound or a video."""
    return f"{SOUND}{name}]"


def placeholder_html(name: str) -> str:
    """Stands for something that a card cannot show."""
    return f'<span class="missing">{escape(name)}</span>'
