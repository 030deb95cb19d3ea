"""Serves the page, the cards and their media to this computer, and takes decisions from that page alone."""

import base64
import hashlib
import mimetypes
import os
import re
import secrets
import sys
from collections.abc import Callable
from functools import cached_property, partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socket import socket
from socketserver import ThreadingTCPServer
from typing import TypeVar, cast

from msgspec import DecodeError, Struct, json

from drillbook.apps.preview.findings import LONGEST_VERDICT, FindingVerdict, Versions, versions_html
from drillbook.apps.preview.model_runs import AskRequest
from drillbook.apps.preview.open_notes import Draft, NoteRequest
from drillbook.apps.preview.question_changes import LONGEST_CHANGE, Change
from drillbook.apps.preview.session import LONGEST_TUNING, Session, TunedVerdict
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import Tuning, Verdict
from drillbook.resources import TEMPLATES, mathjax_folder

T = TypeVar("T")
_LOOPBACK = "127.0.0.1"
_MATHJAX = mathjax_folder()
_LONGEST_REQUEST = 20_000_000  # bytes
_JSON = "application/json"
_POSTED = {f"/api/{name}" for name in "decisions trials verdicts versions notes answers questions asking".split()}
_SCRIPT = re.compile(r"<script>(.*?)</script>", re.DOTALL)
# Windows takes these from its registry, where they may be wrong.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class PreviewServer(ThreadingTCPServer):
    """Listens on this computer alone. Give it a `session` before it serves."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # where it would let two servers share a port
    request_queue_size = 64
    session: Session

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise DrillbookError(
                f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
            ) from None
        port = self.server_address[1]
        self.address = f"http://{_LOOPBACK}:{port}/"
        self.hosts = {f"{_LOOPBACK}:{port}", f"localhost:{port}"}
        # Another site can neither read this nor send a header of its own.
        self.token = secrets.token_urlsafe()
        self.files = {f"/{path.name}": path for path in (TEMPLATES / "preview").iterdir()}
        self.files.update(
            (f"/mathjax/{path.relative_to(_MATHJAX).as_posix()}", path)
            for path in _MATHJAX.rglob("*")
            if path.is_file()
        )
        self.files["/mathjax-settings.js"] = TEMPLATES / "mathjax-settings.js"
        self.files["/"] = self.files["/index.html"]

    @cached_property
    def policy(self) -> str:
        """Only our own scripts may run, whatever a note holds."""
        looks = self.session.snapshot.plan.looks.values()
        scripts = (script for look in looks for pair in look.sides for script in _SCRIPT.findall("".join(pair)))
        hashes = " ".join(f"'sha256-{base64.b64encode(hashlib.sha256(s.encode()).digest()).decode()}'" for s in scripts)
        return (
            f"default-src 'self'; script-src 'self' {hashes}; style-src 'self' 'unsafe-inline'; "
            "img-src * data:; media-src *; frame-ancestors 'self'; form-action 'none'"
        )

    def handle_error(self, request: socket | tuple[bytes, socket], client_address: tuple[str, int]) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a tab closes
            super().handle_error(request, client_address)


class _Trial(Struct):
    id: str
    tuning: Tuning


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        if self.headers.get("Host", "").lower() not in self.server.hosts:
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        path = self.path.partition("?")[0]
        try:
            body, content_type = self._content(path)
        except (KeyError, OSError):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self._send(path, body, content_type)

    def do_POST(self) -> None:
        server, headers = self.server, self.headers
        host, token = headers.get("Host", "").lower(), headers.get("X-Drillbook-Token", "")
        is_our_page = host in server.hosts and headers.get("Origin") == f"http://{host}"
        if not (is_our_page and secrets.compare_digest(token.encode(), server.token.encode())):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path not in _POSTED:
            self.send_error(HTTPStatus.NOT_FOUND)
        elif (reply := self._reply()) is None:
            self.send_error(HTTPStatus.BAD_REQUEST)
        else:
            self._send(self.path, reply, _JSON)

    def _reply(self) -> bytes | None:
        """None for a request that cannot be read."""
        session = self.server.session
        if self.path == "/api/trials":
            trial = self._body(_Trial, LONGEST_TUNING)
            return None if trial is None else session.snapshot.trial(trial.id, trial.tuning)
        if self.path == "/api/versions":
            versions = self._body(Versions, LONGEST_VERDICT)
            css = session.snapshot.plan.looks["basic"].css
            return None if versions is None else json.encode({"css": css, "html": versions_html(versions)})
        if self.path == "/api/verdicts":
            verdict = self._body(FindingVerdict, LONGEST_VERDICT)
            return None if verdict is None else json.encode(session.decide_finding(verdict))
        if self.path == "/api/notes":
            return self._attempt(NoteRequest, partial(session.notes.show, session.snapshot))
        if self.path == "/api/answers":
            return self._attempt(Draft, partial(session.notes.answer, session.snapshot))
        if self.path == "/api/questions":
            return self._attempt(cast("type[Change]", Change), session.change_question)
        if self.path == "/api/asking":
            return self._attempt(AskRequest, session.ask_model)
        verdicts = self._body(dict[str, Verdict | TunedVerdict], _LONGEST_REQUEST)
        return None if verdicts is None else json.encode(session.record(verdicts)._asdict())

    def _attempt(self, shape: type[T], action: Callable[[T], object]) -> bytes | None:
        """What the action returns, or why it failed."""
        if (request := self._body(shape, LONGEST_CHANGE)) is None:
            return None
        try:
            return json.encode(action(request))
        except (DrillbookError, OSError) as error:
            return json.encode({"failure": error.reason if isinstance(error, DrillbookError) else str(error)})

    def _body(self, shape: type[T], longest: int) -> T | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            fits = 0 < length <= longest
            return json.decode(self.rfile.read(length), type=shape) if fits else None
        except (ValueError, DecodeError):
            return None

    def _send(self, path: str, body: bytes, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        headers = {
            "Content-Type": content_type,
            "Content-Length": str(len(body)),
            # A picture from the vault may be an SVG with a script in it.
            "Content-Security-Policy": "sandbox" if path.startswith("/media/") else self.server.policy,
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
            "Cache-Control": "max-age=86400" if path.startswith(("/mathjax/", "/media/")) else "no-store",
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _content(self, path: str) -> tuple[bytes, str]:
        """A path is only ever looked up in a table, never on the disk."""
        snapshot = self.server.session.snapshot
        match path.split("/")[1:]:
            case ["api", "state"]:
                state, run = self.server.session.state, self.server.session.model_runs.state
                return json.encode({**state._asdict(), "run": run._asdict(), "token": self.server.token}), _JSON
            case ["api", "cards"]:
                return snapshot.index, _JSON
            case ["api", "cards", guid]:
                return self.server.session.card(guid), _JSON
            case ["api", "excerpts", name]:
                return snapshot.excerpt(name), _JSON
            case ["media", name]:
                return snapshot.file(name), _type_of(Path(name))
        file = self.server.files[path]
        return file.read_bytes(), _type_of(file)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def _type_of(file: Path) -> str:
    return _TYPES.get(file.suffix) or mimetypes.guess_type(file.name)[0] or "application/octet-stream"
