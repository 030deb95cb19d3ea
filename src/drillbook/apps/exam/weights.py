"""The file in which the add-on says which cards a paper may ask, and how weak each is."""

from pathlib import Path
from typing import Annotated

import msgspec

from drillbook.apps.exam.candidates import Weights
from drillbook.model.problems import DrillbookError

_Weight = Annotated[float, msgspec.Meta(ge=0.001, le=1000)]


def read_weights(path: Path) -> Weights:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, dict[int, _Weight]])
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise DrillbookError(f'{path} could not be read as weights, such as {{"ID": {{"0": 2}}}}: {error}') from error
