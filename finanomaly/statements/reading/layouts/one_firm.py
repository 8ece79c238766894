"""Which sheets of a workbook are the statements, and whose they are."""

from dataclasses import replace

from finanomaly.statements.reading.formats.sheet import Sheet
from finanomaly.statements.reading.layouts.header import filled
from finanomaly.statements.reading.layouts.statement import Statement, statement_table
from finanomaly.statements.reading.layouts.titles import (
    firm_in_file_name,
    is_note,
    is_parent_only,
    stated_facts,
    stated_unit,
    stated_year_end,
    statement_kinds,
)
from finanomaly.statements.reading.options import ReadOptions
from finanomaly.statements.reading.table import Table
from finanomaly.statements.reading.values.dates import is_period


def firm_tables(
    statements: list[Statement], sheets: list[Sheet], options: ReadOptions
) -> list[Table]:
    """One table for the workbook, or one a sheet where each sheet is a firm or a year."""
    file = sheets[0].file
    statements = [s for s in statements if not is_note(s.title)] or statements
    statements = [s for s in statements if not is_parent_only(s.title)] or statements
    is_cover = all(statement.sheet.name != sheets[0].name for statement in statements)
    cover = [cells for row in sheets[0].head if is_cover and (cells := filled(row))]
    if not _each_stands_alone(statements):
        statements.sort(key=lambda statement: not statement_kinds(statement.title))
        return [_named_table(file, statements, cover, options.firm, firm_in_file_name(file))]
    tables = []
    for statement in statements:
        name = statement.sheet.name
        shared, firm = (cover, firm_in_file_name(file)) if is_period(name) else ([], name)
        tables.append(_named_table(f"{file} [{name}]", [statement], shared, options.firm, firm))
    return tables


def _each_stands_alone(statements: list[Statement]) -> bool:
    """Whether the sheets repeat one form, under names that are not those of statements."""
    if len({s.sheet.name for s in statements}) < 2 or any(
        statement_kinds(s.sheet.name) for s in statements
    ):
        return False
    fields = [statement.fields() for statement in statements]
    return 2 * len(set.intersection(*fields)) >= len(set.union(*fields))


def _named_table(
    source: str,
    statements: list[Statement],
    cover: list[list[str]],
    chosen_firm: str | None,
    default_firm: str,
) -> Table:
    titles = [cells for statement in statements for cells in statement.header.titles]
    corners = [[s.header.headings[0].raw] for s in statements if s.header.headings[0].raw]
    facts = stated_facts([*cover, *titles, *corners])
    facts["firm"] = chosen_firm or facts.get("firm") or facts.get("name") or default_firm
    if is_parent_only(statements[0].title) or is_parent_only(source.rpartition(".")[0]):
        facts["basis"] = "parent"
    remarks = [f"the firm is taken to be '{facts.get('name', facts['firm'])}'"]
    if used := {statement.sheet.name: None for statement in statements if statement.sheet.name}:
        remarks.append(f"sheets read: {', '.join(used)}")
    table = statement_table(source, statements, stated_unit(cover)).with_constants(facts)
    return replace(table, year_end=stated_year_end(cover), remarks=tuple(remarks))
