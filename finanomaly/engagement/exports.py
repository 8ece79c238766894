"""The flagged list as a file."""

from pathlib import Path

from finanomaly.files import write_atomically
from finanomaly.screening.flagged_list import flagged_list
from finanomaly.screening.threshold import Flags
from finanomaly.spreadsheets import csv_bytes, table_format


def flagged_csv(flags: Flags) -> bytes:
    return csv_bytes(flagged_list(flags))


def write_flagged(flags: Flags, path: Path) -> None:
    """The list as .csv, or the whole workbook as .xlsx; whole or not at all."""
    if table_format(path) == ".csv":
        write_atomically(path, flagged_csv(flags))
        return
    # Imported here, to keep the workbook's many parts off the way to a CSV file.
    from finanomaly.engagement.workbook import screening_workbook

    write_atomically(path, screening_workbook(flags))
