"""The ledger as text: a version line, JSON lines sorted by guid, and an end line."""

from codecs import BOM_UTF8
from dataclasses import replace

from msgspec import convert, json

from drillbook.history.ledger.merge import merge
from drillbook.history.ledger.model import Entry, Ledger, Revision
from drillbook.history.migrations import without_prompts
from drillbook.model.schema import Choices, Correction, Decision, Question

FORMAT = 6
_HEADER, _END = b"drillbook-ledger ", b"end"
_CONFLICT_MARKS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
_FIELDS_OF_FORMAT_1 = Entry._fields.index("former_decks") + 1
_FIELDS_OF_FORMAT_2 = Entry._fields.index("settled") + 1
_FIELDS_OF_FORMAT_3 = Entry._fields.index("position") + 1
_WHOLE_LENGTHS = (_FIELDS_OF_FORMAT_1, _FIELDS_OF_FORMAT_2, _FIELDS_OF_FORMAT_3, len(Entry._fields))
_read_entry = json.Decoder(Entry).decode


class DamagedText(Exception):
    """The text is no whole ledger. The message says why."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class NewerFormat(Exception):
    """A later release wrote the ledger."""


def dump(ledger: Ledger) -> bytes:
    """The ledger's file, in today's format."""
    records: list[object] = [ledger.choices]
    records += [{"type": name, **revision._asdict()} for name, revision in sorted(ledger.note_types.items())]
    records += [_decision_record(guid, decision) for guid, decision in sorted(ledger.decisions.items())]
    records += [{"finding id": name, **each._asdict()} for name, each in sorted(ledger.corrections.items())]
    records += [{"question id": name, **each._asdict()} for name, each in sorted(ledger.questions.items())]
    records += [{"section": name, "asked": when} for name, when in sorted(ledger.asked.items())]
    records += map(ledger.entries.__getitem__, sorted(ledger.entries))
    return b"%s%d\n%s%s\n" % (_HEADER, FORMAT, json.Encoder().encode_lines(records), _END)


def _decision_record(guid: str, decision: Decision) -> dict[str, object]:
    """A line without a tuning is as format 4 had it."""
    record = {"card": guid, **decision._asdict()}
    if not decision.tuning.is_set:
        del record["tuning"]
    if not decision.remark:
        del record["remark"]
    return record


def parse(data: bytes) -> Ledger:
    """Reads a ledger's file, of any format. Both sides of a git conflict are read, and merged by guid."""
    numbered = enumerate(map(bytes.strip, data.removeprefix(BOM_UTF8).split(b"\n")), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith(_CONFLICT_MARKS)]
    if not lines or not lines[0][1].startswith(_HEADER):
        raise DamagedText(1, "it does not begin as a ledger does")
    choices, revisions, entries, decisions, corrections, questions, asked = [], [], [], [], [], [], []
    for number, line in lines:
        try:
            if line.startswith(b"["):
                entries.append(_entry_of_line(line))
            elif line.startswith(_HEADER):
                if int(line.removeprefix(_HEADER)) > FORMAT:
                    raise NewerFormat
            elif line.startswith(b'{"type"'):
                record = json.decode(line)
                revisions.append((record.pop("type"), convert(list(Revision(**record)), Revision)))
            elif line.startswith(b'{"card"'):
                record = json.decode(line)
                decisions.append((convert(record.pop("card"), str), convert(list(Decision(**record)), Decision)))
            elif line.startswith(b'{"finding id"'):
                record = json.decode(line)
                name = convert(record.pop("finding id"), str)
                corrections.append((name, convert(list(Correction(**record)), Correction)))
            elif line.startswith(b'{"question id"'):
                record = json.decode(line)
                name = convert(record.pop("question id"), str)
                questions.append((name, convert(list(Question(**record)), Question)))
            elif line.startswith(b'{"section"'):
                asked.append(convert(list(json.decode(line).values()), tuple[str, int]))
            elif line != _END:
                choices.append(convert(vars(Choices(**json.decode(line))), Choices))
        except UnicodeDecodeError:
            raise DamagedText(number, "it is not UTF-8") from None
        except (ValueError, TypeError, RecursionError):
            raise DamagedText(number, "this line cannot be read") from None
    if lines[-1][1] != _END or not choices:
        raise DamagedText(lines[-1][0], "it is cut short")
    ledger = merge(choices, revisions, entries, decisions, corrections, questions, asked)
    # Up to format 3, an entry did not say whether it was retired by a choice.
    chosen = (ledger.entries[guid] for guid in ledger.decisions.keys() & ledger.entries.keys())
    set_aside = {e.guid: e._replace(is_set_aside=True) for e in chosen if e.retired and e.front and not e.why_out}
    return replace(ledger, entries={**ledger.entries, **set_aside}) if set_aside else ledger


def _entry_of_line(line: bytes) -> Entry:
    entry = _read_entry(line)
    # Only a line of format 3 or later has a position, so the others alone need their fields counted.
    return entry if entry.position and entry.guid.isalnum() else entry_from(json.decode(line))


def entry_from(record: list[object]) -> Entry:
    """The entry that a JSON array of any format holds. Raises TypeError or ValueError unless it is whole."""
    entry = convert(record, Entry)
    if len(record) not in _WHOLE_LENGTHS or not entry.guid.isalnum():
        raise ValueError(record)
    if len(record) == _FIELDS_OF_FORMAT_1:
        return entry._replace(front=without_prompts(entry.kind, entry.front))
    return entry
