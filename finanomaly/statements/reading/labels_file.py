"""A separate file of known misstatements, as a clean table."""

from pathlib import Path

import pandas as pd

from finanomaly.errors import InputError
from finanomaly.statements.checks.log import Log
from finanomaly.statements.reading.assembly.batches import read_batch
from finanomaly.statements.reading.assembly.reports import period_names
from finanomaly.statements.reading.limits import Limits
from finanomaly.statements.reading.mapping.mapping import Mapping
from finanomaly.statements.reading.options import ReadOptions
from finanomaly.statements.reading.proposal import propose
from finanomaly.statements.reading.values.text import fold

_FIELDS = ("firm", "name", "period", "quarter", "label", "label_date")
# Compustat's own column, and that of the list of SEC enforcement cases that is built on it.
_COMPUSTAT_YEARS = ("fyear", "fyearq", "yeara")


def read_labels(path: Path, options: ReadOptions, limits: Limits) -> pd.DataFrame:
    """`firm` and `source_row`, with whichever of name, period, label and its date the file has."""
    own = ReadOptions(encoding=options.encoding, date_order=options.date_order, layout="rows")
    mappings = propose([path], own, limits).mappings
    if not mappings:
        raise InputError(f"{path.name} is not a table of labels.")
    return pd.concat([_labels(mapping, own) for mapping in mappings], ignore_index=True)


def _labels(proposed: Mapping, options: ReadOptions) -> pd.DataFrame:
    table = proposed.table
    targets = {column: target for column, target in proposed.targets.items() if target in _FIELDS}
    if "label" not in targets.values():
        # In a file of labels, a column such as "restated" can be nothing else.
        offered = [c for c in table.columns if c.match and c.match.field == "label"]
        targets |= dict.fromkeys(offered[:1], "label")
    if not {"firm", "name"} & set(targets.values()):
        raise InputError(f"The labels in {table.source} need a column named firm.")
    log = Log()
    frame = read_batch(Mapping(table, targets), options, log)[0].frame
    if len(wrong := log.findings_table()):
        first = wrong.iloc[0]
        raise InputError(
            f"{table.source}, row {first['source_row']}: {first['detail']}, which can't be read."
        )
    if "period" in targets.values():
        frame["period"] = period_names(frame).mask(frame["_year"] == 0)
    frame["compustat_year"] = any(fold(column.name) in _COMPUSTAT_YEARS for column in targets)
    return frame.filter([*_FIELDS, "compustat_year", "source_row"])
