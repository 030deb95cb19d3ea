"""Decides whether the text between two dollar signs is mathematics."""

import re

_TEXT_GROUP = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|operatorname|tag)\*?\s*\{[^{}]*\}|(?<!\\)%.*|\\[A-Za-z]+")
_RUN_OF_WORDS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]{2,}+[,.:;]? +){3}[^\W\d_]{2}")
_WORD = re.compile(r"[^\W\d_]{3,}|\b(?:or|to|a|is|in|of|at|on)\s+(?:\w|$)")
_TEX_SIGN = re.compile(r"\\[A-Za-z|{]|[\^_=]")
# In TeX, ~~~ is three spaces, so it opens a fence only with nothing but a language after it.
_NEW_BLOCK = re.compile(r"\n[ \t>]*+(?:#{1,6} |```|~~~+[ \t]*+[A-Za-z-]*+[ \t]*+\n|\[![^\]\n]+\]|\?\??[ \t]*+\n)")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n")
_END_OF_QUOTE = re.compile(r"\n[ \t]*+\n")
_SENTENCE_LINE = re.compile(r"^[ \t>]*+[^\W\d_]{3,}+(?: [^\W\d_]++)*+[.:?!]? *$", re.MULTILINE)
_NEW_ITEM = re.compile(r"\n[ \t>]*+(?:[-*] |\d+\. |\|)|::")


def reads_as_prose(text: str) -> bool:
    """Whether the text has a run of words, as a formula has not."""
    return _RUN_OF_WORDS.search(_TEXT_GROUP.sub("#", text)) is not None


def is_inline_maths(content: str, following: str) -> bool:
    """Whether the text between two dollar signs is a formula. `following` is the character after them."""
    if not content.strip():
        return False
    if following.isdigit() and (content[0].isdigit() or content[-1].isspace()):
        return False  # two prices
    if "\n" in content:
        broken = _BLANK_LINE.search(content) or _NEW_BLOCK.search(content) or _NEW_ITEM.search(content)
        return not broken and "\\" in content and not reads_as_prose(content)
    if not (content[0].isspace() or content[-1].isspace()):
        return True
    if "::" in content or "`" in content or reads_as_prose(content):
        return False
    if _TEX_SIGN.search(content):
        return content[0].isspace() or not following.isalpha()
    return content[0].isspace() and content[-1].isspace() and not _WORD.search(content) and "|" not in content


def is_display_maths(content: str, quoted: bool) -> bool:
    """False where a `$$` was left open, and the next one starts another formula."""
    if "\n" not in content:
        return True
    if _NEW_BLOCK.search(content) or (quoted and _END_OF_QUOTE.search(content)):
        return False
    if (" :: " in content or "?::" in content) and content.partition("\n")[0].strip():
        return "\\" in content and not reads_as_prose(content) and not content.rstrip().endswith("::")
    if not _BLANK_LINE.search(content):
        return True
    return not (reads_as_prose(content) or _SENTENCE_LINE.search(content))
