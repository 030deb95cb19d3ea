"""A small table of quantiles, to two decimal places."""

from collections.abc import Iterable
from fractions import Fraction

from drillbook.maths.evaluation.exact import Array, array

CONFIDENCES = (90, 95, 98, 99)  # per cent, two-sided; one for each column
PROBABILITIES = array([Fraction(100 + confidence, 200) for confidence in CONFIDENCES])
Z = array([Fraction(hundredths, 100) for hundredths in (164, 196, 233, 258)])
_T = {
    2: (292, 430, 696, 992),
    3: (235, 318, 454, 584),
    4: (213, 278, 375, 460),
    5: (202, 257, 336, 403),
    7: (189, 236, 300, 350),
    8: (186, 231, 290, 336),
    9: (183, 226, 282, 325),
    10: (181, 223, 276, 317),
    14: (176, 214, 262, 298),
    15: (175, 213, 260, 295),
    16: (175, 212, 258, 292),
    17: (174, 211, 257, 290),
}


def student(degrees: Iterable[int]) -> Array:
    """A row for each number of degrees of freedom."""
    return array([[Fraction(hundredths, 100) for hundredths in _T[each]] for each in degrees])
