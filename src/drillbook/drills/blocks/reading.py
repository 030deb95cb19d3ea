"""Reads a `drill` block. Neither Jinja2 nor YAML sees it, since both would corrupt its LaTeX."""

import difflib
import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from drillbook.drills.blocks.names import BlockFunction, BlockNames
from drillbook.drills.builtin.catalogue import catalogue, is_a_kind
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Derivative, Integral, Node, NotUnderstood, Symbol, TooLarge, free_symbols
from drillbook.model import limits
from drillbook.model.problems import Refused, shorten, suggestion

_MOST_VARIABLES = 3
PLACEHOLDER = re.compile(r"<<(.+?)>>")
_KEYWORDS = ("pick", "let", "need", "answer", "trap", "check", "use", "title", "precision", "Q:", "A:")
_PICK = re.compile(r"(?:([0-9]{1,9}) *(?:x|×|\\times) *([0-9]{1,9}) +of +|one of +)?(.*)")
_DECIMAL = r"-?(?:[0-9]{1,18}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})"
_RANGE = re.compile(rf"({_DECIMAL}) *(?:\.\.\.?|to) *({_DECIMAL})(?:,? +(?:step|by) +({_DECIMAL}))?")
_OPTION = re.compile(rf"{_DECIMAL}(?:[eE][-+]?[0-9]{{1,2}}|%)?|-?[0-9]{{1,9}}/[1-9][0-9]{{0,8}}")
_NICE = re.compile(r"nice *\((.+), *([1-9][0-9]{0,8}) *\)")
_USE = re.compile(r"(\S+)(?: +levels? +([123](?:[ ,]+[123])*))?")
_PLACES = re.compile(r"[0-9](?: (?:decimal )?places?)?")
_DASH = re.compile(r" (?:--|–|—)(?: |$)")
_ENDING = re.compile(r"[, ]*(up to scale|in any order)$")
_UNIT = re.compile(r",? +in +([^=<>]+)$")
_PLAIN_UNIT = re.compile(r"(?:[^\W_]|[ /()°%€£¥₹·⁻-]){1,30}")
_WITH_VARIABLES = re.compile(r"(.+?) *\(([^()]+)\)")
_RELATED = re.compile(r"[=<>≠≤≥]|\\(?:neq?|leq?|geq?|lt|gt)\b|^nice")
_OF_A_SENTENCE = re.compile(r"<<|[.?:]$|(?<![\\\w{])(?:(?!nice|step\b)[a-z]{4,}|the|and|for|you|is|be|to)(?![\w}(])")
_RELATIONS = {"=": "=", "<": "<", ">": ">", r"\lt": "<", r"\gt": ">", r"\ne": "≠", r"\neq": "≠", "≠": "≠"}
_RELATIONS |= {r"\le": "≤", r"\leq": "≤", "≤": "≤", r"\ge": "≥", r"\geq": "≥", "≥": "≥"}


class BlockLine(NamedTuple):
    """One line. `relations` stand between `nodes`; `options`, `scale` and `shape` belong to a pick."""

    keyword: str
    line: int
    written: str
    name: Symbol = Symbol("")
    label: str = ""  # as it was typed
    unit: str = ""
    nodes: tuple[Node, ...] = ()
    relations: tuple[str, ...] = ()
    options: range | tuple[Fraction, ...] = ()
    scale: Fraction = Fraction(1)  # of each option
    shape: tuple[int, ...] = ()
    nice: int = 0
    rule: Literal["exact", "scale", "set", "expression"] = "exact"
    variables: tuple[Symbol, ...] = ()  # of an expression, as in f(x)
    message: str = ""


