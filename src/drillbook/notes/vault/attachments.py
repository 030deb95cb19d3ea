"""The kinds of file that a card can show."""

import posixpath

from drillbook.model.problems import Refused

IMAGES = frozenset(".png .jpg .jpeg .gif .svg .webp .bmp .avif".split())
SOUNDS = frozenset(".mp3 .wav .m4a .ogg .flac .3gp .opus .aac .mp4 .webm .ogv .mov .mkv".split())
MEDIA = IMAGES | SOUNDS


def extension(name: str) -> str:
    """In small letters, with its dot."""
    return posixpath.splitext(name)[1].lower()


def missing_file(link: str) -> Refused:
    """The trouble of an embed whose file is not in the vault."""
    code = "missing-media" if extension(link) in MEDIA else "broken-embed"
    return Refused(code, f"{link} is not in the vault.", "Add the file, or mend the link.")
