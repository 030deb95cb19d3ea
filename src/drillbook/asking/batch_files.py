"""Requests and replies as files, in the JSONL of OpenAI's Batch API."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from drillbook.asking.failures import Failure, failure_of
from drillbook.asking.replies import Reply, reply_in
from drillbook.asking.requests import Request
from drillbook.asking.session import Asking
from drillbook.files import write_atomically
from drillbook.model import limits
from drillbook.model.problems import DrillbookError

REPLY_LINE = (
    '{"custom_id": ID, "response": {"status_code": 200, "body": {"choices": [{"message": {"content": TEXT}}]}}}'
)


@dataclass
class FileReport:
    """What became of the lines of reply files. Those that failed are in the run's tally."""

    taken: int = 0
    taken_before: int = 0
    stale: int = 0  # no open request has their id
    unreadable: list[str] = field(default_factory=list)  # each as FILE:LINE


def write_requests(path: Path, requests: Iterable[Request], model: str) -> None:
    """One line for each."""
    lines = (
        {"custom_id": each.id, "method": "POST", "url": "/v1/chat/completions", "body": each.body(model)}
        for each in requests
    )
    try:
        write_atomically(path, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode())
    except OSError as error:
        raise DrillbookError(f"{path} could not be written ({error.strerror}).") from None


def take_replies(asking: Asking, paths: Iterable[Path], model: str = "") -> FileReport:
    """Takes and saves every reply that fits an open request. `model` stands in where a reply names none."""
    report, lines = FileReport(), list[tuple[str, dict[str, object]]]()
    for path in paths:
        for number, line in _lines_of(path):
            if line and isinstance(name := line.get("custom_id"), str) and ("response" in line or "error" in line):
                lines.append((name, line))
            else:
                report.unreadable.append(f"{path}:{number}")
    failures: dict[str, tuple[Request, Failure]] = {}
    # The files of both rounds may be given at once, and the second fits only once the first is taken.
    while True:
        requests = {request.id: request for request in asking.open_requests()}
        fitting, lines = [each for each in lines if each[0] in requests], [e for e in lines if e[0] not in requests]
        if not fitting:
            break
        for name, line in fitting:
            if not (request := requests.get(name)):
                report.taken_before += 1
                continue
            try:
                reply = _reply_on(line)
                asking.take(request, reply._replace(model=reply.model or model))
            except Failure as failure:
                failures[name] = request, failure
            else:
                report.taken += 1
                del requests[name]
                failures.pop(name, None)
    report.stale = sum(not asking.has_taken(name) for name, _ in lines)
    report.taken_before += len(lines) - report.stale
    for failed in failures.values():
        asking.note_failure(*failed)
    asking.save()
    return report


def _lines_of(path: Path) -> Iterator[tuple[int, dict[str, object] | None]]:
    """Each with its number, and None for one that is no JSON object."""
    try:
        if path.stat().st_size > limits.REPLY_FILE_BYTES:
            raise DrillbookError(f"{path} is larger than {limits.REPLY_FILE_BYTES >> 20} MB. Split it between lines.")
        data = path.read_bytes()
    except OSError as error:
        raise DrillbookError(f"{path} could not be read ({error.strerror}).") from None
    # PowerShell's > writes UTF-16.
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                value = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                value = None
            yield number, value if isinstance(value, dict) else None


def _reply_on(line: dict[str, object]) -> Reply:
    response = line.get("response")
    if line.get("error") or not isinstance(response, dict):
        raise failure_of(500, line.get("error"))
    status, body = response.get("status_code", 200), response.get("body")
    if isinstance(status, int) and status != 200:
        raise failure_of(status, body)
    return reply_in(body)