@dataclass
class DrillBlock:
    """The lines of a `drill` block, as they were read."""

    names: BlockNames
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
        """The names that stand in brackets after an expression's name, as x does in f(x), and have no value."""
        listed = ((name, step) for step in self.steps for name in step.variables)
        return list(
            dict.fromkeys(name for name, step in listed if step.keyword == "answer" or name not in self.names.symbols)
        )

    def has_variables(self, node: Node) -> bool:
        return any(name in free_symbols(node) for name in self.variables)

    def unit_in_tex(self, name: Node) -> str:
        """What follows the value of that name."""
        unit = next((step.unit for step in self.steps if step.name == name), "")
        return rf"\text{{ {unit}}}".replace("%", r"}\%\text{").removesuffix(r"\text{}") if unit else ""

    def formula(self, text: str, line: int) -> Node:
        """The tree of a formula, which may use the names so far. Raises Refused."""
        try:
            return self.names.read(text)
        except (NotUnderstood, TooLarge) as error:
            raise refusal(line, f'"{shorten(text)}" cannot be read: {error}.', "Write it as in a formula.") from None


def refusal(line: int, message: str, fix: str = "") -> Refused:
    """The problem that leaves a block's drill out."""
    return Refused("drill", f"{message} This drill was left out.", fix, line)


def read_block(text: str, first_line: int, macros: Macros) -> DrillBlock:
    """Reads the text between the fences. Raises Refused, with the line to mend."""
    block = DrillBlock(BlockNames(macros))
    lines = text.split("\n")
    if len(lines) > limits.DRILL_LINES:
        raise refusal(first_line, f"A drill may have {limits.DRILL_LINES} lines at most.")
    prose: list[tuple[int, str]] | None = None
    for number, line in enumerate(map(str.strip, lines), first_line):
        keyword, _, rest = line.replace("\t", " ").partition(" ")
        if line[:2].upper() in ("Q:", "A:"):
            prose = block.question if line[0] in "Qq" else block.working
            prose.append((number, line[2:].strip()))
        elif prose is not None and not _is_a_step(keyword, rest, block):
            prose.append((number, line))
        elif prose is not None and keyword not in _KEYWORDS:
            raise _unknown_keyword(keyword, number)
        elif keyword.lower() == "use":
            block.uses += _uses(rest, number)
        elif keyword.lower().rstrip(":") == "title":
            block.title = rest.strip()
        elif keyword.lower() == "precision":
            if not _PLACES.fullmatch(rest.strip()):
                raise refusal(number, "A precision is a number of decimal places, from 0 to 9.", 'Write "precision 3".')
            block.places = int(rest.strip()[0])
        elif line and not line.startswith(("%", "#")):
            prose = None
            _add_steps(BlockLine(keyword.lower(), number, rest.strip()), block)
    if block.uses and (block.steps or block.question):
        raise refusal(first_line, 'A block with "use" can hold nothing else.', "Put it in a block of its own.")
    if not block.uses and not block.of("answer"):
        raise refusal(first_line - 1, "This drill has no answer.", r'Add a line such as "answer x = a + b".')
    if not block.uses and not any(text for _, text in block.question):
        raise refusal(first_line - 1, "This drill has no question.", 'Add a line that starts with "Q:".')
    return block


def _is_a_step(word: str, rest: str, block: DrillBlock) -> bool:
    """Whether a line below a question is meant as a step. A sentence may wrap at such a word as "let" too."""
    keyword = word
    if word not in _KEYWORDS:
        near = difflib.get_close_matches(word.lower(), _KEYWORDS, n=1, cutoff=0.7)
        keyword = next((each for each in _KEYWORDS if sorted(each) == sorted(word)), "".join(near))
        # "Let x = 3", "Check $x = 3$" and "checks = 3" may be part of a question.
        if word in ("Let", "left") or (word[:1].isupper() and "$" in rest) or rest[:1] in "=<>≠≤≥":
            return False
    if keyword == "use":
        return is_a_kind(rest.partition(" ")[0])
    if keyword == "precision":
        return _PLACES.fullmatch(rest) is not None
    if keyword == "title":
        return word.islower() and rest[:1].isupper() and not re.search(r"<<|[.?:,]$", rest)
    formula, *message = _DASH.split(rest)
    is_related = word == "trap" or bool(message and keyword == "trap") or _RELATED.search(formula) is not None
    # What is left of a step without its names and endings has no words in it.
    names = "|".join(map(re.escape, sorted(block.names.words, key=len, reverse=True)))
    formula = re.sub(r"^\w+ *=", "", formula) if keyword in ("pick", "let", "answer") else formula
    formula = re.sub(rf"\b(?:{names})\b|(?<=[0-9]) to (?=-?[0-9])", "", _ENDING.sub("", formula))
    formula = _UNIT.sub("", formula) if keyword in ("pick", "answer") else formula
    return keyword in _KEYWORDS and is_related and not _OF_A_SENTENCE.search(formula)


