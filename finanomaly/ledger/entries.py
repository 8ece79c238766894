"""A ledger's rows as entries with a signed amount, and the rows that are no entries."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Mask
from finanomaly.errors import InputError
from finanomaly.features.forensic.benford import FirstDigitTest, first_digit_test
from finanomaly.ledger.attributes import attributes_of
from finanomaly.ledger.columns import Columns
from finanomaly.ledger.dates import holds_days, read_days
from finanomaly.ledger.headings import CREDIT_WORDS, DEBIT_WORDS
from finanomaly.ledger.table import LedgerTable, distinct
from finanomaly.statements.reading.options import Question, ReadOptions
from finanomaly.statements.reading.values.numbers import parse_numbers
from finanomaly.statements.reading.values.text import each_distinct, squash

MIN_ENTRIES = 100
OVERLONG, UNREADABLE = "More cells than the header", "Amount can't be read"
NO_AMOUNT, TOTAL = "No amount", "A total, not an entry"
_TOTAL = r"(grand |sub-?)?(totals?|sum|summe|gesamt|spolu|celkem|合计|总计)\b.*"
_MOST_UNREADABLE = 0.1


@dataclass(frozen=True, eq=False)
class Entries:
    """Three tables with a row for each entry, and `set_aside` for the file's other rows.

    `lines` are the file's own columns. `facts` has `source_row`, and `signed_amount` with debits
    positive. `attributes` are categories.
    """

    file: str
    lines: pd.DataFrame
    facts: pd.DataFrame
    attributes: pd.DataFrame
    set_aside: pd.DataFrame

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def amounts(self) -> Floats:
        return np.asarray(self.facts["signed_amount"])

    @cached_property
    def first_digits(self) -> FirstDigitTest | None:
        """Of the debits or the credits, whichever are more: both would count each amount twice."""
        return first_digit_test(
            max(self.amounts[self.amounts > 0], self.amounts[self.amounts < 0], key=len)
        )

    @property
    def reconciliation(self) -> pd.Series:
        """Rows read, then scored, then set aside by cause."""
        totals = pd.Series({"Read": len(self) + len(self.set_aside), "Scored": len(self)})
        return pd.concat([totals, self.set_aside["cause"].value_counts()])


def read_entries(table: LedgerTable, columns: Columns, options: ReadOptions) -> Entries:
    columns = columns.checked(table)
    amounts, unreadable = _signed_amounts(table, columns, options.decimal)
    causes = np.select(
        [table.overlong, unreadable, np.isnan(amounts), _totals(table, columns)],
        [OVERLONG, UNREADABLE, NO_AMOUNT, TOTAL],
        "",
    )
    kept = causes == ""
    if kept.sum() < MIN_ENTRIES:
        raise InputError(
            f"Telling rare from usual takes at least {MIN_ENTRIES} entries with an amount, "
            f"and {table.file} has {kept.sum()}."
        )
    lines = table.text[kept].reset_index(drop=True)
    dated = [name for name in columns.attributes if holds_days(name, lines[name])]
    days = read_days(lines[dated], options.date_order)
    values = table.values.loc[kept, [name for name in columns.attributes if name not in dated]]
    attributes = attributes_of(values.reset_index(drop=True), days, amounts[kept])
    if attributes.shape[1] < 2:
        raise InputError("These attributes are the same for every entry. Choose others.")
    facts = pd.DataFrame({"source_row": table.rows[kept], "signed_amount": amounts[kept]})
    aside = pd.DataFrame({"source_row": table.rows[~kept], "cause": causes[~kept]})
    return Entries(table.file, lines, facts, attributes, side_by_side(aside, table.text[~kept]))


def side_by_side(*tables: pd.DataFrame) -> pd.DataFrame:
    """A column of the user's that has the name of one of ours gets a number."""
    joined = pd.concat([table.reset_index(drop=True) for table in tables], axis=1)
    return joined.set_axis(distinct(joined.columns), axis=1)


def _signed_amounts(
    table: LedgerTable, columns: Columns, decimal: str | None
) -> tuple[Floats, Mask]:
    """Debits positive, and which rows have a cell that can't be read."""
    names = [name for role, name in columns.money.items() if role != "side"]
    figures, unreadable = _figures(table, names, decimal)
    if columns.amount is None:
        debits, credits = figures
        # Some systems write credits as negative. Whichever sign is the rarer marks a reversal.
        usual = -1 if np.sum(credits < 0) > np.sum(credits > 0) else 1
        net = np.nan_to_num(debits) - usual * np.nan_to_num(credits)
        return np.where(np.isnan(debits) & np.isnan(credits), np.nan, net), unreadable
    (amounts,) = figures
    if columns.side is None:
        return amounts, unreadable
    signs = dict.fromkeys(DEBIT_WORDS, 1) | dict.fromkeys(CREDIT_WORDS, -1)
    sides = each_distinct(table.text[columns.side], lambda cell: signs.get(squash(cell), 0), int)
    if not sides.any():
        raise InputError(f"'{columns.side}' doesn't say debit or credit, as D and C would.")
    already_signed = np.sum(amounts[sides < 0] < 0) > np.sum(amounts[sides < 0] > 0)
    if already_signed:
        return amounts, unreadable
    return amounts * sides, unreadable | ((sides == 0) & (np.abs(amounts) > 0))


def _figures(
    table: LedgerTable, names: list[str], decimal: str | None
) -> tuple[list[Floats], Mask]:
    read = [parse_numbers(table.cells[name]) for name in names]
    marks = {decimal} if decimal else set().union(*(numbers.marks for numbers in read))
    unreadable = np.zeros(len(table.rows), dtype=bool)
    for name, numbers in zip(names, read, strict=True):
        if numbers.if_comma is not None and len(marks) != 1:
            raise Question.about(
                "decimal", f"Which is the decimal mark in {name}'s {numbers.ambiguous_example}?"
            )
        numbers.settle(min(marks, default="point"))
        if numbers.unreadable is not None:
            unreadable |= numbers.unreadable
            if numbers.unreadable.mean() > _MOST_UNREADABLE:
                first = int(numbers.unreadable.argmax())
                raise InputError(
                    f"'{name}' doesn't hold amounts: row {table.rows[first]:,} has "
                    f"'{table.text[name].iloc[first]}'. Choose another column."
                )
    return [numbers.values for numbers in read], unreadable


def _totals(table: LedgerTable, columns: Columns) -> Mask:
    """Rows with an amount and nothing else, or with little else but the word Total."""
    others = table.text.drop(columns=list(columns.money.values()))
    filled = others.notna().sum(axis=1).to_numpy()
    totals = filled == 0
    sparse = filled < np.median(filled) / 2 + 0.5
    for _, text in others[sparse].items():
        totals[sparse] |= text.str.fullmatch(_TOTAL, case=False).to_numpy(bool, na_value=False)
    return np.asarray(totals)
