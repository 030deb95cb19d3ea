"""What is still a guess once an example's own results are reproduced. Its drill is then only suggested."""

import re
from collections import Counter
from fractions import Fraction

from drillbook.drills.from_notes.examples.setting import SMALL
from drillbook.drills.from_notes.examples.template import ExampleTemplate

_MATRIX = re.compile(r"\\begin\{.?matrix\}(?:(?!\\end).)*?&.*?\\end", re.DOTALL)
_LOOKS_ELSEWHERE = re.compile(
    r"\b(?:above|previous\w*|earlier|preceding|figure|diagram|as before|continu(?:e|ed|ing))\b", re.I
)
_PART_OF_ANY_FORMULA = set(map(Fraction, "0 1 2 100 1/2 10 60 180 360 1000".split()))


def guess_in(template: ExampleTemplate) -> str:
    """Empty if there is none."""
    task, task_end, trace, asked, data = template.task, template.task_end, template.trace, template.asked, template.data
    changing = [numeral for numeral, _ in trace.slots if numeral.start < task_end]
    matrices = [found.span() for found in _MATRIX.finditer(template.text, 0, task_end)]
    if any(start <= each.start < end for each in changing for start, end in matrices):
        return "its matrix may need a property that new numbers would lose"
    if _LOOKS_ELSEWHERE.search(template.text, 0, task_end):
        return "its task may lean on another part of the note"
    traced = [(numeral, term) for numeral, term in trace.by_value_alone if numeral.start < asked.end]
    stated = Counter(each.value for each in task)
    for numeral, term in traced:
        is_measured = numeral.value.denominator > 1 or numeral.value > SMALL
        if is_measured and not term.givens and numeral.value not in {*stated, *_PART_OF_ANY_FORMULA}:
            return f"its working uses {numeral.written}, which its task does not give"
    uses = Counter(numeral.value for numeral, term in traced if term.varies and numeral.value in trace.givens)
    for value, times in uses.items():
        if value.denominator == 1 and value <= SMALL and times > stated[value] and value not in data:
            return f"one {value} in its working may be part of the formula, and not the {value} of its task"
    return ""
