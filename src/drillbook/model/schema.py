"""What the command and the add-on both know: our names in Anki, and the records that pass from one to the other.

The add-on ships this very file, so it uses the standard library alone and runs on Python 3.9, as Anki 24.11 does.
In JSON a dataclass is an object and a named tuple is an array. Users have these stored, so a new field goes last and
has a default.
"""

import hashlib
import json
import unicodedata
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple, Optional, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")

# The fields that end each of our note types.
FINDINGS_FIELD, ID_FIELD, ORIGIN_FIELD = "Findings", "DrillbookId", "DrillbookOrigin"
SPARE_FIELDS = ("Spare1", "Spare2", "Spare3", "Spare4")
FIELD_SEPARATOR = "\x1f"
# What stands in a field for the vault's name and for a cloze's number while its hash is taken.
VAULT_MARK, NUMBER_MARK = "\ufdd4", "\ufdd6"

# The entries of a package.
COLLECTION_ENTRY, MANIFEST_ENTRY, MEDIA_ENTRY = "collection.anki2", "drillbook.json", "media"
COLLECTION_CREATED = date(2014, 9, 19)  # genanki's choice; a review is due so many days after it
DAY = 86_400  # seconds
MANIFEST_FORMAT = ORIGIN_FORMAT = 2

BUILT_IN = "drill:"  # opens the key of a built-in drill; a block id can hold no colon
BEFORE_LEVEL = " · "  # in the title of a built-in drill
PROMPTED_KINDS = ("callout", "formula", "step")  # of card; we word a part of their fronts
KEPT_OF_A_LONG_TEXT = 400  # characters at each end of a card's front or back
MOST_IN_A_ROW = {"step": 2, "drill": 3}  # new cards of these kinds, between two facts


def kind_tag(kind: str) -> str:
    """The tag that every card of this kind has in Anki."""
    return f"drillbook::{kind}"


def short_hash(text: str) -> str:
    """The form of a note's `hash`, and of the names of the add-on's files."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def deck_checksum(name: str) -> int:
    """Stands for a deck whose name was a folder's, and may be private."""
    return zlib.crc32(name.casefold().encode())


def field_checksums(fields: Sequence[str]) -> list[int]:
    """By these the add-on knows which fields were edited in Anki, which stores them in NFC."""
    return [zlib.crc32(unicodedata.normalize("NFC", text).encode()) if text else 0 for text in fields]


# What the ledger and a package both hold.


class ClozeDeletion(NamedTuple):
    """One number of a cloze, with what it hides and the words around that. Blank if the number is in dispute."""

    number: int
    answer: str = ""
    before: str = ""
    after: str = ""


class Inheritance(NamedTuple):
    """One card of an Anki note continues a card of another, whose schedule the add-on hands over."""

    ordinal: int
    from_guid: str
    from_ordinal: int


@dataclass(frozen=True, order=True)
class Choices:
    """What a later build would otherwise need flags for, and which vault this is."""

    root: str = ""
    vault: str = ""  # its name in Obsidian
    drills: str = "auto"
    seed: int = 0
    touched: int = 0
    folder: str = ""  # from Obsidian's vault to ours, where ours is a part of it
    lineage: str = ""  # the same in every version of one ledger, and another in a vault of the same name


class Verdict(str, Enum):
    """What the learner has said of a card."""

    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNDECIDED = "undecided"  # an undo, which must outlast the older line in a merge
    WITHDRAWN = "withdrawn"  # the undo of an acceptance, which leaves the card out though a build has sent it

    def __str__(self) -> str:
        return self.value


class TypedRange(NamedTuple):
    """The numbers that the learner wants for one symbol of a formula, as they typed them."""

    symbol: str  # as TeX
    typed: str  # empty for our own range
    is_whole: bool = False


class Tuning(NamedTuple):
    """What the learner has set for the drill of a formula."""

    ranges: tuple[TypedRange, ...] = ()
    conditions: str = ""

    @property
    def is_set(self) -> bool:
        return bool(self.ranges or self.conditions)


class Decision(NamedTuple):
    """A verdict with its time. It is kept apart from its card, so that an edit on another computer does not undo it."""

    touched: int
    verdict: Verdict
    heir: str = ""  # the guid of the card that took this one's place, and the decision with it
    tuning: Tuning = Tuning()
    remark: str = ""  # a model's, on a drill that the learner has not decided on. The tuning is then the model's too

    @property
    def is_a_choice(self) -> bool:
        return self.verdict in (Verdict.ACCEPTED, Verdict.REJECTED)


class LineVerdict(str, Enum):
    """What the learner has said of a line that the check doubts."""

    CORRECTED = "corrected"
    KEPT = "kept"  # the line is right as it is
    UNDECIDED = "undecided"  # an undo, which must outlast the older line in a merge

    def __str__(self) -> str:
        return self.value


