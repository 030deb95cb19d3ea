"""Which built-in kinds a note teaches, and which it only touches on.

A name or a formula alone shows little: "rank" is also in "Page rank", and the chain rule is used all over physics. So
each rule of TEACHING asks for two things that agree.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from drillbook.drills.builtin.catalogue import Topic, catalogue
from drillbook.drills.builtin.formula_patterns import FormulaPatterns
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.language import Language, word_count
from drillbook.notes.markdown.plain import plain

_FEWEST_EQUATIONS = 2  # that work something out
_EQUATIONS_FOR_A_MENTION = 4  # in a note that keeps coming back to a kind
_OFTEN = 3  # mentions
_MOST_KINDS_FOR_A_WORD = 3  # "Bayes" points to a kind, and "matrix" does not
_BETWEEN_SUBJECTS = r"[,:;()&/]| [-–—] |{}"  # in a title


class _Part(NamedTuple):
    """The whole note under its name, a section under its heading, or a callout under its title."""

    title: str
    rows: range


class Treatment:
    """What one note does with one kind. `parts` opens with the whole note, and `text` is all its words."""

    def __init__(self, kind: str, note: NoteAnalysis, parts: Sequence[_Part], text: str, is_stated: bool) -> None:
        self.kind, self.note, self.parts, self.is_stated = kind, note, parts, is_stated
        self._about, self._names = catalogue()[kind], _names_of(kind)
        self.mentions = len(self._names.findall(text))
        field, all_of_it = self._about.field, parts[0].title + text
        is_of_its_field = is_stated or not field or any(word in all_of_it for word in field)
        self.titled = [part for part in parts if self._names.search(part.title)] if is_of_its_field else []
        self.is_mentioned = self.mentions > 0 and is_of_its_field

    @cached_property
    def devoted(self) -> list[_Part]:
        """The parts with a title such as "The rank of a matrix" or "Basis and rank", but not "Page rank"."""
        subjects = self.note.language.pattern(FormulaWords.CONJUNCTION, _BETWEEN_SUBJECTS).split
        return [part for part in self.titled if any(map(self._is_mostly_its_name, subjects(part.title)))]

    def states_it(self, part: _Part) -> bool:
        """Whether the kind's own formula stands in this part."""
        return self.is_stated and self.kind in kinds_stated_in(self._formulas(part.rows))

    def equations(self, rows: Sequence[int]) -> int:
        """How many formulas in these rows are equations."""
        return sum("=" in tex for tex in self._formulas(rows))

    def _formulas(self, rows: Sequence[int]) -> list[str]:
        return [each.tex for each in self.note.formulas_in("\n".join(self.note.document.lines[row] for row in rows))]

    def _is_mostly_its_name(self, subject: str) -> bool:
        if not (name := self._names.search(subject + " ")):
            return False
        rest = self._names.sub(" ", subject + " ").split()
        others = " ".join(word for word in rest if not any(each in word for each in self._about.field))
        return len(self.note.language.telling_words(others)) < word_count(name[0].replace("-", " "))


def formula_under_its_name(treatment: Treatment) -> bool:
    """A title names the kind, and its formula stands under that title."""
    return any(map(treatment.states_it, treatment.titled))


def equations_under_its_own_title(treatment: Treatment) -> bool:
    """A title names the kind and little else, and equations follow, though in a form that we do not know."""
    return any(treatment.equations(part.rows) >= _FEWEST_EQUATIONS for part in treatment.devoted)


def example_under_its_name(treatment: Treatment) -> bool:
    """A heading or a callout's title names the kind, and an example is worked under it."""
    sections = (part.rows for part in treatment.titled if part is not treatment.parts[0])
    worked = (list(filter(treatment.note.sections.is_worked, rows)) for rows in sections)
    return any(treatment.equations(rows) >= _FEWEST_EQUATIONS for rows in worked)


def formula_under_a_word_of_its_name(treatment: Treatment) -> bool:
    """Its formula stands under a title such as "Newton's update", with a word that few other kinds have."""
    words, telling_words = _own_words(treatment.kind, treatment.note.language), treatment.note.language.telling_words
    return any(treatment.states_it(part) for part in treatment.parts if words & telling_words(part.title))


