"""A ledger file as one table, before any column is given a meaning."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from finanomaly.arrays import Ints, Mask
from finanomaly.errors import InputError
from finanomaly.ledger.headings import money_headings
from finanomaly.statements.reading.formats.delimited import open_delimited
from finanomaly.statements.reading.formats.parquet import open_parquet
from finanomaly.statements.reading.formats.sheet import Sheet
from finanomaly.statements.reading.formats.sources import Source, find_sources
from finanomaly.statements.reading.formats.workbook import open_workbook
from finanomaly.statements.reading.limits import COMMAND_LINE, Limits
from finanomaly.statements.reading.options import Question, ReadOptions
from finanomaly.statements.reading.values.text import as_text, fold, squash


@dataclass(frozen=True, eq=False)
class LedgerTable:
    """`cells` are as the file has them, and `text` trimmed. `rows` are the file's row numbers."""

    file: str
    cells: pd.DataFrame
    text: pd.DataFrame
    rows: Ints
    overlong: Mask

    @cached_property
    def values(self) -> pd.DataFrame:
        """Each column as categories, in which spellings that differ in case or accents are one."""
        return pd.DataFrame({name: _categories(column) for name, column in self.text.items()})

    def column_named(self, typed: str) -> str:
        names: list[str] = list(self.text.columns)
        if typed in names:
            return typed
        if matching := [name for name in names if squash(name) == squash(typed)]:
            return matching[0]
        raise InputError(f"{self.file} has no column '{typed}'. It has: {', '.join(names)}.")


def open_table(path: Path, options: ReadOptions, limits: Limits = COMMAND_LINE) -> LedgerTable:
    with TemporaryDirectory() as scratch:
        source, *others = find_sources([path], Path(scratch), limits)
        if others:
            raise InputError(f"{path.name} holds several tables. Screen one ledger at a time.")
        sheet = _ledger_sheet(source, options, limits)
        header = _header_row(sheet, options.header_row)
        body = sheet.body(header + 1, set(range(len(sheet.head[header]))))
    headings = [" ".join(cell.split()) for cell in sheet.head[header]]
    names = distinct(name or f"Column {number}" for number, name in enumerate(headings, 1))
    cells = pd.DataFrame(dict(zip(names, body.columns, strict=False)))
    text = pd.DataFrame({name: as_text(column) for name, column in cells.items()})
    filled = text.notna()
    rows = filled.any(axis=1).to_numpy()
    kept = [name for name, any_ in filled.any().items() if any_ or name in headings]
    if not rows.any():
        raise InputError(f"{sheet.file} has no entries under its header.")
    cells, text = (table.loc[rows, kept].reset_index(drop=True) for table in (cells, text))
    overlong = np.zeros_like(rows) if body.overlong is None else body.overlong
    return LedgerTable(sheet.file, cells, text, body.rows[rows], overlong[rows])


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number: Amount, Amount (2)."""
    uses: Counter[str] = Counter()
    result: list[str] = []
    for name in names:
        numbered = name
        while numbered in result:
            uses[name] += 1
            numbered = f"{name} ({uses[name] + 1})"
        result.append(numbered)
    return result


def _categories(text: pd.Series) -> pd.Categorical:
    spellings = text.value_counts().index
    groups, _ = spellings.str.replace(r"[\s\x00]+", " ", regex=True).map(fold).factorize()
    _, commonest = np.unique(groups, return_index=True)
    codes = np.append(groups, -1)[spellings.get_indexer(text)]
    return pd.Categorical.from_codes(codes, spellings[commonest])


def _ledger_sheet(source: Source, options: ReadOptions, limits: Limits) -> Sheet:
    if source.kind == "text":
        return open_delimited(source.name, source.path, options.encoding, limits)
    if source.kind == "parquet":
        return open_parquet(source.name, source.path, limits)
    if source.kind != "workbook":
        raise InputError(f"{source.name} is not a ledger. Save the entries as CSV or Excel.")
    sheets, _ = open_workbook(source.name, source.path, options.sheet, limits)
    filled = [sheet for sheet in sheets if sheet.head]
    likely = [sheet for sheet in filled if any(map(_is_money_header, sheet.head))] or filled
    if len(likely) > 1:
        answers = {sheet.name: {"sheet": sheet.name} for sheet in likely}
        raise Question(f"Which sheet of {source.name} is the ledger?", answers)
    if not likely:
        raise InputError(f"{source.name} is empty.")
    return likely[0]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_money_header(row: list[str]) -> bool:
    return _filled(row) > 2 and bool(money_headings(row))


def _header_row(sheet: Sheet, stated: int | None) -> int:
    """The first row that is about as full as the entries, and has words in place of figures."""
    if stated is not None:
        if stated > len(sheet.head):
            raise InputError(f"The header of {sheet.file} can't be as far down as row {stated}.")
        return stated - 1
    fullest = max(map(_filled, sheet.head), default=0)
    for number, row in enumerate(sheet.head):
        worded = sum(any(map(str.isalpha, fold(cell))) for cell in row)
        if sheet.named_columns or (worded >= max(2, 0.7 * fullest) and worded == _filled(row)):
            return number
        if _is_money_header(row) and worded > fullest / 2:
            return number
    raise InputError(f"{sheet.file} has no row of column names. Add one, or give --header-row.")
