"""Reads a `drill` block. Neither Jinja2 nor YAML sees it, since both would corrupt its LaTeX."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from drillbook.drills.builtin.catalogue import catalogue, is_a_kind
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Derivative,
    Group,
    Integral,
    Node,
    NotUnderstood,
    Power,
    Product,
    Row,
    Sign,
    Symbol,
    TooLarge,
    free_symbols,
    substituted,
    ungrouped,
)
from drillbook.model import limits
from drillbook.model.problems import Refused, shorten, suggestion

PLACEHOLDER = re.compile(r"<<(.+?)>>")
_KEYWORDS = ("pick", "let", "need", "answer", "trap", "check", "use", "title", "precision", "Q:", "A:")
_PICK = re.compile(r"(?:([0-9]{1,9}) *(?:x|×|\\times) *([0-9]{1,9}) +of +|one of +)?(.*)")
_RANGE = re.compile(r"(-?[0-9]{1,18}) *\.\. *(-?[0-9]{1,18})")
_OPTION = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]{1,9}|/[1-9][0-9]{0,8})?")
_NICE = re.compile(r"nice *\((.+), *([1-9][0-9]{0,8}) *\)")
_USE = re.compile(r"(\S+)(?: +levels? +([123](?:[ ,]+[123])*))?")
_PLACES = re.compile(r"[0-9](?: (?:decimal )?places?)?")
_DASH = re.compile(r" (?:--|–|—)(?: |$)")
_ENDING = re.compile(r"[, ]*(up to scale|in any order)$")
_FUNCTIONS = "exp|ln|log|sin|cos|tan|sqrt|det|mean|eig"
_SPELLED = re.compile(rf"(?<![\\A-Za-z{{])({_FUNCTIONS})(?=\()|\\(?:operatorname|text|mathrm)\{{(mean|eig)\}}")
_WITH_VARIABLES = re.compile(r"(.+?) *\( *([a-df-z](?: *, *[a-df-z]){0,2}) *\)")
_RELATED = re.compile(r"[=<>≠≤≥]|\\(?:neq?|leq?|geq?|lt|gt)\b|^nice")
_OF_A_SENTENCE = re.compile(r"<<|[.?:]$|(?<![\\\w{])(?:(?!nice|one\b)[a-z]{4,}|the|and|for|you|is|be|to)(?![\w}])")
_RELATIONS = {"=": "=", "<": "<", ">": ">", r"\lt": "<", r"\gt": ">", r"\ne": "≠", r"\neq": "≠", "≠": "≠"}
_RELATIONS |= {r"\le": "≤", r"\leq": "≤", "≤": "≤", r"\ge": "≥", r"\geq": "≥", "≥": "≥"}


class BlockLine(NamedTuple):
    """One line. `relations` stand between `nodes`; `options` and `shape` belong to a pick."""

    keyword: str
    line: int
    written: str
    name: Node = Symbol("")
    label: str = ""
    nodes: tuple[Node, ...] = ()
    relations: tuple[str, ...] = ()
    options: range | tuple[Fraction, ...] = ()
    shape: tuple[int, ...] = ()
    nice: int = 0
    rule: Literal["exact", "scale", "set", "expression"] = "exact"
    variables: tuple[Symbol, ...] = ()  # of an expression, as in f(x)
    message: str = ""


@dataclass
class DrillBlock:
    """The lines of a `drill` block, as they were read."""

    steps: list[BlockLine] = field(default_factory=list)
    question: list[tuple[int, str]] = field(default_factory=list)  # lines with their numbers
    working: list[tuple[int, str]] = field(default_factory=list)
    uses: list[tuple[str, int]] = field(default_factory=list)
    title: str = ""
    places: int | None = None  # to which an answer may be rounded

    def of(self, *keywords: str) -> list[BlockLine]:
        """The lines that open with one of these words."""
        return [step for step in self.steps if step.keyword in keywords]

    @property
    def variables(self) -> list[Symbol]:
        """The names that stand in brackets after an expression's name, as x does in f(x)."""
        return list(dict.fromkeys(name for step in self.steps for name in step.variables))

    def has_variables(self, node: Node) -> bool:
        return any(name in free_symbols(node) for name in self.variables)

    def with_expressions(self, node: Node) -> Node:
        """With each expression that the block has named, as f(x), written out."""
        bodies: dict[Node, Node] = {step.name: Group(step.nodes[0]) for step in self.steps if step.variables}
        return ungrouped(substituted(_without_arguments(node, self), bodies)) if bodies else node


Block = DrillBlock  # until its user has switched


