"""Reads what a model has replied. Nothing in it is trusted to have the shape that was asked for."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from msgspec import Struct, ValidationError, convert

from drillbook.asking.failures import Cause, Failure
from drillbook.asking.untrusted import plain_line
from drillbook.model import limits
from drillbook.model.problems import shorten

_Item = TypeVar("_Item", bound=Struct)
_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})|(\\)')
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    model: str | None = None
    usage: _Usage | None = None


class Reply(NamedTuple):
    """A model's message. The counts of tokens are 0 where the server gives none."""

    text: str
    model: str
    is_cut_off: bool = False
    refusal: str | None = None
    tokens_in: int = 0
    tokens_out: int = 0

    def items(self, key: str, shape: type[_Item], is_required: bool = True) -> list[_Item]:
        """Those of the list under this key that are whole and have the shape. Raises a Failure if there is no list.

        The JSON may stand in a code fence, or after the model's thoughts.
        """
        if self.refusal is not None:
            raise Failure(Cause.REFUSED, self.refusal)
        text = _ESCAPE.sub(lambda found: r"\\" if found[1] else found[0], self.text.rpartition("</think>")[2])
        opening = re.search(rf'"{key}"\s*:\s*\[', text)
        written, items = list(_values_from(text, opening.end())) if opening else [], []
        for value in written:
            with suppress(ValidationError):
                items.append(convert(value, shape, strict=False))
        is_whole = written[-1:] == [_END]
        if is_required and not self.is_cut_off and not (is_whole and (items or len(written) == 1)):
            raise Failure(Cause.NONSENSE, self.text if "{" not in self.text else "")
        return items

    def require_whole(self) -> None:
        if self.is_cut_off:
            raise Failure(Cause.CUT_OFF)


_END = object()


def _values_from(text: str, position: int) -> Iterator[object]:
    """The values of a JSON list up to where it breaks off, and `_END` if it does not."""
    with suppress(ValueError, RecursionError):
        while gap := _BETWEEN_ITEMS.match(text, position):
            if text.startswith("]", gap.end()):
                yield _END
                return
            value, position = _DECODER.raw_decode(text, gap.end())
            yield value


def reply_in(body: object) -> Reply:
    """The reply in the body of a chat completion. Raises a Failure if it is none."""
    try:
        completion = convert(body, _Completion, strict=False)
        choice, usage = completion.choices[0], completion.usage or _Usage()
    except (ValidationError, IndexError, UnicodeError):
        raise Failure(Cause.NONSENSE) from None
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    return Reply(
        text[: limits.REPLY_CHARACTERS],
        shorten(plain_line(completion.model or "")),
        is_cut_off=choice.finish_reason == "length" or len(text) > limits.REPLY_CHARACTERS,
        refusal=choice.message.refusal or ("" if choice.finish_reason == "content_filter" else None),
        tokens_in=max(usage.prompt_tokens or 0, 0),
        tokens_out=max(usage.completion_tokens or 0, 0),
    )
