"""A balance sheet with assets on the left, and liabilities beside them on the right."""

from dataclasses import replace
from itertools import pairwise

from finanomaly.statements.reading.formats.sheet import Body, Sheet
from finanomaly.statements.reading.layouts.header import Header
from finanomaly.statements.reading.synonyms import AMOUNTS
from finanomaly.statements.reading.table import likely_fields


def sides(sheet: Sheet, header: Header) -> list[tuple[Sheet, Header]]:
    """Each side as a sheet of its own; any other sheet as it is."""
    dated = [position for position, heading in enumerate(header.headings) if heading.is_dated]
    periods = [(heading.period, heading.years_back) for heading in header.headings]
    rows = sheet.head[header.first_data :]
    for left, right in pairwise(dated):
        between = (cell for row in rows for cell in row[left + 1 : right])
        captions = [(cell,) for cell in between if len(cell) > 3 or not cell.isascii()]
        if periods[right] == periods[dated[0]] and AMOUNTS & set(likely_fields(captions, {})):
            return [_side(sheet, header, cut) for cut in (slice(left + 1), slice(left + 1, None))]
    return [(sheet, header)]


def _side(sheet: Sheet, header: Header, cut: slice) -> tuple[Sheet, Header]:
    def body(first: int, _text_columns: set[int]) -> Body:
        whole = sheet.body(first, set(range(len(header.headings))))
        return replace(whole, columns=whole.columns[cut])

    side = replace(sheet, head=[row[cut] for row in sheet.head], body=body)
    return side, replace(header, headings=header.headings[cut])
