"""Altered copies of an exported engagement, for tests."""

import io
import zipfile

import pandas as pd


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_figure_altered(members, file_name, row, column, change):
    """The members, with `change` applied to one cell of an input CSV file."""
    (name,) = (name for name in members if name.endswith(f"/{file_name}"))
    table = pd.read_csv(io.BytesIO(members[name]), dtype=str)
    table.loc[row, column] = str(change(float(table.loc[row, column])))
    return members | {name: table.to_csv(index=False).encode()}
