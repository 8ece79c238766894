"""A mapped table as reports, less the rows that are not reports at all."""

import re
from typing import Any

import numpy as np
import pandas as pd

from finanomaly.arrays import Mask
from finanomaly.errors import InputError
from finanomaly.statements.checks import catalogue
from finanomaly.statements.checks.log import Log
from finanomaly.statements.reading.assembly.amounts import Amounts
from finanomaly.statements.reading.assembly.period_columns import PeriodColumns
from finanomaly.statements.reading.assembly.reports import UNREADABLE_YEAR, Batch
from finanomaly.statements.reading.layouts.titles import is_parent_only
from finanomaly.statements.reading.mapping.mapping import Mapping
from finanomaly.statements.reading.options import ReadOptions
from finanomaly.statements.reading.table import Column
from finanomaly.statements.reading.values.numbers import parse_numbers
from finanomaly.statements.reading.values.text import (
    as_categories,
    as_text,
    decoded,
    each_distinct,
    parse_yes_no,
    repeated,
)
from finanomaly.statements.vocabulary import DESCRIPTORS

_TOTALS = (
    "total|totals|grand total|subtotal|sub-total|sum|average|mean|median|all firms|all companies"
    "|spolu|celkom|celkem|súčet|součet|summe|gesamt|gesamtergebnis|insgesamt|total général"
    "|total general|total geral|totales|合计|总计|小计"
)
_TOTAL_SPELLINGS = [
    spelling + colon
    for word in _TOTALS.split("|")
    for spelling in (word, word.upper(), word.title(), word.capitalize())
    for colon in ("", ":")
]
# Chinese interim statements always run from the start of the year.
_TO_DATE = re.compile(r"\bytd\b|year.to.date|cumul|kumul|accper|[一-鿿]", re.IGNORECASE)


def read_batch(
    mapping: Mapping, options: ReadOptions, log: Log, default_period: str = ""
) -> tuple[Batch, dict[str, str]]:
    """The table's reports, and each currency that they are in with where it was seen."""
    if mapping.question:
        raise mapping.question
    table = mapping.table
    columns = _who(mapping)
    periods = PeriodColumns(mapping, options.date_order)
    amounts = Amounts(mapping, options, log)
    indicators = amounts.indicators()
    figures = amounts.items() | indicators
    columns |= periods.periods(default_period) | figures | _circumstances(mapping, columns)
    unreadable = list(amounts.unreadable())
    if label := mapping.column("label"):
        columns["label"], wrong = parse_yes_no(label.cells())
        unreadable.append((label, wrong))
    if label_date := mapping.column("label_date"):
        columns["label_date"], wrong = periods.label_dates()
        unreadable.append((label_date, wrong))
    frame = pd.DataFrame(columns, copy=False)
    if table.layout == "statement":
        frame["_filed"] = float(frame["_year"].max()) + (
            frame["_end"].max() / 1e6 if "_end" in frame else 0
        )
    currencies, foreign = amounts.currencies()

    rows = _RowSorter(frame, mapping, list(figures), log)
    rows.set_aside_all_but_reports(periods, foreign)
    for column, wrong in unreadable:
        rows.list_unreadable(column, wrong)
    headers = [name for column in mapping.targets for name in column.names]
    says_to_date = any(map(_TO_DATE.search, headers))
    batch = Batch(rows.kept(), [table.source], list(figures), list(indicators), says_to_date)
    return batch, currencies


def _who(mapping: Mapping) -> dict[str, Any]:
    found = {field: mapping.column(field) for field in ("firm", *DESCRIPTORS)}
    columns = {field: as_categories(column.cells()) for field, column in found.items() if column}
    if "firm" not in columns and "name" not in columns:
        names = ", ".join(f"'{column.name}'" for column in mapping.table.columns[:8])
        raise InputError(
            f"{mapping.table.source} has no firm column among {names}"
            f"{'…' if len(mapping.table.columns) > 8 else '.'} Map the one that identifies the "
            "firm (--map COLUMN=firm) or, if the file is all one firm's, name it (--firm NAME)."
        )
    firms = columns.setdefault("firm", columns.get("name", ()))
    if "name" in columns and firms.hasnans:
        columns["firm"] = decoded(firms).fillna(decoded(columns["name"]))
    return columns


