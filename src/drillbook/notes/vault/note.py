"""One Markdown file, parsed."""

from dataclasses import dataclass
from functools import cached_property

from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.problems import Problem
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.excerpt import Excerpts
from drillbook.notes.vault.excalidraw import excalidraw_file
from drillbook.notes.vault.frontmatter import Frontmatter, split_frontmatter
from drillbook.notes.vault.index import note_name
from drillbook.notes.vault.repair.restore import restore_line_breaks

LOST_OPENER = "A formula has lost its opening $$, and perhaps more."


@dataclass(frozen=True)
class Note:
    """A parsed note. `source` is its path from the vault's root."""

    source: str
    text: str
    body: str  # the text with blank lines in place of its frontmatter
    frontmatter: Frontmatter
    document: Document
    repaired: bool
    problems: tuple[Problem, ...]
    why_no_cards: str = ""  # such as "it is an Excalidraw drawing"
    # Where the learner has decided on findings, all of the above is with their corrections in.
    corrections: tuple[PlacedCorrection, ...] = ()
    uncorrected: "Note | None" = None

    @property
    def name(self) -> str:
        return note_name(self.source)

    @cached_property
    def excerpts(self) -> Excerpts:
        """The parts of it that an embed can name."""
        return Excerpts(self.document)

    @property
    def is_drawing(self) -> bool:
        """Or a script for drawings."""
        return bool(self.why_no_cards)


def parse_note(source: str, text: str) -> Note:
    """Reads the frontmatter, restores lost line breaks, and parses the Markdown."""
    frontmatter, body = split_frontmatter(text)
    if reason := excalidraw_file(source, frontmatter, body):
        return Note(source, "", "", frontmatter, Document(""), False, (), reason)
    problems = []
    if not frontmatter.valid:
        message = "The frontmatter is not valid YAML; the properties that could be read were used."
        problems.append(Problem(source, 1, "warning", "frontmatter", message, "Put quotes around values with : or #."))
    repair = restore_line_breaks(body)
    if repair is None:
        return Note(source, text, body, frontmatter, Document(body), False, tuple(problems))
    message = "This note has lost its line breaks. They were restored in memory; the file is unchanged."
    fix = "Look over its cards once, above all where each question begins."
    problems.append(Problem(source, repair.first_line, "warning", "flattened", message, fix))
    for line in repair.lost_openers:
        problems.append(
            Problem(source, line, "error", "delimiter", LOST_OPENER, "Type the start of the formula again.")
        )
    if repair.frontmatter:
        frontmatter = split_frontmatter(repair.frontmatter)[0]
    return Note(source, text, body, frontmatter, Document(repair.text, repair.numbers), True, tuple(problems))
