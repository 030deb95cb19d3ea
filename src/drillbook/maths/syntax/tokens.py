"""The one tokenizer. `TOKEN` cuts TeX as it is written; `tokenize` keeps what it means, each token with its place."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

from msgspec import Struct

from drillbook.maths.syntax import lexicon

COMMAND = r"\\(?:begin|end)\s*+\{[^{}]*+\}|\\[A-Za-z]+|\\."
TOKEN = re.compile(rf"{COMMAND}|%[^\n]*|.", re.DOTALL)
_PIECE = rf"{COMMAND}|%[^\n]*|[A-Za-z]+|\.?[0-9]|."
# Most tokens mean just what is written, and need no second look: a sign, a lone letter, a plain whole number.
_PLAIN = r"[-+=<>^_&,;|/!']|[A-Za-z](?![A-Za-z])|[0-9]++(?![.,]|\{,|\\[, obd])"
_NEXT = re.compile(rf"\s*+(?:({_PLAIN})|({_PIECE}))", re.DOTALL)
_ARGUMENT = re.compile(rf"\s*+({_PIECE})", re.DOTALL)
_BRACE = re.compile(r"\{|\}|\\.|%[^\n]*", re.DOTALL)  # and what may hide one
_BRACKETS = frozenset("(){}[]")
_AS_WRITTEN = lexicon.GREEK | {r"\frac", r"\cdot", r"\sqrt", r"\sum", r"\partial"}
_STACKED = (r"\overset", r"\stackrel", r"\underset")
_SPECIAL_COMMANDS = (
    lexicon.IGNORED | lexicon.IGNORED_WITH_ARGUMENT | lexicon.TEXT_COMMANDS | {"\\\\", r"\left", r"\right", *_STACKED}
)
# Few formulas need the patterns that are left as strings, so each is compiled when the first one does.
_PLAIN_NUMBER = r"[0-9]*\.[0-9]+|[0-9]+"
_COMMA = r"(?:\{,\}|,\\!)"
_THOUSANDS = r"[1-9][0-9]{{0,2}}(?:{0}[0-9]{{3}})+(?![0-9])(?:\.[0-9]+)?"
_SPACED_NUMBER = _THOUSANDS.format(r"\\[, ]")
_WITH_TIGHT_COMMAS = rf"{_THOUSANDS.format(_COMMA)}|[0-9]+{_COMMA}[0-9]+"
_WITH_COMMAS = rf"(?<![0-9],)(?:{_THOUSANDS.format(',')}|[0-9]++,[0-9]++)(?![,.][0-9])"
_ENDLESS = r"(?P<endless>(?:[.,]|\{,\})?\\(?:overline|bar|dot)\s*\{?[0-9]+\}?|\.\.+)?"  # 0.\overline{3}, 3.14...
_NUMBER_IN_A_SCRIPT = rf"(?:{_PLAIN_NUMBER}){_ENDLESS}"
_NUMBER_IN_A_LIST = rf"(?:{_SPACED_NUMBER}|{_WITH_TIGHT_COMMAS}|{_PLAIN_NUMBER}){_ENDLESS}"
_NUMBER = rf"(?:{_SPACED_NUMBER}|{_WITH_TIGHT_COMMAS}|{_WITH_COMMAS}|{_PLAIN_NUMBER}){_ENDLESS}"
_SPACING_OF_DIGITS = r"\\[, !]|[{}]"
_TAKE_ONE_LETTER = lexicon.DECORATIONS | {"_", "^"}
_SPELLED = re.compile(rf"([A-Za-z]{{0,2}}?)({'|'.join(lexicon.SPELLED_ANYWHERE)})([A-Za-z]{{0,2}})")
_WORD = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}[A-Za-z]*")
_BRACKET_FOLLOWS = r"\s*(?:\\left\s*)?[(\[]"
_ROW_GAP = r"\[\s*-?[\d.]+\s*[a-z]{2}\s*\]"
_MARKED_EQUALS = r"\s*(?:\{\s*=\s*\}|=)"
_SCRIPTS = {"^": "[⁰¹²³⁴-⁹⁺⁻ⁿᵀ]+", "_": "[₀-₉ᵢⱼₖₙ]+"}
_FOREIGN_WORD = r"[^\W\d_A-Za-zΑ-ω]+"
_SIZED_BRACKETS = {
    (r"\left", "|"): r"\lvert",
    (r"\right", "|"): r"\rvert",
    (r"\left", r"\|"): r"\lVert",
    (r"\right", r"\|"): r"\rVert",
    (r"\left", "<"): r"\langle",
    (r"\right", ">"): r"\rangle",
    (r"\left", "."): "[",
    (r"\right", "."): "]",
}
CLOSER_OF = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
CLOSER_OF |= {rf"\l{name}": rf"\r{name}" for name in ("vert", "Vert", "floor", "ceil")}
_CLOSERS = frozenset(CLOSER_OF.values())


class Token(Struct, frozen=True, gc=False):
    """A piece of a formula, with its place.

    A number is one token, with "," for any comma. A word is `\\text{word}`, unless it names a function.
    """

    text: str
    start: int
    end: int


@lru_cache(maxsize=1024)  # the checks, the cards, the drills and the topics each ask for the formulas of a note
def tokenize(tex: str, only_letters: bool = False) -> Sequence[Token]:
    """The tokens of a formula. `only_letters`: each letter is a variable, so that `tr` is no trace."""
    return _Tokenizer(tex, only_letters).run()


@lru_cache(maxsize=4096)
def nesting(text: str) -> int:
    """1 for a token that opens a bracket, a group or an environment, and -1 for one that closes it."""
    if text in CLOSER_OF or text.startswith("\\begin{"):
        return 1
    return -1 if text in _CLOSERS or text.startswith("\\end{") else 0


def split(tokens: Sequence[Token], separators: Container[str]) -> tuple[list[Sequence[Token]], list[Token]]:
    """The pieces between the separators that stand outside all brackets, and those separators."""
    for token in tokens:
        if token.text in separators:
            break
    else:
        return [tokens], []
    pieces, marks, start, depth = [], [], 0, 0
    for at, token in enumerate(tokens):
        if step := nesting(token.text):
            depth += step if depth + step >= 0 else 0
        elif not depth and token.text in separators:
            pieces.append(tokens[start:at])
            marks.append(token)
            start = at + 1
    return [*pieces, tokens[start:]], marks


def word_of(text: str) -> str:
    """What a `\\text` token holds; empty for any other."""
    return text[6:-1] if text.startswith("\\text{") else ""


def is_letter(text: str) -> bool:
    """Whether a token is a Latin or a Greek letter."""
    return text.isalpha() or text in lexicon.GREEK


def starts_symbol(text: str) -> bool:
    """Whether a token can open a name: a letter, a decoration or a word."""
    return is_letter(text) or text in lexicon.DECORATIONS or bool(word_of(text))


def group_end(tex: str, start: int) -> int:
    """Just past the brace that closes the one at `start`, or -1."""
    depth = 0
    for token in _BRACE.finditer(tex, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return token.end()
    return -1


class _Tokenizer:
    def __init__(self, tex: str, only_letters: bool) -> None:
        self.tex, self.only_letters = tex, only_letters
        self.tokens: list[Token] = []
        self.is_in_list = [False]  # for each open bracket: whether a comma in it parts items
        self.sizes: list[str] = []  # what each open \left was followed by
        self.at = 0

    def run(self) -> list[Token]:
        tex, tokens, next_at = self.tex, self.tokens, _NEXT.match
        while found := next_at(tex, self.at):
            if text := found[1]:
                self.at = end = found.end()
                tokens.append(Token(text, end - len(text), end))
                continue
            text, (start, self.at) = found[2], found.span(2)
            if text in _AS_WRITTEN:
                tokens.append(Token(text, start, self.at))
            elif text in _BRACKETS:
                self.emit(text, start)
            elif text[0] == "\\":
                self.command(text, start)
            elif text[0] == "%":
                continue
            elif not text.isascii():
                self.unicode(text, start)
            elif text.isalpha():
                self.letters(text, start)
            elif text[-1].isdigit():
                self.number(start)
            elif text == ":" and self.tex.startswith("=", self.at):
                self.at += 1
                self.emit(r"\coloneqq", start)
            elif text not in lexicon.IGNORED:
                self.emit(lexicon.SAME_AS.get(text, text), start)
        return self.tokens

    def emit(self, text: str, start: int) -> None:
        if text in CLOSER_OF:
            self.is_in_list.append(text != "{" or self.follows("_"))
        elif text in _CLOSERS and self.is_in_list[1:]:
            self.is_in_list.pop()
        self.tokens.append(Token(text, start, self.at))

    def follows(self, *texts: str) -> bool:
        return bool(self.tokens) and self.tokens[-1].text in texts

    def argument(self) -> str:
        """Passes over one argument, and returns its text."""
        if not (found := _ARGUMENT.match(self.tex, self.at + self.tex.startswith("*", self.at))):
            return ""
        start = found.start(1)
        if found[1] != "{":
            self.at = start + 1 if found[1].isalpha() else found.end()
            return self.tex[start : self.at]
        self.at = end if (end := group_end(self.tex, start)) > 0 else len(self.tex)
        return self.tex[start + 1 : self.at - 1]

    def command(self, text: str, start: int) -> None:
        if text not in _SPECIAL_COMMANDS:
            if not text[1:].isspace():
                self.emit(lexicon.SAME_AS.get(text) or text.replace(" ", ""), start)
        elif text == "\\\\":
            if self.tex.startswith("[", self.at) and (gap := re.compile(_ROW_GAP).match(self.tex, self.at)):
                self.at = gap.end()
            self.emit(text, start)
        elif text in (r"\left", r"\right"):
            self.sized(text, start)
        elif text in lexicon.TEXT_COMMANDS:
            self.word(self.argument(), start, is_upright=text == r"\mathrm")
        elif text in lexicon.IGNORED_WITH_ARGUMENT:
            self.argument()
        elif text in _STACKED:
            self.argument()
            equals = re.compile(_MARKED_EQUALS).match(self.tex, self.at)
            self.at = equals.end() if equals else self.at
            self.emit(r"\coloneqq" if equals else text, start)  # what stands over it is a reason, or a demand

    def sized(self, size: str, start: int) -> None:
        written = self.argument() if not self.tex.startswith("{", self.at) else ""
        bracket = lexicon.SAME_AS.get(written, written)
        opener = self.sizes.pop() if size == r"\right" and self.sizes else ""
        if size == r"\left":
            self.sizes.append(bracket)
        if bracket:
            self.emit("]" if (opener, bracket) == (".", "|") else _SIZED_BRACKETS.get((size, bracket), bracket), start)

    def word(self, written: str, start: int, is_upright: bool = False) -> None:
        word = written.strip()
        if word.lower() in lexicon.SPELLED_BEFORE_A_BRACKET or word in lexicon.SPELLED_ANYWHERE:
            self.emit("\\" + word.lower(), start)
        elif is_upright and word in ("d", "e", "i") and not self.only_letters:
            self.emit(word, start)
        elif word:
            # Words with a space on each side stand between two statements.
            is_apart = written[0] == written[-1] == " " and not self.only_letters
            self.emit(rf"\text{{{written if is_apart else word}}}", start)

    def letters(self, run: str, start: int) -> None:
        if not self.only_letters:
            if self.tokens and self.tokens[-1].text in _TAKE_ONE_LETTER:
                run, self.at = run[0], start + 1
            elif spelled := _SPELLED.fullmatch(run):
                self.each(spelled[1], start)
                self.tokens.append(Token("\\" + spelled[2], start + spelled.start(2), start + spelled.end(2)))
                run, start = spelled[3], start + spelled.end(2)
            elif (
                _WORD.fullmatch(run)
                or run in lexicon.SHORT_WORDS
                or (
                    run.lower() in lexicon.SPELLED_BEFORE_A_BRACKET
                    and re.compile(_BRACKET_FOLLOWS).match(self.tex, self.at)
                )
            ):
                self.word(run, start)
                return
        self.each(run, start)

    def each(self, letters: str, start: int) -> None:
        self.tokens += [Token(letter, at, at + 1) for at, letter in enumerate(letters, start)]

    def number(self, start: int) -> None:
        form = _NUMBER_IN_A_SCRIPT if self.follows("_", "^") else _NUMBER_IN_A_LIST if self.is_in_list[-1] else _NUMBER
        found = re.compile(form).match(self.tex, start)
        assert found  # a digit stands there
        text, self.at = found[0], found.end()
        if not text.isdigit():
            text = r"\dots" if found["endless"] else re.sub(_SPACING_OF_DIGITS, "", text)
        self.tokens.append(Token(text, start, self.at))

    def unicode(self, character: str, start: int) -> None:
        for mark, pattern in _SCRIPTS.items():
            if script := re.compile(pattern).match(self.tex, start):
                self.at = script.end()
                inside = tokenize(unicodedata.normalize("NFKC", script[0]), only_letters=True)
                self.tokens += [Token(text, start, self.at) for text in (mark, "{", *(t.text for t in inside), "}")]
                return
        if unicodedata.category(character) in ("Cf", "Mn") or character in lexicon.IGNORED:
            return
        plain = character if character in lexicon.SAME_AS else unicodedata.normalize("NFKC", character)
        if not self.only_letters and plain.isalpha() and plain not in lexicon.SAME_AS and not plain.isascii():
            word = re.compile(_FOREIGN_WORD).match(self.tex, start)
            self.at = word.end() if word else self.at
            self.emit(rf"\text{{{self.tex[start : self.at]}}}", start)
        else:
            self.emit(lexicon.SAME_AS.get(plain, plain), start)