class Correction(NamedTuple):
    """A verdict on a finding, with all that is needed to find its formula again. In a merge the greater one wins."""

    touched: int
    moves: int  # how often a build has followed it to another place, which must not outrank a later verdict
    verdict: LineVerdict
    source: str = ""
    old: str = ""  # a piece of the formula, as the note has it
    new: str = ""
    at: int = 0  # characters of the formula before that piece, white space not counted
    formula: str = ""  # a digest of the whole formula
    equation: str = ""  # a digest of the doubted equation, by which it is known in a formula that was edited
    finding: str = ""  # a digest of what was found
    anchor: tuple[str, ...] = ()  # the formula's, as model/anchor.py describes it
    has_twins: bool = False  # the same formula stands elsewhere in its note
    row: str = ""  # a sketch of the words on its line, which tell it from those
    premises: str = ""  # a digest of the formulas above that give its symbols their numbers
    goes_on_with: tuple[str, ...] = ()  # or the corrected results above that it was worked again with


class QuotedPiece(NamedTuple):
    """A piece of a note that answers a question. The short strings are sketches, as model/anchor.py has them."""

    text: str  # Markdown, as it last stood in the note
    host: str = ""  # the whole piece, of which `text` may be a part
    part: tuple[int, ...] = ()  # where in the host that part starts and ends; empty for all of it
    before: str = ""
    after: str = ""
    heading: str = ""
    look_alikes: tuple[str, ...] = ()  # other pieces of its note, which must not be taken for an edit of it
    follows_the_last: bool = False  # nothing stood between it and the quoted piece before it
    sentence: str = ""  # the Markdown of the host, if `text` is only a part


MODEL_DOUBT = "model"  # the code of the problem that shows one


class QuestionRole(str, Enum):
    """A model's doubt of a line follows its text, and syncs, as a question does. So it is kept as one."""

    ASKS = "asks"
    DOUBTS = "doubts"  # it makes no card
    DISMISSED = "dismissed"  # a doubt, of a line that the learner has said is right


class Question(NamedTuple):
    """The question of a quote card. With no `pieces`, it rewords the derived card under whose guid it is kept."""

    touched: int
    moves: int  # as a correction's
    text: str  # empty once it is removed
    source: str = ""
    pieces: tuple[QuotedPiece, ...] = ()
    is_a_whole_list: bool = False  # so an item that is added belongs to the answer
    model: str = ""  # which wrote it; empty for the learner's own
    doubt: str = ""  # why it is only suggested; of a doubt, why the cards of its line are
    role: QuestionRole = QuestionRole.ASKS
    topic: tuple[str, ...] = ()  # its words that stood in the note's name or in the headings above its answer
    written_for: str = ""  # of a rewording: what the card said then

    @property
    def is_anchored(self) -> bool:
        return bool(self.text and self.pieces)


# The field DrillbookOrigin.


class SentCard(NamedTuple):
    """What the ledger knew an Anki note by when it was sent."""

    kind: str
    source: str
    heading: str
    front: str
    back: str
    key: str
    ordinals: tuple[int, ...]
    deletions: tuple[ClozeDeletion, ...]  # each cloze number ever given; one that was dropped has a fingerprint

    @property
    def deletions_in_use(self) -> list[ClozeDeletion]:
        return [deletion for deletion in self.deletions if deletion.number - 1 in self.ordinals]

    @property
    def hidden(self) -> dict[int, str]:
        """The hidden text of each ordinal that is in use."""
        return {deletion.number - 1: deletion.answer for deletion in self.deletions_in_use}


class DrillChoice(NamedTuple):
    """The `Choices` that a drill was made with."""

    drills: str
    seed: int


@dataclass
class Origin:
    """What was last sent for an Anki note. The add-on goes by it, and a lost ledger is recovered from it."""

    format: int
    root: str
    vault: str
    hash: str
    card: SentCard
    deck: str
    tags: tuple[str, ...]
    mod: int
    # These are left out of the record where they are empty. Format 1 has only `drills`.
    position: int = 0  # among the new cards
    sent: Sequence[int] = ()  # the `field_checksums`
    drills: Optional[DrillChoice] = None
    after: Sequence[str] = ()  # the guids of the notes that it waits for
    refreshed: int = 0  # when `--refresh` last asked to overwrite what was typed in Anki
    folder: str = ""
    tuned: Optional[Decision] = None  # of a drill whose decision has a tuning
    corrections: Optional[dict[str, Correction]] = None  # of the lines that the card shows, by id
    question: Optional[Question] = None  # of a quote card, or of one that was reworded

    def record(self) -> dict[str, object]:
        """The origin as a JSON object."""
        record = vars(self).copy()
        for name in ("position", "sent", "drills", "after", "refreshed", "folder", "tuned", "corrections", "question"):
            if not record[name]:
                del record[name]
        return record

    def as_field(self, encode: Callable[[object], bytes]) -> str:
        """In base64, so that neither Anki's editor nor its search meddles with it. `encode` gives JSON."""
        return b64encode(encode(self.record())).decode()


def origin_in(text: str) -> Optional[Origin]:
    """Reads the field DrillbookOrigin. None where the user has typed over it."""
    try:
        return from_json(Origin, json.loads(b64decode(text)))
    except (ValueError, TypeError):
        return None