def _unknown_keyword(word: str, line: int) -> Refused:
    return refusal(line, f'A line cannot start with "{shorten(word)}".', suggestion(word.lower(), _KEYWORDS))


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


def _add_steps(step: BlockLine, block: DrillBlock) -> None:
    """One line may hold several conditions, or pick several values."""
    if step.keyword not in _KEYWORDS:
        raise _unknown_keyword(step.keyword, step.line)
    if step.keyword == "trap":
        block.steps.append(_trap(step, block))
        return
    text = step.written.partition(" # ")[0].replace("$", "").strip()
    if step.keyword in ("need", "check"):
        block.steps += [read_condition(step, each.strip(), block) for each in text.split(" and ")]
        return
    labels, *rest = tex.split_at(text, ("=",))
    text = "".join(rest[1:]).strip()
    if ending := _ENDING.search(text) if step.keyword == "answer" else None:
        step, text = step._replace(rule="scale" if ending[1] == "up to scale" else "set"), text[: ending.start()]
    if unit := _UNIT.search(text):
        step, text = step._replace(unit=_unit(unit[1], step.line)), text[: unit.start()]
    if not text:
        raise refusal(step.line, "This line needs a name, an = and a value.", f'Write "{step.keyword} x = …".')
    if step.keyword != "pick":
        block.steps.append(_definition(step._replace(label=labels.strip()), text, block))
        return
    for label in map(str.strip, tex.split_at(labels, (",",))[::2]):
        name = _new_name(label, step, block)
        block.steps.append(read_pick(step._replace(name=name, label=label), text.replace("−", "-")))


def read_condition(step: BlockLine, text: str, block: DrillBlock) -> BlockLine:
    """The line with the comparison that the text makes. Raises Refused."""
    if nice := _NICE.fullmatch(text):
        return step._replace(nodes=(block.formula(nice[1], step.line),), nice=int(nice[2]))
    signs = text.replace("!=", "≠").replace("<=", "≤").replace(">=", "≥").replace("==", "=")
    parts = tex.split_at(signs, tuple(_RELATIONS))
    if len(parts) == 1:
        raise refusal(step.line, f"This {step.keyword} compares nothing.", r"Use =, \neq, <, >, \le or \ge.")
    nodes = tuple(block.formula(part, step.line) for part in parts[::2])
    relations = tuple(map(_RELATIONS.__getitem__, parts[1::2]))
    return step._replace(written=block.names.in_tex(text), nodes=nodes, relations=relations)


def _unit(text: str, line: int) -> str:
    """As it is shown, so that m/s^2 is m/s²."""
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    unit = re.sub(r"\^[{(]?(-?[0-9])[})]?", lambda found: found[1].translate(raised), text).replace("*", "·")
    if not _PLAIN_UNIT.fullmatch(unit):
        raise refusal(line, f'The unit "{shorten(text)}" cannot be read.', "Write it as plain text, as in m/s^2 or kΩ.")
    return unit


def _new_name(label: str, step: BlockLine, block: DrillBlock) -> Symbol:
    if (name := block.names.introduce(label)) is None:
        raise refusal(step.line, "This line needs one name before its =.", f'Write "{step.keyword} x = …".')
    if name in block.names.symbols:
        raise refusal(step.line, f"{label} has a value already.", "Choose another name.")
    block.names.symbols.add(name)
    return name


