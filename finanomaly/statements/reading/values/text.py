"""Cells as text, and text in forms that can be compared."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from finanomaly.arrays import Floats, Mask

# No bare words: NA is a ticker and a country.
_BLANKS = ["", "-", "--", "–", "—", "n.a.", "N.A.", "n/a", "N/A", "#N/A"]
_NO_VALUE = re.compile(
    r"[\W_]*|[-+]?inf(inity)?|nan|nat|null|none|nil|missing|unknown|x|#n/a|<na>|\\n"
    r"|n[./ ]?[adsmc]\.?|k\. ?a\.|s/d|not (available|applicable|reported)|无|不适用"
)
_YES = {"1", "1.0", "1,0", "yes", "y", "true", "t", "ano", "ja", "oui", "si", "sim", "是"}
_NO = {"0", "0.0", "0,0", "no", "n", "false", "f", "nie", "ne", "nein", "non", "nao", "否"}
_YES |= {"misstated", "fraud", "fraudulent", "pravda", "wahr", "vrai", "verdadero", "verdadeiro"}
_NO |= {"clean", "non-fraud", "not fraud", "nepravda", "falsch", "faux", "falso"}


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower().strip()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip()


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return re.sub(r"[\W_]", "", fold(text))


def says_nothing(text: str) -> bool:
    """Whether this is a way to write that there is no figure."""
    return _NO_VALUE.fullmatch(fold(text)) is not None


def cell_text(cell: Any) -> str:
    """A typed cell as its user would write it."""
    if isinstance(cell, str):
        return cell.strip()
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def as_text(cells: pd.Series) -> pd.Series:
    """Trimmed text, missing where the cell is blank."""
    if cells.dtype != "str":
        codes, distinct = cells.factorize()
        texts = pa.array([cell_text(cell) for cell in distinct], pa.large_string())
        cells = pd.Series(texts.take(pa.array(codes, mask=codes < 0)), dtype="str")
    texts = pc.utf8_trim_whitespace(pa.array(cells))
    if pc.any(pc.starts_with(texts, '="')).as_py():  # how exports keep leading zeros from Excel
        texts = pc.replace_substring_regex(texts, '^="(.*)"$', r"\1")
    blank = pc.is_in(texts, pa.array(_BLANKS, pa.large_string()))
    return pd.Series(pc.if_else(blank, None, texts) if pc.any(blank).as_py() else texts, dtype="str")


def repeated(text: str, count: int) -> pd.Series:
    return pd.Series(pa.repeat(pa.scalar(text, pa.large_string()), count), dtype="str")


def each_distinct(cells: pd.Series, read: Callable[[str], Any], kind: Any) -> Any:
    """An array of `read` for every cell, calling it once for each distinct one."""
    codes, distinct = cells.factorize()
    return np.array([*(read(cell_text(cell)) for cell in distinct), read("")], dtype=kind)[codes]


def parse_yes_no(cells: pd.Series) -> tuple[Floats, Mask]:
    """1, 0 or missing for each cell, and which cells could not be read."""

    def read(text: str) -> float:
        word = fold(text)
        return 1 if word in _YES else 0 if word in _NO else np.nan if says_nothing(word) else -1

    values = each_distinct(cells, read, np.float64)
    unreadable = values == -1
    return np.where(unreadable, np.nan, values), unreadable
