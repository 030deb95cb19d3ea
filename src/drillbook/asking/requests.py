"""A request to a model, whichever way it travels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from drillbook.asking.replies import Reply

Schema = Mapping[str, object]


class Purpose(StrEnum):
    """What a request is for. Its id begins with this."""

    QUESTIONS = "questions"
    CHECK = "check"  # the second request, which sees the questions and not their pieces
    SYMBOLS = "symbols"


class Prompt(NamedTuple):
    """What a model is told for one purpose, and the shape of its reply."""

    purpose: Purpose
    instructions: str
    schema: Schema


class ReplyFormat(StrEnum):
    """How firmly a server is asked to keep to the schema, from the most to the least."""

    SCHEMA = "json_schema"
    JSON = "json_object"
    TEXT = "text"


@dataclass(frozen=True)
class Request:
    """One request on one note. Its id stays the same for as long as a reply to it would fit."""

    prompt: Prompt
    digest: str
    source: str
    line: int
    text: str
    take: Callable[[Reply], None]  # raises a Failure for a reply that is of no use, or of use only in part
    sections: int = 0
    halves: Callable[[], Sequence["Request"]] = tuple  # to send in its place, if it proves too long

    @property
    def id(self) -> str:
        return f"{self.prompt.purpose}-{self.digest}"

    @property
    def tokens(self) -> int:
        return tokens_in(self.prompt.instructions) + tokens_in(self.text)

    def body(self, model: str, reply_format: ReplyFormat = ReplyFormat.SCHEMA) -> dict[str, object]:
        """For /chat/completions. It sets no length, since servers disagree on the name of that field."""
        messages = [{"role": "system", "content": self.prompt.instructions}, {"role": "user", "content": self.text}]
        body: dict[str, object] = {"model": model, "messages": messages}
        if reply_format is ReplyFormat.SCHEMA:
            schema = {"name": self.prompt.purpose, "strict": True, "schema": self.prompt.schema}
            body["response_format"] = {"type": reply_format, "json_schema": schema}
        elif reply_format is ReplyFormat.JSON:
            body["response_format"] = {"type": reply_format}
        return body


def tokens_in(text: str) -> int:
    """An estimate, since each model counts in its own way."""
    return (2 * len(text.encode()) - len(text)) // 4 + 1