def _definition(step: BlockLine, text: str, block: DrillBlock) -> BlockLine:
    """A let or an answer. `f(x)` is a function. `f(3)`, `P(A)` and an answer `f(a)` for a known a each name a value."""
    names, found = block.names, _WITH_VARIABLES.fullmatch(step.label)
    arguments = map(str.strip, found[2].split(",") if found else ())
    listed = [
        names.introduce(each) if each in re.findall(r"\w+", text) else names.symbol_for(each) for each in arguments
    ]
    body = block.formula(text, step.line)
    step = step._replace(written=names.in_tex(text), nodes=(body,))
    variables = tuple(
        each for each in listed if each and (each in free_symbols(body) or re.fullmatch("[a-z]", tex_of(each)))
    )
    is_at_a_point = step.keyword == "answer" and names.symbols.issuperset(variables)
    if not found or len(variables) < len(listed) or is_at_a_point:
        return step._replace(name=_new_name(step.label, step, block))
    # A variable may hide a value, but not one that an earlier function needs.
    needed = {each for own, other in names.functions.values() for each in free_symbols(other) if each not in own}
    for variable in variables:
        if variable in (names.symbols if step.keyword == "answer" else needed):
            raise refusal(step.line, f"{tex_of(variable)} has a value already.", "Give the variable another letter.")
    if len(set(variables)) < len(variables) or len(variables) > _MOST_VARIABLES or Symbol("e") in variables:
        raise refusal(
            step.line, f"A function may have up to {_MOST_VARIABLES} different variables, and e cannot be one."
        )
    if step.rule != "exact":
        raise refusal(step.line, "An expression cannot be up to scale or in any order.")
    if step.keyword == "answer" and body.holds(Derivative, Integral):
        fix = f"Write the result out, and add the line: check {step.label} = {text}"
        raise refusal(step.line, "The card would show this answer unworked.", fix)
    name = _new_name(found[1], step, block)
    names.functions[name] = BlockFunction(variables, body)
    return step._replace(name=name, variables=variables, rule="expression")


def _trap(step: BlockLine, block: DrillBlock) -> BlockLine:
    """It belongs to the answer that it names, else to the one above it."""
    formula, *message = _DASH.split(step.written, maxsplit=1)
    *named, formula = tex.split_at(formula.replace("$", ""), ("=",))
    label, answers = "".join(named[:1]).strip(), block.of("answer")
    if label:
        name = block.names.symbol_for(label) or block.names.symbol_for(label.partition("(")[0])
        answers = [answer for answer in answers if answer.name == name]
    if not answers:
        raise refusal(step.line, "This trap has no answer above it.", "Move it below its answer.")
    nodes = (block.formula(formula, step.line),)
    said = "".join(message).strip() or f"That is ${block.names.in_tex(formula)}$."
    return step._replace(name=answers[-1].name, nodes=nodes, message=said)


def read_pick(step: BlockLine, text: str) -> BlockLine:
    """The line with the values that the text offers. Each is an option times the scale. Raises Refused."""
    rows, columns, values = found.groups() if (found := _PICK.fullmatch(text)) else (None, None, "")
    shape = (int(rows), int(columns)) if rows and columns else ()
    if not all(1 <= side <= limits.MATRIX_SIDE for side in shape):
        raise refusal(step.line, f"A matrix may have from 1 to {limits.MATRIX_SIDE} rows and columns.")
    if ends := _RANGE.fullmatch(values or ""):
        # 0.1..0.9 goes in tenths.
        scale = Fraction(1, 10 ** max(len(number.partition(".")[2]) for number in ends.groups("")))
        low, high, stride = (int(Fraction(number or scale) / scale) for number in ends.groups())
        if not (-limits.DRILL_PICK <= low * scale <= high * scale <= limits.DRILL_PICK and stride > 0):
            raise refusal(step.line, f"A range must run upwards, and stay within ±{limits.DRILL_PICK:,}.")
        return step._replace(shape=shape, options=range(low, high + 1, stride), scale=scale)
    options = [option.strip() for option in (values or "").replace("\\", "").strip("{}[] ").split(",")]
    if not all(map(_OPTION.fullmatch, options)):
        fix = 'Write "1..5", "0.5..3 step 0.5", "3x2 of -1..2", or "2, 5, 1/2".'
        raise refusal(step.line, "This pick is not understood.", fix)
    return step._replace(shape=shape, options=tuple(Fraction(option.replace("%", "e-2")) for option in options))
