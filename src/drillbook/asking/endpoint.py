"""Where requests go, and with which key. It comes from the command line and the environment, never from a vault."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from drillbook.model.problems import DrillbookError

URL_VARIABLE, MODEL_VARIABLE, KEY_VARIABLE = "DRILLBOOK_URL", "DRILLBOOK_MODEL", "DRILLBOOK_API_KEY"
_OPENAI = "https://api.openai.com/v1"
_EXAMPLE = "such as http://localhost:11434/v1"
_SHORTEST_SECRET = 8  # characters; "ollama" and "none" are placeholders, and words of many a question


@dataclass(frozen=True)
class Endpoint:
    """A server that speaks OpenAI's protocol, and one of its models."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    key_variable: str = ""  # where the key is from

    @property
    def address(self) -> str:
        """As it may be shown."""
        return self.without_key(self.url)

    @property
    def is_local(self) -> bool:
        """Whether it is this computer, or one in its own network."""
        host = urlsplit(self.url).hostname or ""
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal", ".home.arpa"))

    def without_key(self, text: str) -> str:
        if len(self.key) < _SHORTEST_SECRET:
            return text.replace(f"Bearer {self.key}", "Bearer [key]") if self.key else text
        return text.replace(self.key, "[key]").replace(self.key.replace("/", r"\/"), "[key]")


def chosen_model(model: str | None = None) -> str:
    """Empty if the user has named none."""
    return (model or os.environ.get(MODEL_VARIABLE, "")).strip()


def chosen_endpoint(url: str | None = None, model: str | None = None, key_from: str | None = None) -> Endpoint:
    """What is not given comes from the environment. Raises a DrillbookError that says what is missing or wrong."""
    url = (url or os.environ.get(URL_VARIABLE, "")).strip().rstrip("/").removesuffix("/chat/completions")
    if not url:
        advice = "Or give --url, or write the requests to a file with --requests."
        raise DrillbookError(f"No address is chosen. Set {URL_VARIABLE} to one {_EXAMPLE}.", terminal_advice=advice)
    # No message repeats the address, which may hold a key.
    if not _origin(url):
        raise DrillbookError(f"That is no address of a server. Give one {_EXAMPLE}.")
    if "@" in urlsplit(url).netloc or "?" in url or "#" in url:
        raise DrillbookError("The address may hold no password and no ? or #. A key comes from the environment.")
    if not (model := chosen_model(model)):
        raise DrillbookError(f"No model is chosen. Set {MODEL_VARIABLE}.", terminal_advice="Or give --model.")
    variable = key_from or _variable_for(url)
    endpoint = Endpoint(url, model, key := os.environ.get(variable, "").strip(), variable if key else "")
    if key_from and not key:
        raise DrillbookError("--key-from takes the name of an environment variable that is set, not the key itself.")
    if not (key.isascii() and key.isprintable()):
        raise DrillbookError(f"{variable} holds characters that no key has.")
    if key and urlsplit(url).scheme == "http" and not endpoint.is_local:
        raise DrillbookError("Over http:// anyone on the way could read your key. Give an https:// address.")
    return endpoint


def _variable_for(url: str) -> str:
    """A key goes only to the server for which it was set."""
    owners = {
        KEY_VARIABLE: os.environ.get(URL_VARIABLE, ""),
        "OPENAI_API_KEY": os.environ.get("OPENAI_BASE_URL") or _OPENAI,
    }
    return next((name for name, its in owners.items() if os.environ.get(name) and _origin(its) == _origin(url)), "")


def _origin(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url := url.strip())
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme, 0)
    except ValueError:
        return None
    is_plain = url.isprintable() and not {" ", "\\"} & set(url)
    return (
        (parts.scheme, parts.hostname, port)
        if is_plain and parts.hostname and parts.scheme in ("http", "https")
        else None
    )