def _circumstances(mapping: Mapping, who: dict[str, Any]) -> dict[str, Any]:
    """Where each row came from, and what else the file says of its kind."""
    table = mapping.table
    columns = {"source_file": repeated(table.source, len(who["firm"])), "source_row": table.rows}
    file, row = mapping.column("source_file"), mapping.column("source_row")
    if file and row:
        numbers = parse_numbers(row.cells()).values
        columns["source_file"] = as_text(file.cells())
        columns["source_row"] = (
            pd.array(numbers).astype("Int64")
            if np.isnan(numbers).any()
            else numbers.astype(np.int32)
        )
    if basis := mapping.column("basis"):
        columns["_parent"] = each_distinct(basis.cells(), is_parent_only, np.float32)
    if table.year_end:
        columns["_year_end"] = np.full(len(table.rows), table.year_end, dtype=np.float32)
    return columns


class _RowSorter:
    """Gives each row that is no report its first cause, without copying the frame each time."""

    def __init__(self, frame: pd.DataFrame, mapping: Mapping, figures: list[str], log: Log) -> None:
        self.frame, self.mapping, self.log = frame, mapping, log
        self.left = np.ones(len(frame), dtype=bool)
        self.is_report = self.left.copy()
        self.describes_only = not figures
        self.empty = self.left.copy()
        for name in figures:
            self.empty &= np.isnan(frame[name].to_numpy())

    def set_aside_all_but_reports(self, periods: PeriodColumns, foreign: Mask) -> None:
        frame, table = self.frame, self.mapping.table
        no_firm = frame["firm"].isna().to_numpy()
        no_period = frame["_year"].to_numpy() == UNREADABLE_YEAR
        if self.describes_only:
            self.left = self.is_report = ~no_firm
            # A blank period stands for all of the firm's.
            frame.loc[no_period, "_year"] = 0
            if period := self.mapping.column("period"):
                stated = as_text(period.cells()).notna().to_numpy()
                self.list_unreadable(period, no_period & stated)
            return
        if no_period.all() and "period" in periods.texts and not self.empty.all():
            raise InputError(
                f"{table.source}: the periods can't be read; the first is "
                f"'{periods.written('period', no_period)[0]}'. Write them as 2024, 2024Q3 or a date."
            )
        self._drop_blanks(no_firm)
        self._set_aside(no_firm & self.empty, catalogue.CONTINUATION)
        self._set_aside(self._is_total() | (self.empty & no_period), catalogue.NOT_A_REPORT)
        self.is_report = self.left.copy()
        if table.overlong is not None:
            self._set_aside(table.overlong, catalogue.OVERLONG_ROW)
            self.is_report &= ~table.overlong
        self._set_aside(no_firm, catalogue.NO_FIRM)
        if (unplaced := no_period & self.left).any():
            written = [f"The period is '{text}'" for text in periods.written("period", unplaced)]
            self._set_aside(unplaced, catalogue.NO_PERIOD, written)
        self._set_aside(self.empty, catalogue.NO_FIGURES)
        self._set_aside(foreign, catalogue.OTHER_CURRENCY)

    def list_unreadable(self, column: Column, wrong: Mask) -> None:
        if (wrong := wrong & self.is_report).any():
            detail = f"'{column.name}' is '" + column.cells()[wrong].astype("str") + "'"
            field = self.mapping.targets[column].lstrip("+-")
            self.log.find(self.frame, wrong, catalogue.UNREADABLE_CELL, detail, field)

    def kept(self) -> pd.DataFrame:
        return self.frame if self.left.all() else self.frame[self.left].reset_index(drop=True)

    def _drop_blanks(self, no_firm: Mask) -> None:
        """An empty row is no report, and nor is a year in which a firm's row has no figures."""
        if not self.empty.any():
            return
        described = self.frame.filter(list(DESCRIPTORS)).notna().any(axis=1).to_numpy()
        self.left &= ~(self.empty & no_firm & ~described)
        if self.mapping.table.layout != "rows":
            rows = pd.Series(self.mapping.table.rows)
            self.left &= ~(
                self.empty & (rows.isin(rows[~self.empty]) | rows.duplicated())
            ).to_numpy()

    def _is_total(self) -> Mask:
        """Total is also a company, but then its row says more about it than a figure."""
        named = np.asarray(self.frame["firm"].isin(_TOTAL_SPELLINGS))
        if not named.any():
            return named
        others = self.frame.filter(list(DESCRIPTORS))
        described = (others.notna() & ~others.isin(_TOTAL_SPELLINGS)).any(axis=1)
        return np.asarray(named & ~described)

    def _set_aside(self, which: Mask, cause: catalogue.Check | str, detail: Any = "") -> None:
        if (which := which & self.left).any():
            self.log.set_aside(self.frame[which], np.ones(which.sum(), dtype=bool), cause, detail)
            self.left &= ~which
