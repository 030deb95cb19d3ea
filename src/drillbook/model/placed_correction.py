"""A correction, as a reading of its note has found it."""

from typing import NamedTuple

from drillbook.model.schema import Correction, LineVerdict
from drillbook.model.shown_formula import Extent

CORRECTED_TAG = "drillbook::corrected"
CORRECTED = "Corrected: this differs from your note."


class PlacedCorrection(NamedTuple):
    """`correction` describes the formula as it stands today."""

    id: str
    correction: Correction
    line: int
    in_note: Extent  # the piece in the formula as the note has it
    in_cards: Extent  # and in the formula as it is corrected

    @property
    def changes_its_line(self) -> bool:
        return self.correction.verdict is LineVerdict.CORRECTED