def _without_arguments(node: Node, block: DrillBlock) -> Node:
    """The parser takes f(x) for f times x."""
    arguments = {step.name: step.variables for step in block.steps if step.variables}
    for part in node.parts():
        node = node.with_part(part, _without_arguments(part, block))
    if not isinstance(node, Product):
        return node
    factors, signs = [node.factors[0]], list[Sign]()
    for sign, factor in zip(node.signs, node.factors[1:], strict=True):
        bracket = factor.base if isinstance(factor, Power) else factor
        if isinstance(bracket, Group | Row) and tuple(bracket.parts()) == arguments.get(factors[-1]):
            factors[-1] = Power(factors[-1], factor.exponent) if isinstance(factor, Power) else factors[-1]
        else:
            factors, signs = [*factors, factor], [*signs, sign]
    return Product(tuple(factors), tuple(signs)) if signs else factors[0]


def refusal(line: int, message: str, fix: str = "") -> Refused:
    """The problem that leaves a block's drill out."""
    return Refused("drill", f"{message} This drill was left out.", fix, line)


def read_block(text: str, first_line: int, macros: Macros) -> DrillBlock:
    """Reads the text between the fences. Raises Refused, with the line to mend."""
    block = DrillBlock()
    lines = text.split("\n")
    if len(lines) > limits.DRILL_LINES:
        raise refusal(first_line, f"A drill may have {limits.DRILL_LINES} lines at most.")
    prose: list[tuple[int, str]] | None = None
    for number, line in enumerate(map(str.strip, lines), first_line):
        keyword, _, rest = line.replace("\t", " ").partition(" ")
        if line[:2].upper() in ("Q:", "A:"):
            prose = block.question if line[0] in "Qq" else block.working
            prose.append((number, line[2:].strip()))
        elif prose is not None and not _is_a_step(keyword, rest):
            prose.append((number, line))
        elif keyword.lower() == "use":
            block.uses += _uses(rest, number)
        elif keyword.lower().rstrip(":") == "title":
            block.title = rest.strip()
        elif keyword.lower() == "precision":
            if not _PLACES.fullmatch(rest.strip()):
                raise refusal(number, "A precision is a number of decimal places, from 0 to 9.", 'Write "precision 3".')
            block.places = int(rest.strip()[0])
        elif line and not line.startswith(("%", "#")):
            prose, step = None, _step(BlockLine(keyword.lower(), number, rest.strip()), block, macros)
            block.steps.append(step._replace(nodes=tuple(map(block.with_expressions, step.nodes))))
            _require_written_out(block.steps[-1])
    if block.uses and (block.steps or block.question):
        raise refusal(first_line, 'A block with "use" can hold nothing else.', "Put it in a block of its own.")
    if not block.uses and not block.of("answer"):
        raise refusal(first_line - 1, "This drill has no answer.", r'Add a line such as "answer x = a + b".')
    if not block.uses and not any(text for _, text in block.question):
        raise refusal(first_line - 1, "This drill has no question.", 'Add a line that starts with "Q:".')
    return block


def _is_a_step(keyword: str, rest: str) -> bool:
    """Of a line below a question, which may only wrap at such a word as "let"."""
    if keyword == "use":
        return is_a_kind(rest.partition(" ")[0])
    if keyword in ("title", "precision"):
        return keyword == "precision" and _PLACES.fullmatch(rest) is not None
    formula = _SPELLED.sub("", _ENDING.sub("", _DASH.split(rest)[0]))
    is_related = keyword == "trap" or _RELATED.search(formula) is not None
    return keyword in _KEYWORDS and is_related and not _OF_A_SENTENCE.search(formula)


def _require_written_out(step: BlockLine) -> None:
    is_open = any(isinstance(part, Derivative | Integral) for node in step.nodes for part in node.walk())
    if step.keyword == "answer" and step.variables and is_open:
        fix = f"Write the result out, and add the line: check {step.label} = {step.written}"
        raise refusal(step.line, "The card would show this answer unworked.", fix)


def _uses(text: str, line: int) -> list[tuple[str, int]]:
    found = _USE.fullmatch(text.strip().lower())
    if found is None:
        raise refusal(line, "This line is not understood.", 'Write it as "use ridge level 2". The levels are 1 to 3.')
    if not is_a_kind(found[1]):
        raise refusal(line, f'There is no drill "{found[1]}".', suggestion(found[1], catalogue()))
    levels = catalogue()[found[1]].level_numbers
    wanted = list(map(int, re.findall("[123]", found[2]))) if found[2] else levels
    if max(wanted) not in levels:
        raise refusal(line, f"The drill {found[1]} has only {len(levels)} levels.")
    return [(found[1], level) for level in wanted]


