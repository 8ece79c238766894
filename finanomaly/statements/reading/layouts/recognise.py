"""Which layout each sheet has, and the tables that a file's sheets make."""

from dataclasses import replace

import numpy as np

from finanomaly.errors import InputError
from finanomaly.statements.reading.formats.sheet import Sheet
from finanomaly.statements.reading.layouts.fill_down import fill_down
from finanomaly.statements.reading.layouts.header import Header, filled, find_header, is_figure
from finanomaly.statements.reading.layouts.long_form import pivot_items
from finanomaly.statements.reading.layouts.one_firm import firm_tables
from finanomaly.statements.reading.layouts.statement import Statement, read_statement
from finanomaly.statements.reading.layouts.titles import (
    firm_in_file_name,
    named_period,
    stated_facts,
)
from finanomaly.statements.reading.layouts.years import unpivot_years
from finanomaly.statements.reading.limits import Limits
from finanomaly.statements.reading.options import ReadOptions
from finanomaly.statements.reading.synonyms import AMOUNTS, PARTS
from finanomaly.statements.reading.table import (
    Column,
    Table,
    holding,
    likely_fields,
    with_distinct_names,
)
from finanomaly.statements.reading.values.units import split_unit, title_unit

_FIGURES = AMOUNTS | PARTS
_WHO = {"firm", "name"}


def tables_of(file: str, sheets: list[Sheet], options: ReadOptions, limits: Limits) -> list[Table]:
    """The tables of one file. Sheets of notes are passed over if any sheet holds statements."""
    views = [
        _SheetView(sheet, header, options)
        for sheet in sheets
        if (header := find_header(sheet, options.header_row))
    ]
    views = [view for view in views if any(map(filled, view.rows))]
    if not views:
        raise InputError(f"{file} holds no table: a header with rows under it.")
    useful = [view for view in views if view.is_useful()] or [max(views, key=_SheetView.size)]
    statements = [view.statement() for view in useful if view.layout == "statement"]
    others = [view for view in useful if view.layout != "statement"]
    if statements:  # a table beside them is one of their notes, unless it lists firms
        others = [view for view in others if _WHO & set(view.fields) and view.captions is None]
    tables = [view.table(limits, name_sheet=len(others) > 1) for view in others]
    return tables + (firm_tables(statements, sheets, options) if statements else [])


