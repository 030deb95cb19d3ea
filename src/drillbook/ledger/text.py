"""The ledger as text: a version line, JSON lines sorted by guid, and an end line."""

from collections.abc import Iterable
from typing import Any

from msgspec import convert, json

from drillbook.ledger.merge import merge
from drillbook.ledger.model import Choices, Entry, Ledger, Revision

FORMAT = 1
_HEADER = "drillbook-ledger "
_END = "end"
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
# As a plain tuple, so that no field may be left out.
_RECORD: Any = tuple.__class_getitem__(tuple(Entry.__annotations__.values()))
_read_record = json.Decoder(_RECORD).decode


class Damaged(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class Newer(Exception):
    pass


def dump(ledger: Ledger) -> bytes:
    records: list[object] = [ledger.choices._asdict()]
    records += [{"type": name, **revision._asdict()} for name, revision in sorted(ledger.note_types.items())]
    records += [ledger.entries[guid] for guid in sorted(ledger.entries)]
    return f"{_HEADER}{FORMAT}\n".encode() + json.Encoder().encode_lines(records) + f"{_END}\n".encode()


def parse(text: str) -> Ledger:
    """Both sides of a git conflict are read, and merged by guid."""
    numbered = [(n, line) for n, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
    lines = [(number, line) for number, line in numbered if not line.startswith(_CONFLICT_MARKS)]
    if not lines or not lines[0][1].startswith(_HEADER):
        raise Damaged(1, "it does not begin as a ledger does")
    choices, revisions, entries = [], [], []
    for number, line in lines:
        try:
            if line[0] == "[":
                entries.append(_entry(_read_record(line)))
            elif line.startswith(_HEADER):
                if int(line.removeprefix(_HEADER)) > FORMAT:
                    raise Newer
            elif line.startswith('{"type"'):
                record = json.decode(line)
                revisions.append((record.pop("type"), _typed(Revision(**record), (str, int))))
            elif line != _END:
                choices.append(_typed(Choices(**json.decode(line)), (str, str, str, int, int)))
        except (ValueError, TypeError, RecursionError):
            raise Damaged(number, "this line cannot be read") from None
    if lines[-1][1] != _END or not choices:
        raise Damaged(lines[-1][0], "it is cut short")
    return merge(choices, revisions, entries)


def entry_from(record: Any) -> Entry:
    """Raises TypeError or ValueError unless the JSON is a whole entry."""
    return _entry(convert(record, _RECORD))


def _entry(record: tuple[Any, ...]) -> Entry:
    if not record[0].isalnum():
        raise ValueError(record)
    return Entry._make(record)


def _typed(record: Any, types: Iterable[type]) -> Any:
    if list(map(type, record)) != list(types):
        raise TypeError(record)
    return record