# The manifest in a package.


@dataclass
class LiveNote:
    """An Anki note that is in the deck."""

    deck: str  # empty if the package lacks the note, as when its file could not be read
    ordinals: tuple[int, ...]
    hash: str
    former: Sequence[int]  # the `deck_checksum` of each deck that it was in before


@dataclass
class Manifest:
    """The whole state of the deck, by guid, since many builds may pass between two imports."""

    format: int
    choices: Choices
    live: dict[str, LiveNote]
    retired: dict[str, int]  # the `mod` of each
    inherits: dict[str, tuple[Inheritance, ...]]
    other_plugins: dict[str, tuple[int, ...]]  # the ids of the Anki notes that another plugin made of a card
    # Only a recovery reads these, for which the package has no note.
    decisions: dict[str, Decision]  # without their tunings, which are text
    sealed: Sequence[Sequence[object]]  # the ledger's lines for the retired, with fingerprints in place of text


# What `build --report` writes. docs/commands.md describes each key.


@dataclass
class ReportedProblem:
    """A problem in a note, as `check --json` gives it."""

    source: str
    line: int
    severity: str
    code: str
    message: str
    fix: str
    text: str
    column: int
    correction: str
    id: str = ""
    written: str = ""
    marked: Sequence[str] = ()  # `written` and `correction` with their differences marked, to be typeset
    cards: Sequence[str] = ()  # the guids of those in the deck that show it


@dataclass
class DecidedLine:
    """A line that the learner has corrected, or has said to be right."""

    id: str
    source: str
    line: int  # 0 if it is no longer found
    verdict: LineVerdict
    written: str
    correction: str
    marked: Sequence[str] = ()


@dataclass
class NamedCard:
    """A card, as the report names it."""

    id: str
    source: str
    front: str


@dataclass
class RetiredCard(NamedCard):
    """A card that has left the deck."""

    reason: str


@dataclass
class UnplacedChoice(NamedCard):
    """An accepted or rejected card that the build cannot find in the notes."""

    verdict: Verdict


@dataclass
class OpenQuestion(NamedCard):
    """A quote card that waits for a decision, because its text has gone or says something else."""

    line: int
    was: str
    now: str  # empty if the text has gone
    reason: str


@dataclass
class UnsurePair:
    """A retired card, and a new one that may be it."""

    old: NamedCard
    new: NamedCard


@dataclass
class Report:
    """What a build says of itself. The add-on shows it in its own words."""

    version: str
    failure: str = ""  # why nothing was built
    damaged_ledger: bool = False
    problems: list[ReportedProblem] = field(default_factory=list)
    unsure: Sequence[UnsurePair] = ()
    retired: Sequence[RetiredCard] = ()  # by this build or an earlier one
    unplaced: Sequence[UnplacedChoice] = ()
    unconfirmed: Sequence[NamedCard] = ()  # drills that stay only because the deck has them
    suggested: int = 0  # cards that are offered
    withheld: int = 0  # cards that a finding keeps out of the deck
    keeps_ledger: bool = True
    vault: str = ""  # its name in Obsidian; empty if it could not be opened
    folder: str = ""  # from Obsidian's vault to ours
    decided: Sequence[DecidedLine] = ()
    open_questions: Sequence[OpenQuestion] = ()

    def count(self, severity: str) -> int:
        """How many errors, or how many warnings, there are."""
        return sum(problem.severity == severity for problem in self.problems)


# JSON. The command has msgspec for this, which follows the same rules, but an add-on can install no library.


def to_json(value: object) -> bytes:
    """Writes plain data, and the records among it."""
    return json.dumps(value, default=lambda each: each.record() if isinstance(each, Origin) else vars(each)).encode()


def from_json(shape: type[T], value: object) -> T:
    """Gives what `json.loads` returned its type. Raises TypeError or ValueError if it is of another shape."""
    typed: T = _reader_of(cast(Hashable, shape))(value)
    return typed


@cache
def _reader_of(shape: Any) -> Callable[[object], Any]:
    """Made once for each type, since an update reads the origin of every note."""
    if container := get_origin(shape):
        item = _reader_of(get_args(shape)[-1 if container is dict else 0])
        if container is Union:  # only with None
            return lambda value: None if value is None else item(value)
        if container is dict:
            return lambda value: {key: item(each) for key, each in _checked(dict, value).items()}
        sequence = list if container is list else tuple
        return lambda value: sequence(map(item, _checked(list, value)))
    if issubclass(shape, Enum):
        return partial(shape)
    readers = {name: _reader_of(hint) for name, hint in get_type_hints(shape).items()}
    if issubclass(shape, tuple):
        return lambda value: shape(*[read(each) for read, each in zip(readers.values(), _checked(list, value))])
    if readers:  # a dataclass
        return lambda value: shape(
            **{name: readers[name](each) for name, each in _checked(dict, value).items() if name in readers}
        )
    return partial(_checked, shape)


def _checked(shape: type[T], value: object) -> T:
    if not isinstance(value, shape):
        raise TypeError(f"{shape.__name__} was expected")
    return value
