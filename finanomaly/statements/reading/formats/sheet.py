"""What every format is opened as."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from finanomaly.arrays import Ints, Mask

# The layout is recognised from this many rows, so that a large file is parsed only once.
HEAD_ROWS = 200


@dataclass(frozen=True)
class Body:
    """The rows under a header. Columns hold numbers, text, or a workbook's mix of both."""

    columns: list[pd.Series]
    # Each row's number in the user's spreadsheet.
    rows: Ints
    # The decimal mark with which the columns that are already numbers were read from text.
    decimal: str | None = None
    # Rows with more cells than the header, whose figures may be under the wrong names.
    overlong: Mask | None = None


@dataclass(frozen=True)
class Sheet:
    file: str
    name: str
    # The first rows as text, all of one width.
    head: list[list[str]]
    # Takes the position of the first row wanted, and of the columns that must stay text.
    body: Callable[[int, set[int]], Body]
    encoding: str = ""
    separator: str = ""
    # Whether the format itself makes the first row the header.
    named_columns: bool = False