def expression(text: str, line: int, macros: Macros) -> Node:
    """Parses a formula of a block, in which each letter is a variable. Raises Refused."""
    try:
        written = _SPELLED.sub(lambda name: f"\\{name[1] or name[2]} ", macros.expand(text.strip().strip("$")))
        return parse_text(written, only_letters=True)
    except (NotUnderstood, TooLarge) as error:
        raise refusal(line, f'"{shorten(text)}" cannot be read: {error}.', "Write it as in a formula.") from None


def _step(step: BlockLine, block: DrillBlock, macros: Macros) -> BlockLine:
    line, text = step.line, step.written.replace("$", "") if step.keyword != "trap" else step.written
    if step.keyword not in _KEYWORDS:
        raise refusal(line, f'A line cannot start with "{shorten(step.keyword)}".', suggestion(step.keyword, _KEYWORDS))
    if step.keyword in ("need", "check"):
        if nice := _NICE.fullmatch(text):
            return step._replace(nodes=(expression(nice[1], line, macros),), nice=int(nice[2]))
        parts = tex.split_at(
            text.replace("!=", "≠").replace("<=", "≤").replace(">=", "≥").replace("==", "="), tuple(_RELATIONS)
        )
        if len(parts) == 1:
            raise refusal(line, f"This {step.keyword} compares nothing.", r"Use =, \neq, <, >, \le or \ge.")
        nodes = tuple(expression(part, line, macros) for part in parts[::2])
        return step._replace(written=text, nodes=nodes, relations=tuple(map(_RELATIONS.__getitem__, parts[1::2])))
    if step.keyword == "trap":
        return _trap(step, block, macros)
    label, equals, text = (part.strip() for part in text.partition("="))
    name, variables = _named(label, line, macros) if equals else (None, ())
    if not isinstance(name, Symbol) or (variables and step.keyword == "pick"):
        raise refusal(line, f"A {step.keyword} line needs one name before its =.", f'Write "{step.keyword} x = …".')
    if taken := next((each for each in (name, *variables) if any(each == step.name for step in block.steps)), None):
        raise refusal(line, f"{tex_of(taken)} has a value already.", "Choose another name.")
    step = step._replace(name=name, label=label, variables=variables)
    if step.keyword == "pick":
        return _pick(step, text.replace("−", "-"))
    if ending := _ENDING.search(text) if step.keyword == "answer" and not variables else None:
        step, text = step._replace(rule="scale" if ending[1] == "up to scale" else "set"), text[: ending.start()]
    step = step._replace(written=text, nodes=(expression(text, line, macros),))
    return step._replace(rule="expression") if variables else step


def _named(label: str, line: int, macros: Macros) -> tuple[Node, tuple[Symbol, ...]]:
    """A name, and the variables in brackets after it."""
    if not (found := _WITH_VARIABLES.fullmatch(label)):
        return expression(label, line, macros), ()
    return expression(found[1], line, macros), tuple(map(Symbol, re.findall("[a-z]", found[2])))


def _trap(step: BlockLine, block: DrillBlock, macros: Macros) -> BlockLine:
    """It belongs to the answer that it names, else to the one above it."""
    formula, *message = _DASH.split(step.written, maxsplit=1)
    label, _, formula = formula.rpartition("=")
    name = _named(label.strip(), step.line, macros)[0] if label else None
    answers = [answer for answer in block.of("answer") if name in (None, answer.name)]
    if not answers:
        raise refusal(step.line, "This trap has no answer above it.", "Move it below its answer.")
    said = "".join(message).strip() or f"That is ${formula.strip()}$."
    return step._replace(name=answers[-1].name, nodes=(expression(formula, step.line, macros),), message=said)


def _pick(step: BlockLine, text: str) -> BlockLine:
    rows, columns, values = found.groups() if (found := _PICK.fullmatch(text)) else (None, None, "")
    shape = (int(rows), int(columns)) if rows and columns else ()
    if not all(1 <= side <= limits.MATRIX_SIDE for side in shape):
        raise refusal(step.line, f"A matrix may have from 1 to {limits.MATRIX_SIDE} rows and columns.")
    if ends := _RANGE.fullmatch(values or ""):
        low, high = int(ends[1]), int(ends[2])
        if not -limits.DRILL_PICK <= low <= high <= limits.DRILL_PICK:
            raise refusal(step.line, f"A range must run upwards, and stay within ±{limits.DRILL_PICK:,}.")
        return step._replace(shape=shape, options=range(low, high + 1))
    options = [option.strip() for option in (values or "").strip("{}[] ").split(",")]
    if not all(map(_OPTION.fullmatch, options)):
        raise refusal(step.line, "This pick is not understood.", 'Write "1..5", "3x2 of -1..2", or "2, 5, 1/2".')
    return step._replace(shape=shape, options=tuple(map(Fraction, options)))