def formula_in_a_note_that_dwells_on_it(treatment: Treatment) -> bool:
    """The note states its formula, and names it again and again for a note with so many equations."""
    equations = treatment.equations(treatment.parts[0].rows)
    return treatment.is_stated and treatment.mentions >= max(2, equations / _EQUATIONS_FOR_A_MENTION)


# The strongest evidence first.
TEACHING: list[Callable[[Treatment], bool]] = [
    formula_under_its_name,
    equations_under_its_own_title,
    example_under_its_name,
    formula_under_a_word_of_its_name,
    formula_in_a_note_that_dwells_on_it,
]


def topics_of(note: NoteAnalysis) -> tuple[Topic, ...]:
    """The kinds that the note teaches or touches on."""
    parts, stated = _parts_of(note), kinds_stated_in([formula.tex for formula in note.formulas.values()])
    titles = "\n".join(part.title for part in parts)
    named = [kind for kind, about in catalogue().items() if any(name in titles for name in about.topics)]
    if not (stated or named):
        return ()
    text = _lowered(plain(note.document.masked, "\n".join(note.document.lines)))
    treatments = (Treatment(kind, note, parts, text, kind in stated) for kind in dict.fromkeys((*stated, *named)))
    topics = {topic.kind: topic for topic in map(_topic, treatments) if topic}
    taught = {kind for kind, topic in topics.items() if topic.is_taught}
    for kind, about in catalogue().items():
        if kind not in topics and taught.intersection(about.beside):
            treatment = Treatment(kind, note, parts, text, is_stated=False)
            if treatment.is_mentioned:
                topics[kind] = Topic(
                    kind, (0, 0, treatment.mentions), "The note is on a related topic, and only mentions this one."
                )
    return tuple(topics.values())


def kinds_stated_in(formulas: Sequence[str]) -> list[str]:
    """The kinds whose own formula is among these, in the catalogue's order."""
    return _patterns().stated_in(formulas) if formulas else []


def _topic(treatment: Treatment) -> Topic | None:
    whole = treatment.parts[0]
    evidence = next((len(TEACHING) - at for at, rule in enumerate(TEACHING) if rule(treatment)), 0)
    is_titled = whole in treatment.titled or (treatment.titled and treatment.mentions >= _OFTEN)
    if not (evidence or treatment.is_stated or is_titled):
        return None
    if treatment.note.is_coursework:
        return Topic(treatment.kind, (0, 0, 0), "The note is homework or an exam, so it does not teach this.")
    if evidence:
        doubt = ""
    elif treatment.is_stated:
        doubt = "The note uses a formula of this topic, but has no section on it."
    else:
        doubt = "The note names this topic, but Drillbook found no formula or worked example of it."
    fit_of_name = 2 if whole in treatment.devoted else 1 if whole in treatment.titled else 0
    return Topic(treatment.kind, (fit_of_name, evidence, treatment.mentions), doubt)


def _parts_of(note: NoteAnalysis) -> list[_Part]:
    document, name = note.document, note.note.name
    parts = [_Part(_lowered(name if " " in name else f"{name.replace('-', ' ')}, {name}"), range(len(document.lines)))]
    for block in document.blocks if note.formulas else ():
        if block.kind in ("heading", "callout"):
            end = document.section_end(block) if block.kind == "heading" else block.end
            parts.append(_Part(_lowered(plain(document.masked, block.text)), range(block.start, end)))
    return parts


def _lowered(text: str) -> str:
    return text.lower().replace("_", " ").replace("’", "'") + " "


@cache
def _names_of(kind: str) -> re.Pattern[str]:
    """Finds a topic of the kind, up to the end of its last word."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, catalogue()[kind].topics))})(?:(?<! )\w+)?")


@cache
def _own_words(kind: str, language: Language) -> set[str]:
    words = {each: language.telling_words(" ".join(about.topics)) for each, about in catalogue().items()}
    return {word for word in words[kind] if sum(word in each for each in words.values()) <= _MOST_KINDS_FOR_A_WORD}


@cache
def _patterns() -> FormulaPatterns:
    return FormulaPatterns({kind: about.formulas for kind, about in catalogue().items()})
