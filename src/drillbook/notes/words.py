"""The words that carry a text's meaning, for telling whether one text gives another away."""

import re
from collections.abc import Sequence
from functools import lru_cache

_WORD = re.compile(r"\\[A-Za-z]+|[\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
FILLER = frozenset(
    """a an the of is are was were be been to in on at by for with as it its this that these those and what
    which do does did s we you i your our can could would please""".split()
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """An English word less its plural ending."""
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def content_words(text: str) -> set[str]:
    """The stems of a text's words and TeX commands, less those that any text has."""
    return {stem(word) for word in _WORD.findall(text.casefold()) if word not in FILLER}


_context_words = lru_cache(maxsize=256)(content_words)


def fair_context(context: tuple[str, ...], prompt: str, answers: Sequence[str]) -> tuple[str, ...]:
    """The parts of the context that do not give an answer away."""
    answered = " ".join(answers).casefold()
    # Every word holds its own stem, but for the "y" that stands for "ies".
    if not any(word.removesuffix("y") in answered for part in context for word in _context_words(part)):
        return context
    asked = content_words(prompt)
    secrets = [secret for answer in answers for secret in _secrets(answer, asked) if secret]
    return tuple(part for part in context if not any(_reveals(_context_words(part), secret) for secret in secrets))


def fair_parents(parents: tuple[str, ...], prompt: str, answers: Sequence[str]) -> tuple[str, ...]:
    """The same for the bullets above a card. Its question leans on them, so only one with all of an answer goes."""
    if not parents:
        return ()
    asked = content_words(prompt)
    secrets = [secret for answer in answers for secret in _secrets(answer, asked) if secret]
    return tuple(
        part for part in parents if part != prompt and not any(secret <= _context_words(part) for secret in secrets)
    )


def _secrets(answer: str, asked: set[str]) -> tuple[set[str], ...]:
    # "Paris, on the Seine" is given away by "Paris".
    opening = re.split(r"[,;(.:\n]| [-–—] ", answer[:200], maxsplit=1)[0]
    whole, first = content_words(answer[:2000]) - asked, content_words(opening) - asked
    return (whole, first) if len(first) <= 3 and "$" not in opening else (whole,)


def _reveals(shown: set[str], secret: set[str]) -> bool:
    return 2 * len(shown & secret) >= len(secret) + (len(secret) > 2)