class _SheetView:
    """A sheet's first rows, seen under its header."""

    def __init__(self, sheet: Sheet, header: Header, options: ReadOptions) -> None:
        self.sheet, self.header, self.options = sheet, header, options
        self.rows = sheet.head[header.first_data :]
        names = [heading.names for heading in header.headings]
        self.fields = likely_fields(names, options.mapping)
        # A firm's name under a group label such as "2019" belongs to no one year.
        self.headings = [
            replace(heading, period="", years_back=None)
            if field in _WHO and heading.labels
            else heading
            for heading, field in zip(header.headings, self.fields, strict=True)
        ]
        self.captions = self._caption_column()
        self.layout = options.layout or self._recognise()

    def size(self) -> int:
        return sum(len(filled(row)) for row in self.rows)

    def is_useful(self) -> bool:
        if self.layout in ("statement", "long"):
            return self.captions is not None
        named = bool(
            _WHO & set(self.fields) or self.options.firm or stated_facts(self.header.titles)
        )
        return named and (len(set(filter(None, self.fields))) > 1 or self.layout == "years")

    def statement(self) -> Statement:
        if not any(heading.is_dated for heading in self.headings):
            raise InputError(f"{self.sheet.file} has no dates across the top.")
        return read_statement(self.sheet, self.header, self.captions or 0)

    def table(self, limits: Limits, name_sheet: bool) -> Table:
        table = self._as_it_stands(name_sheet)
        # Stray cells in the first rows can make those wider than the table.
        headings, fields = self.headings[: len(table.columns)], self.fields[: len(table.columns)]
        table = fill_down(table, fields, self.rows)
        if self.layout == "years" or (self.layout == "long" and self._has_years()):
            lone_item = [
                *self.header.title_lines,
                self.sheet.name or firm_in_file_name(table.source),
            ]
            unnamed = "value" if self.layout == "long" else split_unit(lone_item[0])[0] or "value"
            table = unpivot_years(table, headings, fields, unnamed)
            limits.check_shape(table.source, rows=len(table.rows))
            fields = likely_fields([column.names for column in table.columns], self.options.mapping)
        if self.layout == "long":
            table = pivot_items(table, self._long_fields(table, fields), limits)
        facts = stated_facts(self.header.titles) if not _WHO & set(fields) else {}
        if not _WHO & {*fields, *facts} and (self.options.firm or self.layout == "long"):
            facts["firm"] = self.options.firm or firm_in_file_name(self.sheet.file)
        return table.with_constants(facts)

    def _as_it_stands(self, name_sheet: bool) -> Table:
        sheet, header = self.sheet, self.header
        numeric = {"", "value", "indicator", "source_row", *_FIGURES}
        text = {
            i for i, field in enumerate(self.fields) if field not in numeric or i == self.captions
        }
        body = sheet.body(header.first_data, text)
        columns = []
        for number, (heading, cells) in enumerate(
            zip(self.headings, body.columns, strict=False), 1
        ):
            # Unless years are taken out of the headers, they are part of the name.
            keeps_year = heading.is_dated and self.layout == "rows" and "period" in self.fields
            names = (heading.raw,) if keeps_year else heading.names
            named = names if heading.raw else (f"Column {number}",)
            columns.append(Column(named, holding(cells), heading.unit))
        names_of_sheet = [sheet.name, *header.title_lines, sheet.file.rpartition("/")[2]]
        return Table(
            f"{sheet.file} [{sheet.name}]" if name_sheet else sheet.file,
            "rows",
            with_distinct_names(columns) if self.layout == "rows" else columns,
            body.rows,
            header.position + 1,
            title_unit(header.title_lines),
            sheet.encoding,
            sheet.separator,
            body.decimal,
            body.overlong,
            "" if "period" in self.fields else named_period(names_of_sheet),
        )

    def _recognise(self) -> str:
        if self.captions is not None:
            bare_dates = any(h.is_dated and not self.fields[i] for i, h in enumerate(self.headings))
            return "statement" if bare_dates and not self._has_many_firms() else "long"
        return "years" if self._has_years() else "rows"

    def _has_years(self) -> bool:
        dated = [heading for heading in self.headings if heading.period]
        if any(heading.years_back == 0 and heading.labels for heading in self.headings):
            return True
        undated = {f for f, h in zip(self.fields, self.headings, strict=True) if not h.is_dated}
        if "period" in undated and (undated & _FIGURES or len({h.period for h in dated}) < 2):
            return False
        return len(dated) > 1 or any(
            self.fields[self.headings.index(h)] or not h.labels for h in dated
        )

    def _caption_column(self) -> int | None:
        """The column whose cells, not its header, name the items."""
        if "item" in self.fields and "value" in self.fields and not _FIGURES & set(self.fields):
            return self.fields.index("item")
        if any(field in _FIGURES for field in self.fields[1:]):
            return None
        counts = [self._items_named(column) for column in range(min(len(self.fields), 12))]
        best = int(np.argmax(counts))
        enough = 1 if self.fields[best] in ("item", "", "period") else 2
        return best if counts[best] >= enough else None

    def _items_named(self, column: int) -> int:
        if self.fields[column] in ("sector", "region", "legal_form"):
            return 0
        texts = {row[column] for row in self.rows if row[column] and not is_figure(row[column])}
        names = [(split_unit(text)[0], text) for text in texts]
        return len(_FIGURES & set(likely_fields(names, self.options.mapping)))

    def _has_many_firms(self) -> bool:
        """Whether a column beside the captions names firms, as opposed to numbering the lines."""
        columns = [i for i, field in enumerate(self.fields) if field in _WHO and i != self.captions]
        cells = [filled([row[column] for row in self.rows]) for column in columns]
        captions = filled([row[self.captions or 0] for row in self.rows])
        return any(0 < len(set(firms)) <= len(captions) / 2 for firms in cells)

    def _long_fields(self, table: Table, fields: list[str]) -> list[str]:
        """The fields, with the item and value columns found by content where names don't tell."""
        if self.captions is None:
            return fields
        names = self.headings[self.captions].names
        fields = ["" if field == "item" else field for field in fields]
        position = next((i for i, c in enumerate(table.columns) if c.names == names), self.captions)
        fields[position] = "item"
        if "value" not in fields:
            numeric = [
                i
                for i, field in enumerate(fields)
                if not field and any(is_figure(row[i]) for row in self.rows)
            ]
            if len(numeric) == 1:
                fields[numeric[0]] = "value"
        return fields
