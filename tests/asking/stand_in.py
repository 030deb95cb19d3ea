"""A model that answers by rule, as files or as a server on this computer."""

import json
import re
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.commands import run

NOTE = """# Optimisers

Momentum damps the zigzag across a narrow valley. Weight decay pulls every weight towards zero.

## Schedules

A warm-up avoids huge early steps.
"""
# Each question, and the words by which its pieces are found.
QUESTIONS = {
    "What is momentum good for?": ["damps the zigzag"],
    "What does weight decay do?": ["pulls every weight"],
    "Why use a warm-up in training?": ["avoids huge"],
}


def text_of(body):
    return body["messages"][1]["content"]


def numbers_of(text, phrases):
    pieces = re.findall(r"\[(\d+)\*?\] ((?:(?!\[\d+\*?\] )[^\n])*)", text.partition("\nQuestions:")[0])
    return [int(number) for number, piece in pieces if any(phrase in piece for phrase in phrases)]


class Model:
    """`second` has other pieces for the second request, and `flaws` and `doubts` what else it is to say."""

    def __init__(self, questions=QUESTIONS, second=(), flaws=(), doubts=(), formulas=()):
        self.questions, self.second, self.flaws = questions, {**questions, **dict(second)}, dict(flaws)
        self.doubts, self.formulas = dict(doubts), list(formulas)

    def content(self, body):
        text, instructions = text_of(body), body["messages"][0]["content"]
        if '{"formulas"' in instructions:
            return {"formulas": self.formulas}
        if asked := re.findall(r"^Q(\d+)\. (.*)", text, re.M):
            found = ((int(n), numbers_of(text, self.second.get(q, ())), self.flaws.get(q, "none")) for n, q in asked)
            return {"answers": [{"question": n, "pieces": pieces, "flaw": flaw} for n, pieces, flaw in found]}
        written = ({"pieces": numbers_of(text, phrases), "question": q} for q, phrases in self.questions.items())
        doubts = [{"piece": n, "reason": why} for words, why in self.doubts.items() for n in numbers_of(text, [words])]
        return {"questions": [each for each in written if each["pieces"]], "doubts": doubts}

    def __call__(self, body):
        return 200, completion(json.dumps(self.content(body)))


def completion(content, finish_reason="stop", tokens_in=700, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return {"model": "stand-in", "choices": [choice], "usage": {"prompt_tokens": tokens_in, "completion_tokens": 50}}


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


class Files:
    """Drives `ask --requests` and `--replies` on one vault."""

    def __init__(self, vault):
        self.vault, self.request_file = vault, vault.root.parent / "requests.jsonl"
        self.reply_file = vault.root.parent / "replies.jsonl"

    def requests(self, part=""):
        self.last = run("ask", self.vault.root / part, "--model", "m", "--requests", self.request_file)
        assert self.last.returncode == 0, self.last.stderr
        return [json.loads(line) for line in self.request_file.read_text(encoding="utf-8").splitlines()]

    def sent(self, part=""):
        return "\n".join(text_of(request["body"]) for request in self.requests(part))

    def lines(self, model=None):
        answered = ((each["custom_id"], *(model or Model())(each["body"])) for each in self.requests())
        return [{"custom_id": name, "response": {"status_code": code, "body": body}} for name, code, body in answered]

    def reply(self, lines, *flags):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        self.reply_file.write_text(text, encoding="utf-8")
        return run("ask", self.vault.root, "--replies", self.reply_file, *flags)

    def both_rounds(self, model=None):
        return [self.reply(self.lines(model)) for _ in range(2)]


class Server(ThreadingHTTPServer):
    """`answer` takes a request's body. It returns a status, a body and perhaps headers."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.bodies, self.headers = Model(), [], []
        self.url, self.closing = f"http://127.0.0.1:{self.server_port}/v1", threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has given up is no error here."""
        if not isinstance(sys.exception(), ConnectionError) and not self.closing.is_set():
            traceback.print_exc()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        is_known = self.path == "/v1/chat/completions"
        status, content, *headers = self.server.answer(body) if is_known else (404, "404 page not found")
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def in_deck(vault):
    return {card.front: card.back for card in vault.cards(kind="quote")}


def suggested(vault):
    return {each.card.front: each.card.doubt for each in vault.plan().suggested if each.card.kind == "quote"}
