"""Sends one request to a server, through the `openai` library."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from drillbook.asking.endpoint import KEY_VARIABLE, URL_VARIABLE, Endpoint
from drillbook.asking.failures import Cause, Failure, failure_of
from drillbook.asking.replies import Reply, reply_in
from drillbook.asking.requests import ReplyFormat, Request
from drillbook.model.problems import DrillbookError
from drillbook.version import VERSION

if TYPE_CHECKING:
    import httpx2
    import openai

_CONNECT_SECONDS = 10
_LOCAL_TEMPERATURE = 0.2  # Ollama's own is 1. Hosted models that reason refuse any
_NEEDED_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-type", "content-length")
_CONTEXT_SIZES = (512, 1024, 2048)


class Busy(Failure):
    """The server has done no work on the request, and may do it after a while. `seconds` is 0 unless it says when."""

    def __init__(self, failure: Failure, seconds: float = 0) -> None:
        super().__init__(failure.cause)
        self.args, self.seconds = failure.args, seconds


class Client:
    """Get one from `connected`."""

    def __init__(self, endpoint: Endpoint, library: "openai.AsyncOpenAI", timeout: float) -> None:
        self._endpoint, self._library, self._timeout = endpoint, library, timeout
        self.reply_format = ReplyFormat.SCHEMA  # the firmest that the server has been seen to take

    async def reply_to(self, request: Request) -> Reply:
        """Raises a Failure."""
        formats = list(ReplyFormat)
        for reply_format in formats[formats.index(self.reply_format) :]:
            try:
                reply = await self._post(request, reply_format)
            except Failure as failure:
                # Not every server says that it is the schema which it does not take.
                if failure.cause not in (Cause.NO_SCHEMAS, Cause.REJECTED) or reply_format is formats[-1]:
                    raise
            else:
                self.reply_format = max(self.reply_format, reply_format, key=formats.index)
                break
        # Ollama cuts a prompt down to its context, and says so only by this count.
        if any(size - 8 <= reply.tokens_in <= size < 0.8 * request.tokens for size in _CONTEXT_SIZES):
            raise Failure(Cause.TOO_LONG)
        return reply._replace(model=self._endpoint.model)

    async def _post(self, request: Request, reply_format: ReplyFormat) -> Reply:
        import httpx2
        import openai

        body: dict[str, Any] = request.body(self._endpoint.model, reply_format)
        body |= {"temperature": _LOCAL_TEMPERATURE} if self._endpoint.is_local else {}
        try:
            async with asyncio.timeout(self._timeout):
                response = await self._library.post("/chat/completions", body=body, cast_to=httpx2.Response)
        except TimeoutError:
            raise Failure(Cause.TIMEOUT) from None
        except openai.APIStatusError as error:
            raise self._failure_in(error.response) from None
        except openai.OpenAIError as error:
            raise Busy(Failure(Cause.UNREACHABLE, self._endpoint.without_key(str(error.__cause__ or "")))) from None
        content = self._content_of(response)
        if isinstance(content, dict) and content.get("error") and not content.get("choices"):
            raise failure_of(500, content)
        return reply_in(content)

    def _failure_in(self, response: "httpx2.Response") -> Failure:
        failure = failure_of(response.status_code, self._content_of(response))
        if failure.cause is Cause.NO_KEY:
            variable = self._endpoint.key_variable
            advice = f"None was sent. Name its variable with --key-from, or set both {URL_VARIABLE} and {KEY_VARIABLE}."
            failure.args = (f"{failure} {f'It is from {variable}.' if variable else advice}",)
        if failure.cause not in (Cause.RATE_LIMIT, Cause.SERVER):
            return failure
        with suppress(ValueError):
            return Busy(failure, float(response.headers.get("retry-after", "")))
        return Busy(failure)

    def _content_of(self, response: "httpx2.Response") -> object:
        """Without the key, which a server may repeat."""
        try:
            return json.loads(self._endpoint.without_key(json.dumps(json.loads(response.text, strict=False))))
        except (ValueError, RecursionError):
            return self._endpoint.without_key(response.text)


@asynccontextmanager
async def connected(endpoint: Endpoint, timeout: float) -> AsyncIterator[Client]:
    """`timeout` is in seconds, for each whole request."""
    import httpx2
    import openai

    async def set_headers(request: httpx2.Request) -> None:
        """The library adds keys, ids and headers from the environment, whichever server they were set for."""
        for name in set(request.headers) - set(_NEEDED_HEADERS):
            del request.headers[name]
        request.headers["User-Agent"] = f"drillbook/{VERSION}"
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"

    for name in ("openai", "httpx2"):  # OPENAI_LOG would have them print what a server says
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        # With a transport of its own, a client takes no proxy from the environment.
        direct = httpx2.AsyncHTTPTransport() if endpoint.is_local else None
        http = httpx2.AsyncClient(transport=direct, follow_redirects=False, event_hooks={"request": [set_headers]})
        waits = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        library = openai.AsyncOpenAI(base_url=endpoint.url, api_key="-", http_client=http, max_retries=0, timeout=waits)
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise DrillbookError("The address, or the proxy that your environment names, cannot be used.") from None
    async with library:
        yield Client(endpoint, library, timeout)
