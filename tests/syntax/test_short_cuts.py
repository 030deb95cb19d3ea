"""Each short cut gives what the long way gives."""

from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.checks import typesetting


def texts(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=9).map("".join)


@settings(max_examples=1500)
@given(
    texts(
        r"\begin{bmatrix}",
        r"\end{bmatrix}",
        r"\begin{bmatrix}1&2",
        "\\\\",
        r"3\end{bmatrix}",
        r"\det",
        r"\no",
        *"1x& ^{}\\",
    )
)
def test_a_formula_taken_for_sound_has_no_fault(formula):
    assert list(typesetting.typesetting_faults(formula)) == list(typesetting._faults(formula))
