"""One firm's statements as printed: items down, dates across, over any number of sheets."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from finanomaly.statements.reading.formats.sheet import Sheet
from finanomaly.statements.reading.layouts.header import Header, filled, headings_of, is_dates_row
from finanomaly.statements.reading.layouts.headings import Heading
from finanomaly.statements.reading.layouts.titles import (
    BARRED,
    is_cash_flow,
    is_parent_only,
    named_period,
    statement_kinds,
)
from finanomaly.statements.reading.table import Column, Table, best_match, holding
from finanomaly.statements.reading.values.dates import GRACE, When, parse_period
from finanomaly.statements.reading.values.text import cell_text, fold, says_nothing
from finanomaly.statements.reading.values.units import Unit, split_unit, title_unit, unit_text

_NON_CURRENT = re.compile(
    r"non.?(current|courant)|no corriente|nao circulante|langfristig|neobezn|dl(ou)?hodob|非流动"
)
_CURRENT = re.compile(r"current|courant|corriente|circulante|kurzfristig|obezn|kratkodob|流动")
_WORKING_CAPITAL = {"cash", "receivables", "inventory", "payables"}
# Sections whose total is often printed under a rule, with no caption.
_SUBTOTALLED = {"current_assets", "current_liabilities", "noncurrent_liabilities"}

# A period and its length in months, which is 0 where the header doesn't say.
Span = tuple[When | None, int]


@dataclass
class Line:
    caption: str
    section: str
    kind: str
    units: dict[Span, Unit]
    figures: dict[Span, Any]


@dataclass
class Statement:
    """One sheet's lines."""

    sheet: Sheet
    header: Header
    lines: list[Line] = field(default_factory=list)
    periods: dict[Span, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        corner = next((h.raw for h in self.header.headings if h.raw and not h.is_dated), "")
        return " ".join([*self.header.title_lines, corner, self.sheet.name])

    def fields(self) -> set[str]:
        matches = (best_match([split_unit(line.caption)[0]]) for line in self.lines)
        return {found.field for found in matches if found}


def read_statement(sheet: Sheet, header: Header, captions: int) -> Statement:
    """A further row of dates starts another statement on the same sheet."""
    statement = Statement(sheet, header)
    body = sheet.body(header.first_data, set(range(len(header.headings))))
    corner = [heading.raw for heading in header.headings if not heading.is_dated]
    unit = title_unit([*header.title_lines, *corner])
    base = named_period(header.title_lines)
    dated = dict(_dated_columns(header.headings, base, statement))
    kind, section = _only_kind(statement.title), ""
    for cells in zip(*body.columns, strict=True):
        texts = list(map(cell_text, cells))
        caption = " ".join(texts[captions].split()) or " ".join(filled(texts[:captions])[-1:])
        if not caption and (found := best_match([section])) and found.field in _SUBTOTALLED:
            caption = "Total" if filled(texts) else ""
        figures = {s: cells[i] for i, (s, _) in dated.items() if not says_nothing(texts[i])}
        if len(filled(texts[captions + 1 :])) > 1 and is_dates_row(texts):
            dated = dict(_dated_columns(headings_of([texts]), base, statement))
            kind, unit = _only_kind(caption) or kind, title_unit([caption]).within(unit)
        elif figures and caption:
            units = _column_units(dict(dated.values()), unit)
            statement.lines.append(Line(caption, section, kind, units, figures))
        elif caption and not filled(texts[captions + 1 :]):
            section, kind = caption, _kind_after(caption, kind)
            if _is_title(caption) or not split_unit(caption)[0] or not statement.lines:
                unit = title_unit([caption]).within(unit)
    _correct_kinds(statement)
    return statement


def statement_table(source: str, statements: list[Statement], on_cover: Unit) -> Table:
    """One row per period. A balance goes with every flow that ends on its date."""
    _date_bare_years(statements)
    stated = (unit for s in statements for line in s.lines for unit in line.units.values())
    shared = next((unit for unit in stated if unit != Unit()), on_cover)
    periods = {span: text for statement in statements for span, text in statement.periods.items()}
    with_length = {when for when, months in periods if months}
    spans = [span for span in periods if span[1] or span[0] not in with_length]
    columns = [Column(("period",), holding(_cells([periods[s] for s in spans])), made=True)]
    if with_length:
        lengths = _cells([months or None for _, months in spans])
        columns.append(Column(("months",), holding(lengths), made=True))
    for number, statement in enumerate(statements):
        columns += _columns(statement, spans, 2 * number, shared)
    sheet, row = statements[0].sheet, statements[0].header.position + 1
    rows = np.full(len(spans), row, dtype=np.int32)
    return Table(
        source, "statement", columns, rows, row, encoding=sheet.encoding, separator=sheet.separator
    )


def _column_units(headed: dict[Span, Unit], of_title: Unit) -> dict[Span, Unit]:
    """German accounts give this year in EUR and last in TEUR. Others head only the first column."""
    first = next((unit for unit in headed.values() if unit != Unit()), Unit())
    return {s: (first if unit == Unit() else unit).within(of_title) for s, unit in headed.items()}


def _date_bare_years(statements: list[Statement]) -> None:
    """An income statement for "2022" goes with the balance sheet of that year's only date."""
    dates: dict[Span, str] = {
        (when, months): text
        for statement in statements
        for (when, months), text in statement.periods.items()
        if when and when.end and (When(when.year), 0) not in statement.periods
    }
    years = Counter(when.year for when, _ in dates if when)
    dated: dict[Span, Span] = {
        (When(when.year), 0): (when, months)
        for when, months in dates
        if when and years[when.year] == 1 and months in (0, 12)
    }

    def redated(by_span: dict[Span, Any]) -> dict[Span, Any]:
        return {dated.get(span, span): value for span, value in by_span.items()}

    for statement in statements:
        statement.periods = {s: dates.get(s, t) for s, t in redated(statement.periods).items()}
        for line in statement.lines:
            line.figures, line.units = redated(line.figures), redated(line.units)


def _correct_kinds(statement: Statement) -> None:
    """Titles can be missing, or mislead: Realty Income's balance sheet is no income statement."""
    only_cash_flows = is_cash_flow(statement.fields())
    under_income = replace(statement, lines=[ln for ln in statement.lines if ln.kind == "income"])
    misleading = "total_assets" in under_income.fields()
    for line in statement.lines:
        if only_cash_flows or (misleading and line.kind == "income"):
            line.kind = "cash flow" if only_cash_flows else ""


def _dated_columns(
    headings: list[Heading], base: str, statement: Statement
) -> Iterator[tuple[int, tuple[Span, Unit]]]:
    """The columns of actual figures: the group's before the parent's, and each period once."""
    dated = [(position, h) for position, h in enumerate(headings) if h.is_dated and h.is_actual]
    # A translation for the reader's convenience covers only the latest period.
    uses = Counter(heading.unit.currency for _, heading in dated)
    dated.sort(key=lambda d: (any(map(is_parent_only, d[1].labels)), -uses[d[1].unit.currency]))
    years = [int(heading.period) for _, heading in dated if re.fullmatch(r"\d{4}", heading.period)]
    seen = set()
    for position, heading in dated:
        text = heading.period or _years_before(base, heading.years_back or 0)
        span = (parse_period(text), heading.months or _months_so_far(heading.period, years))
        if span not in seen and (text or not heading.years_back):
            seen.add(span)
            statement.periods.setdefault(span, text)
            yield position, (span, heading.unit)


def _months_so_far(period: str, years: list[int]) -> int:
    """After columns headed 2020 and 2021, "Jun 2022" is part of a year. Otherwise 0."""
    when = parse_period(period)
    if not years or not when or not when.end or when.year <= max(years):
        return 0
    return (when.end - GRACE).month % 12


def _years_before(period: str, years: int) -> str:
    when = parse_period(period)
    return str(when.year - years) if when and years else period


def _columns(statement: Statement, spans: list[Span], place: int, shared: Unit) -> Iterator[Column]:
    """`shared` is the unit of a statement that states none."""
    non_current = False
    for line in statement.lines:
        label, unit = split_unit(line.caption)
        names: tuple[str, ...] = (label or line.caption, line.caption)
        if fold(label) == "total":
            names = (f"Total {line.section.rstrip(':')}", *names)
        found = best_match(names)
        words = fold(line.caption)
        if not _NON_CURRENT.search(words):
            non_current &= not _CURRENT.search(words)
        elif not found or found.field not in _WORKING_CAPITAL:
            non_current = not words.startswith("total")
        long_term = non_current or bool(_NON_CURRENT.search(fold(line.section)))
        demoted = bool(long_term and found and found.field in _WORKING_CAPITAL)
        own = [span if span in line.figures else (span[0], 0) for span in spans]
        cells = _cells([line.figures.get(span) for span in own])
        units = {s: unit.within(shared if u == Unit() else u) for s, u in line.units.items()}
        varies = len(set(units.values())) > 1
        texts = holding(_cells([unit_text(units[s]) if s in units else None for s in own]))
        unit, by_period = (Unit(), texts) if varies else (next(iter(units.values())), None)
        barred = BARRED.get(line.kind, frozenset())
        yield Column(names, holding(cells), unit, by_period, place + demoted, barred)


def _cells(values: list[Any]) -> pd.Series:
    return pd.Series(values, dtype=object)


def _only_kind(title: str) -> str:
    kinds = statement_kinds(title)
    return kinds.pop() if len(kinds) == 1 else ""


def _is_title(caption: str) -> bool:
    words = r"statement|sheet|account$|^cash.?flows?$|^profit and loss|^p&l|suvaha|rozvaha|vykaz|表"
    return bool(statement_kinds(caption) and re.search(words + r"|^bilan|rechnung", fold(caption)))


def _kind_after(caption: str, kind: str) -> str:
    """The statement that the lines under this heading belong to."""
    if _is_title(caption):
        return _only_kind(caption)
    found = best_match([caption])
    opens_balance_sheet = found and found.field in ("total_assets", "current_assets")
    return "balance" if opens_balance_sheet and kind == "income" else kind
