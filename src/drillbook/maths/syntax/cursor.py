"""A place in a list of tokens."""

from collections.abc import Sequence

from drillbook.maths.syntax.tokens import CLOSER_OF, Token, nesting
from drillbook.maths.syntax.tree import NotUnderstood


class Cursor:
    """A place in a list of tokens. `next` is the text of the token at `at`, and empty at the end."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens, self.at = [*tokens, Token("", end, end)], 0
        self.next = self.tokens[0].text

    def move_to(self, at: int) -> None:
        self.at, self.next = at, self.tokens[at].text

    def peek(self, ahead: int) -> str:
        """The text of a later token."""
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)].text

    @property
    def is_glued(self) -> bool:
        """Whether no space stands before the next token."""
        return self.at > 0 and self.tokens[self.at - 1].end == self.tokens[self.at].start

    def take(self) -> str:
        """Passes the next token, and gives its text."""
        if not (text := self.next):
            raise NotUnderstood("it ends too soon")
        self.at += 1
        self.next = self.tokens[self.at].text
        return text

    def accept(self, *texts: str) -> str:
        """Takes the next token if it is one of these."""
        return self.take() if self.next in texts else ""

    def expect(self, text: str) -> None:
        """Takes that token, or for "" requires the end. Raises NotUnderstood."""
        if self.next != text:
            raise NotUnderstood(f'"{self.next}" is not understood here' if self.next else f'"{text}" is missing')
        if text:
            self.take()

    def enclosed(self) -> list[Token]:
        """What stands between the next token, which opens something, and the one that closes it."""
        start, opener, depth = self.at + 1, self.take(), 1
        closer = CLOSER_OF.get(opener) or opener.replace("begin", "end", 1)
        at, tokens = start, self.tokens
        while (text := tokens[at].text) and (depth := depth + nesting(text)):
            at += 1
        self.move_to(at)
        self.expect(closer)
        return self.tokens[start : self.at - 1]

    def argument(self) -> list[Token]:
        """What TeX takes as one: a group, a command, or a single character."""
        if self.next == "{":
            return self.enclosed()
        if (text := self.next)[:1].isdigit() and text[1:]:
            start, end = self.tokens[self.at].start, self.tokens[self.at].end
            self.tokens[self.at : self.at + 1] = [Token(text[0], start, start + 1), Token(text[1:], start + 1, end)]
        self.take()
        return [self.tokens[self.at - 1]]

    def scripts(self) -> tuple[list[Token], list[Token]]:
        """The subscript and the superscript that follow, in either order."""
        found: dict[str, list[Token]] = {}
        while self.next in ("_", "^") and self.next not in found:
            mark = self.take()
            found[mark] = self.argument()
        return found.get("_", []), found.get("^", [])


def text_of(tokens: Sequence[Token]) -> str:
    """The tokens as TeX, with a space only where a command would otherwise run into a letter."""
    text, is_after_a_command = "", False
    for token in tokens:
        text += " " + token.text if is_after_a_command and token.text[0].isalpha() else token.text
        is_after_a_command = token.text[:1] == "\\" and token.text[-1].isalpha()
    return text
