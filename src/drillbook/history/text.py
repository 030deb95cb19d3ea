"""The ledger as text: a version line, JSON lines sorted by guid, and an end line."""

from dataclasses import replace

from msgspec import convert, json

from drillbook.history.format_1 import without_prompts
from drillbook.history.merge import latest_decisions, merge
from drillbook.history.model import Entry, Ledger, Revision
from drillbook.model.schema import Choices, Decision

FORMAT = 4
HEADER = "drillbook-ledger "
_END = "end"
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_FIELDS_OF_FORMAT_1 = Entry._fields.index("former_decks") + 1
_FIELDS_OF_FORMAT_2 = Entry._fields.index("settled") + 1
_FIELDS_OF_FORMAT_3 = Entry._fields.index("position") + 1
_WHOLE_LENGTHS = (_FIELDS_OF_FORMAT_1, _FIELDS_OF_FORMAT_2, _FIELDS_OF_FORMAT_3, len(Entry._fields))
_read_entry = json.Decoder(Entry).decode


class Damaged(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class Newer(Exception):
    pass


def dump(ledger: Ledger) -> bytes:
    records: list[object] = [ledger.choices]
    records += [{"type": name, **revision._asdict()} for name, revision in sorted(ledger.note_types.items())]
    records += [{"card": guid, **decision._asdict()} for guid, decision in sorted(ledger.decisions.items())]
    records += [ledger.entries[guid] for guid in sorted(ledger.entries)]
    return f"{HEADER}{FORMAT}\n".encode() + json.Encoder().encode_lines(records) + f"{_END}\n".encode()


def parse(text: str) -> Ledger:
    """Both sides of a git conflict are read, and merged by guid. They may be of different formats."""
    numbered = [(n, line) for n, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
    lines = [(number, line) for number, line in numbered if not line.startswith(_CONFLICT_MARKS)]
    if not lines or not lines[0][1].startswith(HEADER):
        raise Damaged(1, "it does not begin as a ledger does")
    choices, revisions, entries, decisions = [], [], [], []
    for number, line in lines:
        try:
            if line[0] == "[":
                entries.append(_entry_of_line(line))
            elif line.startswith(HEADER):
                if int(line.removeprefix(HEADER)) > FORMAT:
                    raise Newer
            elif line.startswith('{"type"'):
                record = json.decode(line)
                revisions.append((record.pop("type"), convert(list(Revision(**record)), Revision)))
            elif line.startswith('{"card"'):
                record = json.decode(line)
                decisions.append((convert(record.pop("card"), str), convert(list(Decision(**record)), Decision)))
            elif line != _END:
                choices.append(convert(vars(Choices(**json.decode(line))), Choices))
        except (ValueError, TypeError, RecursionError):
            raise Damaged(number, "this line cannot be read") from None
    if lines[-1][1] != _END or not choices:
        raise Damaged(lines[-1][0], "it is cut short")
    ledger = replace(merge(choices, revisions, entries), decisions=latest_decisions(decisions))
    # Up to format 3, an entry did not say whether it was retired by a choice.
    chosen = (ledger.entries[guid] for guid in ledger.decisions.keys() & ledger.entries.keys())
    set_aside = {e.guid: e._replace(is_set_aside=True) for e in chosen if e.retired and e.front and not e.why_out}
    return replace(ledger, entries={**ledger.entries, **set_aside}) if set_aside else ledger


def _entry_of_line(line: str) -> Entry:
    entry = _read_entry(line)
    # Only a line of format 3 or later has a position, so the others alone need their fields counted.
    return entry if entry.position and entry.guid.isalnum() else entry_from(json.decode(line))


def entry_from(record: list[object]) -> Entry:
    """Raises TypeError or ValueError unless the JSON is a whole entry, of any format."""
    entry = convert(record, Entry)
    if len(record) not in _WHOLE_LENGTHS or not entry.guid.isalnum():
        raise ValueError(record)
    if len(record) == _FIELDS_OF_FORMAT_1:
        return entry._replace(front=without_prompts(entry.kind, entry.front))
    return entry
