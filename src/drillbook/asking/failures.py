"""The ways in which a request can fail, and what the learner is told of each."""

import re
from enum import Enum

from drillbook.asking.untrusted import plain_line
from drillbook.model.problems import shorten

_LONGEST_QUOTED = 200  # characters of what a server says
_OF_THE_CONTEXT = re.compile(r"context[ _-](?:length|size|window)|maximum context|too long|too many tokens|n_ctx", re.I)
_OF_THE_FORMAT = re.compile(r"response[ _]format|json[ _](?:schema|object|mode)|grammar|structured output", re.I)
_OF_MONEY = re.compile(r"insufficient_quota|credit balance|billing_hard_limit", re.I)


class Cause(Enum):
    """Why a request gave nothing, or not all."""

    REFUSED = "The model refused to answer. Another model may not."
    CUT_OFF = "The reply was cut off. What was whole is kept. Give the model a longer context, or ask again."
    NONSENSE = "The reply was not what was asked for. Ask again, or try a larger model."
    INCOMPLETE = "The reply left out some of what was asked. Ask again for the rest."
    TOO_LONG = "The model's context is too short for this request. Give it a context of 8,192 tokens."
    TIMEOUT = "The request timed out. Allow more time with --timeout, or send fewer at once with --parallel."
    RATE_LIMIT = "The server's rate limit was reached. Ask again later, or send fewer at once with --parallel."
    NO_CREDIT = "The account has no credit or quota left."
    NO_KEY = "The server wants a key, or did not accept the one that was sent."
    NOT_FOUND = "The server has no such model or address. Check the model's name, and that the address ends as in /v1."
    REDIRECT = "The server redirects to another address. Drillbook sends only to the one that you give."
    UNREACHABLE = "The server could not be reached. Check that it is running, and its address."
    NO_SCHEMAS = "The server takes no JSON schemas. With --url, Drillbook then asks without one."
    REJECTED = "The server rejected the request."
    SERVER = "The server failed."


class Failure(Exception):
    """A request has failed. `said` is what the server or the model gave as the reason."""

    def __init__(self, cause: Cause, said: str = "") -> None:
        said = shorten(plain_line(said), _LONGEST_QUOTED)
        super().__init__(f'{cause.value} It said: "{said}"' if said else cause.value)
        self.cause = cause


def failure_of(status: int, body: object) -> Failure:
    """What an answer with an error's status means."""
    error = body.get("error", body) if isinstance(body, dict) else body
    fields = error if isinstance(error, dict) else {"message": error or ""}
    said = str(fields.get("message") or fields.get("detail") or "")
    signs = f"{said} {fields.get('code')} {fields.get('type')} {fields.get('param')}"
    if status == 401:  # whose message often has a part of the key
        return Failure(Cause.NO_KEY)
    if 300 <= status < 400:
        return Failure(Cause.REDIRECT)
    if status == 402 or _OF_MONEY.search(signs):
        return Failure(Cause.NO_CREDIT, said)
    by_status = {403: Cause.NO_KEY, 404: Cause.NOT_FOUND, 405: Cause.NOT_FOUND, 408: Cause.TIMEOUT}
    if cause := (by_status | {413: Cause.TOO_LONG, 429: Cause.RATE_LIMIT}).get(status):
        return Failure(cause, said)
    if _OF_THE_CONTEXT.search(signs):
        return Failure(Cause.TOO_LONG, said)
    if _OF_THE_FORMAT.search(signs):
        return Failure(Cause.NO_SCHEMAS, said)
    if "content_filter" in signs or "content_policy" in signs:
        return Failure(Cause.REFUSED, said)
    return Failure(Cause.SERVER if status >= 500 else Cause.REJECTED, said)
