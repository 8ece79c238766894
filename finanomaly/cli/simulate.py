"""`finanomaly simulate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from finanomaly.errors import InputError
from finanomaly.files import atomic_path


def simulate(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .parquet file.")],
    firms: Annotated[int, typer.Option(help="How many firms.")] = 2000,
    periods: Annotated[int, typer.Option(help="How many years, or quarters.")] = 8,
    quarterly: Annotated[bool, typer.Option("--quarterly", help="Quarters, not years.")] = False,
    seed: Annotated[int, typer.Option(help="One seed gives one register.")] = 0,
) -> None:
    """Write a simulated register, with labelled misstatements, to try the product on."""
    import pyarrow as pa
    from pyarrow import csv, parquet

    from finanomaly.statements import simulator

    write = {".csv": csv.write_csv, ".parquet": parquet.write_table}.get(output.suffix.lower())
    if write is None:
        raise InputError(f"Can't write {output.name}: the name must end in .csv or .parquet.")
    if not output.parent.is_dir():
        raise InputError(f"Can't write {output.name}: there is no folder {output.parent}.")
    panel = simulator.simulate(firms, periods, quarterly=quarterly, seed=seed)
    kinds = dict.fromkeys([*panel.items, "label"], "int64") | {"label_date": "date32[pyarrow]"}
    rows = panel.rows.astype(kinds).assign(simulated=True)
    with atomic_path(output) as draft:
        write(pa.Table.from_pandas(rows, preserve_index=False), draft)
    print(f"Wrote {len(panel):,} reports of {firms:,} firms to {output}.", file=sys.stderr)
    print(simulator.NOTE, file=sys.stderr)
